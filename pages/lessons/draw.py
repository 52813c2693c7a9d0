"""Lesson 12: paint where two inputs may fall, and see what a correlation leaves out."""

from shapley_core import Indices, InputError
from shapley_core.arrays import Array, Model
from shapley_core.notation import percent, signed
from shapley_core.teaching.draw import drawings
from shapley_core.teaching.draw.drawings import SHAPES, SIDE
from shapley_core.teaching.draw.gaussian_twin import gaussian_twin
from shapley_core.views import result_views
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout

_HEIGHT = 215
_CELLS, _USUAL = "cells", SHAPES["ring"]


def show(page: Page) -> None:
    page.title("Does a correlation of 0 mean independence?")
    left, right = layout.columns(page)
    with left:
        page.prose("**Paint** where the two inputs may fall. Every painted cell is equally likely.")
        with page.row("shapes"):
            for name, cells in {**SHAPES, "clear": "0" * SIDE**2}.items():
                page.button(name.capitalize(), {_CELLS: None if cells == _USUAL else cells})
        formula = page.entry("Y, a formula in x1 and x2", "formula", drawings.USUAL_FORMULA)
    with right:
        canvas, bars = page.columns([1, 2.5], "canvas")
        with canvas:
            drawing = page.canvas("Your drawing", _CELLS, SIDE, _USUAL)
    with layout.answer(page, bars):
        law, model = drawings.law_of(drawing), drawings.model_of(formula)
        result = drawings.indices_of(law, model)
        result_views.bars(page, result, height=_HEIGHT)
        with right:
            page.verdict(_in_words(law, result, _twin(page, law, model)), result)
    predict(
        page,
        "guess-cross",
        "On a cross the correlation is 0, and Y = x₁² never reads x₂. What is the Shapley effect of x₂?",
        {"none": "Nothing", "some": "A little", "half": "A half"},
        _on_the_cross,
    )


def _twin(page: Page, law: Array, model: Model) -> Indices | None:
    twin = gaussian_twin(law)
    canvas, bars = page.columns([1, 2.5], "canvas")
    with canvas:
        page.shaded("Gaussian copula", SIDE, twin / twin.max())
    with bars:
        try:
            result = drawings.indices_of(twin, model)
        except InputError as error:
            page.warning(f"The Gaussian copula gives no shares. {error}")
            return None
        result_views.bars(page, result, name="twin", height=_HEIGHT)
    return result


def _in_words(law: Array, result: Indices, twin: Indices | None) -> str:
    correlation = drawings.correlation_of(law)
    words = (
        f"Your drawing has correlation {signed(correlation)}, and x₂ gets {percent(result.shapley[1], 1)}."
    )
    if twin:
        words += (
            " Under the Gaussian copula with the same marginals and correlation it gets "
            f"{percent(twin.shapley[1], 1)}."
        )
    if drawings.is_independent(law):
        return f"{words} Every x₁ occurs with every x₂, so the inputs are independent."
    if abs(correlation) < 0.005:
        return (
            f"{words} A correlation of 0 is not independence: one input still tells where the other can be."
        )
    return f"{words} Shapley effects need no rectangle, as they ask only about points that can occur."


def _on_the_cross() -> tuple[str, str]:
    result = drawings.indices_of(drawings.law_of(SHAPES["cross"]), drawings.model_of("x1^2"))
    return "half", f"It gets {signed(result.shapley[1])}. On a cross x₂² = x₁², so either input gives Y away."
