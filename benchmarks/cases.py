"""Black-box models with exact Shapley effects, each worked out from a formula of its own.

Nothing here calls the library's routes, so the benchmarks and the tests can both rely on it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import comb, pi

import numpy as np
from scipy import stats
from scipy.special import owens_t

import shapley_core as sc
from shapley_core.arrays import Array, Model

from .references import REFERENCES, chain, explained, ishigami, named, shapley_by_definition


@dataclass(frozen=True)
class Case:
    """Inputs are standard normal, or uniform on ``bounds``, joined by a Gaussian copula with ``corr``."""

    model: Model
    shapley: Array
    corr: Array
    bounds: tuple[float, float] | None = None
    inputs: sc.Inputs = field(init=False)

    def __post_init__(self) -> None:
        law = stats.uniform(self.bounds[0], self.bounds[1] - self.bounds[0]) if self.bounds else stats.norm()
        object.__setattr__(self, "inputs", named([law] * len(self.corr), sc.GaussianCopula(self.corr)))


def _ridge(
    link: Callable[[Array], Array], value: Callable[[float, float], float], weights: Array, corr: Array
) -> Case:
    """link(wᵀx), where ``value`` gives val(u) from the explained and the whole variance of wᵀx."""
    whole = float(weights @ corr @ weights)
    effects = shapley_by_definition(lambda u: value(explained(weights, corr, u), whole), len(corr))
    return Case(lambda x: link(x @ weights), effects, corr)


def exponential(weights: Array, corr: Array) -> Case:
    return _ridge(np.exp, lambda part, whole: float(np.expm1(part)), weights, corr)


def event(weights: Array, corr: Array, score: float) -> Case:
    """wᵀx exceeds ``score`` standard deviations. Two draws that share x_u are bivariate normal."""

    def value(part: float, whole: float) -> float:
        slope = np.sqrt(max(whole - part, 0) / (whole + part))
        return float(stats.norm.sf(score) * stats.norm.cdf(score) - 2 * owens_t(score, slope))

    level = score * np.sqrt(weights @ corr @ weights)
    return _ridge(lambda y: y > level, value, weights, corr)


def absolute(weights: Array, corr: Array) -> Case:
    def value(part: float, whole: float) -> float:
        r = min(part / whole, 1)
        return float(np.sqrt(1 - r * r) + r * np.arcsin(r) - 1)

    return _ridge(np.abs, value, weights, corr)


def hinge(weights: Array, corr: Array) -> Case:
    """max(wᵀx, 0)."""

    def value(part: float, whole: float) -> float:
        r = min(part / whole, 1)
        return float(r * (pi - np.arccos(r)) + np.sqrt(1 - r * r) - 1)

    return _ridge(lambda y: np.maximum(y, 0), value, weights, corr)


def step_and_kink(step: float = 0.0) -> Case:
    """|a| + (b > step) + cd."""
    parts = np.array([1 - 2 / pi, stats.norm.cdf(step) * stats.norm.sf(step), 1 / 2, 1 / 2])
    return Case(
        lambda x: np.abs(x[:, 0]) + (x[:, 1] > step) + x[:, 2] * x[:, 3], parts / parts.sum(), np.eye(4)
    )


def waves(odd: Array, even: Array, corr: Array) -> Case:
    """sin(aᵀx) + 2 cos(cᵀx). One part is odd and the other even, so their variances add."""
    damping = np.exp([-odd @ corr @ odd, -even @ corr @ even])

    def value(u: list[int]) -> float:
        return float(
            damping @ [np.sinh(explained(odd, corr, u)), 4 * (np.cosh(explained(even, corr, u)) - 1)]
        )

    return Case(
        lambda x: np.sin(x @ odd) + 2 * np.cos(x @ even), shapley_by_definition(value, len(corr)), corr
    )


def quadratic(linear: Array, square: Array, corr: Array) -> Case:
    """bᵀx + xᵀAx. With M the covariance of E[x | x_u], val(u) = bᵀMb + 2 tr (AM)²."""

    def value(u: list[int]) -> float:
        known = corr[:, u] @ np.linalg.solve(corr[np.ix_(u, u)], corr[u])
        return float(linear @ known @ linear + 2 * np.trace(square @ known @ square @ known))

    return Case(
        lambda x: x @ linear + ((x @ square) * x).sum(axis=1), shapley_by_definition(value, len(corr)), corr
    )


def product(factors: Callable[[Array], Array], variances: Array) -> Case:
    """Independent factors of mean 1 on the unit cube: val(u) = Π (1 + variance) − 1."""
    effects = shapley_by_definition(lambda u: float(np.prod(1 + variances[u]) - 1), len(variances))
    return Case(lambda x: np.prod(factors(x), axis=1), effects, np.eye(len(variances)), (0, 1))


def sobol_g(a: Array) -> Case:
    return product(lambda x: (np.abs(4 * x - 2) + a) / (1 + a), 1 / (3 * (1 + a) ** 2))


def steps(heights: Array, at: float = 0.3) -> Case:
    return product(lambda x: 1 + heights * ((x < at) - at), heights**2 * at * (1 - at))


def long_chain(size: int, rho: float) -> Case:
    """A linear model of many chained inputs. In a Markov chain only the nearest known input on each side
    matters, so a player's gain depends on those two alone, and the sum over subsets has d² terms."""
    weights, corr = 1 + np.cos(np.arange(size)), chain(size, rho)
    effects = np.zeros(size)
    for j in range(size):
        for left in [None, *range(j)]:
            for right in [None, *range(j + 1, size)]:
                known = [side for side in (left, right) if side is not None]
                between = range(0 if left is None else left + 1, size if right is None else right)
                inside = np.where(np.isin(range(size), between), weights, 0)
                gain = explained(inside, corr, [*known, j]) - (explained(inside, corr, known) if known else 0)
                # The chance that the known ones come before j, and j before the others between them.
                involved = len(between) + len(known)
                effects[j] += gain / (involved * comb(involved - 1, len(known)))
    return Case(lambda x: x @ weights, effects / effects.sum(), corr)


