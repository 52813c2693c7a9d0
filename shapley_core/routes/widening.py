"""Importance sampling for pick-freeze, where a few extreme runs would otherwise decide the estimate."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..inputs.far import far_noise, has_rare_values, law_over_design
from ..inputs.joint import Inputs, points_from_noise
from ..models.runs import Runs
from .designs import Design, power_of_two_within

_PILOT_PART, _LEAST_PILOT, _MOST_PILOT = 32, 512, 8192
# Weights cost Sobol' points some of their evenness, so a wider design must cut the variance this many times.
_WORTHWHILE = 1.5


@dataclass(frozen=True)
class Widening:
    """The base points are `far_noise` of these ``inputs``, if there are any. ``variances`` are rough."""

    inputs: Inputs | None = None
    width: float = 1.0
    variances: Array | float = 1.0

    def spread(self, noise: Array) -> tuple[Array, Array]:
        """The base points' noise (d, ...), and their weights."""
        if self.inputs is None:
            return noise, np.ones(noise.shape[1:])
        far = far_noise(self.inputs, noise.reshape(len(noise), -1), self.width)
        return far.reshape(noise.shape), law_over_design(self.inputs, far, self.width).reshape(
            noise.shape[1:]
        )

    def of_pairs(self, weights: Array, base: Array, outputs: Array) -> Array:
        """From the weights of the base runs to those of their pairs with the hybrids.

        The hybrids are not widened. But a pair has the same law either way round, so one whose hybrid is
        extreme can leave its weight to its mirror image, whose base is.
        """
        if self.inputs is None:
            return np.ones(1)
        bulk = 4 * np.reshape(self.variances, (-1, *[1] * (outputs.ndim - 1)))
        own, other = bulk + base**2, bulk + outputs**2
        return np.asarray(weights * 2 * own / (own + other))


def widening_for(runs: Runs, inputs: Inputs, rng: np.random.Generator, spare: int) -> Widening:
    """The width under which the variance would be estimated best, by a pilot at the widest."""
    size = min(power_of_two_within(min(runs.left // _PILOT_PART, spare)), _MOST_PILOT)
    narrow = Widening(inputs if has_rare_values(inputs) else None)
    if size < _LEAST_PILOT:
        return narrow
    widths = np.linspace(1, 1 + min(1 / np.sqrt(len(inputs)), 0.5), 6)
    noise = far_noise(inputs, Design(len(inputs), 1, rng).draw(size)[:, 0], widths[-1])
    points = points_from_noise(inputs, noise)
    outputs = runs.unchecked(points)
    if not np.isfinite(outputs).all():  # A model need not be defined this far out.
        return narrow
    ratios = np.array([law_over_design(inputs, noise, width) for width in widths])
    outputs, weights = runs.checked(outputs, points), ratios[-1] / size
    squares = (outputs - (outputs @ weights / weights.sum())[:, None]) ** 2
    variances = np.maximum(squares @ weights, 1e-300)
    costs = ratios @ (((1 + squares / variances[:, None]) ** 2).mean(axis=0) * weights)
    if costs[0] > _WORTHWHILE * costs.min():
        return Widening(inputs, float(widths[costs.argmin()]), variances)
    return Widening(narrow.inputs, 1.0, variances)
