"""The indices of one output."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, get_args

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from .. import games
from ..arrays import Array
from ..errors import InputError
from ..estimates import Estimate, Precision, ValueTable
from ..inputs.groups import listed_names
from .ranks import rank_chances

KINDS = {"shapley": "Shapley", "first_order": "First-order", "total_order": "Total"}
_ROUNDING = 1e-12
_AN_EVENT = "The output is an event: it is 0 or 1."
# A number from the coarse table of orderings draws a warning if its half-width is more than this.
_ROUGH = 0.03


@dataclass(frozen=True, eq=False)
class Indices:
    """Shapley effects and Sobol' indices, as shares of Var Y in the order of ``names``.

    Attributes
    ----------
    shapley, first_order, total_order : (d,) arrays
        With dependent inputs, first-order is Var E[Y | x_j] and total is E Var[Y | x_−j].
    shapley_interval, first_order_interval, total_order_interval : (d, 2) arrays
        95% intervals. Quadrature gives its error estimate, and an exact result has no width.
    variance, unexplained : float
        Var Y, and the share of it that all inputs together leave: a table's or a random model's noise.
    method, precision, evaluations
        The route taken; "exact", "integrated" or "estimated"; and the model runs or table rows used.
    warnings, notes : tuples of sentences
        Reasons to doubt the result, and choices made on the way to it.
    q2 : float or None
        From a fit, the share of Var Y that it predicts in runs that it was not fitted to.
    probability, probability_interval : float and (float, float), or None
        For a model that is true or false, the chance that it is true.

    Examples
    --------
    >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
    >>> result.precision, result.shapley.round(2)
    ('exact', array([0.68, 0.32]))
    """

    names: tuple[str, ...]
    shapley: Array
    first_order: Array
    total_order: Array
    shapley_interval: Array = field(repr=False)
    first_order_interval: Array = field(repr=False)
    total_order_interval: Array = field(repr=False)
    variance: float
    unexplained: float
    method: str
    precision: Precision
    evaluations: int
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    _table: ValueTable | None = field(repr=False)
    q2: float | None = None
    probability: float | None = None
    probability_interval: tuple[float, float] | None = field(default=None, repr=False)
    _variance_margin: float = field(default=0.0, repr=False)
    _is_event: bool = field(default=False, repr=False)
    _constants: tuple[int, ...] = field(default=(), repr=False)
    _fitted_rows: int = field(default=0, repr=False)

    def closed(self, names: str | Iterable[str]) -> float:
        """The closed Sobol' index of a subset, Var E[Y | x_u] / Var Y.

        Parameters
        ----------
        names : str or list of str
            The subset u.

        Returns
        -------
        float

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> round(result.closed("x2"), 2)
        0.64
        """
        return float(self._flagged(*self._closed(self._positions(names)), "closed_interval"))

    def closed_interval(self, names: str | Iterable[str]) -> Array:
        """The 95% interval of `closed`.

        Parameters
        ----------
        names : str or list of str
            The subset u.

        Returns
        -------
        (2,) array

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> result.closed_interval("x2").round(2)
        array([0.64, 0.64])
        """
        return _interval(*self._closed(self._positions(names)))

    def total(self, names: str | Iterable[str]) -> float:
        """The total Sobol' index of a subset: the share of Var Y that is left when all others are known.

        Parameters
        ----------
        names : str or list of str
            The subset u.

        Returns
        -------
        float

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> round(result.total("x1"), 2)
        0.36
        """
        return float(self._flagged(*self._total(self._positions(names)), "total_interval"))

    def total_interval(self, names: str | Iterable[str]) -> Array:
        """The 95% interval of `total`.

        Parameters
        ----------
        names : str or list of str
            The subset u.

        Returns
        -------
        (2,) array

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> result.total_interval("x1").round(2)
        array([0.36, 0.36])
        """
        return _interval(*self._total(self._positions(names)))

    def interactions(self) -> pd.DataFrame:
        """Shapley–Owen interactions of pairs. A negative one means that the two carry the same information.

        Returns
        -------
        DataFrame
            Symmetric, with the Shapley effects on the diagonal.

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> float(result.interactions().loc["x1", "x2"].round(2))
        -0.64
        """
        matrix = self._flagged(*pair_interactions(self), "interactions_interval")
        return pd.DataFrame(matrix, index=self.names, columns=self.names)

    def interactions_interval(self) -> Array:
        """The 95% interval of each of the `interactions`.

        Returns
        -------
        (d, d, 2) array

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> result.interactions_interval()[0, 1].round(2)
        array([-0.64, -0.64])
        """
        return _interval(*pair_interactions(self))

    def proportional_effects(self) -> Array:
        """Proportional marginal effects: shares that give nothing to an input that the model ignores.

        Returns
        -------
        (d,) array

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> result.proportional_effects().round(2)
        array([1., 0.])
        """
        return self._flagged(*proportional_shares(self), "proportional_effects_interval")

    def proportional_effects_interval(self) -> Array:
        """The 95% interval of each of the `proportional_effects`.

        Returns
        -------
        (d, 2) array

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> result.proportional_effects_interval()[0].round(2)
        array([1., 1.])
        """
        return _interval(*proportional_shares(self))

    def ranks(self) -> pd.DataFrame:
        """The chance that each input has each rank by Shapley effect, given the result's uncertainty.

        Returns
        -------
        DataFrame
            One row an input, and one column a rank, from 1 for the largest. Equal inputs share their ranks.

        Examples
        --------
        >>> result = linear_gaussian([2, 1, 1], [[1, 0, 0], [0, 1, 0], [0, 0, 1]])
        >>> result.ranks().loc["x2"].tolist()
        [0.0, 0.5, 0.5]
        """
        rows = None if self._table is None else games.shapley(self._table.rows())
        chances = rank_chances(self.shapley, half_widths(self, "shapley"), rows)
        ranks = pd.RangeIndex(1, len(self.names) + 1, name="rank")
        return pd.DataFrame(chances, index=pd.Index(self.names, name="input"), columns=ranks)

    def to_frame(self) -> pd.DataFrame:
        """The indices as a table.

        Returns
        -------
        DataFrame
            One row an input: each index, then the ends of its interval.

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> result.to_frame().columns[:3].tolist()
        ['shapley', 'shapley_low', 'shapley_high']
        """
        columns: dict[str, Array] = {}
        for kind in KINDS:
            low, high = getattr(self, f"{kind}_interval").T
            columns |= {kind: getattr(self, kind), f"{kind}_low": low, f"{kind}_high": high}
        return pd.DataFrame(columns, index=pd.Index(self.names, name="input"))

    def plot(
        self,
        *,
        kinds: str | Sequence[str] = tuple(KINDS),
        sort: bool = False,
        top: int | None = None,
        horizontal: bool | None = None,
    ) -> go.Figure:
        """The indices side by side.

        Parameters
        ----------
        kinds : str or list of str
            Any of "shapley", "first_order" and "total_order".
        sort : bool
            Put the inputs in order of the first kind, the largest first.
        top : int, optional
            Keep only this many of the largest. It sorts them too.
        horizontal : bool, optional
            Give each input a row. By default, many inputs get rows and a few get upright bars.

        Returns
        -------
        plotly.graph_objects.Figure

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> [bars.name for bars in result.plot().data[:3]]
        ['Shapley', 'First-order', 'Total']
        >>> result.plot(kinds="shapley", top=1, horizontal=True).data[0].x.round(2)
        array([0.68])
        """
        from ..plots.shares import share_bars  # The plots import this module.

        kinds = checked_kinds(kinds)
        if top is not None and not (isinstance(top, int | np.integer) and top > 0):
            raise InputError(f"top must be a whole number from 1 up, not {top!r}.")
        order = varying(self)
        if sort or top:
            order = order[np.argsort(-getattr(self, kinds[0])[order], kind="stable")[:top]]
        return share_bars(self, kinds=kinds, horizontal=horizontal, order=order).plotly()

    def _repr_html_(self) -> str:
        from ..reporting.notebook import indices_html  # It imports this module.

        return indices_html(self)

    def _closed(self, chosen: set[int]) -> tuple[float, float]:
        """With its half-width. Those of one player, and of all but one, are known without a table."""
        others = set(range(len(self.names))) - chosen
        if self._table is None and not (chosen and others):
            return (1 - self.unexplained) * bool(chosen), 0.0
        if self._table is None and len(chosen) == 1:
            return self.first_order[min(chosen)], half_widths(self, "first_order")[min(chosen)]
        if self._table is None and len(others) == 1:
            at = min(others)
            return 1 - self.unexplained - self.total_order[at], half_widths(self, "total_order")[at]
        table, mask = value_table(self), games.mask_of(chosen)
        return table.values[mask], float(table.margin(lambda rows: rows[:, mask]))

    def _total(self, chosen: set[int]) -> tuple[float, float]:
        others = set(range(len(self.names))) - chosen
        value, margin = self._closed(others)
        if self._table is None:
            return 1 - self.unexplained - value, margin
        margin = float(self._table.margin(lambda rows: rows[:, -1] - rows[:, games.mask_of(others)]))
        return self._table.values[-1] - value, margin

    def _flagged(self, values: Array | float, margins: Array | float, interval: str) -> Array:
        """A bare number cannot show that it is far rougher than the indices beside it."""
        if has_coarse_table(self) and np.max(margins) > _ROUGH:
            warnings.warn(
                f"This is good only to ±{np.max(margins):.2f}, since few runs went to each subset. See "
                f'{interval}(), and for a better value allow more runs or use method="sampling".',
                stacklevel=3,
            )
        return np.asarray(values)

    def _positions(self, names: str | Iterable[str]) -> set[int]:
        wanted = listed_names(names)
        for name in wanted:
            if name not in self.names:
                raise InputError(f"There is no input {name!r}. The inputs are {', '.join(self.names)}.")
        return {self.names.index(name) for name in wanted}


def _interval(values: Array | float, margins: Array | float) -> Array:
    margins = np.minimum(margins, 1)  # That already covers all that a share can be.
    return np.stack([np.subtract(values, margins), np.add(values, margins)], axis=-1)


def pair_interactions(result: Indices) -> tuple[Array, Array]:
    """Shapley–Owen interactions, and their half-widths. Each is a difference of two gains."""
    table = value_table(result)
    margins = table.margin(games.owen_interactions) + table.slack * (1 - np.eye(len(result.names)))
    return games.owen_interactions(table.values), margins


def proportional_shares(result: Indices) -> tuple[Array, Array]:
    """Proportional marginal effects, and their half-widths.

    They are far from linear where a total index is near 0, so each change to the table is made in full.
    """
    table = value_table(result).uncorrected or value_table(result)
    effects, rows = games.proportional_effects(table.values), table.rows()
    if table.slack:
        masks = np.arange(len(table.values))
        rows = np.vstack([rows, table.slack * (masks >> np.arange(len(effects))[:, None] & 1)])

    def changes(batch: Array) -> Array:
        moved = (games.proportional_effects(table.values + sign * batch) for sign in (1, -1))
        return np.asarray(np.abs([one - effects for one in moved]).max(axis=0))

    batches = np.array_split(rows, min(len(rows), rows.size >> 16) or 1)  # These bound the memory.
    return effects, np.linalg.norm(np.vstack([changes(batch) for batch in batches]), axis=0)


def checked_kinds(kinds: str | Sequence[str]) -> list[str]:
    kinds = [kinds] if isinstance(kinds, str) else list(kinds)
    if not kinds or not set(kinds) <= set(KINDS):
        raise InputError(f"kinds takes any of {', '.join(map(repr, KINDS))}, not {kinds!r}.")
    return kinds


def half_widths(result: Indices, kind: str) -> Array:
    """The half-widths of one kind of index."""
    return np.asarray(np.ptp(getattr(result, f"{kind}_interval"), axis=1) / 2)


def variance_margin(result: Indices) -> float:
    """The half-width of Var Y."""
    return result._variance_margin * result.variance


def fitted_rows(result: Indices) -> int:
    """The rows that the inputs' law was fitted to. 0 if it was taken as known."""
    return result._fitted_rows


