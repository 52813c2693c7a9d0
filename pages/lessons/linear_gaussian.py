"""Lesson 8: the closed form for a linear model of normal inputs, one term at a time."""

from dataclasses import replace
from functools import cache

import numpy as np

from shapley_core import Indices, games, linear_gaussian
from shapley_core.arrays import Array
from shapley_core.inputs.clouds import cloud_of
from shapley_core.notation import leaders, listing, percent, pretty, signed, subset_name
from shapley_core.plots.clouds import point_cloud
from shapley_core.plots.colours import input_line
from shapley_core.plots.decisions import rank_bars
from shapley_core.plots.shares import compared_bars, share_bars
from shapley_core.reporting.narration import chance_of_leading
from shapley_core.results.indices import half_widths, value_table
from shapley_core.results.sweeps import Sweep, sweep
from shapley_core.teaching.linear_gaussian import from_rows
from shapley_core.teaching.linear_gaussian.figures import subset_bars, term_bars
from shapley_core.teaching.linear_gaussian.gains import (
    Term,
    chain_correlation,
    output_covariances,
    terms_of,
)
from shapley_core.teaching.shared.joint_laws import RHOS, normal_pair
from shapley_core.teaching.shared.linear_model import freezing_costs
from shapley_core.teaching.shared.parameter_curves import curves_against
from shapley_core.views import result_views
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import chart_row

_HEIGHT = layout.HEIGHT
_NAMES = ("x1", "x2", "x3")
_USUAL_BETA, _USUAL_RHO = (1.0, -1.0, 1.0), 0.5
_UNUSED_BETA = (1.0, 0.0)


def show(page: Page) -> None:
    page.title("What does an input add, in a linear Gaussian model?")
    parts = {
        "terms": ("Term by term", _terms),
        "values": ("The value of a subset", _values),
        "unused": ("An unused input", _unused),
        "rows": ("From n rows", _from_rows),
    }
    layout.open_part(page, parts, resets=("rho",))


def _model_controls(page: Page) -> tuple[Array, float]:
    layout.model(
        page, r"Y = \beta_1 x_1 + \beta_2 x_2 + \beta_3 x_3", "Y = β₁x₁ + β₂x₂ + β₃x₃, inputs in a chain"
    )
    rho = page.slider("Correlation ρ", "rho", -1, 1, _USUAL_RHO)
    page.remark("Standard normals in a chain: neighbours have correlation ρ, and x₁ and x₃ have ρ².")
    return np.array(page.coefficients(_USUAL_BETA, -10, 10)), rho


def _indices(beta: Array, rho: float) -> Indices:
    return linear_gaussian(beta, chain_correlation(rho, len(beta)))


def _open_chain(page: Page, beta: Array, rho: float) -> None:
    layout.open_in_explorer(page, "linear", beta, rho, among="chain", view="subsets")


def _terms(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "With normal inputs, once $x_u$ is known, what remains is still a linear "
            "regression. So the gain from $x_j$ is the variance left to explain, times the $R^2$ of $x_j$ "
            "on it."
        )
        beta, rho = _model_controls(page)
        player = result_views.pick_input(page, "Input that arrives", "input", _NAMES, 1)

    with layout.answer(page, right):
        result, terms = _indices(beta, rho), terms_of(beta, chain_correlation(rho), player)
        charts = {
            "terms": term_bars(terms, _NAMES, player, height=_HEIGHT),
            "shares": compared_bars(_NAMES, {"Shapley effect": result.shapley}, height=_HEIGHT),
        }
        chart_row(page, charts, {"terms": (2, "Each gain as a product"), "shares": (1, "Shapley effects")})
        page.verdict(_terms_in_words(terms, pretty(_NAMES[player])), result)
        j = player + 1
        weighted = [rf"\tfrac{{1}}{{{signed(1 / t.weight, 0)}}}\cdot {signed(t.gain, 3)}" for t in terms]
        layout.formula(
            page,
            r"\text{gain} = \operatorname{Var}(x_{-u}^\top \beta_{-u} \mid x_u)",
            rf"\times \operatorname{{Corr}}^2(x_{j},\, x_{{-u}}^\top \beta_{{-u}} \mid x_u)",
        )
        layout.formula(
            page,
            rf"\varphi_{j} / \sigma^2 = {weighted[0]} + {weighted[1]}",
            rf"+ {weighted[2]} + {weighted[3]} = {signed(result.shapley[player], 3)}",
        )
    predict(
        page,
        "guess-chain",
        "Let Y = x₁ and ρ = 0.8, so x₃ is correlated with Y. What does x₃ add once x₂ is known?",
        {"nothing": "Nothing", "less": "Less than alone", "more": "More than alone"},
        _chain_answer,
    )
    _open_chain(page, beta, rho)


