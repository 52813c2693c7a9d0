"""Spend a budget on a Hermite surrogate: a pilot design, the whole design, then what the fit misses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import comb

import numpy as np

from ...arrays import Array, Players
from ...estimates import Estimate, ValueTable
from ...inputs.elliptical import GaussianCopula
from ...inputs.joint import Inputs, blocks_of, in_scores, marginals_of, points_from_scores
from ...inputs.marginals import Discrete, is_constant
from ...models.runs import Runs
from .. import sampling, tails
from ..designs import Design, fitting_width, power_of_two_within, replicate_plan, weights_back
from ..diagnostics import FIT_RMSE, POOR_FIT, output_warnings, with_missed
from ..route import Route
from ..widening import Widening
from .surrogate import RUNS_PER_TERM, Coordinates, Surrogate

MAX_PLAYERS = 12
MAX_INPUTS = 24
#: Up to this budget, sampling is no use and a pilot would only cost time.
SMALL_BUDGET = 1024
# The fit is judged on at most this many outputs.
_JUDGED = 4
_MOST_REFINING = 2**18
# With no budget given, a pilot with this RMSE is the answer: it is right to three decimals.
_GOOD_ENOUGH = 2.5e-4
# With m the share of the variance that the fit misses, sampling the residual adds m / √points times this to
# the RMSE. At 64 points, pick-freeze has 0.3 to 0.7 on the cases of benchmarks/cases.py.
_RESIDUAL_RMSE = 0.3
_MOST_OF_ONE_RUN, _LEAST_CLIP = 0.05, 8


def _applies(inputs: Inputs, players: Players) -> bool:
    has_steps = any(isinstance(law, Discrete) and not is_constant(law) for law in marginals_of(inputs))
    is_gaussian = all(isinstance(block.copula, GaussianCopula | None) for block in blocks_of(inputs))
    varies = not all(map(is_constant, marginals_of(inputs)))
    return (
        is_gaussian and varies and not has_steps and len(players) <= MAX_PLAYERS and len(inputs) <= MAX_INPUTS
    )


def _least_budget(inputs: Inputs, players: Players) -> int:
    return 16 * (len(inputs) + 2)


def _effort(runs: Runs) -> tuple[int, int]:
    """The most runs to fit on, and the most terms. A fit costs runs × terms², far more than a cheap model."""
    if runs.is_default or runs.count > _JUDGED:
        return min(runs.left, 4096), 350
    return min(runs.left, 16_384), 500 if runs.budget <= 2**18 else 1400


class Experiment:
    """A design that grows, with surrogates fitted to its runs so far. Call `pilot`, then `estimate`."""

    def __init__(self, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> None:
        self._runs, self._inputs, self._players, self._rng = runs, inputs, players, rng
        self._coordinates = Coordinates(inputs)
        dimension = sum(self._coordinates.ranks)
        self._width = fitting_width(dimension)
        self._most_runs, self._most_terms = _effort(runs)
        self._replicates, self._full_size = replicate_plan(self._most_runs)
        self._design = Design(dimension, self._replicates, rng)
        self._points = np.empty((dimension, self._replicates, 0))
        self._outputs = np.empty((runs.count, self._replicates, 0))
        self._surrogates: dict[int, Surrogate] = {}

    def pilot(self) -> "Experiment":
        """Make enough runs to judge the fit by, and settle the size of the whole design."""
        runs = self._runs
        # To be judged fairly, the pilot must have room for the cubic terms of the largest block.
        cubics = comb(max(self._coordinates.ranks) + 3, 3)
        fair = min(max(1024, 2 * RUNS_PER_TERM * cubics), runs.budget // 4)
        self.extend(fair if runs.budget > SMALL_BUDGET else runs.budget)
        if self._missed < 2 * POOR_FIT:
            self.extend(min(runs.budget // 16, self._most_runs // 4))
        self.is_finished = runs.is_default and self._noise(self._made) < _GOOD_ENOUGH
        if self.is_finished:
            self._full_size = self._points.shape[-1]
        half = self._full_size // 2
        can_sample = runs.budget >= 2 * sampling.ROUTE.least_budget(self._inputs, self._players)
        can_halve = half >= self._points.shape[-1] and can_sample
        if self.fits_poorly and can_halve and not self._residual_points():
            self._full_size = half  # The runs are better spent on the residual.
        return self

    @property
    def fits_poorly(self) -> bool:
        return not self._missed < POOR_FIT

    @property
    def _made(self) -> int:
        return int(self._points[0].size)

    @property
    def _missed(self) -> float:
        """The share of the variance missed on held-out runs, by the worst of a few outputs."""
        varying = np.flatnonzero(self._runs.varies)
        fits = [self._surrogate(output).fit for output in varying[:: len(varying) // _JUDGED + 1]]
        return max((fit.held_out / (fit.variance or 1) for fit in fits), default=1.0)

    def _surrogate(self, output: int) -> Surrogate:
        if output not in self._surrogates:
            data = self._points, self._outputs[output], self._weights
            self._surrogates[output] = Surrogate.from_runs(
                self._coordinates, *data, self._most_terms, self._runs.report
            )
        return self._surrogates[output]

    def extend(self, most_runs: int) -> None:
        """Fit on up to this many runs in all, making those not yet made."""
        least = power_of_two_within(2 * _least_budget(self._inputs, self._players) // self._replicates)
        size = min(max(power_of_two_within(most_runs // self._replicates), least), self._full_size)
        if (more := size - self._points.shape[-1]) <= 0:
            return
        points = self._width * self._design.draw(more)
        outputs = self._runs(self._values(points.reshape(len(points), -1)))
        self._points = np.concatenate([self._points, points], axis=-1)
        self._outputs = np.concatenate([self._outputs, outputs.reshape(len(outputs), -1, more)], axis=-1)
        self._weights, self._surrogates = weights_back(self._points, self._width), {}

    def _values(self, points: Array) -> Array:
        return points_from_scores(self._inputs, self._coordinates.loadings @ points)

    def made(self) -> tuple[Array, Array, Array]:
        """The input values, outputs and weights of the runs so far, for another fit to use."""
        points, outputs = (array.reshape(len(array), -1) for array in (self._points, self._outputs))
        return self._values(points), outputs, self._weights.ravel()

    def forecast(self) -> float:
        """The RMSE of the Shapley effects to expect from the whole budget, by the error on held-out runs."""
        residual_noise = _RESIDUAL_RMSE * self._missed / np.sqrt(max(self._residual_points(), 4))
        return float(np.hypot(self._noise(self._replicates * self._full_size), residual_noise))

    def _noise(self, runs: int) -> float:
        return float(FIT_RMSE * np.sqrt(self._missed / runs))

    def estimate(self) -> list[Estimate]:
        self.extend(self._made + self._runs.left)
        self._full_size = self._points.shape[-1]
        surrogates = self._refined([self._surrogate(output) for output in range(self._runs.count)])

        def fitted(scores: Array) -> Array:
            return np.array([surrogate.at_scores(scores) for surrogate in surrogates])

        # Sample the residual only if it is ten times 1 / runs. A smaller one is lost in the fit's own noise.
        matters = any(one.fit.residual * self._made > 10 * one.fit.variance for one in surrogates)
        residuals: Sequence[ValueTable | None] = [None] * len(surrogates)
        if matters and (points := self._residual_points()):
            residuals = self._residual_tables(
                fitted, points, np.sqrt([one.fit.residual for one in surrogates])
            )
        estimates = list(map(self._estimate_from, surrogates, residuals, self._outputs))
        return tails.checked(estimates, self._runs, self._inputs, self._players, self._made, fitted)

    def _refined(self, surrogates: list[Surrogate]) -> list[Surrogate]:
        """A budget far beyond what the regression takes can still cut the noise in its coefficients."""
        runs, made = self._runs, self._points.shape[-1]
        size = power_of_two_within(min(runs.left // 2, _MOST_REFINING // runs.count) // self._replicates)
        if runs.is_default or size < 4 * made or self._noise(self._made) < _GOOD_ENOUGH / 2:
            return surrogates
        points = self._width * Design(len(self._points), self._replicates, self._rng).draw(size)
        outputs = runs(self._values(points.reshape(len(points), -1))).reshape(runs.count, -1, size)
        weights = weights_back(points, self._width)
        return [
            surrogate.refined(points, output, weights, size / (size + made))
            for surrogate, output in zip(surrogates, outputs, strict=True)
        ]

    def _estimate_from(self, surrogate: Surrogate, residual: ValueTable | None, outputs: Array) -> Estimate:
        fit = surrogate.fit
        if not fit.variance > fit.residual:
            return replace(Estimate.undefined(ROUTE.name, len(self._players)), variance=fit.variance)
        missed, held_out = fit.residual / fit.variance, fit.held_out / fit.variance
        warnings = output_warnings(outputs.ravel(), self._weights.ravel())
        if not held_out < POOR_FIT:
            warnings.append(
                f"The polynomial misses {min(held_out, 1):.0%} of the variance on runs that it was not "
                'fitted to, so the estimate is rough. Allow more runs, or use method="auto".'
            )
        table, unsure = surrogate.table(self._players), held_out
        if residual is not None:
            table, unsure = _mixed(table, residual, missed), max(held_out - missed, 0)
        noise = 2 * np.sqrt(held_out / self._made)
        moments = {
            "mean": fit.coefficients[0],
            "mean_margin": noise * np.sqrt(fit.variance),
            "q2": 1 - held_out,
        }
        estimate = Estimate.from_table(
            ROUTE.name, "estimated", replace(table, slack=1e-11), fit.variance, warnings, **moments
        )
        return replace(with_missed(estimate, unsure), variance_margin=2 * noise + unsure)

    def _residual_points(self) -> int:
        """Points a subset for sampling the residual, or 0 if the budget leaves too few."""
        fitted = self._replicates * self._full_size
        spare = sampling.points_within(
            self._runs, self._runs.left - fitted + self._made, 1 << len(self._players)
        )
        wanted = max((2 if self._runs.is_default else 16) * fitted >> len(self._players), sampling.MIN_POINTS)
        return min(spare, wanted) if spare >= sampling.MIN_POINTS else 0

    def _residual_tables(self, fitted: Callable[[Array], Array], points: int, sds: Array) -> list[ValueTable]:
        """Pick-freeze on the model minus the polynomial. Its error counts only as much as the residual."""
        scores = in_scores(self._inputs)
        # A polynomial runs away far out. No one run there may hold more than a set share of a sum of squares.
        limits = sds[:, None] * max(np.sqrt(_MOST_OF_ONE_RUN * points), _LEAST_CLIP)

        def residual(batch: Array) -> Array:
            missed = self._runs(points_from_scores(self._inputs, batch)) - fitted(batch)
            return np.asarray(np.clip(missed, -limits, limits))

        subsets = range(1 << len(self._players))
        found = sampling.pick_freeze(
            self._runs, scores, self._players, subsets, points, self._rng, Widening(), residual
        )
        return [one.table for one in found]


def _mixed(polynomial: ValueTable, residual: ValueTable, missed: float) -> ValueTable:
    """Conditioning keeps a Hermite term's shell, so the two parts stay orthogonal and their tables add."""
    deviations = np.vstack([(1 - missed) * polynomial.rows(), missed * residual.rows()])
    return ValueTable((1 - missed) * polynomial.values + missed * residual.values, deviations)


ROUTE = Route(
    name="hermite",
    label="Hermite fit",
    account="val(u) was computed from a fit of Hermite polynomials, checked on runs left out of the fit.",
    estimate=lambda runs, inputs, players, rng: Experiment(runs, inputs, players, rng).pilot().estimate(),
    least_budget=_least_budget,
    applies=_applies,
    scope="The Hermite route takes continuous inputs, independent or with Gaussian copulas: up to "
    f"{MAX_INPUTS} of them, in up to {MAX_PLAYERS} groups.",
    takes_noise=False,
)
