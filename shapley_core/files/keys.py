"""The column that tells which run a row belongs to."""

import re
from collections.abc import Collection

import pandas as pd
from pandas.api import types

RUN = "run"
_NUMBERED = r"([\s_.-]?(id|no|nr|number|index|name))?"
#: pandas and R write one of their own accord. It names the runs only if no row was dropped or moved before.
ROW_COUNTER = re.compile(r"(?i)index|unnamed: 0|column 1|\.\.\.1")
# The likeliest first. PEST counts its own runs, and has the design's labels beside them.
_KEYS = (
    re.compile(RUN),
    re.compile("input_run_id"),
    re.compile(rf"(?i)\W*run{_NUMBERED}\W*"),
    re.compile(rf"(?i)\W*(id|(sample|case|sim|simulation|trial|real|reali[sz]ation|scenario){_NUMBERED})"),
    ROW_COUNTER,
)


def key_columns(table: pd.DataFrame, inputs: Collection[str]) -> list[str]:
    """Those that may be the key, the likeliest first."""
    names = [name for name in table.columns if isinstance(name, str) and name not in inputs]
    named = dict.fromkeys(name for pattern in _KEYS for name in names if pattern.fullmatch(name))
    return [name for name in named if name == RUN or _holds_labels(table[name])]


def plain_labels(labels: pd.Index) -> pd.Index:
    """7, 7.0 and "007" are one label."""
    flat = labels.to_flat_index()
    numbers = pd.to_numeric(flat.astype(str), errors="coerce")
    return numbers.astype(float) if (numbers.notna() == flat.notna()).all() else flat.astype(str)


def _holds_labels(column: pd.Series) -> bool:
    return not types.is_float_dtype(column) or bool((column.dropna() % 1 == 0).all())
