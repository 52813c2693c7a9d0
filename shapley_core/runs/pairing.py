"""Which design each file of results was made from.

Every design numbers its runs alike, so after a change of law one label stands for two points.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pandas as pd

from ..errors import InputError
from ..files.keys import ROW_COUNTER, RUN, plain_labels
from ..files.run_files import RunFile
from ..notation import listing
from .matching import require_known_runs

# Shares of an input's size and spread. A spreadsheet saves fewer digits, and a program may echo fewer still.
_SAVED_ROUNDING, _ECHO_ROUNDING = 1e-4, 0.01
_MOST_PAIRINGS = 4096


class NeedsDesignError(InputError):
    """The results do not say at which inputs they were found."""


class UnclearDesignError(InputError):
    """The results fit more than one design."""


def disagreement(
    table: pd.DataFrame, design: pd.DataFrame, inputs: Collection[str], rounding: float = _SAVED_ROUNDING
) -> tuple[object, str, float, float] | None:
    """The first run to which the two give different inputs: its label, the input and both values."""
    for name in inputs:
        if name in table.columns and name in design.columns:
            planned = (
                pd.to_numeric(design[name], errors="coerce")
                .astype(float)
                .set_axis(plain_labels(design.index))
            )
            wanted = planned[~planned.index.duplicated()].reindex(plain_labels(table.index)).to_numpy()
            given = pd.to_numeric(table[name], errors="coerce").to_numpy(float, na_value=np.nan)
            allowed = rounding * (np.abs(wanted) + np.nan_to_num(planned.std()))
            for row in np.flatnonzero(np.abs(given - wanted) > allowed)[:1]:
                return table.index[row], name, given[row], wanted[row]
    return None


class Pairing:
    def __init__(
        self, designs: Sequence[RunFile], results: Sequence[RunFile], inputs: Collection[str]
    ) -> None:
        self._inputs = inputs
        for design in designs:
            if design.key is None:
                raise InputError(_no_key(design))
        distinct: list[RunFile] = []
        for design in sorted(designs, key=lambda design: -len(design.table)):
            if not any(self._begins(larger, design) for larger in distinct):
                distinct.append(design)
        #: The designs that give some run other inputs than another design does.
        self.rivals = [one for one in distinct if any(self._differ(one, other) for other in distinct)]
        pooled = [one for one in distinct if one not in self.rivals]
        self.designs = [*self.rivals, _pooled(pooled)] if pooled else self.rivals
        #: For each file of results, the designs that it fits. With none, it has its own inputs.
        self.candidates = {file: self._designs_that_fit(file) for file in results}
        if self.designs and not any(self.candidates.values()):
            self._require_fit(results[0], self.designs[0])

    def settled(self, made_from: Mapping[str, str]) -> dict[RunFile, RunFile]:
        """Each file's design. ``made_from`` has what the user has said, by the files' ids.

        Nobody hands in a design that was never run, so each rival must get some results.
        """
        options = {
            file: [one for one in fitting if one.id == made_from.get(file.id)] or fitting
            for file, fitting in self.candidates.items()
            if fitting
        }
        tried = list(islice(product(*options.values()), _MOST_PAIRINGS))
        whole = [pairing for pairing in tried if set(self.rivals) <= set(pairing)]
        if len(tried) == 1 and not whole:
            unused = next(one for one in self.rivals if one not in tried[0])
            rival = next(other for other in self.rivals if self._differ(unused, other))
            raise InputError(
                f"{unused.name} and {rival.name} give the same runs different inputs, and no file of results "
                f"is from {unused.name} alone. Add its results in a file of their own, or leave it out."
            )
        remaining = whole if whole and len(tried) < _MOST_PAIRINGS else tried
        for at, (file, fitting) in enumerate(options.items()):
            if len({pairing[at] for pairing in remaining}) > 1:
                raise UnclearDesignError(
                    f"{listing([one.name for one in fitting])} give the same runs different inputs, and "
                    f"{file.name} could be from either."
                )
        return dict(zip(options, remaining[0], strict=True))

    def _differ(self, first: RunFile, second: RunFile) -> bool:
        return disagreement(first.table, second.table, self._inputs) is not None

    def _begins(self, larger: RunFile, smaller: RunFile) -> bool:
        is_within = plain_labels(smaller.table.index).isin(plain_labels(larger.table.index)).all()
        return bool(is_within) and not self._differ(smaller, larger)

    def _designs_that_fit(self, file: RunFile) -> list[RunFile]:
        fitting, refusals = [], []
        for design in self.designs:
            try:
                self._require_fit(file, design)
            except InputError as refusal:
                refusals.append(refusal)
            else:
                fitting.append(design)
        absent = [name for name in self._inputs if name not in file.table.columns]
        if fitting or not absent:
            return fitting
        if refusals:
            raise InputError(f"{file.name}: {refusals[0]}")
        raise NeedsDesignError(
            f"{file.name} has no column for the input {absent[0]!r}, so the design that it was made "
            f"from is needed too. Its columns are {', '.join(file.table.columns[:12])}."
        )

    def _require_fit(self, file: RunFile, design: RunFile) -> None:
        if file.key is None:
            raise InputError(_no_key(file))
        require_known_runs(file.table.index, design.table.index)
        # Inputs that the results repeat show whether this is their design.
        if found := disagreement(file.table, design.table, self._inputs, _ECHO_ROUNDING):
            run, name, echoed, planned = found
            raise InputError(
                f"Run {run} has {name} = {echoed:.6g} in the results, but {planned:.6g} in the design. "
                "Use the design that they were made from, or none."
            )
        if _may_count_afresh(file, design) and not set(self._inputs) & set(file.table.columns):
            raise InputError(
                f"Its first column only counts its {len(file.table):,} rows, and the design has "
                f"{len(design.table):,} runs, so a lost run would shift all that follow. If these are the "
                f"runs' own numbers, name that column {RUN}."
            )


def _may_count_afresh(file: RunFile, design: RunFile) -> bool:
    labels = plain_labels(file.table.index)
    is_counted = any(np.array_equal(labels, start + np.arange(len(labels))) for start in (0, 1))
    return bool(ROW_COUNTER.fullmatch(file.key or "")) and is_counted and len(labels) < len(design.table)


def _no_key(file: RunFile) -> str:
    return f"{file.name} has no column named {RUN}, run_id or id, which tells whose result each row is."


def _pooled(designs: Sequence[RunFile]) -> RunFile:
    """Designs that agree are one design."""
    table = designs[0].table
    for design in designs[1:]:
        table = pd.concat(
            [table, design.table[~plain_labels(design.table.index).isin(plain_labels(table.index))]]
        )
    return replace(designs[0], table=table)
