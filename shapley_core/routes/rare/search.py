"""Find every region in which some rare event happens, and move a proposal to them.

Wide draws meet a region that needs one extreme input far more often than one that needs many mild ones, as
when redundant parts all fail. The cross-entropy method alone would then settle on the first.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ..diagnostics import FEW_EVENTS
from .proposal import Proposal

_WIDTHS, _SHIFT = (1.0, 1.5, 2.0, 2.5, 3.0, 4.0), 1.3
_ROUNDS, _WAVES, _MOST_CENTRES, _MOST_TRACED, _HALVINGS = 3, 3, 64, 24, 5
# A point is in a centre's region if it lies between these parts of the way out to that centre.
_NEAREST, _FURTHEST = 0.6, 1.4


@dataclass(frozen=True)
class Inside:
    """Points (d, n) at which some event happens, and which ones do (k, n).

    The weights sum to the probability that any does.
    """

    noise: Array
    events: Array
    weights: Array

    def attention(self) -> Array:
        """Factors for the weights, which give each of several events the same total, however rare."""
        return np.asarray((self.events / np.maximum(self.events @ self.weights, 1e-300)[:, None]).sum(axis=0))


@dataclass(frozen=True)
class Search:
    """``events_at`` takes noise (d, n) and its weights, and gives (k, n). A round makes ``size`` runs."""

    events_at: Callable[[Array, Array], Array]
    dimension: int
    size: int
    rng: np.random.Generator

    def draw(self, proposal: Proposal, size: int) -> Inside:
        noise = proposal.draw(size, self.rng)
        weights = np.exp(np.maximum(proposal.log_weights(noise), -700)) / size
        events = self.events_at(noise, weights)
        inside = events.any(axis=0)
        return Inside(noise[:, inside], events[:, inside], weights[inside])

    def proposal(self) -> Proposal | None:
        """None if no event was ever met."""
        scouts = [Proposal.wide(self.dimension, width) for width in _WIDTHS]
        # In most systems every part fails on the same side.
        diagonal = _SHIFT * np.outer([1, -1], np.ones(self.dimension))
        scouts.append(Proposal(diagonal, np.array([0.5, 0.5, 1e-300]), 1.0))
        met = [self.draw(scout, self.size) for scout in scouts]
        hits, events = np.hstack([one.noise for one in met]), np.hstack([one.events for one in met])
        if not hits.size:
            return None
        enough = min(FEW_EVENTS, self.size / 25)
        best = int(
            np.argmax([min(one.events.sum(axis=1).min(), enough) + bool(one.noise.size) for one in met[:-1]])
        )
        proposal = scouts[best]
        if met[best].noise.size:
            proposal = self._settled(proposal, met[best])
        for _ in range(_WAVES):
            centres = self._missed_regions(proposal, hits, events)
            if not len(centres):
                break
            proposal = self._refined(proposal.with_centres(centres))
        return self._refined(self._refined(proposal)) if len(proposal.centres) > 1 else proposal

    def _refined(self, proposal: Proposal) -> Proposal:
        found = self.draw(proposal, self.size)
        if not found.noise.size:
            return proposal
        return proposal.refined(found.noise, np.log(found.weights * found.attention()))

    def _settled(self, proposal: Proposal, found: Inside) -> Proposal:
        """The cross-entropy method."""
        for round_ in range(_ROUNDS + 1):
            proposal = proposal.moved_to(found.noise, np.log(found.weights * found.attention()))
            if round_ == _ROUNDS or not (found := self.draw(proposal, self.size)).noise.size:
                break
        return proposal

    def _missed_regions(self, proposal: Proposal, hits: Array, events: Array) -> Array:
        """New centres (m, d), from the hits that the present ones explain least."""
        count = min(_MOST_TRACED, max(self.size // (self.dimension + _HALVINGS), 1))
        # Each hit is traced within the rarest event that it belongs to, and the events take turns.
        targets = np.where(events, events.sum(axis=1, keepdims=True), np.inf).argmin(axis=0)
        order = np.argsort(_reach(proposal.centres, hits).max(axis=0, initial=-np.inf), kind="stable")
        turns = np.zeros(len(order))
        for target in np.unique(targets):
            turns[order[targets[order] == target]] = np.arange((targets == target).sum())
        chosen = np.argsort(turns, kind="stable")[:count]
        centres = proposal.centres
        for point in self._traced(hits[:, chosen], targets[chosen]).T:
            reach = _reach(centres, point[:, None])
            is_known = ((reach > _NEAREST) & (reach < _FURTHEST)).any() or point @ point < 1
            if not is_known and len(centres) < _MOST_CENTRES:
                centres = np.vstack([centres, point])
        return centres[len(proposal.centres) :]

    def _traced(self, hits: Array, targets: Array) -> Array:
        """Points of the same regions near their likeliest. Inputs that need not be extreme go to 0."""
        points, each = hits.copy(), np.arange(len(targets))

        def try_out(moved: Array) -> None:
            is_inside = self.events_at(moved, np.zeros(len(each)))[targets, each]
            points[:, is_inside] = moved[:, is_inside]

        for mildest in np.argsort(np.abs(hits), axis=0):
            try_out(np.where(np.arange(self.dimension)[:, None] == mildest, 0, points))
        # The others are cut down from above, so that inputs which must all pass a limit end near it.
        for halving in range(_HALVINGS):
            limits = np.abs(points).max(axis=0) * (1 - 0.5 * 0.6**halving)
            try_out(points.clip(-limits, limits))
        return points


def _reach(centres: Array, points: Array) -> Array:
    """How far each point lies in the direction of each centre, as a part of the way to it: (m, n)."""
    return np.asarray(centres @ points / np.maximum((centres**2).sum(axis=1, keepdims=True), 1e-12))
