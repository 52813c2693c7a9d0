"""Lesson 9: the smallest law with a hole in it, three points of a square."""

from contextlib import suppress

import numpy as np

from shapley_core import Indices, InputError
from shapley_core.arrays import Array
from shapley_core.notation import percent, signed
from shapley_core.plots.shares import compared_bars
from shapley_core.teaching.shared.comparison import larger_of
from shapley_core.teaching.shared.finite_laws import kind_probabilities
from shapley_core.teaching.turtles.figures import kind_discs, share_triangle
from shapley_core.teaching.turtles.three_points import Turtles
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout

_HEIGHT = 310
_CASES = {
    "any": "Any turtles",
    "no-plain": "No plain turtles: p₀ = 0",
    "equal-p": "Equally common: p₁ = p₂",
    "equal-gap": "Equally heavy: Δ₁ = Δ₂",
}
#: The line in the triangle to which a case keeps, or on which its two inputs tie.
_LINES = {"no-plain": ((1, 0), (0, 1)), "equal-p": ((0, 0.5), (0, 0.5)), "equal-gap": ((0, 0.5), (0, 0.5))}


def show(page: Page) -> None:
    page.title("Which says more about a turtle's weight: its sex, or its eggs?")
    case = layout.choose_part(page, _CASES, resets=("p",))
    left, right = layout.columns(page)
    with left:
        page.prose(
            "A turtle is male, carries eggs, or is plain: neither. No hybrid of the first two exists, and "
            r"Shapley needs none. $\Delta_j$ is the weight $y_j - y_0$ that kind $j$ has over a plain turtle."
        )
        turtles = Turtles(_probabilities(page, case), _weights(page, case))
    with layout.answer(page, right):
        _answer(page, case, turtles)
    predict(
        page,
        "guess-rare",
        "Males are 30% of turtles and 2 kg over the plain weight. Those with eggs are only 5%, but 6 kg "
        "over. Which input gets more?",
        {"first": "Sex, x₁", "second": "Eggs, x₂", "same": "Neither"},
        lambda: _larger(
            0.3, 0.05, (10, 12, 16), "The formula compares p(1 − p)Δ², and Δ counts twice in it."
        ),
        is_due=case == "any",
    )
    predict(
        page,
        "guess-no-plain",
        "Nine turtles in ten are male and 8 kg heavier than the rest, who all carry eggs. Which input gets "
        "more?",
        {"first": "Sex, x₁", "second": "Eggs, x₂", "same": "Neither"},
        lambda: _larger(0.9, 0.1, (10, 18, 10), "With no plain turtles x₂ = 1 − x₁, which is a bijection."),
        is_due=case == "no-plain",
    )


def _probabilities(page: Page, case: str) -> Array:
    if case == "equal-p":
        both = page.slider("Each kind, p₁ = p₂", "p1", 0, 0.5, 0.3, 0.01)
        return kind_probabilities(both, both)
    p1 = page.slider("Males, p₁", "p1", 0, 1, 0.3, 0.01)
    if case == "no-plain":
        return kind_probabilities(p1, 1 - p1)
    p2 = page.slider("Carrying eggs, p₂", "p2", 0, 1, 0.2, 0.01)
    probabilities = kind_probabilities(p1, p2)
    page.remark(
        f"The rest are plain: p₀ = {signed(probabilities[0])}."
        if probabilities[1] == p1
        else f"Over 1 in all, so both are scaled down: p₁ = {signed(probabilities[1])}."
    )
    return probabilities


def _weights(page: Page, case: str) -> Array:
    def weight(label: str, kind: int, default: float) -> float:
        return page.slider(f"{label} in kg", f"y{kind}", 0, 20, default, 0.5)

    plain = weight("A plain turtle, y₀", 0, 10)
    if case == "equal-gap":
        both = weight("The other two, y₁ = y₂", 1, 14)
        return np.array([plain, both, both])
    return np.array([plain, weight("A male, y₁", 1, 14), weight("With eggs, y₂", 2, 11)])


def _answer(page: Page, case: str, turtles: Turtles) -> None:
    """The pictures that still make sense are shown even where the shares do not."""
    # The map comes first, so that on a phone the share is in view from every slider.
    triangle, discs, bars = page.columns([3.8, 3, 2.4])
    share = None
    with bars, suppress(InputError):
        shares = turtles.indices().shapley
        share = float(shares[0])
        figure = compared_bars(["Male", "Eggs"], {"Shapley effect": shares}, height=_HEIGHT)
        page.chart("shares", figure, "The Shapley effect of each input")
    with discs:
        page.chart("turtles", kind_discs(turtles, height=_HEIGHT), "The three kinds of turtle")
    if turtles.gaps.any():
        with triangle:
            figure = share_triangle(turtles, share, _LINES.get(case, ()), height=_HEIGHT)
            page.chart("map", figure, "The share of x₁ over the triangle of probabilities")
    result = turtles.indices()
    page.verdict(_in_words(case, turtles, result), result)
    _formula(page, turtles, result)
    layout.slides_differ(page, "p₁ and Δ₁ belong to the point (1, 0). The slides' table puts them on (0, 1).")


def _in_words(case: str, turtles: Turtles, result: Indices) -> str:
    (p0, p1, p2), (first, second) = turtles.probabilities, result.shapley
    words = f"Sex gets {percent(first, 1)} and eggs get {percent(second, 1)}."
    if not p1 or not p2:
        return f"{words} One kind is missing, so its input is constant and gets nothing."
    if not p0:
        return f"{words} With no plain turtles, each input gives the other away, whatever the weights."
    morals = {
        "any": "The input with the larger p(1 − p)Δ² gets the larger share.",
        "equal-p": "When the two kinds are equally common, the larger Δ² wins, heavier or lighter.",
        "equal-gap": "When the two kinds weigh the same, the commoner one wins. They tie on the dashed line.",
    }
    return f"{words} {morals[case]}"


def _formula(page: Page, turtles: Turtles, result: Indices) -> None:
    p0, p1, p2 = map(layout.operand, turtles.probabilities)
    q1, q2 = map(layout.operand, 1 - turtles.probabilities[1:])
    gap1, gap2 = map(layout.bracketed, turtles.gaps)
    layout.formula(
        page,
        r"\frac{\varphi_1}{\sigma^2} = \frac12 + \frac{p_0}{2\sigma^2}",
        r"\times \frac{p_1(1 - p_1)\Delta_1^2 - p_2(1 - p_2)\Delta_2^2}{(1 - p_1)(1 - p_2)}",
    )
    layout.formula(
        page,
        rf"= \frac12 + \frac{{{p0}}}{{2 \cdot {layout.operand(result.variance)}}}",
        rf"\times "
        rf"\frac{{{p1} \cdot {q1} \cdot {gap1}^2 - {p2} \cdot {q2} \cdot {gap2}^2}}{{{q1} \cdot {q2}}}",
        rf"= {signed(result.shapley[0], 3)}",
    )


def _larger(p1: float, p2: float, weights: tuple[float, float, float], reason: str) -> tuple[str, str]:
    first, second = Turtles(kind_probabilities(p1, p2), np.array(weights)).indices().shapley
    right = larger_of(first=first, second=second)
    return right, f"Sex gets {signed(first, 3)} and eggs get {signed(second, 3)}. {reason}"
