"""Random orderings of the players (after Song, Nelson and Staum 2016), for when 2**d subsets are too many.

Along an ordering the players are frozen one by one, and each step's drop in E (Y − Y_u)² is that player's
gain. Every ordering is also walked backwards, on a block of Sobol' points of its own.
"""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from .. import games
from ..arrays import Array, Players
from ..estimates import Estimate, ValueTable, jackknife_deviations
from ..inputs.blocks import Block
from ..inputs.copula import Order
from ..inputs.joint import Inputs, blocks_of
from ..models.runs import Runs
from . import sampling, tails
from .designs import Design, power_of_two_within
from .route import Route

_REPLICATES = 16
_MIN_PAIRS = 2
_FIRSTS = 20
_VALUES_AT_ONCE, _VALUES_TOGETHER = 2**21, 2**18
# A quarter of the runs go to a table of all subsets, and a quarter of the rest to the Sobol' indices.
_TABLE_PART = 4
_SOBOL_PART = 4


def _least_budget(inputs: Inputs, players: Players) -> int:
    return (2 * len(players) + 2) * (sampling.MIN_POINTS + _REPLICATES * _MIN_PAIRS)


def _sample_orderings(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator
) -> list[Estimate]:
    count = len(players)
    tables = _coarse_tables(runs, inputs, players, rng)
    subsets = games.end_subsets(count)
    points = max(sampling.points_within(runs, runs.left // _SOBOL_PART, len(subsets)), sampling.MIN_POINTS)
    ends = sampling.pick_freeze(runs, inputs, players, subsets, points, rng)

    paired_points = sampling.points_within(runs, runs.left // (2 * _REPLICATES), count + 1)
    # Many orderings, but with enough points each to be worth setting up.
    size = max(min(isqrt(paired_points), 32), paired_points // 256)
    if any(block.has_dependent_atoms for block in blocks_of(inputs)):
        size = max(size, paired_points // count)
    # One who comes first may gain nearly everything, so each player must come first often.
    fair_size = 2 * _REPLICATES * paired_points // (_FIRSTS * count)
    size = power_of_two_within(
        min(size, fair_size, _VALUES_AT_ONCE // (count * max(len(inputs), runs.count)))
    )
    gains = _gains(runs, inputs, players, paired_points // size, size, rng)
    estimates = [_combined(*parts) for parts in zip(gains, ends, tables, strict=True)]
    if 4 * _REPLICATES * paired_points < _FIRSTS * count:
        few = "So few orderings were tried that the intervals may be too narrow. Allow more runs."
        estimates = [estimate.warned(few) for estimate in estimates]
    return tails.checked(estimates, runs, inputs, players, ends[0].points)


def shares_from_walks(gains: Array, ends: ValueTable) -> tuple[Array, Array]:
    """The three indices and rows of their deviations, from summed gains (replicates, d) and `end_subsets`.

    The indices are NaN if the output changed too seldom.
    """
    count = gains.shape[1]
    totals = np.vstack([gains.sum(axis=0), gains.sum(axis=0) - gains])
    sums = totals.sum(axis=1, keepdims=True)
    parts = totals / np.where(sums > 1e-9 * np.abs(totals).max(), sums, np.nan)
    parts[0] = np.where(np.isnan(parts).any(), np.nan, parts[0])

    def indices(values: Array) -> Array:
        whole, alone, without = values[..., -1:], values[..., 1 : count + 1], values[..., count + 1 : -1]
        return np.stack([whole * parts[0], alone, whole - without], axis=-2)

    walked = np.zeros((len(gains), 3, count))
    walked[:, 0] = ends.values[-1] * jackknife_deviations(parts[1:])
    return indices(ends.values), np.vstack([walked, indices(ends.rows())])


def _combined(gains: Array, ends: sampling.Sampled, coarse: ValueTable | None) -> Estimate:
    shares, rows = shares_from_walks(gains, ends.table)
    table = None
    if coarse is not None:
        deviations = [
            _reconciled(coarse.rows(), np.zeros((len(coarse.rows()), *shares.shape))),
            _reconciled(np.zeros((len(rows), len(coarse.values))), rows),
        ]
        table = ValueTable(_reconciled(coarse.values, shares), np.vstack(deviations), uncorrected=coarse)
    margins = np.linalg.norm(rows, axis=0)
    return Estimate(
        ROUTE.name, "estimated", shares, margins, ends.variance, table, ends.warnings, **ends.moments
    )


def _coarse_tables(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator
) -> Sequence[ValueTable | None]:
    """Every subset from a part of the runs, if that is affordable, for interactions and the like."""
    subsets = range(1 << min(len(players), sampling.MAX_PLAYERS))
    points = sampling.points_within(runs, (runs.left + runs.budget // 16) // _TABLE_PART, len(subsets))
    is_affordable = points >= sampling.MIN_POINTS and runs.left >= 2 * _least_budget(inputs, players)
    if not (
        is_affordable and 4 <= len(players) <= sampling.MAX_PLAYERS and sampling.has_room(runs.count, players)
    ):
        return [None] * runs.count
    return [one.table for one in sampling.pick_freeze(runs, inputs, players, subsets, points, rng)]


def _reconciled(coarse: Array, shares: Array) -> Array:
    """Coarse tables (..., 2**d), corrected so that their indices are the better ones (..., 3, d)."""
    count, values = shares.shape[-1], coarse.copy()
    shapley, first_order, total_order = np.moveaxis(shares, -2, 0)
    alone, whole = 1 << np.arange(count), shapley.sum(axis=-1, keepdims=True)
    values[..., -1:], values[..., alone] = whole, first_order
    values[..., (values.shape[-1] - 1) ^ alone] = whole - total_order
    sizes = games.subset_sizes(count)
    middle = np.flatnonzero((sizes > 1) & (sizes < count - 1))
    # An additive game that sums to 0, kept to the middle sizes, has this fraction of its Shapley values.
    fraction = (count - 3) / (count - 1)
    values[..., middle] += (shapley - games.shapley(values)) @ (middle & alone[:, None] > 0) / fraction
    return values


def _gains(
    runs: Runs, inputs: Inputs, players: Players, pairs: int, size: int, rng: np.random.Generator
) -> Array:
    """Summed gains (outputs, replicates, d), each from ``pairs`` orderings and their reverses."""
    count = len(players)
    values = 2 * (count + 1) * size * max(len(inputs), runs.count)
    at_once = power_of_two_within(_VALUES_AT_ONCE // values)
    # Small replicates are walked together, or setting them up would cost more than their runs.
    together = power_of_two_within(min(_VALUES_TOGETHER // (values * pairs), _REPLICATES))
    gains = np.zeros((runs.count, _REPLICATES, count))
    for replicates in np.split(gains, _REPLICATES // together, axis=1):
        design = Design(2 * len(inputs), together, rng)
        for start in range(0, pairs, at_once):
            drawn = min(at_once, pairs - start)
            # Sobol' points come in powers of two.
            noise = design.draw(size * power_of_two_within(2 * drawn - 1))[..., : drawn * size]
            noise = np.tile(noise.reshape(2, len(inputs), -1, size), (2, 1))
            forwards = np.vstack([_arrivals(count, drawn, rng) for _ in range(together)])
            walked = _walk(runs, inputs, players, np.vstack([forwards, count - 1 - forwards]), noise, rng)
            replicates += walked.reshape(runs.count, 2, together, drawn, count).sum(axis=(1, 3))
    return gains


def _arrivals(count: int, orderings: int, rng: np.random.Generator) -> Array:
    """Each random ordering is also rotated, so that every player takes every place equally often."""
    random = rng.permuted(np.tile(np.arange(count), (-(-orderings // count), 1)), axis=1)
    rotated = (random[:, None] + rng.permutation(count)[:, None]) % count
    return np.asarray(rotated.reshape(-1, count)[:orderings])


def _walk(
    runs: Runs, inputs: Inputs, players: Players, arrivals: Array, noise: Array, rng: np.random.Generator
) -> Array:
    """Gains (outputs, orderings, d), summed over the points of ``noise`` (2, inputs, orderings, points)."""
    count = len(players)
    player_of = {position: player for player, group in enumerate(players) for position in group}
    points = np.empty((len(inputs), len(arrivals), count + 1, noise.shape[-1]))
    for block in blocks_of(inputs):
        joins = arrivals[:, [player_of[position] for position in block.positions]]
        frozen = (joins[:, None] < np.arange(count + 1)[:, None]).sum(axis=-1)
        states = _states(block, noise[:, block.positions], np.argsort(joins, kind="stable"), rng)
        for position, member_states in zip(block.positions, states, strict=True):
            points[position] = member_states[np.arange(len(arrivals))[:, None], frozen]
    outputs = runs(points.reshape(len(inputs), -1)).reshape(runs.count, *points.shape[1:])
    base = outputs[:, :, -1:]
    if runs.is_noisy.any():  # Or else the last to arrive would be credited with the noise.
        base = runs(points[:, :, -1].reshape(len(inputs), -1)).reshape(base.shape)
    steps = -np.diff(((outputs - base) ** 2).sum(axis=-1))
    return np.take_along_axis(steps, arrivals[None], axis=-1)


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
        alike: dict[Order, list[int]] = {}
        for walk, order in enumerate(orders.tolist()):
            alike.setdefault(tuple(order), []).append(walk)
        for order, at in alike.items():
            columns = block.copula.complete([], list(mixed[:, at].reshape(members, -1)), order)
            states[np.ix_(order, at)] = np.reshape(columns, (members, len(at), *mixed.shape[2:]))
    return block.values(states)


ROUTE = Route(
    name="orderings",
    label="random orderings",
    account="Gains in val(u) were estimated along random orderings (Song, Nelson and Staum 2016).",
    estimate=_sample_orderings,
    least_budget=_least_budget,
)
