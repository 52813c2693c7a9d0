"""Indices as one parameter runs over a range."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache

from ..arrays import Array, Progress
from ..errors import InputError
from ..estimates import Precision
from ..results.indices import KINDS, Indices, half_widths, least_precision
from .answers import answer, curve_point, draft
from .study import Study

_ROUGH_POINTS = 9
_remembered: "LRUCache[tuple[str, ...], Sweep]" = LRUCache(512)
_lock = Lock()


@dataclass(frozen=True)
class Sweep:
    """``shares`` and ``margins`` are (values, 3, d), and NaN where the indices are undefined."""

    names: tuple[str, ...]
    values: Array
    shares: Array
    margins: Array
    precision: Precision
    is_doubtful: bool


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


def study_sweep(
    vary: Callable[[float], Study],
    ends: tuple[float, float],
    progress: Progress | None = None,
    *,
    may_be_rough: bool = False,
) -> Sweep:
    """One route serves the whole curve, so that it cannot jump: the one that suits a typical point.

    Points are remembered one by one, so a sweep that was cut short goes on where it stopped. A rough one has
    few points, unless the full one is at hand.
    """
    key = (repr(ends), *(vary(float(end)).cache_key() for end in ends))
    with _lock:
        if found := _remembered.get(key) or (_remembered.get((*key, "rough")) if may_be_rough else None):
            return found
    if progress is not None:
        progress(0)
    size = len(vary(float(ends[0])).laws)
    values: Array = np.linspace(*ends, 41 if size <= 3 else 21).round(12)
    try:
        method = (draft if size <= 3 else answer)(vary(float(values[len(values) * 2 // 3]))).method
    except InputError:
        method = "orderings"
    if size <= 3 and method != "closed form":
        method = "quadrature"
    is_rough = may_be_rough and method != "closed form"

    def solve(value: float) -> Indices:
        study = vary(value)
        try:
            return curve_point(study, method, is_rough=is_rough)
        except InputError:
            return answer(study)  # At an end of the range the route may not apply.

    if is_rough:
        key, values = (*key, "rough"), np.linspace(*ends, _ROUGH_POINTS).round(12)
    found = sweep(solve, values, progress)
    with _lock:
        _remembered[key] = found
    return found
