"""From an emulator to its own indices, by integrating on it, which costs no runs."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from threadpoolctl import threadpool_limits

from ..arrays import Array, Players
from ..estimates import Estimate, Outcome, ValueTable
from ..inputs.joint import Inputs, blocks_of, in_scores, marginals_of, points_from_noise
from ..surrogates.emulator.emulator import Emulator
from ..surrogates.emulator.train import Train, can_compress, node_weights, trains_of
from . import orderings, sampling, trains
from .designs import power_of_two_within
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
    count = len(emulator.outputs)
    has_room = count <= _MOST_TRAINS if len(players) > trains.MAX_BITS else sampling.has_room(count, players)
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
    parts = [reduce(np.matmul, moments[start:stop]) for start, stop in groups]
    mean, slack = train.offset + reduce(np.matmul, means).item(), train.lost + 1e-7
    if len(players) > trains.MAX_BITS:
        shares, variance = trains.indices_of(parts)
        return Estimate(NAME, "estimated", shares, np.full_like(shares, slack), variance, mean=mean)
    (squares,) = trains.mean_squares([part[None] for part in parts])
    variance = squares[-1] - squares[0]
    table = ValueTable((squares - squares[0]) / variance, slack=slack)
    return Estimate.from_table(NAME, "estimated", table, variance, mean=mean)
