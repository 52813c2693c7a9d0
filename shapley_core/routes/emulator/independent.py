"""val(u) of a tensor train of independent inputs, with no sampling.

Averaging an input out replaces its matrix by the mean (Ballester-Ripoll, Paredes and Pajarola 2019).
"""

from itertools import pairwise

import numpy as np

from ...arrays import Array, Players
from ...estimates import Estimate, ValueTable
from ...inputs.joint import Inputs, blocks_of, marginals_of
from ...models.emulator.train import Train, can_compress, node_weights

_MAX_PLAYERS = 16


def applies(inputs: Inputs, players: Players) -> bool:
    is_independent = len(blocks_of(inputs)) == len(inputs)
    return is_independent and len(players) <= _MAX_PLAYERS and can_compress(marginals_of(inputs))


def estimate(train: Train, players: Players, method: str) -> Estimate:
    """The train has the inputs in the order of the players."""
    known, unknown = [], []
    for law, core in zip(train.laws, train.cores, strict=True):
        known.append(np.sqrt(node_weights(law))[:, None, None] * core)
        unknown.append(np.tensordot(node_weights(law), core, 1)[None])
    groups = [slice(*ends) for ends in pairwise(np.cumsum([0, *map(len, players)]))]
    # E (E[Y | x_u])² for every subset, from the first half of the players and the second meeting midway.
    left = right = np.ones((1, 1, 1))
    for group in groups[: len(groups) // 2]:
        left = np.vstack([_carried(left, cores[group]) for cores in (unknown, known)])
    for group in groups[len(groups) // 2 :][::-1]:
        both = [_carried(right, [core.mT for core in cores[group][::-1]]) for cores in (unknown, known)]
        right = np.stack(both, axis=1).reshape(-1, *both[0].shape[1:])
    squares = (right.reshape(len(right), -1) @ left.reshape(len(left), -1).T).ravel()
    variance, mean = (
        squares[-1] - squares[0],
        np.linalg.multi_dot([np.eye(1), *(core[0] for core in unknown)]),
    )
    table = ValueTable((squares - squares[0]) / variance, slack=train.lost + 1e-7)
    return Estimate.from_table(method, "estimated", table, variance, mean=train.offset + mean.item())


def _carried(states: Array, cores: list[Array]) -> Array:
    """S -> Σ_p C_pᵀ S C_p for each core in turn, on a stack of matrices S."""
    for core in cores:
        states = np.tensordot(states, np.tensordot(core, core, axes=(0, 0)), axes=((1, 2), (0, 2)))
    return states
