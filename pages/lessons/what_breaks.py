"""Lesson 6: hybrid points, orthogonality and the Stone–Hooker ANOVA, once inputs are dependent."""

import numpy as np

from shapley_core.notation import listing, percent, signed
from shapley_core.plots.colours import KIND_COLOURS, SLATE
from shapley_core.reporting.provenance import EXACT, Provenance
from shapley_core.teaching.shared.comparison import larger_of
from shapley_core.teaching.shared.finite_laws import kind_probabilities
from shapley_core.teaching.shared.joint_laws import RHOS
from shapley_core.teaching.shared.parameter_curves import curves_against, line
from shapley_core.teaching.what_breaks import density_condition, stone_hooker, stray_hybrids
from shapley_core.teaching.what_breaks.density_condition import COPULA_DENSITIES, Ratio
from shapley_core.teaching.what_breaks.density_figures import ratio_map, ratio_profile
from shapley_core.teaching.what_breaks.hybrid_figures import draw_cloud, hybrid_cloud
from shapley_core.teaching.what_breaks.inner_product_figures import product_table
from shapley_core.teaching.what_breaks.inner_products import inner_products
from shapley_core.teaching.what_breaks.stone_hooker_figures import INDEX_SPAN, index_bars, term_panels
from shapley_core.teaching.what_breaks.stray_hybrids import ELLIPSE_MASS
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import chart_row

_LAWS = {"triangle": "Uniform on a triangle", "gaussian": "Gaussian", "turtles": "Turtles"}
_COPULAS = {"frank": "Frank copula", "fgm": "FGM copula"}
_USUAL_THETA = {"frank": 8.0, "fgm": 0.9}
_USUAL_TURTLES = (0.3, 0.2)
#: For each law as it opens, a pair of draws whose hybrid is well outside.
_STRAY_PAIR = {"triangle": 14, "gaussian": 12, "turtles": 26}


def show(page: Page) -> None:
    page.title("What does dependence break?")
    parts = {
        "hybrids": ("Hybrid points", _hybrids),
        "orthogonality": ("Orthogonality", _orthogonality),
        "stone-hooker": ("A negative index", _stone_hooker),
        "density": ("The density condition", _density),
    }
    layout.open_part(page, parts, resets=("law", "rho", "theta", "gamma", "pair"))


def _theta_slider(page: Page, family: str) -> float:
    limit = COPULA_DENSITIES[family][1]
    return page.slider("Dependence θ", "theta", -limit, limit, _USUAL_THETA[family], limit / 100)


