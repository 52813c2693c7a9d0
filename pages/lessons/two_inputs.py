"""Lesson 10: the identity for two inputs, and two closed forms that follow from it."""

from shapley_core.inputs.clouds import cloud_of
from shapley_core.inputs.families import FAMILIES
from shapley_core.notation import percent, signed
from shapley_core.plots.clouds import point_cloud
from shapley_core.plots.colours import INK, KIND_COLOURS
from shapley_core.plots.shares import compared_bars
from shapley_core.reporting.provenance import Provenance
from shapley_core.studies.answers import answer
from shapley_core.teaching.shared.comparison import larger_of
from shapley_core.teaching.shared.joint_laws import PAIR
from shapley_core.teaching.shared.parameter_curves import curves_against, line
from shapley_core.teaching.two_inputs import bivariate, exponential_pair
from shapley_core.teaching.two_inputs.bivariate import FGM_MARGINALS, THETAS
from shapley_core.teaching.two_inputs.exponential_pair import FINE_RHOS, TALK_BETAS, Beta, exact_indices
from shapley_core.teaching.two_inputs.figures import repeated_estimates, tail_densities, two_cuts
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import chart_row

_HEIGHT = 330
_MODELS = {"product": "Y = x₁x₂ + x₁", "linear": "Y = 2x₁ + x₂", "square": "Y = x₁² + x₂"}
_COPULAS = {key: family.title for key, family in FAMILIES.items() if family.strongest_tau == 1}
_RUNS = {str(runs): f"{runs:,}" for runs in (2**10, 2**12, 2**14)}
_EXPONENTIAL = r"Y = \exp(\beta_1 x_1 + \beta_2 x_2)", "Y = exp(β₁x₁ + β₂x₂)"
_OWN_BETA = (2.0, 0.5)
_OWN_LINE = line(KIND_COLOURS["shapley"], width=4)


def show(page: Page) -> None:
    page.title("With only two inputs, what decides the split?")
    parts = {
        "identity": ("The identity", _identity),
        "exponential": ("exp(βᵀx)", _exponential),
        "sampling": ("Why sampling fails", _sampling),
        "fgm": ("The FGM copula", _fgm),
    }
    layout.open_part(page, parts, resets=("rho", "b"))


def _beta_sliders(page: Page, default: Beta) -> Beta:
    first, second = page.coefficients(default, -10, 10, [(-10, 10)] * 2)
    return first, second


def _identity(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Two inputs can arrive in two orders. The first takes what it explains alone, and the second "
            "takes all that is left. Shapley cuts midway, so each input starts from a half and only the "
            "difference between them counts."
        )
        model = page.choice("Model", "model", _MODELS)
        family = page.choice("Copula of two standard normals", "copula", _COPULAS)
        rho = page.slider("Correlation ρ", "rho", -1, 1, 0.8)
        if family != "gaussian":
            page.remark("The copula has the Kendall's τ of a Gaussian one with this ρ.")

    with right:
        study = bivariate.normal_study(model, family, rho)
        result = answer(study)
        charts = {
            "cuts": two_cuts(result, height=_HEIGHT),
            "cloud": point_cloud(cloud_of(study.inputs(), (0, 1), study.model()), height=_HEIGHT),
        }
        chart_row(
            page,
            charts,
            {"cuts": (2, "Var Y cut in both orders"), "cloud": (1, "Draws of the inputs")},
            "rho",
        )
        explained, remaining = bivariate.explained_and_left(result)
        page.verdict(
            f"Alone, x₁ explains {percent(explained[0], 1)} and x₂ explains {percent(explained[1], 1)}. Half "
            f"of the difference takes x₁ from 50% to {percent(result.shapley[0], 1)}.",
            result,
        )
        for (first, second), moments, numbers in (
            ("12", r"\operatorname{Var} \mathrm{E}", explained),
            ("21", r"\mathrm{E} \operatorname{Var}", remaining[::-1]),
        ):
            layout.formula(
                page,
                r"\frac{\varphi_1}{\sigma^2}",
                rf"= \frac12 \Bigl(1 + \frac{{{moments}[Y \mid x_{first}] - "
                rf"{moments}[Y \mid x_{second}]}}{{\sigma^2}}\Bigr)",
                rf"= \frac12 (1 + {signed(numbers[0], 3)} - {signed(numbers[1], 3)}) = "
                rf"{signed(result.shapley[0], 3)}",
            )
    predict(
        page,
        "guess-alone",
        "For Y = x₁x₂ + x₁ with independent inputs, x₂ explains nothing alone. What is its Shapley effect?",
        {"0.00": "0", "0.25": "A quarter", "0.50": "A half"},
        _alone_answer,
    )


