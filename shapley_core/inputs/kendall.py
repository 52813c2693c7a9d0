"""One scale for every copula: ρ is the Gaussian correlation, and the others match its Kendall's τ."""

from math import asin, pi, sin

import numpy as np
from scipy.optimize import brentq
from scipy.special import spence

from ..errors import InputError
from .archimedean import ClaytonCopula, FrankCopula, GumbelCopula
from .copula import Copula
from .elliptical import GaussianCopula, StudentCopula
from .fgm import FGMCopula

FAMILIES = {
    "gaussian": "Gaussian",
    "student": "Student",
    "clayton": "Clayton",
    "gumbel": "Gumbel",
    "frank": "Frank",
    "fgm": "FGM",
}
_FGM_TAU = 2 / 9
# Past this the Archimedean θ leave their ranges, and the inputs are functions of each other to 3 decimals.
_COMONOTONE_TAU = 0.99


def tau_of(rho: float) -> float:
    return 2 / pi * asin(rho)


def rho_of(tau: float) -> float:
    return sin(pi / 2 * tau)


FGM_RHO_LIMIT = rho_of(_FGM_TAU)


def frank_tau(theta: float) -> float:
    """1 − 4 (1 − D₁(θ)) / θ with Debye's D₁, for θ > 0."""
    if theta < 1e-2:
        return theta / 9 - theta**3 / 900
    gap = -np.expm1(-theta)
    integral = pi**2 / 6 + theta * np.log(gap) - spence(gap)
    return float(1 - 4 / theta + 4 * integral / theta**2)


def copula_with_tau(family: str, tau: float, df: float = 4) -> Copula:
    """The family's copula in which every pair has this Kendall's τ."""
    strength = abs(tau)
    if family == "fgm":
        if strength > _FGM_TAU + 1e-12:
            raise InputError(
                f"The FGM copula reaches only |τ| ≤ 2/9, which is |ρ| ≤ {FGM_RHO_LIMIT:.3f}. "
                "Weaken the dependence or choose another copula."
            )
        return FGMCopula(float(np.clip(tau / _FGM_TAU, -1, 1)))
    if family == "student":
        return StudentCopula(rho_of(tau), df)
    if family == "gaussian" or strength > _COMONOTONE_TAU:
        return GaussianCopula(rho_of(tau))
    if family == "frank":
        theta = brentq(lambda theta: frank_tau(theta) - strength, 0, 500, xtol=1e-13)
        return FrankCopula(theta if tau >= 0 else -theta)
    upright = {
        "clayton": ClaytonCopula(2 * strength / (1 - strength)),
        "gumbel": GumbelCopula(1 / (1 - strength)),
    }[family]
    return upright if tau >= 0 else upright.reflected()
