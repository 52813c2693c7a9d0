"""Functions made to show one thing each."""

from collections.abc import Sequence
from math import pi

from .entry import STANDARD_LAWS, Entry, uniform
from .typesetting import Coefficient, wrapped

_OWEN_PRIEUR = "Owen and Prieur (2017)"


def _weighted_sum(beta: Sequence[str]) -> str:
    return " + ".join(f"{b}*x{j}" for j, b in enumerate(beta, 1))


def _terms(beta: Sequence[Coefficient]) -> list[str]:
    return [rf"{b.added if j > 1 else b}\,x_{{{j}}}" for j, b in enumerate(beta, 1)]


def _exponential_latex(beta: Sequence[Coefficient]) -> str:
    first, *middle, last = _terms(beta)
    return wrapped([rf"\exp({first}", *middle, f"{last})"], 3)


def _sobol_g_latex(beta: Sequence[Coefficient]) -> str:
    factors = [rf"\tfrac{{|4x_{j} - 2| {b.added}}}{{1 {b.added}}}" for j, b in enumerate(beta, 1)]
    return wrapped(factors, 3, r"\times")


def _maximum_latex(beta: Sequence[Coefficient]) -> str:
    fraction = r"\frac" if len(beta) <= 4 else r"\tfrac"
    lives = (rf"{fraction}{{x_{j}}}{{{b}}}" for j, b in enumerate(beta, 1))
    return rf"\max\Bigl({', '.join(lives)}\Bigr)"


LINEAR = Entry(
    key="linear",
    title="Linear",
    latex_at=lambda beta: wrapped(_terms(beta), 4),
    about="No interactions, so any gap between the three indices is the work of dependence.",
    source=_OWEN_PRIEUR,
    text=_weighted_sum,
    beta=(2, 1, 0, 1, 0.5, 1.5, 0.5, 1, 0.5, 1),
    beta_range=(-10, 10),
    reaches=((-4, 4),) * 10,
    size=3,
    sizes=(2, 10),
    pair=(0, 2),
    rho=0.8,
)

INTERACTION = Entry(
    key="interaction",
    title="x₁ + x₂x₃",
    latex_at=lambda b: rf"{b[0]}\,x_1 {b[1].added}\,x_2 x_3",
    about="Interaction and dependence together can put a Shapley effect above both Sobol' indices.",
    source="Iooss and Prieur (2019)",
    text=lambda b: f"{b[0]}*x1 + {b[1]}*x2*x3",
    beta=(1, 1),
    beta_range=(-10, 10),
    reaches=((-3, 3),) * 2,
    size=3,
    pair=(0, 2),
    rho=0.7,
)

PRODUCT = Entry(
    key="product",
    title="Product",
    latex_at=lambda beta: wrapped([rf"(1 {b.added}\,x_{j})" for j, b in enumerate(beta, 1)], 2, r"\times"),
    about="Every set of inputs interacts, more strongly as β grows.",
    source="A product function, as in Sobol' (1993)",
    text=lambda beta: " * ".join(f"(1 + {b}*x{j})" for j, b in enumerate(beta, 1)),
    beta=(1, 0.5, 0.3, 0.2, 0.2, 0.1),
    beta_range=(-10, 10),
    reaches=((-2, 2),) * 6,
    size=2,
    sizes=(2, 6),
)

EXPONENTIAL = Entry(
    key="exponential",
    title="exp(βᵀx)",
    latex_at=_exponential_latex,
    about="With normal inputs it has a closed form, and tails too heavy for sampling once β is large.",
    source=_OWEN_PRIEUR,
    text=lambda beta: f"exp({_weighted_sum(beta)})",
    beta=(2, 1, 0.5, 0.2, 0.1, 0),
    beta_range=(-10, 10),
    reaches=((-3, 3),) * 6,
    size=2,
    sizes=(2, 6),
)

ISHIGAMI = Entry(
    key="ishigami",
    title="Ishigami",
    latex_at=lambda b: rf"\sin x_1 {b[0].added} \sin^2 x_2 {b[1].added}\,x_3^4 \sin x_1",
    about="x₃ acts only together with x₁. Uniform inputs run from −π to π.",
    source="Ishigami and Homma (1990)",
    text=lambda b: f"sin(x1) + {b[0]}*sin(x2)^2 + {b[1]}*x3^4*sin(x1)",
    beta=(7, 0.1),
    beta_range=(-10, 10),
    reaches=((0, 10), (0, 0.5)),
    size=3,
    shared_laws={**STANDARD_LAWS, "uniform": uniform(-pi, pi)},
    marginal="uniform",
    pair=(0, 2),
)

SOBOL_G = Entry(
    key="sobol-g",
    title="Sobol' g",
    latex_at=_sobol_g_latex,
    about="A kink in every input. The smaller β is, the more its input matters.",
    source="Saltelli and Sobol' (1995)",
    text=lambda beta: " * ".join(f"(abs(4*x{j} - 2) + {b})/(1 + {b})" for j, b in enumerate(beta, 1)),
    beta=(0, 1, 4.5, 9, 99, 99, 99, 99),
    beta_range=(0, 100),
    reaches=((0, 10),) * 4 + ((0, 100),) * 4,
    size=8,
    sizes=(2, 8),
    marginal="uniform",
)

MAXIMUM = Entry(
    key="maximum",
    title="Maximum of exponentials",
    latex_at=_maximum_latex,
    about="The life of a system that lasts as long as its longest-lived part. β holds the failure rates.",
    source=_OWEN_PRIEUR,
    text=lambda beta: f"max({', '.join(f'x{j}/{b}' for j, b in enumerate(beta, 1))})",
    beta=(1, 2, 3, 4, 5, 6),
    beta_range=(0.1, 10),
    reaches=((0.1, 10),) * 6,
    size=3,
    sizes=(2, 6),
    marginal="exponential",
)