def varying(result: Indices) -> Array:
    """The positions of the players that are not constants. Only they are drawn as bars."""
    return np.delete(np.arange(len(result.names)), result._constants)


class _WithPrecision(Protocol):
    @property
    def precision(self) -> Precision: ...


def least_precision(results: Iterable[_WithPrecision]) -> Precision:
    return max((result.precision for result in results), key=get_args(Precision).index)


def _probability_in_words(chance: float, interval: tuple[float, float], precision: Precision) -> str:
    def written(value: float) -> str:
        return f"{value:.3g}" if chance < 0.99 else f"1 − {1 - value:.2g}"

    if precision == "exact":
        return f"Its probability is exactly {chance:.6g}."
    low, high = map(written, interval)
    span = (
        f" ({'95% interval' if precision == 'estimated' else 'from'} {low} to {high})" if low != high else ""
    )
    return f"Its probability is {precision} as {written(chance)}{span}."


def as_event(result: Indices, threshold: float) -> Indices:
    """The result for the indicator of Y > threshold, made to say so wherever it goes."""
    named = f"These are shares of the event Y > {threshold:.10g}, not of Y."
    return replace(
        result, notes=tuple(note.replace(_AN_EVENT, named) for note in result.notes), _is_event=True
    )


def shared_variance(result: Indices) -> str:
    """What the indices are shares of."""
    return "the event's variance" if result._is_event else "Var Y"