def _ishigami(name: str, rho: float) -> Case:
    corr = np.array([[1, 0, rho], [0, 1, 0], [rho, 0, 1]])
    return Case(ishigami, REFERENCES[name].shapley, corr, (-pi, pi))


CASES: dict[str, Callable[[], Case]] = {
    "Ishigami, ρ₁₃ = 0.5": lambda: _ishigami("Ishigami, 0.5", 0.5),
    "Ishigami, independent": lambda: _ishigami("Ishigami", 0),
    "exp, 6 inputs": lambda: exponential(np.array([0.3, 0.25, 0.2, 0.15, 0.1, 0]), chain(6, 0.5)),
    "sin + cos, 8 inputs": lambda: waves(
        np.arange(1, 9) / 25, np.array([0.6, 0, -0.4, 0, 0.3, 0, 0, 0]), chain(8, 0.6)
    ),
    "Sobol' g, 8 inputs": lambda: sobol_g(np.array([0, 1, 4.5, 9, 99, 99, 99, 99])),
    "Sobol' g, 3 inputs": lambda: sobol_g(np.array([0, 1, 4.5])),
    "steps, 4 inputs": lambda: steps(np.array([2, 1.5, 1, 0.5])),
    "event, 5 inputs": lambda: event(np.array([1, 0.8, -0.5, 0.3, 0]), chain(5, 0.5), 1.28),
    "hinge, 6 inputs": lambda: hinge(np.array([1, 0.8, -0.6, 0.4, 0.2, 0]), chain(6, 0.5)),
    "step and kink, 4 inputs": step_and_kink,
    "10 lognormals": lambda: exponential(np.array([9, 7.5, 6, 5, 4, 3, 3, 2, 1, 1]) / 10, np.eye(10)),
    "chain, 30 inputs": lambda: long_chain(30, 0.5),
}

#: Written after the routes were tuned, and never used to change them.
HELD_OUT: dict[str, Callable[[], Case]] = {
    "quadratic, 7 inputs": lambda: quadratic(
        np.linspace(1, -1, 7), np.cos(np.add.outer(range(7), range(7))) / 4, chain(7, -0.7)
    ),
    "absolute value, 5 inputs": lambda: absolute(np.array([1, -0.7, 0.5, 0.2, 0]), np.eye(5) * 0.6 + 0.4),
    "bumps, 6 inputs": lambda: product(
        lambda x: 1 + np.linspace(0.9, 0.1, 6) * np.cos(np.pi * x), np.linspace(0.9, 0.1, 6) ** 2 / 2
    ),
    "waves, 10 inputs": lambda: waves(np.cos(np.arange(10)) / 4, np.sin(np.arange(10)) / 6, chain(10, 0.3)),
}
