"""A result as text for other programs. Names stay text in every format."""

import json
import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..notation import q2_in_figures
from ..results.indices import KINDS, Indices, half_widths, least_precision, shared_variance
from ..results.outputs import OutputIndices, doubts_of, is_defined
from .latex_text import latex_text, preamble_for
from .provenance import provenance

_SPREADS = {"exact": "", "integrated": " ± is the error estimate.", "estimated": " ± gives 95% intervals."}
HEADER = ["Input", *KINDS.values()]
Result: TypeAlias = Indices | OutputIndices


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
    whole = f"Shares of {shared_variance(result)} = {result.variance:.6g}."
    lines = [f"{whole} {provenance(result)}.{_SPREADS[result.precision]}"]
    if result.unexplained:
        lines.append(f"Unexplained share: {result.unexplained:z.4f}.")
    return [*lines, *result.notes]


def output_cells(results: OutputIndices) -> list[list[str]]:
    """A header, and one row an output: the Shapley effect of each input, and any fit's Q²."""
    has_fit = any(result.q2 is not None for result in results.values())
    rows = [["Output", *map(one_line, next(iter(results.values())).names), "Q²"]]
    for output, result in results.items():
        shares = [row[1] if is_defined(result) else "constant" for row in cells(result)]
        fit = "" if result.q2 is None else q2_in_figures(result.q2)
        rows.append([one_line(str(output)), *shares, fit])
    return rows if has_fit else [row[:-1] for row in rows]


def output_notes(results: OutputIndices) -> list[str]:
    """How the roughest output was obtained, and the notes that all have."""
    defined = [result for result in results.values() if is_defined(result)]
    precision = least_precision(defined)
    roughest = max(defined, key=lambda one: (one.precision == precision, half_widths(one, "shapley").max()))
    whole = f"Shapley effects, as shares of {shared_variance(roughest)} for each output."
    lines = [f"{whole} {provenance(roughest)}.{_SPREADS[precision]}"]
    if unexplained := max(result.unexplained for result in defined):
        lines.append(f"Unexplained share: up to {unexplained:z.4f}.")
    return lines + [note for note in roughest.notes if all(note in result.notes for result in defined)]


def remarks(result: Result) -> list[str]:
    """What must travel with the numbers."""
    return [*(notes(result) if isinstance(result, Indices) else output_notes(result)), *_warnings(result)]


def _warnings(result: Result) -> list[str]:
    doubts = result.warnings if isinstance(result, Indices) else doubts_of(result)
    return [f"Warning: {warning}" for warning in doubts]


def _rows(result: Result) -> list[list[str]]:
    return [HEADER, *cells(result)] if isinstance(result, Indices) else output_cells(result)


def _text(result: Result) -> str:
    rows = _rows(result)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])]) for name, *numbers in rows
    ]
    return "\n".join([*lines, "", *remarks(result), ""])


def inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell


def _described(result: Indices) -> pd.DataFrame:
    """Every row has the words, so that they survive sorting and filtering."""
    words = {"warnings": result.warnings, "notes": notes(result)}
    columns = {name: inert(one_line(" ".join(lines))) for name, lines in words.items()}
    return result.to_frame().assign(precision=result.precision, **columns).rename(index=inert)


def _csv(result: Result) -> str:
    if isinstance(result, Indices):
        frame = _described(result)
    else:
        outputs = [inert(output) if isinstance(output, str) else output for output in result]
        frame = pd.concat(map(_described, result.values()), keys=outputs, names=["output"])
    return str(frame.to_csv(lineterminator="\n", float_format="%.10g"))


def _markdown(result: Result) -> str:
    header, *body = _rows(result)
    rows = [header if header is HEADER else list(map(escape_markdown, header))]
    rows += [[":--", *["--:"] * len(header[1:])], *([escape_markdown(name), *rest] for name, *rest in body)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([table, *map(escape_markdown, remarks(result))]) + "\n"


def _latex(result: Result) -> str:
    width = len((written := _rows(result))[0])
    header, *rows = (" & ".join(latex_text(cell) for cell in row) + r" \\" for row in written)
    comments = [f"% {one_line(remark)}" for remark in remarks(result)]
    # A comment is never typeset, so whatever changes how the numbers are read goes at the table's foot too.
    if isinstance(result, Indices):
        foot = [f"Shares of {shared_variance(result)}; {result.precision}.", *_warnings(result)]
    else:
        foot = [output_notes(result)[0], *_warnings(result)]
    foot = [rf"\multicolumn{{{width}}}{{p{{10cm}}}}{{{latex_text(one_line(line))}}} \\" for line in foot]
    table = [
        rf"\begin{{tabular}}{{l{'r' * (width - 1)}}}",
        r"\hline",
        header,
        r"\hline",
        *rows,
        r"\hline",
        *foot,
        r"\end{tabular}",
    ]
    return "\n".join([*comments, *preamble_for("".join(table)), *table, ""])


def _members(result: Indices) -> dict[str, Any]:
    members = {field.name: getattr(result, field.name) for field in fields(result) if field.name[0] != "_"}
    members["variance"] = result.variance if np.isfinite(result.variance) else None
    # JSON has no NaN, which is what the shares of a constant output are.
    nulls = [name for name in members if name.startswith(tuple(KINDS))]
    return members if is_defined(result) else members | dict.fromkeys(nulls)


def _json(result: Result) -> str:
    if isinstance(result, Indices):
        members = _members(result)
    else:
        members = {"outputs": [{"output": output, **_members(one)} for output, one in result.items()]}
    return json.dumps(members, indent=2, default=np.ndarray.tolist) + "\n"


FORMATS: dict[str, Callable[[Result], str]] = {
    "text": _text,
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
    "json": _json,
}


def table_text(result: Result, format: str) -> str:
    return FORMATS[format](result)
