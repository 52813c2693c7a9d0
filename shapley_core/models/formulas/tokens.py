"""Cut a formula into numbers, names and signs."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from ...errors import InputError

MAX_LENGTH = 10_000

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NAME = rf"[^\W\d_{_RAISED}][^\W{_RAISED}]*"
_TOKEN = re.compile(
    r"(?P<space>[\s\u200b\ufeff]+)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<raised>⁻?[{_RAISED}]+)"
    rf"|(?P<name>{_NAME})"
    r"|(?P<sign>\*\*|[<>=!]=|<>|[-+*/^(),<>=|√−–×·⋅∗÷≤≥≠])"
)
# Only `name =` starts a new line of working. Any other line goes on with the one above.
_NEW_LINE = re.compile(rf"[\r\n][^\S\r\n]*+(?={_NAME}\s*+=(?!=))")
_EXPONENT = re.compile(r"(?<=[0-9.])[eE][-+−]?[0-9]+")
# What word processors, spreadsheets and programming languages write for the same thing.
_SAME_SIGN = {"**": "^", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "÷": "/"}
_SAME_SIGN |= dict.fromkeys("−–", "-") | dict.fromkeys("×·⋅∗", "*")
_MENDS = {
    **dict.fromkeys("[]{}", "Use round brackets, and name the inputs x1, x2 and so on."),
    ".": "A point belongs in a number only: write sin(x), not np.sin(x).",
    "_": "A name starts with a letter.",
    "%": "For a remainder write mod(a, b), and for 5% write 0.05.",
    "&": "Write the word and.",
    "!": "Write the word not, or gamma(n + 1) for a factorial.",
    ";": "Separate a function's arguments with commas.",
    "\\": "Write sqrt(x) and a/b, not LaTeX.",
    **dict.fromkeys("?:", "Write a conditional as if(x > 0, a, b)."),
}


class FormulaError(InputError):
    """``position`` counts the characters before the fault."""

    position = 0


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "raised", "name", "sign", "end"]
    text: str
    start: int
    stop: int


def fault(text: str, position: int, problem: str) -> FormulaError:
    """An error that points at its place, on one line."""
    before = " ".join(text[:position].split())
    before = "".join(filter(str.isprintable, before if len(before) <= 20 else f"…{before[-19:]}"))
    place = f"At character {position + 1} of the formula, after “{before}”"
    error = FormulaError(f"{place if before else 'At the start of the formula'}: {problem}")
    error.position = position
    return error


def is_name(text: str) -> bool:
    return re.fullmatch(_NAME, text) is not None


def plain(text: str) -> str:
    """One spelling for x₁ and x1, and for the micro sign and μ."""
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def lines_of(text: str) -> list[str]:
    """Each line of working, with its own line breaks taken out. The text need not be valid."""
    return [" ".join(line.split()) for line in _NEW_LINE.split(text) if line.strip()]


def names_in(text: str) -> list[str]:
    """The words that look like inputs: no function, line or constant. The text need not be valid."""
    words = re.findall(rf"({_NAME})(?![\w.]|\s*+(?:\(|=(?!=)))", _EXPONENT.sub(" ", text[:MAX_LENGTH]))
    lines = re.findall(rf"({_NAME})\s*+=(?!=)", text[:MAX_LENGTH])
    return [word for word in words if word not in (*lines, "and", "or", "not", "else", "pi", "π", "e")]


def line_starts(text: str) -> set[int]:
    return {match.end() for match in _NEW_LINE.finditer(text)}


def tokens_of(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}.")
    tokens, position = [], 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            mend = _MENDS.get(text[position], "Use numbers, names, + - * / ^ and round brackets.")
            raise fault(text, position, f"{text[position]!r} cannot be used here. {mend}")
        for kind in ("number", "raised", "name", "sign"):
            if match[kind]:
                tokens.append(Token(kind, _SAME_SIGN.get(match[0], match[0]), *match.span()))
        position = match.end()
    return [*tokens, Token("end", "", len(text), len(text))]
