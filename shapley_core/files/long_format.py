"""Results with a row for each run and time, turned into one row a run."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from scipy.stats import kruskal

from ..arrays import Array
from ..errors import InputError

TIME = r"t|time|(time_?)?step|seconds?|minutes?|hours?|days?|weeks?|months?|years?|date|epoch|iter(ation)?"
TIME += "|ticks?|period|generation|cycle"
_TIME_NAME = re.compile(rf"(?i)\W?((sim|model)[\s_.]?)?({TIME})([\W_].*)?")
_REPLICATE_NAME = re.compile(
    r"(?i)(.*[\s_.-])?(seed|rep|repl|replica|replicate|replication|repeat|repetition)"
)
_BY_CHANCE = 1e-6


def axis_of(table: pd.DataFrame, inputs: Collection[str]) -> str | None:
    """The column, usually time, that tells apart the rows of one run. None if each run has one row."""
    runs = _run_codes(table, inputs)
    count = runs.max(initial=0) + 1
    if len(table) < 1.5 * count:
        return None
    others = [name for name in table.columns if name not in inputs and not _REPLICATE_NAME.fullmatch(name)]
    times = [name for name in others if _TIME_NAME.fullmatch(name)]
    times.sort(key=lambda name: "time" not in name.lower())  # A clock says more than a count of its steps.
    for name in dict.fromkeys([*times, *others]):
        cells = pd.DataFrame({"run": runs, "at": table[name].to_numpy()}).dropna().drop_duplicates()
        if len(others) < 2 or len(cells) < max(1.5 * count, count * cells["at"].nunique() / 2):
            continue
        # Under another name it may only count the repeats of a random model, or be its coarse output.
        rest = table[others].drop(columns=name).select_dtypes("number")
        if name in times or (len(cells) == len(table) and _moves_any(table[name], rest, runs)):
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
            "its own number in a column named rep. If they are different quantities, give each a column."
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


def _moves_any(column: pd.Series, outputs: pd.DataFrame, runs: Array) -> bool:
    """Whether the level or the spread of an output differs between the column's values."""
    for _, output in outputs.reset_index(drop=True).items():
        for centred in (output - output.groupby(runs).transform("mean"), (output - output.mean()).abs()):
            groups = [own.dropna() for _, own in centred.groupby(column.to_numpy())]
            if centred.nunique() > len(groups) and kruskal(*groups).pvalue < _BY_CHANCE:
                return True
    return False


def _written(value: object) -> str:
    if isinstance(value, pd.Timedelta):
        value = value.total_seconds()
    return f"{value:.12g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
