"""Recognise a column of dates, times or durations, so that time can be an input like any number."""

import pandas as pd

_TIME = r"([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M|Z|[-+]\d\d:?\d\d)?)?"
_YEAR_FIRST = rf"\d{{4}}[-/]\d\d?[-/]\d\d?{_TIME}"
_MONTH_BY_NAME = rf"(\d\d?[ -][A-Za-z]{{3,9}}[ -]|[A-Za-z]{{3,9}} \d\d?, )(\d\d)?\d\d{_TIME}"
# 1.2.10 is more likely a version than a date.
_YEAR_LAST = rf"(\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d){_TIME}"
_CLOCK = r"(-?)([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?(?: ?([AP]M))?"


def as_dates(column: pd.Series, notes: list[str]) -> pd.Series:
    """The column as dates or durations if every cell is one, and otherwise as it came."""
    cells = column.dropna()
    if cells.str.fullmatch(_CLOCK).all():
        return _as_durations(column)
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


def _as_durations(column: pd.Series) -> pd.Series:
    """A time of day is the time since midnight."""
    sign, *digits, half = (part for _, part in column.str.extract(_CLOCK).items())
    hours, minutes, seconds = (part.astype(float) for part in digits)
    hours = hours.where(half.isna(), hours % 12 + 12 * (half == "PM"))
    total = (3600 * hours + 60 * minutes + seconds.fillna(0)) * (1 - 2 * (sign == "-"))
    return pd.to_timedelta(total, unit="s")
