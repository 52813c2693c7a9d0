"""Spend the runs on an emulator: where to make them, and whether fresh ones bear the fit out."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, Players
from ..estimates import Estimate, effective_count
from ..inputs.far import far_noise, law_over_design
from ..inputs.joint import Inputs, points_from_noise, points_from_scores
from ..models.runs import Runs
from ..surrogates.emulator.emulator import Emulator, least_runs
from . import residuals, tails
from .designs import Design, fitting_width, fresh_run_count, power_of_two_within
from .diagnostics import POOR_FIT
from .fit_error import allowing_for_fit
from .on_emulator import NAME, Solve, integrated
from .route import Route

_MOST_RUNS = 4096
# Enough to judge the fit by.
_PILOT_RUNS, _FEW_MISSES = 512, 12
# This part of the runs goes to repeats, unless the fit misses too little for noise to matter.
_REPEAT_PART, _MOST_REPEATS, _NO_NOISE = 40, 64, 1e-5
# The emulator has to predict each run of its residual, which takes it some microseconds.
_MOST_FOR_RESIDUAL = 2**15


def _fitted(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator, pilot_may_miss: float
) -> Emulator | None:
    """None if a pilot misses more than this share of the variance."""
    most_runs = min(runs.left - fresh_run_count(runs), _MOST_RUNS * (4 if runs.is_noisy.any() else 1))
    most_runs = max(most_runs, min(runs.left, least_runs(len(inputs))))
    repeats = _repeat_count(runs, most_runs)
    most_runs, width = most_runs - repeats, fitting_width(len(inputs))
    first = _PILOT_RUNS if most_runs >= 1.5 * _PILOT_RUNS else most_runs
    noise = Design(len(inputs), 1, rng).draw(power_of_two_within(2 * most_runs - 1))[:, 0, :most_runs]
    noise = far_noise(inputs, noise, width)
    points, weights = points_from_noise(inputs, noise), law_over_design(inputs, noise, width)
    # They go in one batch, so that a cluster can take them at once.
    emulator = Emulator.fit(points[:, :first], runs(points[:, :first]), weights[:first], runs.report)
    missed = emulator.missed[~runs.is_noisy].max(initial=0)
    if missed > pilot_may_miss and not _meets_more(emulator, runs, players):
        return None
    # Detail that the fit misses does not average out, so some runs are better spent on its residual.
    kept_back = repeats + residuals.least_runs(runs, players) * (missed > POOR_FIT / 10)
    last = min(most_runs, first + runs.left - fresh_run_count(runs) - kept_back)
    if last > first:
        outputs = np.hstack([emulator.outputs, runs(points[:, first:last])])
        emulator = Emulator.fit(points[:, :last], outputs, weights[:last], runs.report, emulator)
    return _with_noise(emulator, runs, repeats) if repeats and emulator.missed.max() > _NO_NOISE else emulator


def _meets_more(pilot: Emulator, runs: Runs, players: Players) -> bool:
    """Whether it met a narrow feature, which sampling's fewer different points would meet less often."""
    squares = (pilot.misses**2 * pilot.weights).sum(axis=0)
    return effective_count(squares / squares.max()) < _FEW_MISSES and runs.left >> len(players) < _MOST_RUNS


def _repeat_count(runs: Runs, total: int) -> int:
    return int(np.clip(total // _REPEAT_PART, 2, _MOST_REPEATS)) * runs.may_be_random


def _with_noise(emulator: Emulator, runs: Runs, repeats: int) -> Emulator:
    """Run the worst-missed points again. As much of a miss as is noise then goes away.

    That tells far more than repeats at random would, and finds a model that is random in a few runs only.
    """
    errors = np.maximum(emulator.squared_error, 1e-300)
    worst = np.argsort(-(emulator.misses**2 / errors[:, None]).sum(axis=0) * emulator.weights)[:repeats]
    first, again, misses = (
        emulator.outputs[:, worst],
        runs(emulator.points[:, worst]),
        emulator.misses[:, worst],
    )
    runs.compare(first, again)
    gaps, sizes = first - again, np.vecdot(misses, misses) + 1e-300
    fraction = (np.vecdot(gaps, misses) / sizes).clip(0, 1)
    # The worst misses may all be detail, and noise elsewhere then shows in the gaps themselves.
    noise = np.maximum(fraction * errors, ((gaps - fraction[:, None] * misses) ** 2).mean(axis=1) / 2)
    error = np.maximum(
        errors * np.sqrt(noise * (2 - fraction) / sizes), (1 - fraction) * noise / repeats**0.5
    )
    # Repeats that agree do not undo earlier ones that differed.
    error = np.where(noise > 0, error, errors)
    return replace(emulator, noise=noise * runs.is_noisy, noise_error=error * runs.is_noisy)


def _checked(emulator: Emulator, runs: Runs, inputs: Inputs, rng: np.random.Generator) -> Emulator:
    """The same fit, with its errors as large as fresh runs show them to be."""
    if not 0 < (count := fresh_run_count(runs)) <= runs.left:
        return emulator
    points = points_from_noise(inputs, Design(len(inputs), 1, rng).draw(count)[:, 0])
    fresh = ((runs(points) - emulator(points)) ** 2).mean(axis=1)
    by_chance = emulator.noise * 2 * np.sqrt(2 / count)
    growth = (fresh - by_chance) / np.maximum(emulator.squared_error, 1e-300)
    return emulator.with_errors_grown(np.maximum(growth, 1))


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
