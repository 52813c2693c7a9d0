"""Where the table comes from: an example, or an upload that only its own browser tab can reach."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property

import pandas as pd
from cachetools import LRUCache

from shapley_core import InputError, OutputIndices
from shapley_core.files.cells import AmbiguousMarkError
from shapley_core.files.tables import sheet_names, table_from
from shapley_core.fitting.rows import columns_to_fit
from shapley_core.hosting.uploads import MAX_BYTES, PREFIX, Upload
from shapley_core.studies.fields import BLANK
from shapley_core.tables.examples import EXAMPLES
from shapley_core.tables.outputs import output_of
from shapley_core.tables.selection import column_summary, likely_output, unfit_columns
from shapley_core.views.controls import is_among
from shapley_core.views.page import Page

_KEY, _GONE, _EARLIER = "table", "gone", "after"
_RESULTS_KEPT = 8
_BYTES_A_CELL = 8
# The one before the latest is kept for the Back button.
_UPLOADS_KEPT = 2
# The address names columns by position, which means nothing in another table.
_OF_THE_OUTPUT = ("output", "outputs", "formula")
_OF_THE_INPUTS = ("shown", "inputs", "weights", "group", "input", "method", _GONE)
_OF_THE_FILE = ("sheet", "decimal")
_OF_ONE_SHEET = (*_OF_THE_OUTPUT, *_OF_THE_INPUTS)
_OF_ONE_TABLE = (*_OF_ONE_SHEET, *_OF_THE_FILE)
#: The options of the menu of outputs that are no columns.
FORMULA, SEVERAL = "formula", "several"
_FOUND = "auto"
_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True, eq=False)
class Table:
    """Results are kept with their table, so that they go when it goes."""

    title: str
    frame: pd.DataFrame
    usual_output: str
    unfit: dict[str, str]
    results: "LRUCache[object, OutputIndices]" = field(default_factory=lambda: LRUCache(_RESULTS_KEPT))

    @cached_property
    def names(self) -> dict[str, str]:
        """Each column's, by its id in the address."""
        return {str(position): name for position, name in enumerate(self.frame.columns, 1)}

    @cached_property
    def measurements(self) -> list[str]:
        """The columns that a law can be fitted to."""
        return columns_to_fit(self.frame)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return column_summary(self.frame)


@dataclass
class _Reading:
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

    def table(self, page: Page, sheet: str | None, decimal: str | None) -> Table | str:
        """Or the reason why it is refused."""
        if (found := self.latest.get((sheet, decimal))) is None:
            try:
                found = self._read(page, sheet, decimal)
            except InputError as error:
                found = str(error)
                self.is_ambiguous |= isinstance(error, AmbiguousMarkError)
            self.latest = {(sheet, decimal): found}
        return found

    def _read(self, page: Page, sheet: str | None, decimal: str | None) -> Table:
        with page.working("Reading the table") as progress:
            frame = table_from(self.content, sheet, decimal, progress)
        page.host.limits.require_cells(frame.size)
        unfit = unfit_columns(frame)
        return Table(
            f"{self.title}, {sheet}" if sheet else self.title, frame, likely_output(frame, unfit), unfit
        )


def choose(page: Page) -> Table | None:
    """The controls for the source. None means that the upload was refused, and the reason is shown."""
    uploads = page.host.uploads.of(page.tab, _KEY)
    for old in list(uploads)[:-_UPLOADS_KEPT]:
        page.host.uploads.remove(old, page.tab)
        del uploads[old]
    page.upload(
        "Upload a table: CSV, a workbook or Parquet",
        _KEY,
        resets=(*_OF_THE_INPUTS, *_OF_THE_FILE),
        changes={_EARLIER: page.get(_KEY, next(iter(EXAMPLES)))},
    )
    page.remark("Only this browser tab sees an upload. It is never saved, and a link does not carry it.")
    if page.get(_KEY).startswith(PREFIX) and page.get(_KEY) not in uploads:
        stale = [key for key in page.values if is_among(key, _OF_ONE_TABLE)]
        page.amend({**dict.fromkeys(stale), _KEY: None, _GONE: "1"})
    if page.get(_GONE):
        page.warning(
            "This link was made with an upload, which it does not carry. A tab keeps only its last two. "
            "Upload the table again."
        )
    options = {key: f"Example: {example.title}" for key, example in EXAMPLES.items()}
    options |= {id_: f"Upload {upload.number}: {upload.name}" for id_, upload in uploads.items()}
    chosen = page.choice("Table", _KEY, options, resets=_OF_ONE_TABLE)
    if (upload := page.uploaded(chosen)) is None:
        return _example(chosen)
    page.button("Remove this upload", {_KEY: None}, style="quiet", resets=_OF_ONE_TABLE, forgets=[chosen])
    table = _uploaded(page, upload)
    if page.get(_EARLIER):
        carried = _outputs_carried(page, page.uploaded(page.get(_EARLIER)), table)
        page.amend(dict.fromkeys((*_OF_THE_OUTPUT, _EARLIER)) | carried)
    return table


def as_inputs(page: Page) -> dict[str, str]:
    """What Own model needs in its address to fit a law to the chosen table."""
    chosen = page.get(_KEY)
    if page.uploaded(chosen):
        return {"start": BLANK, "take": chosen}
    return {"start": BLANK, "rows": chosen if chosen in EXAMPLES else next(iter(EXAMPLES))}


def _outputs_carried(page: Page, earlier: Upload | None, table: Table | None) -> dict[str, str]:
    """The outputs that were chosen in the upload before this one, if this one has columns of those names."""
    before = next(iter(earlier.reading.latest.values()), None) if earlier and earlier.reading else None
    if not isinstance(before, Table) or table is None:
        return {}
    ids = {name: id_ for id_, name in table.names.items()}
    moved = {id_: ids[name] for id_, name in before.names.items() if name in ids}
    output = page.get("output")
    if output == FORMULA:
        with suppress(InputError):
            output_of(table.frame, page.get("formula"))
            return {"output": FORMULA, "formula": page.get("formula")}
    kept = [moved[id_] for id_ in page.get("outputs").split(",") if id_ in moved]
    if output == SEVERAL and kept:
        return {"output": SEVERAL, "outputs": ",".join(kept)}
    return {"output": moved[output]} if output in moved else {}


def _uploaded(page: Page, upload: Upload) -> Table | None:
    reading: _Reading = upload.reading or _Reading(upload.name, upload.content)
    upload.reading = reading
    sheets = {str(position): name for position, name in enumerate(reading.sheets, 1)}
    sheet = _FOUND
    if len(sheets) > 1:
        sheet = page.choice("Sheet", "sheet", {_FOUND: "The first with data"} | sheets, resets=_OF_ONE_SHEET)
    table = reading.table(page, sheets.get(sheet), _MARKS.get(page.get("decimal")))
    if reading.is_ambiguous or page.get("decimal"):
        marks = {
            _FOUND: "Not given",
            "point": "A point: 1,603 is a thousand and more",
            "comma": "A comma: 1,603 is under 2",
        }
        page.choice("Decimal mark", "decimal", marks)
    if not isinstance(table, Table):
        page.error(table)
        upload.frame = None
        return None
    upload.frame = table.frame
    upload.reading_bytes = min(_BYTES_A_CELL * table.frame.size, MAX_BYTES // 2)
    return table


@cache
def _example(key: str) -> Table:
    return Table(EXAMPLES[key].title, EXAMPLES[key].frame(), EXAMPLES[key].columns[0], {})
