"""The routes, and what is found out about a model before one of them is taken."""

from functools import partial

import numpy as np

from ..arrays import Players
from ..errors import InputError
from ..estimates import Estimate
from ..inputs.elliptical import GaussianCopula
from ..inputs.joint import Inputs, blocks_of, marginals_of, points_from_noise
from ..inputs.marginals import Discrete
from ..models.runs import Runs
from . import orderings, quadrature, sampling, tails, trials
from .closed_forms import CLOSED_FORM, SCOPE
from .emulator import route as emulator
from .hermite import route as hermite
from .rare import route as rare

ROUTES = {
    module.ROUTE.name: module.ROUTE for module in (quadrature, hermite, sampling, orderings, emulator, rare)
}
METHODS = ("auto", CLOSED_FORM.name, *ROUTES)
#: What a default budget has on top of a power of two, so that the checks cost no route its full design.
CHECKS = 1024
# Under this budget the runs must be dear, and all go to the emulator with no trials.
_FEW_RUNS = 512
_FIRST_RUNS = 8
_RANDOM = (
    "The model is random: two runs at one point differ. This route takes that noise for an effect of the "
    'inputs, so the shares are wrong. Use method="auto".'
)


def default_budget(inputs: Inputs, players: Players) -> int:
    """Enough for two or three decimals. A large dependent block costs most to draw, so it gets fewer."""
    if len(players) > sampling.MAX_PLAYERS:
        return 2**19 + CHECKS
    large = [block.copula for block in blocks_of(inputs) if len(block.positions) > 3]
    if quadrature.applies(inputs, players) or not all(isinstance(copula, GaussianCopula) for copula in large):
        return (2**17 if len(players) <= 6 else 2**16) + CHECKS
    return (2**18 if large or len(players) <= 6 else 2**19) + CHECKS


def estimate(
    method: str, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator, *, is_hurried: bool
) -> list[Estimate]:
    """One for each output. In a hurry, "auto" keeps the emulator for a budget that nothing else can use."""
    least = {
        name: route.least_budget(inputs, players)
        for name, route in ROUTES.items()
        if route.applies(inputs, players)
    }
    if method != "auto" and method not in least:
        raise InputError(f'{ROUTES[method].scope if method in ROUTES else SCOPE} Use method="auto".')
    _require(runs, least.get(method, min(least.values())))
    is_finite = all(isinstance(law, Discrete) for law in marginals_of(inputs))
    is_finite_sum = is_finite and trials.affords(quadrature.ROUTE, runs, inputs, players)
    if method == "auto":
        usable = [r for r in ROUTES.values() if r.is_quick and trials.affords(r, runs, inputs, players)]
        if not usable or (runs.budget < _FEW_RUNS and not is_finite_sum):
            method = emulator.ROUTE.name
        else:
            least[method] = min(least[route.name] for route in usable)
    # The emulator repeats some runs within its own design.
    if method == "auto" or (runs.may_be_random and method != emulator.ROUTE.name):
        spare = runs.left - least[method]
        _run_twice(runs, inputs, rng, min(spare, max(least[method], 4)) if is_finite_sum else spare)
    if not is_finite_sum or method not in ("auto", quadrature.ROUTE.name):
        tails.reserve(runs, inputs, runs.left - least[method] * (1 + runs.is_noisy.any()))
    with np.errstate(divide="ignore", invalid="ignore"):  # An output that does not vary gives 0 / 0.
        if method != "auto":
            route = ROUTES[method]
            if route.takes_noise:
                _require(runs, runs.budget - runs.left + route.needs(runs, inputs, players))
            found = route.estimate(runs, inputs, players, rng)
        elif is_finite_sum or not (found := rare.if_rare(runs, inputs, players, rng) or []):
            challenger = None if is_hurried else partial(emulator.challenge, runs, inputs, players, rng)
            found = trials.best(runs, inputs, players, rng, challenger)
    return [
        one.warned(_RANDOM) if is_noisy and not ROUTES[one.method].takes_noise else one
        for one, is_noisy in zip(found, runs.is_noisy, strict=True)
    ]


def _require(runs: Runs, needed: int) -> None:
    if runs.budget < needed:
        raise InputError(
            f"A budget of {runs.budget:,} runs is too small here. The least that would do is {needed:,}."
        )


def _run_twice(runs: Runs, inputs: Inputs, rng: np.random.Generator, spare: int) -> None:
    """Learn whether the model is random, and whether it may be an event, if there are runs to spare."""
    repeats = runs.repeats_due(runs.budget // 256)
    size = min(max(repeats, _FIRST_RUNS), spare // 2)
    if size > 0:
        points = points_from_noise(inputs, rng.standard_normal((len(inputs), size)))
        repeats = min(repeats, size)
        outputs = runs(np.hstack([points, points[:, :repeats]]))
        if repeats:
            runs.compare(outputs[:, :repeats], outputs[:, size:])
