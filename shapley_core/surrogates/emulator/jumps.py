"""Where the fit jumps between two runs, the model may do so anywhere between them.

Runs that are left out need not show that, as those on either side may be predicted well.
"""

import numpy as np
from scipy.ndimage import convolve1d, maximum_filter

from ...arrays import Array
from .regression import Expansion

_ANCHORS = 8
# With more values than this, an input has no gap that matters.
_MOST_VALUES = 2048
# A gap is compared with the second and third from it on each side, since a fit rings next to a jump.
_SIDES = np.array([[1, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 1]], dtype=bool)
_FOR_DENSITY = np.ones(15)


def jump_errors(part: Expansion, points: Array, weights: Array) -> Array:
    """How far off the variance of each input's own curve may be for that reason, (outputs, d)."""
    scaled, errors = part.scales(points), np.zeros((len(part.coefficients), len(points)))
    at_anchors = np.array(
        [part.kernel.factor(at, row[:_ANCHORS], part.centres[at]) for at, row in enumerate(scaled)]
    )
    for position, row in enumerate(scaled):
        values, places = np.unique(row, return_inverse=True)
        if not 2 * len(_FOR_DENSITY) < len(values) <= _MOST_VALUES:
            continue
        others = np.delete(at_anchors, position, axis=0).prod(axis=0).mean(axis=0)
        curves = (part.coefficients * others) @ part.kernel.factor(position, values, part.centres[position]).T
        masses, gaps = np.bincount(places, weights), np.diff(values)
        curves -= (curves @ masses)[:, None]
        rises = np.abs(np.diff(curves))
        sides = [maximum_filter(rises / gaps, footprint=side[None], mode="nearest") for side in _SIDES]
        # The fit may carry a cliff on as a ramp, so one flat side is enough to suspect it.
        is_cliff = rises > np.ptp(curves, axis=1, keepdims=True) / 3
        usual = np.where(is_cliff, np.minimum(*sides), np.maximum(*sides)) * gaps
        chances = gaps * convolve1d(masses[1:], _FOR_DENSITY) / convolve1d(gaps, _FOR_DENSITY)
        heights = np.abs(curves[:, 1:] + curves[:, :-1]) + rises / 2
        errors[:, position] = np.linalg.norm(chances * np.maximum(rises - 2 * usual, 0) * heights, axis=1)
    return errors
