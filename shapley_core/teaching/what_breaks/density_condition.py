"""The ratio p(x) / (p₁(x₁) p₂(x₂)), which the Stone–Hooker theorem wants kept above some ε > 0."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Array

Density = Callable[[Array, Array], Array]
_NODES = 41
_DIAGONAL_NODES = 161


def fgm_density(theta: float, u: Array, v: Array) -> Array:
    return np.asarray(1 + theta * (1 - 2 * u) * (1 - 2 * v))


def frank_density(theta: float, u: Array, v: Array) -> Array:
    if abs(theta) < 1e-9:
        return np.ones_like(u * v)
    whole = np.expm1(-theta)
    joined = whole + np.expm1(-theta * u) * np.expm1(-theta * v)
    return np.asarray(-theta * whole * np.exp(-theta * (u + v)) / joined**2)


#: Copulas whose density is bounded, each with the largest |θ| on offer.
COPULA_DENSITIES = {"frank": (frank_density, 10.0), "fgm": (fgm_density, 1.0)}


@dataclass(frozen=True)
class Ratio:
    """The ratio on a grid, x₁ across, and along the ``diagonal`` (2, n) that meets its lowest values.

    ``floor`` is its infimum over the whole plane: the largest ε that works, or 0 if none does.
    """

    nodes: Array
    grid: Array
    diagonal: Array
    along: Array
    floor: float


def thetas_of(family: str) -> Array:
    return np.asarray(COPULA_DENSITIES[family][1] * np.linspace(-1, 1, 41))


def _tabulated(ratio: Density, low: float, high: float, rises: bool, floor: float | None = None) -> Ratio:
    nodes, path = np.linspace(low, high, _NODES), np.linspace(low, high, _DIAGONAL_NODES)
    diagonal = np.array([path, path if rises else path[::-1]])
    along = ratio(*diagonal)
    lowest = float(along.min()) if floor is None else floor
    return Ratio(nodes, ratio(nodes, nodes[:, None]), diagonal, along, lowest)


def copula_ratio(family: str, theta: float) -> Ratio:
    """With uniform marginals the ratio is the copula's density, and these two are lowest in a corner."""
    return _tabulated(partial(COPULA_DENSITIES[family][0], theta), 0, 1, rises=theta < 0)


def gaussian_ratio(rho: float) -> Ratio:
    """Unless ρ = 0 it falls to 0 along a diagonal, beyond any grid. At ±1 no mass is off the other one."""

    def ratio(x1: Array, x2: Array) -> Array:
        if abs(rho) == 1:
            return np.zeros_like(x1 * x2)
        exponent = rho * (2 * x1 * x2 - rho * (x1**2 + x2**2)) / (2 * (1 - rho**2))
        return np.asarray(np.exp(exponent) / np.sqrt(1 - rho**2))

    return _tabulated(ratio, -4, 4, rises=rho < 0, floor=float(rho == 0))


def triangle_ratio() -> Ratio:
    """The density is 2 inside, and each marginal is 2(1 − x)."""

    def ratio(x1: Array, x2: Array) -> Array:
        product = 4 * (1 - x1) * (1 - x2)
        return np.asarray(np.divide(2, product, out=np.zeros_like(product), where=x1 + x2 < 1 - 1e-9))

    return _tabulated(ratio, 0, 1, rises=True)


def turtle_ratio(probabilities: Array) -> Ratio:
    """Each of the four combinations fills a quarter of the picture. Every kind must occur."""
    p0, p1, p2 = probabilities
    joint = np.array([[p0, p2], [p1, 0]])
    table = joint / np.outer(joint.sum(axis=1), joint.sum(axis=0))

    def ratio(x1: Array, x2: Array) -> Array:
        return np.asarray(table[1 * (x1 > 0.5), 1 * (x2 > 0.5)])

    return _tabulated(ratio, -0.5, 1.5, rises=True)
