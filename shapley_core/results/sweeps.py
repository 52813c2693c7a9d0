"""Indices as one parameter runs over a range."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import get_args

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..estimates import Precision
from .indices import KINDS, Indices, half_widths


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
    #: The causes of its gaps, each to follow the word "where".
    gaps: tuple[str, ...]


@dataclass(frozen=True)
class Gap:
    """A value that has no result, the refusal that it met, and the cause in brief."""

    refusal: str
    cause: str


def point_of(solve: Callable[[], Indices]) -> Point | Gap:
    """Or the reason why there is none, as when the output stops varying."""
    try:
        result = solve()
    except InputError as refusal:
        return Gap(str(refusal), "the output is constant or undefined")
    shares = np.array([getattr(result, kind) for kind in KINDS])
    margins = np.array([half_widths(result, kind) for kind in KINDS])
    return Point(result.names, shares, margins, result.precision, bool(result.warnings))


def sweep_of(points: Mapping[float, Point | Gap]) -> Sweep:
    """It has a gap at each refusal, and is refused if it has nothing else."""
    values = sorted(points)
    rows = {row: point for row, value in enumerate(values) if isinstance(point := points[value], Point)}
    gaps = [point for value in values if isinstance(point := points[value], Gap)]
    if not rows:
        raise InputError(gaps[-1].refusal)
    names = next(iter(rows.values())).names
    shares, margins = np.full((2, len(values), len(KINDS), len(names)), np.nan)
    for row, point in rows.items():
        shares[row], margins[row] = point.shares, point.margins
    precision = max((point.precision for point in rows.values()), key=get_args(Precision).index)
    is_doubtful = any(point.is_doubtful for point in rows.values())
    return Sweep(
        names,
        np.array(values),
        shares,
        margins,
        precision,
        is_doubtful,
        tuple(dict.fromkeys(gap.cause for gap in gaps)),
    )


def sweep(solve: Callable[[float], Indices], values: Iterable[float]) -> Sweep:
    return sweep_of({float(value): point_of(partial(solve, float(value))) for value in values})