def _hybrids(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Pick and freeze runs the model at hybrids: $x_1$ from one draw, $x_2$ from another. Mixing "
            "keeps each marginal and forgets how the two go together. So the model is asked about points "
            "that never occur, or hardly ever."
        )
        law = page.choice("Law of the inputs", "law", _LAWS, resets=("pair",))
        if law == "gaussian":
            rho = page.slider("Correlation ρ", "rho", -1, 1, 0.9)
            hybrids = stray_hybrids.on_gaussian(rho)
        elif law == "turtles":
            p1 = page.slider("Males (x₁ = 1), p₁", "p1", 0, 0.5, _USUAL_TURTLES[0], 0.01)
            p2 = page.slider("Carrying eggs (x₂ = 1), p₂", "p2", 0, 0.5, _USUAL_TURTLES[1], 0.01)
            hybrids = stray_hybrids.on_turtles(kind_probabilities(p1, p2))
        else:
            hybrids = stray_hybrids.on_triangle()
        shown = page.whole_number("Pair of draws to follow", "pair", 1, 40, _STRAY_PAIR[law]) - 1

    with right:
        inside = f"inside the {percent(ELLIPSE_MASS)} ellipse" if law == "gaussian" else "that can occur"
        charts = {"draws": draw_cloud(hybrids, shown), "hybrids": hybrid_cloud(hybrids, shown, inside)}
        chart_row(page, charts, {"draws": (1, "Draws from the law"), "hybrids": (1, "Their hybrids")})
        chance = hybrids.chance
        if law == "gaussian":
            where = (
                f"outside the ellipse, against {percent(1 - ELLIPSE_MASS)} of real draws"
                if abs(rho) < 1
                else "off the line that holds every real draw"
            )
            page.sentence(
                f"{percent(chance, 1)} of hybrids land {where}. "
                "Whatever the model does out there goes into the estimate.",
                Provenance("integrated"),
            )
            layout.formula(page, rf"\Pr\bigl((x_1, z_2) \text{{ is outside}}\bigr) = {signed(chance, 3)}")
        elif law == "turtles":
            moral = "The estimator needs the weight of an animal that does not exist."
            page.sentence(
                f"{percent(chance, 1)} of hybrids are males that carry eggs. "
                + (moral if chance else "One input is constant here, so the two are independent."),
                EXACT,
            )
            layout.formula(
                page, r"\Pr(x_1 = 1,\ z_2 = 1) = p_1 p_2", rf"= {p1:g} \times {p2:g} = {signed(chance, 3)}"
            )
        else:
            page.sentence(
                f"{percent(chance, 1)} of hybrids fall outside the triangle, where the model need not even "
                f"be defined.",
                EXACT,
            )
            layout.formula(
                page, r"\Pr(x_1 + z_2 > 1)", rf"= \int_0^1 2(1 - t)\, t^2 \,dt = {signed(chance, 3)}"
            )
    predict(
        page,
        "guess-hybrids",
        "Under the Gaussian law, which sends more hybrids outside its ellipse, ρ = 0.9 or ρ = −0.9?",
        {"positive": "0.9", "negative": "−0.9", "same": "The same"},
        _sign_answer,
    )


def _sign_answer() -> tuple[str, str]:
    positive, negative = (stray_hybrids.on_gaussian(rho).chance for rho in (0.9, -0.9))
    right = larger_of(positive=positive, negative=negative)
    return right, (
        f"They lose {percent(positive, 1)} and {percent(negative, 1)}. The hybrids form a round cloud "
        f"whatever ρ is, and the sign only turns the ellipse."
    )


def _orthogonality(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            r"Follow the ANOVA's recipe anyway: $f_j = \mathrm{E}[Y \mid x_j] - \mu$, and $f_{12}$ is the "
            "rest. The terms still add up to $Y - \\mu$. Their variances add up to $\\sigma^2$ only if the "
            "table is zero off its diagonal."
        )
        layout.model(page, r"Y = 2x_1 + x_2 + \gamma\, x_1 x_2", "Y = 2x₁ + x₂ + γx₁x₂")
        rho = page.slider("Correlation ρ", "rho", -1, 1, 0.6)
        gamma = page.slider("Interaction γ", "gamma", -3, 3, 1, 0.1)
        page.remark("Both inputs are standard normal. f₁ and f₂ are the main effects, and f₁₂ is the rest.")
    crossed = np.array([inner_products(value, gamma).crossed for value in RHOS]).T
    curves = {
        "⟨f₁, f₂⟩": (crossed[0], line(SLATE)),
        "⟨f₁, f₁₂⟩ and ⟨f₂, f₁₂⟩": (crossed[1], line(dash="dash")),
    }

    with right:
        found = inner_products(rho, gamma)
        charts = {
            "products": product_table(found, height=350),
            "sweep": curves_against("ρ", RHOS, curves, rho, "Over σ²", span=(-1.05, 1.05), height=350),
        }
        chart_row(
            page, charts, {"products": (2, "Inner products"), "sweep": (3, "The same against ρ")}, "rho"
        )
        page.sentence(
            "The terms overlap, so their variances cannot be read as shares of σ². They add up to "
            f"{percent(found.variances.sum())} of it."
            if found.crossed.any()
            else "The terms are orthogonal, and their variances add up to σ². Move ρ away from 0.",
            EXACT,
        )
        layout.formula(
            page,
            r"1 = \sum_u \frac{\operatorname{Var} f_u}{\sigma^2} + 2 \sum_{u < v} "
            r"\frac{\langle f_u, f_v \rangle}{\sigma^2}",
            rf"= {signed(found.variances.sum(), 3)} + 2 \times {layout.bracketed(found.crossed.sum())}",
        )
    predict(
        page,
        "guess-additive",
        "With γ = 0 the model is a plain sum. At ρ = 0.6, is the interaction term f₁₂ zero?",
        {"yes": "Yes", "no": "No"},
        _additive_answer,
    )


