"""How a lesson is laid out: its parts, its two columns, and formulas that wrap on a phone."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import floor, log10

import numpy as np

from shapley_core import InputError
from shapley_core.games import mask_of, members
from shapley_core.notation import listing, past_ties, pretty
from shapley_core.plots.style import Figure
from shapley_core.views.controls import address_of, encode_number, is_among
from shapley_core.views.page import Page
from shapley_core.views.questions import ANSWERS, CHOICES, QUESTION
from shapley_core.views.tree import Box

HEIGHT = 340


def choose_part(page: Page, labels: Mapping[str, str], resets: Sequence[str] = ()) -> str:
    """A row of buttons. The keys in ``resets`` mean different things in different parts, so a change of part
    forgets them, and any prediction."""
    resets = (*resets, *ANSWERS, QUESTION, CHOICES)
    chosen = page.choice("Part", "part", labels, style="pills", resets=resets, hides_label=True)
    kept = {key: value for key, value in page.values.items() if not is_among(key, resets)}
    for step, direction in (("back", -1), ("on", 1)):
        if 0 <= (place := list(labels).index(chosen) + direction) < len(labels):
            page.steps[step] = {"to": address_of(page.path, kept | {"part": list(labels)[place]})}
    return chosen


def open_part(
    page: Page, parts: Mapping[str, tuple[str, Callable[[Page], None]]], resets: Sequence[str] = ()
) -> str:
    """`choose_part`, and the part chosen: ``parts`` maps each id to its label and its function."""
    chosen = choose_part(page, {part: label for part, (label, _) in parts.items()}, resets)
    with page.box("view"):
        parts[chosen][1](page)
    return chosen


def columns(page: Page) -> list[Box]:
    """Words and controls on the left, the answer on the right."""
    return page.columns([1, 3.1])


@contextmanager
def answer(page: Page, column: Box) -> Iterator[None]:
    """Where there is no answer, the column says why and the rest of the lesson stays."""
    with column:
        try:
            yield
        except InputError as error:
            page.warning(error)


def chart_row(
    page: Page,
    charts: Mapping[str, Figure],
    places: Mapping[str, tuple[float, str]],
    slider: str | None = None,
) -> None:
    """``places`` gives each chart's name its relative width and its description.

    A drag in the chart "sweep" or "cloud" moves the slider with the key ``slider``.
    """
    columns = page.columns([width for width, _ in places.values()])
    for column, (name, (_, description)) in zip(columns, places.items(), strict=True):
        with column:
            across, scrubs = (slider if name == moving else None for moving in ("sweep", "cloud"))
            page.chart(name, charts[name], description, across=across, scrubs=scrubs)


def model(page: Page, latex: str, plain: str) -> None:
    """The lesson's model: typeset for the page, and as text for a saved figure."""
    page.latex(latex)
    page.caption.append(plain)


def formula(page: Page, *pieces: str) -> None:
    """One line of LaTeX, which breaks between pieces where the screen is narrow."""
    with page.row("pieces"):
        for piece in pieces:
            page.latex(f"{{}} {piece}")  # The empty group keeps the space before a leading sign.


def slides_differ(page: Page, markdown: str) -> None:
    """One line for a lecturer who has the talk's slides open."""
    page.markdown(f"**Unlike the slides.** {markdown}", "aside")


def open_in_explorer(page: Page, function: str, beta: Iterable[float], rho: float, **others: str) -> None:
    """By the Explorer's address, which is a promise, so that no lesson depends on how that page is built."""
    numbers = {f"b{j}": value for j, value in enumerate(beta, 1)}
    numbers |= {"d": len(numbers)} if numbers else {}
    typed = {key: encode_number(value) for key, value in (numbers | {"rho": rho}).items()}
    if not page.is_presenting:
        page.link("Open this case in the Explorer", "", {"f": function} | typed | others)


def plus(terms: Sequence[str]) -> list[str]:
    """The pieces of "= a + b + c"."""
    return [f"{'+' if position else '='} {term}" for position, term in enumerate(terms)]


def number(value: float) -> str:
    """Three decimals, or three digits if that is more, with no trailing zeros and no exponent."""
    decimals = max(3, 2 - floor(log10(abs(value)))) if abs(value) > 1e-9 else 1
    return f"{past_ties(value):z.{decimals}f}".rstrip("0").rstrip(".")


def operand(value: float) -> str:
    """For a number that the reader will work with, where `number`'s rounding would change the result."""
    return np.format_float_positional(round(value, 12) + 0.0, precision=6, fractional=False, trim="-")


def in_words(value: float) -> str:
    return number(value).replace("-", "−")


def bracketed(value: float) -> str:
    """For a number that follows a sign."""
    return f"({number(value)})" if number(value).startswith("-") else number(value)


def pick_subset(page: Page, label: str, key: str, inputs: int, default: int) -> int:
    """A subset of x₁, x₂, ... as a bit mask."""
    options = {str(j): pretty(f"x{j}") for j in range(1, inputs + 1)}
    chosen = page.choices(label, key, options, [str(j + 1) for j in members(default)], style="pills")
    return mask_of(int(option) - 1 for option in chosen)


def subset_in_words(subset: int) -> str:
    return listing([f"x{member + 1}" for member in members(subset)]) or "nothing"


def coefficients(page: Page, defaults: Sequence[float]) -> tuple[float, ...]:
    """β for the product model, under its formula."""
    model(page, rf"f = \textstyle\prod_{{j=1}}^{len(defaults)} (1 + \beta_j x_j)", "f = Π (1 + βⱼxⱼ)")
    return page.coefficients(defaults, 0, 5)
