"""Conditional pick-freeze on scrambled Sobol' points, for every subset of the players.

One base sample x serves all subsets. For each u, the inputs outside u are drawn again given x_u, always
from the same noise, and val(u) / Var Y is the correlation of the two outputs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Players
from ..errors import InputError
from ..estimates import Estimate, ValueTable, jackknife_deviations
from ..inputs.joint import Inputs
from ..models.runs import VALUES_AT_ONCE, Runs
from . import tails
from .designs import Design, power_of_two_within, replicate_plan
from .diagnostics import scarcity
from .hybrids import hybrid_batches
from .route import Route
from .widening import Widening, widening_for

MAX_PLAYERS = 14
MIN_POINTS = 32
_POINTS_AT_ONCE = 4096
_RUNS_TO_SPARE_REPEATS = 1024
# The most subsets, over all outputs, for which tables are kept.
_MAX_VALUES = 2**18


@dataclass(frozen=True)
class Sampled:
    """One output's pick-freeze. ``table`` has a value for each subset asked for."""

    table: ValueTable
    variance: float
    #: The other moments, by their names in an `Estimate`.
    moments: dict[str, Any]
    warnings: list[str]
    #: The runs for each subset.
    points: int


def has_room(outputs: int, players: Players) -> bool:
    """Whether every output can keep a table of all subsets."""
    return outputs << len(players) <= _MAX_VALUES


def _repeats_base(runs: Runs) -> bool:
    """A model may be random in a few runs only, which the first repeats would not show."""
    return bool(runs.is_noisy.any()) or (runs.may_be_random and runs.budget >= _RUNS_TO_SPARE_REPEATS)


def points_within(runs: Runs, budget: int, subsets: int) -> int:
    """The points for each subset that ``budget`` allows."""
    return budget // (subsets + _repeats_base(runs))


def _sample_subsets(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> list[Estimate]:
    if not has_room(runs.count, players):
        raise InputError('There are too many outputs to keep every subset of each. Use method="auto".')
    subsets = range(1 << len(players))
    widening = widening_for(runs, inputs, rng, runs.left - ROUTE.needs(runs, inputs, players))
    points = points_within(runs, runs.left, len(subsets))
    found = pick_freeze(runs, inputs, players, subsets, points, rng, widening)
    estimates = [
        Estimate.from_table(
            ROUTE.name, "estimated", one.table, one.variance, one.warnings, **one.moments
        ).stretched()
        for one in found
    ]
    return tails.checked(estimates, runs, inputs, players, found[0].points, width=widening.width)


def pick_freeze(
    runs: Runs,
    inputs: Inputs,
    players: Players,
    subsets: Sequence[int],
    points: int,
    rng: np.random.Generator,
    widening: Widening,
    evaluate: Callable[[Array], Array] | None = None,
) -> list[Sampled]:
    """Up to ``points`` runs a subset, of the model or of ``evaluate``, which calls it.

    ``subsets`` are bit masks. The first must be the empty set, and the last the full one.
    """
    replicates, size = replicate_plan(points)
    # Two runs of a noisy model at one point agree only in what the inputs explain, which is val(all).
    asked, subsets = len(subsets), [*subsets, subsets[-1]] if _repeats_base(runs) else subsets
    # For each output, subset and replicate, the weighted sums of 1, y_u + y, y_u² + y² and (y_u − y)².
    sums = np.zeros((4, runs.count, len(subsets), replicates))
    independent: list[Array] = []
    design, at_once = Design(2 * len(inputs), replicates, rng), VALUES_AT_ONCE // runs.count
    piece = min(size, power_of_two_within(min(_POINTS_AT_ONCE, at_once) // replicates))
    for _ in range(size // piece):
        base, drawn = None, design.draw(piece)
        far, far_weights = widening.spread(drawn[: len(inputs)])
        noise = np.vstack([far, drawn[len(inputs) :]]).reshape(len(drawn), -1)
        for slots, batch in hybrid_batches(inputs, players, subsets, noise, rng, at_once):
            outputs = (evaluate or runs)(batch).reshape(runs.count, len(slots), replicates, piece)
            base = outputs[:, :1].copy() if base is None else base
            weights = np.broadcast_to(widening.of_pairs(far_weights, base, outputs), outputs.shape)
            terms = (outputs + base, outputs**2 + base**2, (outputs - base) ** 2)
            sums[:, :, slots] += [weights.sum(-1), *(np.vecdot(weights, term) for term in terms)]
        if base is not None and len(independent) < 32 and len(independent) * base.size < VALUES_AT_ONCE // 2:
            # The last batch ends with the empty set, whose runs are independent of the base's.
            for seen in (base[:, 0], outputs[:, -1]):
                independent.append(np.reshape([seen, weights[:, -1]], (2, runs.count, -1)))
    return [
        _summary(sums[:, output], asked, *scarcity(*seen), replicates * size)
        for output, seen in enumerate(np.concatenate(independent, axis=-1).swapaxes(0, 1))
    ]


def _summary(sums: Array, asked: int, slack: float, warnings: list[str], points: int) -> Sampled:
    # The first column has every replicate, and each later one leaves one out.
    whole = sums.sum(axis=-1, keepdims=True)
    weights, *totals = np.concatenate([whole, whole - sums], axis=-1)
    means, squares, gaps = totals / (2 * weights)
    values = _shares(means, squares, gaps)[:, :asked]
    table = ValueTable(values[0], jackknife_deviations(values[1:]), slack)
    mean = means.mean(axis=0)
    variance = squares.mean(axis=0) - mean**2
    moments = {
        "mean": float(mean[0]),
        "mean_margin": float(np.linalg.norm(jackknife_deviations(mean[1:]))),
        "variance_margin": float(np.linalg.norm(jackknife_deviations(variance[1:])) / (variance[0] or 1)),
    }
    return Sampled(table, float(variance[0]), moments, warnings, points)


def _shares(means: Array, squares: Array, gaps: Array) -> Array:
    """Tables (k, subsets) from moments (subsets, k).

    The correlation pools both outputs' mean and variance (Janon and others, 2014). That of the empty set
    should be 0; taking it out cancels the noise that small subsets share with it.
    """
    pooled = squares - means**2
    lost = np.divide(gaps, pooled, out=np.zeros_like(gaps), where=pooled > 0)
    values = 1 - lost / np.where(lost[0] > 0, lost[0], 1)
    values[0] = 0
    return np.asarray(values.T)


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
