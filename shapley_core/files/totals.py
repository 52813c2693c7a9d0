"""Rows that sum up other rows, told by their numbers. A label alone could be a category or a name."""

import warnings

import numpy as np
import pandas as pd

from ..arrays import Array

_LABEL = (
    r"(?i)(.*\s)?((sub-?)?totals?|sum|summe|gesamt|average|avg|mean|mittelwert|moyenne|median|min|max|"
    r"minimum|maximum|sd|std|stdev|count)\b.*"
)
_UNLABELLED_ROWS, _MOST_CANDIDATES, _FEWEST_TERMS = 6, 200, 3
# A total is often rounded, or is the sum of numbers that were rounded afterwards.
_ROUNDING = 0.003


def total_rows(frame: pd.DataFrame) -> dict[int, str]:
    """By their line in the file, each with the words that name it."""
    numbers = frame.select_dtypes("number").to_numpy(dtype=float)
    labels = pd.Series("", index=frame.index, dtype=object)
    for _, column in list(frame.select_dtypes(exclude=["number", "datetime", "timedelta"]).items())[:3]:
        labels = labels.mask(column.str.fullmatch(_LABEL, na=False), column)
    is_labelled = (labels != "").to_numpy()
    candidates = np.union1d(np.flatnonzero(is_labelled), np.arange(len(frame))[-_UNLABELLED_ROWS:])
    found: dict[int, str] = {}
    is_data, start = np.ones(len(frame), dtype=bool), 0
    for row in candidates[-min(_MOST_CANDIDATES, 10**7 // (numbers.size + 1) + _UNLABELLED_ROWS) :]:
        # A total covers all rows above it, or those since the last total. At the top it covers those below.
        spans = {(0, row), (start, row)} if row else {(1, len(frame))}
        is_expected = is_labelled[row] or (bool(found) and start == row)
        if any(_sums_up(numbers[row], numbers[a:b][is_data[a:b]], is_expected) for a, b in spans):
            line, label = frame.index[row], labels.iloc[row]
            found[line] = f"{label[:40]!r} on line {line:,}" if label else f"line {line:,}"
            is_data[row], start = False, row + 1
    return found


def _sums_up(row: Array, terms: Array, is_expected: bool) -> bool:
    """With no label, only a sum counts: the centre of a design is the mean of its other rows."""
    is_filled = np.isfinite(row)
    if len(terms) < (2 if is_expected else _FEWEST_TERMS + 1) or not is_filled.any():
        return False
    row, terms = row[is_filled], terms[:, is_filled]
    with warnings.catch_warnings(action="ignore"):
        sums = np.isclose(row, np.nansum(terms, axis=0), _ROUNDING, 0) & (row != 0)
        sums &= is_expected | (np.count_nonzero(terms, axis=0) >= _FEWEST_TERMS)
        spread = np.nanstd(terms, axis=0, ddof=1)
        summaries = [
            np.nanmean(terms, axis=0),
            np.nanmedian(terms, axis=0),
            spread,
            np.isfinite(terms).sum(0),
        ]
        summaries += [np.nanmin(terms, axis=0), np.nanmax(terms, axis=0)]
        others = np.isclose(row, summaries, 0, 10 * _ROUNDING * np.nan_to_num(spread))
        # No row of data is a sum that lies beyond all of its many terms.
        is_beyond = sums & (np.abs(row) > 2 * np.nanmax(np.abs(terms), axis=0))
        rounded_means = np.abs(row - summaries[0]) <= [_half_of_last_digit(cell) for cell in row]
    if is_expected:
        is_mixed = sums.any() and (sums | rounded_means | others.any(axis=0)).all()
        is_one_summary = (others | sums).all(axis=1).any()
        return bool(is_beyond.any() or 2 * sums.sum() >= len(row) or is_mixed or is_one_summary)
    is_mixed = (sums.any() and (sums | others[0]).all()) or (is_beyond.any() and (sums | rounded_means).all())
    return bool(2 * sums.sum() > len(row) or is_mixed)


def _half_of_last_digit(number: float) -> float:
    return float(0.5 * 10.0 ** -len(np.format_float_positional(number).partition(".")[2]))
