"""Lesson 3: estimating Sobol' indices from pairs of runs."""

from functools import lru_cache

import numpy as np

from shapley_core.arrays import Array
from shapley_core.notation import listing, percent, signed
from shapley_core.reporting.provenance import EXACT, Provenance
from shapley_core.teaching.pick_freeze import estimators, figures
from shapley_core.teaching.pick_freeze.estimators import INPUTS, METHODS, MODELS, REPLICATES, SIZES
from shapley_core.teaching.shared import correlated_sum
from shapley_core.teaching.shared.paired_outputs import paired_outputs
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import HEIGHT

_TITLES = ("Closed index", "Total index")
_RHOS = np.linspace(-1, 1, 21)
_LAST_SEED = 999
_MOST_PAIRS = 2000


def show(page: Page) -> None:
    page.title("Can we get the indices from runs of the model alone?")
    part = layout.open_part(
        page,
        {
            "hybrid": ("A hybrid point", _hybrid),
            "estimators": ("Two estimators", _estimators),
            "error": ("How many runs?", _error),
            "dependent": ("If inputs are dependent", _dependent),
        },
    )
    predict(
        page,
        "q1",
        "An input has a closed index of 0. Redraw it, and freeze the rest. Can the output change?",
        {"yes": "Yes", "no": "No"},
        _redrawing_the_third,
        is_due=part == "hybrid",
    )
    predict(
        page,
        "q2",
        "Take 16 times as many pairs. The error is divided by about what?",
        {"2": "2", "4": "4", "16": "16"},
        _sixteen_times_the_pairs,
        is_due=part == "estimators",
    )


def _tuple(point: Array) -> str:
    return f"({', '.join(f'{value:g}' for value in point)})"


def _hybrid(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Draw two points $x$ and $z$ independently. **Freeze** the coordinates of $x$ that are in $u$, "
            "and **pick** the others from $z$.\n\n"
            "If the inputs are independent, this **hybrid** is as good a draw as $x$. Whatever its output "
            "has in common with $f(x)$ must come from $x_u$."
        )
        subset = layout.pick_subset(page, "Frozen coordinates u", "keep", 6, 0b011011)
        draw = page.integer("Draw (0 is the talk's)", "draw", 0, _LAST_SEED, 0)
    with right:
        x, z = estimators.example_points(draw)
        mixed = estimators.hybrid(x, z, subset)
        page.chart("hybrid", figures.hybrid_rows(x, z, subset, height=HEIGHT), "Two points and their hybrid")
        kept = subset.bit_count()
        finding = f"The hybrid takes {kept} of its coordinates from x and {len(x) - kept} from z."
        if ties := [str(j + 1) for j in np.flatnonzero(x == z)]:
            finding += f" The two points happen to agree in coordinate {listing(ties)}."
        page.sentence(finding, EXACT)
        layout.formula(page, r"x_u{:}z_{-u}", f"= {_tuple(mixed)}")


def _controls(page: Page) -> tuple[str, int, int]:
    name = page.choice("Model", "f", {key: model.title for key, model in MODELS.items()})
    page.latex(MODELS[name].latex)
    page.remark(f"Independent inputs, uniform from {MODELS[name].input_range}.")
    subset = layout.pick_subset(page, "The subset u", "u", INPUTS, 0b100)
    return name, subset, page.integer("Seed", "seed", 0, _LAST_SEED, 0)


def _estimators(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Keep only $x_u$: the more the two outputs agree, the larger the closed index. Redraw only "
            "$x_u$: the more they differ, the larger the total."
        )
        name, subset, seed = _controls(page)
        pairs = page.whole_number("Pairs of points, n", "n", 20, _MOST_PAIRS, 500, step=20)
    with right:
        model = MODELS[name]
        outputs = estimators.sample(model, subset, pairs, seed)
        view = estimators.sample(model, subset, _MOST_PAIRS, seed).at_x
        named = layout.subset_in_words(subset)
        panels = (
            (outputs.kept, f"Keep {named}", "f(x<sub>u</sub>:z<sub>−u</sub>)"),
            (outputs.redrawn, f"Redraw {named}", "f(x<sub>−u</sub>:z<sub>u</sub>)"),
        )
        for kind, (after, title, axis), column in zip(
            figures.KINDS, panels, page.columns([1, 1]), strict=True
        ):
            with column:
                figure = paired_outputs(
                    outputs.at_x, after, kind, title, axis, view=view, height=310, jitter=name == "jump"
                )
                page.chart(kind, figure, f"{title}: each output against its partner")
        estimates, exact = outputs.estimates(), model.exact(subset)
        found = [
            f"{signed(estimate, 3)} ± {signed(margin, 3)} (exactly {signed(truth, 3)})"
            for estimate, margin, truth in np.stack([estimates, outputs.margins(), exact], 1) / model.variance
        ]
        notes = " An estimate can fall below 0, though no index can." if estimates[0] < 0 else ""
        notes += " Outputs are 0 or 1, scattered a little to be seen." if name == "jump" else ""
        page.sentence(
            f"As shares of the variance, closed is {found[0]} and total is {found[1]}.{notes}",
            Provenance("estimated", f"{pairs:,} pairs, 95%"),
        )
        layout.formula(
            page,
            r"\underline\tau^2_u = \mathrm E\bigl[f(x)\,\bigl(f(x_u{:}z_{-u}) - f(z)\bigr)\bigr]",
            rf"\approx {signed(estimates[0], 3)} = {signed(estimates[0] / model.variance, 3)}\,\sigma^2",
        )
        layout.formula(
            page,
            r"\overline\tau^2_u = \tfrac12\,\mathrm E\bigl[\bigl(f(x) - f(x_{-u}{:}z_u)\bigr)^2\bigr]",
            rf"\approx {signed(estimates[1], 3)} = {signed(estimates[1] / model.variance, 3)}\,\sigma^2",
        )


