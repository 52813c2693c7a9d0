"""An xlsx workbook, as a grid of text indexed by row number."""

import io
import warnings
import zipfile
from collections.abc import Iterable
from typing import Any

import pandas as pd

from ...errors import InputError
from ..limits import check_shape, check_size
from .layout import HEAD_ROWS, header_position

_EXCEL_ROWS = 2**20


def read_workbook(content: bytes) -> tuple[pd.DataFrame, list[str]]:
    """The cells of the first sheet that holds a table, from the header down, and notes."""
    import openpyxl  # Slow to import, and most tables are CSV.

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            found = next(((sheet, rows) for sheet in sheets if _is_table(rows := _rows(sheet))), None)
    except InputError:
        raise
    except Exception:  # openpyxl has no exception of its own for a damaged part.
        raise InputError(
            "The file is not an xlsx workbook, or is damaged. Save it again, or as CSV."
        ) from None
    if found is None:
        raise InputError("No sheet of the workbook holds a table: a header with rows under it.")
    sheet, rows = found
    notes = [f"Of {len(sheets)} sheets, {sheet.title!r} was read."] if len(sheets) > 1 else []
    header = header_position(list(rows.values())[:HEAD_ROWS])
    width = max(map(len, rows.values()))
    cells = pd.DataFrame([row + [""] * (width - len(row)) for row in rows.values()], list(rows), dtype=str)
    if header:
        notes.append(f"The header is on row {cells.index[header]}. The text above it was skipped.")
    return cells.iloc[header:], notes


def _rows(sheet: Any) -> dict[int, list[str]]:
    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    rows, width = {}, 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        if number > _EXCEL_ROWS:
            check_shape(number, 0)
        if cells := _texts(values):
            rows[number], width = cells, max(width, len(cells))
            check_shape(0, width)
            check_size(len(rows) * width, "With its empty cells, the sheet")
    return rows


def _texts(values: Iterable[object]) -> list[str]:
    cells = ["" if value is None else str(value).strip() for value in values]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_table(rows: dict[int, list[str]]) -> bool:
    return sum(sum(map(bool, cells)) > 1 for cells in rows.values()) > 1
