"""Two inputs: any model under any copula, and a linear one under the FGM copula."""

import math
from dataclasses import dataclass

import numpy as np

from ...analysis import analyze
from ...arrays import Array
from ...inputs.families import FAMILIES
from ...inputs.fgm import FGM, FGMCopula
from ...inputs.joint import Inputs
from ...inputs.kendall import rho_of, tau_of
from ...inputs.marginals import Continuous
from ...models.catalogue.entry import normal
from ...results.indices import Indices
from ...studies.dependence import Dependence
from ...studies.study import Study
from ..shared.joint_laws import EXPONENTIAL, PAIR, PAIR_BUDGET, UNIFORM, pair

MODELS = {"product": "x1*x2 + x1", "linear": "2*x1 + x2", "square": "x1^2 + x2"}
THETAS = np.linspace(-1, 1, 21)


def normal_study(model: str, family: str, rho: float) -> Study:
    """Standard normal inputs under the copula that has the Kendall's τ of this ρ."""
    block = Dependence.of_matrix(family, "kendall", PAIR, tau_of(rho), 4 if FAMILIES[family].has_df else None)
    return Study(MODELS[model], dict.fromkeys(PAIR, normal(0, 1)), (block,), budget=PAIR_BUDGET)


def explained_and_left(result: Indices) -> tuple[Array, Array]:
    """Var E[Y | x_j] and E Var[Y | x_j] over σ². With two inputs the latter is the other's total index."""
    return result.first_order, result.total_order[::-1]


@dataclass(frozen=True)
class FGMMarginal:
    """The inputs' correlation is r = θ / ``r_divisor``, and k = 1 − θ² / ``k_divisor``."""

    law: Continuous
    r_divisor: int
    k_divisor: int

    def r(self, theta: float) -> float:
        return theta / self.r_divisor

    def k(self, theta: float) -> float:
        return 1 - theta**2 / self.k_divisor

    def scaled(self, beta: tuple[float, float]) -> Array:
        """a_j = β_j sd(x_j)."""
        return np.array([slope * self.law.sd for slope in beta])


FGM_MARGINALS = {"uniform": FGMMarginal(UNIFORM, 3, 9), "exponential": FGMMarginal(EXPONENTIAL, 4, 12)}


def fgm_rho(theta: float) -> float:
    """The Explorer's ρ for this θ. Six decimals can be read in an address, and stay within FGM's reach."""
    return math.trunc(1e6 * rho_of(theta * FGM.strongest_tau)) / 1e6


def fgm_inputs(marginal: str, theta: float) -> Inputs:
    return pair(FGM_MARGINALS[marginal].law, FGMCopula(theta))


def fgm_indices(marginal: str, beta: tuple[float, float], theta: float) -> Indices:
    return analyze(f"({beta[0]:.10g})*x1 + ({beta[1]:.10g})*x2", fgm_inputs(marginal, theta))


def fgm_curve(marginal: str, beta: tuple[float, float]) -> Array:
    """φ₁/σ² at each of `THETAS`, for β that are not both 0."""
    law = FGM_MARGINALS[marginal]
    a1, a2 = law.scaled(beta) / np.abs(beta).max()
    leads = [
        law.k(theta) * (a1**2 - a2**2) / (a1**2 + a2**2 + 2 * law.r(theta) * a1 * a2) for theta in THETAS
    ]
    return np.asarray((1 + np.array(leads)) / 2)
