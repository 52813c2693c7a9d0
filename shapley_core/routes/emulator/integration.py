"""From runs that exist to indices: fit an emulator, integrate on it, and allow for what it misses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import floor

import numpy as np
from scipy.stats import chi2
from threadpoolctl import threadpool_limits

from ...arrays import Array, Players
from ...estimates import Estimate
from ...inputs.joint import Inputs, in_scores, marginals_of, points_from_noise
from ...models.emulator.fit import Emulator, fit_emulator
from ...models.emulator.train import Train, can_compress, trains
from ...models.runs import Runs
from .. import orderings, sampling, tails, trials
from ..designs import power_of_two_within
from ..diagnostics import HEAVY_TAILS, POOR_FIT, output_warnings, with_missed
from ..route import Route
from . import independent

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


def least_runs(inputs: int) -> int:
    return 2 * inputs + 14


def q2_in_figures(q2: float) -> str:
    """Rounded down, so that a good fit is never called a perfect one."""
    return f"{min(floor(q2 * 1e4), 9999) / 1e4:.4f}"


def q2_note(q2: float) -> str:
    return f"On runs left out of its fit, the emulator has Q² = {q2_in_figures(q2)}."


def _all_at(compressed: list[Train], points: Array) -> Array:
    return np.array([train(points) for train in compressed])


@dataclass(frozen=True)
class Fitted:
    """``points`` is (d, n), ``outputs`` (k, n). ``weights`` turn a mean over runs into one over the law."""

    points: Array
    outputs: Array
    weights: Array
    progress: Callable[[], None]
    #: A fit to the first of these runs, whose kernels need not be sought again.
    pilot: Emulator | None = None
    #: The fit itself, if it was made before.
    ready: Emulator | None = None

    @cached_property
    def emulator(self) -> Emulator:
        if self.ready is not None:
            return self.ready
        # Matrices this small gain nothing from threads, which would spin and cost processor time.
        with threadpool_limits(1, user_api="blas"):
            weights = self.weights / self.weights.sum()
            return fit_emulator(self.points, self.outputs, weights, self.progress, self.pilot)

    @cached_property
    def _spreads(self) -> Array:
        return np.asarray((self.outputs - self.emulator.means[:, None]) ** 2)

    @cached_property
    def missed(self) -> Array:
        """For each output, the share of its variance that is missed on runs left out of the fit."""
        variances = self._spreads @ self.weights
        return np.asarray(self.emulator.misses**2 @ self.weights / np.where(variances > 0, variances, 1))

    def estimates(
        self,
        inputs: Inputs,
        players: Players,
        rng: np.random.Generator,
        noise: Array,
        repeats: int,
        points: int | None = None,
        route: Route | None = None,
    ) -> list[Estimate]:
        """``noise`` is each output's variance between ``repeats`` pairs of runs at one point.

        The integration on the emulator chooses its own ``points`` and ``route`` unless they are given.
        """
        with threadpool_limits(1, user_api="blas"):
            found = self._integrated(inputs, players, rng, points, route)
        return [self.allowed_for(at, one, noise[at], repeats) for at, one in enumerate(found)]

    def _integrated(
        self,
        inputs: Inputs,
        players: Players,
        rng: np.random.Generator,
        points: int | None,
        route: Route | None,
    ) -> list[Estimate]:
        laws, count = marginals_of(inputs), len(self.outputs)
        is_summable = independent.applies(inputs, players) and sampling.has_room(count, players)
        model: Callable[[Array], Array] = self.emulator
        work, law = self.emulator.work, inputs
        if is_summable or (can_compress(laws) and count <= _MOST_TRAINS):
            order = [position for group in players for position in group]
            compressed = trains(self.emulator, laws, order, _COMPRESSION * np.clip(self.missed, 1e-6, 1e-2))
            if is_summable:
                return [independent.estimate(train, players, NAME) for train in compressed]
            if self._is_faithful(compressed, inputs, rng):
                model, work, law = (
                    partial(_all_at, compressed),
                    sum(t.work for t in compressed),
                    in_scores(inputs),
                )
        work += _WORK_FOR_AN_INPUT * len(inputs) + _WORK_FOR_AN_OUTPUT * count
        # Sampling has an RMSE near 1 / √points, and need not be much more accurate than the fit.
        wanted = np.clip(4 * len(self.weights) / max(self.missed.max(), 1e-9), _FEWEST_POINTS, _MOST_POINTS)
        least = (route or orderings.ROUTE).least_budget(inputs, players)
        budget = max(min(points or wanted, _MOST_WORK / work), 2 * least)
        budget = power_of_two_within(int(1.5 * budget))
        runs = Runs(
            lambda rows: model(rows.T).T,
            inputs.names,
            budget + budget // 16,
            lambda done: self.progress(),
            count=count,
            is_default=True,
            may_be_random=False,
        )
        tails.reserve(runs, law, runs.budget // 16)
        found = (route.estimate if route and route.applies(law, players) else trials.best)(
            runs, law, players, rng
        )
        return [runs.rescaled(output, estimate) for output, estimate in enumerate(found)]

    def _is_faithful(self, compressed: list[Train], inputs: Inputs, rng: np.random.Generator) -> bool:
        """A train is made as if the inputs were independent, and may do worse where they really lie."""
        noise = rng.standard_normal((len(inputs), 1024))
        exact = self.emulator(points_from_noise(inputs, noise))
        gaps = _all_at(compressed, points_from_noise(in_scores(inputs), noise)) - exact
        return bool(
            ((gaps**2).mean(axis=1) <= (_FAITHFUL + self.missed / 4) * exact.var(axis=1) + 1e-20).all()
        )

    def poor_fit(self, output: int, is_random: bool = False) -> list[str]:
        q2, cause = 1 - self.missed[output], "is random, and may also be" if is_random else "may be"
        warning = (
            f"The emulator predicts held-out runs poorly (Q² = {q2:.2f}), so the estimate is rough. The "
            f"model {cause} too rough, or have too many inputs that matter, for {len(self.weights):,} runs."
        )
        return [warning] if q2 < 1 - POOR_FIT else []

    def allowed_for(self, output: int, estimate: Estimate, repeat_noise: float, repeats: int) -> Estimate:
        """An estimate that was made on the emulator, widened for the fit's error."""
        # The fit takes any detail that it cannot follow for noise. The repeats say how much can be.
        most_noise = repeat_noise * repeats / chi2.ppf(0.01, repeats) if repeats else repeat_noise
        outputs, weights = self.outputs[output], self.weights / self.weights.sum()
        if not np.ptp(outputs):
            return Estimate.undefined(NAME, estimate.shares.shape[1])
        squares = self.emulator.misses[output] ** 2
        noise = min(float(self.emulator.scatter[output]), most_noise)
        variance = estimate.variance + noise
        missed = max(float(squares @ weights) - noise, 0) / variance
        # Errors count for more where the output is far from its mean, and where the runs are sparse.
        fitted = (outputs - self.emulator.misses[output] - estimate.mean) ** 2 / variance
        leverage = np.sqrt(max(squares @ weights**2, (squares * fitted) @ weights**2) / variance)
        estimate = with_missed(estimate, min(missed, 1), _NOISE * leverage)
        if noise:
            share = noise / variance
            in_noise = np.sqrt(((squares - squares @ weights) ** 2) @ weights**2) / variance
            estimate = estimate.diluted(share).doubting(
                noise=_NOISE * np.hypot(in_noise, 2 * share * leverage)
            )
        q2 = 1 - float(self.missed[output])
        warnings = output_warnings(outputs, weights)
        is_only_noise = noise > 0 and repeats >= _ENOUGH_REPEATS and missed < POOR_FIT and q2 > _MOSTLY_NOISE
        if not is_only_noise:
            warnings += self.poor_fit(output, is_random=noise > 0)
        mean_margin = np.hypot(estimate.mean_margin, 2 * np.sqrt(squares @ weights**2))
        rebranded = replace(estimate, method=NAME, precision="estimated", q2=q2, mean_margin=mean_margin)
        # What the inner route says of its own work is of no use to someone who did not choose it.
        kept = [warning for warning in estimate.warnings if warning == HEAVY_TAILS]
        return replace(rebranded, warnings=kept).warned(*warnings)
