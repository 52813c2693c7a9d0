"""Type a formula or bring a program's runs, say what the inputs are, and get their shares."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from shapley_core import Indices, InputError
from shapley_core.studies import variations
from shapley_core.studies.outputs import Program
from shapley_core.studies.study import Study
from shapley_core.views import comparisons, model_views, result_views, why
from shapley_core.views.page import Page

from . import dependence, files, formula, marginals, outputs, program, rho, settings, uploads
from .draft import Draft

_WIDTHS = (1, 1.08)
_MODELS = {"formula": "A formula", "program": "My model is a program"}


def show(page: Page) -> None:
    page.title("Which inputs matter in your own model?")
    left, right = page.columns(_WIDTHS, "study")
    with left:
        question, controls = page.box("question"), page.box()
    with question:
        buttons = page.box()
        with buttons:
            draft = Draft(page, files.start(page))
        draft.menu("Model", "model", _MODELS, "formula", style="buttons", hides_label=True)
        typed, used = ("", program.input_names(draft)) if draft.is_program else formula.show(draft)
    with controls:
        study = _study(draft, typed, used)
    with question:
        runs = None
        if draft.is_program:
            study = program.with_design(draft, study)
            runs = uploads.show(draft, study)
        study = outputs.chosen(draft, study, runs)
    with buttons:
        files.buttons(draft, study)
    page.caption = [study.in_words()]
    with right, page.box("answer"):
        if runs:
            rho.slider(page, study)
        if draft.faults or (draft.is_program and not runs):
            _wait(draft)
            return
        try:
            if runs:
                study = runs.standing_in(study, study.output or runs.usual_output)
                page.caption = [study.in_words()]
            result, independent = _answer(page, study, draft.omissions)
        except InputError as error:
            page.error(error)
            for omission in [*draft.omissions, *study.misspellings()]:
                page.warning(omission)
            return
    with right:
        _views(draft, study, result, independent, runs)


def _study(draft: Draft, typed: str, used: list[str]) -> Study:
    """It is fit to run only if the draft has no faults."""
    tabs = draft.page.tabs([marginals.PART, dependence.PART, settings.GROUPS, settings.SETTINGS])
    with tabs[0]:
        names, laws = marginals.show(draft, used)
    with tabs[1]:
        blocks = rho.form(draft, names, laws)
    with tabs[2]:
        groups = settings.groups(draft, names)
    with tabs[3]:
        return settings.with_settings(draft, Study(typed, laws, blocks, groups))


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


def _answer(page: Page, study: Study, omissions: Sequence[str]) -> tuple[Indices, Indices | None]:
    result = model_views.solve(page, study)
    # As warnings of the result, they go with it into every download.
    result = replace(result, warnings=(*omissions, *result.warnings))
    independent = model_views.solve_independent(page, study) if study.dependence else None
    # Runs made under dependence may say nothing of inputs that are independent.
    independent = None if study.emulated and independent and independent.warnings else independent
    page.caption += result.notes
    result_views.bars(page, result, independent)
    result_views.headline(page, result, independent, study.ignored())
    return result, independent


def _views(
    draft: Draft, study: Study, result: Indices, independent: Indices | None, runs: Program | None
) -> None:
    page = draft.page

    def numbers() -> None:
        model_views.numbers(page, study, result, independent, study.title or "Shapley effects")
        page.remark(f"Dependence: {study.facts()['Dependence']}.")

    strongest = variations.strongest_pair(study)
    first, second = (
        map(list(study.laws).index, strongest[:2]) if strongest else (0, min(len(study.laws) - 1, 1))
    )
    pair = first, second

    def copulas() -> None:
        if not strongest:
            return page.remark(f"Join some inputs under {dependence.PART} to compare the copulas.")
        return comparisons.across_copulas(page, study, pair, strongest[2])

    def with_subsets() -> Indices:
        return model_views.with_subsets(page, study, result)

    def event() -> None:
        model_views.event(page, study, None, model_views.solve(page, replace(study, threshold=None)))

    own = {"fit": ("Fit", partial(program.fit, page, study))} if runs else {}
    if len(outputs.names(study, runs)) > 1:
        own["outputs"] = ("Outputs", partial(outputs.compared, draft, study, runs))
    result_views.open_one(
        page,
        {
            **own,
            "numbers": ("Numbers", numbers),
            "why": ("Why", lambda: why.show(page, study, pair, {})),
            "rho": ("Against ρ", lambda: comparisons.against(page, study, variations.correlation(study))),
            "copulas": ("Copulas", copulas),
            "beta": (
                "Against a number",
                lambda: comparisons.against_one_of(page, study, "Number", variations.numbers(study)),
            ),
            "freezing": ("Freezing", lambda: model_views.freezing(page, study, result)),
            "cloud": ("Cloud", lambda: model_views.cloud(page, study, pair, {})),
            "subsets": ("Subsets", lambda: result_views.origins(page, with_subsets())),
            "pairs": ("Pairs", lambda: result_views.interactions(page, with_subsets())),
            "proportional": ("Proportional", lambda: result_views.proportional(page, with_subsets())),
            "event": ("Event", event),
            "convergence": ("Convergence", lambda: model_views.errors(page, study)),
        },
    )
