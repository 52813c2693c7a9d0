"""Spend a budget on a Hermite polynomial: a design to fit, fresh runs to check it, then its residual."""

from dataclasses import replace
from math import comb

import numpy as np

from ..arrays import Array, Players
from ..estimates import Estimate
from ..inputs.elliptical import GaussianCopula
from ..inputs.joint import Inputs, blocks_of, marginals_of, points_from_scores
from ..inputs.marginals import Discrete
from ..models.runs import NotFiniteError, Runs
from ..surrogates.polynomial.polynomial import RUNS_PER_TERM, Coordinates, Polynomial
from . import residuals, sampling, tails
from .designs import Design, fitting_width, fresh_run_count, power_of_two_within, replicate_plan, weights_back
from .diagnostics import POOR_FIT, NarrowFeatureError, scarcity, with_missed
from .route import Route

MAX_PLAYERS = 12
MAX_INPUTS = 24
#: A fit that misses more of the variance is no better than sampling, even once its residual is added.
MOST_MISSED = 2 * POOR_FIT
# A fit costs runs × terms², far more than a cheap model does. Further runs refine it at a linear cost.
_PILOT_RUNS, _MOST_RUNS, _MOST_TERMS = 1024, 4096, 500
# A run takes work in proportion to outputs × inputs². Refining takes at most this much, and so do residuals.
_MOST_WORK = 2**24
# The fit is judged on at most this many outputs.
_JUDGED = 4
# The variance is hardly less than this part of a pilot's, unless a few runs carry that.
_SURELY = 0.8


def _applies(inputs: Inputs, players: Players) -> bool:
    has_steps = any(isinstance(law, Discrete) for law in marginals_of(inputs))
    is_gaussian = all(isinstance(block.copula, GaussianCopula | None) for block in blocks_of(inputs))
    return is_gaussian and not has_steps and len(players) <= MAX_PLAYERS and len(inputs) <= MAX_INPUTS


def _least_budget(inputs: Inputs, players: Players) -> int:
    return 16 * (len(inputs) + 2)


