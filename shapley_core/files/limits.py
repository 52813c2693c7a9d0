"""How large a table may be."""

from ..errors import InputError

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_ROWS = 1_000_000
MAX_FILE_COLUMNS = 2_000
MAX_INPUTS = 100


def check_size(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MAX_MEGABYTES} MB. Keep fewer rows or columns."
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"The table has more than {MAX_ROWS:,} rows, the limit. Take a random sample of them."
        )
    if columns > MAX_FILE_COLUMNS:
        raise InputError(
            f"The table has more than {MAX_FILE_COLUMNS:,} columns, the limit. Keep the ones you need."
        )
