"""Results as HTML tables, for a notebook and for the report."""

from collections.abc import Iterable, Sequence
from html import escape

from ..results.indices import Indices
from ..results.outputs import OutputIndices, doubts_of
from .exports import HEADER, cells, notes, output_cells, output_notes

# Jupyter typesets whatever stands between two dollar signs, except inside these classes.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"
_WARNING = "border-left: 4px solid #e69f00; padding-left: .6em"
_MOST_ROWS = 60


def html_table(rows: Iterable[Sequence[str]], *, has_header: bool = True) -> str:
    lines = []
    for number, row in enumerate(rows):
        tags = ["th" if not column or (has_header and not number) else "td" for column in range(len(row))]
        lines.append("".join(f"<{tag}>{escape(cell)}</{tag}>" for tag, cell in zip(tags, row, strict=True)))
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def indices_html(result: Indices) -> str:
    return _shown([HEADER, *cells(result)], result.warnings, notes(result))


def outputs_html(results: OutputIndices) -> str:
    rows = output_cells(results)
    if len(rows) > _MOST_ROWS + 1:
        rows = [*rows[: _MOST_ROWS // 2 + 1], ["…"] * len(rows[0]), *rows[-_MOST_ROWS // 2 :]]
    return _shown(rows, doubts_of(results), output_notes(results))


def _shown(rows: list[list[str]], warnings: Iterable[str], remarks: Iterable[str]) -> str:
    parts = [f'<p style="{_WARNING}"><b>Warning:</b> {escape(warning)}</p>' for warning in warnings]
    parts += [html_table(rows), f"<p>{escape(' '.join(remarks))}</p>"]
    return f'<div class="{_NO_MATHS}">{"".join(parts)}</div>'
