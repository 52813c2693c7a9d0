"""From Spearman's ρ or Kendall's τ to a copula's own parameter.

Both are ranks' correlations, so they belong to the copula alone, whatever the continuous marginals.
"""

from functools import lru_cache

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import ndtr

from ..arrays import Array
from ..inputs.copula import Copula
from ..inputs.families import FAMILIES, copula_with_tau

MEASURES = {
    "spearman": "Spearman correlation",
    "kendall": "Kendall correlation",
    "parameter": "copula parameter",
}
_SCORES = np.linspace(-5.5, 5.5, 89)
_TAUS = np.linspace(0, 0.98, 50)


def spearman_of(copula: Copula) -> float:
    """12 Cov(U, V) for a two-input copula, by the trapezoid rule in normal scores."""
    first, noise = (axis.ravel() for axis in np.meshgrid(_SCORES, _SCORES))
    (second,) = copula.complete([first], [noise], (0, 1))
    weights = np.exp(-(first**2 + noise**2) / 2)
    return 12 * float(np.average((ndtr(first) - 0.5) * (ndtr(second) - 0.5), weights=weights))


@lru_cache(maxsize=32)
def _tau_curve(family: str, df: float) -> CubicSpline:
    """τ against √(1 − ρ), in which it is smooth at both ends."""
    rhos = [0.0, *(spearman_of(copula_with_tau(family, float(tau), df)) for tau in _TAUS[1:]), 1.0]
    return CubicSpline(np.sqrt(1 - np.array(rhos))[::-1], np.append(_TAUS, 1)[::-1])


def tau_from_spearman(family: str, rho: Array, df: float = 4) -> Array:
    if formula := FAMILIES[family].tau_from_spearman:
        return formula(rho)
    return np.asarray(np.sign(rho) * np.clip(_tau_curve(family, df)(np.sqrt(1 - np.abs(rho))), 0, 1))


def elliptical_parameters(family: str, measure: str, stated: Array, df: float = 4) -> Array:
    """The correlations of a Gaussian or Student copula that has these values of the measure."""
    if measure == "parameter":
        return stated
    tau = stated if measure == "kendall" else tau_from_spearman(family, stated, df)
    # Twins must stay twins to the last digit.
    return np.where(np.abs(stated) == 1, stated, np.sin(np.pi / 2 * tau))


def elliptical_measures(family: str, measure: str, parameters: Array, df: float = 4) -> Array:
    """The inverse of `elliptical_parameters`, far beyond the decimals that anyone types."""
    stated = np.linspace(-1, 1, 20_001)
    return np.asarray(np.interp(parameters, elliptical_parameters(family, measure, stated, df), stated))
