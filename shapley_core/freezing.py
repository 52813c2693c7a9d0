"""`freezing_cost`: what is lost if an input is set to a constant."""

import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array, Progress, Seed
from .errors import InputError
from .estimates import Doubt, Precision, effective_count, jackknife_deviations, stretch
from .fitting.refits import LAWS
from .fitting.uncertainty import errors_of_fit
from .inputs.far import far_noise, law_over_design
from .inputs.groups import Groups, players_of
from .inputs.joint import Inputs, fit_of, marginals_of, points_from_noise
from .inputs.marginals import is_constant
from .inputs.seeds import generator
from .models.by_name import model_for
from .models.event import is_formula
from .models.formulas import Formula
from .models.formulas.linear_form import linear_form
from .models.runs import CONSTANT_OUTPUT, Runs, whole_budget
from .notation import listing
from .routes.closed_forms import known_correlation
from .routes.designs import Design, fitting_width, power_of_two_within
from .routes.diagnostics import scarcity, slack_for
from .runs.rows import AtPoints, Rows, law_of
from .tables.methods.stages import stage

_USUAL_POINTS, _MOST_POINTS, _FEWEST_POINTS, _REPLICATES = 2**14, 2**17, 32, 16
# A cost's interval grows if it rests on fewer runs than this.
_ENOUGH_RUNS = 50
# A cost above the first draws a warning if it rests on fewer runs than the second.
_NOTICEABLE, _FEW_RUNS = 1e-3, 5


@dataclass(frozen=True)
class Freezing:
    """For each set of inputs, its cost as a share of Var Y and the half-width. NaN if the model fails."""

    names: tuple[str, ...]
    costs: Array
    margins: Array
    precision: Precision
    runs: int = 0
    warnings: tuple[str, ...] = ()


