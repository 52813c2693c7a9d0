"""A parsed formula, and its value."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from ...arrays import Array
from .operations import BINARY, COMPARISONS, FUNCTIONS, UNARY


@dataclass(frozen=True)
class Number:
    """``text`` is the digits as typed, or a constant's name."""

    value: float
    text: str


@dataclass(frozen=True)
class Input:
    """An input, or an earlier line of the formula."""

    name: str


@dataclass(frozen=True)
class Unary:
    sign: str
    operand: "Node"


@dataclass(frozen=True)
class Chain:
    """Operands with signs of one rank between them. It is flat, so a long sum is not a deep tree."""

    signs: tuple[str, ...]
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True)
class Folded:
    """A part with no input in it, worked out once."""

    value: float
    written: "Node"
    height: int


Node: TypeAlias = Number | Input | Unary | Chain | Call | Folded


def height(node: Node) -> int:
    match node:
        case Unary(_, operand):
            return 1 + height(operand)
        case Chain(_, children) | Call(_, children):
            return 1 + max(map(height, children))
        case Folded():
            return node.height
    return 0


def evaluate(node: Node, columns: Mapping[str, Array]) -> Any:
    """An array, or a scalar where no input is involved."""
    match node:
        case Number(value) | Folded(value):
            return np.float64(value)
        case Input(name):
            return columns[name]
        case Unary(sign, operand):
            return UNARY[sign](evaluate(operand, columns))
        case Call(function, arguments):
            return FUNCTIONS[function].apply(*(evaluate(argument, columns) for argument in arguments))
        case Chain(signs, operands):
            values = (evaluate(operand, columns) for operand in operands)
            if signs[0] in COMPARISONS:  # a < b < c means a < b and b < c.
                tests = (BINARY[sign](*pair) for sign, pair in zip(signs, pairwise(values), strict=True))
                return reduce(BINARY["and"], tests)
            result = next(values)
            for sign, operand_value in zip(signs, values, strict=True):
                result = BINARY[sign](result, operand_value)
            return result


def inputs_read(node: Node) -> set[str]:
    """The inputs that are mentioned, apart from those that a factor or an exponent of 0 wipes out."""
    match node:
        case Input(name):
            return {name}
        case Unary(_, operand):
            return inputs_read(operand)
        case Chain(signs, operands) if _is_wiped_out(signs, operands):
            return set()
        case Chain(_, children) | Call(_, children):
            return set().union(*map(inputs_read, children))
    return set()


def _is_wiped_out(signs: tuple[str, ...], operands: tuple[Node, ...]) -> bool:
    zeros = [isinstance(operand, Number | Folded) and not operand.value for operand in operands]
    return any(zeros) if signs[0] in ("*", "/") else signs[0] == "^" and zeros[-1]
