"""Type a formula or bring a program's runs, say what the inputs are, and get their shares."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from shapley_core import Indices, InputError
from shapley_core.studies import variations
from shapley_core.studies.outputs import Program
from shapley_core.studies.study import Study

from ..parts import caption, comparisons, frame, model_views, scene, text, views, why
from ..parts.scene import st
from . import dependence, files, formula, marginals, outputs, program, settings
from .draft import Draft

_STYLE = (Path(__file__).parent / "style.css").read_text("utf-8")
_WIDTHS = (1, 1.08)
_MODELS = {"formula": "A formula", "program": "My model is a program"}


def show() -> None:
    st.html(f"<style>{_STYLE}</style>")
    frame.title("Which inputs matter in your own model?")
    # Two rows, so that on a phone the answer comes straight after the formula.
    question, answer = st.columns(_WIDTHS, gap="medium")
    controls, more = st.columns(_WIDTHS, gap="medium")
    with question:
        buttons = st.container()
        with buttons:
            draft = Draft(files.start())
        with caption.aside():
            draft.menu("Model", "model", _MODELS, "formula", style="buttons", label_visibility="collapsed")
        typed, used = ("", program.input_names(draft)) if draft.is_program else formula.show(draft)
    with controls:
        study = _study(draft, typed, used)
    with question:
        runs = program.exchange(draft, study) if draft.is_program else None
        study = outputs.chosen(draft, study, runs)
    with buttons:
        files.buttons(draft, study)
    caption.start(study.in_words())
    if (saved := scene.current()) and not draft.faults:
        with controls:  # A saved view has no tabs to look under.
            for label, fact in list(study.facts().items())[1:]:
                saved.add("fixed", name="", label=label, text=fact)
    with answer, st.container(key="answer"):
        if draft.faults or (draft.is_program and not runs):
            _wait(draft)
            return
        try:
            if runs:
                study = runs.standing_in(program.with_dragged_rho(study), study.output or runs.usual_output)
                caption.start(study.in_words())
            result, independent = _answer(study, draft.omissions)
        except InputError as error:
            text.error(error)
            for omission in draft.omissions:
                text.warning(omission)
            return
    with more:
        _views(study, result, independent, runs)


def _study(draft: Draft, typed: str, used: list[str]) -> Study:
    """It is fit to run only if the draft has no faults."""
    tabs = st.tabs([marginals.PART, dependence.PART, settings.GROUPS, settings.SETTINGS])
    with tabs[0]:
        names, laws = marginals.show(draft, used)
    with tabs[1]:
        blocks = dependence.show(draft, names)
    with tabs[2]:
        groups = settings.groups(draft, names)
    with tabs[3]:
        return settings.with_settings(draft, Study(typed, laws, blocks, groups))


def _wait(draft: Draft) -> None:
    """A fault may be under a tab that is closed, so say where it is."""
    part, fault = next(iter(draft.faults.items()), ("", None))
    if not fault:
        text.sentence(
            "Give the inputs their laws, download the design, and run your program on each row of it. "
            "Then upload the results: the column run, and a column for each output."
        )
    elif part == formula.PART and not draft.get("formula").strip():
        text.sentence(str(fault))
    elif part in (formula.PART, program.PART):
        text.sentence(f"The shares come back when the {'list' if draft.is_program else 'formula'} is mended.")
    else:
        text.warning(f"The shares come back when this is mended, under {part}.\n{fault}")


def _answer(study: Study, omissions: Sequence[str]) -> tuple[Indices, Indices | None]:
    result = model_views.solve(study)
    # As warnings of the result, they go with it into every download.
    result = replace(result, warnings=(*omissions, *result.warnings))
    independent = model_views.solve_independent(study) if study.dependence else None
    # Runs made under dependence may say nothing of inputs that are independent.
    independent = None if study.emulated and independent and independent.warnings else independent
    caption.add(*result.notes)
    views.bars(result, independent)
    views.headline(result, independent, study.ignored())
    return result, independent


def _views(study: Study, result: Indices, independent: Indices | None, runs: Program | None) -> None:
    def numbers() -> None:
        model_views.numbers(study, result, independent, study.title or "Shapley effects")
        text.remark(f"Dependence: {study.facts()['Dependence']}.")

    strongest = variations.strongest_pair(study)
    first, second = (
        map(list(study.laws).index, strongest[:2]) if strongest else (0, min(len(study.laws) - 1, 1))
    )
    pair, light = (first, second), variations.lightened(study)

    def copulas() -> None:
        if not strongest:
            return text.remark(f"Join some inputs under {dependence.PART} to compare the copulas.")
        return comparisons.across_copulas(*variations.under_every_copula(light), pair, strongest[2])

    def with_subsets() -> Indices:
        return model_views.with_subsets(study, result)

    def event() -> None:
        model_views.event(study, None, model_views.solve(replace(study, threshold=None)))

    own = {"fit": ("Fit", partial(program.fit, study))} if runs else {}
    if len(outputs.names(study, runs)) > 1:
        own["outputs"] = ("Outputs", partial(outputs.compared, study, runs))
    views.open_one(
        {
            **own,
            "numbers": ("Numbers", numbers),
            "why": ("Why", lambda: why.show(study, pair, {})),
            "rho": ("Against ρ", lambda: comparisons.against(variations.correlation(light))),
            "copulas": ("Copulas", copulas),
            "beta": (
                "Against a number",
                lambda: comparisons.against_one_of("Number", variations.numbers(light)),
            ),
            "freezing": ("Freezing", lambda: model_views.freezing(study, result)),
            "cloud": ("Cloud", lambda: model_views.cloud(study, pair, {})),
            "subsets": ("Subsets", lambda: views.origins(with_subsets())),
            "pairs": ("Pairs", lambda: views.interactions(with_subsets())),
            "proportional": ("Proportional", lambda: views.proportional(with_subsets())),
            "event": ("Event", event),
            "convergence": ("Convergence", lambda: model_views.errors(study)),
        }
    )
