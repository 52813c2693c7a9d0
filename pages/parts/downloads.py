"""A result as a table on the page, and as files to take away."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from shapley_core import Indices, OutputIndices
from shapley_core.reporting.exports import HEADER, cells, notes, table_text
from shapley_core.reporting.report import html_report, outputs_report

from . import scene, text
from .scene import st

_TABLES = {
    "CSV": ("csv", "csv", "text/csv"),
    "Markdown": ("markdown", "md", "text/markdown"),
    "LaTeX": ("latex", "tex", "application/x-tex"),
}


def numbers(result: Indices, *, facts: Mapping[str, str], **report: Any) -> None:
    """The table and its downloads. ``facts`` and ``report`` are as for `html_report`."""
    if not scene.is_draft():  # In a drag a table fades.
        with st.container(key="numbers"):
            st.dataframe(pd.DataFrame(cells(result), columns=HEADER), hide_index=True)
    text.remark(notes(result)[0])
    described = replace(
        result, notes=(*result.notes, *(f"{label}: {fact}." for label, fact in facts.items()))
    )
    _buttons(described, partial(html_report, result, facts=facts, **report))
    text.remark("To save a figure, point at it and choose PNG or SVG.")


def of_outputs(results: OutputIndices, **report: Any) -> None:
    _buttons(results, partial(outputs_report, results, **report))


def _buttons(result: Indices | OutputIndices, report: "partial[str]") -> None:
    if scene.current():
        return
    shared: dict[str, Any] = {"icon": ":material/download:", "on_click": "ignore"}
    with st.container(horizontal=True):
        for label, (form, suffix, mime) in _TABLES.items():
            st.download_button(label, table_text(result, form), f"shapley-effects.{suffix}", mime, **shared)
        # The report holds all of Plotly, so it is made only on a click.
        st.download_button("HTML report", report, "shapley-report.html", "text/html", key="report", **shared)
