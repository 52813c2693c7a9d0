"""A slip in a name makes a new input, which is standard normal, and gives other shares with no error."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

from ..models.formulas import Formula
from ..models.formulas.tree import inputs_read

NEW_INPUT = {"law": "normal", "mean": 0, "sd": 1}
# x1 and x2, or cost_a and cost_b, are siblings.
_SUBSCRIPT = re.compile(r"(_?\d+|_\w|(?<=[a-z])[A-Z])$")
_SHORTEST_WORD = 4


def misspellings(formula: Formula, laws: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """A warning for each input that has no law of its own, and is named much like a line or another input."""
    new = [name for name in formula.used if laws[name] == NEW_INPUT]
    read = {line: inputs_read(tree) for line, tree in formula.lines.items()}
    earlier, warnings = [name for name in laws if name not in new], []
    for name in new:
        # Only a line above the first one that reads the name can have been meant.
        first_use = next((at for at, names in enumerate(read.values()) if name in names), 0)
        lines = list(read)[:first_use]
        known = dict.fromkeys(lines, "line") | dict.fromkeys(earlier, "input")
        earlier.append(name)
        if meant := next((other for other in known if _is_slip(name, other)), None):
            warnings.append(f"{name} is a new input. Did you mean the {known[meant]} {meant}?")
    return warnings


def _is_slip(typed: str, meant: str) -> bool:
    """Another case or underscore, one letter more or less or wrong, or two letters swapped."""
    first, second = (name.casefold().replace("_", "") for name in (typed, meant))
    if first == second:
        return True
    if max(len(first), len(second)) < _SHORTEST_WORD or abs(len(first) - len(second)) > 1:
        return False
    if _SUBSCRIPT.sub("", typed) == _SUBSCRIPT.sub("", meant) or first[0] != second[0]:
        return False
    if re.sub(r"\d", "", first) == re.sub(r"\d", "", second):
        return False
    shared = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    return shared == max(len(first), len(second)) - 1