def freezing_cost(
    model: Callable[[Any], Any] | str,
    inputs: Inputs | pd.DataFrame,
    *,
    at: Mapping[str, Any] | None = None,
    groups: Groups | None = None,
    budget: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Which inputs can be fixed: E (f(x) − f(x with the input at a constant))² / Var Y.

    Under dependence neither a small total index nor a small Shapley effect says that. A cost can exceed 1,
    and costs do not add up, so put inputs that you would fix together into a group. The model is run at
    points that dependent inputs may never take. A doubtful result raises a Python warning. Of a random model,
    f is the mean.

    Parameters
    ----------
    model : callable or str
        As for `analyze`, with one output.
    inputs : Inputs or DataFrame
        The inputs' joint law, or rows drawn from it.
    at : mapping from an input to its value, optional
        Any other input is fixed at its median, or at its most frequent category.
    groups : mapping from a group's name to its inputs, optional
        Each group is fixed as a whole. Other inputs stay single.
    budget : int, optional
        The most model runs. By default 16,384 for each input or group, and for two more. A random model
        gets twice that.
    rng : int or Generator
        The same seed gives the same result.
    progress : callable, optional
        Called now and then with the fraction done.
    executor : concurrent.futures.Executor, optional
        Spreads the runs over its workers.

    Returns
    -------
    DataFrame
        One row an input or group: ``cost``, its 95% interval from ``cost_low`` to ``cost_high``, and
        ``precision``. ``attrs["at"]`` has the values used.

    Examples
    --------
    Here a has a total index of 0.004, as b gives it away. Yet it cannot be fixed.

    >>> inputs = Inputs(dict.fromkeys("abc", stats.norm()), {("a", "b"): GaussianCopula(0.99)})
    >>> freezing_cost("a + b + c", inputs)["cost"].round(3).tolist()
    [0.201, 0.201, 0.201]
    """
    law = law_of(inputs)
    model, values, sets = model_for(model, law.names), fixed_values(law, at), players_of(law.names, groups)
    found = costs_of(model, law, sets, values, budget, generator(rng), progress, executor)
    for doubt in found.warnings:
        warnings.warn(doubt, stacklevel=2)
    columns = {
        "cost": found.costs,
        # Only noise can take an estimate below 0.
        "cost_low": np.minimum(np.maximum(found.costs - found.margins, 0), found.costs),
        "cost_high": np.maximum(found.costs, 0) + found.margins,
        "precision": found.precision,
    }
    frame = pd.DataFrame(columns, index=pd.Index(found.names, name="input"))
    used = law.frame_at(values[:, None]).astype(object).iloc[0] if isinstance(law, Rows) else values.tolist()
    frame.attrs["at"] = dict(zip(law.names, used, strict=True))
    return frame


def fixed_values(law: Inputs | Rows, at: Mapping[str, Any] | None = None) -> Array:
    """The value of each input when it is fixed."""
    if at is not None and not isinstance(at, Mapping | pd.Series):
        raise InputError('Give at as a mapping from an input to its value, such as {"load": 10}.')
    if isinstance(law, Rows):
        values = law.middles()
    else:
        values = np.array([marginal.values(np.zeros(1))[0] for marginal in marginals_of(law)])
    for key, value in ({} if at is None else at).items():
        if (name := str(key)) not in law.names:
            raise InputError(f"at names {name!r}, which is not among the inputs: {', '.join(law.names)}.")
        number = law.number_of(name, value) if isinstance(law, Rows) else value
        if not isinstance(number, Real) or not np.isfinite(float(number)):
            raise InputError(f"{name!r} cannot be fixed at {value!r}. Give a value that it could take.")
        values[law.names.index(name)] = number
    return values


def costs_of(
    model: Any,
    law: Inputs | Rows,
    sets: Mapping[str, list[int]],
    values: Array,
    budget: int | None,
    random: np.random.Generator,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Freezing:
    """``sets`` holds the positions of the inputs that are fixed together, and they may overlap.

    Under a fitted law, half of the runs go to the laws that other rows might have given.
    """
    if isinstance(law, Rows) or (fit := fit_of(law)) is None:
        return _under_known_law(model, law, sets, values, budget, random, progress, executor)
    least, report = _FEWEST_POINTS * (len(sets) + 2), progress or (lambda done: None)
    if budget is not None and whole_budget(budget) < 2 * LAWS * least:
        raise InputError(
            f"A budget of {budget:,} runs is too small to allow for the fit of the law. "
            f"The least that would do is {2 * LAWS * least:,}."
        )
    half = budget and whole_budget(budget) // 2
    found = _under_known_law(model, law, sets, values, half, random, stage(report, 0, 0.2), executor)
    each, spent = half // LAWS if half else _USUAL_POINTS // 16 * (len(sets) + 2), [found.runs]

    def measure(other: Inputs) -> Array:
        one = _under_known_law(model, other, sets, values, each, np.random.default_rng(0), None, executor)
        spent.append(one.runs)
        return one.costs

    errors = errors_of_fit(law, fit, measure, stage(report, 0.2, 1))
    # A law under which the model fails with an input fixed says nothing of that cost.
    of_fit = np.sqrt(np.nansum(errors**2, axis=0) / np.maximum(np.isfinite(errors).mean(axis=0), 0.1))
    return replace(found, margins=np.hypot(found.margins, of_fit), precision="estimated", runs=sum(spent))


def _under_known_law(
    model: Any,
    law: Inputs | Rows,
    sets: Mapping[str, list[int]],
    values: Array,
    budget: int | None,
    random: np.random.Generator,
    progress: Progress | None,
    executor: Executor | None,
) -> Freezing:
    if isinstance(law, Inputs) and (exact := _closed_form(model, law, sets, values)):
        return exact
    least = _FEWEST_POINTS * (len(sets) + 2)
    if budget is not None and whole_budget(budget) < least:
        raise InputError(
            f"A budget of {budget:,} runs is too small here. The least that would do is {least}."
        )
    size = _USUAL_POINTS if budget is None else int(budget) // (len(sets) + 2)
    points, weights, blocks = _points(law, min(size, _MOST_POINTS), random)
    run = AtPoints(law.on_frames(model), law) if isinstance(law, Rows) else model
    most = min(2 * len(weights) * (len(sets) + 1), int(budget or 2**62))
    runs = Runs(run, law.names, most, progress, executor)
    outputs = again = runs(points)[0]
    if not runs.varies[0]:
        raise InputError(CONSTANT_OUTPUT)
    if not is_formula(model):
        # Every point is run again, since a model may be random in a few runs only.
        runs.compare(outputs[None], (again := runs(points)[0])[None])
    count = min(len(weights), runs.left // (2 * len(sets))) if runs.is_noisy[0] else len(weights)

    def gaps(positions: list[int], before: Array) -> Array:
        frozen = points[:, :count].copy()
        frozen[positions] = values[positions, None]
        with np.errstate(all="ignore"):
            found = runs.standardised(runs.unchecked(frozen))[0] - before[:count]
        return np.where(np.isfinite(found), found, np.nan)

    # A square would include the noise. The product of two gaps whose noise is independent does not.
    squares = np.array(
        [
            gaps(u, outputs) * gaps(u, again) if runs.is_noisy[0] else gaps(u, outputs) ** 2
            for u in sets.values()
        ]
    )
    found = _estimated(tuple(sets), outputs[:count], squares, weights[:count], blocks[:count])
    return replace(_with_doubts(found, squares * weights[:count], scarcity(outputs, weights)), runs=runs.used)


def _points(law: Inputs | Rows, size: int, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """(d, n), with their weights and the independent block that each is in. Any beginning is a fair part."""
    if isinstance(law, Inputs):
        noise = Design(len(law), _REPLICATES, random).draw(power_of_two_within(size // _REPLICATES))
        # Squares weigh most in the tails. Unless those are drawn often, the intervals are too narrow.
        noise = far_noise(
            law, noise.transpose(0, 2, 1).reshape(len(law), -1), width := fitting_width(len(law))
        )
        blocks = np.arange(noise.shape[1]) % _REPLICATES
        return points_from_noise(law, noise), law_over_design(law, noise, width), blocks
    if law.points.shape[1] < _FEWEST_POINTS:
        raise InputError(f"A freezing cost needs at least {_FEWEST_POINTS} complete rows.")
    chosen, chain = random.permutation(law.points.shape[1])[:size], law.chain()
    blocks = np.arange(len(chosen)) % _REPLICATES if chain is None else chain.stretches[chosen]
    return law.points[:, chosen], np.ones(len(chosen)), blocks


def _estimated(
    names: tuple[str, ...], outputs: Array, squares: Array, weights: Array, blocks: Array
) -> Freezing:
    centred = outputs - np.average(outputs, weights=weights)
    terms = weights * np.vstack([np.ones(len(outputs)), centred, centred**2, squares])
    sums = np.array([terms[:, blocks == block].sum(axis=1) for block in np.unique(blocks)])
    totals = np.vstack([sums.sum(axis=0), sums.sum(axis=0) - sums])
    means = totals / totals[:, :1]
    # An event that only one replicate met leaves no variance once that is left out.
    costs = means[:, 3:] / np.maximum(means[:, 2:3] - means[:, 1:2] ** 2, 1e-3 * means[0, 2] + 1e-300)
    return Freezing(names, costs[0], np.linalg.norm(jackknife_deviations(costs[1:]), axis=0), "estimated")


def _with_doubts(found: Freezing, squares: Array, of_variance: Doubt) -> Freezing:
    """Where a few runs carry a cost or the variance, as weighty ones may have been missed."""
    slack, doubts, fragile = of_variance[0], list(of_variance[1]), []
    margins = found.margins * stretch(found.margins)
    for at, (name, cost, row) in enumerate(
        zip(found.names, np.abs(found.costs), np.abs(squares), strict=True)
    ):
        if failed := int(np.isnan(row).sum()):
            doubts.append(
                f"With {name} fixed, the model was not finite in {failed:,} of {len(row):,} runs, so it has "
                "no cost. Do not fix it at that value."
            )
        elif cost:
            effective = effective_count(row / row.max())
            margins[at] += cost * (2 * slack + 2 * slack_for(effective) * (effective < _ENOUGH_RUNS))
            if cost > _NOTICEABLE and effective < _FEW_RUNS:
                fragile.append(name)
    if fragile:
        doubts.append(f"A few runs carry the cost of {listing(fragile)}, so it is rough. Allow more runs.")
    return replace(found, margins=margins, warnings=tuple(doubts))


def _closed_form(model: Any, inputs: Inputs, sets: Mapping[str, list[int]], values: Array) -> Freezing | None:
    """For βᵀx the cost of u is the mean square of β_uᵀ(x_u − values_u)."""
    form = linear_form(model) if isinstance(model, Formula) else None
    if form is None or form.is_exponential or (corr := known_correlation(inputs)) is None:
        return None
    moments = [(law.atoms[0], 0) if is_constant(law) else (law.mean, law.sd) for law in marginals_of(inputs)]
    means, sds = np.array(moments, dtype=float).T
    scaled, shifts = form.beta * np.array([sds, means - values]) / (np.abs(form.beta * sds).max() or 1)
    if (variance := scaled @ corr @ scaled) <= 1e-14:
        raise InputError(CONSTANT_OUTPUT)
    costs = [scaled[u] @ corr[np.ix_(u, u)] @ scaled[u] + shifts[u].sum() ** 2 for u in sets.values()]
    return Freezing(tuple(sets), np.maximum(costs, 0) / variance, np.zeros(len(sets)), "exact")