class _Experiment:
    """A design that grows, with polynomials fitted to its runs so far."""

    def __init__(self, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> None:
        self._runs, self._inputs, self._players, self._rng = runs, inputs, players, rng
        self._coordinates = Coordinates(inputs)
        dimension = sum(self._coordinates.ranks)
        self._most_further_runs = max(_MOST_WORK // (runs.count * dimension**2), _MOST_RUNS)
        self._width = fitting_width(dimension)
        for_fit = runs.left - residuals.least_runs(runs, players) - fresh_run_count(runs)
        most_runs = min(max(for_fit, _least_budget(inputs, players)), _MOST_RUNS)
        self._replicates, self._full_size = replicate_plan(most_runs)
        self._design = Design(dimension, self._replicates, rng)
        self._points = np.empty((dimension, self._replicates, 0))
        self._outputs = np.empty((runs.count, self._replicates, 0))
        self._polynomials: dict[int, Polynomial] = {}

    def pilot(self) -> None:
        # To be judged fairly, the pilot must have room for the cubic terms of the largest block.
        cubics = comb(max(self._coordinates.ranks) + 3, 3)
        fair = min(max(_PILOT_RUNS, 2 * RUNS_PER_TERM * cubics), self._runs.budget // 4)
        self._extend(max(fair, 2 * _least_budget(self._inputs, self._players)) // self._replicates)

    def finish(self) -> None:
        """Complete the design if the pilot is not accurate enough, and then try the fit on fresh runs."""
        runs = self._runs
        if self._runs_wanted > self.made:
            self._extend(self._full_size)
        spare = min((runs.left - residuals.least_runs(runs, self._players)) // 3, self._most_further_runs)
        # In replicates, and widened, it takes more runs than one even design does to meet a narrow feature.
        count = min(max(int(3 * self._runs_wanted), 4 * fresh_run_count(runs)), spare)
        if count < 32 * self._replicates:
            return
        size = power_of_two_within(int(min(1.2 * count, runs.left)) // self._replicates)
        points = self._width * Design(len(self._points), self._replicates, self._rng).draw(size)
        weights, gain = weights_back(points, self._width), size / (size + self._points.shape[-1])
        self._polynomials = {
            at: self._polynomial(at).refined(points, outputs, weights, gain)
            for at, outputs in enumerate(self._run_at(points))
        }

    @property
    def missed(self) -> float:
        """The share of the variance missed on runs that were not fitted, by the worst of a few outputs."""
        varying = np.flatnonzero(self._runs.varies)
        judged = {*varying[:: len(varying) // _JUDGED + 1].tolist(), *self._polynomials} & set(
            varying.tolist()
        )
        fits = [self._polynomial(output).fit for output in judged]
        return max((fit.held_out / (fit.variance or 1) for fit in fits), default=1.0)

    @property
    def variances(self) -> Array:
        return np.array([self._polynomial(output).fit.variance for output in range(self._runs.count)])

    @property
    def _runs_wanted(self) -> float:
        return min(self.missed, 1) * (residuals.RMSE_FACTOR / residuals.aimed_rmse(self._runs)) ** 2

    @property
    def made(self) -> int:
        return int(self._points[0].size)

    def _polynomial(self, output: int) -> Polynomial:
        if output not in self._polynomials:
            data = self._points, self._outputs[output], self._weights
            self._polynomials[output] = Polynomial.from_runs(
                self._coordinates, *data, _MOST_TERMS, self._runs.report
            )
        return self._polynomials[output]

    def _extend(self, size: int) -> None:
        """To at most this many runs in each replicate."""
        more = min(power_of_two_within(size), self._full_size) - self._points.shape[-1]
        if more > 0:
            points = self._width * self._design.draw(more)
            self._points = np.concatenate([self._points, points], axis=-1)
            self._outputs = np.concatenate([self._outputs, self._run_at(points)], axis=-1)
            self._weights, self._polynomials = weights_back(self._points, self._width), {}

    def _run_at(self, points: Array) -> Array:
        scores = self._coordinates.loadings @ points.reshape(len(points), -1)
        return self._runs(points_from_scores(self._inputs, scores)).reshape(-1, *points.shape[1:])

    def estimate(self) -> list[Estimate]:
        runs, inputs, players = self._runs, self._inputs, self._players
        polynomials = [self._polynomial(output) for output in range(runs.count)]

        def fitted(scores: Array) -> Array:
            return np.array([polynomial.at_scores(scores) for polynomial in polynomials])

        variances = np.array([polynomial.fit.held_out for polynomial in polynomials])
        sampled = residuals.sampled(
            runs,
            inputs,
            players,
            self._rng,
            fitted,
            variances,
            self.missed,
            min(max(runs.budget // 2, _MOST_RUNS), self._most_further_runs),
        )
        estimates = list(map(self._estimate_from, polynomials, sampled, self._outputs))
        return tails.checked(estimates, runs, inputs, players, self.made, fitted, self._width)

    def _owners(self, polynomial: Polynomial, outputs: Array) -> Array:
        """The most of the residual that each player may own alone."""
        scores = self._coordinates.loadings @ self._points.reshape(len(self._points), -1)
        misses = np.sqrt(self._weights.ravel()) * (outputs.ravel() - polynomial.at_scores(scores))
        likeness = residuals.likeness(scores, misses)
        return np.array([min(2 * likeness[group].sum(), 1.2) for group in self._players])

    def _estimate_from(
        self, polynomial: Polynomial, residual: sampling.Sampled | None, outputs: Array
    ) -> Estimate:
        fit = polynomial.fit
        if not fit.variance > fit.residual:
            return replace(Estimate.undefined(ROUTE.name, len(self._players)), variance=fit.variance)
        held_out = fit.held_out / fit.variance
        warnings = scarcity(outputs.ravel(), self._weights.ravel())[1]
        if not held_out < (POOR_FIT if residual is None else MOST_MISSED):
            warnings.append(
                f"The polynomial misses {min(held_out, 1):.0%} of the variance on runs that it was not "
                'fitted to, so the estimate is rough. Allow more runs, or use method="auto".'
            )
        table, explained = replace(polynomial.table(self._players), slack=1e-11), fit.variance - fit.residual
        alone = Estimate.from_table(ROUTE.name, "estimated", table, explained, warnings)
        estimate, unplaced = residuals.added(alone, residual, fit.residual, fit.held_out_error)
        unplaced += (fit.held_out - fit.residual) / fit.variance
        estimate = with_missed(estimate, unplaced).doubting(unplaced * self._owners(polynomial, outputs))
        noise = 2 * np.sqrt(held_out / self.made)
        return replace(
            estimate,
            mean=fit.coefficients[0],
            mean_margin=noise * np.sqrt(fit.variance),
            variance_margin=2 * noise + unplaced,
            q2=1 - held_out,
        )


def if_borne_out(
    runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator, pilot_may_miss: float
) -> list[Estimate] | None:
    """The answer, unless the pilot misses more than this share of the variance, or the final fit is poor."""
    experiment = _Experiment(runs, inputs, players, rng)
    experiment.pilot()
    missed_by_pilot = experiment.missed
    # Several outputs share the runs that would correct one, so their fits must be that much better.
    if not missed_by_pilot < min(pilot_may_miss, 1.5 * MOST_MISSED / min(runs.count, 20)):
        runs.set_aside.append((_SURELY * experiment.made * experiment.variances, experiment.made))
        return None
    try:
        experiment.finish()
        if experiment.missed > max(MOST_MISSED, 2 * missed_by_pilot):
            raise NarrowFeatureError(experiment.variances)
        return experiment.estimate() if experiment.missed < MOST_MISSED else None
    except NotFiniteError:  # So many runs of a widened design go further out than sampling would.
        return None


def _estimate(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> list[Estimate]:
    experiment = _Experiment(runs, inputs, players, rng)
    experiment.pilot()
    experiment.finish()
    return experiment.estimate()


ROUTE = Route(
    name="hermite",
    label="Hermite fit",
    account="val(u) was computed from a fit of Hermite polynomials, checked on runs left out of the fit.",
    estimate=_estimate,
    least_budget=_least_budget,
    applies=_applies,
    scope="The Hermite route takes continuous inputs, independent or with Gaussian copulas: up to "
    f"{MAX_INPUTS} of them, in up to {MAX_PLAYERS} groups.",
    takes_noise=False,
)
