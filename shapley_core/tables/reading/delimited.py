"""CSV and its kin, as a grid of text indexed by line number."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import pandas as pd
from charset_normalizer import from_bytes

from ...errors import InputError
from ..limits import check_shape, check_size
from .layout import HEAD_ROWS, header_position

# On a tie the first wins: a comma is the likeliest to stand inside a cell.
_SEPARATORS = "\t;|,"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_HEAD_CHARACTERS = 2**20


def read_delimited(content: bytes) -> tuple[pd.DataFrame, list[str], str]:
    """The cells from the header down, notes, and the separator."""
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(
            "The file is not CSV, TSV or xlsx: it holds bytes that are not text in UTF-8, UTF-16 or "
            "Windows-1252. In a spreadsheet, save it as CSV UTF-8."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\n ")
    head = text[:_HEAD_CHARACTERS]
    if not head.strip():
        raise InputError("The file is empty.")
    separator = max(_SEPARATORS, key=lambda mark: _regularity(_records(head, mark)))
    records = _records(head, separator)
    width = max(len(cells) for _, cells in records)
    check_shape(0, width)
    if _regularity(records)[0] == 0:
        raise InputError("Found only one column. Separate the columns by commas, semicolons or tabs.")
    header = header_position([cells for _, cells in records])
    skipped, names = records[header]
    body = text.split("\n", skipped)[-1]
    lines = body.count("\n")
    # Before the costly part. A file may have an empty line after each row, but not many more.
    check_shape(max(lines - body.count("\n\n"), lines // 3), 0)
    check_size(lines * width, "With its empty cells, the table")
    cells = _grid(body, separator, len(names), width, skipped)
    cells.index += skipped + 1
    titled = any(any(cells) for _, cells in records[:header])
    return cells, [f"The header is on line {skipped + 1}. The text above it was skipped."] * titled, separator


def _records(head: str, separator: str) -> list[tuple[int, list[str]]]:
    """The first records, each with the number of lines above it."""
    reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
    records, above = [], 0
    try:
        for cells in islice(reader, HEAD_ROWS):
            records.append((above, [cell.strip() for cell in cells]))
            above = reader.line_num
    except csv.Error:
        # A quote left open, or a separator that is not this file's: the records so far are all there is.
        pass
    return records or [(0, [])]


def _regularity(records: list[tuple[int, list[str]]]) -> tuple[int, int]:
    """How many records share the commonest width above 1, and how few quotes are left inside their cells."""
    widths = Counter(len(cells) for _, cells in records if len(cells) > 1)
    quotes = sum('"' in cell for _, cells in records for cell in cells)
    return max(widths.values(), default=0), -quotes


def _grid(body: str, separator: str, named: int, width: int, skipped: int) -> pd.DataFrame:
    try:
        cells = pd.read_csv(
            io.StringIO(body),
            sep=separator,
            header=None,
            names=range(width),
            dtype=str,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        ).fillna("")
    except pd.errors.ParserError as error:
        if found := re.search(r"in line (\d+)", str(error)):
            raise InputError(_too_many_cells(skipped + int(found[1]), named, separator)) from None
        raise InputError(
            'A quotation mark (") opens a cell and is never closed. Close or remove it.'
        ) from None
    spilled = (cells.iloc[:, named:] != "").any(axis="columns")
    if width == named + 1 and spilled.iloc[1:].mean() > 0.9 and _are_row_names(cells.iloc[1:, 0]):
        cells.iloc[0] = ["", *cells.iloc[0, :-1]]
    elif spilled.any():
        raise InputError(_too_many_cells(skipped + int(spilled.idxmax()) + 1, named, separator))
    return cells


def _are_row_names(column: pd.Series) -> bool:
    """R writes a name before each row, and no heading for them."""
    counted = column == [str(number + 1) for number in range(len(column))]
    return bool(counted.all() or (column.is_unique and not column.str.fullmatch(r"-?\d+").any()))


def _too_many_cells(line: int, named: int, separator: str) -> str:
    return (
        f"Line {line:,} has more cells than the header's {named}. "
        f"Put quotation marks round any cell that holds a {separator!r}, a decimal comma included."
    )
