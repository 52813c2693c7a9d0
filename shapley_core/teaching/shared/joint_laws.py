"""The joint laws that the lessons on dependence keep coming back to."""

import numpy as np
from scipy import stats

from ...arrays import Array
from ...inputs.copula import Copula
from ...inputs.dirichlet import DirichletCopula
from ...inputs.elliptical import GaussianCopula
from ...inputs.joint import Inputs
from ...inputs.marginals import Continuous, Marginal

NORMAL = Continuous(stats.norm())
UNIFORM = Continuous(stats.uniform())
EXPONENTIAL = Continuous(stats.expon())
PAIR = ("x1", "x2")
#: Model runs that integrate a smooth function of two inputs to four decimals.
PAIR_BUDGET = 20_000
#: Closer together near ±1, where the indices and the clouds change fastest.
RHOS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 41))


def pair(marginal: Marginal, copula: Copula) -> Inputs:
    return Inputs(dict.fromkeys(PAIR, marginal), copula)


def normal_pair(rho: float) -> Inputs:
    return pair(NORMAL, GaussianCopula(rho))


def pair_correlation(rho: float) -> Array:
    return np.array([[1, rho], [rho, 1]])


def triangle() -> Inputs:
    """Uniform on x₁, x₂ ≥ 0, x₁ + x₂ ≤ 1: two of three Dirichlet(1, 1, 1) parts."""
    copula = DirichletCopula([1, 1], hidden=1)
    return Inputs({name: copula.marginal(position) for position, name in enumerate(PAIR)}, copula)
