"""Points that keep some players' values, and draw the other inputs again given those."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array, Players
from ..games import members
from ..inputs.joint import Inputs, blocks_of

_RUNS_AT_ONCE = 32_768


def hybrid_batches(
    inputs: Inputs,
    players: Players,
    subsets: Sequence[int],
    noise: Array,
    rng: np.random.Generator,
    at_once: int,
) -> Iterator[tuple[list[int], Array]]:
    """Places in ``subsets``, from the last to the first, with their points side by side.

    ``noise`` is (2d, n): that of the base points, and then that of the new draws.
    """
    blocks, count = blocks_of(inputs), noise.shape[1]
    player_of = {position: player for player, group in enumerate(players) for position in group}
    scores = [block.scores(noise[list(block.positions)]) for block in blocks]
    fresh = [noise[len(inputs) :][list(block.positions)] for block in blocks]
    # Many subsets freeze the same members of a small block, so each of its few cases is drawn once.
    tables = {
        index: block.redraw(
            scores[index],
            fresh[index],
            [tuple(members(mask)) for mask in range(1 << len(block.positions))],
            rng,
        )
        for index, block in enumerate(blocks)
        if 1 << len(block.positions) < min(len(subsets), 64)
    }
    descending = list(range(len(subsets)))[::-1]
    step = max(min(at_once, _RUNS_AT_ONCE) // count, 1)
    is_frozen = np.array([[subset >> player & 1 for player in range(len(players))] for subset in subsets])
    for start in range(0, len(descending), step):
        slots = descending[start : start + step]
        batch = np.empty((len(inputs), len(slots), count))
        for index, block in enumerate(blocks):
            flags = is_frozen[np.ix_(slots, [player_of[position] for position in block.positions])]
            if index in tables:
                values = tables[index][:, flags @ (1 << np.arange(flags.shape[1]))]
            else:
                values = block.redraw(
                    scores[index], fresh[index], [tuple(np.flatnonzero(row)) for row in flags], rng
                )
            batch[list(block.positions)] = values
        yield slots, batch.reshape(len(inputs), -1)
