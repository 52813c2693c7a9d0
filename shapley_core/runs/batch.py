"""A program's designs and results, joined into one set of finished runs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd

from ..errors import InputError
from ..files.keys import plain_labels
from ..files.run_files import RunFile
from ..inputs.joint import Inputs
from .matching import Finished, by_label, input_columns, matched
from .pairing import Pairing
from .result_columns import ResultColumns


class Batch:
    def __init__(self, designs: Sequence[RunFile], results: Sequence[RunFile], inputs: Sequence[str]) -> None:
        self.inputs = inputs
        self.designs = [file.for_inputs(inputs) for file in designs]
        self.results = [file.for_inputs(inputs) for file in results]

    @classmethod
    def of_any(cls, files: Sequence[RunFile], inputs: Sequence[str]) -> "Batch":
        """For files in any order. A design has all the inputs, and no output."""

        def is_design(file: RunFile) -> bool:
            file = file.for_inputs(inputs)
            return set(inputs) <= set(file.table.columns) and not ResultColumns([file], inputs).usual_outputs

        designs = list(filter(is_design, files))
        return cls(designs, [file for file in files if file not in designs], inputs)

    @cached_property
    def columns(self) -> ResultColumns:
        if not self.results:
            raise InputError(
                "This is the design. Add the results: a column named run, and one for each output."
            )
        return ResultColumns(self.results, self.inputs)

    @cached_property
    def pairing(self) -> Pairing:
        return Pairing(self.designs, self.results, self.inputs)

    def finished(
        self, inputs: Inputs, outputs: Sequence[str] = (), flag: str = "", made_from: Mapping[str, str] = {}
    ) -> Finished:
        """``flag`` is the column that marks failed runs, and ``made_from`` is as for `Pairing.settled`."""
        columns, designs = self.columns, self.pairing.settled(made_from)
        reading = columns.reading(outputs, flag)
        tables = {file: columns.results_in(file, reading) for file in self.results}
        parts = [table for file, table in tables.items() if file not in designs]
        for design in dict.fromkeys(designs.values()):
            own = pd.concat([tables[file] for file in designs if designs[file] is design])
            parts.append(
                self._on_design(own.drop(columns=list(self.inputs), errors="ignore"), design, inputs)
            )
        runs = pd.concat(parts, ignore_index=True)
        finished = matched(runs, runs.drop(columns=list(self.inputs)), inputs)
        notes = [
            *finished.notes,
            *(note for file in self.results for note in file.notes),
            *columns.notes(reading),
        ]
        if self.pairing.rivals:
            pairs = ", ".join(f"{file.name} with {design.name}" for file, design in designs.items())
            notes.append(f"The designs differ, so each file of results was joined with its own: {pairs}.")
        return replace(finished, notes=list(dict.fromkeys(notes)))

    def _on_design(self, results: pd.DataFrame, design: RunFile, inputs: Inputs) -> pd.DataFrame:
        points = input_columns(design.table, inputs)[list(self.inputs)]
        labels, done = plain_labels(points.index), plain_labels(results.index)
        for rival in self.pairing.rivals:
            # An extended design begins with runs that were made under the earlier law. They have not failed.
            is_shared = labels.isin(plain_labels(rival.table.index))
            if rival is not design and not labels[is_shared].isin(done).any():
                points, labels = points[~is_shared], labels[~is_shared]
        joined = [points, by_label(results, points.index)]
        return pd.concat([part.reset_index(drop=True) for part in joined], axis="columns")
