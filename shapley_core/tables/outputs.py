"""The output of a table: a column, or a formula of columns."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..models.formulas import parse_formula
from ..models.formulas.tokens import is_name, plain
from .selection import as_numbers, column_name, is_number

_SIGNS = re.compile(r"[-+*/^()<>=`−×·÷√²³]")
_QUOTED = re.compile("`([^`]*)`")


@dataclass(frozen=True)
class Output:
    """``sources`` are the columns that it is, or is made of."""

    name: str
    values: pd.Series
    sources: tuple[str, ...]


def output_of(frame: pd.DataFrame, wanted: object) -> Output:
    """A column's name wins over a formula. In one, a name with spaces or signs goes between backticks."""
    try:
        name = column_name(frame, wanted)
    except InputError:
        if not _SIGNS.search(str(wanted)):
            raise
        return _computed(frame, str(wanted))
    return Output(name, frame[name], (name,))


def written_in_formula(name: str) -> str:
    return name if is_name(name) else f"`{name}`"


def _computed(frame: pd.DataFrame, text: str) -> Output:
    columns = {plain(name): name for name in frame.columns if is_name(name)}

    def stand_in(quoted: re.Match[str]) -> str:
        """As long as what it replaces, so that a refusal points at the right place."""
        alias = "c_" + re.sub(r"[^A-Za-z0-9]", "_", quoted[1])
        while columns.setdefault(alias, name := column_name(frame, quoted[1])) != name:
            alias += "_"
        return alias

    try:
        written = _QUOTED.sub(stand_in, text)
        formula = parse_formula(written, parse_formula(written, list(columns)).used)
    except InputError as error:
        raise InputError(
            f"{text[:60]!r} is neither a column nor a formula of columns. {error} "
            "Put a name that has spaces or signs between backticks."
        ) from None
    sources = [columns[name] for name in formula.names]
    numbers = [as_numbers(frame[name]) for name in sources]
    if texts := [name for name, column in zip(sources, numbers, strict=True) if not is_number(column)]:
        raise InputError(f"The output's formula uses {texts[0]!r}, which holds text.")
    points = np.array([column.to_numpy(float, na_value=np.nan) for column in numbers]).T
    is_complete = np.isfinite(points := points.reshape(len(frame), len(sources))).all(axis=1)
    values = np.where(is_complete, formula(points), np.nan)
    if len(failed := np.flatnonzero(is_complete & ~np.isfinite(values))):
        at = ", ".join(f"{name} = {x:.6g}" for name, x in zip(sources, points[failed[0]], strict=True))
        raise InputError(
            f"The output's formula is not finite in {len(failed):,} rows, such as row {failed[0] + 1:,} "
            f"under the header, where {at}. Change the formula."
        )
    return Output(text, pd.Series(values, name=text), tuple(sources))
