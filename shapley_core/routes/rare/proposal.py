"""A law of the inputs' normal noise under which a rare event is common.

It is a mixture of unit normals, moved to where the event was seen by the cross-entropy method (Geyer,
Papaioannou and Straub 2019), and of one wide normal, which keeps a missed region from going unnoticed.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp, softmax

from ...arrays import Array
from ...estimates import effective_count

_CENTRE_COUNTS = (1, 2, 3, 4, 6, 8, 16)
_WIDE_SHARE = 0.1
_EM_STEPS = 8
_MOST_FITTED = 2000


@dataclass(frozen=True)
class Proposal:
    """``centres`` is (m, d). ``shares`` has one for each, and then that of the normal of ``width``."""

    centres: Array
    shares: Array
    width: float

    @classmethod
    def wide(cls, dimension: int, width: float) -> "Proposal":
        return cls(np.empty((0, dimension)), np.ones(1), width)

    def draw(self, size: int, rng: np.random.Generator) -> Array:
        """Noise (d, size)."""
        # Each part gets its share of the draws to within one.
        picks = np.searchsorted(np.cumsum(self.shares[:-1]), (rng.permutation(size) + rng.random()) / size)
        noise = rng.standard_normal((size, self.centres.shape[1]))
        noise[picks == len(self.centres)] *= self.width
        return np.asarray((noise + np.vstack([self.centres, np.zeros(noise.shape[1])])[picks]).T)

    def _log_parts(self, noise: Array) -> Array:
        """Each part's share of the density, over that of the standard normal: (m + 1, n), in logarithms."""
        moved = self.centres @ noise - (self.centres**2).sum(axis=1, keepdims=True) / 2
        wide = (noise**2).sum(axis=0) * (1 - self.width**-2) / 2 - len(noise) * np.log(self.width)
        return np.asarray(np.vstack([moved, wide]) + np.log(self.shares)[:, None])

    def log_weights(self, noise: Array) -> Array:
        return np.asarray(-logsumexp(self._log_parts(noise), axis=0))

    def moved_to(self, hits: Array, log_weights: Array) -> "Proposal":
        """The mixture that best describes these points of the event, by Schwarz's criterion."""
        hits, weights = hits[:, :_MOST_FITTED], _tempered(log_weights[:_MOST_FITTED])
        effective = effective_count(weights)
        # Points of the wide law are spread more widely about their centres, so they are fitted in its units.
        unit = 1.0 if len(self.centres) else self.width
        hits = hits / unit
        # Each starting centre is the point furthest from those before, so that no region goes without.
        picks = [int(weights.argmax())]
        gaps = np.full(len(weights), np.inf)
        while len(picks) < _CENTRE_COUNTS[-1]:
            gaps = np.minimum(gaps, ((hits - hits[:, picks[-1:]]) ** 2).sum(axis=0))
            picks.append(int(gaps.argmax()))
        fits = [self._fitted(hits, weights, hits[:, picks[:count]].T) for count in _CENTRE_COUNTS]
        best = min(
            fits,
            key=lambda fit: (
                2 * effective * weights @ fit.log_weights(hits) + fit.centres.size * np.log(effective + 1)
            ),
        )
        return replace(best, centres=unit * best.centres)

    def with_centres(self, centres: Array) -> "Proposal":
        """These too, and an even share for each."""
        count = len(self.centres) + len(centres)
        shares = np.append(np.full(count, (1 - _WIDE_SHARE) / count), _WIDE_SHARE)
        return Proposal(np.vstack([self.centres, centres]), shares, self.width)

    def refined(self, hits: Array, log_weights: Array) -> "Proposal":
        """As `moved_to`, but every centre is kept, and moves only within its own region."""
        hits, log_weights = hits[:, :_MOST_FITTED], log_weights[:_MOST_FITTED]
        nearest, centres = self._log_parts(hits)[:-1].argmax(axis=0), self.centres.copy()
        for at in np.unique(nearest):
            weights = _tempered(log_weights[nearest == at])
            # A mean of few points is off in every coordinate, so the old centre counts as some points too.
            gain = 1 / (1 + len(hits) / 4 / effective_count(weights))
            centres[at] += gain * (hits[:, nearest == at] @ weights - centres[at])
        shares = 0.6 * np.bincount(nearest, softmax(log_weights), len(centres)) + 0.4 / len(centres)
        return Proposal(centres, np.append((1 - _WIDE_SHARE) * shares, _WIDE_SHARE), self.width)

    def _fitted(self, hits: Array, weights: Array, centres: Array) -> "Proposal":
        even = np.full(len(centres) + 1, 1 / (len(centres) + 1))
        # At first the wide part takes nothing, or it would take all from centres that are not yet in place.
        fit = Proposal(centres, even, self.width)
        for step in range(_EM_STEPS):
            logs = fit._log_parts(hits)
            logs[-1] -= 1e9 * (step < 2)
            owned = softmax(logs, axis=0) * weights + 1e-300
            shares = np.append(0.7 * owned[:-1].sum(axis=1) + 0.3 * even[:-1], owned[-1].sum() + _WIDE_SHARE)
            fit = Proposal(
                owned[:-1] @ hits.T / owned[:-1].sum(axis=1, keepdims=True), shares / shares.sum(), self.width
            )
        return fit


def _tempered(log_weights: Array) -> Array:
    """The weights, flattened until a fifth of the points count, so that a few cannot lead the fit astray."""
    for power in 0.7 ** np.arange(30):
        weights: Array = softmax(power * log_weights)
        if effective_count(weights) >= len(weights) / 5:
            break
    return weights
