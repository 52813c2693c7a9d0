"""Choose the route for a model that has no closed form."""

import numpy as np

from ..errors import InputError
from ..estimates import Estimate
from ..inputs.joint import Inputs
from . import quadrature, sampling
from .runs import Runs

ESTIMATING_METHODS = ("quadrature", "sampling")
METHODS = ("auto", "closed form", *ESTIMATING_METHODS)
_TOO_ROUGH = 0.01


def default_budget(inputs: Inputs, players: list[list[int]]) -> int:
    return 2**17 if quadrature.applies(inputs) else 2**18


def estimate(
    method: str, runs: Runs, inputs: Inputs, players: list[list[int]], rng: np.random.Generator
) -> Estimate:
    if method == "closed form":
        raise InputError('No closed form is known for this model and these inputs. Use method="auto".')
    if method == "quadrature" and not quadrature.applies(inputs):
        raise InputError(
            "Quadrature takes up to three varying inputs, of which no discrete one is dependent."
        )
    if method == "quadrature":
        _require(runs, quadrature.least_budget(inputs))
        return quadrature.integrate(runs, inputs, players, quadrature.plan(runs, inputs))
    if method == "auto" and quadrature.applies(inputs) and runs.left >= quadrature.least_budget(inputs):
        plan = quadrature.plan(runs, inputs)
        if plan.roughness < _TOO_ROUGH:
            return quadrature.integrate(runs, inputs, players, plan)
    _require(runs, sampling.least_budget(len(players)))
    return sampling.sample_subsets(runs, inputs, players, rng)


def _require(runs: Runs, least: int) -> None:
    if runs.left < least:
        raise InputError(f"A budget of {runs.budget:,} runs is too small here. The least is {least:,}.")
