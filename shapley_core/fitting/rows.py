"""The rows of a table that a law is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..inputs.fit import Measurements
from ..inputs.joint import Inputs
from ..tables.row_order import chain_of
from ..tables.selection import as_numbers, is_number, is_time, unfit_columns, with_text_names
from .copulas import normal_scores

MAX_COLUMNS, FEWEST_ROWS = 20, 20
#: Rows that resemble each other may be worth as few as this.
LEAST_WORTH = 5
#: A study file holds the rows, and has room for this many numbers.
MAX_CELLS = 40_000
MOST_ROWS, _ROWS_A_COLUMN = 5000, 3
_DRAWS, _RELATED = 4096, 0.3
# In standard errors. There are many pairs to look at.
_SURE_BEND = 4.5


@dataclass(frozen=True)
class FitRows:
    measured: Measurements
    #: How many independent rows would tell as much.
    worth: int
    notes: tuple[str, ...]


def holds_numbers(column: pd.Series) -> bool:
    return is_number(as_numbers(column)) and not is_time(column)


def columns_to_fit(frame: pd.DataFrame) -> list[str]:
    """Those that hold numbers, and are no ids or the like."""
    unfit = unfit_columns(frame)
    return [name for name, column in frame.items() if holds_numbers(column) and name not in unfit]


def rows_to_fit(frame: pd.DataFrame) -> FitRows:
    frame = with_text_names(frame)
    if frame.shape[1] > MAX_COLUMNS:
        raise InputError(f"A law can be fitted to {MAX_COLUMNS} columns, and this has {frame.shape[1]}.")
    for name, column in frame.items():
        if not holds_numbers(column):
            raise InputError(
                f"The column {name!r} does not hold numbers, so no law can be fitted to it. Drop it, or "
                "give the rows themselves to analyze."
            )
    points = np.array([as_numbers(column).to_numpy(float, na_value=np.nan) for _, column in frame.items()])
    points, notes = points[:, np.isfinite(points).all(axis=0)] + 0.0, []
    count, least = points.shape[1], max(FEWEST_ROWS, _ROWS_A_COLUMN * len(points))
    if count < least:
        raise InputError(
            f"Fitting a law needs at least {least} rows with no missing cell, and there are {count}."
        )
    if np.abs(points).max() > 1e100:
        raise InputError("A value is beyond ±1e100, too large to fit a law to. Change its units.")
    if count < len(frame):
        notes.append(
            f"{len(frame) - count:,} of {len(frame):,} rows left out for a missing or infinite cell."
        )
    if count > (most := min(MOST_ROWS, MAX_CELLS // len(points))):
        points = points[:, np.sort(np.random.default_rng(0).permutation(count)[:most])]
        notes.append(f"The law was fitted to {most:,} of the {count:,} rows, chosen at random.")
    worth = points.shape[1]
    if chain := chain_of(list(points)):
        worth = max(round(worth / chain.memory), LEAST_WORTH)
        notes.append(f"Each row resembles those before it, so together they tell as much as {worth:,} would.")
    return FitRows(Measurements(dict(zip(frame.columns, points, strict=True))), worth, tuple(notes))


def _go_together(low: Array, high: Array) -> bool:
    """Unrelated columns, perhaps in different units, may be in order by chance."""
    return bool(np.ptp(low) and np.ptp(high) and np.corrcoef(low, high)[0, 1] > _RELATED)


def broken_orders(measured: Measurements, inputs: Inputs) -> Mapping[tuple[str, str], float]:
    """Pairs whose first is never above the second in the rows, with the share of the law where it is."""
    draws, columns = inputs.sample(_DRAWS), measured.columns
    names = [name for name in inputs.names if name in columns]
    shares = {
        (low, high): float((draws[low] > draws[high]).mean())
        for low, high in permutations(names, 2)
        if (columns[low] <= columns[high]).all() and _go_together(columns[low], columns[high])
    }
    return {pair: share for pair, share in shares.items() if share}


def misses_a_bend(measured: Measurements, inputs: Inputs, worth: int) -> bool:
    """Whether one column bends against another, as in a parabola, surely otherwise than in the law."""
    draws = inputs.sample(_DRAWS)
    names = [name for name in inputs.names if name in measured.columns and np.ptp(draws[name])]

    def bends(columns: Mapping[str, Array]) -> Array:
        scores = np.array([normal_scores(np.asarray(columns[name])) for name in names])
        with np.errstate(all="ignore"):  # A flag's square may not vary.
            return np.asarray(np.nan_to_num(np.corrcoef(scores**2, scores)[: len(names), len(names) :]))

    if len(names) < 2:
        return False
    gaps = np.abs(bends(measured.columns) - bends(draws))[~np.eye(len(names), dtype=bool)]
    return bool(gaps.max() > _SURE_BEND * np.sqrt(1 / worth + 1 / _DRAWS))
