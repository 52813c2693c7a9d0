"""Type a formula or bring a program's runs, say what the inputs are, and get their shares."""

from dataclasses import replace
from functools import partial

from shapley_core import InputError
from shapley_core.studies.outputs import Program
from shapley_core.studies.study import Study
from shapley_core.views import fitted, sliders, study_views
from shapley_core.views.page import Page
from shapley_core.views.sliders import Moved
from shapley_core.views.tree import Box

from . import dependence, drags, files, fit, formula, marginals, outputs, program, settings, uploads
from .draft import Draft

_WIDTHS, _PRESENTED_WIDTHS = (1, 1.08), (1, 2.3)
_MODELS = {"formula": "A formula", "program": "My model is a program"}


def show(page: Page) -> None:
    page.title("Which inputs matter in your own model?")
    banner = page.box()
    left, right = page.columns(_PRESENTED_WIDTHS if page.is_presenting else _WIDTHS, "study")
    with left, page.box("question"):
        buttons, source, typeset, knobs, choices = (page.box() for _ in range(5))
    with left:
        forms = page.box()
    with buttons:
        draft = Draft(page, files.start(page))
    with knobs:
        drags.write_numbers(draft)
    with source:
        draft.menu("Model", "model", _MODELS, "formula", style="buttons", hides_label=True)
        typed, used = (
            ("", program.input_names(draft))
            if draft.is_program
            else formula.show(draft, banner if page.is_presenting else typeset)
        )
    with forms:
        study = _study(draft, typed, used)
    runs = None
    if draft.is_program:
        with source:
            study = program.with_design(draft, study)
            runs = uploads.show(draft, study)
    with choices:
        study = outputs.chosen(draft, study, runs)
    with right:
        answer = page.box("answer")
    moved = _sliders(draft, study, runs, answer if runs and not page.is_presenting else knobs)
    with buttons:
        files.buttons(draft, moved.study)
    if page.is_presenting:
        page.title(study.title or page.heading["text"])
        for box in (buttons, source, forms):
            box.nodes.clear()
    _answer(draft, moved, runs, answer, right)


def _sliders(draft: Draft, study: Study, runs: Program | None, place: Box) -> Moved:
    """A program has none until its runs are in."""
    with place:
        moved = sliders.show(draft.page, study)
    if draft.is_program and not runs:
        place.nodes.clear()
    return moved


def _answer(draft: Draft, moved: Moved, runs: Program | None, place: Box, under: Box) -> None:
    page, study = draft.page, moved.study.varying()
    page.caption = [study.in_words()]
    with place:
        if draft.faults or (draft.is_program and not runs):
            _wait(draft)
            if study.fit and study.fit.measured and set(draft.faults) <= {formula.PART}:
                fitted.check(page, study, study.fit.measured)
            return
        if runs:
            try:
                study = runs.standing_in(study, study.output or runs.usual_output)
            except InputError as error:
                page.error(error)
                return
            page.caption = [study.in_words()]
            moved = _standing_in(moved, study)
        else:
            page.study = moved.study
        result, independent = study_views.answer(page, study, draft.omissions)
    if result is None and not moved.parameters:
        return
    own: study_views.Views = {"fit": ("Fit", partial(program.fit, page, study))} if runs else {}
    if len(outputs.names(study, runs)) > 1:
        own["outputs"] = ("Outputs", partial(outputs.compared, draft, study, runs))
    with under:
        study_views.open_one(page, moved, own | study_views.own_views(page, moved, result, independent))


def _standing_in(moved: Moved, study: Study) -> Moved:
    """The curve against ρ is the emulator's too."""
    if (rho := moved.correlation) is None:
        return replace(moved, study=study)
    return Moved(
        study, [], replace(rho, vary=lambda value: replace(study, dependence=rho.vary(value).dependence))
    )


def _study(draft: Draft, typed: str, used: list[str]) -> Study:
    """It is fit to run only if the draft has no faults."""
    tabs = draft.page.tabs([marginals.PART, dependence.PART, settings.GROUPS, settings.SETTINGS])
    with tabs[0]:
        origin = draft.page.box("origin")
        with origin:
            used = fit.write_fit(draft, used)
        names, laws = marginals.show(draft, used)
    with tabs[1]:
        blocks = drags.dependence_form(draft, names, laws)
    with tabs[2]:
        groups = settings.groups(draft, names)
    with tabs[3]:
        study = settings.with_settings(draft, Study(typed, laws, blocks, groups))
    with origin:
        return fit.with_fit(draft, study)


def _wait(draft: Draft) -> None:
    """A fault may be under a tab that is closed, so say where it is."""
    page = draft.page
    part, fault = next(iter(draft.faults.items()), ("", None))
    if not fault:
        page.sentence(
            "Give the inputs their laws, download the design, and run your program on each row of it. "
            "Then upload the results: the column run, and a column for each output."
        )
    elif part == formula.PART and not draft.get("formula").strip():
        page.sentence(str(fault))
    elif part in (formula.PART, program.PART):
        page.sentence(f"The shares come back when the {'list' if draft.is_program else 'formula'} is mended.")
    else:
        page.warning(f"The shares come back when this is mended, under {part}.\n{fault}")
