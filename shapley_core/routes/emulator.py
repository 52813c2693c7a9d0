"""Spend the runs on an emulator: where to make them, and whether fresh ones bear the fit out."""

import numpy as np

from ..arrays import Array, Players
from ..estimates import Estimate
from ..inputs.joint import Inputs, marginals_of, points_from_noise, points_from_scores
from ..inputs.marginals import Discrete
from ..models.runs import Runs
from ..surrogates.emulator.emulator import Emulator, least_runs
from . import residuals, tails
from .designs import Design, fitting_width, fresh_run_count, power_of_two_within, weights_back
from .diagnostics import POOR_FIT
from .on_emulator import NAME, Solve, allowing_for_fit, integrated
from .route import Route

_MOST_RUNS = 4096
# Enough to judge the fit by.
_PILOT_RUNS = 512
# An atom that the design would meet less often than this gets runs of its own, within a part of the budget.
_RUNS_AT_AN_ATOM, _ATOM_PART, _RAREST_ATOM = 16, 6, 1e-12
# The emulator has to predict each run of its residual, which takes it some microseconds.
_MOST_FOR_RESIDUAL = 2**15


def _fitted(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator, pilot_may_miss: float
) -> Emulator | None:
    """None if a pilot misses more than this share of the variance."""
    most_runs = min(runs.left - fresh_run_count(runs), _MOST_RUNS * (4 if runs.is_noisy.any() else 1))
    most_runs = max(most_runs, min(runs.left, least_runs(len(inputs))))
    first = min(most_runs, _PILOT_RUNS) if most_runs >= 1.5 * _PILOT_RUNS else most_runs
    repeats, width = runs.repeats_due(most_runs // 64), fitting_width(len(inputs))
    noise = width * Design(len(inputs), 1, rng).draw(power_of_two_within(2 * most_runs - 1))[:, 0]
    points, weights = _at_rare_atoms(inputs, rng, first - repeats)
    drawn, noise = np.hsplit(noise, [first - repeats - len(weights)])
    points = np.hstack([points, points_from_noise(inputs, drawn)])
    weights = np.concatenate([weights, weights_back(drawn, width)])
    # They go in one batch, so that a cluster can take them at once.
    outputs, again = np.hsplit(runs(np.hstack([points, points[:, len(weights) - repeats :]])), [len(weights)])
    if repeats:
        runs.compare(outputs[:, -repeats:], again)
    pilot = Emulator.fit(points, outputs, weights, runs.noise, runs.repeats, runs.report)
    missed = pilot.missed[~runs.is_noisy].max(initial=0)
    if missed > pilot_may_miss:
        return None
    # Detail that the fit misses does not average out, so some runs are better spent on its residual.
    kept_back = residuals.least_runs(runs, players) * (missed > POOR_FIT / 10)
    more = min(most_runs - first, runs.left - fresh_run_count(runs) - kept_back)
    if more <= 0:
        return pilot
    later = points_from_noise(inputs, noise[:, :more])
    points, outputs = np.hstack([points, later]), np.hstack([outputs, runs(later)])
    weights = np.concatenate([weights, weights_back(noise[:, :more], width)])
    return Emulator.fit(points, outputs, weights, runs.noise, runs.repeats, runs.report, pilot)


def _at_rare_atoms(inputs: Inputs, rng: np.random.Generator, total: int) -> tuple[Array, Array]:
    """Points at the values that a law declares and a design of this size could miss, and their weights."""
    atoms = [
        (chance, position, score)
        for position, law in enumerate(marginals_of(inputs))
        if isinstance(law, Discrete)
        for score, chance in zip(law.scores, law.probabilities, strict=True)
        if _RAREST_ATOM < chance < 0.05
        and chance * total < _RUNS_AT_AN_ATOM / 4
        and len(law.atoms) <= _RUNS_AT_AN_ATOM
    ]
    atoms = sorted(atoms, reverse=True)[: total // (2 * _ATOM_PART)]
    if not atoms:
        return np.empty((len(inputs), 0)), np.empty(0)
    each = min(_RUNS_AT_AN_ATOM, total // (_ATOM_PART * len(atoms)))
    chances, positions, scores = np.tile(np.transpose(atoms), each)
    drawn = tails.scores_with(
        inputs, positions.astype(int), scores, rng.standard_normal((len(inputs), len(scores)))
    )
    return points_from_scores(inputs, drawn), chances * total / each


def _checked(emulator: Emulator, runs: Runs, inputs: Inputs, rng: np.random.Generator) -> Emulator:
    """The same fit, with its errors as large as fresh runs show them to be."""
    if not 0 < (count := fresh_run_count(runs)) <= runs.left:
        return emulator
    points = points_from_noise(inputs, Design(len(inputs), 1, rng).draw(count)[:, 0])
    fresh = ((runs(points) - emulator(points)) ** 2).mean(axis=1)
    return emulator.with_errors_grown(np.maximum(fresh / np.maximum(emulator.squared_error, 1e-300), 1))


def if_borne_out(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator, solve: Solve
) -> list[Estimate] | None:
    """The answer, unless a pilot fits so poorly that sampling would do as well."""
    emulator = _fitted(runs, inputs, players, rng, 2 * POOR_FIT)
    return None if emulator is None else _estimates(emulator, runs, inputs, players, rng, solve)


def _estimates(
    emulator: Emulator, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator, solve: Solve
) -> list[Estimate]:
    if not runs.varies.any():
        return [Estimate.undefined(NAME, len(players))] * runs.count
    emulator = _checked(emulator, runs, inputs, rng)

    def predicted(scores: Array) -> Array:
        return emulator(points_from_scores(inputs, scores))

    missed = 0.0 if runs.is_noisy.any() else float(emulator.missed.max())
    sampled = residuals.sampled(
        runs, inputs, players, rng, predicted, emulator.squared_error, missed, _MOST_FOR_RESIDUAL
    )
    found = integrated(emulator, inputs, players, rng, solve, runs.report)
    estimates = [allowing_for_fit(emulator, players, at, found[at], sampled[at]) for at in range(runs.count)]
    return tails.checked(estimates, runs, inputs, players, len(emulator.weights), predicted)


def route(solve: Solve) -> Route:
    """``solve`` is how any model is analysed, and so how the emulator is once it stands in for one."""

    def estimate(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> list[Estimate]:
        emulator = _fitted(runs, inputs, players, rng, np.inf)
        assert emulator is not None
        return _estimates(emulator, runs, inputs, players, rng, solve)

    return Route(
        name=NAME,
        label="emulator",
        account="A Gaussian process with a product kernel was fitted to the runs, and val(u) was integrated "
        "on its mean. The intervals allow for its error on held-out runs.",
        estimate=estimate,
        least_budget=lambda inputs, players: least_runs(len(inputs)),
        is_quick=False,
    )
