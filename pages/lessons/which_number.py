"""Lesson 11: Shapley effects beside SHAP, SAGE and three costs of doing without an input."""

from typing import NamedTuple

import numpy as np

from shapley_core.notation import pretty, signed
from shapley_core.reporting.provenance import Provenance
from shapley_core.teaching.shared.linear_model import PUZZLE_BETA, PUZZLE_RHO, puzzle_correlation
from shapley_core.teaching.which_number import figures
from shapley_core.teaching.which_number.measures import LinearModel
from shapley_core.views import result_views
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import HEIGHT, bracketed, number


class _Measure(NamedTuple):
    name: str
    question: str
    meaning: str
    formula: str


_MEASURES = {
    "shapley": _Measure(
        "Shapley effect",
        "What carries information about Y?",
        "An input earns a share by standing in for another, even if the model never reads it.",
        r"\text{mean gain in } \operatorname{Var} \mathrm E[Y \mid x_u] / \sigma^2 \text{ over the orders}",
    ),
    "shap": _Measure(
        "Mean |SHAP|",
        "How far does it move a prediction?",
        "Marginal SHAP credits only what the model reads. This row alone is in units of sd Y.",
        r"\mathrm E\,|\beta_j x_j| / \sigma = \sqrt{2 / \pi}\, |\beta_j| / \sigma",
    ),
    "sage": _Measure(
        "SAGE",
        "What does the model's accuracy rest on?",
        "As usually computed, it shares out the fall in squared error among the inputs that the model reads.",
        r"\beta_j \operatorname{Cov}(x_j, Y) / \sigma^2",
    ),
    "permutation": _Measure(
        "Permutation importance",
        "What is lost if it is scrambled?",
        "Scrambling runs the model on combinations that may never occur, and the losses need not sum to 1.",
        r"\mathrm E\bigl(f(x) - f(z_j{:}x_{-j})\bigr)^2 / \sigma^2 = 2\beta_j^2 / \sigma^2",
    ),
    "total": _Measure(
        "Total index",
        "What is lost if I stop measuring it?",
        "Drop the input and refit: whatever the others give away about it is not lost.",
        r"\mathrm E \operatorname{Var}[Y \mid x_{-j}] / \sigma^2"
        r"= \beta_j^2 \operatorname{Var}[x_j \mid x_{-j}] / \sigma^2",
    ),
    "freezing": _Measure(
        "Freezing cost",
        "What is lost if it is set to its mean?",
        "Nothing is refitted, so a correlated input cannot cover for it.",
        r"\mathrm E\bigl(f(x) - f(0{:}x_{-j})\bigr)^2 / \sigma^2 = \beta_j^2 / \sigma^2",
    ),
}
_NAMES = ("x1", "x2", "x3")
_POINT = (1.0, -1.0, 1.5)
# At ±1, most points that the sliders can set would be impossible.
_STRONGEST = 0.99
_CLOSED_FORM = Provenance("exact", "closed form")


def show(page: Page) -> None:
    page.title("Which number answers my question?")
    parts = {
        "all": ("Six numbers", _side_by_side),
        "shap": ("SHAP: one prediction", _one_prediction),
        "bridge": ("From SHAP to Shapley effects", _bridge),
    }
    layout.open_part(page, parts)


def _puzzle(rho: float, beta: tuple[float, ...] = PUZZLE_BETA) -> LinearModel:
    return LinearModel(np.array(beta), puzzle_correlation(rho))


def _controls(page: Page) -> LinearModel:
    layout.model(
        page, r"Y = \beta_1 x_1 + \beta_2 x_2 + \beta_3 x_3", "Y = β₁x₁ + β₂x₂ + β₃x₃, standard normals"
    )
    rho = page.slider("ρ of x₁ and x₃", "rho", -_STRONGEST, _STRONGEST, PUZZLE_RHO)
    return _puzzle(rho, page.coefficients(PUZZLE_BETA, -3, 3))


