"""A program's designs and results, joined into one set of finished runs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import InputError
from ..files.keys import plain_labels
from ..files.run_files import RunFile
from ..inputs.joint import Inputs
from .matching import Finished, by_label, input_columns, matched
from .pairing import Pairing, UnclearDesignError
from .result_columns import ResultColumns
from .rough_fit import fits_far_better

_Tables = Mapping[RunFile, pd.DataFrame]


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
        runs = self._joined(tables, designs, inputs)
        for file, design in designs.items():
            if other := self._better_design(file, tables, designs, inputs):
                raise UnclearDesignError(
                    f"{file.name} was taken to be from {design.name}, but follows the points of "
                    f"{other.name} far better. Leave out any design that was never run."
                )
            if self._seems_shifted(tables[file], design, inputs):
                raise InputError(
                    f"{file.name} seems to number its runs from 1, and {design.name} does so from 0: each "
                    "result follows the run before it far better. Use the design's numbers."
                )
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

    def _joined(self, tables: _Tables, designs: Mapping[RunFile, RunFile], inputs: Inputs) -> pd.DataFrame:
        parts = [table for file, table in tables.items() if file not in designs]
        for design in dict.fromkeys(designs.values()):
            own = pd.concat([tables[file] for file in designs if designs[file] is design])
            parts.append(self._on_design(own, design, inputs))
        return pd.concat(parts, ignore_index=True)

    def _better_design(
        self, file: RunFile, tables: _Tables, designs: dict[RunFile, RunFile], inputs: Inputs
    ) -> RunFile | None:
        """The file is tried on each other design, alone and changing places with the files that are there."""
        for other in (one for one in self.pairing.candidates[file] if one is not designs[file]):
            runs, moved = self._joined(tables, designs, inputs), designs | {file: other}
            swapped = moved | {one: designs[file] for one, design in designs.items() if design is other}
            for pairing in (moved, swapped):
                with suppress(InputError):  # The runs' numbers rule it out.
                    if fits_far_better(self._joined(tables, pairing, inputs), runs, self.inputs):
                        return other
        return None

    def _seems_shifted(self, results: pd.DataFrame, design: RunFile, inputs: Inputs) -> bool:
        labels, planned = plain_labels(results.index), plain_labels(design.table.index)
        if {labels.dtype.kind, planned.dtype.kind} != {"f"} or (labels.min(), planned.min()) != (1, 0):
            return False
        if not (labels - 1).isin(planned).all():
            return False
        as_given, shifted = (self._on_design(results.set_axis(labels - by), design, inputs) for by in (0, 1))
        return fits_far_better(shifted, as_given, self.inputs)

    def _on_design(self, results: pd.DataFrame, design: RunFile, inputs: Inputs) -> pd.DataFrame:
        points = input_columns(design.table, inputs)[list(self.inputs)]
        outputs = by_label(results.drop(columns=list(self.inputs), errors="ignore"), points.index)
        runs = pd.concat([part.reset_index(drop=True) for part in (points, outputs)], axis="columns")
        labels, done = plain_labels(points.index), plain_labels(results.index)
        is_own = np.ones(len(runs), dtype=bool)
        for rival in self.pairing.rivals:
            # An extended design begins with runs that were made under the earlier law. They have not failed.
            is_shared = labels.isin(plain_labels(rival.table.index))
            if rival is not design and not labels[is_shared].isin(done).any():
                is_own &= ~is_shared
        return runs[is_own]
