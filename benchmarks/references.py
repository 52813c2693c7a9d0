"""Two- and three-input cases with known indices, as black boxes. The tests use them too.

Each val(u) follows from a formula, or from integrating against the joint density, which is written out here.
Nothing is drawn conditionally, and none of the library's copulas or routes has a part in the values.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb, pi, sqrt
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, stats

import shapley_core as sc
from shapley_core.arrays import Array, Model

#: val(u) of a non-empty list of positions, in any unit.
Value: TypeAlias = Callable[[list[int]], float]


def shapley_by_definition(value: Value, size: int) -> Array:
    table = {u: value(list(u)) if u else 0.0 for k in range(size + 1) for u in combinations(range(size), k)}
    effects = np.zeros(size)
    for u, worth in table.items():
        for j in set(range(size)) - set(u):
            effects[j] += (table[tuple(sorted((*u, j)))] - worth) / (size * comb(size - 1, len(u)))
    return np.asarray(effects / effects.sum())


@dataclass(frozen=True)
class Reference:
    """``values`` does the integrating, so it is called only when a figure is needed."""

    model: Model
    inputs: sc.Inputs
    values: Callable[[], Value]
    tolerance: float = 1e-4

    @cached_property
    def indices(self) -> Array:
        """Shapley, first-order and total."""
        value, everyone = self.values(), list(range(len(self.inputs)))
        alone = np.array([[value([j]), value(everyone[:j] + everyone[j + 1 :])] for j in everyone])
        first, without = alone.T / value(everyone)
        return np.array([shapley_by_definition(value, len(everyone)), first, 1 - without])

    @property
    def shapley(self) -> Array:
        return np.asarray(self.indices[0])

    def error(self, result: sc.Indices) -> float:
        return float(np.abs([result.shapley, result.first_order, result.total_order] - self.indices).max())


def named(laws: list[Any], copula: Any = None) -> sc.Inputs:
    return sc.Inputs({f"x{index + 1}": law for index, law in enumerate(laws)}, copula)


def chain(size: int, rho: float) -> Array:
    return np.asarray(rho ** np.abs(np.subtract.outer(range(size), range(size))))


def explained(weights: Array, corr: Array, u: list[int]) -> float:
    """Var E[wᵀx | x_u] for normal x."""
    covariances = (corr @ weights)[u]
    return float(covariances @ np.linalg.solve(corr[np.ix_(u, u)], covariances))


def _on_grid(model: Model, laws: list[Any], copula: Any, density: Callable[[Array], Array]) -> Reference:
    """The trapezoid rule in normal scores. ``density`` is the copula's up to a factor, at (d, n) ranks."""

    def values() -> Value:
        size = len(laws)
        scores = np.linspace(-7, 7, 701) if size == 2 else np.linspace(-6.4, 6.4, 129)
        nodes = np.indices([len(scores)] * size).reshape(size, -1)
        ranks, shape = stats.norm.cdf(scores), [len(scores)] * size
        outputs = np.asarray(
            model(np.array([law.ppf(ranks)[at] for law, at in zip(laws, nodes, strict=True)]).T)
        )
        weights = density(ranks[nodes]) * stats.norm.pdf(scores)[nodes].prod(axis=0) + 1e-300
        moments = np.reshape(
            [weights * (outputs - np.average(outputs, weights=weights)), weights], [2, *shape]
        )

        def value(u: list[int]) -> float:
            moment, mass = moments.sum(axis=tuple(1 + j for j in range(size) if j not in u))
            return float((moment**2 / mass).sum())

        return value

    return Reference(model, named(laws, copula), values)


def _gaussian(model: Model, laws: list[Any], pair: tuple[int, int], rho: float) -> Reference:
    def density(ranks: Array) -> Array:
        a, b = stats.norm.ppf(ranks[list(pair)])
        return np.asarray(np.exp(rho * (2 * a * b - rho * (a * a + b * b)) / (2 - 2 * rho**2)))

    return _on_grid(model, laws, {tuple(f"x{j + 1}" for j in pair): sc.GaussianCopula(rho)}, density)


def _clayton(theta: float) -> tuple[Any, Callable[[Array], Array]]:
    def density(u: Array) -> Array:
        total = (u**-theta - 1).sum(axis=0) + 1
        return np.asarray(u.prod(axis=0) ** (-theta - 1) * total ** (-len(u) - 1 / theta))

    return sc.ClaytonCopula(theta), density


def _gumbel_2(u: Array) -> Array:
    length = np.hypot(*np.log(u))
    return np.asarray(np.exp(-length) * (np.log(u) / u).prod(axis=0) * (length + 1) / length**3)