def has_value_table(result: Indices) -> bool:
    return result._table is not None


def has_coarse_table(result: Indices) -> bool:
    return result._table is not None and result._table.uncorrected is not None


def value_table(result: Indices) -> ValueTable:
    """The table of val(u) behind a result."""
    if result._table is None:
        raise InputError(
            "This needs val(u) for every subset, and the result comes from sampled orderings. "
            "Put the inputs into fewer groups, or allow more runs."
        )
    return result._table


def _some(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


def build_indices(names: Sequence[str], estimate: Estimate) -> Indices:
    """Freeze an estimate into a result, saying so when a share has come out below 0."""
    shares = np.where(np.abs(estimate.shares) < _ROUNDING, 0.0, estimate.shares)
    intervals = _interval(shares, estimate.margins)
    shares.flags.writeable = intervals.flags.writeable = False
    # Below the third decimal a negative share cannot be seen, so it needs no comment.
    negative = {
        kind: [name for name, share in zip(names, row, strict=True) if share < -5e-4]
        for kind, row in zip(("Shapley effect", "first-order index", "total index"), shares, strict=True)
    }
    remarks, chance, span = list(estimate.notes), None, None
    if estimate.is_event:
        low, chance, high = np.clip(
            estimate.mean + estimate.mean_margin * np.array([-1, 0, 1]), 0, 1
        ).tolist()
        span = low, high
        remarks.insert(0, f"{_AN_EVENT} {_probability_in_words(chance, span, estimate.precision)}")
    if below := [f"the {kind} of {_some(listed)}" for kind, listed in negative.items() if listed]:
        remarks.append(
            f"Estimated below 0: {'; '.join(below)}. No true share is negative: "
            "read each, with its interval, as not distinguishable from 0."
        )
    return Indices(
        names=tuple(names),
        shapley=shares[0],
        first_order=shares[1],
        total_order=shares[2],
        shapley_interval=intervals[0],
        first_order_interval=intervals[1],
        total_order_interval=intervals[2],
        variance=float(estimate.variance),
        unexplained=estimate.unexplained,
        method=estimate.method,
        precision=estimate.precision,
        evaluations=int(estimate.evaluations),
        warnings=tuple(estimate.warnings),
        notes=tuple(remarks),
        _table=estimate.table,
        q2=estimate.q2,
        probability=chance,
        probability_interval=span,
        _variance_margin=estimate.variance_margin,
        _constants=estimate.constants,
        _fitted_rows=estimate.fitted_rows,
    )
