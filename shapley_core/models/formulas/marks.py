"""Marks in LaTeX by which a page knows an input, or a number that can be dragged."""

import re
from collections.abc import Mapping

# The letters in these are no symbols.
_WORDS = r"\\(?:begin|end|htmlData|mathit|mathrm|operatorname|text|textit)\{[^}]*\}|\\[A-Za-z]+"


def as_handle(key: str, latex: str) -> str:
    """Dragging it moves the slider with this key."""
    return rf"\htmlData{{handle={key}}}{{{latex}}}"


def with_marks(latex: str, inputs: Mapping[str, str], handles: Mapping[str, str] = {}) -> str:
    """``inputs`` maps symbols to the inputs' names, and ``handles`` maps others to the keys of sliders."""

    def marked(found: re.Match[str]) -> str:
        if found["symbol"] in handles:
            return as_handle(handles[found["symbol"]], found["symbol"]) + (found["power"] or "")
        # A power is inside the mark, or it would not stand over the subscript.
        return rf"\htmlData{{input={inputs[found['symbol']]}}}{{{found[0]}}}" if found["symbol"] else found[0]

    symbols = "|".join(map(re.escape, sorted([*inputs, *handles], key=len, reverse=True)))
    pattern = rf"(?P<symbol>{symbols})(?!_)(?P<power>\^(?:\d|\{{[^{{}}]*\}}))?|{_WORDS}|\w_\{{[^{{}}]*\}}"
    return re.sub(pattern, marked, latex)
