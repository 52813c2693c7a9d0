"""Random orderings of the players (after Song, Nelson and Staum 2016), for when 2**d subsets are too many.

Along an ordering the players are frozen one by one, and each step's drop in E (Y − Y_u)² is that player's
gain. Every ordering is also walked backwards, on a block of Sobol' points of its own.
"""

from math import isqrt

import numpy as np

from .. import games
from ..arrays import Array, Players
from ..errors import InputError
from ..estimates import Estimate, ValueTable, jackknife_deviations
from ..inputs.blocks import Block
from ..inputs.joint import Inputs, blocks_of
from ..models.runs import Runs
from . import sampling
from .designs import Design, power_of_two_within
from .diagnostics import output_warnings
from .route import Route

_REPLICATES = 16
_MIN_PAIRS = 2
_FIRSTS = 20
_VALUES_AT_ONCE = 2**21
# A quarter of the runs go to a table of all subsets, and a quarter of the rest to the Sobol' indices.
_TABLE_PART = 4
_SOBOL_PART = 4


def _least_budget(inputs: Inputs, players: Players) -> int:
    return (2 * len(players) + 2) * (sampling.MIN_POINTS + _REPLICATES * _MIN_PAIRS)


def _sample_orderings(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> Estimate:
    count, everyone = len(players), (1 << len(players)) - 1
    table = _coarse_table(runs, inputs, players, rng)
    alone = [1 << player for player in range(count)]
    subsets = [0, *alone, *(everyone ^ mask for mask in alone), everyone]
    points = max(runs.left // (_SOBOL_PART * len(subsets)), sampling.MIN_POINTS)
    ends, (mean, variance), outputs = sampling.pick_freeze(runs, inputs, players, subsets, points, rng)
    variance = runs.variance(variance)
    ends_margins = ends.margin(lambda values: values[..., 1:-1]).reshape(2, count)

    paired_points = runs.left // (_REPLICATES * 2 * (count + 1))
    # Many orderings, but with enough points each to be worth setting up.
    size = max(min(isqrt(paired_points), 32), paired_points // 256)
    # One who comes first may gain nearly everything, so each player must come first often.
    fair_size = 2 * _REPLICATES * paired_points // (_FIRSTS * count)
    size = power_of_two_within(min(size, fair_size, _VALUES_AT_ONCE // (count * len(inputs))))
    gains = np.array(
        [_gains(runs, inputs, players, paired_points // size, size, rng) for _ in range(_REPLICATES)]
    )
    totals = np.vstack([gains.sum(axis=0), gains.sum(axis=0) - gains])
    if not (totals.sum(axis=1) > 1e-9 * np.abs(totals).max()).all():
        raise InputError("The output changed in too few runs to share out its variance. Allow more runs.")
    shapley = totals / totals.sum(axis=1, keepdims=True)
    margins = np.linalg.norm(jackknife_deviations(shapley[1:]), axis=0)
    shares = np.array([shapley[0], ends.values[1 : count + 1], 1 - ends.values[count + 1 : -1]])
    margins = np.vstack([margins, ends_margins])
    warnings = output_warnings(outputs)
    if 4 * _REPLICATES * paired_points < _FIRSTS * count:
        warnings.append("So few orderings were tried that the intervals may be too narrow. Allow more runs.")
    reconciled = None if table is None else _reconciled(table, shares)
    return Estimate(ROUTE.name, "estimated", shares, margins, variance, reconciled, warnings, runs.mean(mean))


def _coarse_table(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> Array | None:
    """Every subset from a part of the runs, if that is affordable, for interactions and the like."""
    subsets = range(1 << min(len(players), sampling.MAX_PLAYERS))
    points = runs.left // (_TABLE_PART * len(subsets))
    is_affordable = points >= sampling.MIN_POINTS and runs.left >= 2 * _least_budget(inputs, players)
    if not is_affordable or not 4 <= len(players) <= sampling.MAX_PLAYERS:
        return None
    return sampling.pick_freeze(runs, inputs, players, subsets, points, rng)[0].values


def _reconciled(coarse: Array, shares: Array) -> ValueTable:
    """The coarse table, corrected so that its three indices are the better ones in ``shares``."""
    count, values = shares.shape[1], coarse.copy()
    alone = 1 << np.arange(count)
    values[alone], values[(len(values) - 1) ^ alone] = shares[1], 1 - shares[2]
    sizes = games.subset_sizes(count)
    middle = np.flatnonzero((sizes > 1) & (sizes < count - 1))
    # An additive game that sums to 0, kept to the middle sizes, has this fraction of its Shapley values.
    fraction = (count - 3) / (count - 1)
    values[middle] += (middle[:, None] & alone > 0) @ (shares[0] - games.shapley(values)) / fraction
    return ValueTable(values, uncorrected=coarse)


def _gains(
    runs: Runs, inputs: Inputs, players: Players, pairs: int, size: int, rng: np.random.Generator
) -> Array:
    """One replicate's summed gains, from ``pairs`` orderings and their reverses with ``size`` points each."""
    count = len(players)
    design = Design(2 * len(inputs), 1, rng)
    player_of = {position: player for player, group in enumerate(players) for position in group}
    at_once = power_of_two_within(_VALUES_AT_ONCE // (2 * (count + 1) * size * len(inputs)))
    gains = np.zeros(count)
    for start in range(0, pairs, at_once):
        drawn = min(at_once, pairs - start)
        # Sobol' points come in powers of two.
        noise = design.draw(size * power_of_two_within(2 * drawn - 1))[:, 0, : drawn * size]
        noise = np.tile(noise.reshape(2, len(inputs), drawn, size), (2, 1))
        forwards = rng.permuted(np.tile(np.arange(count), (drawn, 1)), axis=1)
        arrivals = np.vstack([forwards, count - 1 - forwards])
        points = np.empty((len(inputs), len(arrivals), count + 1, size))
        for block in blocks_of(inputs):
            joins = arrivals[:, [player_of[position] for position in block.positions]]
            frozen = (joins[:, None] < np.arange(count + 1)[:, None]).sum(axis=-1)
            states = _states(block, noise[:, block.positions], np.argsort(joins, kind="stable"), rng)
            for position, member_states in zip(block.positions, states, strict=True):
                points[position] = member_states[np.arange(len(arrivals))[:, None], frozen]
        outputs = runs(points.reshape(len(inputs), -1)).reshape(points.shape[1:])
        steps = -np.diff(((outputs - outputs[:, -1:]) ** 2).sum(axis=-1), axis=1)
        gains += np.take_along_axis(steps, arrivals, axis=1).sum(axis=0)
    return gains


def _states(block: Block, noise: Array, orders: Array, rng: np.random.Generator) -> Array:
    """A block's values with 0, 1, ... of its members frozen, (members, orderings, members + 1, points).

    Only the block that gains a member changes at a step, so it is drawn once for each member that it has,
    and not once for each player.
    """
    (base, fresh), members = noise, len(block.positions)
    states = np.empty((members, len(orders), members + 1, base.shape[-1]))
    if block.has_dependent_atoms:
        for walk, order in enumerate(orders):
            prefixes = [tuple(order[:kept]) for kept in range(members + 1)]
            states[:, walk] = block.redraw(block.scores(base[:, walk]), fresh[:, walk], prefixes, rng)
        return states
    # A coordinate depends only on the noise up to its place, so keeping that noise freezes it.
    walks = np.arange(len(orders))
    is_kept = (np.arange(members)[:, None] < np.arange(members + 1))[:, None, :, None]
    mixed = np.where(is_kept, base[orders.T, walks][:, :, None], fresh[orders.T, walks][:, :, None])
    if block.copula is None or block.copula.exchangeable:
        states[orders.T, walks] = block.scores(mixed.reshape(members, -1)).reshape(mixed.shape)
    else:
        for walk, order in enumerate(orders):
            columns = block.copula.complete([], list(mixed[:, walk].reshape(members, -1)), tuple(order))
            states[order, walk] = np.reshape(columns, mixed[:, walk].shape)
    return block.values(states)


ROUTE = Route(
    name="orderings",
    label="random orderings",
    account="Gains in val(u) were estimated along random orderings (Song, Nelson and Staum 2016).",
    estimate=_sample_orderings,
    least_budget=_least_budget,
)
