"""Choose the route for a model that has no closed form.

Quadrature and the Hermite fit are far more accurate than sampling on a smooth model, and worse on a rough
one. So "auto" spends a small part of the budget on trying them, and samples with the rest if they fail.
"""

import numpy as np

from ..errors import InputError
from ..estimates import Estimate
from ..games import shapley
from ..inputs.elliptical import GaussianCopula
from ..inputs.joint import Inputs, blocks_of
from ..models.runs import Runs
from . import hermite, orderings, quadrature, sampling

ESTIMATING_METHODS = ("quadrature", "hermite", "sampling", "orderings")
METHODS = ("auto", "closed form", *ESTIMATING_METHODS)
_TOO_ROUGH = 0.006
_PILOT_PART = 16
# Sampling's RMSE times its points a subset, on the kindest models tried.
_BEST_SAMPLING = 1.5
# With more than six players and fewer points a subset than this, orderings make better use of the runs.
_ENOUGH_POINTS = 8192

Players = list[list[int]]


def default_budget(inputs: Inputs, players: Players) -> int:
    """Enough for two or three decimals. A large dependent block costs most to draw, so it gets fewer."""
    if len(players) > sampling.MAX_PLAYERS:
        return 2**19
    large = [block.copula for block in blocks_of(inputs) if len(block.positions) > 3]
    if quadrature.applies(inputs) or not all(isinstance(copula, GaussianCopula) for copula in large):
        return 2**17 if len(players) <= 6 else 2**16
    return 2**18 if large or len(players) <= 6 else 2**19


def estimate(method: str, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> Estimate:
    least = _least_budgets(inputs, players)
    if method != "auto" and method not in least:
        raise InputError(f'{_NEEDS[method]} Use method="auto".')
    if runs.budget < (needed := least.get(method, min(least.values()))):
        raise InputError(
            f"A budget of {runs.budget:,} runs is too small here. The least that would do is {needed:,}."
        )
    usable = [name for name, need in least.items() if need <= runs.budget and method in (name, "auto")]
    # A route is tried on probation only if enough would be left to sample after it.
    samplers = [name for name in usable if name in ("sampling", "orderings")]
    has_fallback = any(least[name] <= 0.6 * runs.budget for name in samplers)
    if "quadrature" in usable:
        plan = quadrature.plan(runs, inputs)
        if plan.roughness < _TOO_ROUGH or not has_fallback:
            return quadrature.integrate(runs, inputs, players, plan)
    elif "hermite" in usable:
        surrogate = hermite.Surrogate(runs, inputs, players, rng)
        has_fallback &= runs.budget > hermite.SMALL_BUDGET
        if not has_fallback or _beats_sampling(surrogate, runs, inputs, players, rng):
            return surrogate.estimate()
    has_points = runs.left >= _ENOUGH_POINTS << len(players) or runs.left < least["orderings"]
    if samplers == ["sampling"] or ("sampling" in samplers and (has_points or len(players) <= 6)):
        return sampling.sample_subsets(runs, inputs, players, rng)
    return orderings.sample_orderings(runs, inputs, players, rng)


_NEEDS = {
    "closed form": "Closed forms are known for linear formulas and their exponentials, with suitable inputs.",
    "quadrature": "Quadrature takes up to three varying inputs, of which no discrete one is dependent.",
    "hermite": "The Hermite route takes continuous inputs, independent or with Gaussian copulas: up to "
    f"{hermite.MAX_INPUTS} of them, in up to {hermite.MAX_PLAYERS} groups.",
    "sampling": f"Sampling every subset takes up to {sampling.MAX_PLAYERS} inputs or groups.",
}


def _least_budgets(inputs: Inputs, players: Players) -> dict[str, int]:
    """The routes that apply, each with the fewest runs that it can work with."""
    least = {"orderings": orderings.least_budget(len(players))}
    if quadrature.applies(inputs):
        least["quadrature"] = quadrature.least_budget(inputs)
    if hermite.applies(inputs, players):
        least["hermite"] = hermite.least_budget(inputs)
    if len(players) <= sampling.MAX_PLAYERS:
        least["sampling"] = sampling.least_budget(len(players))
    return least


def _beats_sampling(
    surrogate: hermite.Surrogate, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator
) -> bool:
    """Whether the polynomial's forecast error is below sampling's, which at best falls as 1 / points."""
    if surrogate.fits_poorly:
        return False
    if surrogate.is_finished:
        return True
    subsets = range(1 << len(players))
    points = runs.left // len(subsets)
    if points < _PILOT_PART * sampling.MIN_POINTS or surrogate.forecast() < _BEST_SAMPLING / points:
        return True
    pilot, _, _ = sampling.pick_freeze(runs, inputs, players, subsets, points // _PILOT_PART, rng)
    pilot_error = np.sqrt(np.mean(pilot.margin(shapley) ** 2)) / 2.4  # From a 95% half-width to an RMSE.
    return bool(surrogate.forecast() < pilot_error / _PILOT_PART)
