"""Shares of a whole: the Dirichlet law, as beta marginals and the copula that makes them sum to 1."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from scipy import stats
from scipy.special import betainc, ndtri

from ..arrays import Array
from .copula import Columns, Copula, Order, Redraw, in_orders
from .marginals import Continuous


@lru_cache(maxsize=256)
def beta_marginal(a: float, b: float) -> Continuous:
    return Continuous(stats.beta(a, b))


def _beta_score(x: Array, a: float, b: float) -> Array:
    x = np.clip(x, 0, 1)
    below, above = betainc(a, b, x), betainc(b, a, 1 - x)
    return np.asarray(np.where(below < above, 1, -1) * ndtri(np.maximum(np.minimum(below, above), 1e-300)))


class DirichletCopula(Copula):
    """Each part takes a beta fraction of what the earlier ones left.

    ``hidden`` is the weight of a last part that is not an input, so that the inputs sum to less than 1.
    """

    def __init__(self, weights: Sequence[float], hidden: float = 0.0) -> None:
        self.weights, self.hidden = tuple(weights), hidden

    def __repr__(self) -> str:
        return f"DirichletCopula({self.weights}, hidden={self.hidden})"

    def _weight_outside(self, coordinates: Sequence[int]) -> float:
        return self.hidden + sum(w for index, w in enumerate(self.weights) if index not in coordinates)

    def marginal(self, coordinate: int) -> Continuous:
        return beta_marginal(self.weights[coordinate], self._weight_outside([coordinate]))

    def complete(self, known: Columns, noise: Columns, order: Order) -> Columns:
        return self._shared_out(self._left_by(known, order), len(known), noise, order)

    def redrawing(self, scores: Array, noise: Array) -> Redraw:
        """What the known parts leave is the sum of the others. As a difference, a tiny rest would be lost."""
        if self.hidden:
            return super().redrawing(scores, noise)
        parts = np.array([self.marginal(index).values(row) for index, row in enumerate(scores)])

        def redraw(orders: Array, sizes: Sequence[int]) -> list[Array]:
            old, fresh = in_orders(parts, orders), in_orders(noise, orders)
            drawn = [np.empty_like(fresh[kept:]) for kept in sizes]
            for (at, order), (kept, later) in product(
                enumerate(orders.tolist()), zip(sizes, drawn, strict=True)
            ):
                left = old[kept:, at].sum(axis=0) if kept else np.ones(1)
                later[:, at] = self._shared_out(left, kept, list(fresh[kept:, at]), tuple(order))
            return drawn

        return redraw

    def _shared_out(self, left: Array, kept: int, noise: Columns, order: Order) -> Columns:
        drawn = []
        for step, column in enumerate(noise, kept):
            weight, later = self.weights[order[step]], self._weight_outside(order[: step + 1])
            part = left * beta_marginal(weight, later).values(column) if later else left
            drawn.append(_beta_score(part, weight, self._weight_outside([order[step]])))
            if later:  # The mirrored quantile is 1 − fraction, without the cancellation.
                left = left * beta_marginal(later, weight).values(-column)
        return drawn

    def _left_by(self, known: Columns, order: Order) -> Array:
        """1 minus the known parts, from the largest one's complement, so that a small rest survives."""
        largest, complement, others = np.zeros(1), np.ones(1), np.zeros(1)
        for index, column in zip(order, known, strict=False):
            part = self.marginal(index).values(column)
            mirrored = beta_marginal(self._weight_outside([index]), self.weights[index]).values(-column)
            complement = np.where(part > largest, mirrored, complement)
            largest, others = np.maximum(largest, part), others + np.minimum(largest, part)
        return np.asarray(np.maximum(complement - others, 1e-17 * complement))

    def parts(self, names: Sequence[str], varying: list[int]) -> list[tuple[list[int], Copula]]:
        return [(varying, self)]
