"""How a lesson is laid out: its parts, its two columns, and formulas that wrap on a phone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import floor, log10

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from shapley_core import InputError
from shapley_core.games import mask_of, members
from shapley_core.notation import listing, pretty
from shapley_core.plots.style import Figure

from . import address, caption, chart, frame, link, live, room, text
from .scene import st

HEIGHT = 340


def choose_part(labels: Mapping[str, str], resets: Sequence[str] = ()) -> str:
    """A row of buttons. The keys in ``resets`` mean different things in different parts, so a change of part
    forgets them, and any prediction."""
    resets = (*resets, "q", "guess", room.REVEAL, room.QUESTION, room.CHOICES, room.ANSWER)
    chosen = link.choice("Part", "part", labels, style="pills", resets=resets, label_visibility="collapsed")
    kept = {key: value for key, value in address.params().items() if not address.is_among(key, resets)}
    for direction in (-1, 1):
        if 0 <= (place := list(labels).index(chosen) + direction) < len(labels):
            frame.offer_step(direction, kept | {"part": list(labels)[place]})
    return chosen


def open_part(parts: Mapping[str, tuple[str, Callable[[], None]]], resets: Sequence[str] = ()) -> str:
    """`choose_part`, and the part chosen: ``parts`` maps each id to its label and its function."""
    chosen = choose_part({part: label for part, (label, _) in parts.items()}, resets)
    with st.container(key="view"):
        parts[chosen][1]()
    return chosen


def columns() -> Sequence[DeltaGenerator]:
    """Words and controls on the left, the answer on the right."""
    return st.columns([1, 3.1], gap="medium")


@contextmanager
def answer(column: DeltaGenerator) -> Iterator[None]:
    """Where there is no answer, the column says why and the rest of the lesson stays."""
    with column:
        try:
            yield
        except InputError as error:
            text.warning(error)


def chart_row(charts: Mapping[str, Figure], places: Mapping[str, tuple[float, str]]) -> None:
    """``places`` gives each chart's key its relative width and its description."""
    columns = st.columns([width for width, _ in places.values()])
    for column, (key, (_, description)) in zip(columns, places.items(), strict=True):
        with column:
            chart.show(charts[key], key, description)


def model(latex: str, plain: str) -> None:
    """The lesson's model: typeset for the page, and as text for a saved figure."""
    st.latex(latex)
    caption.add(plain)


def formula(*pieces: str) -> None:
    """One line of LaTeX, which breaks between pieces where the screen is narrow."""
    # An unseen bar makes the pieces equally tall, so that they share a baseline.
    bar = r"\Bigg|" if any(r"\frac" in piece or r"\int" in piece for piece in pieces) else r"\Big|"
    with st.container(horizontal=True, horizontal_alignment="center", gap=None):
        for piece in pieces:
            st.latex(rf"{{\vphantom{{{bar}}}}} {piece}", width="content")


def plus(terms: Sequence[str]) -> list[str]:
    """The pieces of "= a + b + c"."""
    return [f"{'+' if position else '='} {term}" for position, term in enumerate(terms)]


def number(value: float) -> str:
    """Three decimals, or three digits if that is more, with no trailing zeros and no exponent."""
    decimals = max(3, 2 - floor(log10(abs(value)))) if abs(value) > 1e-9 else 1
    return f"{value:z.{decimals}f}".rstrip("0").rstrip(".")


def operand(value: float) -> str:
    """For a number that the reader will work with, where `number`'s rounding would change the result."""
    return np.format_float_positional(round(value, 12) + 0.0, precision=6, fractional=False, trim="-")


def in_words(value: float) -> str:
    return number(value).replace("-", "−")


def bracketed(value: float) -> str:
    """For a number that follows a sign."""
    return f"({number(value)})" if number(value).startswith("-") else number(value)


def pick_subset(label: str, key: str, inputs: int, default: int) -> int:
    """A subset of x₁, x₂, ... as a bit mask."""
    options = {str(j): pretty(f"x{j}") for j in range(1, inputs + 1)}
    chosen = link.choices(label, key, options, [str(j + 1) for j in members(default)], style="pills")
    return mask_of(int(option) - 1 for option in chosen)


def subset_in_words(subset: int) -> str:
    return listing([f"x{member + 1}" for member in members(subset)]) or "nothing"


def coefficients(defaults: Sequence[float]) -> tuple[float, ...]:
    """β for the product model, under its formula."""
    model(rf"f = \textstyle\prod_{{j=1}}^{len(defaults)} (1 + \beta_j x_j)", "f = Π (1 + βⱼxⱼ)")
    return live.coefficients(defaults, 0, 5)
