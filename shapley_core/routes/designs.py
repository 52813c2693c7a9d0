"""Scrambled Sobol' points, in independent replicates so that their error can be measured."""

from collections.abc import Hashable
from copy import copy
from functools import cached_property
from math import isqrt
from threading import Lock
from typing import cast

import numpy as np
from cachetools import LRUCache, cached
from scipy.special import ndtri
from scipy.stats import qmc

from ..arrays import Array
from ..inputs.far import normal_over_wide
from ..models.runs import VALUES_AT_ONCE, Runs

_MIN_REPLICATES = 7
_LEAST_FRESH = 256
_REMEMBERED_BYTES = 32 * 2**20


def power_of_two_within(limit: int) -> int:
    return 1 << max(limit.bit_length() - 1, 0)


def replicate_plan(points: int) -> tuple[int, int]:
    """7 to 13 replicates of a power of two points each, as many as ``points`` allows."""
    size = power_of_two_within(points // _MIN_REPLICATES)
    return points // size, size


def fresh_run_count(runs: Runs) -> int:
    """How many runs check a grid or a fit at points that it has not seen. None, if that would be too few."""
    count = power_of_two_within(min(runs.budget // 16, 24 * isqrt(runs.budget), VALUES_AT_ONCE // runs.count))
    return count if count >= _LEAST_FRESH else 0


def fitting_width(dimension: int) -> float:
    """A fit goes astray in the tails, so its design is this much wider than the law, and weighted back.

    1 + c / √dimension keeps the spread of those weights about the same in any dimension.
    """
    return float(1 + min(0.6 / np.sqrt(dimension), 0.3))


def weights_back(noise: Array, width: float) -> Array:
    """For normal noise (dimension, ...) of this width, weights with mean 1 that make it standard."""
    weights = normal_over_wide(noise, width)
    return np.asarray(weights / weights.mean())


class Design:
    """Each replicate is qmc.Sobol(dimension, rng=rng), which takes the next child of the generator's seed."""

    def __init__(self, dimension: int, replicates: int, rng: np.random.Generator) -> None:
        seed = cast(np.random.SeedSequence, rng.bit_generator.seed_seq)
        self._seed, self._shape, self._drawn = copy(seed), (dimension, replicates), 0
        seed.spawn(replicates)

    def draw(self, size: int) -> Array:
        """The next standard normal points of each replicate, (dimension, replicates, size)."""
        points = self._from(self._drawn, size)
        self._drawn += size
        return points.copy()

    @cached_property
    def _engines(self) -> list[qmc.Sobol]:
        rng = np.random.default_rng(copy(self._seed))
        return [qmc.Sobol(self._shape[0], rng=rng) for _ in range(self._shape[1])]

    def _key(self, start: int, size: int) -> Hashable:
        return self._shape, self._seed.pool.tobytes(), self._seed.n_children_spawned, start, size

    # Drawing is a fifth of a small analysis, and a sweep asks for the same points at every step.
    @cached(LRUCache(_REMEMBERED_BYTES, getsizeof=lambda points: points.nbytes), key=_key, lock=Lock())
    def _from(self, start: int, size: int) -> Array:
        for engine in self._engines:
            if engine.num_generated < start:
                engine.fast_forward(start - engine.num_generated)
        # Sobol' points are multiples of 2⁻³⁰. Half of that keeps them off 0, whose normal score is infinite.
        uniform = np.stack([engine.random(size).T for engine in self._engines], axis=1) + 2.0**-31
        return np.asarray(ndtri(uniform))
