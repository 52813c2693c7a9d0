"""The families of copulas that a study or a page can name."""

import numpy as np
from scipy.optimize import minimize_scalar

from ..arrays import Array
from ..errors import InputError
from .archimedean import CLAYTON, FRANK, GUMBEL, ClaytonCopula, FrankCopula, GumbelCopula
from .copula import Copula, Reflected
from .elliptical import GAUSSIAN, STUDENT, GaussianCopula, StudentCopula
from .fgm import FGM, FGMCopula
from .kendall import rho_of, tau_of

FAMILIES = {family.key: family for family in (GAUSSIAN, STUDENT, CLAYTON, GUMBEL, FRANK, FGM)}
TITLES = {key: family.title for key, family in FAMILIES.items()}
KEYS_BY_CLASS: dict[type[Copula], str] = {
    GaussianCopula: "gaussian",
    StudentCopula: "student",
    ClaytonCopula: "clayton",
    GumbelCopula: "gumbel",
    FrankCopula: "frank",
    FGMCopula: "fgm",
}


def strongest_rho(key: str) -> float:
    return rho_of(float(FAMILIES[key].strongest_tau))


def copula_with_tau(key: str, tau: float, df: float = 4) -> Copula:
    """The family's copula in which every pair has this Kendall's τ."""
    family = FAMILIES[key]
    if abs(tau) > family.strongest_tau + 1e-12:
        raise InputError(
            f"The {family.title} copula reaches only |τ| ≤ {family.strongest_tau}, which is "
            f"|ρ| ≤ {strongest_rho(key):.3f}. Weaken the dependence or choose another copula."
        )
    if not family.is_elliptical and abs(tau) > 1 - 1e-12:  # Every family ends in the same copula.
        return GaussianCopula(rho_of(tau))
    if abs(tau) > family.last_tau:
        raise InputError(
            f"The {family.title} copula cannot be computed between |τ| = {family.last_tau} and 1. "
            "Weaken the dependence, or make it perfect."
        )
    if tau < 0 and family.reflects:
        return Reflected(copula_with_tau(key, -tau, df))
    return family.copula(family.parameter_of(tau), df)


def theta_of(copula: Copula) -> tuple[float | None, bool]:
    """The copula's θ if it has one, and whether an input is reflected."""
    upright = copula.copula if isinstance(copula, Reflected) else copula
    return getattr(upright, "theta", None), upright is not copula


def tau_with_theta(key: str, theta: float) -> float:
    family = FAMILIES[key]
    reach = min(float(family.strongest_tau), 0.99)
    ends = 0 if family.reflects else -reach, reach
    found = minimize_scalar(
        lambda tau: abs(family.parameter_of(tau) - theta), bounds=ends, options={"xatol": 1e-9}
    )
    return float(found.x.round(6))


def family_of(copula: Copula, size: int) -> tuple[str, Array, float | None] | None:
    """Its key, the ρ that has each pair's Kendall's τ, and any df. None if it is of no family."""
    if isinstance(copula, GaussianCopula | StudentCopula):
        return KEYS_BY_CLASS[type(copula)], copula.matrix(size), getattr(copula, "df", None)
    theta, is_reflected = theta_of(copula)
    key = KEYS_BY_CLASS.get(type(copula.copula if isinstance(copula, Reflected) else copula))
    if key is None or theta is None:
        return None
    rho = rho_of(tau_with_theta(key, theta))
    return key, np.where(np.eye(size), 1, -rho if is_reflected else rho), None


def copula_with_rhos(key: str, rhos: Array, df: float | None) -> Copula:
    """The inverse of `family_of`. A family with one θ comes as near to the pairs' mean as it can."""
    family = FAMILIES[key]
    if family.is_elliptical:
        return family.copula(rhos if len(rhos) > 2 else float(rhos[0, 1]), df)
    reach = min(float(family.strongest_tau), family.last_tau)
    tau = np.mean([tau_of(rho) for rho in rhos[np.triu_indices(len(rhos), 1)]])
    return copula_with_tau(key, float(np.clip(tau, -reach if len(rhos) == 2 else 0, reach)))
