"""Conditional pick-freeze on scrambled Sobol' points, for every subset of the players.

One base sample x serves all subsets. For each u, the inputs outside u are drawn again given x_u, always
from the same noise, and val(u) / Var Y is the correlation of the two outputs.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..arrays import Array, Players
from ..estimates import Estimate, ValueTable, jackknife_deviations
from ..games import members
from ..inputs.joint import Inputs, blocks_of
from ..models.runs import Runs
from .designs import Design, power_of_two_within, replicate_plan
from .diagnostics import output_warnings
from .route import Route

MAX_PLAYERS = 14
MIN_POINTS = 32
_POINTS_AT_ONCE = 8192
_RUNS_AT_ONCE = 32_768


def _sample_subsets(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> Estimate:
    subsets = range(1 << len(players))
    points, before_pilot = runs.left // len(subsets), runs.budget // len(subsets)
    table, (mean, variance), outputs = pick_freeze(runs, inputs, players, subsets, points, rng, before_pilot)
    return Estimate.from_table(
        ROUTE.name, "estimated", table, runs.variance(variance), output_warnings(outputs), runs.mean(mean)
    )


def pick_freeze(
    evaluate: Callable[[Array], Array],
    inputs: Inputs,
    players: Players,
    subsets: Sequence[int],
    points: int,
    rng: np.random.Generator,
    before_pilot: int = 0,
) -> tuple[ValueTable, tuple[float, float], Array]:
    """The table, the mean and variance, and some independent outputs, from up to ``points`` runs a subset.

    ``subsets`` are bit masks. The first must be the empty set, and the last the full one.
    ``before_pilot`` is what ``points`` would have been had no runs gone to trying other routes.
    """
    replicates, size = replicate_plan(points, before_pilot)
    # For each subset and replicate: Σ y_u, Σ y_u² and Σ (y_u − y)².
    sums = np.zeros((3, len(subsets), replicates))
    independent: list[Array] = []
    design = Design(2 * len(inputs), replicates, rng)
    piece = min(size, power_of_two_within(_POINTS_AT_ONCE // replicates))
    for _ in range(size // piece):
        base, noise = None, design.draw(piece).reshape(2 * len(inputs), -1)
        for slots, batch in _hybrid_batches(inputs, players, subsets, noise, rng):
            outputs = evaluate(batch).reshape(len(slots), replicates, piece)
            base = outputs[0] if base is None else base
            sums[:, slots] += [outputs.sum(-1), (outputs**2).sum(-1), ((outputs - base) ** 2).sum(-1)]
        if base is not None and len(independent) < 16:
            independent += [base.ravel(), outputs[-1].ravel()]
    totals = sums.sum(axis=-1, keepdims=True)
    values = _shares(totals / (replicates * size))[0]
    deviations = jackknife_deviations(_shares((totals - sums) / ((replicates - 1) * size)))
    mean, square = totals[:2].mean(axis=(1, 2)) / (replicates * size)
    return ValueTable(values, deviations), (float(mean), float(square - mean**2)), np.concatenate(independent)


def _shares(moments: Array) -> Array:
    """Tables (k, subsets) from moments (3, subsets, k).

    The correlation pools both outputs' mean and variance (Janon and others, 2014). That of the empty set
    should be 0; taking it out cancels the noise that small subsets share with it.
    """
    mean, square, gap = moments
    pooled = (square + square[-1]) / 2 - ((mean + mean[-1]) / 2) ** 2
    lost = np.divide(gap, 2 * pooled, out=np.zeros_like(gap), where=pooled > 0)
    values = 1 - lost / np.where(lost[0] > 0, lost[0], 1)
    values[0] = 0
    return np.asarray(values.T)


def _hybrid_batches(
    inputs: Inputs, players: Players, subsets: Sequence[int], noise: Array, rng: np.random.Generator
) -> Iterator[tuple[list[int], Array]]:
    """Places in ``subsets``, from the last to the first, with their points side by side."""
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
    step = max(_RUNS_AT_ONCE // count, 1)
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


ROUTE = Route(
    name="sampling",
    label="pick-freeze sampling",
    account="val(u) was estimated for every subset by conditional pick-freeze on scrambled Sobol' points "
    "(Kucherenko, Tarantola and Annoni 2012).",
    estimate=_sample_subsets,
    least_budget=lambda inputs, players: MIN_POINTS << len(players),
    applies=lambda inputs, players: len(players) <= MAX_PLAYERS,
    scope=f"Sampling every subset takes up to {MAX_PLAYERS} inputs or groups.",
)
