"""The Stone–Hooker decomposition of Y = x₁ + βx₂ + γx₁x₂, for inputs uniform on (−1, 1) under a copula.

f₁₂ must be orthogonal to every function of one input, so f₁ + f₂ is the additive function nearest to Y − μ.
On a grid of Gauss points that is one linear system.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import roots_legendre

from ... import games
from ...arrays import Array
from .density_condition import COPULA_DENSITIES, thetas_of

NODES = 32
_POINTS, _WEIGHTS = roots_legendre(NODES)


@dataclass(frozen=True)
class Decomposition:
    """Tables have x₁ down their rows. ``indices`` is Cov(f_u, Y) / σ² for f₁, f₂ and f₁₂."""

    nodes: Array
    probabilities: Array
    first: Array
    second: Array
    interaction: Array
    variance: float
    indices: Array
    shapley: Array

    @property
    def main_variances(self) -> Array:
        """Var f₁ and Var f₂, as shares of σ²."""
        down, across = self.probabilities.sum(axis=1), self.probabilities.sum(axis=0)
        return np.asarray(np.array([down @ self.first**2, across @ self.second**2]) / self.variance)

    @property
    def main_covariance(self) -> float:
        """Cov(f₁, f₂) as a share of σ²: the one inner product that is left free."""
        return float(self.first @ self.probabilities @ self.second / self.variance)


def decompose(family: str, theta: float, beta: float, gamma: float) -> Decomposition:
    x1, x2 = _POINTS[:, None], _POINTS
    joint = np.outer(_WEIGHTS, _WEIGHTS) * COPULA_DENSITIES[family][0](theta, (1 + x1) / 2, (1 + x2) / 2)
    joint /= joint.sum()
    centred = x1 + beta * x2 + gamma * x1 * x2
    centred -= (joint * centred).sum()
    weighted = joint * centred
    down, across = joint.sum(axis=1), joint.sum(axis=0)
    totals = weighted.sum(axis=1), weighted.sum(axis=0)
    # A constant could pass freely between f₁ and f₂; the outer product holds the mean of f₁ at 0.
    system = np.block([[np.diag(down) + np.outer(down, down), joint], [joint.T, np.diag(across)]])
    first, second = np.split(np.linalg.solve(system, np.concatenate(totals)), 2)
    interaction = centred - first[:, None] - second
    variance = float((weighted * centred).sum())
    covariances = np.array([first @ totals[0], second @ totals[1], (weighted * interaction).sum()])
    values = np.array([0, totals[0] @ (totals[0] / down), totals[1] @ (totals[1] / across), variance])
    indices = (covariances / variance).round(12) + 0.0
    return Decomposition(
        _POINTS, joint, first, second, interaction, variance, indices, games.shapley(values / variance)
    )


def across_theta(family: str, beta: float, gamma: float) -> tuple[Array, list[Decomposition]]:
    thetas = thetas_of(family)
    return thetas, [decompose(family, theta, beta, gamma) for theta in thetas]
