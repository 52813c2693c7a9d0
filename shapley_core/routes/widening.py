"""Importance sampling for pick-freeze, where a few extreme runs would otherwise decide the estimate."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..inputs.joint import Inputs, points_from_noise
from ..models.runs import Runs
from .designs import Design, power_of_two_within

_PILOT_PART, _LEAST_PILOT, _MOST_PILOT = 32, 512, 8192
# Weights cost Sobol' points some of their evenness, so a wider design must cut the variance this many times.
_WORTHWHILE = 1.5


@dataclass(frozen=True)
class Widening:
    """The base points' noise is ``width`` times as wide as the law's. ``variances`` are rough."""

    width: float = 1.0
    variances: Array | float = 1.0

    def weights(self, noise: Array, base: Array, outputs: Array) -> Array:
        """For pairs of a base run and a hybrid, given the base's noise (d, ...) before it was widened.

        The hybrids are not widened. But a pair has the same law either way round, so one whose hybrid is
        extreme can leave its weight to its mirror image, whose base is.
        """
        if self.width == 1:
            return np.ones(1)
        bulk = 4 * np.reshape(self.variances, (-1, *[1] * (outputs.ndim - 1)))
        own, other = bulk + base**2, bulk + outputs**2
        return np.asarray(_density_ratio(self.width * noise, self.width) * 2 * own / (own + other))


def _density_ratio(noise: Array, width: float) -> Array:
    """The law's density over that of a design of this width."""
    return np.asarray(width ** len(noise) * np.exp(-(noise**2).sum(axis=0) * (1 - width**-2) / 2))


def widening_for(runs: Runs, inputs: Inputs, rng: np.random.Generator, spare: int) -> Widening:
    """The width under which the variance would be estimated best, by a pilot at the widest."""
    size = min(power_of_two_within(min(runs.left // _PILOT_PART, spare)), _MOST_PILOT)
    if size < _LEAST_PILOT:
        return Widening()
    widths = np.linspace(1, 1 + min(1 / np.sqrt(len(inputs)), 0.5), 6)
    noise = widths[-1] * Design(len(inputs), 1, rng).draw(size)[:, 0]
    points = points_from_noise(inputs, noise)
    outputs = runs.unchecked(points)
    if not np.isfinite(outputs).all():  # A model need not be defined this far out.
        return Widening()
    outputs, weights = runs.checked(outputs, points), _density_ratio(noise, widths[-1]) / size
    squares = (outputs - (outputs @ weights / weights.sum())[:, None]) ** 2
    variances = np.maximum(squares @ weights, 1e-300)
    moments = ((1 + squares / variances[:, None]) ** 2).mean(axis=0) * weights
    costs = np.array([moments @ _density_ratio(noise, width) for width in widths])
    if costs[0] > _WORTHWHILE * costs.min():
        return Widening(float(widths[costs.argmin()]), variances)
    return Widening()
