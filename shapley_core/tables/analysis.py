"""`analyze_table`: check the request, choose a method, and freeze its answer."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ..arrays import Progress, Seed
from ..errors import InputError
from ..inputs.groups import listed_names, players_of
from ..inputs.seeds import generator
from ..results.indices import Indices, build_indices
from .methods.chains import plan_for
from .methods.choice import METHODS, TABLE_METHODS, choose
from .sample import Sample, sample_of
from .selection import chosen_inputs, column_name, with_text_names


def analyze_table(
    frame: pd.DataFrame,
    output: str,
    *,
    inputs: Iterable[str] | None = None,
    weights: str | None = None,
    groups: Mapping[str, Iterable[str]] | None = None,
    method: str = "auto",
    rng: Seed = 0,
    progress: Progress | None = None,
) -> Indices:
    """Shapley effects and Sobol' indices from the rows of a table, with no model to run.

    The shares and ``unexplained`` add up to 1. Rows with a missing cell are left out, and ``notes`` says so.

    Parameters
    ----------
    frame : DataFrame
        One row an observation.
    output : str
        A column of numbers, or of two categories.
    inputs : list of str, optional
        Columns of numbers or text. By default all others but ids, names, row numbers and mostly empty ones.
    weights : str, optional
        A column of row weights. Only their proportions matter.
    groups : mapping from a group's name to its columns, optional
        Each group is one player. Other inputs stay single.
    method : {"auto", "exact", "linear", "flexible"}
        "exact" takes the rows as the whole population, "linear" is LMG, and "flexible" learns curves and
        interactions. "auto" chooses, and gives its reason in ``notes``.
    rng : int or Generator
        Deals the rows into folds. The same seed gives the same result, whatever their order.
    progress : callable, optional
        Called now and then with the fraction done. An exception from it stops the work.

    Returns
    -------
    Indices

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
    output = column_name(frame, output)
    if weights is not None:
        if not np.isscalar(weights):
            raise InputError("Give weights as the name of a column of the table.")
        if (weights := column_name(frame, weights)) == output:
            raise InputError(f"{output!r} cannot be both the output and the weights.")
    if isinstance(groups, Mapping):
        groups = {group: [str(name) for name in listed_names(listed)] for group, listed in groups.items()}
    grouped = [name for listed in groups.values() for name in listed] if isinstance(groups, Mapping) else []
    names, notes = chosen_inputs(frame, inputs, [output, *([] if weights is None else [weights])], grouped)
    players = players_of(names, groups)
    positions = list(players.values())
    report(0.0)
    sample = sample_of(frame, output, names, weights, random)
    if method == "auto":
        method, reason = choose(sample, weighted=weights is not None)
        notes.insert(0, reason)
    chosen = TABLE_METHODS[method]
    plan = plan_for(len(players), chosen.most_players, random)
    found, warnings = chosen.values(sample, positions, plan, random, report)
    if chosen.precision != "exact":
        warnings += _sampling_warnings(sample)
        if copies := sample.table_rows - len(sample):
            notes.append(f"Rows that are copies of others: {copies:,}. They add weight, but no evidence.")
    estimate, unexplained = plan.estimate(method, chosen.precision, found, sample.variance, warnings)
    report(1.0)
    notes += [*frame.attrs.get("reading_notes", ()), *sample.notes, *plan.notes()]
    return build_indices(
        list(players), estimate, evaluations=sample.table_rows, unexplained=unexplained, notes=notes
    )


def _sampling_warnings(sample: Sample) -> list[str]:
    if (rows := sample.effective_rows) < 30:
        return [f"The table holds only {rows:.0f} rows' worth of evidence, so the intervals are rough."]
    few = min(5, len(sample) // 50)
    carried = np.sort(sample.weights * sample.output**2)[len(sample) - few :].sum() / len(sample)
    if carried > 1 / 3:
        return [
            f"{carried:.0%} of the variance comes from just {few} of the rows, so neither the shares nor "
            "their intervals can be trusted. Check those rows, or analyse the output's logarithm."
        ]
    return []
