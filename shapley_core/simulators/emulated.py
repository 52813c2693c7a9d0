"""An emulator of finished runs, which answers for any law of its inputs with no more runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from ..arrays import Array, Players, Progress
from ..errors import InputError
from ..estimates import Estimate
from ..inputs.joint import Inputs, marginals_of, points_from_noise
from ..inputs.marginals import Discrete
from ..models.emulator.reach import error_growth
from ..models.event import Event
from ..models.runs import CONSTANT_OUTPUT, Runs
from ..results.indices import Indices, build_indices
from ..routes import choice
from ..routes.designs import Design
from ..routes.diagnostics import noise_note, with_missed
from ..routes.emulator.integration import NAME, Fitted, least_runs, q2_note
from . import coverage, failures
from .matching import Finished
from .rows import Rows, distinct

_EVENT_POINTS = 2**17 + choice.CHECKS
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


def varies(outputs: Array) -> Array:
    return np.asarray(np.ptp(outputs, axis=1) > 1e-14 * np.abs(outputs).max(axis=1))


@dataclass(frozen=True, eq=False, repr=False)
class Emulated:
    """A model, for its first output. ``fitted`` has the outputs less ``centres``, over ``scales``."""

    fitted: Fitted
    coordinates: Sequence[tuple[str, str | None]]
    centres: Array
    scales: Array
    #: Each output's variance between runs at one point, and its degrees of freedom.
    noise: Array
    repeats: int
    #: The runs that gave a result.
    runs: int
    notes: list[str]
    #: For each output, doubts about the runs themselves.
    warnings: list[list[str]]

    def __repr__(self) -> str:
        """Equal for equal runs, so that it can be part of a cache's key."""
        arrays = (self.fitted.points, self.fitted.outputs, self.fitted.weights, self.centres, self.scales)
        content = b"".join(array.tobytes() for array in arrays) + repr((self.notes, self.warnings)).encode()
        return f"Emulated({sha256(content).hexdigest()})"

    def __call__(self, x: ArrayLike) -> Array:
        return np.asarray(self.centres[0] + self.scales[0] * self.fitted.emulator(np.asarray(x, float).T)[0])

    def ignored(self) -> set[str]:
        """A fit cannot be sure that the model ignores an input."""
        return set()

    def only(self, output: int) -> "Emulated":
        """The same fit, for one of its outputs."""
        one = slice(output, output + 1)
        emulator = self.fitted.emulator.only(output)
        fitted = replace(self.fitted, outputs=self.fitted.outputs[one], ready=emulator)
        kept = {name: getattr(self, name)[one] for name in ("centres", "scales", "noise", "warnings")}
        return replace(self, fitted=fitted, **kept)

    def held_out(self) -> tuple[Array, Array]:
        """The result of each run, and what the emulator predicts for it when it is left out of the fit."""
        results = self.centres[0] + self.scales[0] * self.fitted.outputs[0]
        return results, results - self.scales[0] * self.fitted.emulator.misses[0]

    def uncovered(self, draws: Array) -> tuple[float, list[str]]:
        return coverage.uncovered(self.fitted.points, draws, self.coordinates)

    def doubts_at(self, draws: Array) -> list[str]:
        return [*self.warnings[0], *self.uncovered(draws)[1], *self.fitted.poor_fit(0)]

    def error_at(self, points: Array, draws: Array, threshold: float | None) -> float:
        """The mean squared error at ``points``, as a share of the variance at ``draws``; or the event's."""
        fitted, usual = self.under(points), self.fitted.emulator(draws)[0]
        if threshold is None:
            return float(np.average(fitted.emulator.misses[0] ** 2, weights=fitted.weights) / usual.var())
        level = (threshold - self.centres[0]) / self.scales[0]
        return _wrong_side(fitted, points, level) / max(float((usual > level).var()), 1 / len(usual))

    def under(self, draws: Array, progress: Progress | None = None) -> Fitted:
        """The same fit, with its errors as they would be at these points."""
        fitted, emulator = self.fitted, self.fitted.emulator
        with threadpool_limits(1, user_api="blas"):
            weights = coverage.weights(fitted.points, draws)
            growth = error_growth(emulator, fitted.points, weights, draws)
        return replace(
            fitted,
            weights=weights,
            ready=replace(emulator, misses=emulator.misses * np.sqrt(growth)[:, None]),
            progress=partial(_report, progress, 0.7),
        )

    def indices(
        self,
        inputs: Inputs,
        players: Mapping[str, list[int]],
        random: np.random.Generator,
        progress: Progress | None = None,
        *,
        budget: int | None = None,
        method: str = "auto",
        threshold: float | None = None,
    ) -> list[Indices]:
        """One for each output, or for the event that the first exceeds ``threshold``.

        ``budget`` and ``method`` are those of the integration on the emulator.
        """
        draws, positions = draws_of(inputs), list(players.values())
        fitted = self.under(draws, progress)
        if threshold is None:
            route = None if method == NAME else choice.ROUTES.get(method)
            found = fitted.estimates(inputs, positions, random, self.noise, self.repeats, budget, route)
            found = [self.in_units(output, estimate) for output, estimate in enumerate(found)]
        else:
            found = [self._event(fitted, inputs, positions, random, threshold, budget, method)]
        gap, warnings = self.uncovered(draws)
        results = []
        for output, estimate in enumerate(found):
            noise = 1 - float(estimate.shares[0].sum())
            noise *= noise > 1e-9
            estimate = self.with_doubts(output, with_missed(estimate, gap).warned(*warnings))
            results.append(
                build_indices(
                    list(players),
                    estimate,
                    evaluations=self.runs,
                    unexplained=noise,
                    notes=[*self.notes, *[noise_note(noise)] * bool(noise), q2_note(estimate.q2 or 0)],
                    is_event=threshold is not None or self._is_event(output),
                )
            )
        return results

    def with_doubts(self, output: int, estimate: Estimate) -> Estimate:
        """Doubts about the runs come first, as they are often the cause of the others."""
        mismatch = [_MISMATCH] * (estimate.q2 is not None and estimate.q2 < _NO_FIT)
        return replace(estimate, warnings=[]).warned(*self.warnings[output], *estimate.warnings, *mismatch)

    def in_units(self, output: int, estimate: Estimate) -> Estimate:
        scale = float(self.scales[output])
        return replace(
            estimate,
            variance=estimate.variance * scale * scale,
            mean=self.centres[output] + scale * estimate.mean,
            mean_margin=scale * estimate.mean_margin,
        )

    def _is_event(self, output: int) -> bool:
        values = self.centres[output] + self.scales[output] * self.fitted.outputs[output]
        return bool(np.isin(values, (0, 1)).all())

    def _event(
        self,
        fitted: Fitted,
        inputs: Inputs,
        players: Players,
        random: np.random.Generator,
        threshold: float,
        budget: int | None,
        method: str,
    ) -> Estimate:
        budget = min(budget or _EVENT_POINTS, _EVENT_POINTS)
        runs = Runs(
            Event(self, threshold), inputs.names, budget, lambda _: fitted.progress(), may_be_random=False
        )
        found = runs.in_units(0, choice.estimate(method, runs, inputs, players, random, is_hurried=True)[0])
        level = (threshold - self.centres[0]) / self.scales[0]
        wrong = _wrong_side(fitted, draws_of(inputs), level)
        sides = min((fitted.outputs[0] > level).sum(), (fitted.outputs[0] <= level).sum())
        few = (
            f"Only {sides} of the runs lie on the rarer side of the threshold, so the emulator guesses there."
        )
        found = with_missed(found, min(wrong / found.variance, 1)).warned(*[few] * bool(sides < 10))
        margin, q2 = found.mean_margin + wrong, 1 - float(fitted.missed[0])
        found = found.warned(*fitted.poor_fit(0))
        return replace(found, method=NAME, precision="estimated", q2=q2, mean_margin=margin)


def _wrong_side(fitted: Fitted, points: Array, level: float) -> float:
    """How often the fit puts a point on the wrong side of a level, by its errors on the nearest runs."""
    nearest = np.argsort(np.abs(fitted.outputs[0] - level))[: max(len(fitted.weights) // 10, 10)]
    gaps = np.abs(fitted.emulator(points)[0] - level)
    return float(np.mean(gaps[:, None] < np.abs(fitted.emulator.misses[0, nearest]))) / 2


def emulate(finished: Finished, law: Inputs | Rows, progress: Progress | None = None) -> Emulated:
    """Fit the outputs that vary."""
    if not (moving := varies(finished.outputs)).any():
        raise InputError(f"{CONSTANT_OUTPUT} It stayed at {finished.outputs[0, 0]:.6g}.")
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
    fitted = Fitted(points, outputs, coverage.weights(points, draws_of(law)), partial(_report, progress, 0.3))
    fitted = replace(fitted, ready=fitted.emulator, progress=partial(_report, None, 1))
    runs = finished.points.shape[1]
    return Emulated(fitted, names, centres, scales, noise, repeats, runs, finished.notes, warnings)
