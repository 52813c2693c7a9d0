"""`read_table`: a DataFrame from a file as people and programs save it."""

import os
from pathlib import Path
from typing import IO

import pandas as pd

from ..arrays import Progress
from ..errors import InputError
from .cells import typed_columns
from .delimited import read_delimited
from .layout import without_margins
from .limits import MAX_BYTES, check_shape, check_size
from .packed import PARQUET, read_parquet, unpacked
from .totals import total_rows
from .workbook import Workbook, is_workbook


def read_table(
    path_or_file: str | os.PathLike[str] | IO[bytes] | IO[str],
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """A table from text, a workbook or Parquet, which may be packed by gzip or zip. Its content tells which.

    It finds the separator, the decimal mark and the header, and skips titles, comments, totals and footnotes.
    What it cannot tell is an `InputError`.

    Parameters
    ----------
    path_or_file : path or open file
        An open file is read from its start, and in memory alone.
    sheet : str or int, optional
        A workbook's sheet, by its name or counted from 0. By default the first visible one with data.
    decimal : {".", ","}, optional
        The decimal mark of numbers such as 1,603 that read both ways.

    Returns
    -------
    DataFrame
        ``attrs["reading_notes"]`` lists what was skipped or assumed.

    Examples
    --------
    >>> from io import StringIO
    >>> read_table(StringIO("length;mass\\n1,5;2\\n2,25;3"))["length"].tolist()
    [1.5, 2.25]
    """
    return table_from(_content(path_or_file), sheet, decimal, lambda done: None)


def sheet_names(content: bytes) -> list[str]:
    """Empty for a file that is no workbook."""
    return Workbook(content).names if is_workbook(content := unpacked(content)) else []


def table_from(
    content: bytes, sheet: str | int | None, decimal: str | None, progress: Progress
) -> pd.DataFrame:
    if decimal not in (None, ".", ","):
        raise InputError(f'The decimal mark is "." or ",", not {decimal!r}.')
    check_size(len(content))
    progress(0.0)
    if is_workbook(content := unpacked(content)):
        book = Workbook(content)
        try:
            frame = _typed(*book.cells(sheet, progress), None, decimal, progress)
        except InputError as error:
            raise type(error)(f"{error} {book.other_sheets()}".strip()) from None
        if others := book.other_sheets():
            frame.attrs |= {"other_sheets": others, "reading_notes": (others, *frame.attrs["reading_notes"])}
        return frame
    if sheet is not None:
        raise InputError("This file is no workbook, so it has no sheet to choose.")
    if content.startswith(PARQUET) and content.endswith(PARQUET):
        return read_parquet(content)
    return _typed(*read_delimited(content), decimal, progress)


def _typed(
    cells: pd.DataFrame, notes: list[str], separator: str | None, decimal: str | None, progress: Progress
) -> pd.DataFrame:
    progress(0.3)
    cells, skipped = without_margins(cells)
    check_shape(*cells.shape)
    frame, assumed = typed_columns(cells, separator, decimal, lambda done: progress(0.5 + done / 2))
    if totals := total_rows(frame):
        more = f" and {len(totals) - 6} more" if len(totals) > 6 else ""
        skipped.append(f"Left out, as they sum up other rows: {', '.join(list(totals.values())[:6])}{more}.")
        # Their labels may have made text of a column of numbers.
        frame, assumed = typed_columns(cells.drop(totals), separator, decimal, lambda done: progress(1.0))
    frame = frame.reset_index(drop=True)
    frame.attrs["reading_notes"] = (*notes, *skipped, *assumed)
    return frame


def _content(source: str | os.PathLike[str] | IO[bytes] | IO[str]) -> bytes:
    """At most one byte more than the limit."""
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot read {os.fspath(source)[:200]!r}: {reason}.") from None
    if not hasattr(source, "read"):
        raise InputError("read_table takes the path of a file, or an open file.")
    try:
        if source.seekable():
            source.seek(0)
        content = source.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot read the file: {error}. Open it in binary mode, or give its path."
        ) from None
    return content.encode(errors="replace") if isinstance(content, str) else content
