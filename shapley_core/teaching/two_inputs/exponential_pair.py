"""Y = exp(βᵀx) for two standard normals: the closed form, and why sampling cannot find it."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import log_ndtr, ndtri

from ...analysis import analyze
from ...arrays import Array
from ...gaussian import exponential_gaussian, linear_gaussian
from ...results.indices import Indices
from ..shared.joint_laws import normal_pair, pair_correlation

Beta = tuple[float, float]
TALK_BETAS: tuple[Beta, ...] = ((8, 1), (4, 1), (2, 1))
#: For β₁ = 8 the share drops to ½ within 0.02 of the ends, so the nodes crowd there.
FINE_RHOS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 161))
REPEATS = 10


def exact_indices(beta: Beta, rho: float) -> Indices:
    return exponential_gaussian(beta, pair_correlation(rho))


def linear_share(beta: Beta, rho: float) -> float:
    """φ₁/σ² for βᵀx itself."""
    return float(linear_gaussian(beta, pair_correlation(rho)).shapley[0])


def exponents(beta: Beta, rho: float) -> tuple[float, float, float]:
    """The val of βᵀx for {1}, {2} and both."""
    b1, b2 = beta
    return (b1 + rho * b2) ** 2, (b2 + rho * b1) ** 2, b1**2 + b2**2 + 2 * rho * b1 * b2


def share_curve(beta: Beta, rhos: Array = FINE_RHOS) -> Array:
    """φ₁/σ², and NaN where Y is constant. Divided through by e^v, so that no exponent is positive."""
    b1, b2 = beta
    lead = np.expm1((rhos**2 - 1) * b2**2) - np.expm1((rhos**2 - 1) * b1**2)
    whole = -np.expm1(-(b1**2 + b2**2 + 2 * rhos * b1 * b2))
    ratio = np.divide(lead, whole, out=np.full_like(lead, np.nan), where=whole > 1e-14)
    return np.asarray((1 + ratio) / 2)


@dataclass(frozen=True)
class Tail:
    """Along t = βᵀx / s with s = sd(βᵀx), runs are N(0, 1), while E Y² is spread as N(2s, 1)."""

    spread: float
    runs: int

    @property
    def centre(self) -> float:
        return 2 * self.spread

    @property
    def reach(self) -> float:
        """The median of the largest t among the runs."""
        return float(ndtri(0.5 ** (1 / self.runs)))

    @property
    def unseen(self) -> float:
        """The part of E Y² that lies beyond `reach`."""
        return float(np.exp(log_ndtr(self.centre - self.reach)))

    @property
    def log10_runs_needed(self) -> float:
        """To expect one run beyond `centre`."""
        return float(-log_ndtr(-self.centre) / np.log(10))

    def densities(self) -> tuple[Array, Array, Array]:
        """Values of t, and there the density of the runs and that of E Y²."""
        t = np.linspace(-4, max(self.centre + 4, 9), 241)
        runs, squares = np.exp(-((t - [[0], [self.centre]]) ** 2) / 2) / np.sqrt(2 * np.pi)
        return t, runs, squares


def tail_of(beta: Beta, rho: float, runs: int) -> Tail:
    return Tail(float(np.sqrt(max(exponents(beta, rho)[2], 0))), runs)


@lru_cache(maxsize=32)
def sampled_shares(beta: Beta, rho: float, runs: int) -> tuple[Array, Array, Counter[str]]:
    """Pick-freeze estimates of φ₁/σ² from `REPEATS` seeds, their 95% intervals, and their warnings."""
    inputs, model = normal_pair(rho), "exp({:.10g}*x1 + {:.10g}*x2)".format(*beta)
    # The checks on the tails take a few runs more.
    results = [
        analyze(model, inputs, method="sampling", budget=runs + 16, rng=seed) for seed in range(REPEATS)
    ]
    warnings = Counter(warning for result in results for warning in result.warnings)
    shares, intervals = zip(
        *((result.shapley[0], result.shapley_interval[0]) for result in results), strict=True
    )
    return np.array(shares), np.array(intervals), warnings
