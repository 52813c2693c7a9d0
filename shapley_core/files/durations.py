"""Recognise a column of durations or of times of day. pandas reads them; the patterns say when it may."""

import pandas as pd

_CLOCK = r"\d{1,6}:[0-5]\d(:[0-5]\d(\.\d+)?)?"
_TIME_OF_DAY = rf"{_CLOCK} ?[AP]M"
# Alone, "m" and "d" are more likely metres and a size than minutes and days.
_PART = r"\d+(\.\d+)? ?(ms|s|sec|seconds?|min|minutes?|h|hr|hours?|days?|[md](?= ?\d))"
_FORMS = (
    rf"-?(\d+ days?,? \+?|\d+-(?=\d\d:\d\d:))?{_CLOCK}",  # pandas, Python, Slurm and spreadsheets
    rf"-?({_PART} ?)+|\d+ ?h ?\d+ ?m",
    r"P(\d+D)?T(?=\d)(\d+H)?(\d+M)?([\d.]+S)?",  # ISO 8601
)


def as_durations(column: pd.Series, notes: list[str]) -> pd.Series | None:
    """None unless every cell is one. A time of day is the time since midnight."""
    cells = column.dropna()
    if not cells.iloc[:1].str.fullmatch("|".join([*_FORMS, _TIME_OF_DAY])).all():
        return None
    if cells.str.fullmatch(f"{_TIME_OF_DAY}|{_CLOCK}").all() and cells.str.endswith("M").any():
        times = pd.to_datetime(column, format="mixed", errors="coerce")
        durations = times - times.dt.normalize()
    elif cells.str.fullmatch("|".join(_FORMS)).all():
        durations = pd.to_timedelta(_in_full(column, notes), errors="coerce")
    else:
        return None
    return durations if durations.count() == len(cells) else None


def _in_full(column: pd.Series, notes: list[str]) -> pd.Series:
    """pandas needs the word "days", and all three parts of a clock."""
    spelt, colons = column.str.replace(r"^(\d+)-", r"\1 days ", regex=True), column.str.count(":")
    short = column[(colons == 1).fillna(False)]
    # A stopwatch leaves out the hours when there are none.
    if len(short) and colons.max() == 2 and short.str.fullmatch(r"-?[0-5]?\d:\d\d").all():
        notes.append(f"In {column.name}, {short.iloc[0]} was read as minutes and seconds.")
        spelt = spelt.str.replace(r"^(-?)(\d+:\d\d)$", r"\g<1>0:\2", regex=True)
    return spelt.str.replace(r"^([^:]*:\d\d)$", r"\1:00", regex=True)
