"""Lesson 10: the identity for two inputs, and two closed forms that follow from it."""

from shapley_core.inputs.families import FAMILIES
from shapley_core.notation import signed
from shapley_core.plots.clouds import point_cloud
from shapley_core.plots.colours import INK, KIND_COLOURS
from shapley_core.plots.shares import compared_bars
from shapley_core.reporting.provenance import Provenance
from shapley_core.studies.answers import answer
from shapley_core.studies.clouds import cloud_of
from shapley_core.teaching.shared.comparison import larger_of
from shapley_core.teaching.shared.joint_laws import PAIR
from shapley_core.teaching.shared.parameter_curves import curves_against, line
from shapley_core.teaching.two_inputs import bivariate, exponential_pair
from shapley_core.teaching.two_inputs.bivariate import FGM_MARGINALS, THETAS
from shapley_core.teaching.two_inputs.exponential_pair import FINE_RHOS, TALK_BETAS, Beta, exact_indices
from shapley_core.teaching.two_inputs.figures import repeated_estimates, tail_densities, two_cuts

from ..parts import chart, frame, layout, lesson, link, live, text
from ..parts.layout import chart_row
from ..parts.scene import st

_HEIGHT = 330
_MODELS = {"product": "Y = x₁x₂ + x₁", "linear": "Y = 2x₁ + x₂", "square": "Y = x₁² + x₂"}
_COPULAS = {key: family.title for key, family in FAMILIES.items() if family.strongest_tau == 1}
_RUNS = {str(runs): f"{runs:,}" for runs in (2**10, 2**12, 2**14)}
_EXPONENTIAL = r"Y = \exp(\beta_1 x_1 + \beta_2 x_2)", "Y = exp(β₁x₁ + β₂x₂)"
_OWN_BETA = (2.0, 0.5)
_OWN_LINE = line(KIND_COLOURS["shapley"], width=4)


def show() -> None:
    frame.title("With only two inputs, what decides the split?")
    parts = {
        "identity": ("The identity", _identity),
        "exponential": ("exp(βᵀx)", _exponential),
        "sampling": ("Why sampling fails", _sampling),
        "fgm": ("The FGM copula", _fgm),
    }
    layout.open_part(parts, resets=("rho", "b"))


def _beta_sliders(default: Beta) -> Beta:
    first, second = live.coefficients(default, -10, 10, [(-10, 10)] * 2)
    return first, second


def _identity() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            "Two inputs can arrive in two orders. The first takes what it explains alone, and the second "
            "takes all that is left. Shapley cuts midway, so each input starts from a half and only the "
            "difference between them counts."
        )
        model = link.choice("Model", "model", _MODELS)
        family = link.choice("Copula of two standard normals", "copula", _COPULAS)
        rho = live.slider("Correlation ρ", "rho", -1, 1, 0.8)
        if family != "gaussian":
            text.remark("The copula has the Kendall's τ of a Gaussian one with this ρ.")

    with right:
        study = bivariate.normal_study(model, family, rho)
        result = answer(study)
        charts = {
            "cuts": two_cuts(result, height=_HEIGHT),
            "cloud": point_cloud(cloud_of(study.inputs(), (0, 1), study.model()), height=_HEIGHT),
        }
        chart_row(charts, {"cuts": (2, "Var Y cut in both orders"), "cloud": (1, "Draws of the inputs")})
        explained, remaining = bivariate.explained_and_left(result)
        text.verdict(
            f"Alone, x₁ explains {explained[0]:z.1%} and x₂ explains {explained[1]:z.1%}. Half of the "
            f"difference takes x₁ from 50% to {result.shapley[0]:.1%}.",
            result,
        )
        for (first, second), moments, numbers in (
            ("12", r"\operatorname{Var} \mathrm{E}", explained),
            ("21", r"\mathrm{E} \operatorname{Var}", remaining[::-1]),
        ):
            layout.formula(
                r"\frac{\varphi_1}{\sigma^2}",
                rf"= \frac12 \Bigl(1 + \frac{{{moments}[Y \mid x_{first}] - "
                rf"{moments}[Y \mid x_{second}]}}{{\sigma^2}}\Bigr)",
                rf"= \frac12 (1 + {numbers[0]:z.3f} - {numbers[1]:z.3f}) = {result.shapley[0]:.3f}",
            )
    lesson.predict(
        "guess-alone",
        "For Y = x₁x₂ + x₁ with independent inputs, x₂ explains nothing alone. What is its Shapley effect?",
        {"0.00": "0", "0.25": "A quarter", "0.50": "A half"},
        _alone_answer,
    )


def _alone_answer() -> tuple[str, str]:
    result = answer(bivariate.normal_study("product", "gaussian", 0))
    return f"{result.shapley[1]:.2f}", (
        f"x₁ alone explains only {result.first_order[0]:.0%}. When x₂ comes second it takes the rest, and it "
        "comes second half of the time."
    )


