"""Lesson 1: why ask which input matters, and the ANOVA of a surface."""

from collections.abc import Sequence

from shapley_core.notation import leaders, listing, percent, pretty, signed
from shapley_core.reporting.provenance import Provenance, margin_in_words
from shapley_core.teaching.anova import figures
from shapley_core.teaching.anova.decomposition import SUBSCRIPTS, Anova, decompose, quadrature_error, tangents
from shapley_core.teaching.anova.surfaces import SURFACES, Surface
from shapley_core.views.page import Page
from shapley_core.views.questions import predict

from . import layout
from .layout import HEIGHT, in_words, number

_BOXES = {
    "simulator": "It follows a thrown ball until it lands.",
    "fitted": "A kernel regression of life expectancy on Gapminder's countries in 2007.",
}
_PAIRS = {"1-2": (1, 2), "1-12": (1, 3), "2-12": (2, 3), "0-12": (0, 3), "12-12": (3, 3)}
_TERMS_IN_WORDS = ("the mean", "f₁", "f₂", "f₁₂")
_TERMS = [rf"f_{{{subscript}}}".replace("∅", r"\varnothing") for subscript in SUBSCRIPTS]


def show(page: Page) -> None:
    page.title("Which input matters?")
    part = layout.open_part(
        page,
        {
            "box": ("A black box", _black_box),
            "pieces": ("Take it apart", _pieces),
            "orthogonal": ("Why the variances add", _orthogonal),
        },
    )
    predict(
        page,
        "q1",
        "$f = (x_1 - ½)(x_2 - ½)$ on the unit square. How much of its variance do the two main effects hold?",
        {"0": "None", "50": "Half", "100": "All"},
        _main_effects_of_a_product,
        is_due=part == "pieces",
    )
    predict(
        page,
        "q2",
        "Turn the simulator's air drag from none to the most. Which input then explains more?",
        {"speed": "Speed", "angle": "Angle"},
        _with_most_drag,
        is_due=part == "box",
    )


def _pick(
    page: Page, label: str, key: str, offered: Sequence[str], setting_key: str
) -> tuple[Surface, float]:
    titles = {name: SURFACES[name].title for name in offered}
    name = page.choice(label, key, titles, resets=(setting_key,))
    surface = SURFACES[name]
    about = page.box()
    setting = page.slider(surface.setting, setting_key, *surface.setting_range, surface.default, 0.05)
    with about:
        if name in _BOXES:
            page.remark(_BOXES[name])
        else:
            page.latex(surface.latex.replace("SETTING", number(setting)))
    return surface, setting


def _badge(anova: Anova, surface: Surface, setting: float) -> Provenance:
    error = quadrature_error(anova, surface, setting)
    return Provenance("integrated", f"{anova.values.size:,} runs, {margin_in_words(error)}")


def _black_box(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "A simulator or a fitted model gives answers but no reasons. To know what to measure, to control "
            "or to ignore, ask which input makes the output vary.\n\n"
            "A slope answers for one point. Averaging the other input away answers for the whole range."
        )
        surface, setting = _pick(page, "Black box, with uniform inputs", "box", list(_BOXES), "setting")
    with right:
        anova, centre = decompose(surface, setting), tangents(surface, setting)
        for position, column in enumerate(page.columns([1, 1])):
            with column:
                figure = figures.slices(anova, surface, centre, position, height=HEIGHT)
                page.chart(f"slices-{position + 1}", figure, f"The output against {surface.inputs[position]}")
        page.sentence(
            f"Judged by the slopes at the centre, {surface.inputs[1]} causes {percent(centre.shares[1])} of "
            f"the variance. Over the whole range it explains {percent(anova.shares[1])} by itself, and "
            f"{surface.inputs[0]} explains {percent(anova.shares[0])}.",
            _badge(anova, surface, setting),
        )
        layout.formula(
            page,
            rf"\frac{{\operatorname{{Var}} \mathrm E[Y \mid \text{{{surface.inputs[1]}}}]}}"
            r"{\operatorname{Var} Y}",
            rf"= \frac{{{number(anova.variances[1])}}}{{{number(anova.variance)}}} = "
            rf"{signed(anova.shares[1], 3)}",
        )


