"""Measures of importance in closed form, for Y = βᵀx with normal inputs of mean 0."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from ... import games
from ...arrays import Array
from ...gaussian import linear_gaussian
from ...results.indices import Indices
from ..shared.linear_model import freezing_costs

_DRAWS = 256


@dataclass(frozen=True)
class LinearModel:
    """``cov`` must be invertible, so that every point can occur."""

    beta: Array
    cov: Array

    def indices(self) -> Indices:
        return linear_gaussian(self.beta, self.cov)

    def measures(self) -> dict[str, Array]:
        """Over Var Y, or sd Y for mean |SHAP|. SHAP and SAGE are the marginal ones."""
        result = self.indices()
        frozen = freezing_costs(self.beta, self.cov)
        return {
            "shapley": result.shapley,
            "shap": np.sqrt(2 / np.pi * frozen),
            "sage": self.beta * (self.cov @ self.beta) / result.variance,
            "permutation": 2 * frozen,
            "total": result.total_order,
            "freezing": frozen,
        }

    def marginal_shap(self, points: Array) -> Array:
        return np.asarray(points * self.beta)

    def conditional_shap(self, points: Array) -> Array:
        """E[Y | x_u] is linear in x, so the game is solved once for each coordinate's coefficient."""
        slopes = np.zeros((1 << len(self.beta), len(self.beta)))
        for mask in range(1, len(slopes)):
            known = games.members(mask)
            slopes[mask, known] = np.linalg.solve(self.cov[np.ix_(known, known)], self.cov[known] @ self.beta)
        return np.asarray(points @ np.array([games.shapley(column) for column in slopes.T]))

    def predict(self, points: Array) -> Array:
        return np.asarray(points @ self.beta)

    def draws(self) -> Array:
        """From the same noise whatever the law, so that points glide as a slider moves."""
        noise = ndtri(qmc.Sobol(len(self.beta), rng=0).random(_DRAWS))
        return np.asarray(noise @ np.linalg.cholesky(self.cov).T)