def _terms_in_words(terms: list[Term], name: str) -> str:
    best, *tied = (terms[at] for at in leaders(np.array([term.gain for term in terms]), 1e-9))
    words = f"Alone, {name} explains {percent(terms[0].gain)} of the variance."
    if best.known:
        words += (
            f" It adds most after {subset_name(best.known, _NAMES)}: {percent(best.explained or 0)} of the "
            f"{percent(best.left)} that is left."
        )
        if tied:
            words += f" It adds as much after {listing([subset_name(term.known, _NAMES) for term in tied])}."
    else:
        words += " It adds no more than that when it comes later."
    if any(term.explained is None for term in terms):
        words += f" Where nothing is left, or {name} is already known, the correlation is undefined."
    return words


def _chain_answer() -> tuple[str, str]:
    alone, _, after, _ = terms_of(np.array([1.0, 0, 0]), chain_correlation(0.8), 2)
    right = "nothing" if np.isclose(after.gain, 0) else "less" if after.gain < alone.gain else "more"
    return right, (
        f"Alone it explains {percent(alone.gain)}. After x₂ there is still {percent(after.left)} left, but "
        f"x₃ explains {percent(after.explained or 0)} of that: "
        "in a chain, all it knows of x₁ comes through x₂."
    )


def _values(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            r"For normal inputs $\mathrm{E}[Y \mid x_u]$ is the least-squares fit on $x_u$. It needs only "
            r"$\Sigma$ and $c = \Sigma\beta$, the covariances with $Y$. The pseudo-inverse $\Sigma_{uu}^+$ "
            "covers inputs that repeat each other."
        )
        beta, rho = _model_controls(page)
        mask = layout.pick_subset(page, "The subset u", "u", len(_NAMES), games.mask_of([0, 1]))

    with layout.answer(page, right):
        result, known, cov = _indices(beta, rho), games.members(mask), chain_correlation(rho)
        values = value_table(result).values
        page.chart("values", subset_bars(values, _NAMES, mask, height=_HEIGHT), "The value of every subset")
        share = values[mask]
        words = f"{subset_name(mask, _NAMES)} explains {percent(share, 1)} of σ² = {result.variance:.4g}."
        if len(known) > 1:
            words += (
                f" One at a time, its members explain {percent(result.first_order[known].sum(), 1)} in all."
            )
        page.verdict(words, result)
        c = _matrix(output_covariances(beta, cov)[known, None])
        product = [rf"= {c}^{{\!\top}} {_matrix(cov[np.ix_(known, known)])}^{{\!+}}", c] if known else []
        value = f"= {layout.number(share * result.variance)}"
        layout.formula(page, r"\mathrm{val}(u) = c_u^\top\, \Sigma_{uu}^+\, c_u", *product, value)
    predict(
        page,
        "guess-together",
        "For correlated inputs, can two explain more together than the sum of what each explains alone?",
        {"yes": "Yes", "no": "No"},
        _together_answer,
    )
    _open_chain(page, beta, rho)


def _matrix(entries: Array) -> str:
    rows = r" \\ ".join(" & ".join(layout.operand(entry) for entry in row) for row in entries)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def _together_answer() -> tuple[str, str]:
    result = _indices(np.array([1.0, -1.0]), 0.9)
    apart, together = result.first_order.sum(), result.closed(result.names)
    return "yes" if together > apart else "no", (
        f"For Y = x₁ − x₂ with ρ = 0.9, the two alone explain {percent(apart)} in all, and together "
        f"{percent(together)}. "
        "What they have in common cancels in Y, and it takes both to see past it."
    )


def _against_total(result: Indices) -> str:
    total = result.total_order[0]
    if total < 0.5:
        lesson_drawn = "Under dependence, a small total index does not let you freeze an input."
        return f"though its total index is {signed(total, 3)}. {lesson_drawn}"
    return f"and its total index is {signed(total, 3)}. Move ρ towards ±1: the index falls, but not the cost."


@cache
def _unused_sweep() -> Sweep:
    return sweep(lambda rho: _indices(np.array(_UNUSED_BETA), rho), RHOS)


