"""A teacher's words as HTML: emphasis, lists, code, formulas and live numbers. Nothing else is markup.

A live number is a name in braces that is looked up in a table. Nothing is evaluated.
"""

import re
from collections.abc import Callable
from unicodedata import normalize

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..errors import InputError
from ..notation import nearest_word
from ..results.indices import KINDS

# Doubled braces stand for single ones, and {a, b} is a set.
_BRACES = re.compile(r"\{\{([^{}]*)\}\}|\{ *([^\W\d][^{},]*)\}")
_SHARE = re.compile(r"\{(\w+)(\.[^{}]+)\}")
# What TOML makes of \beta, \frac, \tau and \rho between double quotes.
_SWALLOWED_COMMAND = re.compile(r"[\b\f][a-z]|\$[^$\n]*?(?<!\t)[\t\r][a-z]")


def _braces(state: StateInline, silent: bool) -> bool:
    """It comes before emphasis, which would take the underscores in a name."""
    if not (found := _BRACES.match(state.src, state.pos, state.posMax)):
        return False
    if not silent and found[2]:
        state.push("live_number", "", 0).content = found[2]
    elif not silent:
        state.pending += f"{{{found[1]}}}"
    state.pos = found.end()
    return True


# There are no links, pictures or tags. "From $5 to $10" is money, and no formula.
_MARKDOWN = (
    MarkdownIt("zero")
    .enable(["emphasis", "backticks", "list", "newline", "escape"])
    .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
)
_MARKDOWN.inline.ruler.push("live_number", _braces)


def as_html(words: str, number_named: Callable[[str], str]) -> str:
    def in_formula(found: re.Match[str]) -> str:
        """Braces belong to LaTeX there, so only a share is taken for a live number."""
        if not nearest_word(found[1], KINDS, 0.8):
            return found[0]
        return f"{{{number_named(plain_name(found[1] + found[2]))}}}"

    if _SWALLOWED_COMMAND.search(words):
        raise InputError("A backslash was lost. In the file, put text that has LaTeX in single quotes.")
    blocks = _MARKDOWN.parse(words)
    for token in (token for block in blocks for token in block.children or [block]):
        if token.type == "live_number":
            token.type, token.content = "text", number_named(plain_name(token.content))
        elif token.type.startswith("math"):
            token.content = _SHARE.sub(in_formula, token.content)
    return str(_MARKDOWN.renderer.render(blocks, _MARKDOWN.options, {}))


def plain_name(name: str) -> str:
    """x₁ is x1, as in a formula."""
    return normalize("NFKC", name.strip())


def has_live_numbers(plain_text: str) -> bool:
    return any(nearest_word(found[1], KINDS, 0.8) for found in _SHARE.finditer(plain_text))
