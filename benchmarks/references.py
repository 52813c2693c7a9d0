"""Two- and three-input cases with known indices, as black boxes. The tests use them too.

The figures follow from a formula, or from integrating against the joint density with no conditional
sampling, and are given to six decimals.
"""

from dataclasses import dataclass
from math import pi, sqrt
from typing import Any

import numpy as np
from scipy import stats

import shapley_core as sc
from shapley_core.arrays import Array, Model


@dataclass(frozen=True)
class Reference:
    """``indices`` is Shapley, then first-order and total where known, split by bars."""

    model: Model
    inputs: sc.Inputs
    indices: str
    tolerance: float = 1e-4

    @property
    def shapley(self) -> Array:
        return np.array(self.indices.split("|")[0].split(), dtype=float)

    def error(self, result: sc.Indices) -> float:
        expected = np.array([row.split() for row in self.indices.split("|")], dtype=float)
        found = np.array([result.shapley, result.first_order, result.total_order])
        return float(np.abs(found[: len(expected)] - expected).max())


def named(laws: list[Any], copula: Any = None) -> sc.Inputs:
    return sc.Inputs({f"x{index + 1}": law for index, law in enumerate(laws)}, copula)


def ishigami(x: Array) -> Array:
    return np.asarray(np.sin(x[:, 0]) * (1 + 0.1 * (x[:, 2] ** 2) ** 2) + 7 * np.sin(x[:, 1]) ** 2)


def _weighted_pair(x: Array) -> Array:
    return np.asarray(2 * x[:, 0] + x[:, 1])


_N, _U, _ANGLES = stats.norm(), stats.uniform(), [stats.uniform(-pi, 2 * pi)] * 3

#: Q, Ks, Zv, Zm, L and B, to ±0.001, from the repository of Il Idrissi's thesis.
FLOOD_SHAPLEY = np.array([0.4980, 0.0927, 0.3994, 0.0097, 0.0000, 0.0002])

REFERENCES = {
    "unused input": Reference(
        lambda x: x[:, 0], named([_N, _N], sc.GaussianCopula(0.8)), ".68 .32 | 1 .64 | .36 0"
    ),
    "sum of two": Reference(
        lambda x: x.sum(axis=1), named([_N, _N], sc.GaussianCopula(0.8)), ".5 .5 | .9 .9 | .1 .1"
    ),
    "sum of three": Reference(
        lambda x: x.sum(axis=1),
        named([_N, _N, stats.norm(0, 2)], {("x2", "x3"): sc.GaussianCopula(0.9)}),
        ".104167 .418229 .477604 | .104167 .816667 .876042 | .104167 .019792 .079167",
    ),
    "x1 + x2 x3": Reference(
        lambda x: x[:, 0] + x[:, 1] * x[:, 2],
        named([_N, _N, _N], {("x1", "x3"): sc.GaussianCopula(sqrt(0.5))}),
        ".416667 .291667 .291667 | .5 0 .25 | .25 .5 .25",
    ),
    "FGM, uniform": Reference(
        _weighted_pair,
        named([_U, _U], sc.FGMCopula(1)),
        ".710526 .289474 | .859649 .438596 | .561404 .140351",
    ),
    "FGM, exponential": Reference(
        _weighted_pair,
        named([stats.expon()] * 2, sc.FGMCopula(1)),
        ".729167 .270833 | .847222 .388889 | .611111 .152778",
    ),
    "Clayton": Reference(
        _weighted_pair,
        named([_N, _N], sc.ClaytonCopula(2)),
        ".592599 .407401 | .938267 .753070 | .246930 .061733",
    ),
    "Gumbel": Reference(
        _weighted_pair,
        named([_N, _N], sc.GumbelCopula(2)),
        ".595223 .404777 | .936518 .746073 | .253927 .063482",
    ),
    "Frank": Reference(
        _weighted_pair,
        named([_N, _N], sc.FrankCopula(-5)),
        ".857410 .142590 | .761727 .046907 | .953093 .238273",
    ),
    "Student": Reference(
        lambda x: x[:, 0] * x[:, 1] + x[:, 0],
        named([_N, _N], sc.StudentCopula(0.5, 4)),
        ".643703 .356297 | .596892 .309485 | .690515 .403108",
    ),
    "Ishigami": Reference(
        ishigami, named(_ANGLES), ".435747 .442411 .121842 | .313905 .442411 0 | .557589 .442411 .243684"
    ),
    "Ishigami, 0.5": Reference(
        ishigami,
        named(_ANGLES, {("x1", "x3"): sc.GaussianCopula(0.5)}),
        ".333850 .472170 .193980 | .299251 .472170 .159381 | .368449 .472170 .228579",
    ),
    "Ishigami, 0.9": Reference(
        ishigami,
        named(_ANGLES, {("x1", "x3"): sc.GaussianCopula(0.9)}),
        ".205006 .577421 .217573 | .307359 .577421 .319926 | .102653 .577421 .115221",
    ),
    "Ishigami, Clayton": Reference(
        ishigami,
        named(_ANGLES, sc.ClaytonCopula(1)),
        ".322086 .494686 .183228 | .309678 .557795 .184096 | .355520 .452602 .203386",
    ),
    "maximum": Reference(
        lambda x: x.max(axis=1),
        named([stats.expon(scale=1 / rate) for rate in (1, 2, 3)]),
        ".877238 .099284 .023478",
        tolerance=1e-3,
    ),
    "Dirichlet": Reference(
        lambda x: x[:, 0],
        sc.Inputs.dirichlet({"x1": 1, "x2": 1, "x3": 1}),
        ".583333 .208333 .208333 | 1 .25 .25 | 0 0 0",
    ),
    "exponential of three": Reference(
        lambda x: np.exp(x @ [1, 2, 0.5]),
        named([_N] * 3, sc.GaussianCopula([[1, 0.5, 0.25], [0.5, 1, 0.5], [0.25, 0.5, 1]])),
        ".269365 .646767 .083869",
    ),
    "exponential of two": Reference(
        lambda x: np.exp(x @ [4, 1]), named([_N, _N], sc.GaussianCopula(0.9)), ".889562 .110438"
    ),
}
