"""From an emulator to estimates: integrate on it, which costs no runs, and allow for what it misses."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy.stats import chi2
from threadpoolctl import threadpool_limits

from ..arrays import Array, Players
from ..estimates import Estimate, Outcome, ValueTable
from ..inputs.joint import Inputs, blocks_of, in_scores, marginals_of, points_from_noise
from ..notation import q2_in_figures
from ..surrogates.emulator.emulator import Emulator
from ..surrogates.emulator.train import Train, can_compress, node_weights, trains_of
from . import orderings, residuals, sampling, trains
from .designs import power_of_two_within
from .diagnostics import HEAVY_TAILS, POOR_FIT, output_warnings, with_missed
from .quadrature import cross, whole

#: `choice.solve`, which imports this module.
Solve: TypeAlias = Callable[..., list[Outcome]]

NAME = "emulator"
# Sampling an emulator takes about this many kernel factors' worth of work at most: some five seconds.
_MOST_WORK = 2.5e9
_WORK_FOR_AN_INPUT, _WORK_FOR_AN_OUTPUT = 40, 5
_FEWEST_POINTS, _MOST_POINTS = 2**16, 2**20
# Beyond this many outputs, the emulator itself is cheaper to sample than a tensor train for each.
_MOST_TRAINS = 8
# A train may drop this part of what the fit misses, at each input. Its lookups add up to the second.
_COMPRESSION, _FAITHFUL = 0.005, 5e-5
# The half-width that a fit leaves in an effect as large as Var Y is this times √(missed share / runs).
_NOISE = 3.0
# A low Q² is put down to a model's own noise if this many repeated runs bear that out, and Q² is above this.
_ENOUGH_REPEATS, _MOSTLY_NOISE = 16, 0.2


def integrated(
    emulator: Emulator,
    inputs: Inputs,
    players: Players,
    rng: np.random.Generator,
    solve: Solve,
    progress: Callable[[], object],
    *,
    method: str = "auto",
    budget: int | None = None,
) -> list[Estimate]:
    """The emulator's own indices. ``method`` and ``budget`` are those of the integration, if it needs any."""
    # Matrices this small gain nothing from threads, which would spin and cost processor time.
    with threadpool_limits(1, user_api="blas"):
        compressed = _trains(emulator, inputs, players)
        if compressed and _is_summable(emulator, inputs, players):
            return [_summed(train, players) for train in compressed]
        model, law, work = _fastest_form(emulator, compressed, inputs, rng)
        outcomes = solve(
            lambda rows: model(rows.T).T,
            law,
            players,
            rng,
            count=len(emulator.outputs),
            method=method,
            budget=_integration_budget(emulator, inputs, players, work, budget),
            progress=lambda done: progress(),
            is_emulator=True,
        )
    return [one if isinstance(one, Estimate) else Estimate.undefined(NAME, len(players)) for one in outcomes]


def _is_summable(emulator: Emulator, inputs: Inputs, players: Players) -> bool:
    has_room = len(players) <= trains.MAX_BITS and sampling.has_room(len(emulator.outputs), players)
    return has_room and len(blocks_of(inputs)) == len(inputs)


def _trains(emulator: Emulator, inputs: Inputs, players: Players) -> list[Train]:
    """One for each output, if they can be summed or are worth sampling."""
    # Cross approximation needs few runs, but more digits than a train's lookups give.
    is_crossed = cross.applies(inputs) and len(inputs) > whole.MAX_INPUTS
    is_sampled = len(emulator.outputs) <= _MOST_TRAINS and not is_crossed
    if not can_compress(marginals_of(inputs)) or not (is_sampled or _is_summable(emulator, inputs, players)):
        return []
    order = [position for group in players for position in group]
    return trains_of(
        emulator, marginals_of(inputs), order, _COMPRESSION * np.clip(emulator.missed, 1e-6, 1e-2)
    )


def _fastest_form(
    emulator: Emulator, compressed: list[Train], inputs: Inputs, rng: np.random.Generator
) -> tuple[Callable[[Array], Array], Inputs, int]:
    """The trains or the emulator itself, the law of what it takes, and its work for each point."""

    def on_trains(points: Array) -> Array:
        return np.array([train(points) for train in compressed])

    if compressed:
        # A train is made as if the inputs were independent, and may do worse where they really lie.
        noise = rng.standard_normal((len(inputs), 1024))
        exact = emulator(points_from_noise(inputs, noise))
        gaps = on_trains(points_from_noise(in_scores(inputs), noise)) - exact
        if ((gaps**2).mean(axis=1) <= (_FAITHFUL + emulator.missed / 4) * exact.var(axis=1) + 1e-20).all():
            return on_trains, in_scores(inputs), sum(train.work for train in compressed)
    return emulator, inputs, emulator.work


def _integration_budget(
    emulator: Emulator, inputs: Inputs, players: Players, work: int, asked: int | None
) -> int:
    work += _WORK_FOR_AN_INPUT * len(inputs) + _WORK_FOR_AN_OUTPUT * len(emulator.outputs)
    # Sampling has an RMSE near 1 / √points, and need not be much more accurate than the fit.
    matching = 4 * len(emulator.weights) / max(emulator.missed.max(), 1e-9)
    points = min(asked or np.clip(matching, _FEWEST_POINTS, _MOST_POINTS), _MOST_WORK / work)
    return power_of_two_within(int(1.5 * max(points, 2 * orderings.ROUTE.least_budget(inputs, players))))


