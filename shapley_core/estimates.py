"""What a route hands back: shares of Var Y, and how far off they may be."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.special import stdtrit

from . import games
from .arrays import Array
from .errors import InputError

Precision: TypeAlias = Literal["exact", "integrated", "estimated"]
#: What every interval must grow by, and the warnings that say why.
Doubt: TypeAlias = tuple[float, list[str]]
_MOST_TABLE_PLAYERS = 16
_STRETCHED_BETWEEN = (0.008, 0.02)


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


def effective_count(weights: Array) -> float:
    return float(weights.sum() ** 2 / (weights**2).sum())


def stretch(margins: Array) -> Array:
    """Factors for sampling's half-widths, which reach four thirds for a wide one.

    That rests on few telling runs. Their errors are then far from normal, and a miss would mislead.
    """
    return np.asarray(np.interp(margins, _STRETCHED_BETWEEN, (1, 4 / 3)))


def _doubt_rows(doubts: Array, values: Array, alone: Array, together: Array) -> Array:
    """The changes that `Estimate.doubting` allows for, to a table or to indices that are linear in it.

    ``alone`` has the same for games that one player wins, and ``together`` for the game that needs them all.
    """
    targets = np.concatenate([alone, [together, np.zeros_like(together)]])
    return np.asarray((doubts * (targets - values).T).T)


@dataclass(frozen=True)
class ValueTable:
    """val(u) / Var Y for every subset, with its uncertainty.

    Each row of ``deviations`` is a change to the whole table. The 95% half-width of any index is the root
    sum of squares of the changes that the rows make to it, plus ``slack`` for error of unknown direction.
    """

    values: Array
    deviations: Array | None = None
    slack: float = 0.0
    #: The table before a correction, which blurs the exact zeros that proportional effects rest on.
    uncorrected: "ValueTable | None" = None
    #: Further rows, in the short form of `Estimate.doubting`.
    doubts: Array | None = None

    def rows(self) -> Array:
        rows = np.zeros((0, len(self.values))) if self.deviations is None else self.deviations
        if self.doubts is None:
            return rows
        masks = np.arange(len(self.values))
        alone = masks >> np.arange(games.player_count(self.values))[:, None] & 1
        return np.vstack([rows, _doubt_rows(self.doubts, self.values, alone, masks == masks[-1])])

    def margin(self, index: Callable[[Array], Array]) -> Array:
        """The half-width of an index that is linear in the table."""
        return np.asarray(np.sqrt((index(self.rows()) ** 2).sum(axis=0)) + self.slack)

    def merged(self, groups: list[list[int]]) -> "ValueTable":
        """The game in which each group is one player."""
        masks = games.union_masks(groups)
        uncorrected = self.uncorrected and self.uncorrected.merged(groups)
        return ValueTable(self.values[masks], self.rows()[:, masks], self.slack, uncorrected)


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
    #: E Y, from the routes that run the model, and its half-width. For an event it is the probability.
    mean: float = np.nan
    mean_margin: float = 0.0
    #: The half-width of the variance, as a share of it.
    variance_margin: float = 0.0
    #: From a fit, the share of the variance that it predicts in runs that it was not fitted to.
    q2: float | None = None
    notes: list[str] = field(default_factory=list)
    #: The model runs or table rows behind it.
    evaluations: int = 0
    is_event: bool = False
    #: The players whose inputs are all constant.
    constants: tuple[int, ...] = ()
    #: The rows that the inputs' law was fitted to, if the margins allow for that.
    fitted_rows: int = 0

    @classmethod
    def from_table(
        cls,
        method: str,
        precision: Precision,
        table: ValueTable,
        variance: float,
        warnings: list[str] | None = None,
        **moments: Any,
    ) -> "Estimate":
        shares, margins = three_indices(table.values), table.margin(three_indices)
        return cls(method, precision, shares, margins, variance, table, warnings or [], **moments)

    @classmethod
    def undefined(cls, method: str, players: int) -> "Estimate":
        """For an output that does not vary."""
        return cls(method, "estimated", np.full((3, players), np.nan), np.zeros((3, players)), 0.0)

    def warned(self, *warnings: str) -> "Estimate":
        return replace(self, warnings=list(dict.fromkeys([*self.warnings, *warnings])))

    def noted(self, *notes: str) -> "Estimate":
        """These notes go first, as they tell of the data and the later ones of the method."""
        return replace(self, notes=[*notes, *self.notes])

    @property
    def unexplained(self) -> float:
        """The share of the variance that all players together leave."""
        left = 1 - float(self.shares[0].sum())
        return left if left > 1e-9 else 0.0

    def rescaled(self, centre: float, scale: float) -> "Estimate":
        """The same for the output ``centre`` + ``scale`` × Y."""
        centre, scale = float(centre), float(scale)
        return replace(
            self,
            variance=float(self.variance) * scale * scale,
            mean=centre + float(self.mean) * scale,
            mean_margin=float(self.mean_margin) * scale,
        )

    def among(self, is_present: Array) -> "Estimate":
        """The same, with a player who adds nothing at each place that is false."""
        if is_present.all():
            return self
        shares, margins = np.zeros((2, 3, len(is_present)))
        shares[:, is_present], margins[:, is_present] = self.shares, self.margins
        places = np.cumsum(is_present) - 1
        groups = [[at] if is_there else [] for at, is_there in zip(places, is_present, strict=True)]
        table = self.table.merged(groups) if self.table and len(groups) <= _MOST_TABLE_PLAYERS else None
        return replace(self, shares=shares, margins=margins, table=table).with_constants(~is_present)

    def with_constants(self, is_constant: Array) -> "Estimate":
        """A constant has no share, whatever a fit is unsure of."""
        shares, margins = (np.where(is_constant, 0.0, rows) for rows in (self.shares, self.margins))
        return replace(
            self, shares=shares, margins=margins, constants=tuple(np.flatnonzero(is_constant).tolist())
        )

    def diluted(self, noise: float) -> "Estimate":
        """The estimate once noise is added to the output, as this share of the new variance."""
        kept, table = 1 - noise, self.table
        if table is not None:
            table = ValueTable(kept * table.values, kept * table.rows(), table.slack)
        variance = self.variance / kept
        return replace(
            self, shares=kept * self.shares, margins=kept * self.margins, variance=variance, table=table
        )

    def stretched(self) -> "Estimate":
        factors, table = stretch(self.margins), self.table
        if table is not None and table.deviations is not None:
            table = replace(table, deviations=factors.max() * table.deviations)
        return replace(self, margins=factors * self.margins, table=table)

    def widened(self, slack: float, parts: Array | float = 1.0) -> "Estimate":
        """Every interval grows by this much, or by its part of it, for error that may be anyone's."""
        table = self.table and replace(self.table, slack=self.table.slack + slack)
        margins = np.maximum(self.margins, np.minimum(self.margins + slack * parts, 1))
        return replace(self, margins=margins, variance_margin=self.variance_margin + slack, table=table)

    def allowing(self, *doubts: Doubt) -> "Estimate":
        found = self.warned(*(warning for _, warnings in doubts for warning in warnings))
        return found.widened(sum(slack for slack, _ in doubts))

    def doubting(self, alone: Array | float = 0.0, together: float = 0.0, noise: float = 0.0) -> "Estimate":
        """Wider intervals, for shares of the variance that may have been missed or counted in error.

        Each may belong to one player ``alone``, to an interaction of all ``together``, or to ``noise``.
        """
        players = self.shares.shape[1]
        doubts = np.minimum([*np.broadcast_to(alone, players), together, noise], 1)
        by_one = np.repeat(np.eye(players)[:, None], 3, axis=1)
        by_all = np.repeat([[1 / players], [players == 1], [1]], players, axis=1)
        added = np.linalg.norm(_doubt_rows(doubts, self.shares, by_one, by_all), axis=0)
        table = self.table
        if table is not None:
            table = replace(table, doubts=doubts if table.doubts is None else np.hypot(doubts, table.doubts))
        return replace(
            self,
            margins=np.hypot(self.margins, added),
            variance_margin=float(np.linalg.norm([self.variance_margin, *doubts])),
            table=table,
        )


#: What becomes of one output: an estimate, or the reason why there is none.
Outcome: TypeAlias = Estimate | InputError
