"""Recognise a formula that is linear, or the exponential of a linear one, and so may have a closed form."""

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


def linear_form(formula: Formula) -> LinearForm | None:
    tree = formula._tree
    is_exponential = isinstance(tree, Call) and tree.function == "exp"
    with np.errstate(all="ignore"):
        terms = _affine(
            tree.arguments[0] if isinstance(tree, Call) and is_exponential else tree, formula.names
        )
    if terms is None or not np.isfinite(terms).all():
        return None
    return LinearForm(float(terms[0]), terms[1:], is_exponential)


def _affine(node: Node, names: tuple[str, ...]) -> Array | None:
    """The offset followed by the coefficients, or None if the node is not affine."""
    terms = np.zeros(len(names) + 1)
    match node:
        case Input(name):
            terms[1 + names.index(name)] = 1
            return terms
        case Unary("-", operand):
            inner = _affine(operand, names)
            return None if inner is None else -inner
        case Chain(signs, operands) if set(signs) <= {"+", "-", "*", "/"}:
            result = _affine(operands[0], names)
            for sign, operand in zip(signs, operands[1:], strict=True):
                if result is None or (other := _affine(operand, names)) is None:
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
