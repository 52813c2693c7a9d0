"""Finished runs with their emulator, which answers for any law of the inputs with no more runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Players, Progress
from ..errors import InputError
from ..estimates import Estimate, Outcome
from ..fitting.stand_in import StandIn
from ..fitting.uncertainty import allowing_for_fitted_law
from ..inputs.joint import Inputs, fit_of, points_from_noise
from ..models.constants import constant_players
from ..models.event import Event
from ..models.runs import CONSTANT_OUTPUT, ConstantOutputError
from ..routes.choice import solve
from ..routes.designs import Design
from ..routes.diagnostics import with_missed
from ..routes.fit_error import allowing_for_fit, as_emulated, poor_fit, with_scatter_note
from ..routes.on_emulator import NAME, integrated
from ..surrogates.emulator.emulator import Emulator
from ..tables.methods.stages import stage
from . import coverage, failures, rare_values
from .levels import Levels, require_enough_levels
from .rows import Rows

_EVENT_POINTS = 2**17
# Below this Q², results that were put with the wrong runs are as likely a cause as a rough model.
_NO_FIT = 0.2
# Where there are no runs, the model may vary this many times as much as elsewhere.
_IN_A_GAP = 3
_MISMATCH = "The results hardly follow the inputs. Check that each belongs to its run, in this very design."


def _report(progress: Progress | None, done: float) -> None:
    if progress is not None:
        progress(done)


def draws_of(law: Inputs | Rows) -> Array:
    """Points that stand for the law, in the emulator's coordinates. They are the same at every call."""
    if isinstance(law, Rows):
        return law.coordinates(law.points[:, : coverage.DRAWS])
    return points_from_noise(law, Design(len(law), 1, np.random.default_rng(0)).draw(coverage.DRAWS)[:, 0])


def among_constants(estimates: Sequence[Estimate], moving: Array) -> list[Outcome]:
    """The estimates of the outputs that vary, among refusals for those that do not."""
    found = iter(estimates)
    return [next(found) if moves else ConstantOutputError(CONSTANT_OUTPUT) for moves in moving]


def weights_under(runs: Array, draws: Array, law: Inputs | Rows | None) -> Array:
    """How much each run counts under the law of the ``draws``. A stated law also weighs its rare values."""
    weights = coverage.weights(runs, draws)
    return rare_values.reweighted(weights, runs, law) if isinstance(law, Inputs) else weights


def require_variation(outputs: Array) -> Array:
    """Which outputs vary. At least one must."""
    moving = np.asarray(np.ptp(outputs, axis=1) > 1e-14 * np.abs(outputs).max(axis=1))
    if not moving.any():
        raise ConstantOutputError(f"{CONSTANT_OUTPUT} It stayed at {outputs[0, 0]:.6g}.")
    return moving


