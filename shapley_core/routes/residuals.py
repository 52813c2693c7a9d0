"""What a fit misses: sample it by pick-freeze and add it, or else widen the intervals by it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array, Players
from ..estimates import Estimate, ValueTable
from ..inputs.joint import Inputs, in_scores, points_from_scores
from ..models.runs import Runs
from . import sampling
from .widening import Widening

#: With m the share of the variance that a fit misses, the shares' RMSE is about this times √(m / runs), and
#: sampling the residual adds this times m / √points. On benchmarks/cases.py both factors are 0.2 to 0.7.
RMSE_FACTOR = 0.3
# A fit runs away far out. No one run there may hold more than this share of a sum of squares.
_MOST_OF_ONE_RUN, _LEAST_CLIP = 0.05, 8


def aimed_rmse(runs: Runs) -> float:
    """A fit stops spending runs at three true decimals, or at more if the budget is above 2²⁰."""
    return float(0.15 / np.sqrt(max(runs.budget, 2**20)))


def least_runs(runs: Runs, players: Players) -> int:
    """What sampling the residual needs, or 0 if that is more than half of the runs left."""
    needed = sampling.MIN_POINTS << len(players)
    return needed if 2 * needed <= runs.left and sampling.has_room(runs.count, players) else 0


def sampled(
    runs: Runs,
    inputs: Inputs,
    players: Players,
    rng: np.random.Generator,
    fitted: Callable[[Array], Array],
    variances: Array,
    missed: float,
    most_runs: int,
) -> Sequence[sampling.Sampled | None]:
    """Pick-freeze on the model minus ``fitted``, which takes scores. Each residual has these ``variances``.

    The share ``missed`` sets the effort, since the error counts only as much as the residual does.
    """
    affordable = sampling.points_within(runs, min(runs.left, most_runs), 1 << len(players))
    if (
        affordable < sampling.MIN_POINTS
        or missed < 4 * aimed_rmse(runs)
        or not sampling.has_room(runs.count, players)
    ):
        return [None] * runs.count
    wanted = (2.5 * RMSE_FACTOR * missed / aimed_rmse(runs)) ** 2
    points = int(np.clip(wanted, sampling.MIN_POINTS, affordable))
    limits = np.sqrt(variances)[:, None] * max(np.sqrt(_MOST_OF_ONE_RUN * points), _LEAST_CLIP)

    def residual(scores: Array) -> Array:
        outputs, predicted = runs(points_from_scores(inputs, scores)), fitted(scores)
        kept = np.clip(outputs - predicted, -limits, limits)
        # Where it is the model that runs away, and not the fit, what was cut off is real.
        cut = (outputs - predicted - kept) * (np.abs(outputs) > 2 * np.abs(predicted))
        runs.set_aside.append(((cut**2).sum(axis=1), 0))
        return np.asarray(kept)

    subsets = range(1 << len(players))
    return sampling.pick_freeze(runs, in_scores(inputs), players, subsets, points, rng, Widening(), residual)


def likeness(points: Array, misses: Array) -> Array:
    """For each input, the correlation of the misses of runs that are neighbours along it.

    It is about the share of the residual that the input owns alone, as it does a jump of its own.
    """
    in_order = misses[np.argsort(points)]
    return np.asarray(np.abs(np.vecdot(in_order[:, 1:], in_order[:, :-1])) / (misses @ misses or 1))


def added(
    fit: Estimate, residual: sampling.Sampled | None, variance: float, error: float
) -> tuple[Estimate, float]:
    """The fit's estimate with a residual of this variance, and the share of the whole that is still unplaced.

    A least-squares fit and its residual are orthogonal, so their tables add. ``error`` is the standard error
    of the variance.
    """
    whole = fit.variance + variance
    missed = variance / whole
    if residual is None or fit.table is None:
        return replace(fit, variance=whole), missed
    by_variance = 2.3 * error / whole * (residual.table.values - fit.table.values)
    rows = np.vstack([(1 - missed) * fit.table.rows(), missed * residual.table.rows(), by_variance])
    table = ValueTable(
        (1 - missed) * fit.table.values + missed * residual.table.values, rows, fit.table.slack
    )
    both = Estimate.from_table(fit.method, fit.precision, table, whole)
    # Where the sample's variance is not the known one, it has missed or overweighted a part of the residual.
    gap = abs(residual.variance - variance) - residual.moments["variance_margin"] * residual.variance
    unplaced = float(np.clip(gap / whole, 0, missed))
    return replace(fit, shares=both.shares, margins=both.margins, table=table, variance=whole), unplaced
