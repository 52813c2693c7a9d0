"""Files that are larger than they look: gzip, zip and Parquet. The size limit applies once unpacked."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath

import pandas as pd

from ..errors import InputError
from .limits import MAX_BYTES, check_shape, check_size

GZIP, ZIP, PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"PAR1"
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


def unpacked(content: bytes) -> bytes:
    """The one file inside an archive. A workbook, and anything else, comes back as it is."""
    if content.startswith((GZIP, ZIP)):
        content = _inside(content)
    if content.startswith(ZIP) and _inside(content) is not content:
        raise InputError("The archive holds another archive. Unpack it first.")
    return content


def _inside(content: bytes) -> bytes:
    try:
        if content.startswith(GZIP):
            inside = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
            check_size(len(inside), "Unpacked, the file")
            return inside
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, the file")
        if _WORKBOOK_PARTS & set(archive.namelist()):
            return content
        # macOS adds hidden files of its own.
        names = [n for n in archive.namelist() if n[-1:] != "/" and PurePosixPath(n).name[:1] != "."]
        if len(names) != 1:
            listed = f": {', '.join(name[:60] for name in names[:5])}" if names else ""
            raise InputError(f"The archive must hold one table, and has {len(names):,} files{listed}.")
        return archive.open(names[0]).read(MAX_BYTES)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError):
        raise InputError("The file is damaged, or has a password. Save it again, or as CSV.") from None


def read_parquet(content: bytes) -> pd.DataFrame:
    import pyarrow
    from pyarrow import parquet

    try:
        layout = parquet.read_metadata(io.BytesIO(content))
        check_shape(layout.num_rows, layout.num_columns)
        stored = sum(layout.row_group(at).total_byte_size for at in range(layout.num_row_groups))
        check_size(max(stored, layout.num_rows * layout.num_columns), "Unpacked, the file")
        schema = layout.schema.to_arrow_schema()
        nested = [field.name for field in schema if pyarrow.types.is_nested(field.type)]
        flat = [name for name in schema.names if name not in nested]
        # As categories, a long text that is repeated is held only once.
        table = parquet.ParquetFile(io.BytesIO(content), read_dictionary=flat).read(flat)
        frame = table.to_pandas(date_as_object=False)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError):
        raise InputError("The Parquet file is damaged. Save it again, or as CSV.") from None
    decimals = [field.name for field in table.schema if pyarrow.types.is_decimal(field.type)]
    frame = frame.reset_index(drop=not any(frame.index.names)).astype(dict.fromkeys(decimals, float))
    frame.attrs = {"reading_notes": (f"Columns of lists were left out: {', '.join(nested)}.",) * bool(nested)}
    return frame.rename(columns=str)
