"""From a DataFrame to numbers that no longer depend on the order of the rows, or on copies of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from .selection import is_number, is_time, number_share

# A short list of outcomes can have counts with a common factor without having been pasted twice.
_FEWEST_ROWS_FOR_COMMON_FACTOR = 50


@dataclass(frozen=True)
class Column:
    """An input. The ``values`` of a text column are the codes 0, 1, ... of its categories."""

    name: str
    values: Array
    is_text: bool

    def codes(self) -> Array:
        return self.values.astype(np.int64) if self.is_text else _ranks(self.values)


@dataclass(frozen=True)
class Sample:
    """Independent rows in a random order. ``output`` has mean 0 and variance 1, and ``weights`` mean 1."""

    columns: list[Column]
    output: Array
    weights: Array
    variance: float
    table_rows: int
    notes: list[str]

    def __len__(self) -> int:
        return len(self.output)

    @cached_property
    def bounds(self) -> tuple[float, float]:
        return float(self.output.min()), float(self.output.max())

    @cached_property
    def effective_rows(self) -> float:
        """Kish's count: as many equally weighted rows would tell as much."""
        return float(len(self) / np.mean(self.weights**2))


def sample_of(
    frame: pd.DataFrame, output: str, inputs: list[str], weights: str | None, random: np.random.Generator
) -> Sample:
    cells = {name: _cells(frame[name]) for name in [output, *inputs, *([weights] if weights else [])]}
    kept, notes = _complete_rows(cells, weights)
    columns = [_column(name, cells[name][kept], notes) for name in inputs]
    outputs = _output(output, cells[output][kept], notes)
    mass = cells[weights][kept].to_numpy() if weights else np.ones(len(outputs))
    rows, mass = _independent_rows([outputs, *(column.values for column in columns)], mass / mass.max())
    shuffle = random.permutation(len(rows))
    rows, mass = rows[shuffle], mass[shuffle] / mass.mean()
    standard, variance = _standardised(output, outputs[rows], mass)
    columns = [Column(column.name, column.values[rows], column.is_text) for column in columns]
    return Sample(columns, standard, mass, variance, len(outputs), notes)


def joint_codes(first: Array, second: Array) -> Array:
    """Codes 0, 1, ... for the pairs that occur, in sorted order."""
    return _ranks(first * (int(second.max()) + 1) + second)


def _ranks(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1].astype(np.int64, copy=False)


def _cells(column: pd.Series) -> pd.Series:
    """Floats or text, with every kind of gap as a missing value."""
    column = column.reset_index(drop=True).infer_objects()
    if is_time(column):
        column = (column - column.min()).dt.total_seconds()
    if is_number(column):
        numbers = pd.Series(column.to_numpy(dtype=float, na_value=np.nan), name=column.name)
        return numbers.where(np.isfinite(numbers))
    text = column.astype("string").str.strip()
    text = text.mask(text.isin(["", "NA"]))
    levels = text.dropna().drop_duplicates()
    # A few numbers among text are categories such as 1, 2, 3+. Many are a measurement with a slip in it.
    if isinstance(column.dtype, pd.CategoricalDtype) or len(levels) <= 10 or number_share(levels) <= 0.8:
        return text
    strays = levels[pd.to_numeric(levels, errors="coerce").isna()]
    if len(strays):
        raise InputError(
            f"The column {column.name!r} holds numbers, but row {strays.index[0] + 1} under the header has "
            f"{strays.iloc[0][:40]!r}. Correct or empty that cell, or leave the column out."
        )
    return _cells(pd.to_numeric(text))


