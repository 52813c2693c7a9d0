"""A formula as a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Array
from ...errors import InputError
from .latex import name_latex, to_latex
from .parser import Parser
from .tree import Node, evaluate, inputs_read


@dataclass(frozen=True)
class Formula:
    """Maps an (n, d) array, whose columns follow ``names``, to n outputs. Made by `parse_formula`.

    ``used`` holds the names that the text mentions, and ``output`` the y of `y = …`, if there is one.
    """

    text: str
    names: tuple[str, ...]
    used: tuple[str, ...] = field(repr=False, compare=False)
    output: str | None = field(repr=False, compare=False)
    _tree: Node = field(repr=False, compare=False)

    def __call__(self, x: ArrayLike) -> Array:
        points = np.asarray(x, dtype=float)
        if points.ndim != 2 or points.shape[1] != len(self.names):
            raise InputError(
                f"The formula takes an array of shape (n, {len(self.names)}), not {points.shape}."
            )
        output = np.empty(len(points))
        # A conditional works out both branches. Whoever runs the model checks what is left.
        with np.errstate(all="ignore"):
            output[:] = evaluate(self._tree, dict(zip(self.names, points.T, strict=True)))
        return output

    def __reduce__(self) -> tuple[Any, ...]:
        return parse_formula, (self.text, self.names)

    def ignored(self) -> set[str]:
        """The inputs that certainly have no part in the value."""
        return set(self.names) - inputs_read(self._tree)

    def latex(self) -> str:
        """The right-hand side, typeset."""
        return to_latex(self._tree)

    def equation(self) -> str:
        """Both sides, typeset."""
        return f"{name_latex(self.output or ('f' if 'Y' in self.names else 'Y'))} = {self.latex()}"


def parse_formula(text: str, names: Sequence[str] | None = None) -> Formula:
    """Read a formula in these inputs, or else in the names that it uses, in order of first use.

    An input's name wins over a constant's. With no ``names``, pi is the constant, and so is e if it is only
    ever raised to a power that is not a plain number, as in e^x.
    """
    if not isinstance(text, str):
        raise InputError(f'A formula is text, such as "x1 + 2*x2", not a {type(text).__name__}.')
    given = None if names is None else tuple(names)
    parser = Parser(text, given or (), discovers=given is None)
    tree = parser.parse()
    used = tuple(parser.used)
    return Formula(text, used if given is None else given, used, parser.output, tree)


def inputs_in(text: str, known: Sequence[str] = ()) -> tuple[str, ...]:
    """The inputs that a formula uses: any of the ``known`` ones, and those that it brings in."""
    parser = Parser(text, known, discovers=True)
    parser.parse()
    return tuple(parser.used)


def parse_number(text: str, label: str) -> float:
    """A typed number, which may be arithmetic such as −pi or 1/3. ``label`` starts the refusal."""
    try:
        return float(parse_formula(text, ())(np.empty((1, 0)))[0])
    except InputError:
        if not text.strip():
            raise InputError(f"{label} is empty. Type a number.") from None
        hint = " Write decimals with a point, and thousands with no comma." * ("," in text)
        raise InputError(f"{label} must be a finite number, not {text[:40]!r}.{hint}") from None
