"""A study whose law was fitted: its answer beside that of its rows, and the check of the fit."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..inputs.fit import Measurements
from ..inputs.joint import marginals_of
from ..models.runs import NotFiniteError
from ..plots import shares
from ..plots.measured import MOST_POINTS, columns_against_laws, measured_and_fitted
from ..reporting import fitted as words
from ..reporting.provenance import ESTIMATED
from ..results.indices import Indices, fitted_rows, half_widths
from ..routes.diagnostics import HEAVY_TAILS
from ..runs.measured import ROWS_DIFFER
from ..studies import variations
from ..studies.study import Study
from . import model_views, result_views
from .page import Page

ON_LAW, ON_ROWS = "The fitted law", "The rows as the law"
AS_KNOWN = "This view takes the fitted law as known, so its numbers leave out how unsure the fit is."
_ROWS_LEAD = "These are the shares with the rows themselves as the law"
_NO_ROWS = "The rows that this law was fitted to would give an answer of their own, but they are not here."
_WAY_ON = "For ρ to move them, or a link to show them, define the formula there too, as max(…, 0) may."


@dataclass(frozen=True)
class Answers:
    """The answer that leads, and any other with its title."""

    leading: Indices
    other: Indices | None = None
    title: str = ""


def answers(page: Page, study: Study, height: int) -> Answers:
    """The rows lead where the fitted law fails, or where it is meant to agree with them and does not."""
    measured = study.fit.measured if study.fit and not study.emulated else None
    try:
        on_law = _with_bars_meanwhile(page, study, height)
    except NotFiniteError as failure:
        if measured is None:
            raise NotFiniteError(f"{failure} {_NO_ROWS}") from None
        try:
            on_rows = _on_rows(page, study)
        except NotFiniteError:
            raise failure from None  # It names the inputs' values, and not just a row.
        causes = words.impossible_points(measured, study.inputs()) or [str(failure)]
        why = (
            f"{_ROWS_LEAD}, because the law makes points that the formula cannot take. {causes[0]} {_WAY_ON}"
        )
        return Answers(replace(on_rows, warnings=(why, *on_rows.warnings)))
    if measured is None:
        return Answers(on_law)
    try:
        on_rows = _on_rows(page, study)
    except InputError:  # The law's own answer says so, if it is meant to agree with them.
        return Answers(on_law)
    if cause := _fault_of(on_law, on_rows):
        why = f"{_ROWS_LEAD}, because {cause}"
        return Answers(replace(on_rows, warnings=(why, *on_rows.warnings)), on_law, ON_LAW)
    notes = [words.beside_the_rows(on_law, on_rows), *words.impossible_points(measured, study.inputs())]
    if study.is_what_if:
        notes[0] = f"The dependence is no longer the fitted one. {notes[0]}"
    return Answers(replace(on_law, notes=(*notes, *on_law.notes)), on_rows, ON_ROWS)


def is_from_the_rows(study: Study | None, result: Indices | None) -> bool:
    """Whether the rows took the lead from the study's fitted law."""
    return bool(study and study.fit and result and not fitted_rows(result))


def _fault_of(on_law: Indices, on_rows: Indices) -> str:
    if HEAVY_TAILS in on_law.warnings and HEAVY_TAILS not in on_rows.warnings:
        return "the fitted law reaches points, beyond the rows, at which the formula is extreme."
    if ROWS_DIFFER in on_law.warnings:
        return f"the fitted law misses something in them. {words.largest_difference(on_law, on_rows)}"
    return ""


def _on_rows(page: Page, study: Study) -> Indices:
    return model_views.solve(page, replace(study, on_rows=True), "Computing on the rows")


def _with_bars_meanwhile(page: Page, study: Study, height: int) -> Indices:
    """The shares take a moment and their intervals some seconds, so the bars follow a drag without them."""
    known, place = model_views.solve(page, study.as_known()), page.box()
    with place:
        result_views.bars(page, known, height=height)
        page.sentence("Finding how far other rows would move these shares.", ESTIMATED)
    try:
        return model_views.solve(page, study, "Refitting the law", draw_so_far=lambda: None)
    finally:
        page.discard(place)


def compared(page: Page, study: Study) -> None:
    on_rows, on_law = _on_rows(page, study), model_views.solve(page, study)
    series = {ON_LAW: on_law.shapley, ON_ROWS: on_rows.shapley}
    margins = [half_widths(one, "shapley") for one in (on_law, on_rows)]
    figure = shares.compared_bars(
        on_law.names, series, margins=margins, height=result_views.HEIGHT, title="Shapley effect"
    )
    page.chart("law-or-rows", figure, "Shapley effects under the fitted law, and with the rows as the law")
    say = words.largest_difference if ROWS_DIFFER in on_law.warnings else words.beside_the_rows
    page.sentence(say(on_law, on_rows), ESTIMATED)


def check(page: Page, study: Study, measured: Measurements) -> None:
    """Each column against its law, and a pair's measured cloud beside the fitted one."""
    inputs = study.inputs()
    names = [name for name in inputs.names if name in measured.columns]
    if not names:
        raise InputError("None of the measured columns varies here.")
    laws = dict(zip(inputs.names, marginals_of(inputs), strict=True))
    positions = {name: inputs.names.index(name) for name in names}
    figure = columns_against_laws({name: measured.columns[name] for name in names}, laws, positions)
    page.chart("columns", figure, "Each column's histogram, against its law")
    page.sentence(words.columns_summary(measured, inputs), ESTIMATED)
    if len(names) < 2:
        return
    strongest = variations.strongest_pair(study)
    usual = strongest[:2] if strongest and set(strongest[:2]) <= set(names) else names[:2]
    controls, place = page.columns([1, 3.4])
    with controls:
        across = names[result_views.pick_input(page, "Across", "x", names, names.index(usual[0]))]
        up = names[result_views.pick_input(page, "Up", "y", names, names.index(usual[1]))]
    cloud = np.array([measured.columns[across], measured.columns[up]])
    drawn = inputs.sample(min(len(measured), MOST_POINTS))[[across, up]].to_numpy().T
    with place:
        figure = measured_and_fitted((across, up), cloud, drawn, height=210)
        page.chart("measured-and-fitted", figure, "Two inputs in the rows, and as the law draws them")
    page.sentence(words.pair_summary((across, up), cloud, inputs), ESTIMATED)
