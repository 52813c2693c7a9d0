"""Choose the route for a model that has no closed form.

Quadrature and the Hermite fit are far more accurate than sampling on a smooth model, and worse on a rough
one. So "auto" spends a small part of the budget on trying them, and samples with the rest if they fail.
"""

import numpy as np

from ..arrays import Players
from ..errors import InputError
from ..estimates import Estimate
from ..games import shapley
from ..inputs.elliptical import GaussianCopula
from ..inputs.joint import Inputs, blocks_of
from ..models.runs import Runs
from . import orderings, quadrature, sampling
from .closed_forms import CLOSED_FORM, SCOPE
from .hermite import route as hermite

ROUTES = {route.name: route for route in (quadrature.ROUTE, hermite.ROUTE, sampling.ROUTE, orderings.ROUTE)}
METHODS = ("auto", CLOSED_FORM.name, *ROUTES)
# Quadrature is kept below this. At 2¹⁷ runs the cases of benchmarks/references.py have a roughness of
# at most 0.002. Kinks, steps and events of benchmarks/cases.py, in two or three inputs, have 0.015 or more.
_TOO_ROUGH = 0.006
# A trial of sampling takes this part of the runs that are left.
_PILOT_PART = 16
# Sampling's RMSE is at best this divided by its points a subset, as on the easiest models tried.
_BEST_SAMPLING = 1.5
# With more than six players and fewer points a subset than this, orderings make better use of the runs.
_ENOUGH_POINTS = 8192


def default_budget(inputs: Inputs, players: Players) -> int:
    """Enough for two or three decimals. A large dependent block costs most to draw, so it gets fewer."""
    if len(players) > sampling.MAX_PLAYERS:
        return 2**19
    large = [block.copula for block in blocks_of(inputs) if len(block.positions) > 3]
    if quadrature.applies(inputs, players) or not all(isinstance(copula, GaussianCopula) for copula in large):
        return 2**17 if len(players) <= 6 else 2**16
    return 2**18 if large or len(players) <= 6 else 2**19


def estimate(method: str, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> Estimate:
    routes = [route for route in ROUTES.values() if route.applies(inputs, players)]
    least = {route.name: route.least_budget(inputs, players) for route in routes}
    if method != "auto" and method not in least:
        raise InputError(f'{ROUTES[method].scope if method in ROUTES else SCOPE} Use method="auto".')
    if runs.budget < (needed := least.get(method, min(least.values()))):
        raise InputError(
            f"A budget of {runs.budget:,} runs is too small here. The least that would do is {needed:,}."
        )
    if method != "auto":
        return ROUTES[method].estimate(runs, inputs, players, rng)
    usable = {name: need for name, need in least.items() if need <= runs.budget}
    return _by_trial(usable, runs, inputs, players, rng)


def _by_trial(
    usable: dict[str, int], runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator
) -> Estimate:
    """``usable`` has the routes that apply and that the budget affords, each with its least budget."""
    # A route can be tried and dropped only if enough would be left to sample after it.
    has_fallback = any(usable.get(name, np.inf) <= 0.6 * runs.budget for name in ("sampling", "orderings"))
    if "quadrature" in usable:
        plan = quadrature.plan(runs, inputs)
        if plan.roughness < _TOO_ROUGH or not has_fallback:
            return quadrature.integrate(runs, inputs, players, plan)
    elif "hermite" in usable:
        experiment = hermite.Experiment(runs, inputs, players, rng).pilot()
        has_fallback &= runs.budget > hermite.SMALL_BUDGET
        if not has_fallback or _beats_sampling(experiment, runs, inputs, players, rng):
            return experiment.estimate()
    suits_subsets = len(players) <= 6 or runs.left >= _ENOUGH_POINTS << len(players)
    if "sampling" in usable and (suits_subsets or runs.left < usable.get("orderings", np.inf)):
        return sampling.ROUTE.estimate(runs, inputs, players, rng)
    return ROUTES["orderings" if "orderings" in usable else next(iter(usable))].estimate(
        runs, inputs, players, rng
    )


def _beats_sampling(
    experiment: hermite.Experiment, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator
) -> bool:
    """Whether the polynomial's forecast error is below sampling's, which at best falls as 1 / points."""
    if experiment.fits_poorly:
        return False
    if experiment.is_finished:
        return True
    subsets = range(1 << len(players))
    points = runs.left // len(subsets)
    if points < _PILOT_PART * sampling.MIN_POINTS or experiment.forecast() < _BEST_SAMPLING / points:
        return True
    pilot, _, _ = sampling.pick_freeze(runs, inputs, players, subsets, points // _PILOT_PART, rng)
    # A 95% half-width from 7 to 13 replicates is 2.2 to 2.4 standard errors.
    pilot_error = np.sqrt(np.mean(pilot.margin(shapley) ** 2)) / 2.4
    return bool(experiment.forecast() < pilot_error / _PILOT_PART)
