"""Lesson 5: the Shapley value of the game val(u) = Var E[Y | x_u], for independent inputs."""

import numpy as np

from shapley_core import games
from shapley_core.notation import leaders, listing, percent, pretty, signed
from shapley_core.plots.shares import compared_bars
from shapley_core.reporting.provenance import EXACT, Provenance, provenance
from shapley_core.results.indices import value_table
from shapley_core.teaching.independent_inputs import cost, figures, lmg, units
from shapley_core.teaching.shared.arrivals import gains_by_order
from shapley_core.teaching.shared.product_model import ProductModel
from shapley_core.views import result_views
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import HEIGHT, number, operand

_BETA = (2, 1, 0.8)
_NAMES = ("x1", "x2", "x3")
_UNITS = {"m": "Metres", "km": "Kilometres", "mile": "Miles"}
_SECONDS = {"ms": 1e-3, "s": 1, "min": 60}
_FLOWER_PARTS = ("SL", "SW", "PL")


def show(page: Page) -> None:
    page.title("Who gets the credit for an interaction?")
    part = layout.open_part(
        page,
        {
            "flow": ("Equal parts", _flow),
            "bracket": ("The bracket", _bracket),
            "units": ("A linear model", _units),
            "lmg": ("Sharing R²", _lmg),
            "cost": ("The cost", _cost),
        },
    )
    predict(
        page,
        "q1",
        "Three inputs all interact. Is a Shapley effect nearer to its first-order index or to its total?",
        {"first": "First-order", "halfway": "Exactly halfway", "total": "Total"},
        _nearer_end,
        is_due=part == "flow",
    )
    predict(
        page,
        "q2",
        "Measure the distance in metres instead of kilometres. Its coefficient shrinks a thousandfold. "
        "What does its Shapley effect do?",
        {"shrinks": "Shrinks", "stays": "Stays", "grows": "Grows"},
        _in_metres,
        is_due=part == "units",
    )


def _product_controls(page: Page) -> tuple[tuple[float, ...], int]:
    beta = layout.coefficients(page, _BETA)
    page.remark("The inputs are independent standard normals.")
    return beta, int(
        page.choice("Follow", "input", result_views.by_position(_NAMES), "3", style="buttons")
    ) - 1


def _flow(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Let the inputs be the players, and let a coalition earn the variance that it explains. "
            "Their Shapley values are the **Shapley effects**."
            "\n\n"
            r"For independent inputs, each $\sigma_u^2$ is simply split evenly among the members of $u$."
        )
        page.latex(r"\mathrm{val}(u) = \underline\tau_u^2")
        beta, player = _product_controls(page)
    with layout.answer(page, right):
        model = ProductModel(beta)
        result, portions = model.indices(), model.portions() / model.variance
        page.chart(
            "flow", figures.flow(portions, player, height=HEIGHT + 30), "ANOVA shares flowing to inputs"
        )
        alone, share = result.first_order[player], result.shapley[player]
        page.sentence(
            f"{pretty(_NAMES[player])} gets {percent(share, 1)} of the variance: {percent(alone, 1)} from "
            f"its main effect and {percent(share - alone, 1)} from the interactions that it is part of.",
            provenance(result),
        )
        subsets = sorted(map(int, np.flatnonzero(model.touching(1 << player))), key=int.bit_count)
        layout.formula(
            page,
            rf"\frac{{\varphi_{player + 1}}}{{\sigma^2}}"
            rf"= \sum_{{u \ni {player + 1}}} \frac{{\sigma_u^2 / \sigma^2}}{{|u|}}",
            *layout.plus([rf"\frac{{{signed(model.shares[u], 3)}}}{{{u.bit_count()}}}" for u in subsets]),
            f"= {signed(share, 3)}",
        )
        layout.open_in_explorer(page, "product", model.beta, 0, view="subsets")


def _bracket(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "The first-order index gives an input none of its interactions. The total gives it all of them, "
            "and so counts each more than once. Shapley gives it a part: it lies between the two, and it "
            "alone always adds up to 1."
        )
        beta, player = _product_controls(page)
    with layout.answer(page, right):
        model = ProductModel(beta)
        result, j = model.indices(), player + 1
        result_views.bars(page, result, height=HEIGHT)
        page.sentence(
            f"First-order indices sum to {signed(result.first_order.sum())} and totals to "
            f"{signed(result.total_order.sum())}. The Shapley effects sum to {signed(result.shapley.sum())}.",
            provenance(result),
        )
        layout.formula(
            page,
            rf"\underline\tau_{j}^2 \le \varphi_{j} \le \overline\tau_{j}^2:\quad",
            rf"{signed(result.first_order[player], 3)}\,\sigma^2 \le "
            rf"{signed(result.shapley[player], 3)}\,\sigma^2"
            rf"\le {signed(result.total_order[player], 3)}\,\sigma^2",
        )
        layout.slides_differ(
            page,
            r"The bracket needs independent inputs. Under dependence $\varphi_j$ can lie outside both "
            "indices, as lesson 7 shows.",
        )
        layout.open_in_explorer(page, "product", model.beta, 0)


