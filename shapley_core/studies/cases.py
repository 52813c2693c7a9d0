"""A question for `analyze` that can be remembered and varied: what the app's views work on."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from ..analysis import analyze
from ..arrays import Model, Progress
from ..hosting import workers
from ..inputs.joint import Inputs, blocks_of, marginals_of
from ..models.event import Event
from ..models.formulas import Formula
from ..results import Indices, as_event, has_value_table, value_table

_REMEMBERED_BYTES = 60 * 2**20
# A worker cannot report progress or be stopped, so it gets only what is soon done.
_SHORT_BUDGET = 2**16


@dataclass(frozen=True)
class Case:
    """``key`` stands for the model and the inputs: cases with equal keys must have equal ones."""

    key: Hashable
    model: Model = field(compare=False)
    inputs: Inputs = field(compare=False)
    budget: int | None = None
    seed: int = 0
    groups: tuple[tuple[str, tuple[str, ...]], ...] = ()
    method: str = "auto"

    def solve(self, progress: Progress | None = None) -> Indices:
        """The indices, remembered for the most recent cases."""
        return _remembered(self, progress)

    def solve_afresh(self, progress: Progress | None = None) -> Indices:
        result = analyze(
            self.model,
            self.inputs,
            method=self.method,
            budget=self.budget,
            groups=dict(self.groups),
            rng=self.seed,
            progress=progress,
        )
        return as_event(result, self.model.threshold) if isinstance(self.model, Event) else result

    def ignored(self) -> set[str]:
        """The inputs and groups that the model is known not to read."""
        model = self.model.model if isinstance(self.model, Event) else self.model
        inputs = model.ignored() if isinstance(model, Formula) else set()
        groups = dict(self.groups)
        return (inputs - set(groups)) | {group for group in groups if inputs.issuperset(groups[group])}

    def independent(self) -> "Case":
        """The same model and marginals with no dependence. It is one case whatever the copula was."""
        if len(blocks_of(self.inputs)) == len(self.inputs):
            return self
        key = (self.model, self.inputs.names, marginals_of(self.inputs))
        return replace(self, key=key, inputs=self.inputs.independent())

    def event(self, threshold: float) -> "Case":
        return replace(self, key=(self.key, threshold), model=Event(self.model, threshold))

    def output_quantile(self, probability: float) -> float:
        """A rough quantile of the output, to three significant digits of its spread."""
        with np.errstate(all="ignore"):
            outputs = np.asarray(self.model(self.inputs.sample(4096).to_numpy()), dtype=float)
        low, quantile, high = np.nanquantile(outputs, [0.1, probability, 0.9])
        return round(float(quantile), 2 - int(np.floor(np.log10(high - low or 1))))


def _footprint(result: Indices) -> int:
    """Roughly the bytes that a result and its case keep alive."""
    table = value_table(result) if has_value_table(result) else None
    arrays = [] if table is None else [table.values, table.deviations]
    return 20_000 + 1000 * len(result.names) ** 2 + sum(a.nbytes for a in arrays if a is not None)


@cached(LRUCache(_REMEMBERED_BYTES, getsizeof=_footprint), key=lambda case, progress: case, lock=Lock())
def _remembered(case: Case, progress: Progress | None) -> Indices:
    is_short = 0 < (case.budget or 0) * max(len(case.inputs), 10) <= 10 * _SHORT_BUDGET
    return (workers.run(case.solve_afresh) if is_short else None) or case.solve_afresh(progress)
