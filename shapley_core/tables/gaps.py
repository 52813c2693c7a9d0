"""Which rows of a table are analysed, when some of its cells are empty."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..files.flags import has_failed, is_flag
from ..notation import listing
from .blanks import deciding_column
from .bookkeeping import SETTING
from .selection import is_number

_OWN_VALUE = "An empty cell counts as a value of its own, and its row is kept."


@dataclass(frozen=True)
class Rows:
    """Some inputs may still have empty cells in the rows that are ``kept``."""

    kept: Array
    notes: list[str]
    warnings: list[str]


def rows_to_keep(output: pd.Series, inputs: list[pd.Series], weights: pd.Series | None) -> Rows:
    """A row with a gap is left out, unless the gap has a meaning or the table would lose its point."""
    required = [output] if weights is None else [output, weights]
    usable = _are_filled(required)
    notes, gappy = [], []
    for column in inputs:
        others = (other[usable] for other in inputs if other is not column)
        if decider := deciding_column(column.isna().to_numpy()[usable], others):
            notes.append(f"{column.name} does not apply for some values of {decider}. {_OWN_VALUE}")
        elif column[usable].hasnans and SETTING.fullmatch(str(column.name)):  # A search writes None so.
            notes.append(f"{column.name} is not always set. {_OWN_VALUE}")
        elif column[usable].hasnans:
            gappy.append(column)
    kept = _are_filled(required + gappy)
    if gappy and kept.sum() >= 2 and (loss := _loss(output, inputs, usable, kept)):
        names = listing([str(column.name) for column in gappy])
        notes.append(f"Without the rows in which {names} has a gap, {loss}. {_OWN_VALUE}")
        kept, gappy = usable, []
    counts = {column.name: int(column.isna().sum()) for column in [output, *gappy, *required[1:]]}
    by_column = ", ".join(f"{name} {count:,}" for name, count in counts.items() if count)
    if kept.sum() < 2:
        cause = f" Missing cells by column: {by_column}. Leave out the emptiest." if by_column else ""
        raise InputError(f"The table needs at least 2 complete rows, and has {kept.sum()}.{cause}")
    if by_column:
        notes.append(
            f"{(~kept).sum():,} of {len(kept):,} rows left out for a missing or infinite cell. "
            f"By column: {by_column}."
        )
    if weights is not None:
        kept = _with_weight(kept, weights, notes)
    warnings = [
        f"{name} has one value in the rows that can be used, so its share is 0. It differs only in rows that "
        "lack an output or a weight."
        for name in _made_constant(inputs, np.ones(len(kept), dtype=bool), kept)
    ]
    return Rows(kept, notes, warnings)


def without_failed_runs(output: pd.Series, others: pd.DataFrame) -> tuple[pd.Series, list[str]]:
    """The output less any one value, such as 0, that stands in wherever another column flags a failure."""
    notes = []
    for name, column in others.items():
        if not is_flag(name, column, is_of_runs=False):
            continue
        is_failed = has_failed(name, column) & output.notna().to_numpy()
        marked = f"Rows that {name} marks as failed: {is_failed.sum():,}."
        if output[is_failed].nunique() == 1 and output[~is_failed].nunique() > 2:
            notes.append(f"{marked} They all have one output, which counts as missing.")
            output = output.mask(is_failed)
        elif is_failed.any():
            notes.append(f"{marked} They have outputs of their own, and are kept.")
    return output, notes


def _are_filled(columns: list[pd.Series]) -> Array:
    return np.asarray(np.logical_and.reduce([column.notna().to_numpy() for column in columns]))


def _made_constant(inputs: list[pd.Series], before: Array, after: Array) -> list[str]:
    if before.sum() == after.sum():
        return []
    return [
        str(column.name)
        for column in inputs
        if column[after].nunique(dropna=False) == 1 and column[before].nunique() > 1
    ]


def _loss(output: pd.Series, inputs: list[pd.Series], before: Array, after: Array) -> str | None:
    if constant := _made_constant(inputs, before, after):
        return f"{constant[0]} would not vary"
    values = output.to_numpy() if is_number(output) else pd.factorize(output)[0]
    values = values / (np.abs(values[before]).max() or 1)
    if values[after].var() < values[before].var() / 2:
        return "most of the output's variance would be gone"
    return None


def _with_weight(kept: Array, weights: pd.Series, notes: list[str]) -> Array:
    if not is_number(weights) or (weights < 0).any():
        raise InputError(f"The weights in {weights.name!r} must be numbers, 0 or more.")
    weightless = kept & (weights == 0).to_numpy()
    if (kept & ~weightless).sum() < 2:
        raise InputError(f"At least 2 complete rows need a weight above 0 in {weights.name!r}.")
    if weightless.any():
        notes.append(f"Rows left out for a weight of 0: {weightless.sum():,}.")
    return np.asarray(kept & ~weightless)
