"""From a model to its estimates: the routes, and the one rule that chooses among them."""

from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from ..arrays import Model, Players, Progress
from ..errors import InputError
from ..estimates import Estimate, Outcome
from ..inputs.dirichlet import DirichletCopula
from ..inputs.joint import Inputs, blocks_of, marginals_of, points_from_noise
from ..inputs.marginals import Discrete
from ..models.constants import without_constants
from ..models.logbook import Logbook
from ..models.runs import Runs
from . import emulator, hermite, orderings, sampling, tails
from .cancellation import measure_rounding
from .closed_forms import CLOSED_FORM, SCOPE
from .diagnostics import POOR_FIT, NarrowFeatureError, allowing_for_set_aside, with_noise_note
from .quadrature import route as quadrature
from .rare import route as rare
from .route import Route

#: With fewer runs than this they must be dear, and worth the seconds that an emulator takes.
AMPLE_RUNS = 2**18
# With fewer than this, none can be spared for trying anything else.
_FEW_RUNS = 1024
# With more than six players and fewer points a subset than this, orderings make better use of the runs.
_ENOUGH_POINTS = 16_384
_FIRST_RUNS = 8
_REPEAT_PART, _MOST_REPEATS = 256, 1024
_RANDOM = (
    "The model is random: two runs at one point differ. This route would take that noise for an effect of "
    'the inputs. Use method="auto", with a budget of at least {:,}.'
)