def _alone_answer() -> tuple[str, str]:
    result = answer(bivariate.normal_study("product", "gaussian", 0))
    return f"{result.shapley[1]:.2f}", (
        f"x₁ alone explains only {percent(result.first_order[0])}. When x₂ comes second it takes the rest, "
        f"and it comes second half of the time."
    )


def _exponential(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            r"The inputs are standard normal. If $v(u)$ is the value of $u$ for "
            r"$\beta^\top x$, its share here is $(e^{v(u)} - 1) / (e^{v(\text{all})} - 1)$, in any "
            "dimension. The inputs multiply, so even a dominant one must share with any other in the model."
        )
        layout.model(page, *_EXPONENTIAL)
        rho = page.slider("Correlation ρ", "rho", -1, 1, 0.5)
        beta = _beta_sliders(page, _OWN_BETA)
    looks = (line(INK, width=1.5), line(INK, "dash", 2), line(INK, "dot", 2))
    curves = {"Your β": (exponential_pair.share_curve(beta), _OWN_LINE)} | {
        f"({b1}, {b2})": (exponential_pair.share_curve((b1, b2)), look)
        for (b1, b2), look in zip(TALK_BETAS, looks, strict=True)
    }

    with layout.answer(page, right):
        sweep, bars = page.columns([3, 1])
        with sweep:
            figure = curves_against("ρ", FINE_RHOS, curves, rho, "Share of x₁", height=_HEIGHT)
            page.chart("sweep", figure, "The share of x₁ against ρ", across="rho")
        result = exact_indices(beta, rho)
        with bars:
            figure = compared_bars(PAIR, {"Shapley, your β": result.shapley}, height=_HEIGHT)
            page.chart("shares", figure, "Shapley effects for your β")
        page.verdict(
            f"x₁ gets {percent(result.shapley[0], 1)}; without the exponential it would get "
            f"{percent(exponential_pair.linear_share(beta, rho), 1)}. Every curve ends at a half, where the "
            f"inputs are bijections.",
            result,
        )
        one, two, both = (f"{round(power, 6):z.9g}" for power in exponential_pair.exponents(beta, rho))
        layout.formula(
            page,
            r"\frac{\varphi_1}{\sigma^2} = \frac12 \Bigl(1 + \frac{e^{(\beta_1 + \rho\beta_2)^2} - "
            r"e^{(\beta_2 + \rho\beta_1)^2}}{e^{\beta_1^2 + \beta_2^2 + 2\rho\beta_1\beta_2} - 1}\Bigr)",
            rf"= \frac12 \Bigl(1 + \frac{{e^{{{one}}} - e^{{{two}}}}}{{e^{{{both}}} - 1}}\Bigr) "
            rf"= {signed(result.shapley[0], 3)}",
        )
        _slides_on_the_exponential(page)
    predict(
        page,
        "guess-huge",
        "Keep ρ = 0 and β₂ = 1, and raise β₁ to 10. How much does x₁ get?",
        {"0.5": "About a half", "0.7": "About 70%", "1.0": "Nearly all"},
        _huge_answer,
    )
    layout.open_in_explorer(page, "exponential", beta, rho)


def _slides_on_the_exponential(page: Page) -> None:
    def share(beta: Beta, rho: float) -> str:
        return f"{signed(exact_indices(beta, rho).shapley[0], 3)}"

    layout.slides_differ(
        page,
        f"ρ and −ρ agree only if β₂ changes sign too: β = (2, 1) gives {share((2, 1), 0.5)} at 0.5 and "
        f"{share((2, 1), -0.5)} at −0.5.  \nNor does the share always grow with β₁: at β₂ = 1, ρ = −0.5 it "
        f"is {share((0, 1), -0.5)} for β₁ = 0 and {share((0.1, 1), -0.5)} for β₁ = 0.1.",
    )


def _huge_answer() -> tuple[str, str]:
    result = exact_indices((10, 1), 0)
    return f"{result.shapley[0]:.1f}", (
        f"It gets {percent(result.shapley[0], 1)}. However large β₁ is, x₁ alone explains only 1/e = "
        f"{percent(result.first_order[0], 1)}, because x₂ multiplies Y. The rest is interaction, which is "
        f"halved."
    )


