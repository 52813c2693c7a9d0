"""A polynomial surrogate for inputs that are independent or joined by Gaussian copulas.

The model is fitted by Hermite polynomials in the whitened normal scores. Their conditional means are known
exactly, so one design serves every subset. What the polynomial misses is then sampled, or bounded.
"""

from dataclasses import replace
from math import comb

import numpy as np
from scipy import stats

from ...arrays import Array
from ...estimates import Estimate, ValueTable, jackknife_deviations
from ...inputs.correlation import triangular_factor
from ...inputs.elliptical import GaussianCopula
from ...inputs.joint import Inputs, blocks_of, marginals_of
from ...inputs.marginals import Discrete, is_constant
from ...models.runs import Runs
from .. import sampling
from ..designs import Design, power_of_two_within, replicate_plan
from ..doubts import output_warnings
from .basis import evaluate
from .fit import fit_polynomial
from .projection import Whitened, conditional_means

MAX_PLAYERS = 12
MAX_INPUTS = 24
#: Up to this budget, sampling is no use and a pilot would only cost time.
SMALL_BUDGET = 1024
_RUNS_PER_TERM = 4
_POOR_FIT = 0.05
# With no budget given, a pilot with this RMSE is the answer: it is right to three decimals.
_GOOD_ENOUGH = 2.5e-4
_STANDARD = stats.norm()


def applies(inputs: Inputs, players: list[list[int]]) -> bool:
    has_steps = any(isinstance(law, Discrete) and not is_constant(law) for law in marginals_of(inputs))
    is_gaussian = all(isinstance(block.copula, GaussianCopula | None) for block in blocks_of(inputs))
    varies = not all(map(is_constant, marginals_of(inputs)))
    return (
        is_gaussian and varies and not has_steps and len(players) <= MAX_PLAYERS and len(inputs) <= MAX_INPUTS
    )


def least_budget(inputs: Inputs) -> int:
    return 16 * (len(inputs) + 2)


def _effort(runs: Runs) -> tuple[int, int]:
    """The most runs to fit on, and the most terms. A fit costs runs × terms², far more than a cheap model."""
    if runs.is_default:
        return 4096, 350
    return min(runs.budget, 16_384 if runs.budget <= 2**20 else 32_768), 500 if runs.budget <= 2**18 else 1400


