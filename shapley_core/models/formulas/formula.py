"""A formula as a model."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Array
from ...errors import InputError
from .latex import name_latex, to_latex
from .parser import Parser
from .tree import Folded, Node, Number, evaluate, inputs_read


@dataclass(frozen=True)
class Formula:
    """Maps an (n, d) array, whose columns follow ``names``, to n outputs. Made by `parse_formula`.

    ``used`` holds the inputs that the text mentions, and ``outputs`` the names of the lines that vary and
    that no later line uses. It gives the ``chosen`` lines: the last one at first, and an (n, k) array for
    several. ``constants`` are names that stand for numbers.
    """

    text: str
    names: tuple[str, ...]
    used: tuple[str, ...] = field(repr=False, compare=False)
    outputs: tuple[str, ...] = field(repr=False, compare=False)
    chosen: tuple[str, ...] = field(repr=False)
    lines: Mapping[str, Node] = field(repr=False, compare=False)
    constants: tuple[tuple[str, float], ...] = field(repr=False)

    @property
    def output(self) -> str | None:
        """The y of `y = …`, if there is one."""
        return self.chosen[0] or None

    def giving(self, wanted: Iterable[object]) -> "Formula":
        """The same formula with other lines chosen. An intermediate one will do."""
        chosen = tuple(map(str, wanted))
        for name in chosen:
            if name not in self.lines:
                named = ", ".join(self.lines) or "none"
                raise InputError(f"The formula has no line named {name[:60]!r}. Its names are: {named}.")
        return replace(self, chosen=chosen)

    def __call__(self, x: ArrayLike) -> Array:
        points = np.asarray(x, dtype=float)
        if points.ndim != 2 or points.shape[1] != len(self.names):
            raise InputError(
                f"The formula takes an array of shape (n, {len(self.names)}), not {points.shape}."
            )
        columns = dict(zip(self.names, points.T, strict=True))
        # A conditional works out both branches. Whoever runs the model checks what is left.
        with np.errstate(all="ignore"):
            for name, tree in self.lines.items():
                columns[name] = evaluate(tree, columns)
        outputs = np.empty((len(self.chosen), len(points)))
        for row, name in zip(outputs, self.chosen, strict=True):
            row[:] = columns[name]
        return outputs.T if len(outputs) > 1 else np.asarray(outputs[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.text, self.names, self.chosen, self.constants)

    def ignored(self) -> set[str]:
        """The inputs that certainly have no part in the value."""
        read = set(self.chosen)
        for name, tree in reversed(list(self.lines.items())):
            if name in read:
                read = (read - {name}) | inputs_read(tree)
        return set(self.names) - read

    def latex(self) -> str:
        """The right-hand side of the chosen line, typeset."""
        return to_latex(self.lines[self.chosen[0]])

    def equation(self, without: Collection[str] = ()) -> str:
        """Both sides of every line but those named in ``without``, typeset."""
        lines = {name: to_latex(tree) for name, tree in self.lines.items() if name not in without}
        if len(lines) == 1:
            ((name, right),) = lines.items()
            return f"{name_latex(name or ('f' if 'Y' in self.names else 'Y'))} = {right}"
        rows = (f"{name_latex(name)} &= {right}" for name, right in lines.items())
        return r"\begin{aligned} " + r" \\ ".join(rows) + r" \end{aligned}"


def parse_formula(
    text: str, names: Sequence[str] | None = None, constants: tuple[tuple[str, float], ...] = ()
) -> Formula:
    """Read a formula in these inputs, or else in the names that it uses, in order of first use.

    An input's name wins over a constant's. With no ``names``, pi is the constant, and so is e if it is only
    ever raised to a power that is not a plain number, as in e^x.
    """
    if not isinstance(text, str):
        raise InputError(f'A formula is text, such as "x1 + 2*x2", not a {type(text).__name__}.')
    given = None if names is None else tuple(names)
    parser = Parser(text, given or (), dict(constants), discovers=given is None)
    parser.parse()
    *earlier, last = parser.lines
    varying = [name for name in earlier if not isinstance(parser.lines[name], Number | Folded)]
    outputs = (*(name for name in varying if name not in parser.intermediate), last)
    used = tuple(parser.used)
    return Formula(text, used if given is None else given, used, outputs, (last,), parser.lines, constants)


def formula_for(text: str, names: Sequence[str], outputs: Sequence[object] | None = None) -> Formula:
    """The formula that a caller means. Of several outputs, none is taken in silence."""
    formula = parse_formula(text, names)
    if outputs is not None and len(formula.lines) > 1:
        return formula.giving(outputs)
    if len(formula.outputs) > 1:
        raise InputError(
            f"The formula has several outputs: {list(formula.outputs)}. Keep one or, for analyze, list "
            "those that you want in outputs=."
        )
    return formula


def _rebuilt(
    text: str, names: Sequence[str], chosen: Sequence[str], constants: tuple[tuple[str, float], ...]
) -> Formula:
    return parse_formula(text, names, constants).giving(chosen)


def inputs_in(text: str, known: Sequence[str] = ()) -> tuple[str, ...]:
    """The inputs that a formula uses: any of the ``known`` ones, and those that it brings in."""
    parser = Parser(text, known, discovers=True)
    parser.parse()
    return tuple(parser.used)


@lru_cache(maxsize=1024)  # A form's boxes are read again for every view.
def parse_number(text: str, label: str) -> float:
    """A typed number, which may be arithmetic such as −pi or 1/3. ``label`` starts the refusal."""
    try:
        return float(parse_formula(text, ())(np.empty((1, 0)))[0])
    except InputError:
        if not text.strip():
            raise InputError(f"{label} is empty. Type a number.") from None
        hint = " Write decimals with a point, and thousands with no comma." if "," in text else ""
        raise InputError(f"{label} must be a finite number, not {text[:40]!r}.{hint}") from None
