"""Three copulas that give two standard normals the same correlation, and differ in their corners."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import ndtr, ndtri, roots_hermitenorm, roots_legendre
from scipy.stats import qmc

from ...arrays import Array
from ...inputs.copula import Copula
from ...inputs.families import copula_with_tau

STRONGEST = 0.95
#: The worst days are this part of all days.
WORST = 0.05
WORST_SCORE = float(ndtri(1 - WORST))
_NOISE = ndtri(qmc.Sobol(2, rng=0).random(512)).T
_PAIR = (0, 1)


@dataclass(frozen=True)
class Pattern:
    """Draws, and the chance that the second input is among its worst when the first is."""

    first: Array
    second: Array
    both_bad: float


def _with_tau(family: str, tau: float) -> Copula:
    """The families meet at independence, where not all of their formulas are defined."""
    return copula_with_tau(family, tau) if tau > 1e-9 else copula_with_tau("gaussian", 0)


def _correlation(copula: Copula) -> float:
    nodes, weights = roots_hermitenorm(40)
    first, noise = (grid.ravel() for grid in np.meshgrid(nodes, nodes))
    (second,) = copula.complete([first], [noise], _PAIR)
    return float(np.outer(weights, weights).ravel() @ (first * second) / weights.sum() ** 2)


@cache
def _tau_for(family: str) -> CubicSpline:
    """Kendall's τ against the correlation. A beginner knows only the second, so that is what is matched."""
    taus = np.linspace(0, 0.9, 19)
    return CubicSpline([_correlation(_with_tau(family, tau)) for tau in taus], taus)


def matched(family: str, correlation: float) -> Copula:
    return _with_tau(family, float(_tau_for(family)(correlation)))


def pattern(family: str, correlation: float) -> Pattern:
    copula = matched(family, correlation)
    nodes, weights = roots_legendre(48)
    bad = -ndtri(WORST * (1 + nodes) / 2)
    chances = ndtr(-copula.noise_of([bad], np.full_like(bad, WORST_SCORE), _PAIR))
    (second,) = copula.complete([_NOISE[0]], [_NOISE[1]], _PAIR)
    return Pattern(_NOISE[0], second, float(weights @ chances / 2))