class Surrogate:
    """A polynomial fitted to a pilot design at first, and to the whole design by `estimate`."""

    def __init__(
        self, runs: Runs, inputs: Inputs, players: list[list[int]], rng: np.random.Generator
    ) -> None:
        self._runs, self._inputs, self._players, self._rng = runs, inputs, players, rng
        self._blocks = _whitened(inputs)
        dimension = self._blocks[-1].axes.stop
        self._loadings = np.zeros((len(inputs), dimension))
        for block in self._blocks:
            self._loadings[np.ix_(block.positions, block.axes)] = block.loadings
        # High degrees live in the tails, so the design is wider than the law, and weighted back.
        self._width = 1 + min(0.6 / np.sqrt(dimension), 0.3)
        most_runs, self._most_terms = _effort(runs)
        self._replicates, self._full_size = replicate_plan(most_runs)
        self._design = Design(dimension, self._replicates, rng)
        self._points = np.empty((dimension, self._replicates, 0))
        self._outputs = np.empty((self._replicates, 0))
        # To be judged fairly, the pilot must have room for the cubic terms of the largest block.
        cubics = comb(max(len(block.axes) for block in self._blocks) + 3, 3)
        fair = min(max(1024, 2 * _RUNS_PER_TERM * cubics), runs.budget // 4)
        self._extend(fair if runs.budget > SMALL_BUDGET else runs.budget)
        if self._fit.held_out < 2 * _POOR_FIT * self._fit.variance:
            self._extend(min(runs.budget // 16, most_runs // 4))
        self.is_finished = runs.is_default and self._noise(self._outputs.size) < _GOOD_ENOUGH
        if self.is_finished:
            self._full_size = self._outputs.shape[1]
        half = self._full_size // 2
        can_halve = half >= self._outputs.shape[1] and runs.budget >= 2 * sampling.least_budget(len(players))
        if self.fits_poorly and can_halve and not self._residual_points():
            self._full_size = half  # The runs are better spent on the residual.

    @property
    def fits_poorly(self) -> bool:
        return not self._fit.held_out < _POOR_FIT * self._fit.variance

    def _extend(self, most_runs: int) -> None:
        """Fit on up to this many runs in all, making those not yet made."""
        least = power_of_two_within(2 * least_budget(self._inputs) // self._replicates)
        size = min(max(power_of_two_within(most_runs // self._replicates), least), self._full_size)
        if (more := size - self._outputs.shape[1]) <= 0:
            return
        points = self._width * self._design.draw(more)
        outputs = self._model(self._loadings @ points.reshape(len(points), -1)).reshape(-1, more)
        self._points = np.concatenate([self._points, points], axis=-1)
        self._outputs = np.hstack([self._outputs, outputs])
        self._weights = np.exp(-(self._points**2).sum(axis=0) * (1 - self._width**-2) / 2)
        ranks = tuple(len(block.axes) for block in self._blocks)
        max_terms = min(self._outputs.size // _RUNS_PER_TERM, self._most_terms)
        self._fit = fit_polynomial(
            self._points, self._weights, self._outputs, ranks, max_terms, self._runs.report
        )

    def forecast(self) -> float:
        """The RMSE of the Shapley effects to expect from the whole budget, by the error on held-out runs."""
        missed = self._fit.held_out / self._fit.variance
        residual_noise = 0.3 * missed / np.sqrt(max(self._residual_points(), 4))
        return float(np.hypot(self._noise(self._replicates * self._full_size), residual_noise))

    def _noise(self, runs: int) -> float:
        return float(0.3 * np.sqrt(self._fit.held_out / (self._fit.variance or 1) / runs))

    def estimate(self) -> Estimate:
        self._extend(self._outputs.size + self._runs.left)
        self._full_size = self._outputs.shape[1]
        fit = self._fit
        variance = self._runs.variance(fit.variance)
        missed, unsure = fit.residual / fit.variance, fit.held_out / fit.variance
        warnings = output_warnings(self._outputs.ravel(), self._weights.ravel())
        if self.fits_poorly:
            warnings.append(
                f"The polynomial misses {min(unsure, 1):.0%} of the variance on runs that it "
                "was not fitted to, so the estimate is rough. Allow more runs, so that sampling can be used."
            )
        table = self._polynomial_table()
        # A residual smaller than this hides in the noise of the fit.
        if missed * self._outputs.size > 10 and (points := self._residual_points()):
            table = _mixed(table, self._residual_table(points), missed)
            unsure -= missed
        # A small residual moves the shares by about half an even share of itself; a large one, by more.
        slack = min(unsure * (0.5 + 2 * unsure) / len(self._players), 1) + 1e-11
        table = replace(table, slack=float(slack))
        mean = self._runs.mean(fit.coefficients[0])
        return Estimate.from_table("hermite", "estimated", table, variance, warnings, mean)

    def _polynomial_table(self) -> ValueTable:
        """The shares of the polynomial alone, with the fit's noise as their deviations."""
        fit = self._fit
        means = conditional_means(fit.terms, np.append(0, fit.coefficients[1:]), self._blocks, self._players)[
            1:
        ]
        energies = np.einsum("tu,tu->u", means, means)
        energies[0] = 0
        values = energies / energies[-1]
        changes = 2 * (fit.left_out - fit.coefficients)[:, 1:] @ means / energies[-1]
        return ValueTable(values, jackknife_deviations(changes - changes[:, -1:] * values))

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
        whiten = np.linalg.pinv(self._loadings)
        names = self._inputs.names
        copulas = {
            tuple(names[at] for at in b.positions): b.copula for b in blocks_of(self._inputs) if b.copula
        }
        scores = Inputs(dict.fromkeys(names, _STANDARD), copulas)

        def residual(batch: Array) -> Array:
            return self._model(batch) - evaluate(self._fit.terms, self._fit.coefficients, whiten @ batch)

        return sampling.pick_freeze(
            residual, scores, self._players, range(1 << len(self._players)), points, self._rng
        )[0]


def _mixed(polynomial: ValueTable, residual: ValueTable, missed: float) -> ValueTable:
    """Conditioning keeps a Hermite term's shell, so the two parts stay orthogonal and their tables add."""
    assert polynomial.deviations is not None and residual.deviations is not None
    deviations = np.vstack([(1 - missed) * polynomial.deviations, missed * residual.deviations])
    return ValueTable((1 - missed) * polynomial.values + missed * residual.values, deviations)


def _whitened(inputs: Inputs) -> list[Whitened]:
    blocks, start = [], 0
    for block in blocks_of(inputs):
        if is_constant(block.marginals[0]):
            continue
        copula, size = block.copula, len(block.positions)
        factor = (
            triangular_factor(copula.matrix(size)) if isinstance(copula, GaussianCopula) else np.ones((1, 1))
        )
        loadings = factor[:, np.diag(factor) > 0]
        blocks.append(Whitened(block.positions, range(start, start + loadings.shape[1]), loadings))
        start += loadings.shape[1]
    return blocks
