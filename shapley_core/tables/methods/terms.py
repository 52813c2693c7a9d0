"""The regressors. A curve is a function of one column, and a term is a product of curves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from ...arrays import Array, Players
from ..sample import Sample

# (column, curve) pairs in order of column. The empty term is the constant.
Term: TypeAlias = tuple[tuple[int, int], ...]


class Curves:
    """Functions of one column, each held as its values at the knots and straight between them.

    ``position`` says where each row lies, in knots. Each category of a text column is a knot.
    """

    def __init__(self, position: Array, weights: Array) -> None:
        self.position = position
        below = position.astype(np.intp)
        beyond = (position - below) * weights
        knots = int(np.ceil(position.max())) + 1
        mass = np.bincount(below, weights - beyond, knots) + np.bincount(below + 1, beyond, knots + 1)[:knots]
        self.mass: Array = mass / mass.sum()
        self.heights: list[Array] = []
        # How many curves like each one could have been tried. The more, the stronger the evidence it needs.
        self.multiplicity: list[float] = []

    def add(self, heights: Array, multiplicity: float = 1.0) -> int:
        """Keep a curve, centred and scaled, and return its number."""
        centred = heights - self.mass @ heights
        self.heights.append(centred / (np.sqrt(self.mass @ centred**2) or 1.0))
        self.multiplicity.append(multiplicity)
        return len(self.heights) - 1

    def add_category(self, knot: int, multiplicity: float = 1.0) -> int:
        return self.add((np.arange(len(self.mass)) == knot).astype(float), multiplicity)

    def waves(self, orders: Array) -> Array:
        """Heights of cosines in the rank. They are bounded, so no outlier can pull them about."""
        return np.asarray(np.cos(np.pi * orders[:, None] * self.ranks()))

    def ranks(self) -> Array:
        return np.asarray(np.cumsum(self.mass) - self.mass / 2)

    def at(self, rows: slice | Array, curves: Sequence[int]) -> Array:
        """(curves, rows)."""
        heights = np.array([self.heights[curve] for curve in curves]).reshape(len(curves), len(self.mass))
        position = self.position[rows]
        below = position.astype(np.intp)
        values = heights.take(below, axis=1)
        if (beyond := position - below).any():
            values += np.diff(heights, append=0.0).take(below, axis=1) * beyond
        return values


@dataclass
class Terms:
    """Each column's curves, and the terms made of them. The first term is the constant."""

    sample: Sample
    curves: list[Curves]
    terms: list[Term] = field(default_factory=lambda: [()])

    def __len__(self) -> int:
        return len(self.terms)

    def design(self, rows: slice | Array) -> Array:
        """(terms, rows)."""
        factors = sorted({factor for term in self.terms for factor in term})
        values: dict[tuple[int, int], Array] = {}
        for column in {column for column, _ in factors}:
            wanted = [factor for factor in factors if factor[0] == column]
            found = self.curves[column].at(rows, [curve for _, curve in wanted])
            values.update(zip(wanted, found, strict=True))
        design = np.ones((len(self), len(self.sample.output[rows])))
        for row, term in zip(design, self.terms, strict=True):
            for factor in term:
                row *= values[factor]
        return design

    def needs(self, players: Players) -> Array:
        """(terms, players): whether a term uses a column of the player."""
        owner = {column: index for index, player in enumerate(players) for column in player}
        needs = np.zeros((len(self), len(players)), dtype=bool)
        for row, term in zip(needs, self.terms, strict=True):
            row[[owner[column] for column, _ in term]] = True
        return needs
