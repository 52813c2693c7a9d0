"""The ANOVA's recipe applied to correlated normals, for Y = 2x₁ + x₂ + γx₁x₂."""

from dataclasses import dataclass

import numpy as np
from scipy.special import roots_hermitenorm

from ...arrays import Array

# Products of two terms have degree 4, so this rule is exact.
_NODES, _WEIGHTS = roots_hermitenorm(3)
_WEIGHTS /= _WEIGHTS.sum()


@dataclass(frozen=True)
class InnerProducts:
    """E[f_u f_v] / σ² among f₁, f₂ and f₁₂."""

    matrix: Array

    @property
    def variances(self) -> Array:
        return np.diag(self.matrix)

    @property
    def crossed(self) -> Array:
        """Of f₁ with f₂, f₁ with f₁₂, and f₂ with f₁₂."""
        return np.asarray(self.matrix[np.triu_indices(3, 1)])


def inner_products(rho: float, gamma: float) -> InnerProducts:
    """With f_j = E[Y | x_j] − μ, and f₁₂ whatever they leave of Y − μ."""

    def model(x1: Array, x2: Array) -> Array:
        return np.asarray(2 * x1 + x2 + gamma * x1 * x2)

    def other_given(x: Array) -> Array:
        return np.asarray(rho * x[:, None] + np.sqrt(1 - rho**2) * _NODES)

    x1, x2 = _NODES.repeat(len(_NODES)), other_given(_NODES).ravel()
    weights = np.outer(_WEIGHTS, _WEIGHTS).ravel()
    mean = weights @ model(x1, x2)
    centred = model(x1, x2) - mean
    first = model(x1[:, None], other_given(x1)) @ _WEIGHTS - mean
    second = model(other_given(x2), x2[:, None]) @ _WEIGHTS - mean
    terms = np.array([first, second, centred - first - second])
    # Rounded, so that orthogonal terms show 0 and not −0.
    return InnerProducts(((terms * weights) @ terms.T / (weights @ centred**2)).round(12) + 0.0)
