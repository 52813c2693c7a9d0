"""Where to run the model for an emulator, and whether that is the best use of the runs."""

import numpy as np

from ...arrays import Array, Players
from ...estimates import Estimate
from ...inputs.joint import Inputs, marginals_of, points_from_noise, points_from_scores
from ...inputs.marginals import Discrete
from ...models.runs import Runs
from .. import tails
from ..designs import Design, fitting_width, power_of_two_within, weights_back
from ..diagnostics import FIT_RMSE
from ..hermite.route import Experiment as Polynomial
from ..route import Route
from . import independent
from .integration import NAME, Fitted, least_runs

_MOST_RUNS = 4096
# Enough to judge the fit by. A budget of under three times this is spent at once.
_PILOT_RUNS = 512
# An atom that the design would meet less often than this gets runs of its own, within a part of the budget.
_RUNS_AT_AN_ATOM, _ATOM_PART, _RAREST_ATOM = 16, 6, 1e-12
# The RMSE that integration leaves, below which there is nothing to gain: by tensor train, and by sampling.
_EXACT_FLOOR, _SAMPLED_FLOOR = 1e-4, 1e-3
# With few runs, a polynomial this accurate is kept: it takes milliseconds, where the emulator takes seconds.
_GOOD_POLYNOMIAL = 2e-3


class Experiment:
    """A design that grows, from nothing or from the runs of a polynomial that was tried first."""

    def __init__(
        self,
        runs: Runs,
        inputs: Inputs,
        players: Players,
        rng: np.random.Generator,
        earlier: Polynomial | None = None,
    ) -> None:
        self._runs, self._inputs, self._players, self._rng = runs, inputs, players, rng
        empty = np.empty((len(inputs), 0)), np.empty((runs.count, 0)), np.empty(0)
        points, outputs, weights = empty if earlier is None else earlier.made()
        self.fitted = Fitted(points, outputs, weights, runs.report)
        self.most_runs = min(
            len(self.fitted.weights) + runs.left, _MOST_RUNS * (4 if runs.is_noisy.any() else 1)
        )
        self._is_judged = False
        size = power_of_two_within(2 * self.most_runs - 1)
        self._noise = fitting_width(len(inputs)) * Design(len(inputs), 1, rng).draw(size)[:, 0]

    def extend(self, total: int) -> "Experiment":
        """Make runs up to this many in all. They go in one batch, so that a cluster can take them at once."""
        runs, before = self._runs, self.fitted
        repeats = runs.repeats_due(total // 64)
        if (more := min(total - len(before.weights), runs.left) - repeats) <= 0:
            return self
        points, weights = self._at_rare_atoms(0 if len(before.weights) else more)
        noise, self._noise = np.hsplit(self._noise, [more - len(weights)])
        points = np.hstack([points, points_from_noise(self._inputs, noise)])
        weights = np.concatenate([weights, weights_back(noise, fitting_width(len(noise)))])
        outputs = runs(np.hstack([points, points[:, more - repeats :]]))
        if repeats:
            runs.compare(outputs[:, more - repeats : more], outputs[:, more:])
        self.fitted = Fitted(
            np.hstack([before.points, points]),
            np.hstack([before.outputs, outputs[:, :more]]),
            np.concatenate([before.weights, weights]),
            runs.report,
            before.emulator if self._is_judged else None,
        )
        return self

    def _at_rare_atoms(self, total: int) -> tuple[Array, Array]:
        """Points at the values that a law declares and a design of this size could miss, and weights."""
        atoms = [
            (chance, position, score)
            for position, law in enumerate(marginals_of(self._inputs))
            if isinstance(law, Discrete)
            for score, chance in zip(law.scores, law.probabilities, strict=True)
            if _RAREST_ATOM < chance < 0.05
            and chance * total < _RUNS_AT_AN_ATOM / 4
            and len(law.atoms) <= _RUNS_AT_AN_ATOM
        ]
        atoms = sorted(atoms, reverse=True)[: total // (2 * _ATOM_PART)]
        if not atoms:
            return np.empty((len(self._inputs), 0)), np.empty(0)
        each = min(_RUNS_AT_AN_ATOM, total // (_ATOM_PART * len(atoms)))
        chances, positions, scores = np.tile(np.transpose(atoms), each)
        noise = self._rng.standard_normal((len(self._inputs), len(scores)))
        drawn = tails.scores_with(self._inputs, positions.astype(int), scores, noise)
        return points_from_scores(self._inputs, drawn), chances * total / each

    def forecast(self) -> float:
        """The RMSE of the Shapley effects to expect from the whole design."""
        # Noise averages out over the runs. Detail that the fit misses does not, and moves the shares.
        self._is_judged = True
        missed, is_detail = self.fitted.missed, ~self._runs.is_noisy
        return float(np.hypot(FIT_RMSE * np.sqrt(missed / self.most_runs), is_detail * missed / 20).max())

    def estimate(self) -> list[Estimate]:
        runs, fitted = self._runs, self.extend(self.most_runs).fitted
        if not runs.varies.any():
            return [Estimate.undefined(NAME, len(self._players))] * runs.count
        estimates = fitted.estimates(self._inputs, self._players, self._rng, runs.noise, runs.repeats)

        def predicted(scores: Array) -> Array:
            return fitted.emulator(points_from_scores(self._inputs, scores))

        return tails.checked(estimates, runs, self._inputs, self._players, len(fitted.weights), predicted)


def challenge(
    runs: Runs,
    inputs: Inputs,
    players: Players,
    rng: np.random.Generator,
    to_beat: float,
    earlier: Polynomial | None,
) -> list[Estimate] | None:
    """The emulator's answer, if it promises a smaller RMSE than the best other route."""
    floor = _EXACT_FLOOR if independent.applies(inputs, players) else _SAMPLED_FLOOR
    is_small = runs.budget < 3 * _PILOT_RUNS
    if to_beat < (_GOOD_POLYNOMIAL if is_small else 1.5 * floor):
        return None
    experiment = Experiment(runs, inputs, players, rng, earlier)
    experiment.extend(experiment.most_runs if is_small else _PILOT_RUNS)
    is_better = (is_small and earlier is None) or np.hypot(experiment.forecast(), floor) < to_beat
    return experiment.estimate() if is_better else None


ROUTE = Route(
    name=NAME,
    label="emulator",
    account="A Gaussian process with a product kernel was fitted to the runs, and val(u) was integrated on "
    "its mean. The intervals allow for its error on held-out runs.",
    estimate=lambda runs, inputs, players, rng: Experiment(runs, inputs, players, rng).estimate(),
    least_budget=lambda inputs, players: least_runs(len(inputs)),
    is_quick=False,
)
