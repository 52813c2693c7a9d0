"""A column that tells how each run ended: an exit code, a status or a flag."""

import re

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError

_CODE = re.compile(
    r"(exit|return|ret|err|error)(code|status|val|value)|errno|ierr|fail(ed|ure)?flag|runfailed"
)
# In a table of people or of parts, the rest may well be measurements.
_FAILURE = re.compile(
    r"(is|has)?(failed|crashed|diverged|timedout|notconverged|invalid)|err(or)?(message|msg|flag)?|exit|rc"
)
# MATLAB's exit flag is above 0 on success.
_SUCCESS = re.compile(
    r"(is|has|run)?(ok|converged|succeeded|success|finished|completed|valid)(flag)?|exitflag"
)
_STATUS = re.compile(r"(run|job|trial|solver)?(status|state)(code)?|convergence")
_WENT_WELL = r"ok|succe(ss|eded|ssful)|completed?|done|finished|converged|normal|pass(ed)?|optimal|none|0:0"
_WENT_BADLY = (
    r".*(fail|error|crash|abort|cancel|kill|diverg|time.?out|memory).*|pruned|running|pending|waiting"
)
_AS_NUMBERS = dict.fromkeys(["true", ".true.", "t", "yes", "y"], "1")
_AS_NUMBERS |= dict.fromkeys(["false", ".false.", "f", "no", "n"], "0")
_MOST_CODES = 8
_CLEAR_MAJORITY = 0.75


def is_flag(name: str, column: pd.Series, *, is_of_runs: bool) -> bool:
    """By its name, if its cells agree. ``is_of_runs`` says that each row is known to be a program's run."""
    name = _letters(name)
    if not any(pattern.fullmatch(name) for pattern in (_CODE, _FAILURE, _SUCCESS, _STATUS)):
        return False
    words, numbers = _cells(column)
    if _STATUS.fullmatch(name) and words.notna().any():
        is_known = words.dropna().str.fullmatch(f"{_WENT_WELL}|{_WENT_BADLY}|terminated")
        return bool(is_known.any() if is_of_runs else is_known.all())
    is_coded = numbers.nunique() <= _MOST_CODES and (numbers.dropna() % 1 == 0).all()
    return bool(is_coded and (is_of_runs or _CODE.fullmatch(name)))


def has_failed(name: str, column: pd.Series) -> Array:
    """For each row. Under most names, anything but 0, an empty cell or a word such as OK is a failure."""
    letters, (words, numbers) = _letters(name), _cells(column)
    went_well = words.str.fullmatch(_WENT_WELL, na=False)
    if _SUCCESS.fullmatch(letters):
        went_well |= numbers > 0
    elif not _STATUS.fullmatch(letters):
        went_well |= (numbers == 0) | column.isna().to_numpy()
    elif numbers.notna().any():
        went_well |= numbers == _code_of_success(name, numbers)
    elif not went_well.any():  # The program has a word of its own for success.
        went_well = ~words.str.fullmatch(_WENT_BADLY, na=True)
    return np.asarray(~went_well, dtype=bool)


def _code_of_success(name: str, codes: pd.Series) -> float:
    """Solvers disagree on whether it is 0, 1 or 200."""
    shares = codes.value_counts(normalize=True)
    if shares.iloc[0] < _CLEAR_MAJORITY:
        raise InputError(
            f"In {name}, either {shares.index[0]:g} or {shares.index[1]:g} may mean success. Rename it "
            "failed if 0 does, or converged if 1 does. Or say that no column flags the failed runs."
        )
    return float(shares.index[0])


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _cells(column: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Its words and its numbers, each empty where the other is. True and false are numbers."""
    text = pd.Series(column.astype("string").str.strip().str.lower().to_numpy(), dtype="string")
    numbers = pd.to_numeric(text.replace(_AS_NUMBERS), errors="coerce").astype(float)
    return text.where(numbers.isna()), numbers
