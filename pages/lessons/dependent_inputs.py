"""Lesson 7: what Shapley effects keep under dependence, and the one thing that they lose."""

from math import sqrt

import numpy as np

from shapley_core import Indices
from shapley_core.inputs.clouds import cloud_of
from shapley_core.notation import percent, pretty, signed
from shapley_core.plots.clouds import point_cloud
from shapley_core.plots.colours import KIND_COLOURS
from shapley_core.plots.shares import compared_bars, share_bars
from shapley_core.results.indices import KINDS
from shapley_core.teaching.dependent_inputs import awkward_laws, bijections, reexpression
from shapley_core.teaching.dependent_inputs.broken_bracket import (
    against_rho,
    interaction_indices,
    standing,
    stretches_outside,
)
from shapley_core.teaching.dependent_inputs.figures import order_bars
from shapley_core.teaching.shared.comparison import larger_of
from shapley_core.teaching.shared.joint_laws import RHOS, normal_pair
from shapley_core.teaching.shared.parameter_curves import curves_against, line
from shapley_core.views import result_views
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import chart_row

_HEIGHT = layout.HEIGHT
_LAWS = {
    "triangle": "Uniform on a triangle",
    "simplex": "Three parts that sum to 1",
    "equal": "Two equal inputs",
    "constant": "A constant x₂",
    "gaussian": "Gaussian",
}
_MORALS = {
    "triangle": "The range of each input depends on the other, and no point outside the triangle is needed.",
    "simplex": "Any two parts fix the third, so the last to arrive adds nothing.",
    "equal": "Whichever comes first explains everything, whatever β is.",
    "constant": "A constant tells nothing, whatever β is.",
    "gaussian": "The density condition plays no part.",
}
_LINKS = {"line": "A line", "cube": "A cube", "square": "A square"}
_LINK_POWERS = {"line": "", "cube": "^3", "square": "^2"}
#: Each change's label, and x in terms of w, with # for the input's number.
_CHANGES = {
    "none": ("w = x", "w_#"),
    "units": ("w = 1000 x", "w_# / 1000"),
    "exp": ("w = exp(x)", r"\log w_#"),
    "rank": ("w = Φ(x), uniform", r"\Phi^{-1}(w_#)"),
    "surprise": ("w = −log Φ(x), decreasing", r"\Phi^{-1}(e^{-w_#})"),
}
_HALF_SHARED = round(sqrt(0.5), 4)


def show(page: Page) -> None:
    page.title("Do Shapley effects survive dependence?")
    parts = {
        "laws": ("Any law", _any_law),
        "bijection": ("Tied inputs", _bijection),
        "transform": ("Transform an input", _transform),
        "bracket": ("The bracket fails", _bracket),
    }
    layout.open_part(page, parts, resets=("rho",))


def _any_law(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            r"Drop the ANOVA and keep the game: $\mathrm{val}(u) = \operatorname{Var} \mathrm{E}[Y \mid "
            "x_u]$ makes sense for any law. Learning one more input never explains less, so no gain is "
            "negative. Song, Nelson and Staum estimate the average from orders drawn at random."
        )
        layout.model(page, r"Y = x_1 + \beta x_2", "Y = x₁ + βx₂")
        law = page.choice("Law of the inputs", "law", _LAWS)
        rho = page.slider("Correlation ρ", "rho", -1, 1, 0.8) if law == "gaussian" else 0.0
        beta = page.slider("Slope β", "beta", -3, 3, 2 if law in ("equal", "constant") else 0, 0.1)

    with layout.answer(page, right):
        result = awkward_laws.indices_on(law, beta, rho)
        charts = {
            "orders": order_bars(result, height=_HEIGHT),
            "cloud": point_cloud(cloud_of(awkward_laws.law_named(law, rho), (0, 1)), height=_HEIGHT),
        }
        chart_row(
            page, charts, {"orders": (2, "Gains in each order"), "cloud": (1, "Draws of the inputs")}, "rho"
        )
        page.verdict(
            f"x₁ gets {percent(result.shapley[0], 1)} and x₂ gets {percent(result.shapley[1], 1)}. "
            f"{_MORALS[law]}",
            result,
        )
        shares = " + ".join(f"{signed(share, 3)}" for share in result.shapley)
        layout.formula(
            page,
            r"\mathrm{val}(u \cup j) - \mathrm{val}(u) \ge 0, \quad",
            rf"\textstyle\sum_j \varphi_j / \sigma^2 = {shares} = {result.shapley.sum():.3g}",
        )
    predict(
        page,
        "guess-equal",
        "Two inputs are always equal, and Y = x₁ + 3x₂. Which gets the larger share?",
        {"first": "x₁", "second": "x₂", "same": "Neither"},
        lambda: _larger(awkward_laws.indices_on("equal", 3), "They carry the same information about Y."),
    )


