"""Type a formula, say what its inputs are, and get their shares."""

from pathlib import Path

import streamlit as st

from shapley_core import Indices, InputError
from shapley_core.studies.study import Study

from .model_parts import dependence, files, formula, marginals, settings
from .model_parts.draft import Draft
from .parts import downloads, frame, model_views, text, views

_STYLE = (Path(__file__).parent / "model_parts" / "style.css").read_text("utf-8")
_WIDTHS = (1, 1.08)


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
        typed, used = formula.show(draft)
    with controls:
        study = _study(draft, typed, used)
    with buttons:
        files.buttons(None if draft.faults else study)
    with answer, st.container(key="answer"):
        if draft.faults:
            _wait(draft)
            return
        found = _answer(study)
        for omission in draft.omissions:
            text.warning(omission)
    if found:
        with more:
            _views(study, *found)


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
    part, fault = next(iter(draft.faults.items()))
    if not draft.get("formula").strip():
        text.sentence(str(fault))
    elif part == formula.PART:
        text.sentence("The shares come back when the formula is mended.")
    else:
        text.warning(f"The shares come back when this is mended, under {part}.\n{fault}")


def _answer(study: Study) -> tuple[Indices, Indices | None] | None:
    try:
        case = study.case()
        result = model_views.solve(case)
    except InputError as error:
        text.error(error)
        return None
    independent = model_views.solve_independent(case) if study.dependence else None
    views.bars(result, independent)
    views.headline(result, independent)
    if study.threshold is not None:
        text.remark(f"These are shares of the event that the output is above {study.threshold:g}.")
    return result, independent


def _views(study: Study, result: Indices, independent: Indices | None) -> None:
    def numbers() -> None:
        title = study.title or "Shapley effects"
        downloads.numbers(result, title=title, facts=study.facts(), seed=study.seed, independent=independent)
        text.remark(f"Dependence: {study.facts()['Dependence']}.")

    def cloud() -> None:
        pair = next((block.pairs[0][:2] for block in study.dependence if block.pairs), None)
        first, second = map(list(study.laws).index, pair) if pair else (0, 1)
        model_views.cloud(study.output_case(), (first, second))

    def with_subsets() -> Indices:
        return model_views.with_subsets(study.case(), result)

    def event() -> None:
        case = study.output_case()
        model_views.event(case, model_views.solve(case), study.threshold)

    views.open_one(
        {
            "numbers": ("Numbers", numbers),
            "cloud": ("Cloud", cloud),
            "subsets": ("Subsets", lambda: views.origins(with_subsets())),
            "pairs": ("Pairs", lambda: views.interactions(with_subsets())),
            "proportional": ("Proportional", lambda: views.proportional(with_subsets())),
            "event": ("Event", event),
            "convergence": ("Convergence", lambda: model_views.errors(study.case())),
        }
    )
