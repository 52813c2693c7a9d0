"""Tokens to a tree, by precedence climbing. Each refusal points at its place and suggests the mend."""

from collections.abc import Iterable, Mapping, Sequence
from math import isfinite

import numpy as np

from ...notation import nearest_word
from .operations import COMPARISONS, CONSTANTS, FUNCTIONS, SAME_FUNCTION
from .tokens import FormulaError, Token, fault, line_starts, plain, tokens_of
from .tree import Call, Chain, Folded, Input, Node, Number, Unary, evaluate, height

MAX_DEPTH, MAX_LINES = 60, 200

OR, AND, NOT, COMPARISON, SUM, PRODUCT, NEGATION, POWER, ATOM = range(9)
RANKS = {"or": OR, "and": AND, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}
RANKS |= dict.fromkeys(COMPARISONS, COMPARISON)
_WORDS = ("and", "or", "not", "else")


def _function_named(text: str) -> str | None:
    name = SAME_FUNCTION.get(text.lower(), text.lower())
    return name if name in FUNCTIONS else None


def _suggestion(text: str, known: Iterable[str]) -> str:
    close = nearest_word(text, known)
    return f" Did you mean {close}?" if close else ""


class Parser:
    """Reads one formula. If ``discovers``, a name that means nothing else is one more input."""

    def __init__(
        self, text: str, names: Sequence[str], constants: Mapping[str, float] = {}, *, discovers: bool
    ) -> None:
        self._text, self._tokens = text, tokens_of(text)
        self._constants, names = constants, (*names, *constants)
        self._at = self._depth = self._inputs_read = 0
        self._names, self._discovers = names, discovers
        self._spellings = {plain(name): name for name in names} | {name: name for name in names}
        self._is_e_an_input = discovers and self._uses_e_as_an_input()
        #: The inputs that the text uses, in order of first use.
        self.used: dict[str, None] = {}
        #: The tree of each line, by the y of its `y = …`. A lone line with no name is under "".
        self.lines: dict[str, Node] = {}
        #: The lines that a later line uses.
        self.intermediate: set[str] = set()
        starts = line_starts(text)
        self._headings = [token for token in self._tokens[1:] if token.start in starts]
        self._defined: dict[str, str] = {}

    def parse(self) -> None:
        if len(self._tokens) == 1:
            raise FormulaError("The formula is empty. Type one such as x1 + 2*x2.")
        if len(self._headings) >= MAX_LINES:
            raise self._fault(self._headings[MAX_LINES - 1], f"a formula has at most {MAX_LINES} lines.")
        has_several = bool(self._headings)
        self._line(has_several)
        while self._headings:
            self._headings.pop(0)
            self._line(has_several)

    def _line(self, has_several: bool) -> None:
        first = self._next
        name, equals = self._left_side()
        if has_several and not name:
            raise self._fault(first, "each of several lines needs a name. Start this one as in y = ….")
        if plain(name) in self._defined:
            raise self._fault(first, f"{name} is worked out twice. Give this line another name.")
        if has_several and not self._discovers and plain(name) in self._spellings:
            raise self._fault(first, f"{name} is an input. Give this line another name.")
        tree = self._expression(OR)
        if self._next.kind != "end":
            raise self._unexpected()
        if equals and name and self._spellings.get(plain(name)) in self.used:
            raise self._fault(
                equals, f"{name} is on both sides of =. Rename the output, or write == to compare."
            )
        self.lines[name], self._defined[plain(name)] = tree, name

    @property
    def _next(self) -> Token:
        """A line ends where the next one's name stands."""
        token = self._tokens[self._at]
        if self._headings and token is self._headings[0]:
            return Token("end", "", *[self._tokens[self._at - 1].stop] * 2)
        return token

    def _take(self) -> Token:
        token = self._next
        self._at += 1
        return token

    def _fault(self, token: Token, problem: str) -> FormulaError:
        return fault(self._text, token.start, problem)

    def _uses_e_as_an_input(self) -> bool:
        """In e^x and e^(−x/2) it is Euler's number. In d + e and in e^2 it is one more letter."""
        padded = [*self._tokens, self._tokens[-1]]
        return any(
            token.text == "e" and (sign.text != "^" or exponent.kind == "number")
            for token, sign, exponent in zip(padded, padded[1:], padded[2:], strict=False)
        )

    def _left_side(self) -> tuple[str, Token | None]:
        """Pass over `y =`, `f(a, b) =` or a spreadsheet's lone `=`, and give the name and the sign."""
        shape = "".join(
            "n" if token.kind == "name" else token.text if token.text in tuple("(),=") else "?"
            for token in self._tokens[self._at :]
        )
        left, equals, _ = shape.partition("=")
        is_heading = left.replace(",n", "") == "n(n)" and not _function_named(self._next.text)
        if not equals or not (left in ("", "n") or is_heading):
            return "", None
        name = self._next.text if left else ""
        self._at += len(left)
        return name, self._take()

    def _expression(self, lowest: int) -> Node:
        """Everything from here on that binds at least as tightly as the rank ``lowest``."""
        first, inputs_before = self._next, self._inputs_read
        self._require_shallow(self._depth, first)
        self._depth += 1
        node = self._operand()
        while True:
            self._require_shallow(height(node), first)
            if self._inputs_read == inputs_before:
                node = self._folded(node, first)
            rank = RANKS.get(self._next.text, -1)
            if rank < lowest:
                break
            signs, operands = [], [node]
            while RANKS.get(self._next.text) == rank:
                signs.append(self._take().text)
                # A power groups to the right: a^b^c is a^(b^c).
                operands.append(self._expression(rank if rank == POWER else rank + 1))
            node = Chain(tuple(signs), tuple(operands))
        self._depth -= 1
        return node

    def _require_shallow(self, depth: int, first: Token) -> None:
        if depth > MAX_DEPTH:
            raise self._fault(first, f"it is nested more than {MAX_DEPTH} levels deep. Write it more flatly.")

    def _folded(self, node: Node, first: Token) -> Node:
        with np.errstate(all="ignore"):
            value = float(evaluate(node, {}))
        if not isfinite(value):
            part = " ".join(self._text[first.start : self._tokens[self._at - 1].stop].split())
            reason = "is not defined" if np.isnan(value) else "is infinite, or too large for a computer"
            raise self._fault(first, f"{part if len(part) <= 40 else 'the part from here'} {reason}.")
        return node if isinstance(node, Number | Folded) else Folded(value, node, height(node))

    def _operand(self) -> Node:
        token = self._take()
        if token.text in ("+", "-"):
            operand = self._expression(NEGATION)
            return operand if token.text == "+" else Unary("-", operand)
        if token.text == "not" and "not" not in self._spellings:
            return Unary("not", self._expression(NOT))
        if token.text == "√":
            return Call("sqrt", (self._expression(POWER),))
        node = self._atom(token)
        if self._next.kind == "raised":
            raised = self._take()
            digits = plain(raised.text)
            exponent = self._folded(Number(float(digits.lstrip("-")), digits.lstrip("-")), raised)
            node = Chain(("^",), (node, Unary("-", exponent) if digits[0] == "-" else exponent))
        return node

    def _atom(self, token: Token) -> Node:
        if token.kind == "number":
            return Number(float(plain(token.text)), plain(token.text))
        if token.kind == "name" and (token.text not in _WORDS or token.text in self._spellings):
            return self._call(token) if self._next.text == "(" else self._named(token)
        if token.text in ("(", "|"):
            inside = self._expression(OR)
            self._close(token)
            return inside if token.text == "(" else Call("abs", (inside,))
        if token.kind == "end":
            last = self._tokens[self._at - 2].text
            raise self._fault(token, f"it ends too soon. Add a number or a name, or remove the {last}.")
        raise self._fault(token, f"a number or a name is missing before {token.text}.")

    def _close(self, opening: Token) -> None:
        closing = ")" if opening.text == "(" else "|"
        if self._next.kind == "end":
            raise self._fault(opening, f"this {opening.text} is never closed. Add a {closing}.")
        if self._next.text != closing:
            raise self._unexpected()
        self._take()

    def _call(self, token: Token) -> Node:
        name = _function_named(token.text)
        if name is None:
            product = f"To multiply, write {token.text}*(…)."
            if plain(token.text) in self._spellings | self._defined or token.text in CONSTANTS:
                raise self._fault(token, f"{token.text} is not a function. {product}")
            close = _suggestion(token.text, [*FUNCTIONS, *SAME_FUNCTION])
            raise self._fault(token, f"there is no function {token.text}.{close or f' {product}'}")
        opening = self._take()
        arguments = [self._expression(OR)]
        while self._next.text == ",":
            self._take()
            arguments.append(self._expression(OR))
        self._close(opening)
        if not FUNCTIONS[name].takes(len(arguments)):
            given = f"{len(arguments)} argument{'s' * (len(arguments) > 1)}"
            example = f"{token.text}({', '.join(FUNCTIONS[name].arguments)})"
            raise self._fault(token, f"{token.text} does not take {given}. Write {example}.")
        return Chain(("^",), tuple(arguments)) if name == "pow" else Call(name, tuple(arguments))

    def _named(self, token: Token) -> Node:
        text = token.text
        if line := self._defined.get(plain(text)):
            return self._earlier_line(line)
        if any(plain(later.text) == plain(text) for later in self._headings):
            raise self._fault(token, f"{text} is worked out further down. Move its line above this one.")
        name = self._spellings.get(text) or self._spellings.get(plain(text))
        if name is None:
            if text in CONSTANTS and not (text == "e" and self._is_e_an_input):
                return Number(CONSTANTS[text], text)
            # gamma is a letter more often than a function, and Max or Floor may well be inputs.
            if text != "gamma" and text.islower() and _function_named(text):
                raise self._fault(token, f"{text} is a function, and needs brackets: write {text}(…).")
            if not self._discovers:
                listed = ", ".join(self._names[:12]) + (", …" if len(self._names) > 12 else "")
                hint = f"{_suggestion(text, self._names)} The inputs are {listed}." if listed else ""
                raise self._fault(token, f"{text} is not an input.{hint}")
            name = self._spellings[plain(text)] = text
        self._inputs_read += 1
        if name in self._constants:
            return Folded(self._constants[name], Input(name), 0)
        self.used[name] = None
        return Input(name)

    def _earlier_line(self, name: str) -> Node:
        self.intermediate.add(name)
        if isinstance(tree := self.lines[name], Number | Folded):
            return Folded(tree.value, Input(name), 0)
        self._inputs_read += 1
        return Input(name)

    def _unexpected(self) -> FormulaError:
        """A complete operand has been read, and what follows cannot continue it."""
        before, token = self._tokens[self._at - 1], self._next
        if token.text in ("if", "else"):
            return self._fault(token, "write a conditional as if(x > 0, a, b).")
        problem = {
            ")": "this ) has no ( to match. Remove it, or add the (.",
            ",": "a comma only separates a function's arguments. Write decimals with a point, as in 1.5.",
            "=": "to compare, write ==, <= or >=.",
            "|": "write |x| for an absolute value, a*|x| for a product, and the word or for either.",
        }.get(token.text)
        if problem is None and before.kind == token.kind == "number":
            problem = "two numbers follow each other. Write 1000.5 with no spaces and one point, or add a *."
        if problem is None and "\n" in self._text[before.stop : token.start]:
            problem = "a sign is missing. If this is a new line of working, give it a name, as in y = …."
        following = "(…)" if token.text == "(" else token.text
        return self._fault(
            token, problem or f"a sign is missing. To multiply, write {before.text}*{following}."
        )
