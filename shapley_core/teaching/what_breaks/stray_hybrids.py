"""Hybrid points (x₁, z₂) of two independent draws x and z, and how often the law could not have made them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, roots_legendre
from scipy.stats import qmc

from ...arrays import Array
from ...inputs.joint import Inputs, marginals_of, points_from_noise
from ..shared.finite_laws import TURTLE_KINDS
from ..shared.joint_laws import normal_pair, triangle

DRAWS = 256
#: A Gaussian has no edge, so the ellipse that holds this much of it stands in for one.
ELLIPSE_MASS = 0.99
_SQUARED_RADIUS = -2 * np.log(1 - ELLIPSE_MASS)
_UNIFORMS = qmc.Sobol(4, rng=0).random(DRAWS).T
_JITTER = 0.2


@dataclass(frozen=True)
class Hybrids:
    """Points are (2, n). ``outline`` goes round the support, and ``chance`` is that of leaving it."""

    x: Array
    z: Array
    is_stray: Array
    outline: Array
    chance: float
    span: tuple[float, float]

    @property
    def points(self) -> Array:
        return np.array([self.x[0], self.z[1]])


def _draws(inputs: Inputs) -> tuple[Array, Array]:
    return points_from_noise(inputs, ndtri(_UNIFORMS[:2])), points_from_noise(inputs, ndtri(_UNIFORMS[2:]))


def on_triangle() -> Hybrids:
    inputs = triangle()
    x, z = _draws(inputs)
    first, second = (marginal.law for marginal in marginals_of(inputs))
    # Pr(x₁ + z₂ > 1) is the integral of a cubic, for which two Gauss points are exact.
    nodes, weights = roots_legendre(2)
    chance = weights / 2 @ (first.pdf((1 + nodes) / 2) * second.sf((1 - nodes) / 2))
    outline = np.array([[0, 1, 0, 0], [0, 0, 1, 0]])
    return Hybrids(x, z, x[0] + z[1] > 1, outline, float(chance), (-0.08, 1.08))


def on_gaussian(rho: float) -> Hybrids:
    x, z = _draws(normal_pair(rho))
    is_stray = x[0] ** 2 - 2 * rho * x[0] * z[1] + z[1] ** 2 > _SQUARED_RADIUS * (1 - rho**2)
    turn = np.linspace(0, 2 * np.pi, 61)
    along, across = np.sqrt(1 + rho) * np.cos(turn), np.sqrt(1 - rho) * np.sin(turn)
    outline = np.sqrt(_SQUARED_RADIUS / 2) * np.array([along - across, along + across])
    # Hybrids are standard normal: in each direction they pass a radius r with probability exp(−r²/2).
    angles = (np.arange(1000) + 0.5) * np.pi / 1000
    chance = np.exp(-_SQUARED_RADIUS * (1 - rho**2) / (2 * (1 - rho * np.cos(angles)))).mean()
    return Hybrids(x, z, is_stray, outline, float(chance), (-3.5, 3.5))


def on_turtles(probabilities: Array) -> Hybrids:
    """The points are jittered, so that the number of each kind can be seen."""
    x, z = (TURTLE_KINDS[np.searchsorted(np.cumsum(probabilities)[:2], row)].T for row in _UNIFORMS[::2])
    jitter = np.random.default_rng(0).uniform(-_JITTER, _JITTER, (2, 2, DRAWS))
    box = 1.25 * _JITTER * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1], [np.nan, np.nan]])
    outline = (TURTLE_KINDS[:, None] + box).reshape(-1, 2).T
    chance = float(probabilities[1] * probabilities[2])
    return Hybrids(x + jitter[0], z + jitter[1], x[0] * z[1] == 1, outline, chance, (-0.35, 1.35))
