"""Take the constants out of a question. They have no share, and must not change how the others' are found."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Model, Players
from ..inputs.joint import Inputs, copulas_of, marginals_of
from ..inputs.marginals import is_constant
from .event import is_formula


@dataclass(frozen=True)
class _WithConstants:
    """A model of the inputs at ``positions``. The others stay as in ``row``."""

    model: Model
    row: Array
    positions: list[int]

    def __call__(self, x: Array) -> ArrayLike:
        columns = np.repeat(self.row[:, None], len(x), axis=1)
        columns[self.positions] = x.T
        return self.model(columns.T)


@dataclass(frozen=True)
class Varying:
    model: Model
    inputs: Inputs
    players: Players
    #: For each of the original players, whether it is among these.
    is_varying: Array
    may_be_random: bool


def constant_players(inputs: Inputs, players: Players) -> Array:
    laws = marginals_of(inputs)
    return np.array([all(is_constant(laws[at]) for at in group) for group in players])


def without_constants(model: Model, inputs: Inputs, players: Players) -> Varying:
    laws = marginals_of(inputs)
    # If all are constant, they stay: only a run can say what the output is stuck at.
    positions = [at for at, law in enumerate(laws) if not is_constant(law)] or list(range(len(laws)))
    groups = [[positions.index(at) for at in group if at in positions] for group in players]
    may_be_random = not is_formula(model)
    if len(positions) < len(laws):
        row = np.array([law.atoms[0] if is_constant(law) else np.nan for law in laws])
        model = _WithConstants(model, row, positions)
        inputs = Inputs({inputs.names[at]: laws[at] for at in positions}, copulas_of(inputs))
    is_varying = np.array([bool(group) for group in groups])
    return Varying(model, inputs, [group for group in groups if group], is_varying, may_be_random)
