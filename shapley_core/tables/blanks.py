"""Empty cells that mean "does not apply", as a setting of one kind of model does for the other kinds."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from pandas.api import types

from ..arrays import Array

_FEWEST_ROWS_OF_A_KIND = 3
_MOST_KINDS = 50
# Some more cells may be missing in the ordinary way.
_EXPLAINED = 0.8
# How seldom cells that went missing at random would fill whole kinds, or one end of a range.
_BY_CHANCE = 1e-3


def deciding_column(is_blank: Array, others: Iterable[pd.Series]) -> str | None:
    """The first of the others whose value tells that the cell is empty."""
    if not _FEWEST_ROWS_OF_A_KIND <= is_blank.sum() < len(is_blank):
        return None
    for other in others:
        # Columns that are empty together show a gap in the record, and no kind of row.
        is_filled = other.notna().to_numpy()
        if not is_blank[is_filled].any():
            continue
        codes = pd.factorize(other[is_filled], sort=types.is_numeric_dtype(other))[0]
        rows, blanks = np.bincount(codes), np.bincount(codes, is_blank[is_filled])
        is_empty = rows == blanks
        if len(rows) <= _MOST_KINDS:
            explained = rows[is_empty & (rows >= _FEWEST_ROWS_OF_A_KIND)].sum()
        elif types.is_float_dtype(other):  # Beyond a threshold.
            explained = max(rows[np.minimum.accumulate(is_empty)].sum(), _top_rows(rows, is_empty))
        else:
            continue
        if explained >= _EXPLAINED * is_blank.sum() and is_blank.mean() ** explained < _BY_CHANCE:
            return str(other.name)
    return None


def _top_rows(rows: Array, is_empty: Array) -> int:
    return int(rows[::-1][np.minimum.accumulate(is_empty[::-1])].sum())
