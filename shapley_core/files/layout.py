"""Find the table within a grid of text: its header, and what lies around it."""

import re
from collections import Counter
from itertools import pairwise

import pandas as pd

from ..errors import InputError
from .amounts import bare_numbers
from .cells import MISSING, MISSING_NUMBER

HEAD_ROWS = 200
NUMBER = re.compile(r"[-+−]?[\d.,]*\d([eE][-+]?\d+)?")
_TOTAL = re.compile(r"(?i)((grand )?totals?( \d{4})?|sum|summe|gesamt|mean|average):?")


def header_position(rows: list[list[str]]) -> int:
    """The first row that is as wide as the table and mostly filled. A title is neither."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(count for count in filled if count > 1).most_common(1)
    if not usual:
        raise InputError("Found only one column. A table needs an output and at least one input.")
    width = usual[0][0]
    # One heading may be missing, above row names.
    fits = [index for index, count in enumerate(filled) if count >= max(min(width - 1, 0.6 * width + 1), 2)]
    for place, index in enumerate(fits[:-1]):
        following = fits[place + 1]
        # A narrower line above a full line of names is a title that happens to hold a separator.
        is_title = filled[index] < width <= filled[following] and rows[index][0] and _heads(rows, following)
        # NetLogo puts a table of one row, its settings, above the real one.
        later = [at for at in fits[place + 2 : place + 3] if filled[at] >= width and rows[at] != rows[index]]
        if later and _heads(rows, later[0]) and all(map(NUMBER.fullmatch, filter(None, rows[following]))):
            return later[0]
        if not is_title:
            return index - 1 if _has_partial_header(rows, index) else index
    return fits[-1]


def _has_partial_header(rows: list[list[str]], index: int) -> bool:
    """Whether the row is data, under a row that names only some of its columns. A title has one cell."""
    if index == 0 or len(above := rows[index - 1]) != len(rows[index]) or not _heads(rows, index - 1):
        return False
    following = pd.DataFrame([row for row in rows[index + 1 :] if len(row) == len(above)], dtype=str)
    if not any(above[1:]) or following.empty:
        return False
    return _is_measured(pd.Series(rows[index], dtype=str), following)


def without_margins(cells: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The rows under the header, named by it, less empty rows and columns, repeated headers and footers."""
    cells = cells.apply(lambda column: column.str.strip())
    filled = cells != ""
    cells = cells.loc[filled.any(axis="columns"), filled.any()]
    header, body, notes = cells.iloc[0], cells.iloc[1:], []
    if len(body) and _is_measured(header, body.iloc[:HEAD_ROWS]):
        notes.append("The table has no header, so its columns were named column 1, column 2 and so on.")
        header, body = header.str[:0], cells
    elif (repeated := _repeats_of(header, body)).any():
        notes.append("The header is repeated further down. It was skipped there.")
        body = body[~repeated]
    if len(body) > 2 and _is_units(body.iloc[:HEAD_ROWS]):
        notes.append(f"Line {body.index[0]} was taken for units or descriptions, and skipped.")
        body = body.iloc[1:]
    end = len(body)
    while end > max(len(body) - 20, 1) and _is_footer(body.iloc[end - 1].tolist(), body.iloc[: end - 1, 0]):
        end -= 1
    if end < len(body):
        named = ", ".join(repr(label[:40]) for label in body.iloc[end:, 0].head(4))
        notes.append(f"The totals or notes from line {body.index[end]:,} on were left out: {named}.")
    if not end:
        raise InputError("The table has a header, but no rows.")
    return body.iloc[:end].set_axis(_names(header.tolist()), axis="columns"), notes


def _repeats_of(header: pd.Series, body: pd.DataFrame) -> pd.Series:
    """A copy of the header may lack a name, or have one where the header has none."""
    is_same = (body == header) & (header != "")
    is_compatible = (is_same | (body == "") | (header == "")).all(axis="columns")
    return is_compatible & (2 * is_same.sum(axis="columns") >= (header != "").sum())


def _heads(rows: list[list[str]], index: int) -> bool:
    """Whether the row is all words, with numbers further down."""
    words = not any(NUMBER.fullmatch(cell) or re.fullmatch(MISSING_NUMBER, cell) for cell in rows[index])
    return words and any(NUMBER.fullmatch(cell) for row in rows[index + 1 :][:3] for cell in row)


def _is_footer(row: list[str], above: pd.Series) -> bool:
    if not row[0] or row[0][0].isdigit() or NUMBER.fullmatch(row[0]) or (above == row[0]).any():
        return False
    note = 2 * sum(map(bool, row)) <= len(row) and not any(map(NUMBER.fullmatch, row))
    return note or bool(_TOTAL.fullmatch(row[0]))


def _holds_numbers(rows: pd.DataFrame) -> pd.Series:
    """For each column, whether most of its cells are numbers."""
    return rows.apply(lambda column: column.str.fullmatch(NUMBER.pattern).mean() > 0.5)


def _is_units(rows: pd.DataFrame) -> bool:
    """Whether the first row has words but no number above the numbers, and shares no category."""
    first, rest = rows.iloc[0], rows.iloc[1:]
    above_numbers = first[_holds_numbers(rest)]
    words = ~(above_numbers.isin(MISSING) | above_numbers.str.fullmatch(MISSING_NUMBER))
    shared = ((rest == first).any() & ~first.isin(MISSING)).any()
    has_number = bare_numbers(above_numbers[words]).str.match(r"[-+]?\d").any()
    return bool(words.any() and not shared and not has_number)


def _is_measured(header: pd.Series, rows: pd.DataFrame) -> bool:
    """Whether the header looks like one more row. Whole numbers can be names, such as years."""
    numeric = _holds_numbers(rows)
    above, words = header[numeric], header[~numeric]
    if above.empty or not all(map(NUMBER.fullmatch, above)):
        return False
    if not all(name.isdecimal() and len(name) < 20 for name in above):
        return True
    if len(words):
        return bool((rows[words.index] == words).any(axis=None))
    steps = {int(after) - int(before) for before, after in pairwise(above)}
    return len(steps) != 1 or min(steps) <= 0


def _names(header: list[str]) -> list[str]:
    """Distinct names, on one line each."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, start=1):
        name = stem = " ".join(cell.split()) or f"column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)
