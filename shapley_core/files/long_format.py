"""Results with a row for each run and time, turned into one row a run."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError

TIME = r"t|time|(time_?)?step|seconds?|minutes?|hours?|days?|weeks?|months?|years?|date|epoch|iter(ation)?"
_TIME_NAME = re.compile(rf"(?i)((sim|model)[\s_.]?)?({TIME})([\W_].*)?")
_REPLICATE_NAME = re.compile(
    r"(?i)(.*[\s_.-])?(seed|rep|repl|replica|replicate|replication|repeat|repetition)"
)
_OF_A_MELT = re.compile(
    r"(?i)variable|name|output|quantity|metric|x|z|depth|height|position|distance|frequency"
)


def axis_of(table: pd.DataFrame, inputs: Collection[str]) -> str | None:
    """The column, usually time, that tells apart the rows of one run. None if each run has one row."""
    runs = _run_codes(table, inputs)
    count = runs.max(initial=0) + 1
    if len(table) < 1.5 * count:
        return None
    others = [name for name in table.columns if name not in inputs and table[name].notna().any()]
    times = [name for name in others if _TIME_NAME.fullmatch(name)]
    times.sort(key=lambda name: "time" not in name.lower())  # A clock says more than a count of its steps.
    for name in [*times, *filter(_OF_A_MELT.fullmatch, others)]:
        cells = pd.DataFrame({"run": runs, "at": table[name].to_numpy()}).dropna().drop_duplicates()
        is_crossed = len(cells) >= max(1.5 * count, count * cells["at"].nunique() / 2)
        # The coarse output of a random model would also come in every run, but often twice.
        if is_crossed and (len(cells) == len(table) or (name in times and len(others) > 1)):
            return str(name)
    for name in times:
        steps = table[name].groupby(runs)
        if len(table) >= 3 * count and steps.is_monotonic_increasing.all() and steps.nunique().max() > 2:
            raise InputError(
                f"Each run has a row for each {name}, but the runs do not share their values of it. "
                "Have the program write all runs at the same ones."
            )
    return None


def widened(table: pd.DataFrame, axis: str, outputs: Sequence[str], inputs: Collection[str]) -> pd.DataFrame:
    """The inputs, and a column such as "level at time 2" for each output and each value of the axis."""
    table = table[table[axis].notna()]
    runs = _run_codes(table, inputs)
    rows = table.groupby([runs, table[axis].to_numpy()])[list(outputs)]
    if (rows.nunique() > 1).any(axis=None):
        raise InputError(
            f"A run has several different results at one {axis}. If the runs are repeated, give each repeat "
            "its own number in a column named run or rep."
        )
    first = np.unique(runs, return_index=True)[1]
    columns = {name: table[name].to_numpy()[first] for name in inputs if name in table.columns}
    for output, cells in rows.first().items():
        by_time = cells.unstack()
        if (by_time.nunique(axis="columns") <= 1).all():  # It belongs to the whole run.
            columns[output] = by_time.max(axis="columns").to_numpy()
        else:
            columns |= {f"{output} at {axis} {_written(at)}": own.to_numpy() for at, own in by_time.items()}
    return pd.DataFrame(columns, index=table.index[first])


def _run_codes(table: pd.DataFrame, inputs: Collection[str]) -> Array:
    """From 0. A key that is different in every row only counts the rows."""
    telling = [table[name] for name in table.columns if name in inputs or _REPLICATE_NAME.fullmatch(name)]
    if table.index.name is not None and table.index.has_duplicates:
        telling.append(table.index)
    if not any(column.name in inputs or column is table.index for column in telling):
        return np.arange(len(table))
    return np.asarray(table.groupby([column.to_numpy() for column in telling], dropna=False).ngroup())


def _written(value: object) -> str:
    if isinstance(value, pd.Timedelta):
        value = value.total_seconds()
    return f"{value:.12g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
