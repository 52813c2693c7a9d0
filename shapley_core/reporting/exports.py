"""A result as text for other programs. Names stay text in every format."""

import json
import re
from collections.abc import Callable
from dataclasses import fields

import numpy as np

from ..results.indices import KINDS, Indices, half_widths, shared_variance
from .provenance import provenance

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "*": "{*}",
        "±": r"$\pm$",
    }
)
HEADER = ["Input", *KINDS.values()]


def escape_markdown(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def one_line(text: str) -> str:
    """A name from a file may hold line breaks, or a terminal's control codes."""
    return "".join(character if character.isprintable() else " " for character in text)


def cells(result: Indices) -> list[list[str]]:
    """One row an input: its name, then each index with its half-width unless exact."""
    rows = [[one_line(name)] for name in result.names]
    for kind in KINDS:
        margins = half_widths(result, kind)
        for row, share, margin in zip(rows, getattr(result, kind), margins, strict=True):
            spread = "" if result.precision == "exact" else f" ± {np.ceil(margin * 1e4) / 1e4:.4f}"
            row.append(f"{share:z.4f}{spread}")
    return rows


def notes(result: Indices) -> list[str]:
    """What the numbers are, and how they were obtained."""
    spread = {"exact": "", "integrated": " ± is the error estimate.", "estimated": " ± gives 95% intervals."}
    whole = f"Shares of {shared_variance(result)} = {result.variance:.6g}."
    lines = [f"{whole} {provenance(result)}.{spread[result.precision]}"]
    if result.unexplained:
        lines.append(f"Unexplained share: {result.unexplained:z.4f}.")
    return [*lines, *result.notes]


def remarks(result: Indices) -> list[str]:
    """What must travel with the numbers."""
    return [*notes(result), *_warnings(result)]


def _warnings(result: Indices) -> list[str]:
    return [f"Warning: {warning}" for warning in result.warnings]


def _text(result: Indices) -> str:
    rows = [HEADER, *cells(result)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])]) for name, *numbers in rows
    ]
    return "\n".join([*lines, "", *remarks(result), ""])


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell


def _csv(result: Indices) -> str:
    """Every row has the words, so that they survive sorting and filtering."""
    words = {"warnings": result.warnings, "notes": notes(result)}
    columns = {name: _inert(one_line(" ".join(lines))) for name, lines in words.items()}
    frame = result.to_frame().assign(precision=result.precision, **columns).rename(index=_inert)
    return str(frame.to_csv(lineterminator="\n", float_format="%.10g"))


def _markdown(result: Indices) -> str:
    rows = [HEADER, [":--", "--:", "--:", "--:"]]
    rows += [[escape_markdown(name), *numbers] for name, *numbers in cells(result)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([table, *map(escape_markdown, remarks(result))]) + "\n"


def _latex(result: Indices) -> str:
    header, *rows = (
        " & ".join(cell.translate(_LATEX_ESCAPES) for cell in row) + r" \\"
        for row in [HEADER, *cells(result)]
    )
    comments = [f"% {' '.join(remark.split())}" for remark in remarks(result)]
    # A comment is never typeset, so whatever changes how the numbers are read goes at the table's foot too.
    foot = [f"Shares of {shared_variance(result)}; {result.precision}.", *_warnings(result)]
    foot = [
        rf"\multicolumn{{4}}{{p{{10cm}}}}{{{one_line(line).translate(_LATEX_ESCAPES)}}} \\" for line in foot
    ]
    table = [
        r"\begin{tabular}{lrrr}",
        r"\hline",
        header,
        r"\hline",
        *rows,
        r"\hline",
        *foot,
        r"\end{tabular}",
    ]
    return "\n".join([*comments, *table, ""])


def _json(result: Indices) -> str:
    members = {field.name: getattr(result, field.name) for field in fields(result) if field.name[0] != "_"}
    members["variance"] = result.variance if np.isfinite(result.variance) else None
    return json.dumps(members, indent=2, default=np.ndarray.tolist) + "\n"


FORMATS: dict[str, Callable[[Indices], str]] = {
    "text": _text,
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
    "json": _json,
}


def table_text(result: Indices, format: str) -> str:
    return FORMATS[format](result)
