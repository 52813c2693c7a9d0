"""The result of every analysis."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import games
from .arrays import Array
from .errors import InputError
from .estimates import Estimate, Precision, ValueTable
from .inputs.groups import listed_names

KINDS = {"shapley": "Shapley", "first_order": "First-order", "total_order": "Total"}
_ROUNDING = 1e-12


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
        Var Y, and the share of it that all inputs together leave (0 for a model).
    method, precision, evaluations
        The route taken; "exact", "integrated" or "estimated"; and the model runs or table rows used.
    warnings, notes : tuples of sentences
        Reasons to doubt the result, and choices made on the way to it.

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
    _mean: float = field(default=np.nan, repr=False)
    _is_event: bool = field(default=False, repr=False)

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
        chosen = self._positions(names)
        if self._table is None and len(chosen) in (0, len(self.names)):
            return 1 - self.unexplained if chosen else 0.0
        if self._table is None and len(chosen) == 1:
            return float(self.first_order[chosen.pop()])
        if self._table is None and len(chosen) == len(self.names) - 1:
            (left_out,) = set(range(len(self.names))) - chosen
            return float(1 - self.unexplained - self.total_order[left_out])
        return float(value_table(self).values[games.mask_of(chosen)])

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
        chosen = self._positions(names)
        others = [name for position, name in enumerate(self.names) if position not in chosen]
        return self.closed(self.names) - self.closed(others)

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
        matrix = games.owen_interactions(value_table(self).values)
        return pd.DataFrame(matrix, index=self.names, columns=self.names)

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
        table = value_table(self)
        return games.proportional_effects(table.values if table.uncorrected is None else table.uncorrected)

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

    def plot(self) -> go.Figure:
        """The three indices side by side.

        Returns
        -------
        plotly.graph_objects.Figure

        Examples
        --------
        >>> result = linear_gaussian([1, 0], [[1, 0.8], [0.8, 1]])
        >>> [bars.name for bars in result.plot().data[:3]]
        ['Shapley', 'First-order', 'Total']
        """
        from .plots.shares import share_bars  # The plots import this module.

        return share_bars(self).plotly()

    def _positions(self, names: str | Iterable[str]) -> set[int]:
        wanted = listed_names(names)
        for name in wanted:
            if name not in self.names:
                raise InputError(f"There is no input {name!r}. The inputs are {', '.join(self.names)}.")
        return {self.names.index(name) for name in wanted}


def half_widths(result: Indices, kind: str) -> Array:
    """The half-widths of one kind of index."""
    return np.asarray(np.ptp(getattr(result, f"{kind}_interval"), axis=1) / 2)


def least_precision(results: Iterable[Indices]) -> Precision:
    return max((result.precision for result in results), key=get_args(Precision).index)


def as_event(result: Indices, threshold: float) -> Indices:
    """The result for the indicator of Y > threshold, made to say so wherever it goes."""
    chance = min(max(result._mean, 0.0), 1.0)
    stated = f"{chance:.3g}" if chance < 0.99 else f"1 − {1 - chance:.2g}"
    stated = f"exactly {chance:.6g}" if result.precision == "exact" else f"{result.precision} as {stated}"
    note = f"These are shares of the event Y > {threshold:.10g}, not of Y. Its probability is {stated}."
    return replace(result, notes=(note, *result.notes), _is_event=True)


def shared_variance(result: Indices) -> str:
    """What the indices are shares of."""
    return "the event's variance" if result._is_event else "Var Y"


def has_value_table(result: Indices) -> bool:
    return result._table is not None


def value_table(result: Indices) -> ValueTable:
    """The table of val(u) behind a result."""
    if result._table is None:
        raise InputError(
            "This needs val(u) for every subset, and the result comes from sampled orderings. "
            "Put the inputs into fewer groups, or allow more runs."
        )
    return result._table


def build_indices(
    names: Sequence[str],
    estimate: Estimate,
    *,
    evaluations: int = 0,
    unexplained: float = 0.0,
    notes: Iterable[str] = (),
) -> Indices:
    """Freeze an estimate into a result, saying so when a share has come out below 0."""
    shares = np.where(np.abs(estimate.shares) < _ROUNDING, 0.0, estimate.shares)
    intervals = np.stack([shares - estimate.margins, shares + estimate.margins], axis=-1)
    shares.flags.writeable = intervals.flags.writeable = False
    # Below the third decimal a negative share cannot be seen, so it needs no comment.
    negative = [name for name, lowest in zip(names, shares.min(axis=0), strict=True) if lowest < -5e-4]
    remarks = list(notes)
    if negative:
        some = ", ".join(negative[:4]) + f" and {len(negative) - 4} more" * (len(negative) > 4)
        remarks.append(
            f"An estimate for {some} is below 0. No true share is negative: "
            "read it, with its interval, as not distinguishable from 0."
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
        unexplained=float(unexplained),
        method=estimate.method,
        precision=estimate.precision,
        evaluations=int(evaluations),
        warnings=tuple(estimate.warnings),
        notes=tuple(remarks),
        _table=estimate.table,
        _mean=estimate.mean,
    )
