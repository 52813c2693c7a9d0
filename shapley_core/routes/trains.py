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
