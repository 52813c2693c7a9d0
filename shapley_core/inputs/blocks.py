"""A set of inputs that depend on each other and on no other input."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from ..arrays import Array
from .copula import Columns, Copula, Order, Redraw, in_orders
from .marginals import Discrete, Marginal

_METROPOLIS_STEPS, _METROPOLIS_ROUNDS = 12, 8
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
        columns = list(noise.reshape(len(noise), -1))
        return np.reshape(self.copula.complete([], columns, tuple(range(len(noise)))), noise.shape)

    def values(self, scores: Array) -> Array:
        return np.array([law.values(row) for law, row in zip(self.marginals, scores, strict=True)])

    def redrawing(
        self, scores: Array, noise: Array, rng: np.random.Generator
    ) -> Callable[[Array, Sequence[int]], Array]:
        """As `Copula.redrawing`, but the function gives all the values: (members, orders, sizes, n)."""
        members, values = len(scores), self.values(scores)
        if self.copula is None or self.has_dependent_atoms:
            redraw: Redraw = partial(self._one_order_at_a_time, scores, noise, rng)
        else:
            redraw = self.copula.redrawing(scores, noise)

        def values_at(orders: Array, sizes: Sequence[int]) -> Array:
            found = np.empty((members, len(orders), len(sizes), scores.shape[-1]))
            if partial_sizes := {slot: kept for slot, kept in enumerate(sizes) if kept < members}:
                drawn = redraw(orders, list(partial_sizes.values()))
                for (slot, kept), later in zip(partial_sizes.items(), drawn, strict=True):
                    found[orders.T[kept:], np.arange(len(orders)), slot] = later
            are_drawn = np.argsort(orders).T[:, :, None] >= np.array(sizes)
            for law, row, kept_values, is_drawn in zip(self.marginals, found, values, are_drawn, strict=True):
                new = law.values(row[is_drawn])
                row[...] = kept_values[:, None]
                row[is_drawn] = new
            return found

        return values_at

    def _one_order_at_a_time(
        self, scores: Array, noise: Array, rng: np.random.Generator, orders: Array, sizes: Sequence[int]
    ) -> list[Array]:
        known, fresh = in_orders(scores, orders), in_orders(noise, orders)
        if self.copula is None:
            return [fresh]
        drawn = [np.empty_like(fresh[kept:]) for kept in sizes]
        for at, order in enumerate(orders.tolist()):
            for kept, later in zip(sizes, drawn, strict=True):
                later[:, at] = self._conditioned(
                    list(known[:kept, at]), list(fresh[kept:, at]), tuple(order), rng
                )
        return drawn

    def _conditioned(self, known: Columns, noise: Columns, order: Order, rng: np.random.Generator) -> Columns:
        """Scores of the later inputs in ``order``, given the values that the known scores stand for."""
        assert self.copula is not None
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
        moved, waiting = scores.copy(), np.arange(scores.shape[1])
        # A point that has not moved still tells too much. It lies where proposals seldom go, so it gets more.
        for _ in range(_METROPOLIS_ROUNDS):
            here = [row[waiting] for row in known], [cell[:, waiting] for cell in cells]
            moved[:, waiting] = self._stepped(*here, scores[:, waiting], order, rng)
            if not len(waiting := waiting[(moved == scores)[:, waiting].all(axis=0)]):
                break
        return list(moved)

    def _stepped(
        self, known: Columns, cells: Columns, scores: Array, order: Order, rng: np.random.Generator
    ) -> Array:
        # No proposal depends on the chain, so one walk weighs its start and makes them all.
        copies = 1 + _METROPOLIS_STEPS
        known, cells = [np.tile(row, copies) for row in known], [np.tile(cell, copies) for cell in cells]
        proposals, weights = self._walk_cells(known, cells, order, scores, rng)
        weight, *proposed_weights = np.split(weights, copies)
        for proposal, proposed_weight in zip(np.hsplit(proposals, copies)[1:], proposed_weights, strict=True):
            accepted = rng.random(len(weight)) * weight < proposed_weight
            scores, weight = np.where(accepted, proposal, scores), np.where(accepted, proposed_weight, weight)
        return scores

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
