"""Indices when rows are the law: the output on every row, from the model or an emulator, read as a table."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, Players, Progress
from ..errors import InputError
from ..estimates import Estimate, Outcome
from ..models.logbook import Logbook
from ..models.runs import Runs
from ..routes.diagnostics import POOR_FIT, scarcity
from ..routes.fit_error import allowing_for_fit, with_scatter_note
from ..routes.on_emulator import NAME
from ..surrogates.emulator.emulator import least_runs
from ..tables import doubts
from ..tables.methods.chains import plan_for
from ..tables.methods.choice import TABLE_METHODS, choose
from ..tables.methods.stages import stage
from ..tables.outputs import Output
from ..tables.sample import sample_of
from .designs import spread_rows
from .emulated import among_constants, draws_of, require_variation
from .fitting import emulate
from .matching import Finished
from .rows import AtRows, Rows, distinct

METHODS = ("auto", NAME, *TABLE_METHODS)
# More rows than this add little but time.
_MOST_ROWS = 100_000
# With a larger budget, that many rows tell more than an emulator would add.
_MOST_EMULATED, _USUAL_EMULATED = 4096, 512


def run_on_rows(
    model: Any,
    rows: Rows,
    players: Players,
    count: int,
    method: str,
    budget: int | None,
    random: np.random.Generator,
    progress: Progress,
    executor: Executor | None,
    logbook: Logbook | None,
) -> list[Outcome]:
    """`analyze` for a DataFrame. The model is run once at most on each distinct row, and on nothing else."""
    if method not in METHODS:
        raise InputError(
            f"With rows as the inputs there is no method {method!r}. Choose from {', '.join(METHODS)}."
        )
    firsts, sets = distinct(rows.points)
    usual = _USUAL_EMULATED if method == NAME else _MOST_ROWS
    size = min(len(firsts), usual if budget is None else max(budget, 0))
    is_emulated = method == NAME or (method == "auto" and size < len(firsts) and size <= _MOST_EMULATED)
    chosen = spread_rows(rows, min(size, _MOST_EMULATED), random) if is_emulated else firsts[:size]
    if size < min(len(firsts), least := least_runs(len(rows))):
        raise InputError(f"A budget of {size:,} runs is too small here. The least that would do is {least}.")
    at_rows, places = AtRows(rows.on_frames(model), rows.given, count), rows.places[chosen][None]
    runs = Runs(
        at_rows, ("row",), len(chosen), stage(progress, 0, 0.3), executor, count=count, logbook=logbook
    )
    outputs = runs.unchecked(places, may_fail=False)
    runs.checked(outputs, places)
    if is_emulated:
        finished = Finished(rows.points[:, chosen], outputs, rows.points[:, :0], None, [])
        return from_runs(finished, rows, players, random, stage(progress, 0.3, 1))
    kept = np.flatnonzero(sets < size)
    notes = []
    if size < len(firsts):
        notes.append(f"The model was run on {size:,} of the {len(firsts):,} different rows.")
    return _tabled(
        rows, kept, outputs[:, sets[kept]], players, method, random, stage(progress, 0.3, 1), notes
    )


def from_runs(
    finished: Finished,
    rows: Rows,
    players: Players,
    random: np.random.Generator,
    progress: Progress,
) -> list[Outcome]:
    """`analyze_runs` for a DataFrame."""
    count, kept = finished.points.shape[1], np.arange(min(rows.points.shape[1], _MOST_ROWS))
    sets = distinct(np.hstack([finished.points, rows.points[:, kept]]))[1]
    if sets[:count].max() == count - 1 == sets.max():  # Every row was run once, so nothing need be predicted.
        outputs = finished.outputs[:, sets[count:]]
        return _tabled(rows, kept, outputs, players, "auto", random, progress, finished.notes)
    emulated, draws, estimates = emulate(finished, rows, stage(progress, 0, 0.3)), draws_of(rows), []
    emulator, coordinates = emulated.under(draws), emulated.in_coordinates(rows.names, players)
    predictions = emulator(rows.coordinates(rows.points[:, kept]))
    for output, predicted in enumerate(predictions):
        part = stage(stage(progress, 0.3, 1), output / len(predictions), (output + 1) / len(predictions))
        found = _estimate(rows, kept, predicted, players, "auto", random, part)
        allowed = allowing_for_fit(emulator, coordinates, output, found).warned(*found.warnings)
        if allowed.unexplained > found.unexplained + 1e-9:
            allowed = with_scatter_note(allowed, emulator, output)
        estimates.append(replace(allowed, notes=[*allowed.notes, f"It predicted {len(kept):,} rows."]))
    return emulated.finished(estimates, emulator, draws, coordinates)


def _tabled(
    rows: Rows,
    kept: Array,
    outputs: Array,
    players: Players,
    method: str,
    random: np.random.Generator,
    progress: Progress,
    notes: list[str],
) -> list[Outcome]:
    moving, estimates = require_variation(outputs), []
    runs = len(distinct(rows.points[:, kept])[0])
    for done, values in enumerate(outputs[moving]):
        part = stage(progress, done / moving.sum(), (done + 1) / moving.sum())
        found = _estimate(rows, kept, values, players, method, random, part)
        if found.precision != "exact":
            found = found.allowing(scarcity(values))
        estimates.append(replace(found, evaluations=runs).noted(*notes))
    return among_constants(estimates, moving)


def _estimate(
    rows: Rows,
    kept: Array,
    values: Array,
    players: Players,
    method: str,
    random: np.random.Generator,
    progress: Progress,
) -> Estimate:
    given_order = np.argsort(rows.places[kept])
    kept, values = kept[given_order], values[given_order]
    columns = {
        f"x{position}": pd.Categorical(row.astype(int)) if name in rows.levels else row
        for position, (name, row) in enumerate(zip(rows.names, rows.points[:, kept], strict=True))
    }
    sample = sample_of(pd.DataFrame(columns), Output("y", pd.Series(values), ()), list(columns), None, random)
    named = [replace(column, name=name) for column, name in zip(sample.columns, rows.names, strict=True)]
    sample, notes = replace(sample, columns=named), list(rows.notes)
    if method == "auto":
        method, reason = choose(sample, players, weighted=False)
        notes.append(reason)
    chosen = TABLE_METHODS[method]
    plan = plan_for(len(players), chosen.most_players, random)
    table, warnings = chosen.values(sample, players, plan, random, progress)
    found = plan.estimate(method, chosen.precision, table, sample.variance, warnings)
    missed = found.unexplained
    # A model has no noise, so what the regression leaves unexplained belongs to some input after all.
    found = found.widened(max(missed - table.slack, 0)).warned(*rows.warnings)
    if chosen.precision != "exact":
        found = doubts.of_rare_values(sample, players, found)
        found = doubts.of_chain(sample, found).allowing(doubts.few_rows(sample))
    if missed > POOR_FIT:
        found = found.warned(
            f"A regression on the rows misses {missed:.0%} of the model's variance, so the shares may be too "
            "low by that much in all. The model may be random, or too rough for so few rows."
        )
    return replace(found, mean=float(values.mean())).noted(*notes, *plan.notes())
