"""From a DataFrame to numbers that depend on no copies of rows, and on their order only if it is a chain."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
import pandas as pd

from ..arrays import Array, Players
from ..errors import InputError
from ..files.categories import na_is_a_code
from .clusters import clusters_of
from .columns import Column, combined_codes, ranks, repeats_are_chance
from .gaps import rows_to_keep, without_failed_runs
from .outputs import Output
from .row_order import Chain, chain_of
from .selection import as_numbers, is_number, number_share, subject_columns

# A short list of outcomes can have counts with a common factor without having been pasted twice.
_FEWEST_ROWS_FOR_COMMON_FACTOR = 50
FEW_OUTCOMES = 12
_MOST_COMPARED = 10_000
_BLOCKS = 60


class ConstantColumnError(InputError):
    """The output does not vary."""


@dataclass(frozen=True)
class Sample:
    """Rows in a random order. ``output`` has mean 0 and variance 1, and ``weights`` mean 1.

    Rows with different ``units`` are independent. Those are numbered from 0, at random.
    """

    columns: list[Column]
    #: For an input of numbers that has empty cells, the further column that marks them.
    blank_marks: dict[int, int]
    output: Array
    weights: Array
    units: Array
    #: What the rows of a unit have in common, in words.
    shared: str
    #: If the rows of the table are not independent, but each resembles those before it.
    chain: Chain | None
    #: Each row's place in the table, and its output as the table has it.
    places: Array
    measured: Array
    variance: float
    table_rows: int
    notes: list[str]
    warnings: list[str]

    def __len__(self) -> int:
        return len(self.output)

    def columns_of(self, players: Players) -> Players:
        """To know an input is also to know whether it is empty."""
        marks = self.blank_marks
        return [[*inputs, *(marks[at] for at in inputs if at in marks)] for inputs in players]

    @cached_property
    def bounds(self) -> tuple[float, float]:
        return float(self.output.min()), float(self.output.max())

    @cached_property
    def unit_count(self) -> int:
        return int(self.units.max()) + 1

    @property
    def is_clustered(self) -> bool:
        return self.unit_count < len(self)

    @cached_property
    def blocks(self) -> Array:
        """Each row's block, from 0. The scatter between blocks gives the intervals."""
        return self.units % _BLOCKS if self.chain is None else self.chain.stretches

    @cached_property
    def block_count(self) -> int:
        return int(self.blocks.max()) + 1

    @cached_property
    def points(self) -> int:
        """The rows that tell of the shape of the output. Replicates of one count once."""
        if not self.is_clustered:
            return len(self)
        return int(combined_codes([self.units, *(column.codes() for column in self.columns)]).max()) + 1

    @cached_property
    def effective_rows(self) -> float:
        """Kish's count: as many equally weighted, independent rows would tell as much."""
        return float(len(self) ** 2 / (np.bincount(self.units, self.weights) ** 2).sum())

    @cached_property
    def mean_error(self) -> float:
        """The variance of the output's mean, as a share of that of the output."""
        sums = np.bincount(self.units, self.weights * self.output) / len(self)
        return float(sums @ sums * self.effective_rows if self.is_clustered else 1) / (
            self.effective_rows - 1 or 1
        )


def sample_of(
    frame: pd.DataFrame, output: Output, inputs: list[str], weights: str | None, random: np.random.Generator
) -> Sample:
    others = frame.drop(columns=[*inputs, *output.sources], errors="ignore")
    measured, notes = without_failed_runs(_cells(output.values), others)
    cells = [_cells(frame[name]) for name in inputs]
    weighing = _cells(frame[weights]) if weights else None
    usable = rows_to_keep(measured, cells, weighing)
    kept, notes, warnings = usable.kept, notes + usable.notes, list(usable.warnings)
    columns = [_column(name, column[kept], warnings) for name, column in zip(inputs, cells, strict=True)]
    blank_marks = {}
    for position, column in enumerate(cells):
        if is_number(column) and column[kept].hasnans:
            blank_marks[position] = len(columns)
            is_blank = column[kept].isna().to_numpy(dtype=float)
            columns.append(Column(f"whether {column.name} is empty", is_blank, is_text=True))
    outputs = _output(output.name, measured[kept], notes)
    mass = np.ones(len(outputs)) if weighing is None else weighing[kept].to_numpy()
    subjects = subject_columns(others[kept])
    in_table_order = [outputs, *(column.values for column in columns)]
    rows, mass = _independent_rows(in_table_order, subjects, mass / mass.max())
    shuffle = random.permutation(len(rows))
    rows, mass = rows[shuffle], mass[shuffle] / mass.mean()
    standard, variance = _standardised(output.name, outputs[rows], mass)
    columns = [Column(column.name, column.values[rows], column.is_text) for column in columns]
    clusters = clusters_of(columns, {name: ranks(codes[rows]) for name, codes in subjects.items()})
    units, shared = (
        (pd.factorize(clusters.codes)[0], clusters.shared) if clusters else (np.arange(len(rows)), "")
    )
    chain = None if clusters else chain_of(in_table_order)
    places, chain = np.flatnonzero(kept)[rows], chain and chain.at(rows)
    return Sample(
        columns=columns,
        blank_marks=blank_marks,
        output=standard,
        weights=mass,
        units=units,
        shared=shared,
        chain=chain,
        places=places,
        measured=outputs[rows],
        variance=variance,
        table_rows=len(outputs),
        notes=notes,
        warnings=warnings,
    )


