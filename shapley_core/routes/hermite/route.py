"""Spend a budget on a Hermite surrogate: a pilot design, the whole design, then what the fit misses."""

from dataclasses import replace
from math import comb

import numpy as np
from scipy import stats

from ...arrays import Array, Players
from ...estimates import Estimate, ValueTable
from ...inputs.elliptical import GaussianCopula
from ...inputs.joint import Inputs, blocks_of, marginals_of
from ...inputs.marginals import Discrete, is_constant
from ...models.runs import Runs
from .. import sampling
from ..designs import Design, power_of_two_within, replicate_plan
from ..diagnostics import output_warnings
from ..route import Route
from .surrogate import RUNS_PER_TERM, Coordinates, Surrogate

MAX_PLAYERS = 12
MAX_INPUTS = 24
#: Up to this budget, sampling is no use and a pilot would only cost time.
SMALL_BUDGET = 1024
# As a share of the variance, missed on runs left out of the fit.
_POOR_FIT = 0.05
# With no budget given, a pilot with this RMSE is the answer: it is right to three decimals.
_GOOD_ENOUGH = 2.5e-4
# With m the share of the variance that the fit misses, the shares' RMSE goes as √(m / runs). On the
# well-fitted cases of benchmarks/cases.py the factor is 0.2 to 0.6. It only chooses a route and a size.
_FIT_RMSE = 0.3
# Sampling the residual adds m / √points times this. At 64 points, pick-freeze has 0.3 to 0.7 on those cases.
_RESIDUAL_RMSE = 0.3
_STANDARD = stats.norm()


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
    if runs.is_default:
        return 4096, 350
    return min(runs.budget, 16_384 if runs.budget <= 2**20 else 32_768), 500 if runs.budget <= 2**18 else 1400


