"""A parsed formula as LaTeX, with the brackets that its meaning needs and no others."""

import re

from .parser import ATOM, NEGATION, NOT, POWER, PRODUCT, RANKS, SUM
from .tokens import plain
from .tree import Call, Chain, Folded, Input, Node, Number, Unary

_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon|phi"
    "|chi|psi|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Phi|Psi|Omega"
)
_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "and": r"\text{ and }", "or": r"\text{ or }"}
_ENCLOSING = {
    "sqrt": (r"\sqrt{", "}"),
    "cbrt": (r"\sqrt[3]{", "}"),
    "abs": (r"\left\lvert ", r"\right\rvert "),
    "floor": (r"\left\lfloor ", r"\right\rfloor "),
    "ceil": (r"\left\lceil ", r"\right\rceil "),
}
_FUNCTION_NAMES = {
    "log10": r"\log_{10}",
    "log2": r"\log_{2}",
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
    "gamma": r"\Gamma",
}


def name_latex(name: str) -> str:
    """x1 and x_max get subscripts, and lambda its letter. Only letters and digits get through."""
    words = re.findall(r"[^\W_]+", plain(name)) or ["?"]
    if len(words) == 1 and (numbered := re.fullmatch(r"(\D+)(\d+)", words[0])):
        words = list(numbered.groups())
    stem, *below = (_word(word) for word in words)
    return f"{stem}_{{{','.join(below)}}}" if below else stem


def _word(word: str) -> str:
    if _GREEK.fullmatch(word):
        return rf"{{\{word}}}"
    if re.fullmatch("[0-9]+|[A-Za-zΑ-Ωα-ω]", word):
        return word
    return rf"\mathit{{{word}}}" if word.isascii() else rf"\textit{{{word}}}"


def to_latex(node: Node) -> str:
    match node:
        case Number(_, text):
            return _number(text)
        case Input(name):
            return name_latex(name)
        case Unary("not", operand):
            return rf"\text{{not }}{_bracketed(operand, ATOM)}"
        case Unary(_, operand):
            return f"-{_term(operand)}"
        case Call(function, arguments):
            return _call(function, arguments)
        case Chain(signs, operands):
            return _chain(signs, operands)
        case Folded(_, written):
            return to_latex(written)


def _rank(node: Node) -> int:
    match node:
        case Chain(signs):
            return RANKS[signs[0]]
        case Unary(sign):
            return NOT if sign == "not" else NEGATION
        case Number(_, text) if re.search(r"[\d.][eE]", text):
            return PRODUCT
        case Call("if"):
            return SUM
        case Folded(_, written):
            return _rank(written)
    return ATOM


def _bracketed(node: Node, lowest: int) -> str:
    return to_latex(node) if _rank(node) >= lowest else rf"\left({to_latex(node)}\right)"


def _term(node: Node) -> str:
    """An operand that follows a sign, where a second minus would need brackets."""
    written = _bracketed(node, PRODUCT)
    return rf"\left({written}\right)" if written.startswith("-") else written


def _number(text: str) -> str:
    if text in ("pi", "π", "e"):
        return r"\mathrm{e}" if text == "e" else r"{\pi}"
    digits, _, exponent = text.lower().partition("e")
    return rf"{digits} \times 10^{{{exponent.lstrip('+')}}}" if exponent else digits


def _call(function: str, arguments: tuple[Node, ...]) -> str:
    parts = [to_latex(argument) for argument in arguments]
    if function in _ENCLOSING:
        return parts[0].join(_ENCLOSING[function])
    if function == "if":
        test, then, otherwise = parts
        return (
            rf"\begin{{cases}} {then} & \text{{if }} {test} \\ {otherwise} & \text{{otherwise}} \end{{cases}}"
        )
    name = _FUNCTION_NAMES.get(function, rf"\operatorname{{{function}}}")
    return rf"{name}\!\left({', '.join(parts)}\right)"


def _chain(signs: tuple[str, ...], operands: tuple[Node, ...]) -> str:
    rank = RANKS[signs[0]]
    if rank == POWER:
        return f"{_bracketed(operands[0], ATOM)}^{{{to_latex(operands[1])}}}"
    if rank == PRODUCT:
        above = [node for sign, node in zip(("*", *signs), operands, strict=True) if sign == "*"]
        below = [node for sign, node in zip(signs, operands[1:], strict=True) if sign == "/"]
        return rf"\frac{{{_product(above)}}}{{{_product(below)}}}" if below else _product(above)
    written = [_bracketed(operands[0], rank + 1)]
    for sign, operand in zip(signs, operands[1:], strict=True):
        written += [_SIGNS.get(sign, sign), _term(operand) if rank == SUM else _bracketed(operand, rank + 1)]
    return " ".join(written)


def _product(factors: list[Node]) -> str:
    if len(factors) == 1:
        return to_latex(factors[0])
    written, others = _bracketed(factors[0], PRODUCT), [_term(factor) for factor in factors[1:]]
    has_words = any(factor.startswith((r"\mathit", r"\textit")) for factor in (written, *others))
    for factor in others:
        # Side by side, Ks and B would read as one word, 2 and 3 as 23, and 2 and a half as a mixed number.
        needs_dot = has_words or re.match(r"[\d.]|\\frac", factor)
        written += rf" \cdot {factor}" if needs_dot else rf" \, {factor}"
    return written
