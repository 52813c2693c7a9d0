"""What a dependence structure must offer: exact draws from its conditional laws.

Everything is in normal scores, Φ⁻¹(u). Points are passed as lists of columns that broadcast against each
other, so on a grid the first coordinates are computed once and not at every node.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import TypeAlias

import numpy as np

from ..arrays import Array
from ..errors import InputError

Columns: TypeAlias = list[Array]
Order: TypeAlias = tuple[int, ...]
#: Takes orders (count, members), and numbers of their first coordinates to keep. For each number it gives
#: new scores of the later coordinates in those orders, (members − kept, count, n).
Redraw: TypeAlias = Callable[[Array, Sequence[int]], list[Array]]


def in_orders(points: Array, orders: Array) -> Array:
    """Points (members, 1 or count, n), with their coordinates arranged in each of the orders."""
    return np.asarray(points[orders.T, np.arange(len(orders)) % points.shape[1]])


class Copula:
    """``order`` lists coordinates of the copula; ``known`` holds the scores of its first few.

    A subclass's ``repr`` is the call that makes it, which snippets print. Pages show its ``theta``, if any.
    """

    #: Whether every order of the coordinates has the same law.
    exchangeable = False

    def complete(self, known: Columns, noise: Columns, order: Order) -> Columns:
        """Draw the next ``len(noise)`` coordinates, each increasing in its own standard normal noise.

        Either list may be empty. With nothing known, the first score drawn is its noise itself.
        """
        raise NotImplementedError

    def noise_of(self, known: Columns, score: Array, order: Order) -> Array:
        """The noise for which `complete` gives this next score: Φ⁻¹ of the conditional distribution."""
        raise NotImplementedError

    def redrawing(self, scores: Array, noise: Array) -> Redraw:
        """Many draws given parts of the same scores. Both arrays are (members, 1 or orders, n).

        Sampling spends most of its time here, so a family may share work between the draws.
        """

        def redraw(orders: Array, sizes: Sequence[int]) -> list[Array]:
            known, fresh = in_orders(scores, orders), in_orders(noise, orders)
            drawn = [np.empty_like(fresh[kept:]) for kept in sizes]
            alike: dict[Order, list[int]] = {}
            for at, order in enumerate(orders):
                alike.setdefault(tuple(orders[0] if self.exchangeable else order), []).append(at)
            for order, places in alike.items():
                for kept, later in zip(sizes, drawn, strict=True):
                    columns = [row.ravel() for row in (*known[:kept, places], *fresh[kept:, places])]
                    found = self.complete(columns[:kept], columns[kept:], order)
                    later[:, places] = np.reshape(found, (len(later), len(places), -1))
            return drawn

        return redraw

    def parts(self, names: Sequence[str], varying: list[int]) -> list[tuple[list[int], "Copula"]]:
        """Check the copula against its inputs, and split the varying ones into dependent sets.

        A constant tells nothing about the others, so it is left out. So is any independent input.
        """
        raise NotImplementedError


@dataclass(frozen=True)
class Family:
    """Copulas of one kind, as study files and pages state them. `families.FAMILIES` lists them."""

    key: str
    title: str
    #: From the family's own parameter, followed by the degrees of freedom if it has them.
    make: Callable[..., Copula]
    #: The parameter that gives every pair this Kendall's τ.
    parameter_of: Callable[[float], float]
    #: Its parameter is a correlation, which may differ from pair to pair. Any other has one θ.
    is_elliptical: bool = False
    has_df: bool = False
    is_for_pairs_only: bool = False
    #: Its parameter gives only τ ≥ 0, and a pair gets a negative τ by reflecting one input.
    reflects: bool = False
    #: It must reach this with either sign, if need be by reflection. Messages print the fraction.
    strongest_tau: Fraction = Fraction(1)
    #: Between this and perfect dependence its parameter is too large to compute with.
    last_tau: float = 1.0
    strongest_spearman: Fraction = Fraction(1)
    #: A family that stops short of τ = 1 must give this. For any other it can be left to integration.
    tau_from_spearman: Callable[[Array], Array] | None = None

    def copula(self, parameter: float | Array, df: float | None) -> Copula:
        """``df`` is ignored by a family that has none."""
        return self.make(parameter, df) if self.has_df else self.make(parameter)


class Reflected(Copula):
    """A two-input copula with its second input turned upside down, which negates Kendall's τ."""

    def __init__(self, copula: Copula) -> None:
        self.copula = copula

    def __repr__(self) -> str:
        return f"{self.copula!r}.reflected()"

    def complete(self, known: Columns, noise: Columns, order: Order) -> Columns:
        drawn = order[len(known) :]
        scores = self.copula.complete(_flip(known, order), _flip(noise, drawn), order)
        return _flip(scores, drawn)

    def noise_of(self, known: Columns, score: Array, order: Order) -> Array:
        drawn = order[len(known) :]
        return _flip([self.copula.noise_of(_flip(known, order), _flip([score], drawn)[0], order)], drawn)[0]

    def parts(self, names: Sequence[str], varying: list[int]) -> list[tuple[list[int], Copula]]:
        if len(names) != 2:
            raise InputError(
                f"This copula reaches negative dependence for two inputs only, not for {len(names)}."
            )
        return [(members, self) for members, _ in self.copula.parts(names, varying)]


def _flip(columns: Columns, order: Order) -> Columns:
    return [-column if coordinate else column for column, coordinate in zip(columns, order, strict=False)]


def checked_parameter(label: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        shown = float(value) if isinstance(value, np.floating) else value
        raise InputError(f"{label} must be a number from {low:g} to {high:g}, not {shown!r}.")
    return float(value)
