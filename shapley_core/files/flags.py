"""A column that tells how each run ended: an exit code, a status or a flag."""

import re

import numpy as np
import pandas as pd

from ..arrays import Array

_CODE = re.compile(
    r"(exit|return|ret|err|error)(code|status|flag)|exit|errno|ierr|fail(ed|ure)?flag|runfailed"
)
# In a table of people or of parts, these may well be measurements.
_FAILURE = re.compile(r"(is|has)?(failed|crashed|diverged|timedout)|error|err|error(message|msg)|rc")
_SUCCESS = re.compile(r"(is|has|run)?(ok|converged|succeeded|success|finished|completed|valid)(flag)?")
_STATUS = re.compile(r"(run|job|trial|solver)?(status|state)(code)?")
_WENT_WELL = (
    r"(?i)ok|succe(ss|eded|ssful)|completed?|done|finished|converged|normal|pass(ed)?|optimal|none|0:0"
)
_OF_A_LOG = r"(?i)complete|completed|finished|success|ok|fail(ed)?|error|pruned|running|timeout|killed"
_AS_NUMBERS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_MOST_CODES = 8


def is_flag(name: str, column: pd.Series, *, is_of_runs: bool) -> bool:
    """By its name, if its cells agree. ``is_of_runs`` says that each row is known to be a program's run."""
    name = _letters(name)
    if not any(pattern.fullmatch(name) for pattern in (_CODE, _FAILURE, _SUCCESS, _STATUS)):
        return False
    words, numbers = _cells(column)
    is_coded = numbers.nunique() <= _MOST_CODES and (numbers.dropna() % 1 == 0).all()
    if _CODE.fullmatch(name):
        return bool(is_coded)
    if _STATUS.fullmatch(name) and len(words.dropna()):
        is_logged = words.dropna().str.fullmatch(_OF_A_LOG).all() and words.str.fullmatch(_WENT_WELL).any()
        return bool(words.str.fullmatch(_WENT_WELL).any() if is_of_runs else is_logged)
    return bool(is_of_runs and is_coded)


def has_failed(name: str, column: pd.Series) -> Array:
    """For each row. Under most names, anything but 0, an empty cell or a word such as OK is a failure."""
    name, (words, numbers) = _letters(name), _cells(column)
    if _SUCCESS.fullmatch(name):
        went_well = numbers.fillna(0) != 0
    elif _STATUS.fullmatch(name) and numbers.notna().any():
        went_well = numbers == numbers.mode()[0]  # Solvers disagree on whether success is 0, 1 or 200.
    else:
        went_well = (numbers == 0) | column.isna().to_numpy()
    return np.asarray(~(went_well | words.str.fullmatch(_WENT_WELL, na=False)), dtype=bool)


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _cells(column: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Its words and its numbers, each empty where the other is. True and false are numbers."""
    text = pd.Series(column.astype("string").str.strip().str.lower().to_numpy(), dtype="string")
    numbers = pd.to_numeric(text.replace(_AS_NUMBERS), errors="coerce").astype(float)
    return text.where(numbers.isna()), numbers
