"""`analyze`: check the request, choose a route, and freeze its answer."""

from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from typing import Any, overload

import pandas as pd

from .arrays import Model, Players, Progress, Seed
from .errors import InputError
from .estimates import Estimate, Outcome
from .fitting.rows import MOST_ROWS
from .fitting.stand_in import StandIn
from .fitting.uncertainty import allowing_for_fitted_law
from .inputs.groups import Groups, players_of
from .inputs.joint import Inputs, fit_of
from .inputs.seeds import generator
from .models.by_name import model_for
from .models.constants import constant_players
from .models.event import is_formula
from .models.logbook import Logbook
from .models.runs import whole_budget
from .results.indices import Indices
from .results.outputs import OutputIndices, checked_outputs, results_of
from .routes.choice import AMPLE_RUNS, METHODS, solve
from .routes.closed_forms import CLOSED_FORM, closed_form
from .runs.designs import MAX_RUNS
from .runs.measured import checked_against_rows
from .runs.on_rows import run_on_rows
from .runs.rows import Rows, law_of
from .tables.methods.stages import stage


@overload
def analyze(
    model: Callable[[Any], Any] | str,
    inputs: Inputs | pd.DataFrame,
    *,
    outputs: None = ...,
    method: str = ...,
    budget: int | None = ...,
    groups: Groups | None = ...,
    rng: Seed = ...,
    progress: Progress | None = ...,
    executor: Executor | None = ...,
) -> Indices: ...
@overload
def analyze(
    model: Callable[[Any], Any] | str,
    inputs: Inputs | pd.DataFrame,
    *,
    outputs: Iterable[Hashable],
    method: str = ...,
    budget: int | None = ...,
    groups: Groups | None = ...,
    rng: Seed = ...,
    progress: Progress | None = ...,
    executor: Executor | None = ...,
) -> OutputIndices: ...
def analyze(
    model: Callable[[Any], Any] | str,
    inputs: Inputs | pd.DataFrame,
    *,
    outputs: Iterable[Hashable] | None = None,
    method: str = "auto",
    budget: int | None = None,
    groups: Groups | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Indices | OutputIndices:
    """Shapley effects and Sobol' indices of a model whose inputs may be dependent.

    Parameters
    ----------
    model : callable or str
        Maps an (n, d) array, with columns in the order of ``inputs``, to n outputs; or a formula in the
        inputs' names. A true-or-false output gives the target Shapley effects of that event.
    inputs : Inputs or DataFrame
        The inputs' joint law, or rows drawn from it. Then the model is given DataFrames with the same columns
        and types, and is run on those rows alone. Intervals allow for the error of `Inputs.fit`.
    outputs : list, optional
        The names or times of k outputs, for a model that returns (n, k) or a dictionary with those keys.
        All come from the same runs.
    method : str
        The route to val(u) = Var E[Y | x_u], such as "emulator" or "sampling". docs/methods.md lists them.
        "auto" takes the first that the model bears out.
    budget : int, optional
        The most model runs to spend. The default suits a model that takes microseconds: 2¹⁸ for up to three
        varying inputs, 2²⁰ for up to eight, and 2¹⁹ for more.
        A Dirichlet law or a dependent discrete input gets 2¹⁸. With under 2¹⁸, an emulator may be fitted.
        With up to 16,384, any exception carries the runs made so far as ``finished``, for `analyze_runs`.
    groups : mapping from a group's name to its inputs, optional
        Each group is one player. Other inputs stay single. SALib's list, with a group for each input, is
        taken too.
    rng : int or Generator
        The same seed gives the same result.
    progress : callable, optional
        Called now and then with the fraction of the budget spent. An exception from it stops the work.
    executor : concurrent.futures.Executor, optional
        Runs the model in parallel, at the same points as a serial run.

    Returns
    -------
    Indices
        Or, with ``outputs``, an `OutputIndices`.

    Examples
    --------
    The model ignores b, which gets ρ²/2 for what it tells of a.

    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, GaussianCopula(0.8))
    >>> analyze(lambda x: x[:, 0], inputs).shapley.round(3)
    array([0.68, 0.32])

    References
    ----------
    Owen and Prieur (2017), On Shapley value for measuring importance of dependent inputs.
    """
    names = None if outputs is None else checked_outputs(outputs)
    law, count = law_of(inputs), len(names or [0])
    model, players, random = model_for(model, law.names, names), players_of(law.names, groups), generator(rng)
    positions, report = list(players.values()), progress or (lambda fraction: None)
    budget = None if budget is None else whole_budget(budget)
    is_fitted = isinstance(law, Inputs) and fit_of(law) is not None
    is_counted = budget is not None and not is_formula(model)
    # Under a fitted law the model is needed again. It gets half of an ample budget, or else a stand-in.
    is_ample = is_fitted and is_counted and (budget or 0) >= AMPLE_RUNS
    is_logged = is_counted and (not is_ample if is_fitted else (budget or 0) <= MAX_RUNS)
    with Logbook(partial(_whole_rows, law), names) if is_logged else nullcontext() as logbook:
        if isinstance(law, Rows):
            outcomes = run_on_rows(
                model, law, positions, count, method, budget, random, report, executor, logbook
            )
        elif method not in METHODS:
            raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
        elif (
            method in ("auto", CLOSED_FORM.name)
            and count == 1
            and (exact := closed_form(model, law, positions))
        ):
            outcomes = [exact.with_constants(constant_players(law, positions))]
        else:
            outcomes = solve(
                model,
                law,
                positions,
                random,
                count=count,
                method=method,
                budget=budget // 2 if budget and is_ample else budget,
                progress=stage(report, 0, 0.2) if is_fitted else report,
                executor=executor,
                logbook=logbook,
            )
        if isinstance(law, Inputs) and is_fitted:
            spare = budget // 2 if budget and is_ample else None
            outcomes = _under_fitted_law(
                outcomes, model, law, positions, stage(report, 0.2, 1), spare, executor, logbook
            )
        results = results_of(list(players), outcomes)
        report(1.0)
    return results[0] if names is None else OutputIndices(dict(zip(names, results, strict=True)))


def _under_fitted_law(
    outcomes: list[Outcome],
    model: Model,
    inputs: Inputs,
    players: Players,
    progress: Progress,
    budget: int | None,
    executor: Executor | None,
    logbook: Logbook | None,
) -> list[Outcome]:
    """Allow for the fit's error, and for what the rows show that the law does not."""
    if not (estimates := [one for one in outcomes if isinstance(one, Estimate)]):
        return outcomes
    if logbook is not None:
        points, outputs = logbook.runs()
        threshold = 0.5 if all(one.is_event for one in estimates) else None
        model, executor = StandIn(points.to_numpy().T, outputs.T, progress, threshold), None
    budget = budget and budget - MOST_ROWS
    outcomes = allowing_for_fitted_law(
        outcomes, model, inputs, players, stage(progress, 0, 0.8), budget, executor
    )
    return checked_against_rows(outcomes, model, inputs, players, stage(progress, 0.8, 1))


def _whole_rows(law: Inputs | Rows, logged: pd.DataFrame) -> pd.DataFrame:
    """Runs are logged by their row's number, or without the constants."""
    if isinstance(law, Rows):
        return law.given.iloc[logged.iloc[:, 0].astype(int)]
    return law.sample(len(logged)).assign(**logged)
