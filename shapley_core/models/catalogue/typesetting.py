"""LaTeX for a formula with its coefficients written in, on lines short enough for a phone."""

from collections.abc import Sequence
from math import ceil

# Marks the numbers that the sliders set. It reads on light and dark pages.
ACCENT = "#8468E8"
_OPENING = r"\begin{gathered} "


def coefficient(value: float) -> str:
    digits, _, power = f"{value:z.3g}".partition("e")
    scale = rf"{{\cdot}}10^{{{int(power)}}}" if power else ""
    return rf"\textcolor{{{ACCENT}}}{{{digits}{scale}}}"


def added(value: float) -> str:
    """A coefficient that follows another term. A negative one brings its own sign."""
    return coefficient(value) if value < 0 else f"+ {coefficient(value)}"


def stacked(*lines: str) -> str:
    if len(lines) == 1:
        return lines[0]
    return _OPENING + r" \\ ".join(lines) + r" \end{gathered}"


def equation(right: str) -> str:
    """With "Y =" on the first line. Set before a block, it would stand beside the middle one."""
    return right.replace(_OPENING, f"{_OPENING}Y = ") if right.startswith(_OPENING) else f"Y = {right}"


def wrapped(terms: Sequence[str], most: int, joint: str = "{}") -> str:
    """Even lines of at most ``most`` terms. The breaks do not depend on the values, so a drag moves none.

    Each line after the first starts with ``joint``. An empty group keeps a leading sign spaced as a sum's.
    """
    each = ceil(len(terms) / ceil(len(terms) / most))
    first, *others = (" ".join(terms[at : at + each]) for at in range(0, len(terms), each))
    return stacked(first, *(f"{joint} {line}" for line in others))
