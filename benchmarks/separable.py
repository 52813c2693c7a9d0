"""Sums of products of independent inputs' curves. Their indices need only integrals along one input."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from scipy import stats

import shapley_core as sc
from shapley_core.arrays import Array
from shapley_core.estimates import three_indices

from .references import named

Curve = Callable[[Array], Array]
#: A coefficient, and the curve of each input that is a factor.
Term = tuple[float, dict[int, Curve]]
_EDGES = np.linspace(-8, 8, 160_001)


def nodes_of(law: Any) -> tuple[Array, Array]:
    """Values that stand for a SciPy law, and their chances."""
    if hasattr(law, "pmf"):
        atoms = np.arange(law.support()[0], law.support()[1] + 1.0)
        return atoms, law.pmf(atoms)
    scores = (_EDGES[1:] + _EDGES[:-1]) / 2
    tails, chances = stats.norm.sf(np.abs(scores)), stats.norm.pdf(scores)
    return np.where(scores < 0, law.ppf(tails), law.isf(tails)), chances / chances.sum()


def standardised(curve: Curve, law: Any) -> Curve:
    values, chances = nodes_of(law)
    mean = curve(values) @ chances
    spread = np.sqrt((curve(values) - mean) ** 2 @ chances)
    return lambda x: (curve(x) - mean) / spread


@dataclass(frozen=True)
class Separable:
    laws: Sequence[Any]
    terms: Sequence[Term]

    def __call__(self, x: Any) -> Array:
        x, total = np.asarray(x, dtype=float), 0.0
        for coefficient, curves in self.terms:
            total = total + coefficient * np.prod([curve(x[:, at]) for at, curve in curves.items()], axis=0)
        return np.asarray(total)

    @cached_property
    def inputs(self) -> sc.Inputs:
        return named(list(self.laws))

    def _factors(self, position: int, values: Array) -> Array:
        return np.array([curves.get(position, np.ones_like)(values) * 1.0 for _, curves in self.terms])

    @cached_property
    def _moments(self) -> list[tuple[Array, Array]]:
        """For each input, the means of the terms' factors and of their products."""
        found = []
        for position, law in enumerate(self.laws):
            values, chances = nodes_of(law)
            factors = self._factors(position, values)
            found.append((factors @ chances, (factors * chances) @ factors.T))
        return found

    def _summed(self, matrices: Array) -> Array:
        coefficients = np.array([coefficient for coefficient, _ in self.terms])
        return np.asarray(matrices @ coefficients @ coefficients)

    @cached_property
    def values(self) -> Array:
        """val(u) by bit mask, in the units of the output."""
        pairs = [np.array([np.outer(means, means), products]) for means, products in self._moments]
        squares = self._summed(reduce(lambda low, high: np.concatenate(high[:, None] * low), pairs))
        return np.asarray(squares - squares[0])

    def indices(self, noise: float = 0.0) -> Array:
        """Shapley, first-order and total, (3, d), if noise of this variance is added."""
        return three_indices(self.values) / float(self.values[-1] + noise)

    def freezing_costs(self, noise: float = 0.0) -> Array:
        """Of each input, at its median."""
        costs = []
        for position, law in enumerate(self.laws):
            values, chances = nodes_of(law)
            gaps = self._factors(position, values) - self._factors(position, np.array([law.median()]))
            others = [products for at, (_, products) in enumerate(self._moments) if at != position]
            costs.append(self._summed(np.prod([(gaps * chances) @ gaps.T, *others], axis=0)))
        return np.asarray(np.array(costs) / (self.values[-1] + noise))
