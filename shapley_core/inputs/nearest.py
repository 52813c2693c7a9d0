"""The valid correlation matrix nearest to an impossible one."""

import numpy as np

from ..arrays import Array

_STEPS = 500


def nearest_correlation(matrix: Array) -> Array:
    """The positive semi-definite matrix with a unit diagonal that is nearest in the Frobenius norm.

    It projects on the two conditions in turn, with Dykstra's correction.

    References
    ----------
    Higham (2002), Computing the nearest correlation matrix: a problem from finance.
    """
    current, correction = np.array(matrix, dtype=float), np.zeros(matrix.shape)
    for _ in range(_STEPS):
        corrected = current - correction
        eigenvalues, vectors = np.linalg.eigh(corrected)
        possible = (vectors * np.maximum(eigenvalues, 0)) @ vectors.T
        correction, current = possible - corrected, possible.copy()
        np.fill_diagonal(current, 1)
        if np.abs(np.diag(possible) - 1).max() < 1e-10:
            break
    # Rescaling keeps the matrix possible even if the steps ran out; overwriting its diagonal would not.
    scale = np.sqrt(np.diag(possible))
    nearest: Array = np.clip((possible + possible.T) / 2 / np.outer(scale, scale), -1, 1)
    np.fill_diagonal(nearest, 1)
    return nearest
