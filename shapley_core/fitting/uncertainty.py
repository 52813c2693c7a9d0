"""Widen an answer by as much as it would differ under laws fitted to other rows."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from ..arrays import Array, Model, Players, Progress
from ..errors import InputError
from ..estimates import Estimate, Outcome, ValueTable
from ..inputs.fit import Fit
from ..inputs.joint import Inputs, blocks_of, fit_of
from ..models.event import is_formula
from ..routes import orderings, sampling
from ..routes.choice import solve
from ..routes.rare import route as rare
from ..tables.methods.stages import stage
from .refits import LAWS, refits_of
from .stand_in import StandIn

_RUNS_A_LAW, _RUNS_IF_SLOW, _POINTS_A_SUBSET, _FEWEST_POINTS = 2**16, 2**14, 2048, 128
# An event's shares move in steps, so their differences need more runs.
_EVENT_FACTOR, _RARE = 4, 0.03
_MOST_FOR_SUBSETS = 10


def errors_of_fit(inputs: Inputs, fit: Fit, measure: Callable[[Inputs], Array], progress: Progress) -> Array:
    """Changes to what is measured, whose root sum of squares is its 95% half-width.

    ``measure`` must use the same random numbers under every law, so that their noise cancels.
    """
    rows, done = [], 0
    for refits in refits_of(inputs, fit, stage(progress, 0, 0.4)):
        base, changes, failures = measure(refits.base), [], []
        for law in refits.laws:
            progress(0.4 + 0.6 * (done := done + 1) / LAWS)
            try:
                changes.append(measure(law) - base)
            except InputError as failure:
                failures.append(failure)
        if len(failures) > len(changes):
            raise type(failures[0])(
                f"Most laws that fit the rows about as well as this one give no answer. {failures[0]}"
            )
        rows.append(np.array(changes) * refits.scale * stdtrit(len(changes), 0.975) / np.sqrt(len(changes)))
    return np.concatenate(rows)


def allowing_for_fitted_law(
    outcomes: Sequence[Outcome],
    model: Model,
    inputs: Inputs,
    players: Players,
    progress: Progress,
    budget: int | None = None,
    executor: Executor | None = None,
) -> list[Outcome]:
    """``budget`` bounds the runs of the model under all the laws together."""
    estimates = {at: one for at, one in enumerate(outcomes) if isinstance(one, Estimate)}
    if (fit := fit_of(inputs)) is None or not estimates:
        return list(outcomes)
    method, runs = _plan(list(estimates.values()), inputs, players, len(outcomes), isinstance(model, StandIn))
    runs, spent = min(runs, budget // LAWS) if budget else runs, []
    has_table = method == sampling.ROUTE.name or (method == rare.ROUTE.name and len(players) <= 3)
    width = 2 + 3 * len(players) + has_table * (1 << len(players))

    def measure(law: Inputs) -> Array:
        rng = np.random.default_rng(0)
        found = solve(
            model, law, players, rng, count=len(outcomes), method=method, budget=runs, executor=executor
        )
        if not (answered := [one for one in found if isinstance(one, Estimate)]):
            raise next(one for one in found if isinstance(one, InputError))
        spent.append(answered[0].evaluations)
        return np.array([_in_a_row(found[at], width) for at in estimates])

    errors = errors_of_fit(inputs, fit, measure, progress)
    widened = {
        at: replace(
            _widened(one, errors[:, slot], fit), evaluations=one.evaluations + counted(model, sum(spent))
        )
        for slot, (at, one) in enumerate(estimates.items())
    }
    return [widened.get(at, one) for at, one in enumerate(outcomes)]


def counted(model: Model, runs: int) -> int:
    """The further runs of a formula or a stand-in are free, and no part of a budget."""
    return 0 if is_formula(model) or isinstance(model, StandIn) else runs


def _plan(
    estimates: list[Estimate], inputs: Inputs, players: Players, outputs: int, is_slow: bool
) -> tuple[str, int]:
    """The route and the runs for each law."""
    is_slow = is_slow or any(block.has_dependent_atoms for block in blocks_of(inputs))
    runs = min(_RUNS_IF_SLOW if is_slow else _RUNS_A_LAW, _POINTS_A_SUBSET << len(players))
    if all(one.is_event for one in estimates):
        runs = _EVENT_FACTOR * (_RUNS_IF_SLOW if is_slow else _RUNS_A_LAW)
        if min(min(one.mean, 1 - one.mean) for one in estimates) < _RARE:
            return rare.ROUTE.name, max(runs, _RUNS_A_LAW)
    if len(players) <= _MOST_FOR_SUBSETS and sampling.has_room(outputs, players):
        return sampling.ROUTE.name, max(runs, _FEWEST_POINTS << len(players))
    return orderings.ROUTE.name, max(runs, 2 * orderings.ROUTE.least_budget(inputs, players))


def _in_a_row(found: Outcome, width: int) -> Array:
    """The mean, the variance's logarithm, the shares and any table. NaN if there are none."""
    if not isinstance(found, Estimate):
        return np.full(width, np.nan)
    table = np.zeros(0) if found.table is None else found.table.values
    return np.concatenate([[found.mean, np.log(found.variance)], found.shares.ravel(), table])[:width]


def _widened(estimate: Estimate, errors: Array, fit: Fit) -> Estimate:
    # Where an output stopped varying, its shares may be anything.
    errors = np.nan_to_num(errors, nan=1 / np.sqrt(len(errors)))
    moments, shares, rows = np.split(errors, [2, 2 + estimate.shares.size], axis=1)
    mean, log_variance = np.linalg.norm(moments, axis=0)
    found = replace(
        estimate,
        precision="estimated",
        margins=np.hypot(estimate.margins, np.linalg.norm(shares, axis=0).reshape(3, -1)),
        table=_with_rows(estimate.table, rows) if rows.size else None,
        mean_margin=float(np.hypot(estimate.mean_margin, mean)),
        variance_margin=float(np.hypot(estimate.variance_margin, np.expm1(min(log_variance, 5)))),
        fitted_rows=fit.rows,
    )
    return found.noted(*fit.notes)


def _with_rows(table: ValueTable | None, rows: Array) -> ValueTable | None:
    if table is None:
        return None
    deviations = rows if table.deviations is None else np.vstack([table.deviations, rows])
    return replace(table, deviations=deviations, uncorrected=_with_rows(table.uncorrected, rows))
