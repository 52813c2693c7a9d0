"""Keep a costly model's runs, and hand them back with whatever exception stops the analysis."""

from collections.abc import Callable, Hashable, Sequence
from tempfile import NamedTemporaryFile
from time import monotonic
from types import TracebackType

import numpy as np
import pandas as pd

from ..arrays import Array

# Runs that took longer are also saved, since a script that does not catch the exception ends with it.
_SECONDS_WORTH_SAVING = 10


class Logbook:
    """``completed`` turns the runs' points into rows of all the inputs. ``outputs`` is None for just one."""

    def __init__(
        self, completed: Callable[[pd.DataFrame], pd.DataFrame], outputs: Sequence[Hashable] | None
    ) -> None:
        self._completed, self._names, self._started = completed, outputs, monotonic()
        self._columns: Sequence[str] = ()
        self._points: list[Array] = []
        self._outputs: list[Array] = []

    def add(self, columns: Sequence[str], points: Array, outputs: Array) -> None:
        """``points`` is (n, d) and ``outputs`` (n, k)."""
        self._columns = columns
        self._points.append(points.copy())
        self._outputs.append(outputs)

    def runs(self) -> tuple[pd.DataFrame, Array]:
        """The inputs of the runs so far, and their outputs (n, k)."""
        points = pd.DataFrame(np.vstack(self._points[: len(self._outputs)]), columns=self._columns)
        return self._completed(points), np.vstack(self._outputs)

    def __enter__(self) -> "Logbook":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error is None or not self._outputs:
            return
        points, outputs = self.runs()
        runs = pd.RangeIndex(len(points), name="run")
        x, y = points.set_axis(runs), pd.DataFrame(outputs, runs, self._names or ["result"])
        vars(error)["finished"] = x, y if self._names else y["result"]
        note = (
            f"The {len(runs):,} runs made so far are in this exception's `finished`. "
            "Go on with analyze_runs(*error.finished, inputs)."
        )
        if monotonic() - self._started > _SECONDS_WORTH_SAVING:
            with NamedTemporaryFile("wb", prefix="shapley-runs-", suffix=".csv", delete=False) as file:
                pd.concat([x, y], axis="columns").to_csv(file)
            note += f" They are also saved in {file.name}."
        error.add_note(note)