@lru_cache(maxsize=128)
def _errors(name: str, subset: int, seed: int) -> Array:
    return estimators.errors_by_size(MODELS[name], subset, seed)


def _error(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Each index is an integral over $x$ and $z$, so over $2d$ dimensions. **Monte Carlo** takes "
            "random points. **Quasi-Monte Carlo** spreads them evenly, which helps most when $f$ is smooth."
        )
        name, subset, seed = _controls(page)
    with layout.answer(page, right):
        errors = _errors(name, subset, seed)
        for kind, title, rows, column in zip(
            figures.KINDS, _TITLES, errors, page.columns([1, 1]), strict=True
        ):
            with column:
                figure = figures.error_lines(rows, kind, title, height=HEIGHT + 30)
                page.chart(f"error-{kind}", figure, f"{title}: error against the number of pairs")
        plain, even = errors[1, :, -1]
        page.sentence(
            f"At n = {SIZES[-1]:,} the total index is off by {plain:.2g} with Monte Carlo and by {even:.2g} "
            f"with scrambled Sobol' points, a ratio of {signed(plain / even, 1)}.",
            Provenance("estimated", f"root mean square of {REPLICATES} repeats"),
        )
        layout.formula(
            page,
            r"\text{Error of } \overline\tau^2_u:\quad",
            *(
                rf"\text{{{method}}} \propto n^{{{signed(rate)}}}\quad"
                for method, rate in zip(METHODS, estimators.rates(errors[1]), strict=True)
            ),
        )


@lru_cache(maxsize=1)
def _against_rho() -> Array:
    return correlated_sum.indices_of_second(_RHOS)


def _dependent(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "A hybrid forgets how $x_u$ and $x_{-u}$ go together, so under dependence it estimates the wrong "
            "thing, however many runs you make.\n\n"
            "The cure is to draw the picked coordinates from their **conditional** law, "
            "given the frozen ones."
        )
        layout.model(page, "Y = 2x_1 + x_2", "Y = 2x₁ + x₂")
        rho = page.slider("Correlation ρ", "rho", -1, 1, 0.8)
        page.remark("The inputs are standard normals.")
    with right:
        for index, (kind, title, column) in enumerate(
            zip(figures.KINDS, _TITLES, page.columns([1, 1]), strict=True)
        ):
            curves = _against_rho()[..., index]
            figure = figures.estimates_against_rho(
                _RHOS, curves, rho, kind, f"{title} of x₂", height=HEIGHT + 30
            )
            with column:
                page.chart(
                    f"rho-{kind}",
                    figure,
                    f"{title} against ρ: exact, and estimated in two ways",
                    across="rho",
                )
        exact, plain, conditional = correlated_sum.indices_of_second(np.array([rho]))[0, :, 0]
        page.sentence(
            f"The closed index of x₂ is {signed(exact)}. Hybrid points give {signed(plain)}, and conditional "
            f"draws give {signed(conditional)}.",
            Provenance("estimated", f"{correlated_sum.PAIRS:,} pairs"),
        )
        layout.formula(
            page,
            r"z_1 \mid x_2 \sim \mathrm N(\rho\,x_2,\ 1 - \rho^2)",
            rf"= \mathrm N({signed(rho)}\,x_2,\ {signed(correlated_sum.conditional_variance(rho))})",
        )
        layout.open_in_explorer(page, "linear", correlated_sum.BETA, rho)


def _redrawing_the_third() -> tuple[str, str]:
    model = MODELS["ishigami"]
    total = model.exact(0b100)[1] / model.variance
    return "yes" if total > 0 else "no", (
        f"Ishigami's $x_3$, in the next part, has a total index of {percent(total)}. It scales $\\sin x_1$, "
        f"which averages to 0, so it moves single outputs but not their mean."
    )


def _sixteen_times_the_pairs() -> tuple[str, str]:
    rate = float(estimators.rates(_errors("ishigami", 0b100, 0))[1, 0])
    factor = 16**-rate
    return min(("2", "4", "16"), key=lambda option: abs(int(option) - factor)), (
        f"In the next part it falls like $n^{{{signed(rate)}}}$, which makes a factor of "
        f"{signed(factor, 1)}. "
        r"In theory it falls like $1/\sqrt n$."
    )
