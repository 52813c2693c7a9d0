"""Lesson 6: hybrid points, orthogonality and the Stone–Hooker ANOVA, once inputs are dependent."""

import numpy as np

from shapley_core.notation import listing, signed
from shapley_core.plots.colours import KIND_COLOURS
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

from ..parts import chart, frame, layout, lesson, link, live, text
from ..parts.layout import chart_row

_LAWS = {"triangle": "Uniform on a triangle", "gaussian": "Gaussian", "turtles": "Turtles"}
_COPULAS = {"frank": "Frank copula", "fgm": "FGM copula"}
_USUAL_THETA = {"frank": 8.0, "fgm": 0.9}
_USUAL_TURTLES = (0.3, 0.2)
#: For each law as it opens, a pair of draws whose hybrid is well outside.
_STRAY_PAIR = {"triangle": 14, "gaussian": 12, "turtles": 26}


def show() -> None:
    frame.title("What does dependence break?")
    parts = {
        "hybrids": ("Hybrid points", _hybrids),
        "orthogonality": ("Orthogonality", _orthogonality),
        "stone-hooker": ("A negative index", _stone_hooker),
        "density": ("The density condition", _density),
    }
    layout.open_part(parts, resets=("law", "rho", "theta", "gamma", "pair"))


def _theta_slider(family: str) -> float:
    limit = COPULA_DENSITIES[family][1]
    return live.slider("Dependence θ", "theta", -limit, limit, _USUAL_THETA[family], limit / 100)


def _hybrids() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            "Pick and freeze runs the model at hybrids: $x_1$ from one draw, $x_2$ from another. Mixing "
            "keeps each marginal and forgets how the two go together. So the model is asked about points "
            "that never occur, or hardly ever."
        )
        law = link.choice("Law of the inputs", "law", _LAWS, resets=("pair",))
        if law == "gaussian":
            rho = live.slider("Correlation ρ", "rho", -1, 1, 0.9)
            hybrids = stray_hybrids.on_gaussian(rho)
        elif law == "turtles":
            p1 = live.slider("Males (x₁ = 1), p₁", "p1", 0, 0.5, _USUAL_TURTLES[0], 0.01)
            p2 = live.slider("Carrying eggs (x₂ = 1), p₂", "p2", 0, 0.5, _USUAL_TURTLES[1], 0.01)
            hybrids = stray_hybrids.on_turtles(kind_probabilities(p1, p2))
        else:
            hybrids = stray_hybrids.on_triangle()
        shown = live.whole_number("Pair of draws to follow", "pair", 1, 40, _STRAY_PAIR[law]) - 1

    with right:
        inside = f"inside the {ELLIPSE_MASS:.0%} ellipse" if law == "gaussian" else "that can occur"
        charts = {"draws": draw_cloud(hybrids, shown), "hybrids": hybrid_cloud(hybrids, shown, inside)}
        chart_row(charts, {"draws": (1, "Draws from the law"), "hybrids": (1, "Their hybrids")})
        chance = hybrids.chance
        if law == "gaussian":
            where = (
                f"outside the ellipse, against {1 - ELLIPSE_MASS:.0%} of real draws"
                if abs(rho) < 1
                else "off the line that holds every real draw"
            )
            text.sentence(
                f"{chance:.1%} of hybrids land {where}. "
                "Whatever the model does out there goes into the estimate.",
                Provenance("integrated"),
            )
            layout.formula(rf"\Pr\bigl((x_1, z_2) \text{{ is outside}}\bigr) = {chance:.3f}")
        elif law == "turtles":
            moral = "The estimator needs the weight of an animal that does not exist."
            text.sentence(
                f"{chance:.1%} of hybrids are males that carry eggs. "
                + (moral if chance else "One input is constant here, so the two are independent."),
                EXACT,
            )
            layout.formula(r"\Pr(x_1 = 1,\ z_2 = 1) = p_1 p_2", rf"= {p1:g} \times {p2:g} = {chance:.3f}")
        else:
            text.sentence(
                f"{chance:.1%} of hybrids fall outside the triangle, where the model need not even be "
                "defined.",
                EXACT,
            )
            layout.formula(r"\Pr(x_1 + z_2 > 1)", rf"= \int_0^1 2(1 - t)\, t^2 \,dt = {chance:.3f}")
    lesson.predict(
        "guess-hybrids",
        "Under the Gaussian law, which sends more hybrids outside its ellipse, ρ = 0.9 or ρ = −0.9?",
        {"positive": "0.9", "negative": "−0.9", "same": "The same"},
        _sign_answer,
    )


def _sign_answer() -> tuple[str, str]:
    positive, negative = (stray_hybrids.on_gaussian(rho).chance for rho in (0.9, -0.9))
    right = larger_of(positive=positive, negative=negative)
    return right, (
        f"They lose {positive:.1%} and {negative:.1%}. The hybrids form a round cloud whatever ρ is, and the "
        "sign only turns the ellipse."
    )


