"""A study with several outputs: the lines of its formula, or what its program wrote."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Progress
from ..errors import InputError
from ..files.long_format import TIME
from ..inputs.groups import players_of
from ..inputs.joint import Inputs
from ..models.runs import CONSTANT_OUTPUT
from ..results.indices import Indices
from ..results.outputs import OutputIndices, checked_outputs, results_of
from ..runs.emulated import EmulatedRuns
from ..runs.fitting import emulate
from ..runs.matching import Finished
from ..tables.methods.stages import stage
from .answers import answer
from .study import Study

_TIME_NAME = re.compile(rf"(?i)(?:(?:{TIME})[\s_=]*|.+ at .+ )?(?P<time>-?\d+(?:\.\d+)?(?:e[-+]\d+)?)")


def each_line(study: Study, lines: Sequence[str], progress: Progress | None = None) -> OutputIndices:
    """Each is a study of its own, as a formula's runs are free and one line may have a closed form."""
    _require_no_event(study, lines)
    study.parsed().giving(checked_outputs(lines))
    outcomes: list[Indices | InputError] = []
    for at, line in enumerate(lines):
        part = stage(progress or (lambda done: None), at / len(lines), (at + 1) / len(lines))
        try:
            outcomes.append(answer(replace(study, output=line), part))
        except InputError as error:
            outcomes.append(error)
            if CONSTANT_OUTPUT not in str(error):
                raise InputError(f"Output {line}: {error}") from None
    results = results_of(list(players_of(tuple(study.laws), study.groups)), outcomes)
    return OutputIndices(dict(zip(lines, results, strict=True)))


@dataclass(frozen=True, eq=False)
class Program:
    """A program's inputs and outputs by name, and its runs."""

    inputs: tuple[str, ...]
    outputs: list[str]
    emulated: EmulatedRuns

    @classmethod
    def fitted(cls, finished: Finished, inputs: Inputs, progress: Progress | None = None) -> "Program":
        emulated = emulate(finished, inputs, progress or (lambda done: None))
        return cls(inputs.names, list(map(str, finished.names or ["y"])), emulated)

    @property
    def footprint(self) -> int:
        """Roughly its bytes."""
        return 100_000 + 3 * (self.emulated.emulator.points.nbytes + self.emulated.emulator.outputs.nbytes)

    @property
    def usual_output(self) -> str:
        """The last that varies."""
        return self.outputs[int(np.flatnonzero(self.emulated.moving)[-1])]

    def standing_in(self, study: Study, output: str) -> Study:
        """The study, answered by the emulator of one output. Its laws need not be those of the design."""
        if not self.emulated.moving[at := self.outputs.index(output)]:
            raise InputError(f"{CONSTANT_OUTPUT} Choose another than {output}.")
        return replace(self._ordered(study), output=output, emulated=self.emulated.only(at))

    def each_output(self, study: Study, progress: Progress | None = None) -> OutputIndices:
        _require_no_event(study, self.outputs)
        inputs = self._ordered(study).inputs()
        players = players_of(inputs.names, study.groups)
        random = np.random.default_rng(study.seed)
        results = results_of(
            list(players), self.emulated.outcomes(inputs, list(players.values()), random, progress)
        )
        return OutputIndices(dict(zip(_as_times(self.outputs), results, strict=True)))

    def _ordered(self, study: Study) -> Study:
        return replace(study, laws={name: study.laws[name] for name in self.inputs})


def _require_no_event(study: Study, outputs: Sequence[str]) -> None:
    if study.threshold is not None:
        raise InputError(
            f"A threshold belongs to one output. Name that output, such as {outputs[-1]}, or remove it."
        )


def _as_times(names: list[str]) -> list[Hashable]:
    """Columns such as day1, day2, … are one output over time."""
    found = [match for name in names if (match := _TIME_NAME.fullmatch(name))]
    times = [float(match["time"]) for match in found]
    is_series = len({match[0].removesuffix(match["time"]) for match in found}) == 1
    if not is_series or not 1 < len(set(times)) == len(names):
        return list(names)
    return [int(time) if time.is_integer() else time for time in times]
