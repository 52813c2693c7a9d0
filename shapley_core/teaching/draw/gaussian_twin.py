"""The law with a drawing's marginals and correlation, but with a Gaussian copula."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri, owens_t

from ...arrays import Array
from .drawings import SIDE, correlation_of

# Normal scores that stand in for ±∞ and for 0, by which Owen's formula would divide.
_FAR, _NEAR = 40, 1e-100
_NO_CHANCE = 1e-14


def gaussian_twin(law: Array) -> Array:
    table = law.reshape(SIDE, SIDE)[::-1]
    up, across = _edges(table.sum(axis=1)), _edges(table.sum(axis=0))

    def twin(angle: float) -> Array:
        cells = np.diff(np.diff(_normal_cdf(across[None, :], up[:, None], angle), axis=0), axis=1)
        return np.where(cells > _NO_CHANCE, cells, 0)[::-1].ravel()

    def excess(angle: float) -> float:
        return correlation_of(twin(angle)) - correlation_of(law)

    # No law with these marginals is more correlated than the copula with ρ = ±1.
    for angle in (0, np.pi / 2, -np.pi / 2):
        if abs(excess(angle)) < 1e-11:
            return twin(angle)
    return twin(brentq(excess, -np.pi / 2, np.pi / 2))


def _edges(chances: Array) -> Array:
    """The normal scores at which an input passes from one value to the next."""
    scores = ndtri(np.append(0, chances.cumsum()).round(14).clip(0, 1)).clip(-_FAR, _FAR)
    return np.where(scores == 0, _NEAR, scores)


def _normal_cdf(h: Array, k: Array, angle: float) -> Array:
    """Of two normals with correlation sin(angle), by the T function of D. B. Owen (1956)."""
    rho, root = np.sin(angle), np.cos(angle)
    corners = owens_t(h, (k - rho * h) / (h * root)) + owens_t(k, (h - rho * k) / (k * root))
    return np.asarray((ndtr(h) + ndtr(k)) / 2 - corners - np.where(h * k < 0, 0.5, 0))
