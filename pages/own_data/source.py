"""Where the table comes from: an example, or an upload that only this browser tab's session holds."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property

import pandas as pd

from shapley_core import InputError, OutputIndices
from shapley_core.tables.examples import EXAMPLES
from shapley_core.tables.reading.cells import AmbiguousMarkError
from shapley_core.tables.reading.files import sheet_names, table_from
from shapley_core.tables.selection import column_summary, likely_output, unfit_columns

from ..parts import address, jobs, limits, link, server, text
from ..parts.scene import st

_UPLOAD, _GONE = "upload", "gone"
# The one before the latest is kept for the Back button.
_UPLOADS_KEPT = 2
# The address names columns by position, which means nothing in another table.
_OF_ONE_SHEET = ("output", "formula", "shown", "inputs", "weights", "group", "input", "method", _GONE)
_OF_ONE_TABLE = (*_OF_ONE_SHEET, "sheet", "decimal")
_FOUND = "auto"
_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True, eq=False)
class Table:
    """Results are kept with their table, so that they go when it goes."""

    title: str
    frame: pd.DataFrame
    usual_output: str
    unfit: dict[str, str]
    results: dict[object, OutputIndices] = field(default_factory=dict)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return column_summary(self.frame)


@dataclass
class _Upload:
    """The bytes are kept, as another sheet or decimal mark may be asked for. So is their latest reading."""

    title: str
    content: bytes
    is_ambiguous: bool = False
    latest: dict[tuple[str | None, str | None], Table | str] = field(default_factory=dict)

    @cached_property
    def sheets(self) -> list[str]:
        with suppress(InputError):  # Reading it gives the cause.
            return sheet_names(self.content)
        return []

    def table(self, sheet: str | None, decimal: str | None) -> Table | str:
        """Or the reason why it is refused."""
        if (sheet, decimal) not in self.latest:
            try:
                found: Table | str = self._read(sheet, decimal)
            except InputError as error:
                found = str(error)
                self.is_ambiguous |= isinstance(error, AmbiguousMarkError)
            self.latest = {(sheet, decimal): found}
        return self.latest[sheet, decimal]

    def _read(self, sheet: str | None, decimal: str | None) -> Table:
        with jobs.turn("Reading the table") as progress:
            frame = table_from(self.content, sheet, decimal, progress)
        if frame.size > (most := limits.current().table_cells):
            raise InputError(
                f"The table has {frame.size:,} cells, and the limit here is {most:,}. Keep fewer."
            )
        unfit = unfit_columns(frame)
        return Table(self.title + f", {sheet}" * bool(sheet), frame, likely_output(frame, unfit), unfit)


@dataclass
class _Uploads:
    """By their ids in the address. No id is used twice, so Back never shows one table for another."""

    held: dict[str, _Upload] = field(default_factory=dict)
    count: int = 0

    def take(self, upload: _Upload) -> None:
        self.count += 1
        id_ = f"{_UPLOAD}{self.count}" if self.count > 1 else _UPLOAD
        self.held = dict([*self.held.items(), (id_, upload)][-_UPLOADS_KEPT:])
        address.update({"table": id_}, resets=_OF_ONE_TABLE)

    def remove(self, id_: str) -> None:
        self.held.pop(id_, None)
        address.update({"table": None}, resets=_OF_ONE_TABLE)


def choose() -> Table | None:
    """The controls for the source. None means that the upload was refused, and the reason is shown."""
    uploads: _Uploads = st.session_state.setdefault("own-data.uploads", _Uploads())
    # Streamlit's uploader forgets its file on another page. So it hands files on, and the menu names them.
    file = st.file_uploader(
        "Upload a table: CSV, a workbook or Parquet",
        key=f"own-data.file{uploads.count}",
        max_upload_size=limits.current().upload_mb,
    )
    if file is not None:
        uploads.take(_Upload(file.name, file.getvalue()))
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
    return _uploaded(uploads.held[chosen])


def _uploaded(upload: _Upload) -> Table | None:
    sheets = {str(position): name for position, name in enumerate(upload.sheets, 1)}
    sheet = _FOUND
    if len(sheets) > 1:
        sheet = link.choice(
            "Sheet", "sheet", {_FOUND: "The first with a table"} | sheets, resets=_OF_ONE_SHEET
        )
    table = upload.table(sheets.get(sheet), _MARKS.get(address.get("decimal")))
    if upload.is_ambiguous or address.get("decimal"):
        marks = {
            _FOUND: "Not given",
            "point": "A point: 1,603 is a thousand and more",
            "comma": "A comma: 1,603 is under 2",
        }
        link.choice("Decimal mark", "decimal", marks)
    if isinstance(table, Table):
        return table
    text.error(table)
    return None


def _example(key: str) -> Table:
    tables: dict[str, Table] = st.session_state.setdefault("own-data.examples", {})
    if key not in tables:
        tables[key] = Table(EXAMPLES[key].title, _example_frame(key), EXAMPLES[key].columns[0], {})
    return tables[key]


@cache
def _example_frame(key: str) -> pd.DataFrame:
    return EXAMPLES[key].frame()
