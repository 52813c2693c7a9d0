"""Lesson 2: the closed and the total Sobol' index of a subset."""

from shapley_core.arrays import Array
from shapley_core.notation import numbered, percent, signed
from shapley_core.reporting.provenance import Provenance, provenance
from shapley_core.teaching.shared import correlated_sum
from shapley_core.teaching.shared.paired_outputs import paired_outputs
from shapley_core.teaching.shared.product_model import FROZEN_RANGE, ProductModel
from shapley_core.teaching.sobol_indices import figures
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import HEIGHT, number, subset_in_words

_BETA = (2, 1.5, 1, 0.1)
_CLOSED_FORM = Provenance("exact", "closed form")
_CLOSED, _TOTAL = r"\underline\tau^2", r"\overline\tau^2"


def show(page: Page) -> None:
    page.title("How much of the variance belongs to a set of inputs?")
    part = layout.open_part(
        page,
        {
            "lattice": ("Closed and total", _closed_and_total),
            "complement": ("The complement", _complement),
            "freeze": ("Freeze an input", _freeze),
            "dependent": ("If inputs are dependent", _dependent),
        },
    )
    predict(
        page,
        "q1",
        r"Of the 15 terms $\sigma_v^2$ of four inputs, how many count toward the total index of one input?",
        {"1": "1", "4": "4", "8": "8"},
        _terms_of_one_input,
        is_due=part == "lattice",
    )
    predict(
        page,
        "q2",
        rf"With $\beta = {_BETA}$, knowing $x_2$ explains "
        rf"{percent(ProductModel(_BETA).indices().first_order[1])} "
        "of the variance. How much is lost by freezing it at its mean?",
        {"little": "Under 10%", "some": "10% to 40%", "much": "Over 40%"},
        _freezing_the_second,
        is_due=part == "freeze",
    )


def _controls(page: Page, label: str, key: str, default: int) -> tuple[int, tuple[float, ...]]:
    subset = layout.pick_subset(page, label, key, len(_BETA), default)
    beta = layout.coefficients(page, _BETA)
    page.remark("The inputs are independent standard normals.")
    return subset, beta


def _counted(chosen: Array) -> str:
    return f"{chosen.sum()} term{'s' * int(chosen.sum() != 1)}"


def _closed_and_total(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            r"Each node is one ANOVA variance $\sigma_v^2$. The **closed** index of $u$ adds those inside "
            "$u$: if it is large, $x_u$ matters. The **total** index adds all that touch $u$: if it is "
            "small, and the inputs are independent, $x_u$ does not. "
            r"Divided by $\sigma^2$, each reads like an $R^2$."
        )
        subset, beta = _controls(page, "The subset u", "u", 0b0011)
    with layout.answer(page, right):
        model = ProductModel(beta)
        inside, touching = model.inside(subset), model.touching(subset)
        closed, total = model.closed(subset), model.total(subset)
        marked = {"closed": ("Closed and total", inside), "total": ("Total only", touching & ~inside)}
        page.chart("lattice", figures.lattice(model.shares, marked, height=305), "Each subset's ANOVA share")
        bar = figures.closed_and_total(closed / model.variance, total / model.variance)
        page.chart("split", bar, "The variance inside, partly in and outside the subset")
        page.sentence(
            f"Knowing {subset_in_words(subset)} explains {percent(closed / model.variance, 1)} of the "
            f"variance ({_counted(inside)}). Knowing all the rest leaves "
            f"{percent(total / model.variance, 1)} unexplained ({_counted(touching)}).",
            _CLOSED_FORM,
        )
        for index, terms, meaning, value in (
            (_CLOSED, r"v \subseteq u", r"\operatorname{Var} \mathrm E[Y \mid x_u]", closed),
            (_TOTAL, r"v \cap u \ne \varnothing", r"\mathrm E \operatorname{Var}[Y \mid x_{-u}]", total),
        ):
            layout.formula(
                page,
                rf"{index}_u = \textstyle\sum_{{{terms}}} \sigma_v^2 = {meaning}",
                rf"= {number(value)} = {signed(value / model.variance, 3)}\,\sigma^2",
            )
        layout.slides_differ(
            page,
            f"The total index of {{1,2}} has {_counted(model.touching(0b0011))}: the slides leave out "
            "{1,2,3} and {1,2,4}.",
        )
        layout.open_in_explorer(page, "product", model.beta, 0, view="subsets")