def _additive_answer() -> tuple[str, str]:
    share = inner_products(0.6, 0).variances[2]
    return "no" if share else "yes", (
        f"Its variance is {percent(share)} of σ². Each main effect has taken in part of the other input, and "
        f"f₁₂ must undo the double counting."
    )


def _stone_hooker(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "The Stone–Hooker ANOVA asks less: $f_{12}$ is orthogonal to every function of one input, but "
            "$f_1$ and $f_2$ may overlap. Chastaing, Gamboa and Prieur then score each term by its "
            "covariance with $Y$."
        )
        layout.model(page, r"Y = x_1 + \beta x_2 + \gamma\, x_1 x_2", "Y = x₁ + βx₂ + γx₁x₂")
        family = page.choice("Inputs uniform on (−1, 1), with a", "law", _COPULAS, resets=("theta",))
        theta = _theta_slider(page, family)
        beta = page.slider("Slope β", "beta", -6, 6, -1.8, 0.1)
        gamma = page.slider("Interaction γ", "gamma", -2, 2, 0.5, 0.1)
    thetas, sweep = stone_hooker.across_theta(family, beta, gamma)
    curves = {
        "Shapley": (np.array([found.shapley[0] for found in sweep]), line(KIND_COLOURS["shapley"])),
        "Stone–Hooker": (np.array([found.indices[0] for found in sweep]), line(dash="dash")),
    }

    with right:
        found = stone_hooker.decompose(family, theta, beta, gamma)
        charts = {
            "indices": index_bars(found, height=270),
            "sweep": curves_against("θ", thetas, curves, theta, "Share of x₁", span=INDEX_SPAN, height=270),
        }
        chart_row(
            page,
            charts,
            {"indices": (1, "Both kinds of index"), "sweep": (1, "Those of x₁ against θ")},
            "theta",
        )
        j = int(found.indices[:2].argmin())
        index, name = found.indices[j], ("x₁", "x₂")[j]
        page.sentence(
            f"{name} gets a negative share of a variance, {layout.in_words(index)}. Its Shapley effect is "
            f"{signed(found.shapley[j], 3)}."
            if index < -1e-9
            else f"No index is negative here. {_towards_a_negative_index(family, theta, beta, gamma)}",
            Provenance("integrated", f"{stone_hooker.NODES} × {stone_hooker.NODES} Gauss points"),
        )
        layout.formula(
            page,
            rf"\frac{{\operatorname{{Cov}}(f_{j + 1}, Y)}}{{\sigma^2}} = "
            rf"\frac{{\operatorname{{Var}} f_{j + 1}"
            r" + \operatorname{Cov}(f_1, f_2)}{\sigma^2}",
            rf"= {signed(found.main_variances[j], 3)} {found.main_covariance:+z.3f} = {signed(index, 3)}",
        )
        page.chart("terms", term_panels(found, sweep), "The three terms of the decomposition")
    predict(
        page,
        "guess-negative",
        "The FGM copula allows only weak dependence. With θ = 0.9, β = −5 and γ = 0, can an index be "
        "negative?",
        {"yes": "Yes", "no": "No"},
        _weak_answer,
    )


