"""How names and numbers are written for people."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from math import floor
from typing import Any

import numpy as np

from .arrays import Array
from .games import members

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def pretty(name: str) -> str:
    """x1 as x₁ and β2 as β₂. Any other name is left as it is."""
    return name.translate(_SUBSCRIPTS) if re.fullmatch(r"[xβ]\d+", name) else name


def subset_name(mask: int, names: Sequence[str]) -> str:
    return "{" + ", ".join(pretty(names[member]) for member in members(mask)) + "}" if mask else "∅"


def past_ties(values: Any) -> Any:
    """A hair further from 0. So 0.125 rounds up in Python and in a browser, whatever its last bits are."""
    return values + np.sign(values) * 1e-10


def signed(value: float, digits: int = 2) -> str:
    """With a real minus sign, and none on a value that rounds to 0."""
    return f"{past_ties(value):z.{digits}f}".replace("-", "−")


def q2_in_figures(q2: float) -> str:
    """Rounded down, so that a good fit is never called a perfect one."""
    return f"{min(floor(q2 * 1e4), 9999) / 1e4:.4f}"


def percent(share: float, digits: int = 0) -> str:
    return f"{past_ties(share):z.{digits}%}".replace("-", "−")


def listing(names: Sequence[str]) -> str:
    """a, b and c."""
    shown = [pretty(name) for name in names]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def leaders(values: Array, tolerance: float) -> list[int]:
    """The positions of the largest value, and of those too close to it for the shown digits to part them."""
    return np.flatnonzero(values >= values.max() - tolerance).tolist()


def nearest_word(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known word of which this one may be a misspelling."""
    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(word[:100].lower(), by_lower_case, n=1, cutoff=likeness)
    return by_lower_case[close[0]] if close else None


def numbered(mask: int) -> str:
    """A subset by its inputs' numbers: {1,2}."""
    return "{" + ",".join(str(member + 1) for member in members(mask)) + "}" if mask else "∅"
