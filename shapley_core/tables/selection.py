"""Which columns of a table can serve as output, inputs and weights."""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches

import numpy as np
import pandas as pd
from pandas.api import types

from ..arrays import Array
from ..errors import InputError
from ..files.limits import MAX_INPUTS, check_shape
from ..inputs.groups import listed_names
from ..notation import listing
from .blanks import deciding_column
from .bookkeeping import NO_SETTING, SETTING, bookkeeping_columns

_ID_NAME = re.compile(r"(?i:(.*[\s_.-])?(id|uuid))|.*[a-z]I[Dd]|(?i:id[\s_.-].*)")
_COUNTER_NAME = re.compile(r"(?i)index|obs|row|rownames|no\.?|nr\.?|#|unnamed: \d+|column 1|.*(number]?|_no)")
_SEED_NAME = re.compile(r"(?i)(random|rng)?[\s_.-]?seed|rep|replicate|replication|repetition")
_SUBJECT_NAME = re.compile(r"(?i)subject|participant|patient|cluster|run")
# In a shorter table every column may well hold each value once.
_FEWEST_ROWS_FOR_IDS = 8
#: An id with fewer values than this is more likely a factor, and an interval from so few would say nothing.
FEWEST_SUBJECTS = 15
MOSTLY_EMPTY = "mostly empty"
_IN_THE_FORMULA = "in the output's formula"


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame, checked, with each column's name as text: 10 and "10" are the same column."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The table must be a pandas DataFrame. read_table makes one from a file.")
    check_shape(*frame.shape)
    if frame.empty:
        raise InputError("The table has no rows.")
    names = pd.Index([str(name) for name in frame.columns])
    if names.has_duplicates:
        raise InputError(f"Two columns are named {names[names.duplicated()][0]!r}. Rename one.")
    return frame.set_axis(names, axis="columns")


def column_name(frame: pd.DataFrame, wanted: object) -> str:
    name = str(wanted)
    if name in frame.columns:
        return name
    if (bare := name.lstrip("#% ")) == frame.columns[0]:  # The reader takes a comment sign off a header.
        return bare
    close = [other for other in frame.columns if other.casefold() == name.strip().casefold()]
    if len(close) == 1:
        return str(close[0])
    close = close or get_close_matches(name, list(frame.columns), n=1)
    listed = ", ".join(frame.columns[:20]) + (", …" if frame.shape[1] > 20 else "")
    hint = f"Did you mean {close[0]!r}?" if close else f"The columns are {listed}."
    raise InputError(f"There is no column {name!r}. {hint}")


def is_number(column: pd.Series) -> bool:
    return bool(types.is_numeric_dtype(column) and not types.is_complex_dtype(column))


def is_time(column: pd.Series) -> bool:
    return bool(types.is_datetime64_any_dtype(column) or types.is_timedelta64_dtype(column))


def as_numbers(column: pd.Series) -> pd.Series:
    """Dates and durations in seconds, and any other column as it is."""
    column = column.reset_index(drop=True).infer_objects()
    if types.is_datetime64_any_dtype(column):
        column = column - pd.Timestamp(0, tz=column.dt.tz)
    return column.dt.total_seconds() if is_time(column) else column


def subject_columns(frame: pd.DataFrame) -> dict[str, Array]:
    """The codes of each full column whose name says that it tells whose row it is."""
    named = [name for name in frame.columns if _ID_NAME.fullmatch(name) or _SUBJECT_NAME.fullmatch(name)]
    full = [name for name in named if frame[name].notna().all()]
    return {name: pd.factorize(frame[name].astype(str), sort=True)[0] for name in full}


def unfit_columns(frame: pd.DataFrame) -> dict[str, str]:
    """The columns that are no inputs unless asked for, each with the reason."""
    # A pasted copy of some rows must not hide that a column numbers them.
    distinct = frame[~pd.util.hash_pandas_object(frame, index=False).duplicated().to_numpy()]
    reasons = {name: _why_unfit(name, distinct[name]) for name in frame.columns}
    return {name: reason for name, reason in reasons.items() if reason} | bookkeeping_columns(frame)


def left_out_by_default(
    frame: pd.DataFrame, unfit: Mapping[str, str], taken: Collection[str], sources: Collection[str]
) -> dict[str, str]:
    """The ``unfit`` columns as they stand once the output is known.

    ``taken`` holds the outputs and the weights, and ``sources`` the columns in an output's formula.
    """
    reasons = {name: why for name, why in unfit.items() if name not in taken}
    in_formula = [name for name in sources if name not in taken]
    fit = [name for name in frame.columns if name not in (*taken, *sources) and name not in unfit]
    for name in [name for name, why in reasons.items() if why == MOSTLY_EMPTY][:MAX_INPUTS]:
        if deciding_column(frame[name].isna().to_numpy(), (frame[other] for other in fit[:MAX_INPUTS])):
            del reasons[name]
            fit.append(name)
    if in_formula and all(is_time(frame[name]) for name in fit):
        # Nothing else could explain the formula, so the question is which of its own columns do.
        others = {name: why for name, why in reasons.items() if name not in in_formula}
        return others | dict.fromkeys(fit, f"not {_IN_THE_FORMULA}")
    return reasons | dict.fromkeys(in_formula, _IN_THE_FORMULA)


