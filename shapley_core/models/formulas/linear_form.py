"""Recognise a formula that is linear, or the exponential of a linear one, and so may have a closed form."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from . import Formula
from .tree import Call, Chain, Input, Node, Unary, evaluate


@dataclass(frozen=True)
class LinearForm:
    """offset + βᵀx, or its exponential."""

    offset: float
    beta: Array
    is_exponential: bool


def linear_form(formula: Formula, constants: Mapping[str, float] = {}) -> LinearForm | None:
    """``constants`` has the values of the inputs that do not vary."""
    size, tree = len(formula.names) + 1, formula.lines[formula.chosen[0]]
    known: dict[str, Array | None] = dict(zip(formula.names, np.eye(size)[1:], strict=True))
    known |= {name: value * np.eye(size)[0] for name, value in constants.items()}
    is_exponential = isinstance(tree, Call) and tree.function == "exp"
    with np.errstate(all="ignore"):
        for name, line in list(formula.lines.items())[:-1]:
            known[name] = _affine(line, known, size)
        terms = _affine(tree.arguments[0] if isinstance(tree, Call) and is_exponential else tree, known, size)
    if terms is None or not np.isfinite(terms).all():
        return None
    return LinearForm(float(terms[0]), terms[1:], is_exponential)


def _affine(node: Node, known: dict[str, Array | None], size: int) -> Array | None:
    """The offset followed by the coefficients, or None if the node is not affine."""
    terms = np.zeros(size)
    match node:
        case Input(name):
            return known[name]
        case Unary("-", operand):
            inner = _affine(operand, known, size)
            return None if inner is None else -inner
        case Chain(signs, operands) if set(signs) <= {"+", "-", "*", "/"}:
            result = _affine(operands[0], known, size)
            for sign, operand in zip(signs, operands[1:], strict=True):
                if result is None or (other := _affine(operand, known, size)) is None:
                    return None
                result = _combined(result, sign, other)
            return result
    try:
        terms[0] = evaluate(node, {})
    except KeyError:  # It involves an input.
        return None
    return terms


def _combined(left: Array, sign: str, right: Array) -> Array | None:
    if sign in "+-":
        return left + right if sign == "+" else left - right
    if not right[1:].any():
        return np.asarray(left * right[0] if sign == "*" else left / right[0])
    return np.asarray(left[0] * right) if sign == "*" and not left[1:].any() else None
