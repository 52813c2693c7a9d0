"""CSV and its kin, as a grid of text indexed by line number."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

import pandas as pd
from bs4.dammit import UnicodeDammit

from ..errors import InputError
from .layout import HEAD_ROWS, NUMBER, header_position
from .limits import check_shape, check_size

# On a tie the first wins: a comma is the likeliest to stand inside a cell. A space is any white space.
_SEPARATORS, _SPACE = "\t;|,", " "
_HEAD_CHARACTERS = 2**20
# The second kind could also begin a cell, as in #3 or #FF0000, so it counts only among numbers.
_COMMENT = re.compile(r"(?m)^[#%](?: .*|#.*)?$")
_TIGHT_COMMENT = re.compile(r"(?m)^[#%](?![A-Z/0]+[!?]|N/A|[,;|\t]).*$")


def read_delimited(content: bytes) -> tuple[pd.DataFrame, list[str], str]:
    """The cells from the header down, notes, and the separator."""
    # Given nothing, it would log a complaint about the encoding.
    decoded = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "cp1252"])
    if (text := decoded.unicode_markup) is None or "\0" in text:
        raise InputError(
            "The file is not CSV, a workbook or Parquet: it holds bytes that are not text. In a spreadsheet, "
            "save it as CSV UTF-8."
        )
    notes = []
    if not (encoding := decoded.original_encoding or "utf").startswith("utf"):
        notes.append(f"The file is not UTF-8, so the code page {encoding} was assumed. Check its letters.")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\n ")
    if not text.strip():
        raise InputError("The file is empty.")
    starts = re.findall(r'(?m)^(?![#%]) *"?(.)', text[:_HEAD_CHARACTERS])[:HEAD_ROWS]
    is_numeric = 2 * sum(start in "0123456789-+." for start in starts) > len(starts)
    comment = _TIGHT_COMMENT if is_numeric else _COMMENT
    bare = comment.sub("", text)
    separator = _separator(head := bare[:_HEAD_CHARACTERS])
    records = _records(head, separator)
    check_shape(0, max(len(cells) for _, cells in records))
    if _regularity(records)[0] == 0:
        raise InputError("Found only one column. Separate the columns by commas, semicolons, tabs or spaces.")
    skipped, names = records[header_position([cells for _, cells in records])]
    body = bare.split("\n", skipped)[-1]
    if odd := _odd_header(text[:_HEAD_CHARACTERS].split("\n", skipped)[:-1], names, body, separator):
        skipped, names, body = odd
    lines, width = body.count("\n"), max(len(cells) for above, cells in records if above >= skipped)
    # Before the costly part. A file may have an empty line after each row, but not many more.
    check_shape(max(lines - body.count("\n\n"), lines // 3), 0)
    check_size(lines * width, "With its empty cells, the table")
    cells = _grid(body, separator, len(names), max(width, len(names)), skipped)
    cells.index += skipped + 1
    if any(any(cells) for above, cells in records if above < skipped):
        notes.append(f"The header is on line {skipped + 1}. The text above it was skipped.")
    if comments := len(comment.findall(text.split("\n", skipped + 1)[-1])) * (bare != text):
        notes.append(f"Lines under the header that start with # or % were taken for comments: {comments:,}.")
    return cells, notes, separator


def _separator(head: str) -> str:
    records = {mark: _records(head, mark) for mark in _SEPARATORS + _SPACE}
    best = max(_SEPARATORS, key=lambda mark: _regularity(records[mark]))
    by_best, by_space = (_regularity(records[mark])[0] for mark in (best, _SPACE))
    # Spaces also stand in titles and in cells, so they must fit more lines, or leave only numbers.
    count: Callable[[Iterable[bool]], int] = sum if by_space > by_best else all
    numbers = [
        sum(count(bool(NUMBER.fullmatch(cell)) for cell in row) for _, row in records[mark])
        for mark in (best, _SPACE)
    ]
    return _SPACE if by_space > 2 * by_best or (by_space >= by_best and numbers[1] > numbers[0]) else best


def _odd_header(
    above: list[str], first: list[str], body: str, separator: str
) -> tuple[int, list[str], str] | None:
    """Names behind a comment sign, or with another separator than the rows have, just above the first row.

    It gives the lines above them, the names, and the body with a plain header put in.
    """
    written = [at for at, line in enumerate(above) if line.strip("#% \t")]
    if not written or not any(map(NUMBER.fullmatch, first)):
        return None
    line = above[written[-1]]
    # "# of rooms" is a name, and no comment.
    line = line if re.match("[#%] ?of ", line) and separator != _SPACE else line.lstrip("#% \t")
    for mark in separator + _SEPARATORS + _SPACE:
        names = _records(line, mark)[0][1]
        if mark != separator and len(names) == len(first) - 1 > 1:  # R writes no heading for its row names.
            names = ["", *names]
        is_named = mark == separator or all(
            NUMBER.fullmatch(cell) for name, cell in zip(names, first, strict=False) if name
        )
        if len(names) == len(first) and is_named and not all(map(NUMBER.fullmatch, names)):
            header = separator.join('"{}"'.format(name.replace('"', '""')) for name in names)
            return written[-1], names, header + "\n" * (len(above) - written[-1]) + body
    return None


def _records(head: str, separator: str) -> list[tuple[int, list[str]]]:
    """The first records, each with the number of lines above it."""
    if separator == _SPACE:
        head = "\n".join(line.strip() for line in head.replace("\t", " ").split("\n", 5 * HEAD_ROWS))
    reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
    records = []
    try:
        for cells in islice(filter(None, reader), HEAD_ROWS):
            above = reader.line_num - 1 - sum(cell.count("\n") for cell in cells)
            records.append((above, [cell.strip() for cell in cells]))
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
            sep=r"\s+" if separator == _SPACE else separator,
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
    if width == named + 1 and spilled.iloc[1:].mean() > 0.5 and _are_row_names(cells, body, separator):
        cells.iloc[0] = ["", *cells.iloc[0, :-1]]
    elif spilled.any():
        raise InputError(_too_many_cells(skipped + int(spilled.idxmax()) + 1, named, separator))
    if separator == _SPACE:
        is_short = (cells.iloc[:, -1] == "") & cells[1].str.fullmatch(NUMBER.pattern)
        if is_short.any():
            raise InputError(
                f"Line {skipped + int(is_short.idxmax()) + 1:,} has fewer cells than the header's {named}, "
                "and spaces do not show which is missing. Write NA for a gap, and put quotation marks round "
                "a name with a space in it."
            )
    return cells


def _are_row_names(cells: pd.DataFrame, body: str, separator: str) -> bool:
    """R writes a name before each row, and no heading for them. Decimal commas would also add a cell."""
    names = cells[0].iloc[1:][cells[0].iloc[1:] != ""]
    is_counted = (names == [str(number + 1) for number in range(len(names))]).all()
    is_marked = separator != "," or body.partition("\n")[2].startswith('"')
    is_plain = (
        names.str.fullmatch(r"\d+" if is_marked else "").all()
        or not names.str.fullmatch(NUMBER.pattern).any()
    )
    return bool(is_counted or (names.is_unique and is_plain))


def _too_many_cells(line: int, named: int, separator: str) -> str:
    return (
        f"Line {line:,} has more cells than the header's {named}. "
        f"Put quotation marks round any cell that holds a {separator!r}, a decimal comma included."
    )