def likely_output(frame: pd.DataFrame, unfit: Mapping[str, str]) -> str:
    """A first guess: the last column of numbers with many values, or failing that the last of any.

    Of a search it is the score, which comes first of its results.
    """
    for name in frame.columns:
        if unfit.get(name) == NO_SETTING and types.is_float_dtype(frame[name]) and frame[name].nunique() > 1:
            return str(name)
    numeric = [name for name in frame.columns if is_number(frame[name]) and name not in unfit]
    varied = (name for name in reversed(numeric) if frame[name].nunique() > 12)
    return str(next(varied, (numeric or list(frame.columns))[-1]))


def chosen_inputs(
    frame: pd.DataFrame,
    inputs: Iterable[str] | None,
    taken: Collection[str],
    sources: Collection[str],
    grouped: Collection[str],
) -> tuple[list[str], list[str]]:
    """The input columns, and a note on those left out."""
    notes = []
    if inputs is None:
        reasons = left_out_by_default(frame, unfit_columns(frame), taken, sources)
        unfit = {name: why for name, why in reasons.items() if name not in grouped}
        names = [name for name in frame.columns if name not in taken and name not in unfit]
        if unfit:
            notes.append(describe_left_out(unfit))
    else:
        names = list(dict.fromkeys(column_name(frame, name) for name in listed_names(inputs)))
    for name in names:
        if name in taken:
            raise InputError(f"{name!r} is the output or the weights, so it cannot be an input too.")
    if not names:
        raise InputError(" ".join([*notes, "Choose at least one input column."]))
    if len(names) > MAX_INPUTS:
        raise InputError(f"{len(names)} input columns are more than the limit of {MAX_INPUTS}. Choose fewer.")
    return names, notes


def describe_left_out(reasons: dict[str, str]) -> str:
    names: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        names.setdefault(reason, []).append(name)
    return f"Columns left out: {', '.join(f'{listing(own)} ({reason})' for reason, own in names.items())}."


def doubts_about_columns(frame: pd.DataFrame) -> list[str]:
    """For a frame whose every column is taken as an input."""
    unfit = unfit_columns(frame)
    listed = describe_left_out(unfit).partition(": ")[2]
    return [f"Every column is an input, but these may be none: {listed}"] if unfit else []


def _why_unfit(name: str, column: pd.Series) -> str | None:
    present = column.dropna()
    if present.empty:
        return "empty"
    if SETTING.fullmatch(name) and not _ID_NAME.fullmatch(name):
        return None
    if 2 * len(present) < len(column):
        return MOSTLY_EMPTY
    if len(present) < _FEWEST_ROWS_FOR_IDS or is_time(column):
        return None
    levels = present.nunique()
    is_id = _ID_NAME.fullmatch(name) or (_SUBJECT_NAME.fullmatch(name) and levels >= FEWEST_SUBJECTS)
    if not is_number(column):
        if levels >= _FEWEST_ROWS_FOR_IDS and 2 * levels > len(present) and number_share(present) <= 0.8:
            return "a name or an id"
        return "an id" if is_id else None
    values = present.to_numpy(dtype=float)
    if not np.isfinite(values).all() or (values != np.round(values)).any():
        return None
    if is_id or _SEED_NAME.fullmatch(name):
        return "an id" if is_id else "a seed or a replicate's number"
    consecutive = np.ptp(values) == levels - 1
    years = values.min() >= 1500 and values.max() <= 2200
    if levels == len(values) and ((consecutive and not years) or _COUNTER_NAME.fullmatch(name)):
        return "a row number"
    # Tables stacked on each other count their rows afresh.
    if consecutive and values.min() in (0, 1) and _COUNTER_NAME.fullmatch(name) and 4 * levels > len(values):
        return "a row number"
    return None


def number_share(cells: pd.Series) -> float:
    """The fraction of the cells of a text column that spell a number."""
    return float(cells.astype(str).str.fullmatch(r"\s*[-+]?[\d.,]*\d\.?([eE][-+]?\d+)?\s*").mean())


def column_summary(frame: pd.DataFrame) -> pd.DataFrame:
    """One row a column: how it was read, so that a misreading shows at once."""
    rows = []
    for name, column in frame.items():
        kind = "Numbers" if is_number(column) else "Times" if is_time(column) else "Text"
        rows.append((name, kind, column.nunique(), int(column.isna().sum())))
    return pd.DataFrame(rows, columns=["Column", "Read as", "Distinct", "Missing"])


def preview_cells(frame: pd.DataFrame) -> list[list[str]]:
    """Each cell as text, with a missing one left empty."""

    def written(cell: object) -> str:
        return "" if pd.isna(cell) else f"{cell:.10g}" if isinstance(cell, float) else str(cell)[:200]

    return [[written(cell) for cell in row] for row in frame.itertuples(index=False)]
