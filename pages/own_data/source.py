"""Where the table comes from: an example, or an upload that only this browser tab's session holds."""

from dataclasses import dataclass, field
from functools import cache, cached_property

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shapley_core import Indices, InputError, read_table
from shapley_core.tables.examples import EXAMPLES
from shapley_core.tables.selection import column_summary, likely_output, unfit_columns

from ..parts import address, limits, link, server, text

_UPLOAD, _GONE = "upload", "gone"
# The one before the latest is kept for the Back button.
_UPLOADS_KEPT = 2
# The address names columns by position, which means nothing in another table.
_OF_ONE_TABLE = ("output", "inputs", "weights", "group", "input", "method", _GONE)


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


@dataclass(frozen=True)
class _Refusal:
    title: str
    reason: str


@dataclass
class _Uploads:
    """By their ids in the address. No id is used twice, so Back never shows one table for another."""

    held: dict[str, Table | _Refusal] = field(default_factory=dict)
    count: int = 0

    def take(self, table: Table | _Refusal) -> None:
        self.count += 1
        id_ = f"{_UPLOAD}{self.count}" if self.count > 1 else _UPLOAD
        self.held = dict([*self.held.items(), (id_, table)][-_UPLOADS_KEPT:])
        address.update({"table": id_}, resets=_OF_ONE_TABLE)

    def remove(self, id_: str) -> None:
        self.held.pop(id_, None)
        address.update({"table": None}, resets=_OF_ONE_TABLE)


def choose() -> Table | None:
    """The controls for the source. None means that the upload was refused, and the reason is shown."""
    uploads: _Uploads = st.session_state.setdefault("own-data.uploads", _Uploads())
    # Streamlit's uploader forgets its file on another page. So it hands files on, and the menu names them.
    file = st.file_uploader(
        "Upload a table: CSV, TSV or xlsx",
        key=f"own-data.file{uploads.count}",
        max_upload_size=limits.current().upload_mb,
    )
    if file is not None:
        uploads.take(_read(file))
        server.discard(file)
        st.rerun()
    text.remark("Only this browser tab sees an upload. It is never saved, and a link does not carry it.")
    if address.get("table").startswith(_UPLOAD) and address.get("table") not in uploads.held:
        address.amend({"table": None, _GONE: "1"}, resets=_OF_ONE_TABLE)
    if address.get(_GONE):
        text.warning("This link was made with an upload, which it does not carry. Upload the table again.")
    options = {key: f"Example: {example.title}" for key, example in EXAMPLES.items()}
    # Numbered, because two files may have one name.
    options |= {
        id_: f"Upload {id_.removeprefix(_UPLOAD) or 1}: {table.title}" for id_, table in uploads.held.items()
    }
    chosen = link.choice("Table", "table", options, resets=_OF_ONE_TABLE)
    if chosen not in uploads.held:
        return _example(chosen)
    st.button(
        "Remove this upload",
        icon=":material/close:",
        type="tertiary",
        on_click=uploads.remove,
        args=(chosen,),
    )
    if isinstance(table := uploads.held[chosen], Table):
        return table
    text.error(table.reason)
    return None


def _example(key: str) -> Table:
    tables: dict[str, Table] = st.session_state.setdefault("own-data.examples", {})
    if key not in tables:
        tables[key] = Table(EXAMPLES[key].title, _example_frame(key), EXAMPLES[key].columns[0], {})
    return tables[key]


@cache
def _example_frame(key: str) -> pd.DataFrame:
    return EXAMPLES[key].frame()


def _read(file: UploadedFile) -> Table | _Refusal:
    try:
        frame = read_table(file)
        if frame.size > (most := limits.current().table_cells):
            raise InputError(
                f"The table has {frame.size:,} cells, and the limit here is {most:,}. Keep fewer."
            )
        unfit = unfit_columns(frame)
        return Table(file.name, frame, likely_output(frame, unfit), unfit)
    except InputError as error:
        return _Refusal(file.name, str(error))
