"""Type a formula, say what its inputs are, and get their shares."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from shapley_core import Indices, InputError
from shapley_core.studies import variations
from shapley_core.studies.study import Study

from ..parts import caption, comparisons, frame, model_views, scene, text, views, why
from ..parts.scene import st
from . import dependence, files, formula, marginals, settings
from .draft import Draft

_STYLE = (Path(__file__).parent / "style.css").read_text("utf-8")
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
        files.buttons(draft, study)
    caption.start(study.in_words())
    if (saved := scene.current()) and not draft.faults:
        with controls:  # A saved view has no tabs to look under.
            for label, fact in list(study.facts().items())[1:]:
                saved.add("fixed", name="", label=label, text=fact)
    with answer, st.container(key="answer"):
        if draft.faults:
            _wait(draft)
            return
        found = _answer(study, draft.omissions)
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


def _answer(study: Study, omissions: Sequence[str]) -> tuple[Indices, Indices | None] | None:
    try:
        result = model_views.solve(study)
    except InputError as error:
        text.error(error)
        for omission in omissions:
            text.warning(omission)
        return None
    # As warnings of the result, they go with it into every download.
    result = replace(result, warnings=(*omissions, *result.warnings))
    independent = model_views.solve_independent(study) if study.dependence else None
    caption.add(*result.notes)
    views.bars(result, independent)
    views.headline(result, independent, study.ignored())
    return result, independent


def _views(study: Study, result: Indices, independent: Indices | None) -> None:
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

    views.open_one(
        {
            "numbers": ("Numbers", numbers),
            "why": ("Why", lambda: why.show(study, pair, {})),
            "rho": ("Against ρ", lambda: comparisons.against(variations.correlation(light))),
            "copulas": ("Copulas", copulas),
            "beta": (
                "Against a number",
                lambda: comparisons.against_one_of("Number", variations.numbers(light)),
            ),
            "cloud": ("Cloud", lambda: model_views.cloud(study, pair, {})),
            "subsets": ("Subsets", lambda: views.origins(with_subsets())),
            "pairs": ("Pairs", lambda: views.interactions(with_subsets())),
            "proportional": ("Proportional", lambda: views.proportional(with_subsets())),
            "event": ("Event", event),
            "convergence": ("Convergence", lambda: model_views.errors(study)),
        }
    )
