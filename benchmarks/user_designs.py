"""Designs that other tools make, as levels from 0 to 1 of each input: (runs, inputs)."""

from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.stats import qmc

from shapley_core.arrays import Array


def grid(inputs: int, levels: Array) -> Array:
    return np.array(list(product(levels, repeat=inputs)))


def _with_ends(inputs: int, runs: int, rng: np.random.Generator) -> Array:
    return grid(inputs, np.linspace(0, 1, max(round(runs ** (1 / inputs)), 2)))


def _midpoints(inputs: int, runs: int, rng: np.random.Generator) -> Array:
    levels = max(round(runs ** (1 / inputs)), 3)
    return grid(inputs, (np.arange(levels) + 0.5) / levels)


def morris(inputs: int, runs: int, rng: np.random.Generator, levels: int = 4) -> Array:
    points = []
    for _ in range(runs // (inputs + 1)):
        points.append(rng.integers(levels, size=inputs))
        for position in rng.permutation(inputs):
            points.append((points[-1] + levels // 2 * (np.arange(inputs) == position)) % levels)
    return np.array(points) / (levels - 1)


def saltelli(inputs: int, runs: int, rng: np.random.Generator) -> Array:
    first, second = np.hsplit(
        qmc.Sobol(2 * inputs, rng=rng).random_base2(int(np.log2(runs / (inputs + 2)))), 2
    )
    return np.vstack([first, second, *(np.where(row, second, first) for row in np.eye(inputs))])


def _one_at_a_time(inputs: int, runs: int, rng: np.random.Generator) -> Array:
    steps = np.linspace(0, 1, runs // inputs)[:, None]
    return np.vstack([np.where(row, steps, 0.5) for row in np.eye(inputs)])


#: Each with whether its runs can tell what the model does between them.
DESIGNS: dict[str, tuple[Callable[[int, int, np.random.Generator], Array], bool]] = {
    "grid": (_with_ends, False),
    "midpoints": (_midpoints, False),
    "Morris": (lambda inputs, runs, rng: morris(inputs, runs, rng, rng.choice([4, 6, 8])), False),
    "one at a time": (_one_at_a_time, False),
    "Saltelli": (saltelli, True),
    "Latin hypercube": (lambda inputs, runs, rng: qmc.LatinHypercube(inputs, rng=rng).random(runs), True),
    "random": (lambda inputs, runs, rng: rng.random((runs, inputs)), True),
}
