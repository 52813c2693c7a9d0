"""`analyze_table`: check the request, choose a method, and freeze its answer."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import overload

import numpy as np
import pandas as pd

from ..arrays import Players, Progress, Seed
from ..errors import InputError
from ..estimates import Estimate, Outcome
from ..inputs.groups import listed_names, players_of
from ..inputs.seeds import generator
from ..results.indices import Indices
from ..results.outputs import OutputIndices, checked_outputs, results_of
from . import doubts
from .methods.chains import plan_for
from .methods.choice import METHODS, TABLE_METHODS, choose
from .methods.stages import stage
from .outputs import output_of
from .sample import ConstantColumnError, Sample, sample_of
from .selection import chosen_inputs, column_name, with_text_names


@overload
def analyze_table(
    frame: pd.DataFrame,
    output: str,
    *,
    inputs: Iterable[str] | None = ...,
    weights: str | None = ...,
    groups: Mapping[str, Iterable[str]] | None = ...,
    method: str = ...,
    rng: Seed = ...,
    progress: Progress | None = ...,
) -> Indices: ...
@overload
def analyze_table(
    frame: pd.DataFrame,
    output: list[str],
    *,
    inputs: Iterable[str] | None = ...,
    weights: str | None = ...,
    groups: Mapping[str, Iterable[str]] | None = ...,
    method: str = ...,
    rng: Seed = ...,
    progress: Progress | None = ...,
) -> OutputIndices: ...
def analyze_table(
    frame: pd.DataFrame,
    output: str | list[str],
    *,
    inputs: Iterable[str] | None = None,
    weights: str | None = None,
    groups: Mapping[str, Iterable[str]] | None = None,
    method: str = "auto",
    rng: Seed = 0,
    progress: Progress | None = None,
) -> Indices | OutputIndices:
    """Shapley effects and Sobol' indices from the rows of a table, with no model to run.

    The shares and ``unexplained`` add up to 1. ``notes`` says which rows and columns were left out.

    Parameters
    ----------
    frame : DataFrame
        One row an observation.
    output : str or list of str
        A column of numbers or of two categories, or a formula of columns such as "log(price / area)".
    inputs : list of str, optional
        Columns of numbers or text. By default all others but ids, bookkeeping and mostly empty ones.
    weights : str, optional
        A column of row weights. Only their proportions matter.
    groups : mapping from a group's name to its columns, optional
        Each group is one player. Other inputs stay single.
    method : {"auto", "exact", "means", "linear", "flexible"}
        "exact" takes the rows as the whole population, and "means" as a sample of discrete inputs. "linear"
        is LMG, and "flexible" learns curves and interactions. "auto" gives its reason in ``notes``.
    rng : int or Generator
        Deals the rows into folds. The same seed gives the same result, whatever their order.
    progress : callable, optional
        Called now and then with the fraction done. An exception from it stops the work.

    Returns
    -------
    Indices
        Or, for a list of outputs, an `OutputIndices`.

    Examples
    --------
    >>> turtles = pd.DataFrame({"male": [0, 1, 0], "eggs": [0, 0, 1], "kg": [0, 4, 1], "p": [0.5, 0.3, 0.2]})
    >>> analyze_table(turtles, "kg", weights="p").shapley.round(3)
    array([0.97, 0.03])
    """
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    random, report = generator(rng), progress or (lambda fraction: None)
    frame = with_text_names(frame)
    is_listed = isinstance(output, list | pd.Index | np.ndarray) or (
        isinstance(output, tuple) and str(output) not in frame.columns
    )
    wanted: list[Hashable] = checked_outputs(output) if is_listed else [str(output)]
    outcomes: list[Outcome] = []
    try:
        outputs = [output_of(frame, one) for one in wanted]
        taken = [one.name for one in outputs]
        if weights is not None:
            if not np.isscalar(weights):
                raise InputError("Give weights as the name of a column of the table.")
            if (weights := column_name(frame, weights)) in taken:
                raise InputError(f"{weights!r} cannot be both the output and the weights.")
            taken.append(weights)
        if isinstance(groups, Mapping):
            groups = {group: [str(name) for name in listed_names(listed)] for group, listed in groups.items()}
        grouped = (
            [name for listed in groups.values() for name in listed] if isinstance(groups, Mapping) else []
        )
        sources = [name for one in outputs for name in one.sources]
        names, notes = chosen_inputs(frame, inputs, taken, sources, grouped)
        players = players_of(names, groups)
        notes += frame.attrs.get("reading_notes", ())
        for done, one in enumerate(outputs):
            report(done / len(outputs))
            own = generator(rng) if isinstance(rng, int) else random  # As if it were asked for alone.
            try:
                sample = sample_of(frame, one, names, weights, own)
            except ConstantColumnError as refusal:
                outcomes.append(refusal)
                continue
            part = stage(report, done / len(outputs), (done + 1) / len(outputs))
            outcomes.append(
                _analysed(sample, list(players.values()), method, weights is not None, notes, own, part)
            )
        results = dict(zip(wanted, results_of(list(players), outcomes), strict=True))
    except InputError as error:
        raise InputError(f"{error} {frame.attrs.get('other_sheets', '')}".strip()) from None
    report(1.0)
    return OutputIndices(results) if is_listed else results[wanted[0]]


def _analysed(
    sample: Sample,
    positions: Players,
    method: str,
    is_weighted: bool,
    notes: list[str],
    random: np.random.Generator,
    report: Progress,
) -> Estimate:
    positions = sample.columns_of(positions)
    if method == "auto":
        method, reason = choose(sample, positions, is_weighted)
        notes = [reason, *notes]
    chosen = TABLE_METHODS[method]
    plan = plan_for(len(positions), chosen.most_players, random)
    found, warnings = chosen.values(sample, positions, plan, random, report)
    estimate = plan.estimate(method, chosen.precision, found, sample.variance, warnings)
    estimate = estimate.warned(*sample.warnings, *doubts.one_at_a_time(sample))
    notes = [*notes, *sample.notes]
    if chosen.precision != "exact":
        remarks, misfit = doubts.of_clusters(sample, estimate.unexplained)
        notes += remarks
        computed = doubts.computed_from(sample, positions, estimate.shares[0])
        lost = doubts.lost_in_cancellation(sample, 1 - estimate.unexplained)
        estimate = doubts.of_rare_values(sample, positions, estimate)
        estimate = doubts.of_chain(sample, estimate).allowing(doubts.few_rows(sample), misfit, lost)
        estimate = estimate.warned(*computed)
        if copies := sample.table_rows - len(sample):
            notes.append(f"Rows that are copies of others: {copies:,}. They add weight, but no evidence.")
    return replace(estimate, evaluations=sample.table_rows).noted(*notes, *plan.notes())
