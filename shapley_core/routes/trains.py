"""val(u) of a product of matrices, one for each of several independent parts of the inputs.

A conditional mean of such a tensor train is the product of its matrices' conditional means. So its mean
square is a product too, and needs no sampling (Ballester-Ripoll, Paredes and Pajarola 2019).
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array

#: The most bits in a subset's mask. A table has 2**bits values.
MAX_BITS = 16


def second_moment(matrices: Array) -> Array:
    """Σ_p C_p ⊗ C_p, (..., a, b, nodes) -> (..., a², b²). Each C_p carries the root of its weight."""
    *outputs, rows, columns, _ = matrices.shape
    flat = matrices.reshape(*outputs, rows * columns, -1)
    products = (flat @ flat.mT).reshape(*outputs, rows, columns, rows, columns)
    return np.asarray(products.swapaxes(-3, -2).reshape(*outputs, rows * rows, columns * columns))


def mean_squares(parts: Sequence[Array]) -> Array:
    """E (E[Y | x_u])² for every subset, (outputs, subsets). The first part has the lowest bits.

    A part has a `second_moment` for each subset of its own members: (outputs, subsets, a², b²).
    """
    count = len(parts[0])
    # The two halves meet midway, so that no large table is multiplied by a matrix.
    left = right = np.ones((count, 1, 1, 1))
    for part in parts[: len(parts) // 2]:
        left = (left @ part).reshape(count, 1, -1, part.shape[-1])
    for part in parts[len(parts) // 2 :][::-1]:
        right = (right @ part.mT).swapaxes(1, 2).reshape(count, 1, -1, part.shape[-2])
    return np.asarray((right @ left.mT).reshape(count, -1))


def indices_of(parts: Sequence[Array]) -> tuple[Array, float]:
    """The three indices (3, players) and the variance, with no table. A part is (2, a², b²): unknown, known.

    A Shapley value is the mean gain when each other player is known with chance t, over t from 0 to 1 (Owen
    1972). That gain is a polynomial in t, which Gauss's rule integrates exactly.
    """
    nodes, weights = np.polynomial.legendre.leggauss(len(parts) // 2 + 1)
    chances = np.concatenate([(nodes + 1) / 2, [0, 1]])[:, None]
    lefts, right, gains = [np.ones((len(chances), 1))], np.ones((len(chances), 1)), []
    for unknown, known in parts:
        lefts.append((1 - chances) * (lefts[-1] @ unknown) + chances * (lefts[-1] @ known))
    variance = float(lefts[-1][-1, 0] - lefts[-1][-2, 0])
    for left, (unknown, known) in zip(lefts[-2::-1], parts[::-1], strict=True):
        gains.append(np.vecdot(left @ (known - unknown), right))
        right = (1 - chances) * (right @ unknown.T) + chances * (right @ known.T)
    *inner, alone, last = np.transpose(gains[::-1])
    return np.array([weights @ inner / 2, alone, last]) / variance, variance