def _sampling(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            r"The variance of $\exp(\beta^\top x)$ comes from rare, enormous values. A sample that never "
            "reaches them describes another function. More runs barely help."
        )
        layout.model(page, *_EXPONENTIAL)
        beta = _beta_sliders(page, (4, 1))
        rho = page.slider("Correlation ρ", "rho", -1, 1, 0.5, 0.01)
        runs = int(page.choice("Model runs for each estimate", "runs", _RUNS, "4096", style="buttons"))
    with layout.answer(page, right):
        exact, tail = float(exact_indices(beta, rho).shapley[0]), exponential_pair.tail_of(beta, rho, runs)
        shares, intervals, warnings = exponential_pair.sampled_shares(beta, rho, runs)
        charts = {
            "tail": tail_densities(tail, height=_HEIGHT),
            "estimates": repeated_estimates(shares, intervals, exact, height=_HEIGHT),
        }
        chart_row(
            page, charts, {"tail": (1, "Where the variance lies"), "estimates": (1, "Sampled estimates")}
        )
        unseen = "Over 99.9%" if tail.unseen > 0.999 else f"{percent(tail.unseen, 1)}"
        page.sentence(
            f"The exact share is {signed(exact, 3)}, and {len(shares)} seeds give {signed(shares.min(), 3)} "
            f"to {signed(shares.max(), 3)}. {unseen} of E Y² lies beyond the runs.",
            Provenance("estimated", "pick-freeze sampling"),
        )
        for warning, count in warnings.items():
            page.warning(f"{count} of the {len(shares)} seeds warn: {warning}")
        layout.formula(
            page,
            rf"2 \operatorname{{sd}}(\beta^\top x) = {signed(tail.centre)}, \quad",
            rf"\text{{runs to get there}} \approx \frac{{1}}{{\Phi(-{signed(tail.centre)})}} = "
            rf"10^{{{signed(tail.log10_runs_needed, 1)}}}",
        )
    predict(
        page,
        "guess-runs",
        "For β = (8, 1) and ρ = 0, would a billion runs reach the middle of E Y²?",
        {"yes": "Yes", "no": "No"},
        _billion_answer,
    )


def _billion_answer() -> tuple[str, str]:
    tail = exponential_pair.tail_of((8, 1), 0, 10**9)
    return "yes" if tail.reach > tail.centre else "no", (
        f"They reach {signed(tail.reach, 1)} standard deviations, and it lies at {signed(tail.centre, 1)}. "
        f"That takes about $10^{{{signed(tail.log10_runs_needed, 0)}}}$ runs. The closed form, taken in "
        f"logarithms, needs none."
    )


def _fgm(page: Page) -> None:
    titles = {marginal: marginal.capitalize() for marginal in FGM_MARGINALS}
    left, right = layout.columns(page)
    with left:
        page.prose(
            r"The Farlie–Gumbel–Morgenstern copula has density $1 + \theta(1 - 2u_1)(1 - 2u_2)$, a gentle "
            r"tilt. For $Y = \beta^\top x$ it gives a closed form in $a_j = \beta_j \operatorname{sd}(x_j)$. "
            "The correlation $r$ and a factor $k$ depend on the marginals."
        )
        layout.model(page, r"Y = \beta_1 x_1 + \beta_2 x_2", "Y = β₁x₁ + β₂x₂")
        theta = page.slider("Dependence θ", "theta", -1, 1, 0.8)
        marginal = page.choice("Marginals", "marginal", titles, style="buttons")
        beta = _beta_sliders(page, (2, 1))

    with layout.answer(page, right):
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
        chart_row(page, charts, places, "theta")
        page.verdict(
            f"The correlation is only {signed(law.r(theta))}, and x₁ gets {percent(result.shapley[0], 1)}, "
            f"against {percent(bivariate.fgm_indices(marginal, beta, 0).shapley[0], 1)} for independent "
            f"inputs.",
            result,
        )
        a1, a2 = law.scaled(beta)
        layout.formula(
            page,
            r"\frac{\varphi_1}{\sigma^2} = \frac12 \Bigl(1 + k\, "
            r"\frac{a_1^2 - a_2^2}{a_1^2 + a_2^2 + 2 r a_1 a_2}"
            rf"\Bigr) = {signed(result.shapley[0], 3)}",
        )
        layout.formula(
            page,
            rf"a = ({a1:z.3g},\ {a2:z.3g}), \quad r = \tfrac{{\theta}}{{{law.r_divisor}}} = "
            rf"{signed(law.r(theta), 3)}, \quad",
            rf"k = 1 - \tfrac{{\theta^2}}{{{law.k_divisor}}} = {signed(law.k(theta), 3)}",
        )
    predict(
        page,
        "guess-marginals",
        "Take Y = 2x₁ + x₂ and θ = 1. With which marginals does x₁ get more?",
        {**titles, "same": "The same: only the copula counts"},
        _marginals_answer,
    )
    layout.open_in_explorer(page, "linear", beta, bivariate.fgm_rho(theta), copula="fgm", marginal=marginal)


def _marginals_answer() -> tuple[str, str]:
    uniform, exponential = (bivariate.fgm_indices(name, (2, 1), 1).shapley[0] for name in FGM_MARGINALS)
    right = larger_of(uniform=uniform, exponential=exponential)
    return right, (
        f"It gets {signed(uniform, 3)} with uniform marginals and {signed(exponential, 3)} with exponential "
        f"ones. The inputs were changed and the model was not rewritten, so Y is a different output."
    )
