"""Six models that are to be analysed from a few hundred runs, under any kind of joint law."""

from dataclasses import dataclass
from functools import cached_property
from math import pi

import numpy as np
from scipy import stats

import shapley_core as sc
from shapley_core.arrays import Array, Model
from shapley_core.inputs.joint import marginals_of
from shapley_core.teaching.explorer.setting import Setting

from .cases import CASES
from .references import chain, ishigami, named

_REFERENCE_RUNS = 2**24


@dataclass(frozen=True)
class FewRuns:
    model: Model
    inputs: sc.Inputs
    runs: int

    @cached_property
    def shapley(self) -> Array:
        """From the model itself, with no fit in between."""
        size = len(self.inputs)
        method = "quadrature" if size <= 3 else "sampling" if size <= 8 else "orderings"
        return sc.analyze(self.model, self.inputs, method=method, budget=_REFERENCE_RUNS).shapley


def _flood() -> FewRuns:
    study = Setting.initial("flood").study()
    laws = dict(zip(study.laws, marginals_of(study.inputs()), strict=True))
    copulas = {("Q", "Ks"): sc.ClaytonCopula(1), ("Zv", "Zm"): sc.GumbelCopula(1.25)}
    return FewRuns(study.model(), sc.Inputs(laws, copulas), 100)


def _borehole() -> FewRuns:
    study = Setting.initial("borehole").study()
    ranges = {name: (law.get("low", 0), law.get("high", 0)) for name, law in study.laws.items()}
    ranges |= {"rw": (0.05, 0.15), "r": (100, 50_000)}
    laws = {name: stats.uniform(low, high - low) for name, (low, high) in ranges.items()}
    return FewRuns(study.model(), sc.Inputs(laws, sc.StudentCopula(0.4, 4)), 200)


def _switch(x: Array) -> Array:
    return np.asarray(np.where(x[:, 0], 2 * x[:, 1] + x[:, 2] ** 2, x[:, 1] * x[:, 3]) + x[:, 4] / 2)


def _twenty(x: Array) -> Array:
    return np.asarray(x @ (1 / np.arange(1, 21)) + x[:, 0] * x[:, 4] / 2 + np.sin(x[:, 2]))


_N, _G = stats.norm(), CASES["Sobol' g, 8 inputs"]()

FEW_RUNS = {
    "Flood, Clayton and Gumbel": _flood(),
    "Borehole, Student": _borehole(),
    "Ishigami, Clayton": FewRuns(
        ishigami, named([stats.uniform(-pi, 2 * pi)] * 3, {("x1", "x3"): sc.ClaytonCopula(2)}), 200
    ),
    "Sobol' g": FewRuns(_G.model, _G.inputs, 500),
    "A switch": FewRuns(
        _switch, named([stats.bernoulli(0.4), *[_N] * 4], sc.GaussianCopula(chain(5, 0.5))), 300
    ),
    "20 chained inputs": FewRuns(_twenty, named([_N] * 20, sc.GaussianCopula(chain(20, 0.5))), 400),
}
