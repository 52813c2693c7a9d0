"""Choose between one grid and a grid for each block, and say how far the integrals can be trusted."""

import numpy as np

from ...arrays import Players
from ...errors import InputError
from ...estimates import Estimate, Precision, ValueTable
from ...inputs.joint import Inputs, blocks_of, marginals_of
from ...inputs.marginals import WithZeros
from ...models.runs import Runs
from .. import tails
from ..designs import fresh_run_count
from ..diagnostics import HEAVY_TAILS, POOR_FIT, NarrowFeatureError
from ..route import Route
from . import cross, whole
from .grids import RIM
from .integrals import Integrals

# At 2¹⁷ runs the cases of benchmarks/references.py have a roughness of at most 0.002. Kinks, steps and
# events of benchmarks/cases.py, in two or three inputs, have 0.015 or more.
_TOO_ROUGH = 0.006
# A larger error could change the second decimal.
_ACCURATE = 0.005
# What the steps of a law with a mass at zero can change a share by, as where a threshold falls within one.
_OF_FINE_STEPS = 0.002


def _applies(inputs: Inputs, players: Players) -> bool:
    has_dependent_atoms = any(block.has_dependent_atoms for block in blocks_of(inputs))
    return not has_dependent_atoms and (whole.applies(inputs, 1) or cross.applies(inputs))


def _least_budget(inputs: Inputs, players: Players) -> int:
    return whole.least_budget(inputs) if whole.applies(inputs, 1) else cross.least_budget(inputs)


def can_sum(runs: Runs, inputs: Inputs) -> bool:
    """Whether discrete inputs have so few cases that the model can be run on each."""
    is_independent = len(blocks_of(inputs)) == len(inputs)
    return is_independent and whole.applies(inputs, runs.count) and whole.least_budget(inputs) <= runs.left


def if_accurate(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator
) -> list[Estimate] | None:
    """The answer from at most half of the runs left, unless the model turns out too rough for the grids."""
    last_run, found = runs.used + runs.left // 2, None
    if whole.applies(inputs, runs.count):
        plan = whole.plan(runs, inputs, last_run - runs.used)
        found = whole.integrate(runs, inputs, plan) if plan.roughness < _TOO_ROUGH else None
    allowed = last_run - runs.used
    if (
        found is None
        and cross.applies(inputs)
        and cross.least_budget(inputs) + fresh_run_count(runs) <= allowed
    ):
        found = cross.integrate(runs, inputs, allowed)
        if found is not None and found.grid_error[runs.varies].max(initial=0) > _ACCURATE:
            return None
    if found is None:
        return None
    unseen = found.unseen_share[runs.varies].max(initial=0)
    if unseen > 2 * POOR_FIT:
        raise NarrowFeatureError(found.variance + found.unseen)
    return _estimates(found, runs, inputs, players) if unseen < _ACCURATE else None


def _integrate(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> list[Estimate]:
    if whole.applies(inputs, runs.count):
        found = whole.integrate(runs, inputs, whole.plan(runs, inputs, runs.left))
        return _estimates(found, runs, inputs, players)
    if not cross.applies(inputs) or (crossed := cross.integrate(runs, inputs, runs.left)) is None:
        raise InputError(
            f"Quadrature cannot separate this model into small factors within {runs.budget:,} runs. "
            'Use method="auto".'
        )
    return _estimates(crossed, runs, inputs, players)


def _estimates(found: Integrals, runs: Runs, inputs: Inputs, players: Players) -> list[Estimate]:
    groups, estimates = [[found.order.index(position) for position in group] for group in players], []
    for values, mean, variance, error, rim in zip(
        found.values, found.mean, found.variance, found.error.tolist(), found.rim_share, strict=True
    ):
        if found.is_finite_sum and rim < 1e-9:
            has_steps = any(isinstance(law, WithZeros) for law in marginals_of(inputs))
            table = ValueTable(values, slack=_OF_FINE_STEPS if has_steps else 0).merged(groups)
            precision: Precision = "integrated" if has_steps else "exact"
            estimates.append(Estimate.from_table(ROUTE.name, precision, table, variance, mean=mean))
            continue
        warnings = [HEAVY_TAILS] if rim > 0.01 else []
        if error > 0.01 and not warnings:
            warnings = [
                f'The model is too rough for quadrature: shares may be {error:.2g} off. Use "sampling".'
            ]
        table = ValueTable(values, slack=error).merged(groups)
        margins = {"mean_margin": 2 * error * np.sqrt(variance), "variance_margin": 2 * error}
        estimates.append(
            Estimate.from_table(ROUTE.name, "integrated", table, variance, warnings, mean=mean, **margins)
        )
    if found.radius > tails.FURTHEST + RIM:
        return estimates
    # The rim accounts for what is unseen, so the probes need only look for a tail that has no end.
    return tails.checked(estimates, runs, inputs, players, reach=np.inf)


ROUTE = Route(
    name="quadrature",
    label="quadrature",
    account="val(u) was computed by quadrature against the joint law of the inputs, and checked on runs "
    "between its nodes.",
    estimate=_integrate,
    least_budget=_least_budget,
    applies=_applies,
    scope="Quadrature takes up to 16 varying inputs, in independent blocks of up to three. No discrete one "
    "may be dependent.",
    is_random=False,
    takes_noise=False,
)
