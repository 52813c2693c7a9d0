"""What the columns of a program's results are: outputs, a flag of failure, time, or bookkeeping."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api import types

from ..arrays import Array
from ..errors import InputError
from ..files.flags import has_failed, is_flag
from ..files.long_format import axis_of, widened
from ..files.run_files import RunFile
from ..tables.bookkeeping import ENDING, TIMING
from ..tables.selection import (
    MOSTLY_EMPTY,
    as_numbers,
    column_name,
    describe_left_out,
    is_number,
    unfit_columns,
)

#: In place of a column's name: no column flags the failed runs.
NO_FLAG = "none"


@dataclass(frozen=True)
class Reading:
    """``outputs`` are columns. Of one that runs over time, ``times`` may name the only times wanted."""

    outputs: list[str]
    flags: list[str]
    times: list[str]


class ResultColumns:
    def __init__(self, files: Sequence[RunFile], inputs: Collection[str]) -> None:
        self._inputs, self._axes = inputs, {file: axis_of(file.table, inputs) for file in files}
        table = pd.concat([file.table for file in files], ignore_index=True)
        self._table = table = table.drop(columns=[*inputs, *self._axes.values()], errors="ignore")
        self.names: list[str] = list(table.columns)
        self.flags = [name for name, column in table.items() if is_flag(name, column, is_of_runs=True)]
        self.numeric = [name for name, column in table.items() if is_number(column) or _is_duration(column)]
        self.reasons = {name: "not numbers" for name in self.names if name not in self.numeric}
        if self.names:
            # Most runs may be unfinished.
            self.reasons |= {name: why for name, why in unfit_columns(table).items() if why != MOSTLY_EMPTY}
        self.reasons |= {name: TIMING for name, column in table.items() if _is_duration(column)}
        self.reasons |= dict.fromkeys(self.flags, ENDING)

    @property
    def usual_outputs(self) -> list[str]:
        """With nothing else, it is the run's time or its failure that is being studied."""
        for reason in (None, TIMING, ENDING):
            if names := [name for name in self.numeric if self.reasons.get(name) == reason]:
                return names
        return []

    def reading(self, outputs: Sequence[str], flag: str) -> Reading:
        """What is not given is the usual."""
        chosen, times = [], []
        for name in outputs:
            if name in self._inputs:
                raise InputError(f"{name!r} is an input, so it cannot be an output too.")
            series = [
                one
                for one in self.names
                for axis in self._axes.values()
                if name.startswith(f"{one} at {axis} ")
            ]
            if series and name not in self.names:
                times.append(name)
            chosen.append(series[0] if name in times else self._output(name))
        if not (chosen := list(dict.fromkeys(chosen)) or self.usual_outputs):
            advice = "The results have no column of numbers beside the inputs. Add one an output."
            raise InputError(f"{advice} {describe_left_out(self.reasons)}" if self.reasons else advice)
        if not flag:
            return Reading(chosen, [name for name in self.flags if name not in chosen], times)
        if flag == NO_FLAG:
            return Reading(chosen, [], times)
        flag = column_name(self._table, flag)
        if not (chosen := [name for name in chosen if name != flag]):
            raise InputError(f"{flag!r} cannot be both the output and the flag of failed runs.")
        return Reading(chosen, [flag], times)

    def notes(self, reading: Reading) -> list[str]:
        notes = [
            f"The results have a row for each {axis}, so they are read as an output over it."
            for axis in self._axes.values()
            if axis
        ]
        for flag in reading.flags:
            if count := sum(int(rows.sum()) for rows in self._failed_rows(flag).values()):
                notes.append(f"Rows that {flag} marks as failed: {count:,}. Their results were not used.")
        left_out = {name: why for name, why in self.reasons.items() if name not in reading.outputs}
        return [*notes, describe_left_out(left_out)] if left_out else notes

    def results_in(self, file: RunFile, reading: Reading) -> pd.DataFrame:
        """One row a run: any inputs that the file has, and its outputs, which are empty where it failed."""
        table = file.table.copy()
        is_failed = np.zeros(len(table), dtype=bool)
        for flag in reading.flags:
            is_failed |= self._failed_rows(flag).get(file, False)
        for name in reading.outputs:
            if name not in table.columns:
                raise InputError(
                    f"{file.name} has no column {name!r}, as the other results have. If it is a design, it "
                    f"should have just the inputs, {', '.join(list(self._inputs)[:8])}."
                )
            table[name] = as_numbers(table[name]).mask(is_failed).to_numpy()
        if not (axis := self._axes[file]):
            return table[[name for name in (*self._inputs, *reading.outputs) if name in table.columns]]
        table = widened(table, axis, reading.outputs, self._inputs)
        wanted = [column_name(table, name) for name in reading.times]
        return table[
            [
                name
                for name in table.columns
                if not wanted or name in (*wanted, *self._inputs, *reading.outputs)
            ]
        ]

    def _failed_rows(self, flag: str) -> dict[RunFile, Array]:
        """All files are read together, as one may hold only failures."""
        files = [file for file in self._axes if flag in file.table.columns]
        is_failed = has_failed(flag, pd.concat([file.table[flag] for file in files]))
        if is_failed.all():
            raise InputError(
                f"Every run has failed, by the column {flag}. If it means something else, say that no column "
                "flags the failed runs: in the menu, or by --failed none."
            )
        ends = np.cumsum([len(file.table) for file in files])
        return dict(zip(files, np.split(is_failed, ends[:-1]), strict=True))

    def _output(self, wanted: str) -> str:
        column = self._table[name := column_name(self._table, wanted)]
        odd = column[pd.to_numeric(column, errors="coerce").isna() & column.notna()]
        if name not in self.numeric and len(odd):
            raise InputError(f"The output {name!r} must hold numbers, but it has {str(odd.iloc[0])[:40]!r}.")
        return name


def _is_duration(column: pd.Series) -> bool:
    return bool(types.is_timedelta64_dtype(column))
