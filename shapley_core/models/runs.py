"""Run the model: count the runs, check what comes back, and report progress."""

from concurrent.futures import Executor
from functools import partial

import numpy as np

from ..arrays import Array, Model, Progress
from ..errors import InputError

CONSTANT_OUTPUT = "The output does not vary, so there is no variance to share among the inputs."
_WIDEST_SPAN = 1e140
_SERIAL_ROWS = 16_384
_PARALLEL_TASKS = 64
# Vectorised kernels round the last few rows of an array differently. Whole multiples of this many rows
# keep a parallel run identical to a serial one.
_ROW_MULTIPLE = 16


class ConstantOutputError(InputError):
    """No run differed from another by more than rounding."""


class NotFiniteError(InputError):
    """The model gave NaN, an infinity, or a value whose square would be one."""


def _call(model: Model, rows: Array) -> Array:
    with np.errstate(all="ignore"):
        returned = model(rows)
    try:
        output = np.asarray(returned)
        if output.dtype.kind == "c":
            raise TypeError
        output = output.astype(float)
    except (TypeError, ValueError):
        raise InputError("The model must return real numbers, one for each row of its argument.") from None
    if output.shape not in ((len(rows),), (len(rows), 1)):
        raise InputError(
            f"The model was given an array of shape {rows.shape} and returned shape {output.shape}. "
            f"Expected shape ({len(rows)},): one value for each row."
        )
    return output.ravel()


class Runs:
    """The model behind a budget.

    Outputs come back shifted and scaled by constants fixed at the first call, so that an offset of 1e9
    or a factor of 1e-200 costs no accuracy. With a default budget, routes also keep their own work short.
    """

    def __init__(
        self,
        model: Model,
        names: tuple[str, ...],
        budget: int,
        progress: Progress | None = None,
        executor: Executor | None = None,
        *,
        is_default: bool = False,
    ) -> None:
        self.budget, self.used, self.is_default = budget, 0, is_default
        self._model, self._names, self._progress, self._executor = model, names, progress, executor
        self._centre, self._scale = 0.0, 1.0
        self._lowest, self._highest = np.inf, -np.inf
        self._only_rounding = True

    @property
    def left(self) -> int:
        return self.budget - self.used

    def __call__(self, points: Array) -> Array:
        """Standardised outputs at ``points``, which is (d, n)."""
        count = points.shape[1]
        assert count <= self.left, "a route overspent its budget"
        size = _SERIAL_ROWS
        if self._executor is not None:
            size = _ROW_MULTIPLE * -(-count // (_PARALLEL_TASKS * _ROW_MULTIPLE))
        # Copies, because a model may write into its argument.
        pieces = (points[:, start : start + size].copy().T for start in range(0, count, size))
        run, is_first = partial(_call, self._model), not self.used
        outputs = []
        for piece in self._executor.map(run, list(pieces)) if self._executor else map(run, pieces):
            outputs.append(piece)
            self.used += len(piece)
            self.report()
        output = np.concatenate(outputs)
        self._check(output, points)
        if is_first:
            self._centre = float(np.median(output))
            self._scale = float(np.abs(output - self._centre).max()) or abs(self._centre) or 1.0
        if max(self._highest - self._centre, self._centre - self._lowest) / _WIDEST_SPAN > self._scale:
            raise NotFiniteError(
                "The output spans so many orders of magnitude that its variance cannot be computed. "
                "Try its logarithm, or truncate the inputs."
            )
        return np.asarray((output - self._centre) / self._scale)

    def report(self) -> None:
        if self._progress is not None:
            self._progress(self.used / self.budget)

    def mean(self, standardised: float) -> float:
        """E Y in the model's units."""
        return self._centre + float(standardised) * self._scale

    def variance(self, standardised: float) -> float:
        """Var Y in the model's units. Refuses an output that varied by no more than rounding."""
        size = max(abs(self._lowest), abs(self._highest))
        if self._only_rounding and size:
            raise ConstantOutputError(
                f"{CONSTANT_OUTPUT} Its values look like rounding; if they are real, scale them up."
            )
        is_flat = self._highest - self._lowest <= 1e-14 * size
        if is_flat or np.sqrt(max(standardised, 0)) * self._scale <= 1e-15 * abs(self._centre):
            hint = " If it is a rare event, allow more runs or move its threshold."
            raise ConstantOutputError(
                f"{CONSTANT_OUTPUT} It stayed at {self._centre:.6g}.{hint * (size in (0, 1))}"
            )
        return float(standardised) * self._scale * self._scale

    def _check(self, output: Array, points: Array) -> None:
        lowest, highest = float(output.min()), float(output.max())
        if not np.isfinite(lowest) or not np.isfinite(highest):
            failed = np.flatnonzero(~np.isfinite(output))
            example = failed[len(failed) // 2]
            at = ", ".join(f"{n} = {x:.6g}" for n, x in zip(self._names, points[:, example], strict=True))
            raise NotFiniteError(
                f"The model was not finite in {len(failed):,} of {len(output):,} runs: it gave "
                f"{output[example]} at {at}. Change the model, or keep the inputs where it is defined."
            )
        self._lowest, self._highest = min(self._lowest, lowest), max(self._highest, highest)
        if self._only_rounding and (nonzero := output[output != 0]).size:
            # What is left when equal numbers cancel is tiny and has only a few significant bits.
            is_tiny = max(-lowest, highest) < 1e-10
            self._only_rounding = is_tiny and float(np.mean(np.frexp(nonzero)[0] * 2**20 % 1 > 0)) < 0.01
