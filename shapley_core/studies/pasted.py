"""Numbers typed or pasted as text: a list, or a correlation matrix from a spreadsheet, R or pandas."""

import re
from collections.abc import Sequence

from ..errors import InputError
from ..formulas import parse_number
from . import checks

MAX_LENGTH = 150_000


def pasted_numbers(text: str, label: str) -> list[float]:
    """Numbers with commas or spaces between them."""
    if re.search(r"\d,\d", text) and re.search(r"[\s;]", text.strip()):
        raise InputError(
            f"{label}: write decimals with a point, and put a space after each comma of the list."
        )
    return [parse_number(cell, f"{label}: each entry") for cell in re.findall(r"[^\s,;\[\]]+", text)]


def pasted_matrix(text: str, names: Sequence[str]) -> tuple[list[str], list[list[float]]]:
    """The inputs and the full matrix. It may have names above or beside it, and may be a triangle.

    With no names it must cover all the inputs, in their order.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"The matrix has more than {MAX_LENGTH:,} characters. Round its entries.")
    rows = [cells for line in re.split(r"[\r\n]+|\]\s*,\s*\[", text) if (cells := _cells(line))]
    above = rows.pop(0) if rows and all(map(_is_label, rows[0])) else []
    if not rows:
        raise InputError("Paste a correlation matrix, one row a line.")
    beside = [row.pop(0) for row in rows] if all(_is_label(row[0]) for row in rows) else []
    if above and beside and above[-len(beside) :] != beside:
        raise InputError("The names above the matrix and those beside it must be in the same order.")
    inputs = [checks.input_name("The matrix", name, names) for name in beside or above or names]
    if len(rows) != len(inputs):
        raise InputError(
            f"The matrix has {len(rows)} rows, for the {len(inputs)} inputs {', '.join(inputs)}. "
            "To cover only some inputs, put their names on a first line."
        )
    numbers = [
        [parse_number(cell, f"Row {at}: each entry") for cell in row] for at, row in enumerate(rows, 1)
    ]
    return inputs, _filled(numbers)


def _cells(line: str) -> list[str]:
    line = re.sub(r"""[\[\]"']""", "", line).strip()
    # Between tabs, semicolons or bare spaces, a comma inside a number can only be a decimal one.
    if re.search(r"[\t;]|[^,\s] +[^,\s]", line) and not re.search(r",\s", line):
        line = line.replace(",", ".")
    return re.findall(r"[^\s,;]+", line)


def _is_label(cell: str) -> bool:
    return cell[0].isalpha()


def _filled(rows: list[list[float]]) -> list[list[float]]:
    """A triangle with its diagonal, mirrored. Anything else is left for the checks on a matrix."""
    lengths, size = [len(row) for row in rows], range(len(rows))
    if lengths == [row + 1 for row in size]:
        return [[rows[max(i, j)][min(i, j)] for j in size] for i in size]
    if lengths[::-1] == [row + 1 for row in size]:
        return [[rows[min(i, j)][abs(i - j)] for j in size] for i in size]
    return rows
