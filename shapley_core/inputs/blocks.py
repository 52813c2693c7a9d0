"""A set of inputs that depend on each other and on no other input."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from ..arrays import Array
from .copula import Columns, Copula, Order
from .marginals import Discrete, Marginal

_METROPOLIS_STEPS = 12
_FAR = 12.0


@dataclass(frozen=True)
class Block:
    """Scores and noise have one row for each of ``positions``. A lone input has no copula."""

    positions: tuple[int, ...]
    marginals: tuple[Marginal, ...]
    copula: Copula | None = None

    @property
    def has_dependent_atoms(self) -> bool:
        return self.copula is not None and any(isinstance(law, Discrete) for law in self.marginals)

    def scores(self, noise: Array) -> Array:
        """A draw from the joint law, from independent standard normal noise."""
        if self.copula is None:
            return noise
        return np.array(self.copula.complete([], list(noise), tuple(range(len(noise)))))

    def values(self, scores: Array) -> Array:
        return np.array([law.values(row) for law, row in zip(self.marginals, scores, strict=True)])

    def redraw(
        self, scores: Array, noise: Array, frozen_sets: Sequence[Order], rng: np.random.Generator
    ) -> Array:
        """Values (members, sets, n) in which each set's members stay, and the rest are drawn given them."""
        members = range(len(scores))
        orders = np.array([[*frozen, *(m for m in members if m not in frozen)] for frozen in frozen_sets])
        sizes = np.array([len(frozen) for frozen in frozen_sets])
        drawn = np.repeat(scores[:, None], len(orders), axis=1)
        # Where every order has the same law, sets of one size can be drawn in one call.
        is_symmetric = self.copula is None or (self.copula.exchangeable and not self.has_dependent_atoms)
        for kept in np.unique(sizes[sizes < len(members)]):
            alike = np.flatnonzero(sizes == kept)
            for sets in [alike] if is_symmetric else alike[:, None]:
                frozen, free = orders[sets, :kept].T, orders[sets, kept:].T
                known = [row.ravel() for row in scores[frozen]]
                fresh = self._conditioned(
                    known, [row.ravel() for row in noise[free]], tuple(orders[sets[0]]), rng
                )
                drawn[free, sets] = np.reshape(fresh, (*free.shape, -1))
        return self.values(drawn)

    def _conditioned(self, known: Columns, noise: Columns, order: Order, rng: np.random.Generator) -> Columns:
        """Scores of the later inputs in ``order``, given the values that the known scores stand for."""
        if self.copula is None:
            return noise
        score_of = dict(zip(order, known, strict=False))
        if atomic := [index for index in score_of if isinstance(self.marginals[index], Discrete)]:
            smooth = [index for index in score_of if index not in atomic]
            order = (*smooth, *atomic, *order[len(known) :])
            known = [score_of[index] for index in smooth]
            known += self._rescored(known, np.array([score_of[index] for index in atomic]), order, rng)
        return self.copula.complete(known, noise, order)

    def _rescored(self, known: Columns, scores: Array, order: Order, rng: np.random.Generator) -> Columns:
        """New scores for discrete inputs that keep their values.

        Knowing a discrete value fixes only a range of scores; freezing the score itself would tell the
        other inputs too much. For one input a truncated draw is exact. For several, such draws in turn
        are the proposals of a Metropolis chain that starts in, and keeps, the exact conditional law.
        """
        laws = [self.marginals[index] for index in order[len(known) :]]
        cells = [law.cell(row) for law, row in zip(laws, scores, strict=False) if isinstance(law, Discrete)]
        if len(cells) == 1:
            return list(self._walk_cells(known, cells, order, scores[:, :0], rng)[0])
        # No proposal depends on the chain, so one walk weighs its start and makes them all.
        copies = 1 + _METROPOLIS_STEPS
        known, cells = [np.tile(row, copies) for row in known], [np.tile(cell, copies) for cell in cells]
        proposals, weights = self._walk_cells(known, cells, order, scores, rng)
        weight, *proposed_weights = np.split(weights, copies)
        for proposal, proposed_weight in zip(np.hsplit(proposals, copies)[1:], proposed_weights, strict=True):
            accepted = rng.random(len(weight)) * weight < proposed_weight
            scores, weight = np.where(accepted, proposal, scores), np.where(accepted, proposed_weight, weight)
        return list(scores)

    def _walk_cells(
        self, known: Columns, cells: Columns, order: Order, given: Array, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        """Scores drawn within their cells in turn, and the cells' chance. The first are ``given``."""
        assert self.copula is not None
        path, weight = list(known), np.ones(cells[0].shape[1])
        for cell, first in zip(cells, given, strict=True):
            low, high = (self.copula.noise_of(path, end, order) for end in cell.clip(-_FAR, _FAR))
            side = np.where(low > 0, -1.0, 1.0)  # Probabilities are accurate in the lower tail.
            start, stop = ndtr(side * low), ndtr(side * high)
            weight = weight * np.abs(stop - start)
            noise = np.clip(side * ndtri(start + rng.random(len(weight)) * (stop - start)), -_FAR, _FAR)
            path.append(np.clip(self.copula.complete(path, [noise], order)[0], *cell))
            path[-1][: len(first)] = first
        return np.array(path[len(known) :]), weight
