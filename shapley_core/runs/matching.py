"""Put each result with its run, and set the failed runs aside."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..files.keys import RUN, key_columns, plain_labels
from ..inputs.joint import Inputs
from ..notation import nearest_word
from ..results.outputs import checked_outputs
from ..tables.selection import with_text_names
from .designs import MAX_RUNS
from .rows import Rows, fixed_order, input_numbers


@dataclass(frozen=True)
class Finished:
    """``points`` (d, n) and ``outputs`` (k, n) are in an order that their content alone decides."""

    points: Array
    outputs: Array
    #: The points of the runs that gave no result.
    failed: Array
    #: None for a single output that came as a Series or an array.
    names: list[Hashable] | None
    notes: list[str]


def matched(x: Any, y: Any, law: Inputs | Rows) -> Finished:
    runs = input_columns(x, law)
    if (
        isinstance(y, Mapping)
        and y
        and all(np.ndim(column) == 1 and len(column) > 1 for column in y.values())
    ):
        y = _by_output(y, runs.index, law)
    elif isinstance(y, list) and len(y) == len(runs) and all(isinstance(row, Mapping) for row in y):
        y = pd.DataFrame(y, index=runs.index)
    results, is_single = _results(y, runs.index, law)
    # A design that was saved and read again has its index as a column. A result cut from that same table
    # has the table's own index.
    if results.index.name == RUN or isinstance(y, Mapping) or not results.index.isin(runs.index).all():
        runs = _indexed(runs, law)
    names = checked_outputs(results.columns)
    numbers = results.apply(pd.to_numeric, errors="coerce").astype(float)
    for name, (_, column) in zip(names, numbers.items(), strict=True):
        if not np.isfinite(column).any():
            whose = "The results hold" if is_single else f"The output {name!r} holds"
            raise InputError(f"{whose} no number. Check that the runs finished, and how they were read.")
    words = results.to_numpy()[(numbers.isna() & results.notna()).to_numpy()]
    numbers = numbers.where(np.isfinite(numbers))
    if not numbers.index.equals(runs.index):
        numbers = by_label(numbers, runs.index)
    if isinstance(law, Rows):
        points = law.numbers(runs)
    else:
        points = np.array([input_numbers(name, runs[name]) for name in law.names])
    outputs = numbers.to_numpy().T
    is_placed, has_results = np.isfinite(points).all(axis=0), np.isfinite(outputs).all(axis=0)
    is_done = is_placed & has_results
    gaps = dict(zip(law.names, (~np.isfinite(points) & has_results).sum(axis=1), strict=True))
    if 2 * is_done.sum() < has_results.sum():
        name = max(gaps, key=gaps.__getitem__)
        raise InputError(
            f"{gaps[name]:,} of {has_results.sum():,} runs have a result, but no value for {name!r}."
        )
    if is_done.sum() > MAX_RUNS:
        raise InputError(f"An emulator takes up to {MAX_RUNS:,} runs. With more, analyse them as a table.")
    if not is_done.any():
        raise InputError("No run has a number for every output. Leave out the outputs that are mostly empty.")
    notes = []
    if failures := int((~has_results).sum()):
        notes.append(f"{failures:,} of {len(is_done):,} runs failed or are missing, and were left out.")
        if partly := int((np.isfinite(outputs).any(axis=0) & ~has_results).sum()):
            notes[-1] += f" Of those, {partly:,} lacked only some of the outputs."
        if len(words):
            notes.append(f"A cell that is no number, such as {_shown(words[0])}, counts as failed.")
    if by_input := ", ".join(f"{name} {count:,}" for name, count in gaps.items() if count):
        notes.append(
            f"Runs left out for an empty input: {(has_results & ~is_placed).sum():,}. By input: {by_input}."
        )
    done = np.vstack([points, outputs])[:, is_done]
    points, outputs, failed = (
        *np.vsplit(done[:, fixed_order(done)], [len(law)]),
        points[:, is_placed & ~is_done],
    )
    return Finished(points, outputs, failed, None if is_single else names, notes)


def input_columns(x: Any, law: Inputs | Rows) -> pd.DataFrame:
    if not isinstance(x, pd.DataFrame):
        array = np.asarray(x, dtype=object)
        if array.ndim != 2 or array.shape[1] != len(law):
            raise InputError(
                f"x must be a DataFrame or an array of shape (n, {len(law)}), not {array.shape}."
            )
        return pd.DataFrame(array, columns=law.names).infer_objects()
    runs = with_text_names(x)
    for name in law.names:
        if name not in runs.columns:
            close = nearest_word(name, runs.columns.difference(law.names))
            hint = f" Is it the column {close!r}? If so, rename that." if close else ""
            raise InputError(f"The runs have no column for the input {name!r}.{hint}")
    return runs


def _indexed(frame: pd.DataFrame, law: Inputs | Rows) -> pd.DataFrame:
    keys = key_columns(frame, law.names) if frame.index.name != RUN else []
    return frame.set_index(keys[0]).rename_axis(RUN) if keys else frame


def _results(y: Any, runs: pd.Index, law: Inputs | Rows) -> tuple[pd.DataFrame, bool]:
    if isinstance(y, pd.DataFrame):
        results = _indexed(y, law)
        others = [str(name) not in law.names for name in results.columns]
        return results.loc[:, others] if any(others) else results, False
    if isinstance(y, pd.Series | Mapping):
        return pd.Series(y).to_frame(0), True
    array: Array = np.ma.filled(np.ma.asarray(y, dtype=object), np.nan)
    if array.ndim not in (1, 2) or len(array) != len(runs):
        raise InputError(
            f"There are {len(runs):,} runs, but the results have shape {array.shape}. Put NaN for a failed "
            "run, or give a Series indexed by run."
        )
    return pd.DataFrame(array, index=runs), array.size == len(runs)


def _by_output(columns: Mapping[Hashable, Any], runs: pd.Index, law: Inputs | Rows) -> pd.DataFrame:
    """A dictionary with all the results of each output."""
    return pd.DataFrame({name: _results(column, runs, law)[0].iloc[:, 0] for name, column in columns.items()})


def require_known_runs(results: pd.Index, planned: pd.Index) -> None:
    if planned.has_duplicates:
        raise InputError(
            f"Two runs are labelled {planned[planned.duplicated()][0]}. Give each its own label."
        )
    labels, runs = plain_labels(results), plain_labels(planned)
    if len(strays := labels[~labels.isin(runs)]):
        is_shifted = labels.dtype.kind == runs.dtype.kind == "f" and len(strays) == 1 and runs.min() == 0
        cause = (
            "The runs are numbered from 0, and the results perhaps from 1."
            if is_shifted and labels.min() == 1 and strays[0] == runs.max() + 1
            else "Label each result by its run, and use the design that they were made from."
        )
        raise InputError(
            f"{len(strays):,} of {len(labels):,} results match no run, such as {_shown(strays[0])}. "
            f"The runs go from {_shown(runs[0])} to {_shown(runs[-1])}. {cause}"
        )


def by_label(results: pd.DataFrame, planned: pd.Index) -> pd.DataFrame:
    """One row for each planned run, in their order."""
    require_known_runs(results.index, planned)
    labels, runs = plain_labels(results.index), plain_labels(planned)
    # A run that failed and was made again is listed twice.
    is_whole = results.notna().all(axis=1).to_numpy()
    grouped = results.set_axis(labels)[is_whole | ~labels.isin(labels[is_whole])].groupby(level=0)
    if (differs := (grouped.nunique() > 1).any(axis=1)).any():
        raise InputError(
            f"Run {_shown(differs.idxmax())} has several different results. Keep one row a run, with a "
            "column for each output. To repeat a point, list it again as a new run. If they are from two "
            "designs, give both."
        )
    return grouped.first().reindex(runs)


def _shown(label: object) -> str:
    if pd.isna(label):
        return "one with no label"
    return f"{label:.15g}" if isinstance(label, float) else repr(str(label)[:40])
