"""Indices as one parameter runs over a range."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import get_args

import numpy as np
from cachetools import LRUCache, cached

from ..arrays import Array, Progress
from ..errors import InputError
from ..estimates import Precision
from ..results.indices import KINDS, Indices, half_widths
from .answers import answer
from .study import Study


@dataclass(frozen=True)
class Point:
    """What a curve keeps of one result. ``shares`` and ``margins`` are (3, d)."""

    names: tuple[str, ...]
    shares: Array
    margins: Array
    precision: Precision
    is_doubtful: bool


@dataclass(frozen=True)
class Sweep:
    """``shares`` and ``margins`` are (values, 3, d), and NaN where the indices are undefined."""

    names: tuple[str, ...]
    values: Array
    shares: Array
    margins: Array
    precision: Precision
    is_doubtful: bool


def point_of(solve: Callable[[], Indices]) -> Point | str:
    """Or the reason why there is none, as when the output stops varying."""
    try:
        result = solve()
    except InputError as refusal:
        return str(refusal)
    shares = np.array([getattr(result, kind) for kind in KINDS])
    margins = np.array([half_widths(result, kind) for kind in KINDS])
    return Point(result.names, shares, margins, result.precision, bool(result.warnings))


def sweep_of(points: Mapping[float, Point | str]) -> Sweep:
    """It has a gap at each refusal, and is refused if it has nothing else."""
    values = sorted(points)
    rows = {row: point for row, value in enumerate(values) if isinstance(point := points[value], Point)}
    if not rows:
        raise InputError(str(points[values[-1]]))
    names = next(iter(rows.values())).names
    shares, margins = np.full((2, len(values), len(KINDS), len(names)), np.nan)
    for row, point in rows.items():
        shares[row], margins[row] = point.shares, point.margins
    precision = max((point.precision for point in rows.values()), key=get_args(Precision).index)
    is_doubtful = any(point.is_doubtful for point in rows.values())
    return Sweep(names, np.array(values), shares, margins, precision, is_doubtful)


def sweep(solve: Callable[[float], Indices], values: Iterable[float]) -> Sweep:
    return sweep_of({float(value): point_of(partial(solve, float(value))) for value in values})


@dataclass(frozen=True)
class Parameter:
    """A number in a study, the range worth sweeping, and the study at any other value of it."""

    title: str
    value: float
    ends: tuple[float, float]
    vary: Callable[[float], Study]

    def grid(self, size: int) -> list[float]:
        """The ends come first and then ever finer steps, so that any beginning outlines the whole curve."""
        values = np.linspace(*self.ends, size).round(12).tolist()
        order, spans = [0, size - 1], [(0, size - 1)]
        for start, stop in spans:
            if stop - start > 1:
                order.append(middle := (start + stop) // 2)
                spans += [(start, middle), (middle, stop)]
        zero = [0.0] if self.ends[0] < 0 < self.ends[1] else []
        return list(dict.fromkeys([*zero, *(values[at] for at in order)]))

    def point(self, value: float, progress: Progress | None = None) -> Point | str:
        """The very answer that the study has at this value."""
        return point_of(lambda: answer(self.vary(value), progress))

    def _curve_key(self) -> tuple[object, ...]:
        return self.ends, *(self.vary(float(end)).cache_key() for end in self.ends)

    @cached(LRUCache(512), key=_curve_key, lock=Lock())
    def points_so_far(self) -> dict[float, Point | str]:
        """Shared by all who draw this curve, so that one that was cut short goes on where it stopped."""
        return {}
