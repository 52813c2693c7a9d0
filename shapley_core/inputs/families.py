"""The families of copulas that a study or a page can name."""

from ..errors import InputError
from .archimedean import CLAYTON, FRANK, GUMBEL
from .copula import Copula, Reflected
from .elliptical import GAUSSIAN, STUDENT, GaussianCopula
from .fgm import FGM
from .kendall import rho_of

FAMILIES = {family.key: family for family in (GAUSSIAN, STUDENT, CLAYTON, GUMBEL, FRANK, FGM)}
TITLES = {key: family.title for key, family in FAMILIES.items()}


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