class Experiment:
    """A design that grows, with the surrogate fitted to its runs so far. Call `pilot`, then `estimate`."""

    def __init__(self, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> None:
        self._runs, self._inputs, self._players, self._rng = runs, inputs, players, rng
        self._coordinates = Coordinates(inputs)
        dimension = sum(self._coordinates.ranks)
        # High degrees live in the tails, so the design is wider than the law, and weighted back. A width of
        # 1 + c / √dimension keeps the spread of those weights about the same in any dimension.
        self._width = 1 + min(0.6 / np.sqrt(dimension), 0.3)
        self._most_runs, self._most_terms = _effort(runs)
        self._replicates, self._full_size = replicate_plan(self._most_runs)
        self._design = Design(dimension, self._replicates, rng)
        self._points = np.empty((dimension, self._replicates, 0))
        self._outputs = np.empty((self._replicates, 0))

    def pilot(self) -> "Experiment":
        """Make enough runs to judge the fit by, and settle the size of the whole design."""
        runs = self._runs
        # To be judged fairly, the pilot must have room for the cubic terms of the largest block.
        cubics = comb(max(self._coordinates.ranks) + 3, 3)
        fair = min(max(1024, 2 * RUNS_PER_TERM * cubics), runs.budget // 4)
        self._extend(fair if runs.budget > SMALL_BUDGET else runs.budget)
        if self._surrogate.fit.held_out < 2 * _POOR_FIT * self._surrogate.fit.variance:
            self._extend(min(runs.budget // 16, self._most_runs // 4))
        self.is_finished = runs.is_default and self._noise(self._outputs.size) < _GOOD_ENOUGH
        if self.is_finished:
            self._full_size = self._outputs.shape[1]
        half = self._full_size // 2
        can_sample = runs.budget >= 2 * sampling.ROUTE.least_budget(self._inputs, self._players)
        can_halve = half >= self._outputs.shape[1] and can_sample
        if self.fits_poorly and can_halve and not self._residual_points():
            self._full_size = half  # The runs are better spent on the residual.
        return self

    @property
    def fits_poorly(self) -> bool:
        return not self._surrogate.fit.held_out < _POOR_FIT * self._surrogate.fit.variance

    def _extend(self, most_runs: int) -> None:
        """Fit on up to this many runs in all, making those not yet made."""
        least = power_of_two_within(2 * _least_budget(self._inputs, self._players) // self._replicates)
        size = min(max(power_of_two_within(most_runs // self._replicates), least), self._full_size)
        if (more := size - self._outputs.shape[1]) <= 0:
            return
        points = self._width * self._design.draw(more)
        outputs = self._model(self._coordinates.loadings @ points.reshape(len(points), -1)).reshape(-1, more)
        self._points = np.concatenate([self._points, points], axis=-1)
        self._outputs = np.hstack([self._outputs, outputs])
        self._weights = np.exp(-(self._points**2).sum(axis=0) * (1 - self._width**-2) / 2)
        self._surrogate = Surrogate.from_runs(
            self._coordinates, self._points, self._outputs, self._weights, self._most_terms, self._runs.report
        )

    def forecast(self) -> float:
        """The RMSE of the Shapley effects to expect from the whole budget, by the error on held-out runs."""
        missed = self._surrogate.fit.held_out / self._surrogate.fit.variance
        residual_noise = _RESIDUAL_RMSE * missed / np.sqrt(max(self._residual_points(), 4))
        return float(np.hypot(self._noise(self._replicates * self._full_size), residual_noise))

    def _noise(self, runs: int) -> float:
        return float(
            _FIT_RMSE * np.sqrt(self._surrogate.fit.held_out / (self._surrogate.fit.variance or 1) / runs)
        )

    def estimate(self) -> Estimate:
        self._extend(self._outputs.size + self._runs.left)
        self._full_size = self._outputs.shape[1]
        fit = self._surrogate.fit
        variance = self._runs.variance(fit.variance)
        missed, unsure = fit.residual / fit.variance, fit.held_out / fit.variance
        warnings = output_warnings(self._outputs.ravel(), self._weights.ravel())
        if self.fits_poorly:
            warnings.append(
                f"The polynomial misses {min(unsure, 1):.0%} of the variance on runs that it "
                "was not fitted to, so the estimate is rough. Allow more runs, so that sampling can be used."
            )
        table = self._surrogate.table(self._players)
        # Sample the residual only if it is ten times 1 / runs. A smaller one is lost in the fit's own noise.
        if missed * self._outputs.size > 10 and (points := self._residual_points()):
            table = _mixed(table, self._residual_table(points), missed)
            unsure -= missed
        # Variance that is neither fitted nor sampled belongs to someone. Allow each player half an equal part
        # of it, and more as it grows, which keeps the coverage that `make engine` measures.
        slack = min(unsure * (0.5 + 2 * unsure) / len(self._players), 1) + 1e-11
        table = replace(table, slack=float(slack))
        mean = self._runs.mean(fit.coefficients[0])
        return Estimate.from_table(ROUTE.name, "estimated", table, variance, warnings, mean)

    def _residual_points(self) -> int:
        """Points a subset for sampling the residual, or 0 if the budget leaves too few."""
        fitted = self._replicates * self._full_size
        spare = (self._runs.left - fitted + self._outputs.size) >> len(self._players)
        wanted = max(2 * fitted >> len(self._players), sampling.MIN_POINTS)
        return min(spare, wanted) if spare >= sampling.MIN_POINTS else 0

    def _model(self, scores: Array) -> Array:
        laws = marginals_of(self._inputs)
        return self._runs(np.array([law.values(row) for law, row in zip(laws, scores, strict=True)]))

    def _residual_table(self, points: int) -> ValueTable:
        """Pick-freeze on the model minus the polynomial. Its error counts only as much as the residual."""
        names = self._inputs.names
        copulas = {
            tuple(names[at] for at in b.positions): b.copula for b in blocks_of(self._inputs) if b.copula
        }
        scores = Inputs(dict.fromkeys(names, _STANDARD), copulas)

        def residual(batch: Array) -> Array:
            return self._model(batch) - self._surrogate.at_scores(batch)

        return sampling.pick_freeze(
            residual, scores, self._players, range(1 << len(self._players)), points, self._rng
        )[0]


def _mixed(polynomial: ValueTable, residual: ValueTable, missed: float) -> ValueTable:
    """Conditioning keeps a Hermite term's shell, so the two parts stay orthogonal and their tables add."""
    assert polynomial.deviations is not None and residual.deviations is not None
    deviations = np.vstack([(1 - missed) * polynomial.deviations, missed * residual.deviations])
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
    curve_budget=2**10,
)