def _pieces(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "The **ANOVA** writes $f$ as one term $f_u(x_u)$ for each subset $u$ of independent inputs. "
            "Take out the mean, then each input's **main effect**. What remains is the **interaction**.\n\n"
            "Every term averages to 0 along each of its own inputs."
        )
        surface, setting = _pick(page, "Surface, with uniform inputs", "f", list(SURFACES), "a")
    with right:
        anova = decompose(surface, setting)
        whole, terms = figures.pieces(anova, surface, height=240)
        first, second = page.columns([2.08, 3])
        with first:
            page.chart("surface", whole, "The surface and its mean")
        with second:
            page.chart("terms", terms, "The two main effects and the interaction")
        page.chart("variances", figures.variance_bar(anova, surface), "Each term's share of the variance")
        page.sentence(_largest_piece(anova, surface), _badge(anova, surface, setting))
        layout.formula(
            page,
            rf"f_\varnothing = \mathrm E\,Y = {signed(anova.mean, 3)},\quad",
            r"f_j = \mathrm E[Y \mid x_j] - f_\varnothing,\quad",
            r"f_{12} = f - f_\varnothing - f_1 - f_2",
        )
        layout.formula(
            page,
            r"\sigma^2 = \sigma_1^2 + \sigma_2^2 + \sigma_{12}^2",
            f"= {' + '.join(f'{signed(part, 3)}' for part in anova.variances)}",
            f"= {signed(anova.variance, 3)}",
        )


def _largest_piece(anova: Anova, surface: Surface) -> str:
    first, second, together = anova.shares
    if together < 5e-4:
        amount = "next to no" if together > 1e-9 else "no"
        split = f"{percent(first)} and {percent(second)}"
        return f"With {amount} interaction, the inputs split the variance cleanly: {split}."
    pieces = [*(f"the main effect of {pretty(name)}" for name in surface.inputs), "the interaction"]
    largest, share = leaders(anova.shares, 5e-4), percent(anova.shares.max())
    if largest == [2]:
        return f"The largest piece of the variance, {share}, belongs to neither input alone."
    named = listing([pieces[at] for at in largest])
    lead = (
        f"is the largest piece, {share}" if len(largest) == 1 else f"tie for the largest piece, {share} each"
    )
    rest = f" Another {percent(together, 1)} belongs to neither input alone." if 2 not in largest else ""
    return f"T{named[1:]} {lead}.{rest}"


def _orthogonal(page: Page) -> None:
    left, right = layout.columns(page)
    with left:
        page.prose(
            "Multiply two different terms. One of them has an input that the other lacks, and averaging over "
            "that input gives 0: the terms are **orthogonal**.\n\n"
            r"So $\operatorname{Var} \sum_u f_u$ has no cross terms. This step needs independent inputs."
        )
        surface, setting = _pick(page, "Surface, with uniform inputs", "f", list(SURFACES), "a")
        labels = {pair: f"{_TERMS_IN_WORDS[u]} × {_TERMS_IN_WORDS[v]}" for pair, (u, v) in _PAIRS.items()}
        u, v = _PAIRS[page.choice("Product", "pair", labels, "1-12", style="pills")]
    with right:
        anova = decompose(surface, setting)
        picture, table = page.columns([1, 1])
        with picture:
            page.chart(
                "product", figures.product_map(anova, surface, u, v, height=HEIGHT), "Two terms multiplied"
            )
        with table:
            figure = figures.inner_product_table(anova, u, v, height=HEIGHT)
            page.chart("inner-products", figure, "The mean product of every pair of terms")
        grid, above, below = anova.product(u, v)
        if not grid.any():
            finding = "One of these terms is 0 everywhere on this surface, so there is nothing to cancel."
        elif u == v:
            finding = f"A square has nothing to cancel. Its mean, {in_words(above)}, is the term's variance."
        else:
            finding = (
                f"Where {_TERMS_IN_WORDS[u]} and {_TERMS_IN_WORDS[v]} agree in sign, their product adds up "
                f"to {in_words(above)}. Where they disagree, to {in_words(below)}."
            )
        # The error of the shares says nothing of these two parts, which have a kink.
        page.sentence(finding, Provenance("integrated", f"{grid.size:,} runs"))
        layout.formula(
            page,
            rf"\mathrm E[{_TERMS[u]}\,{_TERMS[v]}]",
            f"= {number(above)} - {number(-below)} = {number(above + below)}",
        )


def _main_effects_of_a_product() -> tuple[str, str]:
    held = decompose(SURFACES["product"], 0.5).shares[:2].sum()
    return f"{100 * held:.0f}", (
        f"They hold {percent(held)}. Whatever one input is, the other factor averages to 0, so neither input "
        "alone says anything about the mean of $f$."
    )


def _with_most_drag() -> tuple[str, str]:
    surface = SURFACES["simulator"]
    calm, thick = (decompose(surface, drag).shares for drag in surface.setting_range)
    return surface.inputs[int(thick[:2].argmax())], (
        f"Speed's share goes from {percent(calm[0])} to {percent(thick[0])}, and the angle's from "
        f"{percent(calm[1])} to {percent(thick[1])}. Drag takes most from the fastest throws."
    )