def _orthogonality() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            r"Follow the ANOVA's recipe anyway: $f_j = \mathrm{E}[Y \mid x_j] - \mu$, and $f_{12}$ is the "
            "rest. The terms still add up to $Y - \\mu$. Their variances add up to $\\sigma^2$ only if the "
            "table is zero off its diagonal."
        )
        layout.model(r"Y = 2x_1 + x_2 + \gamma\, x_1 x_2", "Y = 2x₁ + x₂ + γx₁x₂")
        rho = live.slider("Correlation ρ", "rho", -1, 1, 0.6)
        gamma = live.slider("Interaction γ", "gamma", -3, 3, 1, 0.1)
        text.remark("Both inputs are standard normal. f₁ and f₂ are the main effects, and f₁₂ is the rest.")
    crossed = np.array([inner_products(value, gamma).crossed for value in RHOS]).T
    curves = {
        "⟨f₁, f₂⟩": (crossed[0], line(KIND_COLOURS["shapley"])),
        "⟨f₁, f₁₂⟩ and ⟨f₂, f₁₂⟩": (crossed[1], line(dash="dash")),
    }

    with right:
        found = inner_products(rho, gamma)
        charts = {
            "products": product_table(found, height=350),
            "sweep": curves_against("ρ", RHOS, curves, rho, "Over σ²", span=(-1.05, 1.05), height=350),
        }
        chart_row(charts, {"products": (2, "Inner products"), "sweep": (3, "The same against ρ")})
        text.sentence(
            "The terms overlap, so their variances cannot be read as shares of σ². They add up to "
            f"{found.variances.sum():.0%} of it."
            if found.crossed.any()
            else "The terms are orthogonal, and their variances add up to σ². Move ρ away from 0.",
            EXACT,
        )
        layout.formula(
            r"1 = \sum_u \frac{\operatorname{Var} f_u}{\sigma^2} + 2 \sum_{u < v} "
            r"\frac{\langle f_u, f_v \rangle}{\sigma^2}",
            rf"= {found.variances.sum():.3f} + 2 \times {layout.bracketed(found.crossed.sum())}",
        )
    lesson.predict(
        "guess-additive",
        "With γ = 0 the model is a plain sum. At ρ = 0.6, is the interaction term f₁₂ zero?",
        {"yes": "Yes", "no": "No"},
        _additive_answer,
    )


def _additive_answer() -> tuple[str, str]:
    share = inner_products(0.6, 0).variances[2]
    return "no" if share else "yes", (
        f"Its variance is {share:.0%} of σ². Each main effect has taken in part of the other input, and f₁₂ "
        "must undo the double counting."
    )


def _stone_hooker() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            "The Stone–Hooker ANOVA asks less: $f_{12}$ is orthogonal to every function of one input, but "
            "$f_1$ and $f_2$ may overlap. Chastaing, Gamboa and Prieur then score each term by its "
            "covariance with $Y$."
        )
        layout.model(r"Y = x_1 + \beta x_2 + \gamma\, x_1 x_2", "Y = x₁ + βx₂ + γx₁x₂")
        family = link.choice("Inputs uniform on (−1, 1), with a", "law", _COPULAS, resets=("theta",))
        theta = _theta_slider(family)
        beta = live.slider("Slope β", "beta", -6, 6, -1.8, 0.1)
        gamma = live.slider("Interaction γ", "gamma", -2, 2, 0.5, 0.1)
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
        chart_row(charts, {"indices": (1, "Both kinds of index"), "sweep": (1, "Those of x₁ against θ")})
        j = int(found.indices[:2].argmin())
        index, name = found.indices[j], ("x₁", "x₂")[j]
        text.sentence(
            f"{name} gets a negative share of a variance, {layout.in_words(index)}. Its Shapley effect is "
            f"{found.shapley[j]:.3f}."
            if index < -1e-9
            else f"No index is negative here. {_towards_a_negative_index(family, theta, beta, gamma)}",
            Provenance("integrated", f"{stone_hooker.NODES} × {stone_hooker.NODES} Gauss points"),
        )
        layout.formula(
            rf"\frac{{\operatorname{{Cov}}(f_{j + 1}, Y)}}{{\sigma^2}} = "
            rf"\frac{{\operatorname{{Var}} f_{j + 1}"
            r" + \operatorname{Cov}(f_1, f_2)}{\sigma^2}",
            rf"= {found.main_variances[j]:.3f} {found.main_covariance:+z.3f} = {index:z.3f}",
        )
        chart.show(term_panels(found, sweep), "terms", "The three terms of the decomposition")
    lesson.predict(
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
        f"x₁ gets {signed(found.indices[0], 4)} and x₂ gets {found.indices[1]:.4f}. Their Shapley effects "
        f"are {found.shapley[0]:.4f} and {found.shapley[1]:.4f}."
    )


def _density() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            "The theorem behind those indices has a condition. Every combination that independent inputs "
            r"could produce must keep at least a fraction $\varepsilon > 0$ of its density. A hole in the "
            "support breaks it, and so does a corner that thins out without limit."
        )
        law = link.choice("Law of the inputs", "law", _LAWS | _COPULAS, "gaussian", resets=("theta",))
        value = 0.0
        if law == "gaussian":
            value = live.slider("Correlation ρ", "rho", -1, 1, 0.4)
        elif law in _COPULAS:
            value = _theta_slider(law)

    with right:
        ratio = _ratio(law, value)
        charts = {"ratio": ratio_map(ratio, height=360), "profile": ratio_profile(ratio, height=360)}
        chart_row(charts, {"ratio": (1, "The density ratio"), "profile": (1, "Along a diagonal")})
        floor = ratio.floor
        text.sentence(
            f"The condition holds: the ratio never falls below {floor:.3g}."
            if floor
            else f"The condition fails. {_why_no_floor(law, value)}",
            EXACT,
        )
        layout.formula(
            r"p(x) \ge \varepsilon\, p_1(x_1)\, p_2(x_2) \quad",
            rf"\text{{for all }} x \text{{ needs }} \varepsilon \le {layout.number(floor)}",
        )
    lesson.predict(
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