def _exponential() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            r"The inputs are standard normal. If $v(u)$ is the value of $u$ for "
            r"$\beta^\top x$, its share here is $(e^{v(u)} - 1) / (e^{v(\text{all})} - 1)$, in any "
            "dimension. The inputs multiply, so even a dominant one must share with any other in the model."
        )
        layout.model(*_EXPONENTIAL)
        rho = live.slider("Correlation ρ", "rho", -1, 1, 0.5)
        beta = _beta_sliders(_OWN_BETA)
    looks = (line(INK, width=1.5), line(INK, "dash", 2), line(INK, "dot", 2))
    curves = {"Your β": (exponential_pair.share_curve(beta), _OWN_LINE)} | {
        f"({b1}, {b2})": (exponential_pair.share_curve((b1, b2)), look)
        for (b1, b2), look in zip(TALK_BETAS, looks, strict=True)
    }

    with layout.answer(right):
        sweep, bars = st.columns([3, 1])
        with sweep:
            figure = curves_against("ρ", FINE_RHOS, curves, rho, "Share of x₁", height=_HEIGHT)
            chart.show(figure, "sweep", "The share of x₁ against ρ")
        result = exact_indices(beta, rho)
        with bars:
            figure = compared_bars(PAIR, {"Shapley, your β": result.shapley}, height=_HEIGHT)
            chart.show(figure, "shares", "Shapley effects for your β")
        text.verdict(
            f"x₁ gets {result.shapley[0]:.1%}; without the exponential it would get "
            f"{exponential_pair.linear_share(beta, rho):.1%}. Every curve ends at a half, where the inputs "
            "are bijections.",
            result,
        )
        one, two, both = (f"{round(power, 6):z.9g}" for power in exponential_pair.exponents(beta, rho))
        layout.formula(
            r"\frac{\varphi_1}{\sigma^2} = \frac12 \Bigl(1 + \frac{e^{(\beta_1 + \rho\beta_2)^2} - "
            r"e^{(\beta_2 + \rho\beta_1)^2}}{e^{\beta_1^2 + \beta_2^2 + 2\rho\beta_1\beta_2} - 1}\Bigr)",
            rf"= \frac12 \Bigl(1 + \frac{{e^{{{one}}} - e^{{{two}}}}}{{e^{{{both}}} - 1}}\Bigr) "
            rf"= {result.shapley[0]:.3f}",
        )
        _slides_on_the_exponential()
    lesson.predict(
        "guess-huge",
        "Keep ρ = 0 and β₂ = 1, and raise β₁ to 10. How much does x₁ get?",
        {"0.5": "About a half", "0.7": "About 70%", "1.0": "Nearly all"},
        _huge_answer,
    )
    lesson.open_in_explorer("exponential", beta, rho)


def _slides_on_the_exponential() -> None:
    def share(beta: Beta, rho: float) -> str:
        return f"{exact_indices(beta, rho).shapley[0]:.3f}"

    lesson.slides_differ(
        f"ρ and −ρ agree only if β₂ changes sign too: β = (2, 1) gives {share((2, 1), 0.5)} at 0.5 and "
        f"{share((2, 1), -0.5)} at −0.5.  \nNor does the share always grow with β₁: at β₂ = 1, ρ = −0.5 it "
        f"is {share((0, 1), -0.5)} for β₁ = 0 and {share((0.1, 1), -0.5)} for β₁ = 0.1."
    )


def _huge_answer() -> tuple[str, str]:
    result = exact_indices((10, 1), 0)
    return f"{result.shapley[0]:.1f}", (
        f"It gets {result.shapley[0]:.1%}. However large β₁ is, x₁ alone explains only 1/e = "
        f"{result.first_order[0]:.1%}, because x₂ multiplies Y. The rest is interaction, which is halved."
    )


def _sampling() -> None:
    left, right = layout.columns()
    with left:
        frame.prose(
            r"The variance of $\exp(\beta^\top x)$ comes from rare, enormous values. A sample that never "
            "reaches them describes another function. More runs barely help."
        )
        layout.model(*_EXPONENTIAL)
        beta = _beta_sliders((4, 1))
        rho = live.slider("Correlation ρ", "rho", -1, 1, 0.5, 0.01)
        runs = int(link.choice("Model runs for each estimate", "runs", _RUNS, "4096", style="buttons"))
    with layout.answer(right):
        exact, tail = float(exact_indices(beta, rho).shapley[0]), exponential_pair.tail_of(beta, rho, runs)
        shares, intervals, warnings = exponential_pair.sampled_shares(beta, rho, runs)
        charts = {
            "tail": tail_densities(tail, height=_HEIGHT),
            "estimates": repeated_estimates(shares, intervals, exact, height=_HEIGHT),
        }
        chart_row(charts, {"tail": (1, "Where the variance lies"), "estimates": (1, "Sampled estimates")})
        unseen = "Over 99.9%" if tail.unseen > 0.999 else f"{tail.unseen:.1%}"
        text.sentence(
            f"The exact share is {exact:.3f}, and {len(shares)} seeds give {shares.min():z.3f} to "
            f"{shares.max():z.3f}. {unseen} of E Y² lies beyond the runs.",
            Provenance("estimated", "pick-freeze sampling"),
        )
        for warning, count in warnings.items():
            text.warning(f"{count} of the {len(shares)} seeds warn: {warning}")
        layout.formula(
            rf"2 \operatorname{{sd}}(\beta^\top x) = {tail.centre:.2f}, \quad",
            rf"\text{{runs to get there}} \approx \frac{{1}}{{\Phi(-{tail.centre:.2f})}} = "
            rf"10^{{{tail.log10_runs_needed:.1f}}}",
        )
    lesson.predict(
        "guess-runs",
        "For β = (8, 1) and ρ = 0, would a billion runs reach the middle of E Y²?",
        {"yes": "Yes", "no": "No"},
        _billion_answer,
    )


