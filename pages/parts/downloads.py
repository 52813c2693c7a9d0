"""A result as a table on the page, and as files to take away."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
import streamlit as st

from shapley_core import Indices
from shapley_core.exports import HEADER, cells, remarks, table_text
from shapley_core.report import html_report

from . import text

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
) -> None:
    """The table and its downloads. ``facts`` describes the model or data in the report."""
    st.dataframe(pd.DataFrame(cells(result), columns=HEADER), hide_index=True)
    text.remark(remarks(result)[0])
    shared = {"icon": ":material/download:", "on_click": "ignore"}
    with st.container(horizontal=True):
        for label, (form, suffix, mime) in _TABLES.items():
            st.download_button(label, table_text(result, form), f"shapley-effects.{suffix}", mime, **shared)  # type: ignore[arg-type]
        # The report holds all of Plotly, so it is made only on a click.
        report = partial(html_report, result, title=title, facts=facts, seed=seed, independent=independent)
        st.download_button("HTML report", report, "shapley-report.html", "text/html", **shared)  # type: ignore[arg-type]
    text.remark("To save a figure, point at it and choose PNG or SVG.")
