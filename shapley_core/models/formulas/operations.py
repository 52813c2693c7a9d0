"""The allow-list: everything that a formula can do.

True is 1 and false is 0. A test of an undefined value is itself undefined, so that `sqrt(x) > 1` is
refused where x < 0, and does not quietly count as false.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
from scipy import special

from ...arrays import Array

CONSTANTS = {"pi": np.pi, "π": np.pi, "e": np.e}


def _compare(test: np.ufunc, a: Array, b: Array) -> Array:
    return np.where(np.isnan(a) | np.isnan(b), np.nan, test(a, b))


def _truth(a: Array) -> Array:
    return np.asarray(np.abs(np.sign(a)))


def _both(a: Array, b: Array) -> Array:
    # One false side settles it, so `x > 0 and ln(x) > 1` is defined everywhere.
    return np.where((a == 0) | (b == 0), 0.0, _truth(a) * _truth(b))


def _either(a: Array, b: Array) -> Array:
    return 1 - _both(1 - _truth(a), 1 - _truth(b))


def _choose(condition: Array, then: Array, otherwise: Array) -> Array:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, then, otherwise))


def _power(base: Array, exponent: Array) -> Array:
    # The C library's pow is many times slower than a product, above all for a negative base.
    if np.ndim(exponent) == 0 and exponent in (3, 4):
        square = base * base
        return np.asarray(square * (base if exponent == 3 else square))
    return np.asarray(base**exponent)


def _round(a: Array) -> Array:
    """Halves go away from 0, as at school, and not to the even neighbour."""
    whole = np.trunc(a)
    return np.asarray(whole + np.sign(a) * (np.abs(a - whole) >= 0.5))


COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "and": _both,
    "or": _either,
    **{sign: partial(_compare, test) for sign, test in COMPARISONS.items()},
}
UNARY: dict[str, Callable[[Any], Any]] = {"-": np.negative, "not": lambda a: 1 - _truth(a)}


@dataclass(frozen=True)
class Function:
    """``arguments`` are as in an example call; a last "…" allows any number more."""

    apply: Callable[..., Any]
    arguments: tuple[str, ...] = ("x",)

    def takes(self, count: int) -> bool:
        needed = len(self.arguments)
        return count >= needed - 1 if self.arguments[-1] == "…" else count == needed


FUNCTIONS = {
    "sqrt": Function(np.sqrt),
    "cbrt": Function(np.cbrt),
    "exp": Function(np.exp),
    "ln": Function(np.log),
    "log10": Function(np.log10),
    "log2": Function(np.log2),
    "sin": Function(np.sin),
    "cos": Function(np.cos),
    "tan": Function(np.tan),
    "asin": Function(np.arcsin),
    "acos": Function(np.arccos),
    "atan": Function(np.arctan),
    "atan2": Function(np.arctan2, ("y", "x")),
    "sinh": Function(np.sinh),
    "cosh": Function(np.cosh),
    "tanh": Function(np.tanh),
    "radians": Function(np.radians),
    "degrees": Function(np.degrees),
    "abs": Function(np.abs),
    "sign": Function(np.sign),
    "floor": Function(np.floor),
    "ceil": Function(np.ceil),
    "round": Function(_round),
    "mod": Function(np.mod, ("a", "b")),
    "pow": Function(_power, ("a", "b")),
    "min": Function(lambda *values: reduce(np.minimum, values), ("a", "b", "…")),
    "max": Function(lambda *values: reduce(np.maximum, values), ("a", "b", "…")),
    "erf": Function(special.erf),
    "gamma": Function(special.gamma),
    "if": Function(_choose, ("x > 0", "a", "b")),
}
SAME_FUNCTION = {
    "log": "ln",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arctan2": "atan2",
    "minimum": "min",
    "maximum": "max",
    "where": "if",
    "ifelse": "if",
}
