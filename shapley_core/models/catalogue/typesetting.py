"""LaTeX for a formula with its coefficients written in, on lines short enough for a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from ..formulas.marks import as_handle

_OPENING = r"\begin{gathered} "
_GREEK = {"Λ": r"\Lambda", "λ": r"\lambda"}


@dataclass(frozen=True)
class Coefficient:
    """A number in a typeset formula, which moves the slider with this key."""

    key: str
    value: float

    def __str__(self) -> str:
        digits, _, power = f"{self.value:z.3g}".partition("e")
        return as_handle(self.key, digits + (rf"{{\cdot}}10^{{{int(power)}}}" if power else ""))

    @property
    def added(self) -> str:
        """After another term. A negative one brings its own sign."""
        return f"- {Coefficient(self.key, -self.value)}" if self.value < 0 else f"+ {self}"


def spellings(symbol: str) -> list[str]:
    """How the catalogue may typeset an input: Ks as K_s, and x1 as x_1 or x_{1}."""
    letter, below = symbol[0], symbol[1:]
    return [f"{letter}_{below}", f"{letter}_{{{below}}}"] if below else [_GREEK.get(letter, letter)]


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
