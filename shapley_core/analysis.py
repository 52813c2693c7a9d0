"""`analyze`: check the request, choose a route, and freeze its answer."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any, overload

import pandas as pd

from .arrays import Model, Progress, Seed
from .errors import InputError
from .estimates import Estimate
from .inputs.groups import players_of
from .inputs.joint import Inputs
from .inputs.seeds import generator
from .models.event import Event
from .models.formulas import Formula, formula_for
from .models.runs import ConstantOutputError, Runs, whole_budget
from .results.indices import Indices, build_indices
from .results.outputs import OutputIndices, checked_outputs
from .routes.cancellation import refuse_if_cancelled
from .routes.choice import METHODS, default_budget, estimate
from .routes.closed_forms import CLOSED_FORM, closed_form
from .routes.diagnostics import noise_note
from .routes.emulator.integration import q2_note
from .routes.emulator.route import ROUTE as EMULATOR
from .simulators.on_rows import run_on_rows
from .simulators.rows import Rows, law_of


@overload
def analyze(
    model: Callable[[Any], Any] | str,
    inputs: Inputs | pd.DataFrame,
    *,
    outputs: None = ...,
    method: str = ...,
    budget: int | None = ...,
    groups: Mapping[str, Iterable[str]] | None = ...,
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
    groups: Mapping[str, Iterable[str]] | None = ...,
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
    groups: Mapping[str, Iterable[str]] | None = None,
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
        and types, and is run on those rows alone.
    outputs : list, optional
        The names or times of k outputs, for a model that returns (n, k). All come from the same runs.
    method : str
        The route to val(u) = Var E[Y | x_u], such as "emulator" or "sampling". docs/methods.md lists them.
        "auto" tries the model out and chooses.
    budget : int, optional
        The most model runs to spend. The default suits a model that takes microseconds.
    groups : mapping from a group's name to its inputs, optional
        Each group is one player. Other inputs stay single.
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
    if isinstance(model, str):
        model = formula_for(model, law.names, names)
    if isinstance(law, Rows):
        players, report = players_of(law.names, groups), progress or (lambda fraction: None)
        budget = None if budget is None else whole_budget(budget)
        results = run_on_rows(model, law, players, count, method, budget, generator(rng), report, executor)
        report(1.0)
    else:
        results = analyze_outputs(model, law, count, method, budget, groups, rng, progress, executor)
    return results[0] if names is None else OutputIndices(dict(zip(names, results, strict=True)))


def analyze_outputs(
    model: Model | str,
    inputs: Inputs,
    count: int,
    method: str,
    budget: int | None,
    groups: Mapping[str, Iterable[str]] | None,
    rng: Seed,
    progress: Progress | None,
    executor: Executor | None = None,
    *,
    is_hurried: bool = False,
) -> list[Indices]:
    """`analyze`, for ``count`` outputs. In a hurry, or with a default budget, it waits for no emulator."""
    if isinstance(model, str):
        model = formula_for(model, inputs.names)
    if not callable(model):
        raise InputError("The model must be a function of an (n, d) array, or a formula as a string.")
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    players = players_of(inputs.names, groups)
    positions = list(players.values())
    is_default = budget is None
    if budget is None:
        budget = default_budget(inputs, positions)
    random = generator(rng)
    is_formula = isinstance(model.model if isinstance(model, Event) else model, Formula)
    runs = Runs(
        model,
        inputs.names,
        whole_budget(budget),
        progress,
        executor,
        count=count,
        is_default=is_default,
        may_be_random=not is_formula,
    )
    exact = (
        closed_form(model, inputs, positions) if method in ("auto", CLOSED_FORM.name) and count == 1 else None
    )
    if exact is not None:
        results = [build_indices(list(players), exact)]
    else:
        found = estimate(method, runs, inputs, positions, random, is_hurried=is_hurried or is_default)
        try:
            results = _frozen(list(players), found, runs)
        except ConstantOutputError:
            refuse_if_cancelled(model, inputs, 0)  # Its message gives the cause.
            raise
        refuse_if_cancelled(model, inputs, results[0].variance)
    if progress is not None:
        progress(1.0)
    return results


def _frozen(names: list[str], estimates: list[Estimate], runs: Runs) -> list[Indices]:
    """An output without an answer, such as a series at its start, is no reason to refuse the others."""
    results, refusals = [], []
    for output, found in enumerate(estimates):
        try:
            found = runs.in_units(output, found)
        except InputError as refusal:
            refusals.append(refusal)
            undefined = Estimate.undefined(found.method, len(names))
            results.append(build_indices(names, undefined, evaluations=runs.used, notes=[str(refusal)]))
            continue
        notes, noise = [], 1 - found.shares[0].sum()
        if is_random := noise > 1e-9:
            notes.append(noise_note(noise))
        if found.method == EMULATOR.name:
            notes.append(q2_note(found.q2 or 0))
        results.append(
            build_indices(
                names,
                found,
                evaluations=runs.used,
                unexplained=noise * is_random,
                notes=notes,
                is_event=bool(runs.is_event[output]),
            )
        )
    if len(refusals) == len(results):
        raise refusals[0]
    return results
