"""Indices as one parameter runs over a range."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Progress
from ..errors import InputError
from ..estimates import Estimate, Precision
from ..results.indices import KINDS, Indices, build_indices, half_widths, least_precision


@dataclass(frozen=True)
class Sweep:
    """``shares`` and ``margins`` are (values, 3, d), and NaN where the indices are undefined."""

    names: tuple[str, ...]
    values: Array
    shares: Array
    margins: Array
    precision: Precision
    is_doubtful: bool

    def at(self, value: float) -> Indices:
        """The indices at the nearest computed value."""
        row = int(np.abs(self.values - value).argmin())
        if np.isnan(self.shares[row]).any():
            raise InputError(f"The indices are undefined at {value:g}.")
        return build_indices(
            self.names, Estimate("sweep", self.precision, self.shares[row], self.margins[row], np.nan)
        )


def sweep(solve: Callable[[float], Indices], values: Array, progress: Progress | None = None) -> Sweep:
    """Solve at every value, leaving a gap where that is refused, as when the output stops varying."""
    results: dict[int, Indices] = {}
    refusal = InputError("There is nothing to sweep over.")
    for row, value in enumerate(values):
        if progress is not None:
            progress(row / len(values))
        try:
            results[row] = solve(float(value))
        except InputError as error:
            refusal = error
    if not results:
        raise refusal
    names = next(iter(results.values())).names
    shares, margins = np.full((2, len(values), len(KINDS), len(names)), np.nan)
    for row, result in results.items():
        shares[row] = [getattr(result, kind) for kind in KINDS]
        margins[row] = [half_widths(result, kind) for kind in KINDS]
    is_doubtful = any(result.warnings for result in results.values())
    return Sweep(names, values, shares, margins, least_precision(results.values()), is_doubtful)
