"""Columns that a tool writes about its own work, beside the settings and the results."""

import re

import numpy as np
import pandas as pd
from pandas.api import types

from ..files.flags import is_flag

TIMING, ENDING, _START = "a timing", "how the run ended", "when it ran"
NO_SETTING = "no setting of the search"
# By the column's name, in lower case and with underscores between its words.
_REASONS = {
    r"(mean_|std_)?(fit|score|train|training)_(time|duration)|(total_)?(elapsed|runtime|walltime|cputime)(?!_(days|years))(_.*)?"
    r"|(run|wall|wall_clock|cpu|exec|execution|compute|solve|solver)_(time|seconds|secs|s|ms)(_.*)?"
    r"|seconds|secs|time_(taken|elapsed|total|this_iter)(_.*)?": TIMING,
    r"(split|fold)_?\d+(_.*)?|cv_?\d+_score"
    r"|(.*_)?(score|auc|accuracy|loss|rmse)_(split|fold)_?\d+": "one fold's score",
    r"(rank|std)_(test|train)_.*": "a summary of the folds",
    r"job_?id|host_?name": "where it ran",
}
_MOMENT = r"(start|end|finish|complete|submit)(e?d|ted)?"
_STARTS = re.compile(
    rf"((date)?time|run|job)_{_MOMENT}(_.*)?"
    rf"|{_MOMENT}_?(time|at|ts|timestamp)(_utc)?|started|finished"
)
_SAMPLER = re.compile(r"\w+__|\.(chain|iteration|draw)")
_OF_STAN = ("chain", "draw", "iter", "iteration")
# scikit-learn, Optuna, MLflow and Ray Tune mark their settings, and have these columns too.
SETTING = re.compile(r"(params?|config)[_./:].+")
_OF_A_SEARCH = re.compile(r"(mean|split0|rank)_test_.+|datetime_start|metrics\..+|trial_id|user_attrs_.+")
_OF_OPTUNA = {"number", "value", "state"}
_SECONDS_TO_2001 = 1e9


def bookkeeping_columns(frame: pd.DataFrame) -> dict[str, str]:
    """Each with what it is."""
    names = list(frame.columns)
    is_search = any(map(SETTING.fullmatch, names)) and (
        any(map(_OF_A_SEARCH.fullmatch, names)) or _OF_OPTUNA.issubset(names)
    )
    is_sampled = any(map(_SAMPLER.fullmatch, names))
    reasons = {}
    for name in names:
        if is_search and SETTING.fullmatch(name):
            continue
        if _SAMPLER.fullmatch(name) or (is_sampled and name in _OF_STAN):
            reasons[name] = "the sampler's own record"
        elif reason := _what_it_records(name, frame[name]):
            reasons[name] = reason
        elif is_search:
            reasons[name] = NO_SETTING
    # In most tables a duration is a measurement. Beside a run's exit code or start, it is the run's.
    if {ENDING, _START} & set(reasons.values()):
        for name in names:
            if re.fullmatch(r"(?i)duration(\W.*|_.*)?|timestamp", name):
                reasons[name] = TIMING
    return reasons


def _what_it_records(name: str, column: pd.Series) -> str | None:
    words = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()
    if is_flag(name, column, is_of_runs=False):
        return ENDING
    if _STARTS.fullmatch(words) and _holds_moments(column):
        return _START
    reason = next((reason for pattern, reason in _REASONS.items() if re.fullmatch(pattern, words)), None)
    return None if reason == TIMING and _was_laid_out(column) else reason


def _was_laid_out(column: pd.Series) -> bool:
    """The times of an experiment come equally often, and in even steps or many times. Timings do not."""
    counts = column.value_counts().sort_index()
    if len(counts) < 2 or counts.nunique() > 1 or not types.is_numeric_dtype(column):
        return False
    steps = np.diff(counts.index.to_numpy(dtype=float))
    return bool(counts.iloc[0] > 2 or np.allclose(steps, steps[0]))


def _holds_moments(column: pd.Series) -> bool:
    """Dates with a time of day, or the count of seconds that a clock gives."""
    if types.is_datetime64_any_dtype(column):
        return bool((column.dropna() != column.dropna().dt.normalize()).any())
    return bool(types.is_numeric_dtype(column) and column.astype(float).min() > _SECONDS_TO_2001)