@dataclass(frozen=True, eq=False, repr=False)
class EmulatedRuns:
    """What is known of some runs. Called, it stands in for the model's first output.

    The emulator has the outputs that are ``moving``, less ``centres`` and over ``scales``.
    """

    emulator: Emulator
    levels: Levels
    coordinates: Sequence[tuple[str, str | None]]
    moving: Array
    centres: Array
    scales: Array
    #: The runs that gave a result.
    runs: int
    #: The points of those that gave none, if they cluster.
    failed: Array
    notes: list[str]
    #: For each output of the emulator, doubts about the runs themselves.
    warnings: list[list[str]]

    def __repr__(self) -> str:
        """Equal for equal runs, so that it can be part of a cache's key."""
        emulator = self.emulator
        arrays = (emulator.points, emulator.outputs, emulator.weights, self.centres, self.scales, self.failed)
        content = b"".join(array.tobytes() for array in arrays) + repr((self.notes, self.warnings)).encode()
        return f"EmulatedRuns({sha256(content).hexdigest()})"

    def __call__(self, x: ArrayLike) -> Array:
        return np.asarray(self.centres[0] + self.scales[0] * self.emulator(np.asarray(x, float).T)[0])

    def ignored(self) -> set[str]:
        """A fit cannot be sure that the model ignores an input."""
        return set()

    def only(self, output: int) -> "EmulatedRuns":
        """The same, for one of the outputs that vary."""
        at = int(self.moving[:output].sum())
        kept = {name: getattr(self, name)[at : at + 1] for name in ("centres", "scales", "warnings")}
        emulator, levels = self.emulator.only(at), self.levels.only(at)
        return replace(self, emulator=emulator, levels=levels, moving=np.ones(1, dtype=bool), **kept)

    def held_out(self, inputs: Inputs) -> tuple[Array, Array]:
        """The result of each run, and what the emulator predicts for it when it is left out of the fit."""
        results = self.centres[0] + self.scales[0] * self.emulator.outputs[0]
        return results, results - self.scales[0] * self.under(draws_of(inputs)).misses[0]

    def doubts_at(self, draws: Array) -> list[str]:
        gap = coverage.uncovered(self.emulator.points, draws, self.coordinates)
        return [*self.warnings[0], *gap.warnings, *poor_fit(self.under(draws), 0)]

    def error_at(self, points: Array, draws: Array, threshold: float | None) -> float:
        """The mean squared error at ``points``, as a share of the variance at ``draws``; or the event's."""
        emulator, usual = self.under(points), self.emulator(draws)[0]
        if threshold is None:
            return float(emulator.squared_error[0] / usual.var())
        level = (threshold - self.centres[0]) / self.scales[0]
        return _wrong_side(emulator, points, level) / max(float((usual > level).var()), 1 / len(usual))

    def under(self, draws: Array, law: Inputs | None = None) -> Emulator:
        """The emulator, with its errors as they would be at these points, which may stand for a ``law``."""
        points = self.emulator.points
        emulator = self.emulator.under(draws, weights_under(points, draws, law))
        sizes = np.sqrt(emulator.misses**2 + self.levels.errors(points, draws).sum(axis=0))
        return replace(emulator, misses=np.copysign(sizes, emulator.misses))

    def in_coordinates(self, names: Sequence[str], players: Players) -> Players:
        """A category has several."""
        owners = [names.index(name) for name, _ in self.coordinates]
        return [[at for at, owner in enumerate(owners) if owner in group] for group in players]

    def outcomes(
        self,
        inputs: Inputs,
        players: Players,
        random: np.random.Generator,
        progress: Progress | None = None,
        *,
        budget: int | None = None,
        method: str = "auto",
        threshold: float | None = None,
    ) -> list[Outcome]:
        """One for each output, or for the event that the first exceeds ``threshold``.

        ``budget`` and ``method`` are those of the integration on the emulator.
        """
        found = self._under_known_law(inputs, players, random, progress, budget, method, threshold)
        if fit_of(inputs) is None:
            return found
        report = stage(partial(_report, progress), 0.7, 1)
        outputs = np.zeros((len(self.moving), self.emulator.points.shape[1]))
        outputs[self.moving] = self.centres[:, None] + self.scales[:, None] * self.emulator.outputs
        is_event = threshold is None and np.isin(outputs, (0, 1)).all()
        model = StandIn(self.emulator.points, outputs, report, 0.5 if is_event else threshold)
        return allowing_for_fitted_law(found, model, inputs, players, report)

    def _under_known_law(
        self,
        inputs: Inputs,
        players: Players,
        random: np.random.Generator,
        progress: Progress | None,
        budget: int | None,
        method: str,
        threshold: float | None,
    ) -> list[Outcome]:
        draws, report = draws_of(inputs), partial(_report, progress, 0.7)
        require_enough_levels(self.emulator.points, inputs, draws)
        emulator, method = self.under(draws, inputs), "auto" if method == NAME else method
        if threshold is None:
            found = integrated(emulator, inputs, players, random, solve, report, method=method, budget=budget)
            allowed = [allowing_for_fit(emulator, players, *one) for one in enumerate(found)]
            noted = [with_scatter_note(one, emulator, at) for at, one in enumerate(allowed)]
            is_constant = constant_players(inputs, players)
            return [
                one.with_constants(is_constant) if isinstance(one, Estimate) else one
                for one in self.finished(noted, emulator, draws, players)
            ]
        (event,) = solve(
            Event(self, threshold),
            inputs,
            players,
            random,
            method=method,
            budget=min(budget or _EVENT_POINTS, _EVENT_POINTS),
            progress=lambda done: report(),
            is_emulator=True,
        )
        if isinstance(event, InputError):
            return [event]
        event = _allowing_for_wrong_side(
            emulator, event, draws, (threshold - self.centres[0]) / self.scales[0]
        )
        return list(self._with_doubts([event], emulator, draws, players))

    def finished(
        self, estimates: Sequence[Estimate], emulator: Emulator, draws: Array, players: Players
    ) -> list[Outcome]:
        """From the estimates of the ``emulator`` `under` some ``draws``, to those of the outputs."""
        found = []
        for at, estimate in enumerate(self._with_doubts(estimates, emulator, draws, players)):
            is_event = np.isin(self.centres[at] + self.scales[at] * emulator.outputs[at], (0, 1)).all()
            found.append(
                replace(estimate.rescaled(self.centres[at], self.scales[at]), is_event=bool(is_event))
            )
        return among_constants(found, self.moving)

    def _with_doubts(
        self, estimates: Sequence[Estimate], emulator: Emulator, draws: Array, players: Players
    ) -> Iterator[Estimate]:
        """Allow for what the model may do where there are no runs."""
        points, gap = emulator.points, coverage.uncovered(emulator.points, draws, self.coordinates)
        outside = coverage.beyond_the_ends(points, draws)
        outside[list(gap.coordinates)] += _IN_A_GAP * gap.share / max(len(gap.coordinates), 1)
        for output, (estimate, slack) in enumerate(zip(estimates, self._failure_slacks(draws), strict=False)):
            effects = np.zeros(len(points))
            for group, indices in zip(players, np.nan_to_num(estimate.shares).T, strict=True):
                effects[group] = np.clip(indices.max(), 0, 1)
            doubts = np.hypot(outside, self.levels.doubts(emulator, draws, output, effects))
            widened = estimate.doubting(np.array([np.linalg.norm(doubts[group]) for group in players]))
            widened = replace(
                with_missed(widened, gap.share).widened(slack), warnings=[], evaluations=self.runs
            )
            # Doubts about the runs come first, as they are often the cause of the others.
            mismatch = [_MISMATCH] if estimate.q2 is not None and estimate.q2 < _NO_FIT else []
            warnings = [*self.warnings[output], *estimate.warnings, *gap.warnings, *mismatch]
            yield widened.warned(*warnings).noted(*self.notes)

    def _failure_slacks(self, draws: Array) -> list[float]:
        emulator, count = self.emulator, self.failed.shape[1]
        if not count:
            return [0.0] * len(emulator.outputs)
        weights = coverage.weights(np.hstack([self.failed, emulator.points]), draws)
        return [
            failures.slack_for(there, weights[:count] / len(weights), usual.mean(), usual.var() + 1e-300)
            for there, usual in zip(emulator(self.failed), emulator(draws), strict=True)
        ]


def _allowing_for_wrong_side(emulator: Emulator, event: Estimate, draws: Array, level: float) -> Estimate:
    wrong = _wrong_side(emulator, draws, level)
    event = with_missed(event, min(wrong / event.variance, 1))
    sides = min((emulator.outputs[0] > level).sum(), (emulator.outputs[0] <= level).sum())
    if sides < 10:
        event = event.warned(
            f"Only {sides} of the runs lie on the rarer side of the threshold, so the emulator guesses there."
        )
    event = replace(event, mean_margin=event.mean_margin + wrong).warned(*poor_fit(emulator, 0))
    return as_emulated(event, emulator, 0)


def _wrong_side(emulator: Emulator, points: Array, level: float) -> float:
    """How often the fit puts a point on the wrong side of a level, by its errors on the nearest runs."""
    nearest = np.argsort(np.abs(emulator.outputs[0] - level))[: max(len(emulator.weights) // 10, 10)]
    gaps = np.abs(emulator(points)[0] - level)
    return float(np.mean(gaps[:, None] < np.abs(emulator.misses[0, nearest]))) / 2
