"""A step on the lesson's own model: its formula, its sliders, its bars and one view."""

from dataclasses import replace

from shapley_core import InputError
from shapley_core.lessons.lesson import require_model
from shapley_core.studies import variations
from shapley_core.studies.study import RHO
from shapley_core.views import sliders, study_views
from shapley_core.views.controls import encode_number
from shapley_core.views.page import Page
from shapley_core.views.tree import Box

from .slides import Slide

# With no view under them, the bars fill a slide. A phone has room only for the usual height.
_ALONE_HEIGHT, _USUAL_HEIGHT = 390, 215


def layout(page: Page) -> tuple[Box, Box, Box, Box]:
    """The places of the formula, the words, the sliders and the answer."""
    formula = page.box("typeset")
    left, right = page.columns([1, 2.1], "step")
    with left:
        return formula, page.box("words"), page.box(), right


def show(page: Page, slide: Slide, formula: Box, knobs: Box, answer: Box) -> None:
    step, study = slide.step, require_model(slide.lesson.study)
    parameters = list(study.parameters())
    page.title(slide.lesson.title or "Which inputs matter?")
    for name, value in step.numbers.items():
        key = RHO if name == RHO and name not in parameters else variations.SET + name
        page.values.setdefault(key, encode_number(value))
    # A range would otherwise follow the value of its number as that is dragged.
    usual = {name: variations.usual_range(value) for name, value in study.law_numbers().items()}
    study = replace(study, sliders=usual | dict(study.sliders))
    with formula:
        fixed = [name for name in parameters if step.sliders is not None and name not in step.sliders]
        page.latex(study_views.equation(study.parsed(), parameters, fixed))
    with knobs:
        moved = sliders.show(page, study, step.sliders)
    page.study = replace(moved.study, sliders=require_model(slide.lesson.study).sliders)
    page.caption = [moved.study.varying().in_words()]
    with answer:
        height = _ALONE_HEIGHT if page.is_presenting and not step.view else _USUAL_HEIGHT
        result, independent = study_views.answer(page, moved.study.varying(), height=height, opens=False)
        views = study_views.own_views(page, moved, result, independent)
        with page.box("view"):
            try:
                if step.view:
                    views[step.view][1]()
            except InputError as error:
                page.error(error)