def _larger(result: Indices, reason: str) -> tuple[str, str]:
    first, second = result.shapley
    right = larger_of(first=first, second=second)
    return right, f"x₁ gets {signed(first, 3)} and x₂ gets {signed(second, 3)}. {reason}"


def _bijection(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Give $x_1$ a huge coefficient and a huge spread, then tie it to $x_2$. If each input can be "
            "worked out from the other, knowing one is knowing both. The game sees only what is known, so "
            "it cannot tell them apart."
        )
        tie = page.choice("The tie", "tie", _LINKS, style="buttons")
        power = page.whole_number("Power of ten, k", "k", 0, 6, 6)
        page.caption.append("Y = 10ᵏx₁ + x₂")
        page.remark("x₂ takes equally likely values from −1 to 1.")
    with right:
        result, untied = bijections.tied_indices(tie, power), bijections.untied_indices(tie, power)
        charts = {
            "shares": share_bars(result, untied, height=_HEIGHT),
            "cloud": point_cloud(bijections.tied_cloud(tie, power), "The inputs", height=_HEIGHT),
        }
        chart_row(page, charts, {"shares": (2, "The indices of each input"), "cloud": (1, "The tied inputs")})
        first, second = result.shapley
        if tie != "square":
            moral = "The tie is a bijection, so they split evenly whatever k is."
        else:
            moral = "A square is no bijection: only x₂ knows its own sign." + (
                " Lower k to make that count." if power > 0 else ""
            )
        page.verdict(
            f"Untied, x₁ would get {percent(untied.shapley[0], 1)}. Tied, it gets {percent(first, 1)}. "
            f"{moral}",
            result,
        )
        layout.formula(
            page,
            rf"Y = 10^{power} x_1 + x_2, \quad x_1 = 10^{power} x_2{_LINK_POWERS[tie]} \quad",
            rf"\Rightarrow\ \varphi_1 / \sigma^2 = {signed(first, 3)}, \quad \varphi_2 / \sigma^2 = "
            rf"{signed(second, 3)}",
        )
    predict(
        page,
        "guess-square",
        "Take Y = x₁ + x₂ with x₁ = x₂². Which gets the larger share?",
        {"first": "x₁", "second": "x₂", "same": "Neither"},
        lambda: _larger(
            bijections.tied_indices("square", 0), "x₂ gives x₁, but x₁ leaves the sign of x₂ open."
        ),
    )


def _transform(page: Page) -> None:
    labels = {change: label for change, (label, _) in _CHANGES.items()}
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Record each input on another scale, $w_j = g_j(x_j)$, and rewrite the model to match. If $g_j$ "
            "can be undone, knowing $w_j$ is knowing $x_j$. The cloud is bent out of shape, and no "
            "conditional expectation notices."
        )
        changes = (
            page.choice("Record x₁ as", "g1", labels, "exp"),
            page.choice("Record x₂ as", "g2", labels, "rank"),
        )
        rho = page.slider("Correlation ρ", "rho", -1, 1, 0.7)
        page.caption.append(f"Y = {reexpression.BETA[0]:g}x₁ + x₂")

    with right:
        places = {
            "before": (3, "Normal inputs"),
            "after": (3, "Changed inputs"),
            "shares": (4, "Shapley effects"),
        }
        before, after = reexpression.original_indices(rho), reexpression.changed_indices(changes, rho)
        series = {"Before": before.shapley, "After": after.shapley}
        charts = {
            "before": point_cloud(cloud_of(normal_pair(rho), (0, 1)), "Before", height=_HEIGHT),
            "after": point_cloud(reexpression.changed_cloud(changes, rho), "After", height=_HEIGHT),
            "shares": compared_bars(["First", "Second"], series, height=_HEIGHT),
        }
        chart_row(page, charts, places)
        page.verdict(
            f"The first input's Shapley effect was {signed(before.shapley[0], 4)}. Computed afresh from the "
            f"new laws and the new model, it is {signed(after.shapley[0], 4)}.",
            after,
        )
        first, second = (_CHANGES[change][1].replace("#", str(j)) for j, change in enumerate(changes, 1))
        slope = reexpression.BETA[0]
        layout.formula(
            page,
            rf"Y = {slope:g} x_1 + x_2",
            rf"= {slope:g}\, {first} + {second}, \quad",
            rf"\varphi_1 / \sigma^2 = {signed(after.shapley[0], 3)}",
        )
    predict(
        page,
        "guess-rewrite",
        "At ρ = 0.7, replace x₁ by exp(x₁) but forget to rewrite the model. Does its share stay the same?",
        {"yes": "Yes", "no": "No"},
        _forgetful_answer,
    )


