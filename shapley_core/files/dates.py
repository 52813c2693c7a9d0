"""Recognise a column of dates, so that time can be an input like any number."""

import pandas as pd

_TIME = r"([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M|Z|[-+]\d\d:?\d\d)?)?"
_YEAR_FIRST = rf"\d{{4}}[-/]\d\d?[-/]\d\d?{_TIME}"
_MONTH_BY_NAME = rf"(\d\d?[ -][A-Za-z]{{3,9}}[ -]|[A-Za-z]{{3,9}} \d\d?, )(\d\d)?\d\d{_TIME}"
# 1.2.10 is more likely a version than a date.
_YEAR_LAST = rf"(\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d){_TIME}"


def as_dates(column: pd.Series, notes: list[str]) -> pd.Series:
    """The column as dates if every cell is one, and otherwise as it came."""
    cells = column.dropna()
    day_first = False
    if cells.str.fullmatch(_YEAR_LAST).all():
        largest = cells.str.extract(r"(\d+)\D(\d+)\D(\d+)").astype(int).max()
        day_first = bool(largest[0] > 12 or "." in cells.iloc[0][:3])
        if day_first == (largest[1] > 12):
            notes.append(
                f"{column.name} was read as text: in dates such as {cells.iloc[0]}, the day and the month "
                "cannot be told apart. Write them as 2024-01-31 to use them as time."
            )
            return column
        if day_first and largest[2] < 100:
            notes.append(f"In {column.name}, dates such as {cells.iloc[0]} were read as day, month, year.")
    elif not cells.str.fullmatch(f"{_YEAR_FIRST}|{_MONTH_BY_NAME}").all():
        return column
    form = "ISO8601" if cells.str.match(r"\d{4}-\d\d-\d\d[^AP]*$").all() else "mixed"
    dates = pd.to_datetime(column, format=form, dayfirst=day_first, errors="coerce", utc=True)
    return dates.dt.tz_localize(None) if dates.count() == len(cells) else column