def _unused(page: Page) -> None:
    beta = np.array(_UNUSED_BETA)
    left, right = layout.columns(page)
    with left:
        page.prose(
            "The model never reads $x_2$. But when $x_2$ arrives first it gives away part of $x_1$, and it "
            "arrives first half of the time. A Shapley effect rewards information about $Y$, whether or "
            "not the model uses it."
        )
        layout.model(page, r"Y = x_1 + 0 \cdot x_2", "Y = x₁ + 0·x₂")
        rho = page.slider("Correlation ρ", "rho", -1, 1, 0.8)
    swept = _unused_sweep()
    curves = {pretty(name): (swept.shares[:, 0, j], input_line(j)) for j, name in enumerate(swept.names)}

    with right:
        result, costs = _indices(beta, rho), freezing_costs(beta, chain_correlation(rho, 2))
        places = {
            "shares": (5, "The indices"),
            "sweep": (3.4, "Shapley against ρ"),
            "cloud": (2.8, "The inputs"),
        }
        charts = {
            "shares": share_bars(result, height=_HEIGHT),
            "sweep": curves_against(
                "ρ", RHOS, curves, rho, "Shapley effect", are_inputs=True, height=_HEIGHT
            ),
            "cloud": point_cloud(cloud_of(normal_pair(rho), (0, 1)), height=_HEIGHT),
        }
        chart_row(page, charts, places, "rho")
        page.verdict(
            f"x₂ gets {percent(result.shapley[1], 1)} with a coefficient of 0, and freezing it at its mean "
            f"costs {percent(costs[1])} of the variance. Freezing x₁ costs {percent(costs[0])}, "
            f"{_against_total(result)}",
            result,
        )
        layout.formula(
            page,
            r"\frac{\varphi_2}{\sigma^2} = \tfrac12 \underbrace{\rho^2}_{\text{first}} + "
            r"\tfrac12 \underbrace{0}_{\text{second}}",
            rf"= \frac{{({rho:zg})^2}}{{2}} = {signed(result.shapley[1], 3)}",
        )
    predict(
        page,
        "guess-unused",
        "Is there a ρ at which the unused input gets more than the one that the model reads?",
        {"yes": "Yes", "no": "No"},
        lambda: (
            "yes" if (most := swept.shares[:, 0, 1].max()) > 0.5 + 1e-9 else "no",
            f"The most it gets is {percent(most)}, at ρ = ±1, where the two inputs are the same information.",
        ),
    )
    layout.open_in_explorer(page, "linear", _UNUSED_BETA, rho, view="proportional")


def _from_rows(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Nobody is told $\\Sigma$: it is fitted to measured rows. Other rows would give another law, "
            "and so other shares. The cases are laws that these rows leave possible. Add rows, and watch "
            "the ranking settle."
        )
        layout.model(page, "Y = x_1 + 0.3 x_2 + 0.85 x_3", "Y = x₁ + 0.3x₂ + 0.85x₃, in a chain with ρ = 0.5")
        rows = page.whole_number("Rows n", "n", 20, from_rows.MOST_ROWS, 40, 20)
        page.remark("They are drawn from standard normals in a chain, with ρ = 0.5.")
        seed = page.seed()
    truth = from_rows.truth()

    def draw(found: Indices, chances: Array) -> None:
        series = {f"From {rows:,} rows": found.shapley, "The truth, exact": truth.shapley}
        margins = [half_widths(found, "shapley")]
        charts = {
            "shares": compared_bars(_NAMES, series, margins=margins, height=_HEIGHT, title="Shapley effect"),
            "ranks": rank_bars(_NAMES, chances, height=_HEIGHT),
        }
        right.nodes.clear()
        with right:
            chart_row(
                page, charts, {"shares": (3, "Shapley effects"), "ranks": (2, "The chance of each rank")}
            )

    def draw_so_far() -> None:
        draw(from_rows.as_if_known(rows, seed), np.zeros((len(_NAMES), len(_NAMES))))

    with page.working("Refitting the law", draw_so_far) as progress:
        result = from_rows.from_rows(rows, seed, progress)
    draw(result, result.ranks().to_numpy())
    with right:
        leader = pretty(_NAMES[int(truth.shapley.argmax())])
        words = f"{chance_of_leading(result, list(map(pretty, _NAMES)))} In truth {leader} leads."
        if (np.abs(result.shapley - truth.shapley) > half_widths(result, "shapley")).any():
            words += " These rows are unlucky: an interval misses the truth, as 95% intervals sometimes must."
        page.verdict(words, replace(result, notes=()))
    predict(
        page,
        "guess-rows",
        "You have 100 rows. How many would halve the intervals?",
        {"double": "200", "fourfold": "400", "tenfold": "1,000"},
        lambda: ("fourfold", "A fit's error falls as 1/√n, so half the width takes four times the rows."),
    )
    if not page.is_presenting:
        page.link("Fit a law to your own rows", "own-data")
