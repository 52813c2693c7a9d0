"""`read_table`: a DataFrame from a file as people and spreadsheets save it."""

import os
from pathlib import Path
from typing import IO

import pandas as pd

from ...errors import InputError
from ..limits import MAX_BYTES, check_shape, check_size
from .cells import typed_columns
from .delimited import read_delimited
from .layout import without_margins
from .workbook import read_workbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_table(path_or_file: str | os.PathLike[str] | IO[bytes] | IO[str]) -> pd.DataFrame:
    """A table from CSV, TSV or xlsx, told apart by content.

    It finds the separator, the decimal mark and the header, and skips titles, empty rows and footnotes.
    What it cannot tell is an `InputError`.

    Parameters
    ----------
    path_or_file : path or open file
        An open file is read from its start, and in memory alone.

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
    content = _content(path_or_file)
    check_size(len(content))
    if content.startswith(_OLD_EXCEL):
        raise InputError(
            "This is an old .xls workbook, or one with a password. Save it as plain .xlsx or CSV."
        )
    if content.startswith(_ZIP):
        (cells, notes), separator = read_workbook(content), None
    else:
        cells, notes, separator = read_delimited(content)
    cells, skipped = without_margins(cells)
    check_shape(*cells.shape)
    frame, assumed = typed_columns(cells, separator)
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
