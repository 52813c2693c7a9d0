"""What each input of a study costs to fix, and which can be fixed together."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Progress
from ..freezing import Freezing, costs_of, fixed_values
from ..inputs.groups import players_of
from ..models.event import Event
from ..runs.emulated import draws_of
from ..runs.measured import OnArrays
from ..runs.rows import Rows
from ..tables.methods.stages import stage
from .study import Study

#: A share of the variance that is little to lose.
TOLERATED = 0.01
# For all the sets of one pass. An event is met in few runs, so it takes more.
_RUNS, _EMULATOR_RUNS, _EVENT_FACTOR, _LEAST_POINTS = 2**17, 2**15, 8, 1024
_MOST_NESTED = 12
# A fitted law is tried again as other rows might have given it.
_FIT_FACTOR = 8


@dataclass(frozen=True)
class Advice:
    """``spare`` names the cheapest players whose joint ``cost`` is surely under `TOLERATED`."""

    each: Freezing
    spare: tuple[str, ...]
    cost: float


def advice(study: Study, progress: Progress = lambda done: None) -> Advice:
    """Costs do not add up, so the cheap players are tried together, the cheapest first."""
    players = players_of(tuple(study.laws), study.groups)
    each = _costs(study, players, stage(progress, 0, 0.6))
    highs = each.costs + each.margins
    cheap = [each.names[at] for at in np.argsort(highs, kind="stable") if highs[at] < TOLERATED]
    if len(cheap) < 2:
        return Advice(each, tuple(cheap), float(each.costs[each.names.index(cheap[0])]) if cheap else 0)
    sizes = np.unique(np.linspace(1, len(cheap), _MOST_NESTED).round().astype(int))
    nested = {str(size): [at for name in cheap[:size] for at in players[name]] for size in sizes}
    together = _costs(study, nested, stage(progress, 0.6, 1))
    best = max(np.flatnonzero(together.costs + together.margins < TOLERATED), default=0)
    spare = tuple(name for name in each.names if name in cheap[: sizes[best]])
    return Advice(each, spare, float(together.costs[best]))


def _costs(study: Study, sets: dict[str, list[int]], progress: Progress) -> Freezing:
    inputs, emulated = study.inputs(), study.emulated
    model = study.model() if study.threshold is None else Event(study.model(), study.threshold)
    budget = _EMULATOR_RUNS if emulated else _RUNS * (1 if study.threshold is None else _EVENT_FACTOR)
    budget, values = max(budget, (len(sets) + 3) * _LEAST_POINTS), fixed_values(inputs)
    random = np.random.default_rng(study.seed)
    if study.on_rows:
        return costs_of(
            OnArrays(model), rows := Rows(study.rows()), sets, rows.middles(), budget, random, progress
        )
    found = costs_of(
        model, inputs, sets, values, budget * (_FIT_FACTOR if study.fit else 1), random, progress
    )
    if emulated is None:
        return found
    # A cost is the squared length of a difference of two predictions, and each may be off by the fit's error.
    draws, errors = draws_of(inputs), []
    on_law = emulated.error_at(draws, draws, study.threshold)
    for positions in sets.values():
        progress(1)
        frozen = draws.copy()
        frozen[positions] = values[positions, None]
        errors.append(np.sqrt(on_law + emulated.error_at(frozen, draws, study.threshold)))
    margins = found.margins + (np.sqrt(found.costs) + errors) ** 2 - found.costs
    doubts = (*emulated.doubts_at(draws), *found.warnings)
    return replace(found, margins=margins, runs=emulated.runs, warnings=doubts)