def _frank_minus_5(u: Array) -> Array:
    return np.asarray(np.exp(5 * u.sum(axis=0)) / (np.expm1(5) + np.expm1(5 * u).prod(axis=0)) ** 2)


def _student_half_4(u: Array) -> Array:
    t = stats.t.ppf(u, 4)
    return np.asarray(
        stats.multivariate_t(shape=chain(2, 0.5), df=4).pdf(t.T) / stats.t.pdf(t, 4).prod(axis=0)
    )


def _exponential(weights: ArrayLike, corr: Array) -> Reference:
    beta, inputs = np.array(weights), named([_N] * len(corr), sc.GaussianCopula(corr))
    return Reference(lambda x: np.exp(x @ beta), inputs, lambda: lambda u: np.expm1(explained(beta, corr, u)))


def _maximum(u: list[int]) -> float:
    """With m the largest known input, E[Y | x_u] has slope F_−u(m), so Hoeffding's identity applies."""
    rates, is_known = np.array([1, 2, 3]), np.isin(range(3), u)

    def integrand(above: float, below: float) -> float:
        low, high = -np.expm1(-rates * below), -np.expm1(-rates * above)
        return float(low.prod() * high[~is_known].prod() * (1 - high[is_known].prod()))

    return float(integrate.dblquad(integrand, 0, 30, lambda below: below, 30)[0])


def ishigami(x: Array) -> Array:
    return np.asarray(np.sin(x[:, 0]) * (1 + 0.1 * (x[:, 2] ** 2) ** 2) + 7 * np.sin(x[:, 1]) ** 2)


def _weighted_pair(x: Array) -> Array:
    return np.asarray(2 * x[:, 0] + x[:, 1])


_N, _U, _E, _ANGLES = stats.norm(), stats.uniform(), stats.expon(), [stats.uniform(-pi, 2 * pi)] * 3
_FGM = sc.FGMCopula(1), lambda u: 1 + (1 - 2 * u).prod(axis=0)

#: Q, Ks, Zv, Zm, L and B, to ±0.001, from the repository of Il Idrissi's thesis.
FLOOD_SHAPLEY = np.array([0.4980, 0.0927, 0.3994, 0.0097, 0.0000, 0.0002])

REFERENCES = {
    "unused input": _gaussian(lambda x: x[:, 0], [_N, _N], (0, 1), 0.8),
    "sum of two": _gaussian(lambda x: x.sum(axis=1), [_N, _N], (0, 1), 0.8),
    "sum of three": _gaussian(lambda x: x.sum(axis=1), [_N, _N, stats.norm(0, 2)], (1, 2), 0.9),
    "x1 + x2 x3": _gaussian(lambda x: x[:, 0] + x[:, 1] * x[:, 2], [_N] * 3, (0, 2), sqrt(0.5)),
    "FGM, uniform": _on_grid(_weighted_pair, [_U, _U], *_FGM),
    "FGM, exponential": _on_grid(_weighted_pair, [_E, _E], *_FGM),
    "Clayton": _on_grid(_weighted_pair, [_N, _N], *_clayton(2)),
    "Gumbel": _on_grid(_weighted_pair, [_N, _N], sc.GumbelCopula(2), _gumbel_2),
    "Frank": _on_grid(_weighted_pair, [_N, _N], sc.FrankCopula(-5), _frank_minus_5),
    "Student": _on_grid(
        lambda x: x[:, 0] * x[:, 1] + x[:, 0], [_N, _N], sc.StudentCopula(0.5, 4), _student_half_4
    ),
    "Ishigami": _gaussian(ishigami, _ANGLES, (0, 2), 0),
    "Ishigami, 0.5": _gaussian(ishigami, _ANGLES, (0, 2), 0.5),
    "Ishigami, 0.9": _gaussian(ishigami, _ANGLES, (0, 2), 0.9),
    "Ishigami, Clayton": _on_grid(ishigami, _ANGLES, *_clayton(1)),
    "maximum": Reference(
        lambda x: x.max(axis=1),
        named([stats.expon(scale=1 / rate) for rate in (1, 2, 3)]),
        lambda: _maximum,
        1e-3,
    ),
    # Given one other part, x1 is uniform on what is left, so its mean is half of that.
    "Dirichlet": Reference(
        lambda x: x[:, 0],
        sc.Inputs.dirichlet({"x1": 1, "x2": 1, "x3": 1}),
        lambda: lambda u: 1 / 4 if u in ([1], [2]) else 1,
    ),
    "exponential of three": _exponential([1, 2, 0.5], chain(3, 0.5)),
    "exponential of two": _exponential([4, 1], chain(2, 0.9)),
}
