"""Turn columns of text into numbers, dates or categories."""

import pandas as pd

from ...errors import InputError
from .dates import as_dates

MISSING = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"]
# Missing only in a column of numbers. In text, "None" or "-" may be a category.
MISSING_NUMBER = r"(?i)[-–—.?]+|na|n\.a\.?|n/a|nan|none|null|missing|#[a-z/0]+[!?]?"
_UNITS = "^([-+]?)[$€£¥] *| *[$€£¥%]$"
_EXPONENT = r"([eE][-+]?\d+)?"
_GAPS = " '’"
_PLAIN = rf"[-+]?((\d+\.?\d*|\.\d+){_EXPONENT}|[iI]nf(inity)?)"
_WITH_POINT = rf"{_PLAIN}|[-+]?[1-9]\d{{0,2}}([,{_GAPS}]\d{{3}})+(\.\d*)?"
_WITH_COMMA = rf"[-+]?((\d+,?\d*|,\d+){_EXPONENT}|[iI]nf(inity)?|[1-9]\d{{0,2}}([.{_GAPS}]\d{{3}})+(,\d*)?)"
_PROBE_ROWS = 200


def typed_columns(cells: pd.DataFrame, separator: str | None) -> tuple[pd.DataFrame, list[str]]:
    """The typed table, and notes. ``separator`` is None for a workbook."""
    columns = {name: cells[name].mask(cells[name].isin(MISSING)) for name in cells.columns}
    spelt = {name: found for name, column in columns.items() if (found := _spelling(column)) is not None}
    marks = {mark for _, possible in spelt.values() if len(possible) == 1 for mark in possible}
    notes: list[str] = []
    for name, column in columns.items():
        if name not in spelt:
            columns[name] = as_dates(column, notes)
            continue
        digits, possible = spelt[name]
        if len(possible) == 2:
            possible = _settle(name, digits, marks, separator)
        if possible == ",":
            digits = digits.str.replace(f"[.{_GAPS}]", "", regex=True).str.replace(",", ".")
        elif possible == ".":
            digits = digits.str.replace(f"[,{_GAPS}]", "", regex=True)
        columns[name] = _numbers(digits).reindex(column.index)
    if "," in marks:
        notes.append("Commas in numbers were read as decimal marks.")
    return pd.DataFrame(columns), notes


def _spelling(column: pd.Series) -> tuple[pd.Series, str] | None:
    """The filled cells of a column of numbers and the decimal marks that fit them all; None for text.

    Whole numbers need no mark, and give "".
    """
    digits = column.dropna()
    if len(digits) > _PROBE_ROWS and _spelling(digits.iloc[:_PROBE_ROWS]) is None:
        return None
    if not digits.str.fullmatch(_PLAIN).all():
        digits = digits[~digits.str.fullmatch(MISSING_NUMBER)].str.normalize("NFKC").str.lstrip("'")
        digits = digits.str.replace("[−–]", "-", regex=True).str.replace(r"^(.+)-$", r"-\1", regex=True)
        digits = digits.str.replace(_UNITS, r"\1", regex=True).str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    if digits.str.fullmatch(r"[-+]?\d+").all():
        return digits, ""
    fits = [
        mark for mark, form in ((".", _WITH_POINT), (",", _WITH_COMMA)) if digits.str.fullmatch(form).all()
    ]
    return (digits, "".join(fits)) if fits else None


def _settle(name: str, digits: pd.Series, marks: set[str], separator: str | None) -> str:
    """The decimal mark of a column such as 1,234 that reads both ways, from the rest of the file."""
    marked = digits[digits.str.contains("[.,]")]
    # A workbook's true numbers arrive with a point and no trailing zero. Others were typed as text.
    if marked.empty or (separator is None and marked.str.fullmatch(r".*\.\d\d[1-9]").all()):
        return "."
    if len(marks) == 1:
        return next(iter(marks))
    # Points group thousands only where commas are decimal marks, and those files use semicolons.
    if "." in marked.iloc[0] and separator != ";":
        return "."
    raise InputError(
        f"Line {marked.index[0]:,}, column {name!r}: {marked.iloc[0]} may have a decimal mark or a thousands "
        "separator. Save the table without thousands separators and with decimal points, or as xlsx."
    )


def _numbers(digits: pd.Series) -> pd.Series:
    numbers = digits.astype("float64")
    whole = (numbers.abs() < 2**53).all() and digits.str.fullmatch(r"[-+]?\d+").all()
    return numbers.astype("int64") if whole and len(numbers) else numbers
