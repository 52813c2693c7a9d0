"""A result as a table on the page, and as files to take away."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from shapley_core import Indices
from shapley_core.reporting.exports import HEADER, cells, notes, table_text
from shapley_core.reporting.report import html_report

from . import text
from .scene import st

_TABLES = {
    "CSV": ("csv", "csv", "text/csv"),
    "Markdown": ("markdown", "md", "text/markdown"),
    "LaTeX": ("latex", "tex", "application/x-tex"),
}


def numbers(
    result: Indices,
    *,
    title: str,
    facts: Mapping[str, str],
    seed: int | None,
    independent: Indices | None = None,
    ignored: Collection[str] = (),
) -> None:
    """The table and its downloads. ``facts`` describes the model or data in the report."""
    with st.container(key="numbers"):
        st.dataframe(pd.DataFrame(cells(result), columns=HEADER), hide_index=True)
    text.remark(notes(result)[0])
    described = replace(
        result, notes=(*result.notes, *(f"{label}: {fact}." for label, fact in facts.items()))
    )
    shared: dict[str, Any] = {"icon": ":material/download:", "on_click": "ignore"}
    with st.container(horizontal=True):
        for label, (form, suffix, mime) in _TABLES.items():
            st.download_button(
                label, table_text(described, form), f"shapley-effects.{suffix}", mime, **shared
            )
        # The report holds all of Plotly, so it is made only on a click.
        report = partial(
            html_report, result, title=title, facts=facts, seed=seed, independent=independent, ignored=ignored
        )
        st.download_button("HTML report", report, "shapley-report.html", "text/html", key="report", **shared)
    text.remark("To save a figure, point at it and choose PNG or SVG.")