def _billion_answer() -> tuple[str, str]:
    tail = exponential_pair.tail_of((8, 1), 0, 10**9)
    return "yes" if tail.reach > tail.centre else "no", (
        f"They reach {tail.reach:.1f} standard deviations, and it lies at {tail.centre:.1f}. That takes "
        f"about $10^{{{tail.log10_runs_needed:.0f}}}$ runs. The closed form, taken in logarithms, needs none."
    )


def _fgm() -> None:
    titles = {marginal: marginal.capitalize() for marginal in FGM_MARGINALS}
    left, right = layout.columns()
    with left:
        frame.prose(
            r"The Farlie–Gumbel–Morgenstern copula has density $1 + \theta(1 - 2u_1)(1 - 2u_2)$, a gentle "
            r"tilt. For $Y = \beta^\top x$ it gives a closed form in $a_j = \beta_j \operatorname{sd}(x_j)$. "
            "The correlation $r$ and a factor $k$ depend on the marginals."
        )
        layout.model(r"Y = \beta_1 x_1 + \beta_2 x_2", "Y = β₁x₁ + β₂x₂")
        theta = live.slider("Dependence θ", "theta", -1, 1, 0.8)
        marginal = link.choice("Marginals", "marginal", titles, style="buttons")
        beta = _beta_sliders((2, 1))

    with layout.answer(right):
        result, law = bivariate.fgm_indices(marginal, beta, theta), FGM_MARGINALS[marginal]
        places = {
            "sweep": (4, "The share against θ"),
            "shares": (2.4, "Shapley effects"),
            "cloud": (3, "The inputs"),
        }
        curves = {
            title: (bivariate.fgm_curve(name, beta), _OWN_LINE if name == marginal else line(INK, "dash", 2))
            for name, title in titles.items()
        }
        charts = {
            "sweep": curves_against("θ", THETAS, curves, theta, "Share of x₁", height=_HEIGHT),
            "shares": compared_bars(PAIR, {"Shapley effect": result.shapley}, height=_HEIGHT),
            "cloud": point_cloud(cloud_of(bivariate.fgm_inputs(marginal, theta), (0, 1)), height=_HEIGHT),
        }
        chart_row(charts, places)
        text.verdict(
            f"The correlation is only {signed(law.r(theta))}, and x₁ gets {result.shapley[0]:.1%}, against "
            f"{bivariate.fgm_indices(marginal, beta, 0).shapley[0]:.1%} for independent inputs.",
            result,
        )
        a1, a2 = law.scaled(beta)
        layout.formula(
            r"\frac{\varphi_1}{\sigma^2} = \frac12 \Bigl(1 + k\, "
            r"\frac{a_1^2 - a_2^2}{a_1^2 + a_2^2 + 2 r a_1 a_2}"
            rf"\Bigr) = {result.shapley[0]:.3f}",
        )
        layout.formula(
            rf"a = ({a1:z.3g},\ {a2:z.3g}), \quad r = \tfrac{{\theta}}{{{law.r_divisor}}} = "
            rf"{law.r(theta):z.3f}, \quad",
            rf"k = 1 - \tfrac{{\theta^2}}{{{law.k_divisor}}} = {law.k(theta):.3f}",
        )
    lesson.predict(
        "guess-marginals",
        "Take Y = 2x₁ + x₂ and θ = 1. With which marginals does x₁ get more?",
        {**titles, "same": "The same: only the copula counts"},
        _marginals_answer,
    )
    lesson.open_in_explorer("linear", beta, bivariate.fgm_rho(theta), copula="fgm", marginal=marginal)


def _marginals_answer() -> tuple[str, str]:
    uniform, exponential = (bivariate.fgm_indices(name, (2, 1), 1).shapley[0] for name in FGM_MARGINALS)
    right = larger_of(uniform=uniform, exponential=exponential)
    return right, (
        f"It gets {uniform:.3f} with uniform marginals and {exponential:.3f} with exponential ones. The "
        "inputs were changed and the model was not rewritten, so Y is a different output."
    )