def _summed(train: Train, players: Players) -> Estimate:
    """For independent inputs, which the train has in the order of the players."""
    means, moments = [], []
    for law, core in zip(train.laws, train.cores, strict=True):
        matrices, weights = np.moveaxis(core, 0, -1), node_weights(law, len(core))
        means.append(matrices @ weights)
        moments.append(
            np.array([np.kron(means[-1], means[-1]), trains.second_moment(matrices * np.sqrt(weights))])
        )
    groups = pairwise(np.cumsum([0, *map(len, players)]))
    (squares,) = trains.mean_squares([reduce(np.matmul, moments[start:stop])[None] for start, stop in groups])
    variance = squares[-1] - squares[0]
    table = ValueTable((squares - squares[0]) / variance, slack=train.lost + 1e-7)
    return Estimate.from_table(
        NAME, "estimated", table, variance, mean=train.offset + reduce(np.matmul, means).item()
    )


def poor_fit(emulator: Emulator, output: int, is_random: bool = False) -> list[str]:
    q2, cause = 1 - emulator.missed[output], "is random, and may also be" if is_random else "may be"
    warning = (
        f"The emulator predicts held-out runs poorly (Q² = {q2:.2f}), so the estimate is rough. The "
        f"model {cause} too rough, or have too many inputs that matter, for {len(emulator.weights):,} runs."
    )
    return [warning] if q2 < 1 - POOR_FIT else []


def as_emulated(estimate: Estimate, emulator: Emulator, output: int) -> Estimate:
    q2 = 1 - float(emulator.missed[output])
    note = f"On runs left out of its fit, the emulator has Q² = {q2_in_figures(q2)}."
    return replace(estimate, method=NAME, precision="estimated", q2=q2, notes=[*estimate.notes, note])


def _concentration(emulator: Emulator, output: int, players: Players) -> Array:
    """For each player, the largest share of the fit's error that lies at about one value of an input."""
    errors = emulator.misses[output] ** 2 * emulator.weights
    width = max(len(errors) // 50, 2)
    sums = np.cumsum(np.pad(errors[np.argsort(emulator.points)], [(0, 0), (1, 0)]), axis=1)
    by_input = (sums[:, width:] - sums[:, :-width]).max(axis=1) / (errors.sum() or 1)
    if len(by_input) > sum(map(len, players)):  # A category has several coordinates.
        return np.full(len(players), by_input.max())
    return np.array([by_input[group].max() for group in players])


def allowing_for_fit(
    emulator: Emulator,
    players: Players,
    output: int,
    estimate: Estimate,
    residual: sampling.Sampled | None = None,
) -> Estimate:
    """An estimate that was made on the emulator, with its residual and widened for the fit's error."""
    outputs, weights, repeats = emulator.outputs[output], emulator.weights, emulator.repeats
    if not np.ptp(outputs) or not estimate.variance > 0:
        return Estimate.undefined(NAME, estimate.shares.shape[1])
    # The fit takes any detail that it cannot follow for noise. The repeats say how much can be.
    most_noise = emulator.noise[output] * (repeats / chi2.ppf(0.01, repeats) if repeats else 1)
    squares = emulator.misses[output] ** 2
    noise = min(float(emulator.scatter[output]), most_noise)
    variance = estimate.variance + noise
    missed = unplaced = max(float(squares @ weights) - noise, 0) / variance
    error = float(np.sqrt(((squares - squares @ weights) ** 2) @ weights**2))
    if residual is not None:
        estimate, unplaced = residuals.added(estimate, residual, missed * variance, error)
    # Rounding off a jump takes about twice as much variance from the fit as the residual has.
    estimate = estimate.doubting(2 * missed * _concentration(emulator, output, players))
    # Errors count for more where the output is far from its mean, and where the runs are sparse.
    fitted = (outputs - emulator.misses[output] - estimate.mean) ** 2 / variance
    leverage = np.sqrt(max(squares @ weights**2, (squares * fitted) @ weights**2) / variance)
    estimate = with_missed(estimate, min(unplaced, 1), _NOISE * leverage)
    if noise:
        share = noise / variance
        estimate = estimate.diluted(share).doubting(
            noise=_NOISE * np.hypot(error / variance, 2 * share * leverage)
        )
    # What the inner route says of its own work is of no use to someone who did not choose it.
    warnings = [warning for warning in estimate.warnings if warning == HEAVY_TAILS]
    warnings += output_warnings(outputs, weights)
    is_only_noise = noise > 0 and repeats >= _ENOUGH_REPEATS and missed < POOR_FIT
    if not (is_only_noise and emulator.missed[output] < 1 - _MOSTLY_NOISE):
        warnings += poor_fit(emulator, output, is_random=noise > 0)
    mean_margin = np.hypot(estimate.mean_margin, 2 * np.sqrt(squares @ weights**2))
    return as_emulated(replace(estimate, mean_margin=mean_margin, warnings=[]), emulator, output).warned(
        *warnings
    )