def _complete_rows(cells: dict[str, pd.Series], weights: str | None) -> tuple[Array, list[str]]:
    gaps = {name: column.isna().to_numpy() for name, column in cells.items()}
    kept = ~np.logical_or.reduce(list(gaps.values()))
    by_column = ", ".join(f"{name} {gap.sum():,}" for name, gap in gaps.items() if gap.any())
    if kept.sum() < 2:
        cause = f" Missing cells by column: {by_column}. Leave out the emptiest." if by_column else ""
        raise InputError(f"The table needs at least 2 complete rows, and has {kept.sum()}.{cause}")
    notes = []
    if by_column:
        notes.append(
            f"{(~kept).sum():,} of {len(kept):,} rows left out for a missing or infinite cell. "
            f"By column: {by_column}."
        )
    if weights:
        if not is_number(cells[weights]) or (cells[weights] < 0).any():
            raise InputError(f"The weights in {weights!r} must be numbers, 0 or more.")
        weightless = kept & (cells[weights] == 0).to_numpy()
        kept &= ~weightless
        if kept.sum() < 2:
            raise InputError(f"At least 2 complete rows need a weight above 0 in {weights!r}.")
        if weightless.any():
            notes.append(f"Rows left out for a weight of 0: {weightless.sum():,}.")
    return kept, notes


def _column(name: str, cells: pd.Series, notes: list[str]) -> Column:
    if is_number(cells):
        values = cells.to_numpy()
        # A power of two changes no digit, and keeps the squares of huge or tiny units finite.
        return Column(name, np.ldexp(values, -np.frexp(np.abs(values).max())[1]), is_text=False)
    codes, levels = pd.factorize(cells, sort=True)
    loosely = levels.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if loosely.has_duplicates:
        first, second, *_ = levels[loosely == loosely[loosely.duplicated()][0]]
        notes.append(f"In {name}, {first[:40]!r} and {second[:40]!r} count as different categories.")
    return Column(name, codes.astype(float), is_text=True)


def _output(name: str, cells: pd.Series, notes: list[str]) -> Array:
    if is_number(cells):
        return np.asarray(cells.to_numpy())
    codes, levels = pd.factorize(cells, sort=True)
    if len(levels) > 2:
        numbers = pd.to_numeric(levels, errors="coerce")
        if not numbers.isna().any():
            return np.asarray(numbers.to_numpy(dtype=float)[codes])
        raise InputError(
            f"The output {name!r} holds text, such as {levels[numbers.isna()][0][:40]!r}. "
            "Choose a column of numbers, or one with just two categories."
        )
    notes.append(f"The output counts as 1 where it is {levels[-1]}, and as 0 elsewhere.")
    return np.asarray(codes, dtype=float)


def _standardised(name: str, outputs: Array, weights: Array) -> tuple[Array, float]:
    size = np.abs(outputs).max()
    if outputs.max() / 2 - outputs.min() / 2 <= 2 * np.finfo(float).eps * size:
        raise InputError(f"The output {name!r} does not vary, so there is no variance to share out.")
    exponent = np.frexp(size)[1]
    scaled = np.ldexp(outputs, -exponent)
    centred = scaled - np.median(scaled)
    centred -= np.average(centred, weights=weights)
    spread = np.average(centred**2, weights=weights)
    with np.errstate(over="ignore"):
        return centred / np.sqrt(spread), float(np.ldexp(spread, 2 * exponent))


def _independent_rows(columns: list[Array], weights: Array) -> tuple[Array, Array]:
    """Row numbers in an order set by the rows' content, and their weights. Copies merge into one row."""
    key = _ranks(columns[0])
    for values in columns[1:]:
        if key.max() + 1 < len(key):
            key = joint_codes(key, _ranks(values))
    order = np.lexsort((weights, key))
    counts = np.bincount(key)
    starts = np.cumsum(counts) - counts
    if len(counts) < len(key):
        pasted = len(counts) >= _FEWEST_ROWS_FOR_COMMON_FACTOR and np.ptp(weights) == 0
        single = order[:: np.gcd.reduce(counts) if pasted else 1]
        if _repeats_are_chance([values[order[starts]] for values in columns], len(single)):
            return single, weights[single]
    return order[starts], np.add.reduceat(weights[order], starts)


def _repeats_are_chance(distinct: list[Array], rows: int) -> bool:
    """Whether columns as coarse as these would repeat about so many rows in an honest sample."""
    count = len(distinct[0])
    matches = [np.bincount(_ranks(values)) for values in distinct]
    chances = [(times @ (times - 1.0)) / max(count * (count - 1), 1) for times in matches]
    twins = rows * np.prod(chances)
    expected = 1 + np.expm1(-twins) / twins if twins > 1e-9 else 0.0
    return bool(4 * expected >= 1 - count / rows)
