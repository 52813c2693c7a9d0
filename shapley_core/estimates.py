"""What a route hands back: shares of Var Y, and how far off they may be."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import stdtrit

from . import games
from .arrays import Array

Precision: TypeAlias = Literal["exact", "integrated", "estimated"]


@dataclass(frozen=True, kw_only=True)
class Method:
    """How a way to val(u) is spoken of. ``name`` is what ``method=`` takes and a result reports."""

    name: str
    #: A few words, for the badge under a figure.
    label: str
    #: A sentence for a report's methods section, with the citation.
    account: str
    #: What a result's ``evaluations`` counts.
    unit: str = "runs"


def three_indices(values: Array) -> Array:
    """Shapley, first-order and total, (..., 2**d) -> (..., 3, d)."""
    return np.stack([games.shapley(values), games.first_order(values), games.total_order(values)], axis=-2)


def jackknife_deviations(leave_one_out: Array) -> Array:
    """Rows whose root sum of squares is a 95% half-width, from estimates that each omit one replicate."""
    count = len(leave_one_out)
    factor = stdtrit(count - 1, 0.975) * np.sqrt((count - 1) / count)
    return np.asarray(factor * (leave_one_out - leave_one_out.mean(axis=0)))


@dataclass(frozen=True)
class ValueTable:
    """val(u) / Var Y for every subset, with its uncertainty.

    Each row of ``deviations`` is a change to the whole table. The 95% half-width of any index is the root
    sum of squares of the changes that the rows make to it, plus ``slack`` for error of unknown direction.
    """

    values: Array
    deviations: Array | None = None
    slack: float = 0.0
    #: The values before a correction, which blurs the exact zeros that proportional effects rest on.
    uncorrected: Array | None = None

    def margin(self, index: Callable[[Array], Array]) -> Array:
        """The half-width of an index that is linear in the table."""
        rows = np.zeros((0, len(self.values))) if self.deviations is None else self.deviations
        return np.asarray(np.sqrt((index(rows) ** 2).sum(axis=0)) + self.slack)

    def merged(self, groups: list[list[int]]) -> "ValueTable":
        """The game in which each group is one player."""
        masks = games.union_masks(groups)
        deviations = None if self.deviations is None else self.deviations[:, masks]
        return ValueTable(self.values[masks], deviations, self.slack)


@dataclass(frozen=True)
class Estimate:
    """``shares`` and ``margins`` are (3, d): Shapley, first-order, total. Orderings may give no ``table``."""

    method: str
    precision: Precision
    shares: Array
    margins: Array
    variance: float
    table: ValueTable | None = None
    warnings: list[str] = field(default_factory=list)
    #: E Y, from the routes that run the model. For an event it is the probability.
    mean: float = np.nan

    @classmethod
    def from_table(
        cls,
        method: str,
        precision: Precision,
        table: ValueTable,
        variance: float,
        warnings: list[str] | None = None,
        mean: float = np.nan,
    ) -> "Estimate":
        shares, margins = three_indices(table.values), table.margin(three_indices)
        return cls(method, precision, shares, margins, variance, table, warnings or [], mean)
