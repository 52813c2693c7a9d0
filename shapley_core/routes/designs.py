"""Scrambled Sobol' points, in independent replicates so that their error can be measured."""

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from ..arrays import Array

_MIN_REPLICATES = 7
_MIN_AFTER_PILOT = 5


def power_of_two_within(limit: int) -> int:
    return 1 << max(limit.bit_length() - 1, 0)


def replicate_plan(points: int, before_pilot: int = 0) -> tuple[int, int]:
    """7 to 13 replicates of a power of two points each, as many as ``points`` allows.

    If a pilot took some of the points, it costs a replicate or two: halving them all would lose far more.
    """
    size = power_of_two_within(min(max(points, before_pilot) // _MIN_REPLICATES, points // _MIN_AFTER_PILOT))
    return points // size, size


class Design:
    def __init__(self, dimension: int, replicates: int, rng: np.random.Generator) -> None:
        self._engines = [qmc.Sobol(dimension, rng=rng) for _ in range(replicates)]

    def draw(self, size: int) -> Array:
        """The next standard normal points of each replicate, (dimension, replicates, size)."""
        # Sobol' points are multiples of 2⁻³⁰. Half of that keeps them off 0, whose normal score is infinite.
        uniform = np.stack([engine.random(size).T for engine in self._engines], axis=1) + 2.0**-31
        return np.asarray(ndtri(uniform))
