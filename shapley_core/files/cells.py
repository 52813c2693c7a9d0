"""Turn columns of text into numbers, dates or categories."""

import pandas as pd

from ..arrays import Progress
from ..errors import InputError
from .categories import na_is_a_code
from .dates import as_dates

MISSING = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"]
# Missing only in a column of numbers. In text, "None" or "-" may be a category.
MISSING_NUMBER = r"(?i)[-–—.?]+|na|n\.a\.?|n/a|nan|none|null|missing|#n/a|#[a-z/0]+[!?]"
# In this order. An accountant writes a dash for 0, and brackets for a minus.
_RESPELLINGS = {
    "[−–]": "-",
    "^[$€£¥] *-+$|^-+ *[$€£¥]$": "0",
    " *[$€£¥%] *": "",
    r"^\( *(.*?) *\)$": r"-\1",
    "^(.+)-$": r"-\1",
}
_EXPONENT = r"([eE][-+]?\d+)?"
_GAPS = " '’"
_PLAIN = rf"[-+]?((\d+\.?\d*|\.\d+){_EXPONENT}|[iI]nf(inity)?)"
_WITH_POINT = rf"{_PLAIN}|[-+]?[1-9]\d{{0,2}}([,{_GAPS}]\d{{3}})+(\.\d*)?"
_WITH_COMMA = rf"[-+]?((\d+,?\d*|,\d+){_EXPONENT}|[iI]nf(inity)?|[1-9]\d{{0,2}}([.{_GAPS}]\d{{3}})+(,\d*)?)"
_PROBE_ROWS = 200


class AmbiguousMarkError(InputError):
    """A number reads one way with a decimal point, and another with a decimal comma."""


def typed_columns(
    cells: pd.DataFrame, separator: str | None, decimal: str | None, progress: Progress
) -> tuple[pd.DataFrame, list[str]]:
    """The typed table, and notes. ``separator`` is None for a workbook."""
    columns, spelt, notes = {}, {}, list[str]()
    for done, (name, column) in enumerate(cells.items()):
        progress(done / cells.shape[1])
        is_coded = na_is_a_code(column)
        notes += [f"In {name}, NA was read as a category, and not as a missing value."] * is_coded
        columns[name] = column.mask(column.isin(set(MISSING) - {"NA" if is_coded else None}))
        if (found := _spelling(columns[name])) is not None:
            spelt[name] = found
    marks = {mark for _, possible in spelt.values() if len(possible) == 1 for mark in possible}
    for name, column in columns.items():
        if name not in spelt:
            columns[name] = as_dates(column, notes)
            continue
        digits, possible = spelt[name]
        if len(possible) == 2:
            possible = decimal or _settle(name, digits, marks, separator)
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
        for written, meant in _RESPELLINGS.items():
            digits = digits.str.replace(written, meant, regex=True)
    if digits.str.fullmatch(r"[-+]?\d+").all():
        return digits, ""
    fits = [
        mark for mark, form in ((".", _WITH_POINT), (",", _WITH_COMMA)) if digits.str.fullmatch(form).all()
    ]
    return (digits, "".join(fits)) if fits else None


def _settle(name: str, digits: pd.Series, marks: set[str], separator: str | None) -> str:
    """The decimal mark of a column such as 1,234 that reads both ways, from the rest of the file."""
    marked = digits[digits.str.contains("[.,]")]
    if marked.empty:
        return "."
    if len(marks) == 1:
        return next(iter(marks))
    # Points group thousands only where commas are decimal marks, and those files use semicolons.
    if "." in marked.iloc[0] and separator != ";":
        return "."
    raise AmbiguousMarkError(
        f"Line {marked.index[0]:,}, column {name!r}: {marked.iloc[0]} may have a decimal mark or a thousands "
        "separator. Say which the decimal mark is: in the menu, by --decimal, or by decimal=."
    )


def _numbers(digits: pd.Series) -> pd.Series:
    numbers = digits.astype("float64")
    whole = (numbers.abs() < 2**53).all() and digits.str.fullmatch(r"[-+]?\d+").all()
    return numbers.astype("int64") if whole and len(numbers) else numbers
