"""Where the table comes from: an example, or an upload that only this browser tab's session holds."""

from dataclasses import dataclass, field
from functools import cache, cached_property

import pandas as pd
import streamlit as st

from shapley_core import Indices, InputError
from shapley_core.tables import read_table
from shapley_core.tables.description import column_summary
from shapley_core.tables.examples import EXAMPLES
from shapley_core.tables.selection import likely_output, unfit_columns

from ..parts import limits, link, text

_UPLOAD = "upload"
_FILE, _HELD = "own-data.file", "own-data.held"
_COLUMN_KEYS = ("output", "inputs", "weights", "group", "input", "method")


@dataclass(frozen=True, eq=False)
class Table:
    """Results are kept with their table, so that they go when it goes."""

    title: str
    frame: pd.DataFrame
    usual_output: str
    unfit: dict[str, str]
    results: dict[object, Indices] = field(default_factory=dict)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return column_summary(self.frame)


def choose() -> Table | None:
    """The controls for the source. None means that the upload was refused, and the reason is shown."""
    st.file_uploader(
        "Upload a table: CSV, TSV or xlsx",
        key=_FILE,
        on_change=_take_upload,
        max_upload_size=limits.current().upload_mb,
    )
    text.remark("Only this browser tab sees an upload. It is never saved, and a link does not carry it.")
    held: Table | str | None = st.session_state.get(_HELD)
    options = {key: f"Example: {example.title}" for key, example in EXAMPLES.items()}
    default = next(iter(options))
    if held is not None:
        options[_UPLOAD] = "Your upload"
    elif link.get("table") == _UPLOAD:
        text.warning("This link was made with an upload, which it does not carry. Upload the table again.")
        _forget_columns(None)
    chosen = link.choice("Table", "table", options, default, resets=_COLUMN_KEYS)
    if chosen != _UPLOAD:
        return _example(chosen)
    if isinstance(held, Table):
        return held
    text.error(held)
    return None


def _example(key: str) -> Table:
    tables: dict[str, Table] = st.session_state.setdefault("own-data.examples", {})
    if key not in tables:
        tables[key] = Table(EXAMPLES[key].title, _example_frame(key), EXAMPLES[key].columns[0], {})
    return tables[key]


@cache
def _example_frame(key: str) -> pd.DataFrame:
    return EXAMPLES[key].frame()


def _take_upload() -> None:
    st.session_state.pop(_HELD, None)
    file = st.session_state[_FILE]
    if file is None:
        if link.get("table") == _UPLOAD:
            _forget_columns(None)
        return
    _forget_columns(_UPLOAD)
    try:
        frame = read_table(file)
        if frame.size > (most := limits.current().table_cells):
            raise InputError(
                f"The table has {frame.size:,} cells, and the limit here is {most:,}. Keep fewer."
            )
        unfit = unfit_columns(frame)
        st.session_state[_HELD] = Table(file.name, frame, likely_output(frame, unfit), unfit)
    except InputError as error:
        st.session_state[_HELD] = str(error)


def _forget_columns(table: str | None) -> None:
    """The address names columns by position, which means nothing in another table."""
    stale = [key for key in link.params() if key.rstrip("0123456789") in _COLUMN_KEYS]
    link.update({**dict.fromkeys(stale), "table": table})
