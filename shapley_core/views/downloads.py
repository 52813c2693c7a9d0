"""A result as a table on the page, and as files to take away."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ..reporting.exports import HEADER, cells, notes, table_text
from ..reporting.report import html_report, outputs_report
from ..results.indices import Indices
from ..results.outputs import OutputIndices
from .page import Page

_TABLES = {"CSV": ("csv", "csv"), "Markdown": ("markdown", "md"), "LaTeX": ("latex", "tex")}


def numbers(page: Page, result: Indices, *, facts: Mapping[str, str], **report: Any) -> None:
    """The table and its downloads. ``facts`` and ``report`` are as for `html_report`."""
    page.table(HEADER, cells(result), "The indices of each input", result.names)
    page.remark(notes(result)[0])
    _buttons(page, _described(result, facts), partial(html_report, result, facts=facts, **report))
    page.remark("To save a figure, point at it and choose PNG, SVG or PDF. PDF+ has the caption too.")


def of_outputs(page: Page, results: OutputIndices, *, facts: Mapping[str, str], **report: Any) -> None:
    described = OutputIndices({output: _described(result, facts) for output, result in results.items()})
    _buttons(page, described, partial(outputs_report, results, facts=facts, **report))


def _described(result: Indices, facts: Mapping[str, str]) -> Indices:
    return replace(result, notes=(*result.notes, *(f"{label}: {fact}." for label, fact in facts.items())))


def _buttons(page: Page, result: Indices | OutputIndices, report: Callable[[], str]) -> None:
    with page.row():
        for label, (form, suffix) in _TABLES.items():
            page.download(label, f"shapley-effects.{suffix}", partial(table_text, result, form))
        page.download("HTML report", "shapley-report.html", report)
