"""Turn columns of text into numbers, dates or categories."""

import pandas as pd

from ..arrays import Progress
from ..errors import InputError
from .amounts import bare_numbers, currencies
from .categories import na_is_a_code
from .dates import as_dates
from .durations import as_durations

MISSING = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"]
# Missing only in a column of numbers. In text, "None" or "-" may be a category.
MISSING_NUMBER = r"(?i)[-–—.?]+|na|n\.a\.?|n/a|nan|none|null|missing|#n/a|#[a-z/0]+[!?]"
_EXPONENT = r"([eE][-+]?\d+)?"
_GAPS = " '’"
_PLAIN = rf"[-+]?((\d+\.?\d*|\.\d+){_EXPONENT}|[iI]nf(inity)?)"
_IN_LAKHS = r"[1-9]\d?(,\d\d)+,\d{3}"
_WITH_POINT = rf"{_PLAIN}|[-+]?([1-9]\d{{0,2}}([,{_GAPS}]\d{{3}})+|{_IN_LAKHS})(\.\d*)?"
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
        if is_coded:
            notes.append(f"In {name}, NA was read as a category, and not as a missing value.")
        columns[name] = column.mask(column.isin(set(MISSING) - {"NA" if is_coded else None}))
        if (found := _spelling(columns[name])) is not None:
            spelt[name] = found
    marks = {mark for _, possible in spelt.values() if len(possible) == 1 for mark in possible}
    for name, column in columns.items():
        if name not in spelt:
            columns[name] = _times_or_text(column, notes)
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


def _times_or_text(column: pd.Series, notes: list[str]) -> pd.Series:
    if len(mixed := currencies(column.dropna().iloc[:: len(column) // 5000 + 1])) > 1:
        notes.append(f"{column.name} was read as text, as it mixes {' and '.join(mixed)}. Convert it to one.")
    durations = as_durations(column, notes)
    return as_dates(column, notes) if durations is None else durations


def _spelling(column: pd.Series) -> tuple[pd.Series, str] | None:
    """The filled cells of a column of numbers and the decimal marks that fit them all; None for text.

    Whole numbers need no mark, and give "".
    """
    digits = column.dropna()
    if len(digits) > _PROBE_ROWS and _spelling(digits.iloc[:_PROBE_ROWS]) is None:
        return None
    if not digits.str.fullmatch(_PLAIN).all():
        digits = bare_numbers(digits[~digits.str.fullmatch(MISSING_NUMBER)])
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
