"""Any text as LaTeX that pdflatex typesets with no package loaded."""

import re
import unicodedata

from pylatexenc.latexencode import unicode_to_latex

# For these, pylatexenc's commands are in LaTeX itself.
_BUILT_IN = re.compile("[ -~¡-ſΑ-ΡΣ-Ωα-ωϑϕϖϱϵ⁰⁴-⁹⁺⁻₀-₉–—‘’“”…‰′€←↑→↓↔∂∆∇∈∑−√∞≈≠≡≤≥]")
# These are too, but only in the European fonts.
_EUROPEAN = "«»ÐÞðþĄąĐđĘęĮįŊŋŲųǪǫ˛‚„‹›"
# A bracket or a star that begins a row would be taken as an argument of the \\ before it.
_OWN = {
    "[": "{[}",
    "*": "{*}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "±": r"$\pm$",
    "ŉ": "'n",
}
_LETTER_OR_CODE = (
    r"\providecommand{\letterorcode}[2]{\ifdefined\Umathcode#1\else"
    r"\ifcsname u8:\detokenize{#1}\endcsname#1\else{[}U+#2]\fi\fi}"
)


def latex_text(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def preamble_for(latex: str) -> list[str]:
    """A letter of another script is set if the document has a font for it, and else shown by its code."""
    return [_LETTER_OR_CODE] if r"\letterorcode" in latex else []


def _character(character: str) -> str:
    if character in _OWN:
        return _OWN[character]
    if not _BUILT_IN.match(character) and character not in _EUROPEAN:
        return rf"\letterorcode{{{character}}}{{{ord(character):04X}}}"
    latex = str(unicode_to_latex(character, unknown_char_policy="unihex", unknown_char_warning=False))
    return rf"{{\fontencoding{{T1}}\selectfont {latex}}}" if character in _EUROPEAN else latex