def _units(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "A house's price, in thousands, is linear in three independent inputs. Nothing interacts, so "
            "each input gets the variance of its own term.\n\n"
            r"A change of units moves $\beta_j$ and $\operatorname{sd} x_j$ in opposite ways."
        )
        layout.model(page, r"\text{price} = \beta_0 + \textstyle\sum_j \beta_j x_j", "Price = β₀ + Σ βⱼxⱼ")
        page.remark("Area is in square metres, and age in years.")
        unit = page.choice("Distance from town, in", "unit", _UNITS, "km", style="buttons")
        spread = page.slider("Its standard deviation, in km", "sd", 0, 12, units.USUAL_SPREAD, 0.5)
    with right:
        model = units.PriceModel.with_distance(unit, spread)
        result = model.indices()
        series = {"Shapley effect": result.shapley, "Share of Σ|β|": model.coefficient_shares}
        names = [f"{name}, β = {layout.in_words(b)}" for name, b in zip(units.NAMES, model.beta, strict=True)]
        figure = compared_bars(names, series, height=HEIGHT, title="Share")
        first, *tied = (units.NAMES[at] for at in leaders(result.shapley, 5e-4))
        lead = f"{listing([first, *tied])} tie for" if tied else f"{first} has"
        page.chart("units", figure, "Shapley effects beside the sizes of the coefficients")
        page.sentence(
            f"In {_UNITS[unit].lower()}, {units.NAMES[model.coefficient_shares.argmax()]} has the largest "
            f"coefficient. In any unit, {lead} the largest Shapley "
            f"effect, {percent(result.shapley.max())}.",
            provenance(result),
        )
        layout.formula(
            page,
            r"\varphi_\text{distance} = \beta^2 \operatorname{Var} x",
            rf"= ({operand(model.beta[1])})^2 \times {operand(model.sd[1])}^2",
            rf"= {number(model.effects[1])} = {signed(result.shapley[1], 3)}\,\sigma^2",
        )
        layout.open_in_explorer(page, "linear", model.standard_beta(), 0)


def _lmg(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Regression has the same problem: the $R^2$ that a predictor adds depends on which came before "
            "it. Its mean over the orders is the **LMG** measure of Lindeman, Merenda and Gold."
        )
        page.latex(r"\mathrm{val}(u) = R_u^2")
        is_model = (
            page.choice("Data", "data", {"model": "A model", "iris": "Irises"}, style="buttons") == "model"
        )
        if is_model:
            layout.model(page, r"Y = 2x_1 + x_2 + x_3 + \varepsilon", "Y = 2x₁ + x₂ + x₃ + ε")
            rho = page.slider("ρ of x₁ and x₂", "rho", -1, 1, 0.6)
            page.remark("The inputs and the noise are standard normals.")
            r_squared, badge = lmg.population_r_squared(rho), Provenance("exact", "closed form")
        else:
            page.remark("Petal width from sepal length (SL), sepal width (SW) and petal length (PL).")
            r_squared, badge = value_table(lmg.iris()).values, provenance(lmg.iris())
    with right:
        names = _NAMES if is_model else _FLOWER_PARTS
        page.chart(
            "orders",
            gains_by_order(r_squared, names, height=HEIGHT, most=1),
            "The R² that each predictor adds, by order",
        )
        shares = games.shapley(r_squared)
        player = 1 if is_model else 0
        gains = games.gains(r_squared, player)[1]
        page.sentence(
            f"{pretty(names[player])} adds {signed(gains[0], 3)} to R² when it comes first and "
            f"{signed(gains[-1], 3)} when it comes last. LMG gives it the mean over all orders, "
            f"{signed(shares[player], 3)}.",
            badge,
        )
        layout.formula(
            page,
            r"R^2 = \textstyle\sum_j \mathrm{LMG}_j",
            f"= {' + '.join(f'{signed(share, 3)}' for share in shares)} = {signed(r_squared[-1], 3)}",
        )


def _cost(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            r"The formula needs $\mathrm{val}(u)$ for every subset, and each new input doubles their number. "
            "First-order and total indices need only two more.\n\n"
            "With many inputs, sample orders of arrival at random, or join inputs into groups."
        )
        inputs = page.whole_number("Inputs, d", "d", 1, cost.MOST_INPUTS, 30)
        labels = {"ms": "1 ms", "s": "1 second", "min": "1 minute"}
        seconds = _SECONDS[page.choice("One val(u) takes", "each", labels, "s", style="buttons")]
    with right:
        page.chart(
            "cost",
            figures.cost_curves(inputs, height=HEIGHT),
            "Values needed against the number of inputs",
            across="d",
        )
        count = cost.subset_count(inputs)
        page.sentence(
            f"With d = {inputs}, all the subsets take {cost.duration(count * seconds)}. Those for the "
            f"first-order and total indices take {cost.duration(cost.sobol_count(inputs) * seconds)}.",
            EXACT,
        )
        layout.formula(page, f"2^d - 1 = 2^{{{inputs}}} - 1", f"= {count:,}".replace(",", "{,}"))


def _nearer_end() -> tuple[str, str]:
    result = ProductModel(_BETA).indices()
    first, share, total = result.first_order[0], result.shapley[0], result.total_order[0]
    right = (
        "first" if share - first < total - share else "total" if share - first > total - share else "halfway"
    )
    return right, (
        f"In the opening case $x_1$ has {signed(first, 3)}, {signed(share, 3)} and {signed(total, 3)}. An "
        f"input gets half of a pair's interaction, and less than half of any larger one."
    )


def _in_metres() -> tuple[str, str]:
    before, after = (units.PriceModel.with_distance(unit).indices().shapley[1] for unit in ("km", "m"))
    right = "stays" if np.isclose(before, after) else "shrinks" if after < before else "grows"
    return right, (
        f"It is {signed(before, 3)} in kilometres and {signed(after, 3)} in metres. The standard deviation "
        f"grows by the factor that the coefficient loses."
    )