def _towards_a_negative_index(family: str, theta: float, beta: float, gamma: float) -> str:
    if beta * theta >= 0:
        return "That takes β and θ of opposite signs, so that f₁ and f₂ cancel."
    moves = {
        "a larger |θ|": abs(theta) < COPULA_DENSITIES[family][1] * 0.9,
        "a larger |β|": 1 <= abs(beta) < 6,
    }
    moves |= {"a smaller |β|": abs(beta) < 1, "γ = 0": gamma != 0}
    return (
        "The signs of β and θ are opposite, but f₁ and f₂ must cancel by more than the smaller one's "
        f"variance. Try {listing([move for move, helps in moves.items() if helps])}."
    )


def _weak_answer() -> tuple[str, str]:
    found = stone_hooker.decompose("fgm", 0.9, -5, 0)
    return "yes" if found.indices.min() < 0 else "no", (
        f"x₁ gets {signed(found.indices[0], 4)} and x₂ gets {signed(found.indices[1], 4)}. Their Shapley "
        f"effects are {signed(found.shapley[0], 4)} and {signed(found.shapley[1], 4)}."
    )


def _density(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "The theorem behind those indices has a condition. Every combination that independent inputs "
            r"could produce must keep at least a fraction $\varepsilon > 0$ of its density. A hole in the "
            "support breaks it, and so does a corner that thins out without limit."
        )
        law = page.choice("Law of the inputs", "law", _LAWS | _COPULAS, "gaussian", resets=("theta",))
        value = 0.0
        if law == "gaussian":
            value = page.slider("Correlation ρ", "rho", -1, 1, 0.4)
        elif law in _COPULAS:
            value = _theta_slider(page, law)

    with right:
        ratio = _ratio(law, value)
        charts = {"ratio": ratio_map(ratio, height=360), "profile": ratio_profile(ratio, height=360)}
        chart_row(page, charts, {"ratio": (1, "The density ratio"), "profile": (1, "Along a diagonal")})
        floor = ratio.floor
        page.sentence(
            f"The condition holds: the ratio never falls below {floor:.3g}."
            if floor
            else f"The condition fails. {_why_no_floor(law, value)}",
            EXACT,
        )
        layout.formula(
            page,
            r"p(x) \ge \varepsilon\, p_1(x_1)\, p_2(x_2) \quad",
            rf"\text{{for all }} x \text{{ needs }} \varepsilon \le {layout.number(floor)}",
        )
    predict(
        page,
        "guess-density",
        "Which meets the condition: a Gaussian with ρ = 0.01, or the strongly dependent Frank copula with θ "
        "= 10?",
        {"gaussian": "The Gaussian", "frank": "The Frank copula", "both": "Both", "neither": "Neither"},
        _condition_answer,
    )


def _ratio(law: str, value: float) -> Ratio:
    if law in _COPULAS:
        return density_condition.copula_ratio(law, value)
    if law == "turtles":
        return density_condition.turtle_ratio(kind_probabilities(*_USUAL_TURTLES))
    return (
        density_condition.gaussian_ratio(value) if law == "gaussian" else density_condition.triangle_ratio()
    )


def _why_no_floor(law: str, value: float) -> str:
    if law == "gaussian" and abs(value) == 1:
        return (
            "All the mass lies on one line, so there is no joint density, and the ratio is 0 off that line."
        )
    return {
        "gaussian": "The ratio is never 0, but it tends to 0 along the dashed line for any ρ but 0.",
        "triangle": "Above the diagonal both marginals are positive, and the joint density is 0.",
        "turtles": "There are males and there are turtles with eggs, but (1, 1) has probability 0.",
        "fgm": "At |θ| = 1 the density touches 0 in two corners. Any weaker θ passes.",
    }[law]


def _condition_answer() -> tuple[str, str]:
    gaussian, frank = _ratio("gaussian", 0.01).floor, _ratio("frank", 10).floor
    return ("neither", "gaussian", "frank", "both")[(gaussian > 0) + 2 * (frank > 0)], (
        f"The best ε is {gaussian:g} for the Gaussian and {frank:.5f} for the Frank copula. The condition is "
        "about the emptiest corner, not about how strong the dependence is."
    )
