"""The reference page: which index answers which question, a glossary, the notation, and the sources."""

from collections.abc import Sequence

import numpy as np

from shapley_core import linear_gaussian
from shapley_core.reporting.glossary import GLOSSARY
from shapley_core.teaching.shared.linear_model import freezing_costs
from shapley_core.views.page import Page

from . import layout

_QUESTIONS = (
    (
        "Which one input should I measure?",
        "**First-order index:** the variance that knowing it removes, on average",
        "It misses interactions. Under dependence it includes what the input reveals about others",
    ),
    (
        "What do these inputs explain together?",
        "**Closed index** of the subset",
        "It need not be the sum of their first-order indices",
    ),
    (
        "Can I stop measuring this input?",
        "**Total index:** yes, if it is near 0 and you still measure all the others",
        "Under dependence, the model then needs the input predicted from them",
    ),
    (
        "Can I freeze it at a constant?",
        "**Freezing cost:** the mean squared change in $Y$ when you do, over $\\sigma^2$",
        "A total index near 0 is enough only for independent inputs. In $a + b + c$ with standard normals "
        "and corr$(a, b) = 0.99$, the total index of $a$ is {total:.3f}, yet freezing it costs {cost:.0%}",
    ),
    (
        "How do I split the variance among all inputs?",
        "**Shapley effects:** never negative, and they sum to 1",
        "An input that the model ignores gets a share if it depends on one that matters",
    ),
    (
        "How do I split it and give unused inputs nothing?",
        "**Proportional marginal effects**",
        "They do so as long as no input is a function of the others",
    ),
    (
        "Do these two work together, or repeat each other?",
        "**Shapley–Owen interaction:** positive if they work together",
        "A negative one needs dependence, and means that they overlap",
    ),
    (
        "Which inputs drive a failure?",
        "**Target Shapley effects:** those of the event $Y > t$",
        "A rare event needs many runs",
    ),
    ("How do I split a regression's $R^2$?", "**LMG**", "It sees only straight lines"),
)

_INPUTS = (
    ("Symbol", "Meaning"),
    ("$Y = f(x)$", r"The output, from inputs $x_1, \dots, x_d$"),
    (r"$\sigma^2$", r"$\operatorname{Var} Y$. A *share* is divided by it"),
    (r"$u$, $-u$, $\lvert u \rvert$", "A subset of the inputs, the rest, and its size"),
    ("$x_u$", "The inputs in $u$"),
    ("$x_u{:}z_{-u}$", "The hybrid point: $u$ from $x$, the rest from $z$"),
    (r"$f_u$, $\sigma_u^2$", "An ANOVA term and its variance"),
    (r"$\beta$, $\Sigma$", "A model's coefficients, and the inputs' covariance"),
    (r"$\rho$", r"A Gaussian correlation. Other copulas match its Kendall's $\tau = \frac2\pi \arcsin \rho$"),
    (r"$\theta$", "A copula's own parameter"),
)

_INDICES = (
    ("Symbol", "Meaning"),
    (
        r"$\underline\tau_u^2$",
        r"Closed index, $\operatorname{Var} \mathrm E[Y \mid x_u]$. For one input, first-order",
    ),
    (r"$\overline\tau_u^2$", r"Total index, $\mathrm E \operatorname{Var}[Y \mid x_{-u}]$"),
    (r"$\mathrm{val}(u)$", r"What a coalition earns. For Shapley effects, $\underline\tau_u^2$"),
    (
        r"$\varphi_j$",
        r"Shapley value: the mean of $\mathrm{val}(u \cup j) - \mathrm{val}(u)$ over orders of arrival, "
        "$u$ being those before $j$",
    ),
    ("Exact", "From a formula, or a sum over every case"),
    ("Integrated", "By quadrature, with an estimate of its error"),
    ("Estimated", "From a sample, with a 95% interval where one is shown"),
)

_MAIN_SOURCE = (
    "The lessons follow Art Owen's talk on **Owen and Prieur (2017)**, “On Shapley value for measuring "
    "importance of dependent inputs”, *SIAM/ASA Journal on Uncertainty Quantification*. "
    "Each test function names its own source in the Explorer."
)

_SOURCES = (
    ("Subject", "Source"),
    ("The ANOVA", "Hoeffding (1948); Sobol' (1969); Efron and Stein (1981)"),
    ("Pick and freeze", "Mauntz and Saltelli for the closed index; Sobol' for the total"),
    ("Sobol' indices under dependence", "Kucherenko, Tarantola and Annoni (2012)"),
    (
        "The Shapley value",
        "Shapley (1953). The talk takes its game from the Bank for International Settlements",
    ),
    ("LMG", "Lindeman, Merenda and Gold (1980)"),
    ("An ANOVA for dependent inputs", "Stone; Hooker. Indices built on it: Chastaing, Gamboa and Prieur"),
    ("Shapley effects", "Defined by Owen (2014), “Sobol' indices and Shapley value”"),
    ("Shapley effects under dependence", "Song, Nelson and Staum (2016)"),
    ("Target Shapley effects", "Il Idrissi, Chabridon and Iooss (2021)"),
    (
        "Shapley–Owen interactions",
        "Guillermo Owen (1972) for games; Rabitti and Borgonovo (2019) for sensitivity analysis",
    ),
    ("Proportional marginal effects", "Herin, Il Idrissi, Chabridon and Iooss"),
    ("SHAP and SAGE", "Lundberg and Lee (2017); Covert, Lundberg and Lee (2020)"),
    ("Data in lessons 1 and 5", "Gapminder's countries and the iris measurements, as shipped with Plotly"),
)


def show(page: Page) -> None:
    page.title("Which index answers which question?")
    layout.open_part(
        page,
        {
            "questions": ("Questions", _questions),
            "glossary": ("Glossary", _glossary),
            "notation": ("Notation", _notation),
            "sources": ("Sources", _sources),
        },
    )


def _table(page: Page, rows: Sequence[Sequence[str]]) -> None:
    """The first row is the heading."""
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    page.markdown("\n".join(f"| {' | '.join(cells)} |" for cells in lines))


def _questions(page: Page) -> None:
    beta, cov = np.ones(3), np.array([[1, 0.99, 0], [0.99, 1, 0], [0, 0, 1]])
    example = {"total": linear_gaussian(beta, cov).total_order[0], "cost": freezing_costs(beta, cov)[0]}
    # Two columns, because three are too narrow on a phone.
    rows = [(question, f"{use}. {caution.format(**example)}.") for question, use, caution in _QUESTIONS]
    _table(page, [("You ask", "Use"), *rows])


def _side_by_side(page: Page, *tables: Sequence[Sequence[str]]) -> None:
    for table, column in zip(tables, page.columns([1] * len(tables)), strict=True):
        with column:
            _table(page, table)


def _glossary(page: Page) -> None:
    rows = [(f"**{term}**", meaning) for term, meaning in GLOSSARY.items()]
    half = len(rows) // 2
    _side_by_side(page, *([("Term", "In plain words"), *some] for some in (rows[:half], rows[half:])))


def _notation(page: Page) -> None:
    _side_by_side(page, _INPUTS, _INDICES)


def _sources(page: Page) -> None:
    page.markdown(_MAIN_SOURCE)
    _table(page, _SOURCES)
