"""Conditional pick-freeze on scrambled Sobol' points, for every subset of the players.

One base sample x serves all subsets. For each u, the inputs outside u are drawn again given x_u, always
from the same noise, and val(u) / Var Y is the correlation of the two outputs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Players
from ..errors import InputError
from ..estimates import Estimate, ValueTable, jackknife_deviations
from ..inputs.joint import Inputs
from ..models.runs import VALUES_AT_ONCE, Runs
from . import tails
from .designs import Design, power_of_two_within, replicate_plan
from .diagnostics import output_warnings
from .hybrids import hybrid_batches
from .route import Route

MAX_PLAYERS = 14
MIN_POINTS = 32
_POINTS_AT_ONCE = 8192
# The most subsets, over all outputs, for which tables are kept.
_MAX_VALUES = 2**18


@dataclass(frozen=True)
class Sampled:
    """One output's pick-freeze. ``table`` has a value for each subset asked for."""

    table: ValueTable
    variance: float
    #: The other moments, by their names in an `Estimate`.
    moments: dict[str, float]
    warnings: list[str]
    #: The runs for each subset.
    points: int


def has_room(outputs: int, players: Players) -> bool:
    """Whether every output can keep a table of all subsets."""
    return outputs << len(players) <= _MAX_VALUES


def points_within(runs: Runs, budget: int, subsets: int) -> int:
    """The points for each subset that ``budget`` allows. A noisy model is run twice at the base points."""
    return budget // (subsets + bool(runs.is_noisy.any()))


def _sample_subsets(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> list[Estimate]:
    if not has_room(runs.count, players):
        raise InputError('There are too many outputs to keep every subset of each. Use method="auto".')
    subsets = range(1 << len(players))
    points, before_pilot = (points_within(runs, budget, len(subsets)) for budget in (runs.left, runs.budget))
    found = pick_freeze(runs, inputs, players, subsets, points, rng, before_pilot)
    estimates = [
        Estimate.from_table(ROUTE.name, "estimated", one.table, one.variance, one.warnings, **one.moments)
        for one in found
    ]
    return tails.checked(estimates, runs, inputs, players, found[0].points)


def pick_freeze(
    runs: Runs,
    inputs: Inputs,
    players: Players,
    subsets: Sequence[int],
    points: int,
    rng: np.random.Generator,
    before_pilot: int = 0,
    evaluate: Callable[[Array], Array] | None = None,
) -> list[Sampled]:
    """Up to ``points`` runs a subset, of the model or of ``evaluate``, which calls it.

    ``subsets`` are bit masks. The first must be the empty set, and the last the full one.
    ``before_pilot`` is what ``points`` would have been had no runs gone to trying other routes.
    """
    replicates, size = replicate_plan(points, before_pilot)
    # Two runs of a noisy model at one point agree only in what the inputs explain, which is val(all).
    asked, subsets = len(subsets), [*subsets, subsets[-1]] if runs.is_noisy.any() else subsets
    # For each output, subset and replicate: Σ y_u, Σ y_u² and Σ (y_u − y)².
    sums = np.zeros((3, runs.count, len(subsets), replicates))
    independent: list[Array] = []
    design, at_once = Design(2 * len(inputs), replicates, rng), VALUES_AT_ONCE // runs.count
    piece = min(size, power_of_two_within(min(_POINTS_AT_ONCE, at_once) // replicates))
    for _ in range(size // piece):
        base, noise = None, design.draw(piece).reshape(2 * len(inputs), -1)
        for slots, batch in hybrid_batches(inputs, players, subsets, noise, rng, at_once):
            outputs = (evaluate or runs)(batch).reshape(runs.count, len(slots), replicates, piece)
            base = outputs[:, :1].copy() if base is None else base
            sums[:, :, slots] += [outputs.sum(-1), (outputs**2).sum(-1), ((outputs - base) ** 2).sum(-1)]
        if base is not None and len(independent) < 16 and len(independent) * base.size < VALUES_AT_ONCE:
            independent += [base.reshape(runs.count, -1), outputs[:, -1].reshape(runs.count, -1).copy()]
    return [
        _summary(sums[:, output] / size, asked, seen, replicates * size)
        for output, seen in enumerate(np.hstack(independent))
    ]


def _summary(means: Array, asked: int, independent: Array, points: int) -> Sampled:
    """From the three moments of each subset and replicate."""
    overall = means.mean(axis=-1, keepdims=True)
    left_out = overall + (overall - means) / (means.shape[-1] - 1)
    table = ValueTable(_shares(overall)[0, :asked], jackknife_deviations(_shares(left_out)[:, :asked]))
    (mean, square), (means_left, squares_left) = overall[:2].mean(axis=(1, 2)), left_out[:2].mean(axis=1)
    variance = float(square - mean**2)
    moments = {
        "mean": float(mean),
        "mean_margin": float(np.linalg.norm(jackknife_deviations(means_left))),
        "variance_margin": float(
            np.linalg.norm(jackknife_deviations(squares_left - means_left**2)) / (variance or 1)
        ),
    }
    return Sampled(table, variance, moments, output_warnings(independent), points)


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
