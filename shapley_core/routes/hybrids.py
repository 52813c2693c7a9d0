"""Points that keep some players' values, and draw the other inputs again given those."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..arrays import Array, Players
from ..inputs.blocks import Block
from ..inputs.joint import Inputs, blocks_of

# More would no longer fit in the processor's cache.
_RUNS_AT_ONCE = 16_384


def _players_of_members(block: Block, players: Players) -> list[int]:
    player_of = {position: player for player, group in enumerate(players) for position in group}
    return [player_of[position] for position in block.positions]


def hybrid_batches(
    inputs: Inputs,
    players: Players,
    subsets: Sequence[int],
    noise: Array,
    rng: np.random.Generator,
    at_once: int,
) -> Iterator[tuple[Array, Array]]:
    """Places in ``subsets``, the largest subset first, with their points side by side.

    ``noise`` is (2d, n): that of the base points, and then that of the new draws.
    """
    count = noise.shape[1]
    is_kept = np.array([[subset >> player & 1 for player in range(len(players))] for subset in subsets])
    drawers = [
        _drawer(block, is_kept[:, _players_of_members(block, players)], noise, rng)
        for block in blocks_of(inputs)
    ]
    descending = np.argsort(is_kept.sum(axis=1), kind="stable")[::-1]
    step = max(min(at_once, _RUNS_AT_ONCE) // count, 1)
    for slots in np.split(descending, range(step, len(subsets), step)):
        batch = np.empty((len(inputs), len(slots), count))
        for block, drawer in zip(blocks_of(inputs), drawers, strict=True):
            batch[list(block.positions)] = drawer(slots)
        yield slots, batch.reshape(len(inputs), -1)


def _drawer(block: Block, is_kept: Array, noise: Array, rng: np.random.Generator) -> Callable[[Array], Array]:
    """From places among the subsets to the block's values there, (members, places, n)."""
    base, fresh = noise.reshape(2, -1, 1, noise.shape[1])[:, list(block.positions)]
    if block.copula is None:
        new_or_kept = block.values(np.hstack([fresh, base]))
        return lambda slots: new_or_kept[:, is_kept[slots, 0]]
    redraw = block.redrawing(block.scores(base), fresh, rng)

    def drawn(patterns: Array) -> Array:
        sizes, order = patterns.sum(axis=1), np.argsort(-patterns.sum(axis=0), kind="stable")
        if (np.diff(patterns[:, order]) <= 0).all():  # Each begins one and the same order.
            distinct, places = np.unique(sizes, return_inverse=True)
            return np.asarray(redraw(order[None], distinct.tolist())[:, 0, places])
        orders, values = (
            np.argsort(-patterns, kind="stable"),
            np.empty((len(base), len(sizes), noise.shape[1])),
        )
        for kept in set(sizes.tolist()):
            values[:, sizes == kept] = redraw(orders[sizes == kept], [kept])[:, :, 0]
        return values

    # Many subsets keep the same members of a small block, so each of its few cases is drawn once.
    if 1 << len(base) < min(len(is_kept), 64):
        bits = np.arange(len(base))
        table, cases = drawn(np.arange(1 << len(base))[:, None] >> bits & 1), is_kept @ (1 << bits)
        return lambda slots: table[:, cases[slots]]
    return lambda slots: drawn(is_kept[slots])


def walk_points(
    inputs: Inputs, players: Players, arrivals: Array, noise: Array, rng: np.random.Generator
) -> Array:
    """Points (d, orderings, players, n) that keep the first 1, 2, ... players to arrive.

    ``arrivals`` has each player's place in each ordering, and ``noise`` is (2, d, orderings, n). Only the
    block that gains a member changes at a step, so it is drawn once for each member that it has.
    """
    steps, walks = np.arange(1, len(players) + 1), np.arange(len(arrivals))
    points = np.empty((len(inputs), len(walks), len(steps), noise.shape[-1]))
    for block in blocks_of(inputs):
        rows, joins = list(block.positions), arrivals[:, _players_of_members(block, players)]
        redraw = block.redrawing(block.scores(noise[0, rows]), noise[1, rows], rng)
        kept = (joins[:, None] < steps[:, None]).sum(axis=-1)
        states = redraw(np.argsort(joins, kind="stable"), range(kept.min(), len(rows) + 1))
        for position, member_states in zip(rows, states, strict=True):
            points[position] = member_states[walks[:, None], kept - kept.min()]
    return points
