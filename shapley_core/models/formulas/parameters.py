"""The lines of a formula that only name a number, such as `deductible = 500`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from ...errors import InputError
from .formula import parse_formula, parse_number
from .tokens import MAX_LENGTH, is_name, line_starts

_NAMED = re.compile(r"\s*+(?P<name>\w++)\s*+=(?!=)\s*+(?P<number>.*\S)", re.S)


@dataclass(frozen=True)
class ParameterLine:
    """Its number is written from ``start`` to ``stop`` in the formula's text."""

    value: float
    start: int
    stop: int


def parameter_lines(text: str, inputs: Sequence[str]) -> dict[str, ParameterLine]:
    """The other lines need not be valid, so a slider outlasts a value at which the formula fails."""
    found: dict[str, ParameterLine] = {}
    names = list(inputs)
    # The last line is the output.
    for start, stop in pairwise(sorted({0, *line_starts(text[:MAX_LENGTH])})):
        line = _NAMED.match(text, start, stop)
        if line and is_name(name := line["name"]):
            with suppress(InputError):
                if not parse_formula(line["number"], names).used:
                    found[name] = ParameterLine(parse_number(line["number"], name), *line.span("number"))
            names.append(name)
    return found