def _forgetful_answer() -> tuple[str, str]:
    before = reexpression.original_indices(0.7).shapley[0]
    after = reexpression.unrewritten_indices(("exp", "none"), 0.7).shapley[0]
    return "yes" if np.isclose(before, after, atol=1e-3) else "no", (
        f"It goes from {signed(before, 3)} to {signed(after, 3)}, because 2 exp(x₁) + x₂ is a different "
        f"output. The invariance is about how an input is recorded, with Y left as it was."
    )


def _bracket(page: Page) -> None:
    swept = against_rho()
    left, right = layout.columns(page)
    with left:
        page.prose(
            "With independent inputs, a Shapley effect lies between first-order and total. Dependence can "
            "swap those two, and can push Shapley past both. Here all three inputs are standard normal, "
            "and only $x_1$ and $x_3$ are correlated."
        )
        layout.model(page, "Y = x_1 + x_2 x_3", "Y = x₁ + x₂x₃")
        rho = page.slider("ρ of x₁ and x₃", "rho", -1, 1, _HALF_SHARED)
        player = result_views.pick_input(page, "Input to follow", "input", swept.names, 2)
    name = pretty(swept.names[player])
    curves = {
        title: (swept.shares[:, row, player], line(KIND_COLOURS[kind], dash))
        for row, ((kind, title), dash) in enumerate(zip(KINDS.items(), ("solid", "dash", "dot"), strict=True))
    }

    with right:
        result = interaction_indices(rho)
        charts = {
            "shares": share_bars(result, height=_HEIGHT),
            "sweep": curves_against(
                "ρ",
                RHOS,
                curves,
                rho,
                f"Share of {name}",
                span=(-0.02, 0.55),
                shaded=stretches_outside(player),
                height=_HEIGHT,
            ),
        }
        chart_row(
            page, charts, {"shares": (5, "The indices of each input"), "sweep": (4, "One against ρ")}, "rho"
        )
        place = standing(result, player)
        sentences = {
            "above": f"The Shapley effect of {name} is above both of its Sobol' indices.",
            "below": f"The Shapley effect of {name} is below both of its Sobol' indices.",
            "reversed": f"The bracket of {name} is upside down: its first-order index is above its total.",
            "inside": f"The bracket holds for {name} at this ρ, though only independence guarantees it.",
        }
        shading = (
            " The shading marks every ρ at which it is not between them." if stretches_outside(player) else ""
        )
        gaps = np.abs(result.shapley[player] - [result.first_order[player], result.total_order[player]])
        margin = {"inside": 1, "reversed": gaps.sum()}.get(place, gaps.min())
        narrowly = " The gap is under 0.001." if margin < 0.001 else ""
        page.verdict(sentences[place] + narrowly + shading, result)
        j = player + 1
        terms = (
            (rf"\underline\tau^2_{j}", result.first_order[player]),
            (rf"\varphi_{j}", result.shapley[player]),
            (rf"\overline\tau^2_{j}", result.total_order[player]),
        )
        first, shapley, total = (
            rf"\frac{{{symbol}}}{{\sigma^2}} = {signed(share, 3)}" for symbol, share in terms
        )
        signs = {"above": "<>", "below": "><", "reversed": (r"\ge",) * 2, "inside": (r"\le",) * 2}[place]
        layout.formula(page, rf"{first} \quad {signs[0]} \quad {shapley} \quad", rf"{signs[1]} \quad {total}")
        layout.slides_differ(
            page, "The bracket needs independent inputs. Without them it can fail in either order."
        )
    predict(
        page,
        "guess-bracket",
        "At ρ = √½ the first-order and total indices of x₃ are equal. Where is its Shapley effect?",
        {"inside": "Equal to both", "above": "Above both", "below": "Below both"},
        _bracket_answer,
    )
    layout.open_in_explorer(page, "interaction", (), rho)


def _bracket_answer() -> tuple[str, str]:
    result = interaction_indices(sqrt(0.5))
    return standing(result, 2), (
        f"Both are {signed(result.first_order[2], 3)} and Shapley is {signed(result.shapley[2], 3)}. They "
        f"are the gains from coming first and last. x₃ gains most in between, just after x₂, when it both "
        f"completes the product and hints at x₁."
    )
