"""Linear models of normal inputs, and the one that the Explorer opens on."""

import numpy as np

from ...arrays import Array

PUZZLE_BETA, PUZZLE_RHO = (2.0, 1.0, 0.0), 0.8


def puzzle_correlation(rho: float) -> Array:
    """Only x₁ and x₃ are correlated."""
    return np.array([[1, 0, rho], [0, 1, 0], [rho, 0, 1]])


def freezing_costs(beta: Array, cov: Array) -> Array:
    """The mean squared change in βᵀx when each input is held at its mean, as a share of the variance."""
    return np.asarray(beta**2 * np.diag(cov) / (beta @ cov @ beta))
