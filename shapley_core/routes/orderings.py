"""Random orderings of the players (after Song, Nelson and Staum 2016), for when 2**d subsets are too many.

Along an ordering the players are frozen one by one, and each step's drop in E (Y − Y_u)² is that player's
gain. Every ordering is also walked backwards, on a block of Sobol' points of its own. The gains of coming
first and last are the Sobol' indices. They have a design to themselves, so the walks leave them out.
"""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from .. import games
from ..arrays import Array, Players
from ..estimates import Estimate, ValueTable, jackknife_deviations
from ..inputs.joint import Inputs, blocks_of
from ..models.runs import Runs
from . import sampling, tails
from .designs import Design, power_of_two_within
from .hybrids import walk_points
from .route import Route
from .widening import Widening, widening_for

_REPLICATES = 16
_MIN_PAIRS = 2
_FIRSTS = 20
_VALUES_AT_ONCE, _VALUES_TOGETHER = 2**19, 2**18
# An eighth of the runs go to a table of all subsets, and half of the rest to the Sobol' indices.
TABLE_PART = 8
_SOBOL_PART = 2


def _least_budget(inputs: Inputs, players: Players) -> int:
    return (2 * len(players) + 2) * (sampling.MIN_POINTS + _REPLICATES * _MIN_PAIRS)


