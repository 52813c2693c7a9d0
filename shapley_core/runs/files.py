"""The design as a file, and the table of results that comes back."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from ..errors import InputError
from ..files.cells import typed_columns
from ..files.tables import read_table
from ..inputs.joint import Inputs
from ..tables.selection import column_name, describe_left_out, is_number, unfit_columns
from .designs import RUN, design
from .matching import Finished, matched, plain_labels
from .rows import input_numbers

_RUN_NAME = re.compile(r"(?i)\W*run([\s_.-]?(id|no|nr|number))?\W*")
_STARTS_AS_NUMBER, _FORTRAN_EXPONENT = r"[-+−]?[.,]?\d", r"^([-+\d.]+)[dD]([-+]?\d+)$"
# A program may echo its inputs to fewer digits. This is a share of an input's size, and of its spread.
_ECHO_ROUNDING = 0.01


class NeedsDesignError(InputError):
    """The results do not say at which inputs they were found."""


def design_text(inputs: Inputs, runs: int, seed: int) -> str:
    """CSV at full precision. A whole number has no point, as the program may want an integer."""
    if RUN in inputs.names:
        raise InputError(f"An input is named {RUN}, as the design's first column is. Rename the input.")
    table = design(inputs, runs, rng=seed)
    return str(table.to_csv(lineterminator="\n", float_format=lambda x: repr(float(x)).removesuffix(".0")))


def read_runs(file: Path | IO[bytes], sheet: str | None = None, decimal: str | None = None) -> pd.DataFrame:
    """`read_table`, for files that have words where a run failed, or Fortran's exponents."""
    table = read_table(file, sheet=sheet, decimal=decimal)
    notes = list(table.attrs.get("reading_notes", ()))
    cells, words = {}, []
    for name, column in table.select_dtypes(["object", "string"]).items():
        filled = column.dropna().astype(str)
        is_word = ~filled.str.match(_STARTS_AS_NUMBER)
        if not is_word.all():
            cells[name] = filled[~is_word].str.replace(_FORTRAN_EXPONENT, r"\1e\2", regex=True)
            words += list(filled[is_word][:1])
    if cells:
        typed, more = typed_columns(
            pd.DataFrame(cells).reindex(table.index), None, decimal, lambda done: None
        )
        table[typed.columns] = typed
        notes += [
            *more,
            *(f"Words among numbers, such as {word[:40]!r}, count as empty." for word in words[:1]),
        ]
    table.attrs["reading_notes"] = tuple(dict.fromkeys(notes))
    return table.dropna(how="all").reset_index(drop=True)  # A row of units is now empty.


def finished_in(
    results: pd.DataFrame, plan: pd.DataFrame | None, inputs: Inputs, outputs: Sequence[str] = ()
) -> Finished:
    """Both tables come from `read_runs`. By default each column of numbers but the inputs is an output."""
    notes = list(results.attrs.get("reading_notes", ()))
    results = _by_run(results, inputs)
    if plan is not None:
        if (plan := _by_run(plan, inputs)).index.name != RUN or results.index.name != RUN:
            which = "design has" if plan.index.name != RUN else "results have"
            raise InputError(f"The {which} no column named {RUN}, which tells whose result each row is.")
    elif absent := [name for name in inputs.names if name not in results.columns]:
        raise NeedsDesignError(
            f"The results have no column for the input {absent[0]!r}, so the design that they were made "
            f"from is needed too. Their columns are {', '.join(map(str, results.columns[:12]))}."
        )
    chosen = list(dict.fromkeys(column_name(results, name) for name in outputs))
    if named := [name for name in chosen if name in inputs.names]:
        raise InputError(f"{named[0]!r} is an input, so it cannot be an output too.")
    for name in chosen:
        if not is_number(column := results[name]) and len(odd := _unread(column)):
            raise InputError(f"The output {name!r} must hold numbers, but it has {str(odd.iloc[0])[:40]!r}.")
    if not chosen:
        chosen, left_out = _likely_outputs(results.drop(columns=list(inputs.names), errors="ignore"))
        notes += [describe_left_out(left_out)] * bool(left_out)
    if plan is None:
        finished = matched(results, results[chosen], inputs)
    else:
        finished = matched(plan, results[chosen], inputs)
        _require_agreement(results, plan, inputs)
    return replace(finished, notes=[*finished.notes, *notes])


def finished_among(tables: Sequence[pd.DataFrame], inputs: Inputs) -> Finished:
    """For files in any order. A design has only the inputs, and the others are joined as the results."""
    tables = [_by_run(table, inputs) for table in tables]
    plans = [table for table in tables if set(table.columns) == set(inputs.names)]
    if not (parts := [table for table in tables if set(table.columns) != set(inputs.names)]):
        raise InputError("This is the design. Add the results: a column named run, and one for each output.")
    if len({(part.index.name, frozenset(part.columns)) for part in parts}) > 1:
        listed = "; ".join(", ".join(part.columns[:8]) for part in parts[:3])
        raise InputError(
            f"The files have different columns: {listed}. A design has just the inputs, "
            f"{', '.join(inputs.names[:8])}, and all files of results need the same columns."
        )
    results = pd.concat(parts, ignore_index=parts[0].index.name is None)
    notes = (note for part in parts for note in part.attrs.get("reading_notes", ()))
    results.attrs["reading_notes"] = tuple(dict.fromkeys(notes))
    # A larger design begins with the smaller one.
    return finished_in(results, max(plans, key=len, default=None), inputs)


def _by_run(table: pd.DataFrame, inputs: Inputs) -> pd.DataFrame:
    """With the runs' labels as its index, and with the inputs named in their own case."""
    for name in inputs.names:
        alike = [other for other in table.columns if other.casefold() == name.casefold()]
        if len(alike) == 1 and alike[0] not in inputs.names:
            table = table.rename(columns={alike[0]: name})
    named = [name for name in table.columns if _RUN_NAME.fullmatch(name) and name not in inputs.names]
    if not named:
        return table
    return table.set_index(RUN if RUN in named else named[0]).rename_axis(RUN)


def _unread(column: pd.Series) -> pd.Series:
    return column[pd.to_numeric(column, errors="coerce").isna() & column.notna()]


def _likely_outputs(table: pd.DataFrame) -> tuple[list[str], dict[str, str]]:
    reasons = {name: "not numbers" for name, column in table.items() if not is_number(column)}
    # Most runs may be unfinished.
    reasons |= {name: why for name, why in unfit_columns(table).items() if why != "mostly empty"}
    if not (chosen := [name for name in table.columns if name not in reasons]):
        seen = f" {describe_left_out(reasons)}" * bool(reasons)
        raise InputError(f"The results have no column of numbers beside the inputs. Add one an output.{seen}")
    return chosen, reasons


def _require_agreement(results: pd.DataFrame, plan: pd.DataFrame, inputs: Inputs) -> None:
    """Inputs that the results repeat show whether this is their design."""
    for name in (name for name in inputs.names if name in results.columns):
        planned = pd.Series(input_numbers(name, plan[name]), plain_labels(plan.index))
        echoed = pd.to_numeric(results[name], errors="coerce").to_numpy(float, na_value=np.nan)
        wanted = planned[~planned.index.duplicated()].reindex(plain_labels(results.index)).to_numpy()
        allowed = _ECHO_ROUNDING * (np.abs(wanted) + planned.std())
        for row in np.flatnonzero(np.abs(echoed - wanted) > allowed)[:1]:
            raise InputError(
                f"Run {results.index[row]} has {name} = {echoed[row]:.6g} in the results, but "
                f"{wanted[row]:.6g} in the design. Use the design that they were made from, or none."
            )
