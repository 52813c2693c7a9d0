"""Functions made to show one thing each."""

from math import pi

from .entry import STANDARD_LAWS, Beta, Entry, uniform

_OWEN_PRIEUR = "Owen and Prieur (2017)"


def _weighted_sum(beta: Beta) -> str:
    return " + ".join(f"{b:.10g}*x{j}" for j, b in enumerate(beta, 1))


LINEAR = Entry(
    key="linear",
    title="Linear",
    latex=r"\textstyle\sum_j \beta_j x_j",
    about="No interactions, so any gap between the three indices is the work of dependence.",
    source=_OWEN_PRIEUR,
    text=_weighted_sum,
    beta=(2, 1, 0, 1, 0.5, 1.5, 0.5, 1, 0.5, 1),
    beta_range=(-10, 10),
    size=3,
    sizes=(2, 10),
    pair=(0, 2),
    rho=0.8,
)

INTERACTION = Entry(
    key="interaction",
    title="x₁ + x₂x₃",
    latex=r"\beta_1 x_1 + \beta_2 x_2 x_3",
    about="Interaction and dependence together can put a Shapley effect above both Sobol' indices.",
    source="Iooss and Prieur (2019)",
    text=lambda b: f"{b[0]:.10g}*x1 + {b[1]:.10g}*x2*x3",
    beta=(1, 1),
    beta_range=(-10, 10),
    size=3,
    pair=(0, 2),
    rho=0.7,
)

PRODUCT = Entry(
    key="product",
    title="Product",
    latex=r"\textstyle\prod_j (1 + \beta_j x_j)",
    about="Every set of inputs interacts, more strongly as β grows.",
    source="A product function, as in Sobol' (1993)",
    text=lambda beta: " * ".join(f"(1 + {b:.10g}*x{j})" for j, b in enumerate(beta, 1)),
    beta=(1, 0.5, 0.3, 0.2, 0.2, 0.1),
    beta_range=(-10, 10),
    size=2,
    sizes=(2, 6),
)

EXPONENTIAL = Entry(
    key="exponential",
    title="exp(βᵀx)",
    latex=r"\exp\bigl(\textstyle\sum_j \beta_j x_j\bigr)",
    about="With normal inputs it has a closed form, and tails too heavy for sampling once β is large.",
    source=_OWEN_PRIEUR,
    text=lambda beta: f"exp({_weighted_sum(beta)})",
    beta=(2, 1, 0.5, 0.2, 0.1, 0),
    beta_range=(-10, 10),
    size=2,
    sizes=(2, 6),
)

ISHIGAMI = Entry(
    key="ishigami",
    title="Ishigami",
    latex=r"\sin x_1 + \beta_1 \sin^2 x_2 + \beta_2 x_3^4 \sin x_1",
    about="x₃ acts only together with x₁. Uniform inputs run from −π to π.",
    source="Ishigami and Homma (1990)",
    text=lambda b: f"sin(x1) + {b[0]:.10g}*sin(x2)^2 + {b[1]:.10g}*x3^4*sin(x1)",
    beta=(7, 0.1),
    beta_range=(-10, 10),
    size=3,
    shared_laws={**STANDARD_LAWS, "uniform": uniform(-pi, pi)},
    marginal="uniform",
    pair=(0, 2),
)

SOBOL_G = Entry(
    key="sobol-g",
    title="Sobol' g",
    latex=r"\prod_j \frac{|4x_j - 2| + \beta_j}{1 + \beta_j}",
    about="A kink in every input. The smaller β is, the more its input matters.",
    source="Saltelli and Sobol' (1995)",
    text=lambda beta: " * ".join(f"(abs(4*x{j} - 2) + {b:.10g})/{1 + b:.10g}" for j, b in enumerate(beta, 1)),
    beta=(0, 1, 4.5, 9, 99, 99, 99, 99),
    beta_range=(0, 100),
    size=8,
    sizes=(2, 8),
    has_kinks=True,
    marginal="uniform",
)

MAXIMUM = Entry(
    key="maximum",
    title="Maximum of exponentials",
    latex=r"\textstyle\max_j\, x_j / \beta_j",
    about="The life of a system that lasts as long as its longest-lived part. β holds the failure rates.",
    source=_OWEN_PRIEUR,
    text=lambda beta: f"max({', '.join(f'x{j}/{b:.10g}' for j, b in enumerate(beta, 1))})",
    beta=(1, 2, 3, 4, 5, 6),
    beta_range=(0.1, 10),
    size=3,
    sizes=(2, 6),
    marginal="exponential",
    has_kinks=True,
)
