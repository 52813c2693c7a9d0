"""Indices as one parameter runs over a range."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..arrays import Array
from ..errors import InputError
from ..estimates import Precision
from .indices import KINDS, Indices, checked_kinds, half_widths, least_precision


@dataclass(frozen=True)
class Point:
    """What a curve keeps of one result. ``shares`` and ``margins`` are (3, d), ``intervals`` (3, d, 2)."""

    names: tuple[str, ...]
    shares: Array
    margins: Array
    intervals: Array
    precision: Precision
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Gap:
    """A value that has no result, the refusal that it met, and the cause in brief."""

    refusal: str
    cause: str


@dataclass(frozen=True)
class Sweep:
    """``shares`` and ``margins`` are (values, 3, d), and NaN where the indices are undefined."""

    names: tuple[str, ...]
    values: Array = field(repr=False)
    shares: Array = field(repr=False)
    margins: Array = field(repr=False)
    precision: Precision
    is_doubtful: bool
    #: The causes of its gaps, each to follow the word "where".
    gaps: tuple[str, ...]
    points: tuple[Point | Gap, ...] = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """A row for each value and input, with the columns of `Indices.to_frame`, precision and warnings.

        A value that was refused has NaN, and the refusal as its warning.
        """
        frames = []
        for point in self.points:
            if isinstance(point, Point):
                numbers = np.concatenate([point.shares[..., None], point.intervals], axis=-1)
                words = {"precision": point.precision, "warnings": " ".join(point.warnings)}
            else:
                numbers = np.full((len(KINDS), len(self.names), 3), np.nan)
                words = {"precision": "", "warnings": point.refusal}
            columns = [f"{kind}{end}" for kind in KINDS for end in ("", "_low", "_high")]
            frames.append(pd.DataFrame(np.hstack(list(numbers)), self.names, columns).assign(**words))
        return pd.concat(frames, keys=self.values, names=["value", "input"])

    def plot(self, *, kinds: str | Sequence[str] = tuple(KINDS), parameter: str = "Value") -> go.Figure:
        """A panel for each kind of index, and a line for each input. ``parameter`` names the axis."""
        from ..plots.curves import sweep_panels  # The plots import this module.

        standing = self.precision + (", with warnings" if self.is_doubtful else "")
        return sweep_panels(
            self, parameter, kinds=checked_kinds(kinds), standing=standing, height=340
        ).plotly()


def point_of(solve: Callable[[], Indices]) -> Point | Gap:
    """Or the reason why there is none, as when the output stops varying."""
    try:
        result = solve()
    except InputError as refusal:
        return Gap(str(refusal), "the output is constant or undefined")
    if not isinstance(result, Indices):
        raise InputError(f"solve must return Indices, as analyze does, not a {type(result).__name__}.")
    shares = np.array([getattr(result, kind) for kind in KINDS])
    margins = np.array([half_widths(result, kind) for kind in KINDS])
    intervals = np.array([getattr(result, f"{kind}_interval") for kind in KINDS])
    return Point(result.names, shares, margins, intervals, result.precision, result.warnings)


def sweep_of(points: Mapping[float, Point | Gap]) -> Sweep:
    """It has a gap at each refusal, and is refused if it has nothing else."""
    values = sorted(points)
    rows = {row: point for row, value in enumerate(values) if isinstance(point := points[value], Point)}
    gaps = [point for value in values if isinstance(point := points[value], Gap)]
    if not rows:
        raise InputError(gaps[-1].refusal)
    names = next(iter(rows.values())).names
    if any(point.names != names for point in rows.values()):
        raise InputError("The results have different inputs at different values, so they make no curves.")
    shares, margins = np.full((2, len(values), len(KINDS), len(names)), np.nan)
    for row, point in rows.items():
        shares[row], margins[row] = point.shares, point.margins
    precision = least_precision(rows.values())
    is_doubtful = any(point.warnings for point in rows.values())
    return Sweep(
        names,
        np.array(values),
        shares,
        margins,
        precision,
        is_doubtful,
        tuple(dict.fromkeys(gap.cause for gap in gaps)),
        tuple(points[value] for value in values),
    )


def sweep(solve: Callable[[float], Indices], values: Iterable[float]) -> Sweep:
    """The indices as one number, such as a correlation, runs over a range.

    Parameters
    ----------
    solve : callable
        Gives the `Indices` at one value. Where it raises `InputError`, the curves have a gap.
    values : iterable of numbers
        In any order.

    Returns
    -------
    Sweep
        With ``to_frame()``, a row for each value and input, and ``plot(kinds=, parameter=)``.

    Examples
    --------
    >>> curves = sweep(lambda rho: linear_gaussian([1, 0], [[1, rho], [rho, 1]]), [0, 0.5, 1])
    >>> curves.to_frame()["shapley"].unstack()["x2"].round(3).tolist()
    [0.0, 0.125, 0.5]
    """
    if not callable(solve):
        raise InputError("solve must be a function of one value, such as lambda rho: analyze(…).")
    listed = list(values) if isinstance(values, Iterable) else []
    if not listed or not all(isinstance(value, Real) and np.isfinite(value) for value in listed):
        raise InputError("values must be one or more finite numbers, such as np.linspace(-1, 1, 41).")
    return sweep_of({float(value): point_of(partial(solve, value)) for value in listed})