def _cells(column: pd.Series) -> pd.Series:
    """Floats or text, with every kind of gap as a missing value."""
    column = as_numbers(column)
    if is_number(column):
        numbers = pd.Series(column.to_numpy(dtype=float, na_value=np.nan), name=column.name)
        return numbers.where(np.isfinite(numbers))
    text = column.astype("string").str.normalize("NFKC").str.strip()
    text = text.mask(text.isin([""] if na_is_a_code(text) else ["", "NA"]))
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


def _column(name: str, cells: pd.Series, warnings: list[str]) -> Column:
    if is_number(cells):
        values = cells.fillna(cells.dropna().quantile(0.5, "lower")).fillna(0).to_numpy()
        # A power of two changes no digit, and keeps the squares of huge or tiny units finite.
        return Column(name, np.ldexp(values, -np.frexp(np.abs(values).max())[1]), is_text=False)
    codes, levels = pd.factorize(cells, sort=True)
    warnings += _near_twins(name, levels)
    return Column(name, ranks(codes).astype(float), is_text=True)  # An empty cell is one more category.


def _near_twins(name: str, levels: pd.Index) -> list[str]:
    """A warning of categories that differ only in case, spacing or accents."""
    spellings: dict[str, list[str]] = {}
    for level in levels[:_MOST_COMPARED]:
        letters = unicodedata.normalize("NFKD", level).casefold().rstrip(".")
        bare = "".join(sign for sign in letters if unicodedata.category(sign) not in ("Mn", "Zs", "Cf"))
        spellings.setdefault(bare, []).append(level[:40])
    return [
        f"In {name}, {first!r} and {second!r} count as different categories. Mend any slip."
        for first, second, *_ in [twins for twins in spellings.values() if len(twins) > 1][:3]
    ]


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
            + " ".join(
                [*_near_twins(name, levels), "Choose a column of numbers, or one with just two categories."]
            )
        )
    notes.append(f"The output counts as 1 where it is {levels[-1]}, and as 0 elsewhere.")
    return np.asarray(codes, dtype=float)


def _standardised(name: str, outputs: Array, weights: Array) -> tuple[Array, float]:
    size = np.abs(outputs).max()
    if outputs.max() / 2 - outputs.min() / 2 <= 2 * np.finfo(float).eps * size:
        raise ConstantColumnError(f"The output {name!r} does not vary, so there is no variance to share out.")
    exponent = np.frexp(size)[1]
    scaled = np.ldexp(outputs, -exponent)
    centred = scaled - np.median(scaled)
    centred -= np.average(centred, weights=weights)
    spread = np.average(centred**2, weights=weights)
    with np.errstate(over="ignore"):
        return centred / np.sqrt(spread), float(np.ldexp(spread, 2 * exponent))


def _independent_rows(
    columns: list[Array], subjects: dict[str, Array], weights: Array
) -> tuple[Array, Array]:
    """Row numbers in an order set by the rows' content, and their weights. Copies merge into one row.

    The first of the ``columns`` is the output.
    """
    key = combined_codes([ranks(values) for values in columns])
    order = np.lexsort((*subjects.values(), weights, key))
    counts = np.bincount(key)
    starts = np.cumsum(counts) - counts
    if len(counts) < len(key):
        pasted = len(counts) >= _FEWEST_ROWS_FOR_COMMON_FACTOR and np.ptp(weights) == 0
        single = order[:: np.gcd.reduce(counts) if pasted else 1]
        distinct = [values[order[starts]] for values in columns]
        if repeats_are_chance(distinct, len(single)) or _are_outcomes(distinct[1:], len(single)):
            return single, weights[single]
    return order[starts], np.add.reduceat(weights[order], starts)


def _are_outcomes(distinct: list[Array], rows: int) -> bool:
    """Whether the rows are many draws of a few discrete inputs that fix the output."""
    codes, count = [ranks(values) for values in distinct], len(distinct[0])
    levels = [int(own.max()) + 1 for own in codes]
    is_discrete = max(levels) <= FEW_OUTCOMES and (4 * count >= prod(levels) or count < 8)
    return is_discrete and rows >= 5 * count and combined_codes(codes).max() + 1 == count
