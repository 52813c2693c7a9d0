"""Try the routes that suit a smooth model on a small part of the budget, and sample if they fail.

Quadrature and the Hermite fit are far more accurate than sampling on a smooth model, and worse if rough.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..arrays import Players
from ..estimates import Estimate
from ..games import shapley
from ..inputs.joint import Inputs
from ..models.runs import Runs
from . import orderings, quadrature, sampling
from .hermite import route as hermite
from .route import Route

#: Given the RMSE to beat and any polynomial that was tried, it answers or declines.
Challenger: TypeAlias = Callable[[float, hermite.Experiment | None], list[Estimate] | None]

# Quadrature is kept below this. At 2¹⁷ runs the cases of benchmarks/references.py have a roughness of
# at most 0.002. Kinks, steps and events of benchmarks/cases.py, in two or three inputs, have 0.015 or more.
_TOO_ROUGH = 0.006
# A trial of sampling takes this part of the runs that are left.
_PILOT_PART = 16
_FAIR_TRIAL = 4096
# Sampling's RMSE is at best the first divided by its points a subset, as on the easiest models tried. That
# of orderings is about the second divided by √runs.
_BEST_SAMPLING, _ORDERINGS_RMSE = 1.5, 1.2
# With more than six players and fewer points a subset than this, orderings make better use of the runs.
_ENOUGH_POINTS = 8192


def affords(route: Route, runs: Runs, inputs: Inputs, players: Players, part: float = 1.0) -> bool:
    """Whether the route applies, and needs no more than this part of the runs that are left."""
    has_room = route is not sampling.ROUTE or sampling.has_room(runs.count, players)
    has_room &= route is not quadrature.ROUTE or quadrature.has_room(inputs, runs.count)
    return (
        has_room and route.applies(inputs, players) and route.needs(runs, inputs, players) <= part * runs.left
    )


def best(
    runs: Runs,
    inputs: Inputs,
    players: Players,
    rng: np.random.Generator,
    challenger: Challenger | None = None,
) -> list[Estimate]:
    def can(route: Route, part: float = 1.0) -> bool:
        return affords(route, runs, inputs, players, part)

    def can_sample(part: float) -> bool:
        return can(sampling.ROUTE, part) or can(orderings.ROUTE, part)

    # A route can be tried and dropped only if enough would be left to sample after it.
    has_fallback, takes_fits = can_sample(0.6), not (runs.is_noisy.any() and can_sample(1))
    polynomial, is_kept, to_beat = None, False, np.inf
    if takes_fits and can(quadrature.ROUTE):
        plan = quadrature.plan(runs, inputs)
        if plan.roughness < _TOO_ROUGH or not has_fallback:
            return quadrature.integrate(runs, inputs, players, plan)
    elif takes_fits and can(hermite.ROUTE):
        polynomial = hermite.Experiment(runs, inputs, players, rng).pilot()
        is_forced = not has_fallback or runs.budget <= hermite.SMALL_BUDGET
        is_kept = is_forced or _beats_sampling(polynomial, runs, inputs, players, rng)
    if challenger is not None:
        if polynomial is not None and is_kept and not polynomial.fits_poorly:
            # More runs bring more terms, which a pilot cannot foresee. An emulator would use them too.
            polynomial.extend(min(runs.budget // 2, _FAIR_TRIAL))
            to_beat = polynomial.forecast()
        if not is_kept and can_sample(0.6):
            to_beat = _sampling_forecast(runs, inputs, players, rng)
        if found := challenger(to_beat, polynomial):
            return found
    if polynomial is not None and is_kept:
        return polynomial.estimate()
    takes_subsets = can(sampling.ROUTE) and (_suits_subsets(runs, players) or not can(orderings.ROUTE))
    return (sampling.ROUTE if takes_subsets else orderings.ROUTE).estimate(runs, inputs, players, rng)


def _suits_subsets(runs: Runs, players: Players) -> bool:
    return len(players) <= 6 or runs.left >= _ENOUGH_POINTS << len(players)


def _beats_sampling(
    polynomial: hermite.Experiment, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator
) -> bool:
    if polynomial.fits_poorly:
        return False
    points = runs.left >> len(players)
    if polynomial.is_finished or points < _PILOT_PART * sampling.MIN_POINTS:
        return True
    forecast = polynomial.forecast()
    return forecast < _BEST_SAMPLING / points or forecast < _sampling_forecast(runs, inputs, players, rng)


def _sampling_forecast(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> float:
    """The RMSE to expect from the runs that are left: from a pilot if there is room. It falls as 1 / n."""
    by_orderings = float(_ORDERINGS_RMSE / np.sqrt(runs.left))
    points = runs.left >> len(players)
    if points < _PILOT_PART * sampling.MIN_POINTS or not affords(sampling.ROUTE, runs, inputs, players):
        return by_orderings
    pilots = sampling.pick_freeze(runs, inputs, players, range(1 << len(players)), points // _PILOT_PART, rng, sampling.Widening())
    # A 95% half-width from 7 to 13 replicates is 2.2 to 2.4 standard errors.
    error = max(np.sqrt(np.mean(pilot.table.margin(shapley) ** 2)) for pilot in pilots) / 2.4
    return min(float(error) / _PILOT_PART, by_orderings)
