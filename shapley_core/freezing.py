"""`freezing_cost`: what is lost if an input is set to a constant."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array, Progress, Seed
from .errors import InputError
from .estimates import Precision, jackknife_deviations
from .inputs.groups import players_of
from .inputs.joint import Inputs, marginals_of, points_from_noise
from .inputs.marginals import is_constant
from .inputs.seeds import generator
from .models.formulas import Formula, formula_for
from .models.formulas.linear_form import linear_form
from .models.runs import CONSTANT_OUTPUT, Runs, whole_budget
from .notation import listing
from .routes.closed_forms import known_correlation
from .routes.designs import Design, fitting_width, power_of_two_within, weights_back
from .routes.diagnostics import output_warnings
from .simulators.rows import AtPoints, Rows, law_of

_USUAL_POINTS, _MOST_POINTS, _FEWEST_POINTS, _REPLICATES = 2**14, 2**17, 32, 16
_REPEATS = 4
# A cost above the first is doubted if it rests on fewer runs than the second.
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
    groups: Mapping[str, Iterable[str]] | None = None,
    budget: int | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Which inputs can be fixed: E (f(x) − f(x with the input at a constant))² / Var Y.

    Under dependence neither a small total index nor a small Shapley effect says that. A cost can exceed 1,
    and costs do not add up, so put inputs that you would fix together into a group. The model is run at
    points that dependent inputs may never take. A doubtful result raises a Python warning.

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
        The most model runs. By default 16,384 for each input or group, and as many again.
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
    if isinstance(model, str):
        model = formula_for(model, law.names)
    values, sets = fixed_values(law, at), players_of(law.names, groups)
    found = costs_of(model, law, sets, values, budget, generator(rng), progress, executor)
    for doubt in found.warnings:
        warnings.warn(doubt, stacklevel=2)
    columns = {
        "cost": found.costs,
        "cost_low": np.maximum(found.costs - found.margins, 0),
        "cost_high": found.costs + found.margins,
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
    """``sets`` holds the positions of the inputs that are fixed together, and they may overlap."""
    if not callable(model):
        raise InputError("The model must be a function, or a formula as a string.")
    if isinstance(law, Inputs) and (exact := _closed_form(model, law, sets, values)):
        return exact
    least = _FEWEST_POINTS * (len(sets) + 2) + _REPEATS
    if budget is not None and whole_budget(budget) < least:
        raise InputError(
            f"A budget of {budget:,} runs is too small here. The least that would do is {least}."
        )
    size = _USUAL_POINTS if budget is None else (int(budget) - _REPEATS) // (len(sets) + 2)
    points, weights = _points(law, min(size, _MOST_POINTS), random)
    run = AtPoints(law.on_frames(model), law) if isinstance(law, Rows) else model
    runs = Runs(run, law.names, points.shape[1] * (len(sets) + 2) + _REPEATS, progress, executor)
    outputs = runs(points)[0]
    if not runs.varies[0]:
        raise InputError(CONSTANT_OUTPUT)
    runs.compare(outputs[None, :_REPEATS], runs(points[:, :_REPEATS]))

    def squared_gaps(positions: list[int]) -> Array:
        frozen = points.copy()
        frozen[positions] = values[positions, None]
        with np.errstate(all="ignore"):
            gaps = (runs.standardised(runs.unchecked(frozen))[0] - outputs) ** 2
        return np.where(np.isfinite(gaps), gaps, np.nan)

    # Two runs of a random model differ even with nothing fixed.
    noise = squared_gaps([]) if runs.is_noisy[0] else 0
    squares = np.array([squared_gaps(positions) for positions in sets.values()])
    found = _estimated(tuple(sets), outputs, squares - noise, weights)
    doubts = [*output_warnings(outputs, weights), *_doubts(found, squares * weights)]
    return replace(found, runs=runs.used, warnings=tuple(doubts))


def _points(law: Inputs | Rows, size: int, random: np.random.Generator) -> tuple[Array, Array]:
    """(d, n), of which every sixteenth belongs to one replicate; and their weights."""
    if isinstance(law, Inputs):
        noise = Design(len(law), _REPLICATES, random).draw(power_of_two_within(size // _REPLICATES))
        # Squares weigh most in the tails. Unless those are drawn often, the intervals are too narrow.
        noise = (width := fitting_width(len(law))) * noise.transpose(0, 2, 1).reshape(len(law), -1)
        return points_from_noise(law, noise), weights_back(noise, width)
    if law.points.shape[1] < _FEWEST_POINTS:
        raise InputError(f"A freezing cost needs at least {_FEWEST_POINTS} complete rows.")
    chosen = random.permutation(law.points.shape[1])[:size]
    return law.points[:, chosen], np.ones(len(chosen))


def _estimated(names: tuple[str, ...], outputs: Array, squares: Array, weights: Array) -> Freezing:
    centred = outputs - np.average(outputs, weights=weights)
    terms = weights * np.vstack([np.ones(len(outputs)), centred, centred**2, squares])
    sums = np.array([terms[:, start::_REPLICATES].sum(axis=1) for start in range(_REPLICATES)])
    totals = np.vstack([sums.sum(axis=0), sums.sum(axis=0) - sums])
    means = totals / totals[:, :1]
    # An event that only one replicate met leaves no variance once that is left out.
    costs = means[:, 3:] / np.maximum(means[:, 2:3] - means[:, 1:2] ** 2, 1e-3 * means[0, 2])
    return Freezing(names, costs[0], np.linalg.norm(jackknife_deviations(costs[1:]), axis=0), "estimated")


def _doubts(found: Freezing, squares: Array) -> list[str]:
    doubts, fragile = [], []
    for name, cost, row in zip(found.names, found.costs, squares, strict=True):
        if failed := int(np.isnan(row).sum()):
            doubts.append(
                f"With {name} fixed, the model was not finite in {failed:,} of {len(row):,} runs, so it has "
                "no cost. Do not fix it at that value."
            )
        elif cost > _NOTICEABLE and (row / row.max()).sum() ** 2 < _FEW_RUNS * ((row / row.max()) ** 2).sum():
            fragile.append(name)
    few = f"A few runs carry the cost of {listing(fragile)}, so it may be far higher than its interval says."
    return doubts + [few] * bool(fragile)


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