def _side_by_side(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "One model of three standard normals, and six measures of importance. They disagree because "
            "they answer different questions."
        )
        asked = page.choice("Explain", "measure", {key: measure.name for key, measure in _MEASURES.items()})
        model = _controls(page)
    with layout.answer(page, right):
        values, measure = model.measures(), _MEASURES[asked]
        rows = {(one.name, one.question): values[key] for key, one in _MEASURES.items()}
        figure = figures.measure_table(rows, list(_MEASURES).index(asked), height=HEIGHT + 20)
        page.chart("measures", figure, "Six measures of each input's importance")
        first, _, third = values[asked]
        page.sentence(
            f"{measure.name}: x₁ gets {signed(first)} and x₃ gets {signed(third)}. {measure.meaning}",
            _CLOSED_FORM,
        )
        layout.formula(page, measure.formula)
    predict(
        page,
        "guess-falls",
        f"With β = (2, 1, 0), raise ρ to {_STRONGEST}. Which number of x₁ falls nearly to 0?",
        {key: _MEASURES[key].name for key in ("shapley", "total", "freezing")},
        _falling_answer,
    )


def _falling_answer() -> tuple[str, str]:
    first = {key: values[0] for key, values in _puzzle(_STRONGEST).measures().items()}
    return min(first, key=first.__getitem__), (
        f"It is {first['total']:.2f}, as x₃ gives x₁ away. Freezing x₁ still costs {first['freezing']:.2f}."
    )


def _one_prediction(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "SHAP shares out one prediction, not the variance. An input not yet known is drawn as if "
            "independent (**marginal**, the usual way), or given those known (**conditional**)."
        )
        model = _controls(page)
        point = np.array(
            [page.slider(pretty(x), x, -2, 2, at, 0.1) for x, at in zip(_NAMES, _POINT, strict=True)]
        )
    with right:
        marginal, conditional = model.marginal_shap(point), model.conditional_shap(point)
        kinds = {
            "<b>Marginal SHAP</b><br>What did the model read?": marginal,
            "<b>Conditional SHAP</b><br>What told us about Y?": conditional,
        }
        page.chart(
            "shap", figures.shap_bars(kinds, height=HEIGHT - 40), "Two kinds of SHAP value at one point"
        )
        output = float(model.predict(point))
        page.sentence(
            f"Both share out this prediction, {signed(output)}, against a mean of 0. Marginal SHAP gives x₃ "
            f"{signed(marginal[2])}, and conditional SHAP gives it {signed(conditional[2])}.",
            _CLOSED_FORM,
        )
        layout.formula(
            page,
            r"f(x) - \mathrm E\,Y",
            *(f"= {' + '.join(map(bracketed, values))}" for values in (marginal, conditional)),
            f"= {number(output)}",
        )
    predict(
        page,
        "guess-average",
        "With β = (2, 1, 0) and ρ = 0.8, set x₁ to 0 and x₃ to 1. What is the conditional SHAP of x₁?",
        {"negative": "Negative", "zero": "Zero", "positive": "Positive"},
        _average_answer,
    )


def _average_answer() -> tuple[str, str]:
    first = _puzzle(PUZZLE_RHO).conditional_shap(np.array([0, 0, 1]))[0]
    return ("negative", "zero", "positive")[int(np.sign(first)) + 1], (
        f"It is {signed(first, 1)}. A high x₃ promises a high x₁, and x₁ then disappoints."
    )


def _bridge(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Take an input's SHAP value for many predictions, and plot it against $Y$. The slope is the part "
            "of each swing in $Y$ that the input is credited with, so the slopes sum to 1."
        )
        player = (
            int(page.choice("Follow", "input", result_views.by_position(_NAMES), "3", style="buttons")) - 1
        )
        model = _controls(page)
    with layout.answer(page, right):
        values, sd = model.measures(), model.indices().variance ** 0.5
        sage, effect, points = values["sage"][player], values["shapley"][player], model.draws() / sd
        kinds = {
            "Marginal SHAP": (model.marginal_shap(points)[:, player], "SAGE", sage),
            "Conditional SHAP": (model.conditional_shap(points)[:, player], "Shapley effect", effect),
        }
        figure = figures.shap_slopes(model.predict(points), kinds, player, height=HEIGHT + 30)
        page.chart("slopes", figure, "Two kinds of SHAP value against the prediction")
        page.sentence(
            f"For {pretty(_NAMES[player])}, the slope of marginal SHAP is marginal SAGE, {signed(sage)}. "
            f"That of conditional SHAP is the Shapley effect, {signed(effect)}, "
            "which conditional SAGE gives too.",
            _CLOSED_FORM,
        )
        j = player + 1
        layout.formula(
            page,
            rf"\varphi_{j} / \sigma^2",
            rf"= \operatorname{{Cov}}(Y, \text{{conditional SHAP}}_{j}) / \sigma^2",
            f"= {signed(effect, 3)}",
        )
