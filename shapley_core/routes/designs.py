"""Scrambled Sobol' points, in independent replicates so that their error can be measured."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from ..arrays import Array

MIN_REPLICATES = 8


def replicate_plan(points: int) -> tuple[int, int]:
    """8 to 15 replicates of a power of two points each, as many as ``points`` allows."""
    size = 1 << ((points // MIN_REPLICATES).bit_length() - 1)
    return points // size, size


def normal_points(
    dimension: int, replicates: int, size: int, rng: np.random.Generator, at_once: int
) -> Iterator[Array]:
    """Standard normal points (dimension, replicates, n), in pieces of at most ``at_once`` points in all."""
    engines = [qmc.Sobol(dimension, rng=rng) for _ in range(replicates)]
    piece = min(size, 1 << max((at_once // replicates).bit_length() - 1, 0))
    for _ in range(size // piece):
        # Half a cell keeps a point off 0, whose score is infinite.
        uniform = np.stack([engine.random(piece).T for engine in engines], axis=1) + 2.0**-31
        yield ndtri(uniform)
