"""Y = 2x₁ + x₂ with standard normal inputs of correlation ρ: a first look at dependence."""

from dataclasses import replace

import numpy as np
from scipy.stats import qmc

from ...arrays import Array
from ...gaussian import linear_gaussian
from ...results.indices import Indices
from .paired_outputs import PairedOutputs

BETA = (2.0, 1.0)
PAIRS = 4096


def exact(rho: float) -> Indices:
    return linear_gaussian(BETA, [[1, rho], [rho, 1]])


def conditional_variance(rho: float) -> float:
    """Of either input, given the other."""
    return 1 - rho**2


def indices_of_second(rhos: Array) -> Array:
    """The closed and total share of x₂, (ρ, 3, 2): exact, from plain hybrids and from conditional draws."""
    scores = qmc.MultivariateNormalQMC(np.zeros(4), rng=0).random(PAIRS).T
    return np.array([_three_ways(float(rho), scores) for rho in rhos])


def _three_ways(rho: float, scores: Array) -> Array:
    def given(other: Array, score: Array) -> Array:
        return np.asarray(rho * other + np.sqrt(conditional_variance(rho)) * score)

    def f(first: Array, second: Array) -> Array:
        return BETA[0] * first + BETA[1] * second

    x1, z1 = scores[:2]
    x2, z2 = given(x1, scores[2]), given(z1, scores[3])
    plain = PairedOutputs(f(x1, x2), f(z1, z2), kept=f(z1, x2), redrawn=f(x1, z2))
    conditional = replace(plain, kept=f(given(x2, z1), x2), redrawn=f(x1, given(x1, scores[3])))
    truth = exact(rho)
    estimates = [outputs.estimates() / truth.variance for outputs in (plain, conditional)]
    return np.array([[truth.first_order[1], truth.total_order[1]], *estimates])
