"""Charts side by side, which stack on a phone."""

from collections.abc import Mapping

import streamlit as st

from ..parts import chart, live


def chart_row(charts: live.Charts, places: Mapping[str, tuple[float, str]]) -> None:
    """``places`` gives each chart's key its relative width and its description."""
    columns = st.columns([width for width, _ in places.values()])
    for column, (key, (_, description)) in zip(columns, places.items(), strict=True):
        with column:
            chart.show(charts[key], key, description)