def _by_rule(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> list[Estimate]:
    """What "auto" does: the first route that the model bears out. Each trial leaves runs for the next."""
    # The trials have a generator of their own, so that two laws that end in sampling have the same noise.
    trial, request = (runs, inputs, players, rng.spawn(1)[0]), (runs, inputs, players, rng)
    is_dear = runs.budget < AMPLE_RUNS and not runs.is_emulator

    def affords(route: Route, part: float = 1.0) -> bool:
        return route.is_affordable(runs, inputs, players, part)

    if affords(rare.ROUTE) and (found := rare.if_rare(*request)):
        return found
    try:
        if affords(quadrature.ROUTE, 1 / 2) and (found := quadrature.if_accurate(*trial)):
            return found
        pilot_may_miss = POOR_FIT / 4 if is_dear else 1.5 * hermite.MOST_MISSED
        if affords(hermite.ROUTE, 1 / 4) and (found := hermite.if_borne_out(*trial, pilot_may_miss)):
            return found
        if is_dear and affords(orderings.ROUTE, 1 / 2) and (found := emulator.if_borne_out(*trial, solve)):
            return found
    except NarrowFeatureError as feature:  # No fit would see it, and orderings try the most different points.
        return feature.allowed_for(_sampled(*request, every_subset=len(players) <= 4))
    if not affords(orderings.ROUTE, 1 / 2 if is_dear else 1):
        return EMULATOR.estimate(*request)
    return _sampled(*request, every_subset=len(players) <= 6 or runs.left >= _ENOUGH_POINTS << len(players))


def _sampled(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator, *, every_subset: bool
) -> list[Estimate]:
    has_room = sampling.ROUTE.is_affordable(runs, inputs, players, 1) and sampling.has_room(
        runs.count, players
    )
    route: Route = sampling.ROUTE if every_subset and has_room else orderings.ROUTE
    return route.estimate(runs, inputs, players, rng)


def default_budget(inputs: Inputs) -> int:
    """Enough for two decimals by sampling. Few inputs need fewer runs, and some laws are slow to draw."""
    is_slow = any(
        block.has_dependent_atoms or isinstance(block.copula, DirichletCopula) for block in blocks_of(inputs)
    )
    if is_slow or len(inputs) <= 3:
        return AMPLE_RUNS
    return 2**20 if len(inputs) <= 8 else 2**19


def solve(
    model: Model,
    inputs: Inputs,
    players: Players,
    rng: np.random.Generator,
    *,
    count: int = 1,
    method: str = "auto",
    budget: int | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
    is_emulator: bool = False,
    logbook: Logbook | None = None,
) -> list[Outcome]:
    """For each of ``count`` outputs, its estimate in the model's units, or why it has none."""
    varying = without_constants(model, inputs, players)
    budget = default_budget(varying.inputs) if budget is None else budget
    runs = Runs(
        varying.model,
        varying.inputs.names,
        budget,
        progress,
        executor,
        count=count,
        may_be_random=varying.may_be_random,
        is_emulator=is_emulator,
        logbook=logbook,
    )
    with np.errstate(divide="ignore", invalid="ignore"):  # An output that does not vary gives 0 / 0.
        estimates = _estimates(method, runs, varying.inputs, varying.players, rng)
        estimates = allowing_for_set_aside(estimates, runs)
    outcomes: list[Outcome] = []
    for output, found in enumerate(estimates):
        try:
            found = with_noise_note(runs.in_units(output, found)).among(varying.is_varying)
        except InputError as refusal:
            outcomes.append(refusal)
        else:
            outcomes.append(replace(found, evaluations=runs.used, is_event=bool(runs.is_event[output])))
    return outcomes


EMULATOR = emulator.route(solve)
ROUTES = {
    route.name: route
    for route in (quadrature.ROUTE, hermite.ROUTE, sampling.ROUTE, orderings.ROUTE, EMULATOR, rare.ROUTE)
}
METHODS = ("auto", CLOSED_FORM.name, *ROUTES)


def _estimates(
    method: str, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator
) -> list[Estimate]:
    """Check the request, and learn what every route needs to know of the model."""
    least = {
        name: route.least_budget(inputs, players)
        for name, route in ROUTES.items()
        if route.applies(inputs, players)
    }
    if method != "auto" and method not in least:
        raise InputError(f'{ROUTES[method].scope if method in ROUTES else SCOPE} Use method="auto".')
    needed = least.get(method, min(least.values()))
    _require(runs, needed)
    is_finite = all(isinstance(law, Discrete) for law in marginals_of(inputs))
    is_summed = is_finite and method in ("auto", quadrature.ROUTE.name) and quadrature.can_sum(runs, inputs)
    if is_summed and runs.may_be_random:
        _run_twice(runs, inputs, rng, runs.left - least[quadrature.ROUTE.name], _FIRST_RUNS)
    if is_summed and not runs.is_noisy.any():
        return quadrature.ROUTE.estimate(runs, inputs, players, rng)
    measure_rounding(runs, inputs, runs.left - needed)
    if method == "auto" and runs.budget < _FEW_RUNS and not runs.is_emulator:
        method = EMULATOR.name
    # The emulator repeats some runs of its own design.
    if method == "auto" or (runs.may_be_random and method != EMULATOR.name):
        _run_twice(runs, inputs, rng, runs.left - needed, 2)
    takes_noise = method == "auto" or ROUTES[method].takes_noise
    if runs.is_noisy.any() and not (takes_noise and runs.left >= least[EMULATOR.name]):
        raise InputError(_RANDOM.format(runs.used + least[EMULATOR.name] + 2 * _FIRST_RUNS))
    tails.reserve(runs, inputs, runs.left - needed * (2 if runs.is_noisy.any() else 1))
    if method == "auto":
        return _by_rule(runs, inputs, players, rng)
    _require(runs, runs.budget - runs.left + ROUTES[method].needs(runs, inputs, players))
    return ROUTES[method].estimate(runs, inputs, players, rng)


def _require(runs: Runs, needed: int) -> None:
    if runs.budget < needed:
        raise InputError(
            f"A budget of {runs.budget:,} runs is too small here. The least that would do is {needed:,}."
        )


def _run_twice(runs: Runs, inputs: Inputs, rng: np.random.Generator, spare: int, fewest: int) -> None:
    """Learn whether the model is random, and whether it may be an event, if there are runs to spare."""
    repeats = int(np.clip(runs.budget // _REPEAT_PART, fewest, _MOST_REPEATS)) * runs.may_be_random
    size = min(max(repeats, _FIRST_RUNS), spare // 2)
    if size > 0:
        points = points_from_noise(inputs, rng.standard_normal((len(inputs), size)))
        repeats = min(repeats, size)
        outputs = runs(np.hstack([points, points[:, :repeats]]))
        if repeats:
            runs.compare(outputs[:, :repeats], outputs[:, size:])
