"""Numbers typed or pasted as text: a list, or a correlation matrix from a spreadsheet, R or pandas."""

import re
from collections.abc import Sequence

from ..errors import InputError
from ..models.formulas import parse_number
from ..notation import nearest_word
from . import checks

MAX_LENGTH = 150_000
# R heads an unnamed matrix's columns [,1] and its rows [1,]. They become labels that start with this mark.
_POSITION = "#"
_R_POSITION = re.compile(r"\[ *, *(\d+)\]|\[ *(\d+),\]")
# A command at its prompt, MATLAB's "ans =", NumPy's array(…), and pandas' mark of a line that goes on.
_WRAPPING = re.compile(r"^[ \t]*(>.*|\w+ *=)|\barray\(|(?<=\]\])\)|\\(?=[ \t]*\r?$)", re.M)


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
    labels, rows = _labels_and_rows(text)
    for label in labels:
        if label not in names:
            # The inputs come from the formula, so the slip may as well be there.
            close = nearest_word(label, [name for name in names if name not in labels])
            mend = f"The formula has {close!r}: spell the two alike." if close else "Mend one or the other."
            raise InputError(f"The matrix names {checks.shown(label)}, and the formula does not. {mend}")
    inputs = labels or list(names)
    if len(rows) != len(inputs):
        raise InputError(
            f"The matrix has {len(rows)} rows, for the {len(inputs)} inputs {', '.join(inputs)}. "
            "To cover only some inputs, put their names on a first line."
        )
    if bracketed := re.search(r"(?<![\w/*^])\([\d.,]+\)(?![*/^])", text):
        number = bracketed[0][:20]
        raise InputError(f"If {number} in the matrix is negative, write a minus sign. If not, drop the ().")
    numbers = [
        [parse_number(cell, f"Row {at}: each entry") for cell in row] for at, row in enumerate(rows, 1)
    ]
    return inputs, _filled(numbers, inputs)


def with_names(text: str, inputs: Sequence[str]) -> str:
    """The matrix with a first line that names its inputs, unless it names them already."""
    return text if _labels_and_rows(text)[0] else f"{' '.join(inputs)}\n{text}"


def _labels_and_rows(text: str) -> tuple[list[str], list[list[str]]]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The matrix has more than {MAX_LENGTH:,} characters. Round its entries.")
    above: list[str] = []
    rows: list[tuple[str, list[str]]] = []
    continued: dict[str, list[str]] = {}
    for cells in _without_counting(_lines(text)):
        if all(map(_is_label, cells)):
            above += cells
            continued = dict(rows)  # R and pandas print a wide matrix in pieces, each under its own heading.
        elif not _is_label(cells[0]):
            rows.append(("", cells))
        elif cells[0] in continued:
            continued[cells[0]] += cells[1:]
        else:
            rows.append((cells[0], cells[1:]))
    if not rows:
        raise InputError("Paste a correlation matrix, one row a line.")
    if not all(label for label, _ in rows):  # A word at the start of only some rows, such as NA, is no name.
        rows = [("", [label] * label[:1].isalpha() + cells) for label, cells in rows]
    above, beside = (
        [label for label in labels if label[:1].isalpha()] for labels in (above, [label for label, _ in rows])
    )
    if above and beside and [label for label in above if label in beside][-len(beside) :] != beside:
        raise InputError("The names above the matrix and those beside it must be in the same order.")
    return beside if len(beside) == len(rows) else above, [cells for _, cells in rows]


def _lines(text: str) -> list[list[str]]:
    """The cells of each row or heading, with a program's own marks taken away."""
    text = _R_POSITION.sub(rf" {_POSITION}\1\2 ", _WRAPPING.sub("", text))
    if text.count("[") == 1:  # MATLAB's [1 0.5; 0.5 1]
        text = text.replace(";", "\n")
    else:  # NumPy breaks a long row over lines.
        text = re.sub(r"\[[^\[\]]*\]", lambda row: re.sub(r"[\r\n]", " ", row[0]), text)
    return [cells for line in re.split(r"[\r\n]+|\]\s*,\s*\[", text) if (cells := _cells(line))]


def _without_counting(lines: list[list[str]]) -> list[list[str]]:
    """Data frames number their rows, and may number their columns. A row is then one cell too long."""
    headings = [cells for cells in lines if all(map(_is_label, cells))]
    numeric = [cells for cells in lines if not all(map(_is_label, cells))]
    for above, rows in (([], numeric), (numeric[:1], numeric[1:])):
        for start in (0, 1):
            count = [str(start + row) for row in range(len(rows))]
            is_counted = [(row[0], len(row) - 1) for row in rows] == [(at, len(rows)) for at in count]
            if len(rows) > 1 and is_counted and above in ([], [count]):
                return [*headings, *(row[1:] for row in rows)]
    return lines


def _cells(line: str) -> list[str]:
    line = re.sub(r"""[\[\]"']""", "", line).strip()
    # Between tabs, semicolons or bare spaces, a comma inside a number can only be a decimal one.
    if re.search(r"[\t;]|[^,\s] +[^,\s]", line) and not re.search(r",\s", line):
        line = line.replace(",", ".")
    return re.findall(r"[^\s,;]+", line)


def _is_label(cell: str) -> bool:
    return cell[0].isalpha() or cell[0] == _POSITION


def _filled(rows: list[list[float]], inputs: Sequence[str]) -> list[list[float]]:
    """A square as it is, and a triangle with its diagonal mirrored."""
    size = range(len(rows))
    square, lower, upper = [len(rows)] * len(rows), [i + 1 for i in size], [len(rows) - i for i in size]
    meant = max((square, lower, upper), key=lambda shape: sum(len(rows[i]) == shape[i] for i in size))
    for i in size:
        if len(rows[i]) != meant[i]:
            count = f"{len(rows[i])} number{'s' * (len(rows[i]) != 1)}"
            raise InputError(f"Row {i + 1} of the matrix, for {inputs[i]}, has {count} and needs {meant[i]}.")
    if meant is lower:
        return [[rows[max(i, j)][min(i, j)] for j in size] for i in size]
    return rows if meant is square else [[rows[min(i, j)][abs(i - j)] for j in size] for i in size]
