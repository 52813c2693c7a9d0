"""Amounts of money and percentages, as the bare numbers that they spell."""

import re

import pandas as pd
from price_parser import Price

# What stands before or after the digits, apart from signs and brackets.
_UNIT = r"[^\d\s.,'’()+\-%][^\d\s,()+\-%]*"
_EXPONENT = r"(?<=[\d.,])[eE](?=[-+]?\d)"
# As many as there are ways to write one currency, and a few strays.
_MOST_UNITS = 8
# In this order. An accountant writes a dash for 0 or for no cents, and brackets for a minus.
_RESPELLINGS = {
    " *% *": "",
    "^-+$": "0",
    r"(\d)[.,]-+$": r"\1",
    r"^\( *(.*?) *\)$": r"-\1",
    "^(.+)-$": r"-\1",
}


def bare_numbers(cells: pd.Series) -> pd.Series:
    """Less the currency, if the column has just one."""
    cells = cells.str.normalize("NFKC").str.lstrip("'").str.replace("[−–]", "-", regex=True)
    if len(found := currencies(cells)) == 1:
        cells = cells.str.replace(rf" *{re.escape(found[0])}\.? *", "", regex=True)
    for written, meant in _RESPELLINGS.items():
        cells = cells.str.replace(written, meant, regex=True)
    return cells


def currencies(cells: pd.Series) -> list[str]:
    """Empty unless the cells hold nothing but digits and currencies."""
    cells = cells.str.replace(
        "[0-9]+", "0", regex=True
    ).drop_duplicates()  # A million amounts have few shapes.
    words = cells.str.replace(_EXPONENT, "", regex=True).str.findall(_UNIT).explode().dropna().unique()
    units = sorted({word.rstrip(".") for word in words[: _MOST_UNITS + 1]})
    if not 0 < len(words) <= _MOST_UNITS or not all(map(_is_currency, units)):
        return []
    # RM101 is more likely a room than an amount, and "kr" alone is a category.
    is_set_off = cells.str.contains(r" |\d[.,]\d").any() or not re.fullmatch("[A-Za-z]+", "".join(units))
    return units if is_set_off and cells.str.contains(r"\d").any() else []


def _is_currency(unit: str) -> bool:
    return any(Price.fromstring(f"{written} 1").currency == written for written in (unit, f"{unit}."))
