"""Finished runs with their emulator, which answers for any law of the inputs with no more runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Players, Progress
from ..errors import InputError
from ..estimates import Estimate, Outcome
from ..inputs.joint import Inputs, marginals_of, points_from_noise
from ..inputs.marginals import Discrete
from ..models.constants import constant_players
from ..models.event import Event
from ..models.runs import CONSTANT_OUTPUT, ConstantOutputError
from ..routes.choice import solve
from ..routes.designs import Design
from ..routes.diagnostics import with_missed, with_noise_note
from ..routes.on_emulator import NAME, allowing_for_fit, as_emulated, integrated, poor_fit
from ..surrogates.emulator.emulator import Emulator, least_runs
from . import coverage, failures
from .matching import Finished
from .rows import Rows, distinct

_EVENT_POINTS = 2**17
# Below this Q², results that were put with the wrong runs are as likely a cause as a rough model.
_NO_FIT = 0.2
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
    coordinates: Sequence[tuple[str, str | None]]
    moving: Array
    centres: Array
    scales: Array
    #: The runs that gave a result.
    runs: int
    notes: list[str]
    #: For each output of the emulator, doubts about the runs themselves.
    warnings: list[list[str]]

    def __repr__(self) -> str:
        """Equal for equal runs, so that it can be part of a cache's key."""
        emulator = self.emulator
        arrays = (emulator.points, emulator.outputs, emulator.weights, self.centres, self.scales)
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
        return replace(self, emulator=self.emulator.only(at), moving=np.ones(1, dtype=bool), **kept)

    def held_out(self) -> tuple[Array, Array]:
        """The result of each run, and what the emulator predicts for it when it is left out of the fit."""
        results = self.centres[0] + self.scales[0] * self.emulator.outputs[0]
        return results, results - self.scales[0] * self.emulator.misses[0]

    def uncovered(self, draws: Array) -> tuple[float, list[str]]:
        return coverage.uncovered(self.emulator.points, draws, self.coordinates)

    def doubts_at(self, draws: Array) -> list[str]:
        return [*self.warnings[0], *self.uncovered(draws)[1], *poor_fit(self.emulator, 0)]

    def error_at(self, points: Array, draws: Array, threshold: float | None) -> float:
        """The mean squared error at ``points``, as a share of the variance at ``draws``; or the event's."""
        emulator, usual = self.under(points), self.emulator(draws)[0]
        if threshold is None:
            return float(emulator.squared_error[0] / usual.var())
        level = (threshold - self.centres[0]) / self.scales[0]
        return _wrong_side(emulator, points, level) / max(float((usual > level).var()), 1 / len(usual))

    def under(self, draws: Array) -> Emulator:
        """The emulator, with its errors as they would be at these points."""
        return self.emulator.under(draws, coverage.weights(self.emulator.points, draws))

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
        draws, report = draws_of(inputs), partial(_report, progress, 0.7)
        emulator, method = self.under(draws), "auto" if method == NAME else method
        if threshold is None:
            found = integrated(emulator, inputs, players, random, solve, report, method=method, budget=budget)
            allowed = [with_noise_note(allowing_for_fit(emulator, players, *one)) for one in enumerate(found)]
            is_constant = constant_players(inputs, players)
            return [
                one.with_constants(is_constant) if isinstance(one, Estimate) else one
                for one in self.finished(allowed, draws)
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
        return [self._with_doubts(0, event, *self.uncovered(draws))]

    def finished(self, estimates: Sequence[Estimate], draws: Array) -> list[Outcome]:
        """From the emulator's estimates under the law of ``draws``, to those of the program's outputs."""
        gap, warnings = self.uncovered(draws)
        found = []
        for at, estimate in enumerate(estimates):
            is_event = np.isin(self.centres[at] + self.scales[at] * self.emulator.outputs[at], (0, 1)).all()
            in_units = replace(estimate.rescaled(self.centres[at], self.scales[at]), is_event=bool(is_event))
            found.append(self._with_doubts(at, in_units, gap, warnings))
        return among_constants(found, self.moving)

    def _with_doubts(self, output: int, estimate: Estimate, gap: float, warnings: list[str]) -> Estimate:
        """Doubts about the runs come first, as they are often the cause of the others."""
        mismatch = [_MISMATCH] if estimate.q2 is not None and estimate.q2 < _NO_FIT else []
        doubts = [*self.warnings[output], *estimate.warnings, *warnings, *mismatch]
        widened = replace(with_missed(estimate, gap), warnings=[], evaluations=self.runs)
        return widened.warned(*doubts).noted(*self.notes)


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


def emulate(finished: Finished, law: Inputs | Rows, progress: Progress | None = None) -> EmulatedRuns:
    """Fit the outputs that vary."""
    moving = require_variation(finished.outputs)
    points, outputs, failed = finished.points, finished.outputs[moving], finished.failed
    names: list[tuple[str, str | None]] = [(name, None) for name in law.names]
    if isinstance(law, Rows):
        points, failed, names = law.coordinates(points), law.coordinates(failed), law.coordinate_names
    clusters = failures.clustered(points, failed, names)
    warnings = [[*failures.codes(row), *clusters] for row in outputs]
    # A run that predicts its own copy would flatter the fit, unless the law itself repeats its points.
    if isinstance(law, Rows) or not all(isinstance(one, Discrete) for one in marginals_of(law)):
        kept = distinct(np.vstack([points, outputs]))[0]
        points, outputs = points[:, kept], outputs[:, kept]
    least = least_runs(len(law))
    if points.shape[1] < least:
        raise InputError(
            f"{points.shape[1]:,} different runs have a result, and {len(law)} inputs need at least {least}. "
            + " ".join([*finished.notes, "Make more runs."])
        )
    centres, scales = outputs.min(axis=1), np.ptp(outputs, axis=1)
    outputs = (outputs - centres[:, None]) / scales[:, None]
    firsts, sets = distinct(points)
    repeats = len(sets) - len(firsts)
    noise = ((outputs - outputs[:, firsts[sets]]) ** 2).sum(axis=1) / (2 * repeats or 1)
    weights = coverage.weights(points, draws_of(law))
    emulator = Emulator.fit(points, outputs, weights, noise, repeats, partial(_report, progress, 0.3))
    return EmulatedRuns(
        emulator, names, moving, centres, scales, finished.points.shape[1], finished.notes, warnings
    )