def _sample_orderings(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator
) -> list[Estimate]:
    count = len(players)
    widening = widening_for(runs, inputs, rng, runs.left - ROUTE.needs(runs, inputs, players))
    tables = _coarse_tables(runs, inputs, players, rng, widening)
    subsets = games.end_subsets(count)
    points = max(sampling.points_within(runs, runs.left // _SOBOL_PART, len(subsets)), sampling.MIN_POINTS)
    ends = sampling.pick_freeze(runs, inputs, players, subsets, points, rng, widening)

    paired_points = runs.left // (2 * _REPLICATES * count)
    # Many orderings, but with enough points each to be worth setting up.
    size = max(min(isqrt(paired_points), 32), paired_points // 256)
    if any(block.has_dependent_atoms for block in blocks_of(inputs)):
        size = max(size, paired_points // count)
    # One who comes first may gain nearly everything, so each player must come first often.
    fair_size = 2 * _REPLICATES * paired_points // (_FIRSTS * count)
    size = power_of_two_within(
        min(size, fair_size, _VALUES_AT_ONCE // (count * max(len(inputs), runs.count)))
    )
    gains = _gains(runs, inputs, players, paired_points // size, size, rng, widening)
    estimates = [_combined(*parts) for parts in zip(gains, ends, tables, strict=True)]
    if 4 * _REPLICATES * paired_points < _FIRSTS * count:
        # The gain of one who comes early may not have been seen, and a part of the share lies in it.
        few = "So few orderings were tried that the intervals are wide. Allow more runs."
        estimates = [
            estimate.widened(count / (32 * _REPLICATES * paired_points)).warned(few) for estimate in estimates
        ]
    return tails.checked(estimates, runs, inputs, players, ends[0].points, width=widening.width)


def _three_indices(ends: Array, middle: Array) -> Array:
    """From val(u) at the `end_subsets`, and the part of each Shapley effect that is gained between them."""
    count = middle.shape[-1]
    whole, first_order = ends[..., -1:], ends[..., 1 : count + 1]
    total_order = whole - ends[..., count + 1 : -1]
    shapley = middle + (first_order + total_order) / max(count, 2)
    # What the shares lack of their known sum is noise, and most likely in the largest parts.
    sizes = np.abs(middle) + 1e-9 * np.abs(shapley)
    lacking = whole - shapley.sum(axis=-1, keepdims=True)
    shapley += lacking * sizes / sizes.sum(axis=-1, keepdims=True)
    return np.stack([shapley, first_order, total_order], axis=-2)


def _combined(gains: Array, ends: sampling.Sampled, coarse: ValueTable | None) -> Estimate:
    """``gains`` is (replicates, d), in units of the output's square."""
    gains, values = gains / ends.variance, ends.table.values
    middle = gains.mean(axis=0)
    shares = _three_indices(values, middle)
    without_one = middle + (middle - gains) / (len(gains) - 1)
    rows = np.vstack(
        [
            jackknife_deviations(_three_indices(np.tile(values, (len(gains), 1)), without_one)),
            _three_indices(values + ends.table.rows(), middle) - shares,
        ]
    )
    table = None
    if coarse is not None:
        deviations = [
            _reconciled(coarse.rows(), np.zeros((len(coarse.rows()), *shares.shape))),
            _reconciled(np.zeros((len(rows), len(coarse.values))), rows),
        ]
        table = ValueTable(_reconciled(coarse.values, shares), np.vstack(deviations), uncorrected=coarse)
    margins = np.linalg.norm(rows, axis=0)
    found = Estimate(
        ROUTE.name, "estimated", shares, margins, ends.variance, table, ends.warnings, **ends.moments
    )
    return found.stretched().widened(ends.table.slack)


def _coarse_tables(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator, widening: Widening
) -> Sequence[ValueTable | None]:
    """Every subset from a part of the runs, if that is affordable, for interactions and the like."""
    subsets = range(1 << min(len(players), sampling.MAX_PLAYERS))
    points = sampling.points_within(runs, (runs.left + runs.budget // 16) // TABLE_PART, len(subsets))
    is_affordable = points >= sampling.MIN_POINTS and runs.left >= 2 * _least_budget(inputs, players)
    if not (
        is_affordable and 4 <= len(players) <= sampling.MAX_PLAYERS and sampling.has_room(runs.count, players)
    ):
        return [None] * runs.count
    return [one.table for one in sampling.pick_freeze(runs, inputs, players, subsets, points, rng, widening)]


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
    runs: Runs,
    inputs: Inputs,
    players: Players,
    pairs: int,
    size: int,
    rng: np.random.Generator,
    widening: Widening,
) -> Array:
    """Mean gains (outputs, replicates, d), each from ``pairs`` orderings and their reverses."""
    count = len(players)
    values = 2 * count * size * max(len(inputs), runs.count)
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
            walked = _walk(
                runs, inputs, players, np.vstack([forwards, count - 1 - forwards]), noise, rng, widening
            )
            replicates += walked.reshape(runs.count, 2, together, drawn, count).sum(axis=(1, 3))
    return gains / (2 * pairs * size)


def _arrivals(count: int, orderings: int, rng: np.random.Generator) -> Array:
    """Each random ordering is also rotated, so that every player takes every place equally often."""
    random = rng.permuted(np.tile(np.arange(count), (-(-orderings // count), 1)), axis=1)
    rotated = (random[:, None] + rng.permutation(count)[:, None]) % count
    return np.asarray(rotated.reshape(-1, count)[:orderings])


def _walk(
    runs: Runs,
    inputs: Inputs,
    players: Players,
    arrivals: Array,
    noise: Array,
    rng: np.random.Generator,
    widening: Widening,
) -> Array:
    """Gains (outputs, orderings, d), summed over the points of ``noise`` (2, inputs, orderings, points)."""
    far, weights = widening.spread(noise[0])
    points = walk_points(inputs, players, arrivals, np.stack([far, noise[1]]), rng)
    outputs = runs(points.reshape(len(inputs), -1)).reshape(runs.count, *points.shape[1:])
    # A model's own noise adds the same to each of these, and so drops out of the steps.
    hybrids, base = outputs[:, :, :-1], outputs[:, :, -1:]
    lost = (widening.of_pairs(weights[:, None], base, hybrids) * (hybrids - base) ** 2).sum(axis=-1) / 2
    steps = np.pad(-np.diff(lost), [(0, 0), (0, 0), (1, 1)])
    return np.take_along_axis(steps, arrivals[None], axis=-1)


ROUTE = Route(
    name="orderings",
    label="random orderings",
    account="Gains in val(u) were estimated along random orderings (Song, Nelson and Staum 2016).",
    estimate=_sample_orderings,
    least_budget=_least_budget,
)
