"""A DataFrame whose rows are the inputs' law."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..inputs.joint import MAX_INPUTS, Inputs
from ..models.formulas import Formula
from ..models.runs import checked_call
from ..tables.row_order import Chain, chain_of
from ..tables.selection import (
    as_numbers,
    doubts_about_columns,
    is_number,
    is_time,
    with_text_names,
)

_MAX_CATEGORIES, _MAX_COORDINATES = 1000, 200


class Rows:
    """``frame`` has the complete rows, in an order that their content alone decides.

    ``points`` (d, n) has them as numbers, with a category as its place in ``levels``.
    """

    def __init__(self, given: pd.DataFrame) -> None:
        named = with_text_names(given)
        self.names: tuple[str, ...] = tuple(named.columns)
        if len(self.names) > MAX_INPUTS:
            raise InputError(f"There are {len(self.names)} columns, and the limit is {MAX_INPUTS} inputs.")
        self.levels = {
            name: pd.Index(sorted(column.dropna().astype(str).unique()))
            for name, column in named.items()
            if not is_number(as_numbers(column))
        }
        for name, levels in self.levels.items():
            if len(levels) > min(_MAX_CATEGORIES, max(len(named) / 2, 10)):
                raise InputError(
                    f"The column {name!r} holds {len(levels):,} different texts, too many for categories. "
                    "Drop it if it is an id, or convert it if it holds numbers."
                )
        points = self.numbers(named)
        kept = np.flatnonzero(np.isfinite(points).all(axis=0))
        if len(kept) < 2:
            raise InputError(f"The inputs need at least 2 rows with no missing cell, and have {len(kept)}.")
        #: Each row's place in the frame that was given.
        self.places = kept[fixed_order(points[:, kept])]
        self.given, self.frame, self.points = given, given.iloc[self.places], points[:, self.places]
        gaps = f"{len(given) - len(kept):,} of {len(given):,} rows left out for a missing or infinite cell."
        self.notes = [gaps] if len(kept) < len(given) else []
        self.warnings = doubts_about_columns(named.iloc[kept])

    def __len__(self) -> int:
        return len(self.names)

    def numbers(self, frame: pd.DataFrame) -> Array:
        """Other rows with these columns, as `points` has them. A gap is NaN."""
        rows = []
        for name in self.names:
            column = frame[name]
            if name not in self.levels:
                rows.append(input_numbers(name, as_numbers(column)))
                continue
            codes = self.levels[name].get_indexer(column.astype(str))
            if len(strays := column[(codes < 0) & column.notna().to_numpy()]):
                raise InputError(
                    f"{name!r} is {str(strays.iloc[0])[:40]!r} in a run, but in none of the rows."
                )
            rows.append(np.where(column.isna(), np.nan, codes))
        return np.array(rows)

    @cached_property
    def coordinate_names(self) -> list[tuple[str, str | None]]:
        """An input for each of the `coordinates`, and its category if it has them."""
        found = [(name, level) for name in self.names for level in self.levels.get(name, [None])]
        if len(found) > _MAX_COORDINATES:
            raise InputError(
                f"An emulator takes up to {_MAX_COORDINATES} numbers and categories in all, not "
                f"{len(found):,}. Merge rare categories, or run the model on every row."
            )
        return found

    def coordinates(self, points: Array) -> Array:
        """Categories have no order, so each gets a coordinate that is 0 or 1."""
        row_of = dict(zip(self.names, points, strict=True))
        return np.array(
            [
                row_of[name] if level is None else row_of[name] == self.levels[name].get_loc(level)
                for name, level in self.coordinate_names
            ],
            dtype=float,
        )

    def chain(self) -> Chain | None:
        """How the rows followed each other when given. Its ``stretches`` are in the order of `points`."""
        order = np.argsort(self.places)
        found = chain_of(list(self.points[:, order]))
        return found and found.at(np.argsort(order))

    def middles(self) -> Array:
        """Each input's median or most frequent category, as a value that some row has."""
        return np.array(
            [
                np.bincount(row.astype(int)).argmax() if name in self.levels else np.sort(row)[len(row) // 2]
                for name, row in zip(self.names, self.points, strict=True)
            ],
            dtype=float,
        )

    def number_of(self, name: str, value: Any) -> Any:
        """A user's value as `points` would have it. NaN for a category that no row has."""
        if name not in self.levels:
            return as_numbers(pd.Series([value])).tolist()[0]
        return self.levels[name].get_loc(str(value)) if str(value) in self.levels[name] else np.nan

    def frame_at(self, points: Array) -> pd.DataFrame:
        """The inverse of `numbers`. A column keeps its type if each value is in some row."""
        columns = []
        for (name, column), known, wanted in zip(self.frame.items(), self.points, points, strict=True):
            values, firsts = np.unique(known, return_index=True)
            places = np.searchsorted(values, wanted).clip(max=len(values) - 1)
            if (values[places] == wanted).all():
                columns.append(column.iloc[firsts[places]].reset_index(drop=True))
            elif is_time(column):
                columns.append(pd.Series(column.iloc[0] + pd.to_timedelta(wanted - known[0], "s"), name=name))
            else:
                columns.append(pd.Series(wanted, name=name))
        return pd.concat(columns, axis="columns")

    def on_frames(self, model: Any) -> Callable[[pd.DataFrame], Any]:
        """A user's model as it is, or a formula made to read these columns."""
        if not isinstance(model, Formula):
            return model  # type: ignore[no-any-return]
        if texts := [name for name in model.used if name in self.levels]:
            raise InputError(f"The formula uses {texts[0]!r}, which holds categories. Write a function.")
        return _FormulaOnRows(model, self)


@dataclass(frozen=True)
class _FormulaOnRows:
    formula: Formula
    rows: Rows

    def __call__(self, frame: pd.DataFrame) -> Array:
        return self.formula(self.rows.numbers(frame.set_axis(self.rows.names, axis="columns")).T)


@dataclass(frozen=True)
class AtRows:
    """A model of DataFrames as a model of row numbers, (n, 1), so that `Runs` can run it."""

    model: Callable[[pd.DataFrame], Any]
    frame: pd.DataFrame
    count: int = 1

    def __call__(self, numbers: Array) -> Array:
        return checked_call(self.model, self.count, self.frame.iloc[numbers[:, 0].astype(int)].copy())


@dataclass(frozen=True)
class AtPoints:
    """A model of DataFrames as a model of points (n, d), which need not be among the rows."""

    model: Callable[[pd.DataFrame], Any]
    rows: Rows

    def __call__(self, points: Array) -> Any:
        return self.model(self.rows.frame_at(points.T))


def law_of(inputs: Inputs | pd.DataFrame) -> Inputs | Rows:
    if isinstance(inputs, pd.DataFrame):
        return Rows(inputs)
    if not isinstance(inputs, Inputs):
        raise InputError(
            'The inputs must be an Inputs, such as Inputs({"x": stats.norm()}), or a DataFrame of rows.'
        )
    return inputs


def input_numbers(name: str, column: pd.Series) -> Array:
    numbers = pd.to_numeric(column, errors="coerce")
    if len(strays := column[numbers.isna() & column.notna()]):
        raise InputError(f"The input {name!r} must hold numbers, but it has {str(strays.iloc[0])[:40]!r}.")
    return np.asarray(numbers.to_numpy(float, na_value=np.nan))


def fixed_order(points: Array) -> Array:
    """A shuffle of points (d, n) that gives the same sequence whatever order they came in."""
    return np.asarray(np.lexsort(points[::-1])[np.random.default_rng(0).permutation(points.shape[1])])


def distinct(points: Array) -> tuple[Array, Array]:
    """The first of each set of equal points, in their order; and for every point, its set."""
    sets = pd.DataFrame(points.T + 0.0).groupby(list(range(len(points))), sort=False).ngroup().to_numpy()
    return np.unique(sets, return_index=True)[1], sets