def _complement(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Write $-u$ for the inputs outside $u$. A subset either lies inside $u$ or touches $-u$, never "
            "both. So the closed index of $u$ and the total index of $-u$ use every term exactly once."
        )
        subset, beta = _controls(page, "The subset u", "u", 0b0011)
    with layout.answer(page, right):
        model = ProductModel(beta)
        rest = model.complement(subset)
        closed, total = model.closed(subset), model.total(rest)
        sides = {
            "closed": (f"Inside u = {numbered(subset)}", model.inside(subset)),
            "total": (f"Touching −u = {numbered(rest)}", model.touching(rest)),
        }
        for (kind, side), column in zip(sides.items(), page.columns([1, 1]), strict=True):
            with column:
                page.chart(kind, figures.lattice(model.shares, {kind: side}, height=330), side[0])
        bar = figures.complement_bar(closed / model.variance, total / model.variance)
        page.chart("split", bar, "The two indices fill the variance")
        page.sentence(
            f"Knowing {subset_in_words(subset)} explains {percent(closed / model.variance, 1)} of the "
            f"variance. The other {percent(total / model.variance, 1)} is the total index of "
            f"{subset_in_words(rest)}.",
            _CLOSED_FORM,
        )
        layout.formula(
            page,
            f"{_CLOSED}_u + {_TOTAL}_{{-u}}",
            rf"= {number(closed)} + {number(total)} = {number(model.variance)} = \sigma^2",
        )


def _freeze(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "To simplify a model, hold some inputs at a fixed value $c$. For independent inputs the "
            "**total** index says what that costs: if the frozen values are drawn at random, the mean "
            "squared error is twice the total index. The closed index is no guide. Under dependence neither "
            "is, as lesson 8 shows."
        )
        at = page.slider("Frozen at c", "at", *FROZEN_RANGE, 0, 0.1)
        subset, beta = _controls(page, "Frozen inputs u", "frozen", 0b0100)
    with layout.answer(page, right):
        model = ProductModel(beta)
        closed, total = model.closed(subset) / model.variance, model.total(subset) / model.variance
        error = model.freezing_error(subset, at) / model.variance
        title = f"Freezing {subset_in_words(subset)}"
        free, frozen = model.frozen_draws(subset, at)
        figure = paired_outputs(free, frozen, "total_order", title, "f, frozen", view=free, height=HEIGHT)
        draws, curve = page.columns([1, 1])
        with draws:
            page.chart("frozen", figure, "The output with and without freezing, at the same draws")
        with curve:
            errors = figures.freezing_errors(model, subset, at, height=HEIGHT)
            page.chart(
                "freezing-error", errors, "The mean squared error against the frozen value", across="at"
            )
        page.sentence(
            f"{title} at {signed(at, 1)} makes a mean squared error of {error:,.1%} of the variance. The "
            f"closed index is {percent(closed, 1)} and the total {percent(total, 1)}. "
            "A point on the diagonal is unharmed.",
            _CLOSED_FORM,
        )
        layout.formula(
            page,
            r"\mathrm E\bigl(f(x) - f(c, x_{-u})\bigr)^2",
            rf"= {signed(error, 3)}\,\sigma^2;\quad",
            rf"\text{{over random }} c,\ \ 2\,{_TOTAL}_u = {signed(2 * total, 3)}\,\sigma^2",
        )


def _dependent(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Dependent inputs have no such lattice, but the conditional variances and their identity "
            "survive. This app reports those. The closed index of one input is called **first-order**. Under "
            "dependence the names are *full* first-order and *independent* total."
        )
        layout.model(page, "Y = 2x_1 + x_2", "Y = 2x₁ + x₂")
        rho = page.slider("Correlation ρ", "rho", -1, 1, 0.5)
        page.remark("The inputs are standard normals.")
    with right:
        result = correlated_sum.exact(rho)
        figure = figures.two_splits(result, height=240)
        page.chart("splits", figure, "One input's first-order index and the other's total")
        first, total = result.first_order[1], result.total_order[1]
        finding = (
            "First-order is above total, which independent inputs never allow."
            if first > total + 1e-9
            else "First-order is not above total here. Try a larger ρ."
        )
        page.sentence(
            f"x₂ has first-order index {signed(first, 3)} and total {signed(total, 3)}. {finding}",
            provenance(result),
        )
        layout.formula(
            page,
            r"\frac{\operatorname{Var} \mathrm E[Y \mid x_2]}{\sigma^2}"
            r"+ \frac{\mathrm E \operatorname{Var}[Y \mid x_2]}{\sigma^2}",
            f"= {signed(first, 3)} + {signed(result.total_order[0], 3)} = "
            f"{number(first + result.total_order[0])}",
        )
        layout.open_in_explorer(page, "linear", correlated_sum.BETA, rho)


def _terms_of_one_input() -> tuple[str, str]:
    count = ProductModel(_BETA).touching(0b0001).sum()
    return str(count), "They are the input together with each subset of the other three."


def _freezing_the_second() -> tuple[str, str]:
    model = ProductModel(_BETA)
    lost = model.freezing_error(0b0010, 0) / model.variance
    right = "little" if lost < 0.1 else "some" if lost <= 0.4 else "much"
    return right, f"{percent(lost)} is lost: every interaction of $x_2$ goes with it."
