"""Target Shapley effects from points inside the event.

With p its probability, val(u) / σ² = (q_u − p) / (1 − p), where q_u is the chance that a point of the event
is still in it once the inputs outside u are drawn again. So the error no longer depends on p. Only whether
the event happened is used, never how nearly.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from ... import games
from ...arrays import Array, Players
from ...errors import InputError
from ...estimates import Estimate, ValueTable, effective_count, jackknife_deviations
from ...inputs.joint import Inputs, points_from_noise
from ...models.runs import VALUES_AT_ONCE, Runs
from .. import sampling
from ..diagnostics import FEW_EVENTS, slack_for
from ..hybrids import hybrid_batches
from ..route import Route
from .search import Inside, Search

# "auto" takes this route for an event, or the lack of one, with a smaller chance than this.
_RARE = 0.03
_REPLICATES = 16
# Parts of the runs that are left: for a round of the search, for the probability, and for Sobol' indices.
_ROUND_PART, _CHANCE_PART, _SOBOL_PART = 64, 4, 6
_MOST_IN_A_ROUND, _MOST_RUNS, _MOST_FOR_CHANCE = 8192, 2**23, 2**17
# Every subset is sampled if each can have this many points. Otherwise orderings are.
_POINTS_FOR_A_TABLE = 600
# Noise is cut off here. The law has nothing beyond, and a model may well fail there.
_FAR = 8.0


class _NoEventError(InputError):
    """An output was neither 0 nor 1."""


class _Experiment:
    def __init__(self, runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> None:
        self._runs, self._inputs, self._players, self._rng = runs, inputs, players, rng
        self._round = min(runs.left // _ROUND_PART, _MOST_IN_A_ROUND)
        outputs = runs(points_from_noise(inputs, rng.standard_normal((len(inputs), self._round))))
        # An event that nearly always happens has the shares of its opposite.
        self._is_usual = (outputs.mean(axis=1) > 0.5)[:, None]
        self.rarest = float(self._events(outputs).mean(axis=1).min())

    def _events(self, outputs: Array) -> Array:
        if not self._runs.is_event.all():
            raise _NoEventError(f'{ROUTE.scope} Use method="auto".')
        return np.asarray(outputs != self._is_usual)

    def _events_at(self, noise: Array, weights: Array) -> Array:
        points = points_from_noise(self._inputs, noise.clip(-_FAR, _FAR))
        outputs = self._runs.unchecked(points)
        # The model may fail where the law all but never goes, as long as that is nothing beside the event.
        has_failed = ~np.isfinite(outputs).all(axis=0)
        seen = weights[(outputs != self._is_usual).any(axis=0) & ~has_failed].sum()
        if weights[has_failed].sum() < max(1e-3 * seen, 1e-9):
            outputs[:, has_failed] = self._is_usual
        return self._events(self._runs.checked(outputs, points))

    def estimate(self) -> list[Estimate]:
        runs, count = self._runs, len(self._players)
        search, runs.reserved = Search(self._events_at, len(self._inputs), self._round, self._rng), 0
        proposal = search.proposal()
        size = min(runs.left // _CHANCE_PART, _MOST_FOR_CHANCE, VALUES_AT_ONCE // runs.count) // _REPLICATES
        samples = [search.draw(proposal, size) for _ in range(_REPLICATES)] if proposal else []
        if sum(len(sample.weights) > 0 for sample in samples) < 2:
            return [Estimate.undefined(ROUTE.name, count)] * runs.count
        each = min(runs.left, _MOST_RUNS) // _REPLICATES
        has_table = count <= sampling.MAX_PLAYERS and each * _REPLICATES >> count >= _POINTS_FOR_A_TABLE
        has_table = (has_table and sampling.has_room(runs.count, self._players)) or count <= 3
        subsets = range(1, 1 << count) if has_table else games.end_subsets(count)[1:]
        points = each // (len(subsets) * (1 if has_table else _SOBOL_PART))
        stays = np.array([self._stays(sample, subsets, points) for sample in samples])
        chances = np.array([sample.events @ sample.weights for sample in samples])
        gains = np.empty((_REPLICATES, runs.count, 0))
        if not has_table:
            pairs = zip(samples, chances, strict=True)
            gains = np.array([self._gains(*pair, each - points * len(subsets)) for pair in pairs])
        weights = np.hstack([sample.events * sample.weights for sample in samples])
        return [
            self._estimate_of(at, stays[:, at], chances[:, at], gains[:, at], weights[at], points)
            for at in range(runs.count)
        ]

    def _stays(self, sample: Inside, subsets: Sequence[int], points: int) -> Array:
        """(k, 1 + subsets): the chance of each event, and of it together with the same at each hybrid."""
        runs, rng, attention = self._runs, self._rng, sample.attention()
        total = sample.weights @ attention
        stays = np.zeros((runs.count, 1 + len(subsets)))
        if not total:
            return stays
        at_once = VALUES_AT_ONCE // max(runs.count, 16 * len(self._inputs))
        spaced = (np.arange(points) + rng.random()) / points
        picked = np.searchsorted(np.cumsum(sample.weights * attention)[:-1] / total, spaced)
        for picks in np.array_split(picked, -(-points // at_once)):
            fresh = ndtri(qmc.LatinHypercube(len(self._inputs), rng=rng).random(len(picks))).T
            noise = np.vstack([sample.noise[:, picks], fresh]).clip(-_FAR, _FAR)
            base = sample.events[:, picks] / attention[picks]
            stays[:, 0] += base.sum(axis=1)
            for slots, batch in hybrid_batches(self._inputs, self._players, subsets, noise, rng, at_once):
                again = self._events(runs(batch)).reshape(runs.count, len(slots), -1)
                stays[:, np.add(slots, 1)] += np.vecdot(again, base[:, None])
        return np.asarray(stays * total / points)

    def _gains(self, sample: Inside, chances: Array, budget: int) -> Array:
        """Gains (k, d) along orderings. Most goes to whoever comes last, so each player takes every place."""
        count = len(self._players)
        turns = min(count, budget // count)
        cycles = int(np.clip(budget // (turns * count * 4), 1, 64 // count + 1))
        gains = np.zeros((self._runs.count, count))
        for _ in range(cycles):
            order = self._rng.permutation(count)
            for _ in range(turns):
                order = np.roll(order, 1)
                prefixes = [games.mask_of(order[: size + 1]) for size in range(count)]
                stays = self._stays(sample, prefixes, budget // (cycles * turns * count))
                stays[:, 0] *= chances
                gains[:, order] += np.diff(stays)
        return gains

    def _estimate_of(
        self, output: int, stays: Array, chances: Array, gains: Array, weights: Array, points: int
    ) -> Estimate:
        """``stays``, ``chances`` and ``gains`` have a row for each replicate."""
        # The first row uses every replicate, and each later one leaves one out.
        kept = np.vstack([np.ones(_REPLICATES), 1 - np.eye(_REPLICATES)])
        p, sums = kept @ chances / kept.sum(axis=1), kept @ stays
        values = (sums / sums[:, :1] - p[:, None]) / (1 - p[:, None])
        values[:, 0] = 0
        # A count of 0 shows no spread, yet leaves room for a chance of up to 3 / points.
        effective, warnings = effective_count(weights / weights.max()), []
        slack = 1 / (points * _REPLICATES) + slack_for(effective)
        if effective < FEW_EVENTS:
            warnings.append(
                f"The event was met in effect only {effective:.0f} times, so the estimate is rough, and a "
                "region where it happens may have been missed. Allow more runs."
            )
        table = ValueTable(values[0], jackknife_deviations(values[1:]), slack)
        margin = float(np.linalg.norm(jackknife_deviations(p[1:]))) + p[0] * slack_for(effective)
        moments = {
            "mean": 1 - p[0] if self._is_usual[output] else p[0],
            "mean_margin": margin,
            "variance_margin": margin / p[0],
        }
        variance = p[0] * (1 - p[0])
        if not gains.size:
            return Estimate.from_table(
                ROUTE.name, "estimated", table, variance, warnings, **moments
            ).stretched()
        shares, rows = _shares_from_walks(gains, table)
        margins = np.linalg.norm(rows, axis=0) + table.slack
        return Estimate(
            ROUTE.name, "estimated", shares, margins, variance, None, warnings, **moments
        ).stretched()


def _shares_from_walks(gains: Array, ends: ValueTable) -> tuple[Array, Array]:
    """The three indices and rows of their deviations, from summed gains (replicates, d) and `end_subsets`.

    The indices are NaN if the output changed too seldom.
    """
    count = gains.shape[1]
    totals = np.vstack([gains.sum(axis=0), gains.sum(axis=0) - gains])
    sums = totals.sum(axis=1, keepdims=True)
    parts = totals / np.where(sums > 1e-9 * np.abs(totals).max(), sums, np.nan)
    parts[0] = np.where(np.isnan(parts).any(), np.nan, parts[0])

    def indices(values: Array) -> Array:
        whole, alone, without = values[..., -1:], values[..., 1 : count + 1], values[..., count + 1 : -1]
        return np.stack([whole * parts[0], alone, whole - without], axis=-2)

    walked = np.zeros((len(gains), 3, count))
    walked[:, 0] = ends.values[-1] * jackknife_deviations(parts[1:])
    return indices(ends.values), np.vstack([walked, indices(ends.rows())])


def if_rare(runs: Runs, inputs: Inputs, players: Players, rng: np.random.Generator) -> list[Estimate] | None:
    """The answer, if the outputs are events and one is rare."""
    if not (runs.used and runs.is_event.all()):
        return None
    try:
        experiment = _Experiment(runs, inputs, players, rng)
        return experiment.estimate() if experiment.rarest < _RARE else None
    except _NoEventError:
        if runs.left < runs.budget // 2:
            raise
        return None


ROUTE = Route(
    name="rare event",
    label="sampling inside the event",
    account="The event's region was found by the cross-entropy method, and val(u) was estimated by drawing "
    "inputs again from points inside it.",
    estimate=lambda runs, inputs, players, rng: _Experiment(runs, inputs, players, rng).estimate(),
    least_budget=lambda inputs, players: 2000 + 250 * len(players),
    scope='The "rare event" route takes a model that is true or false, such as "a + b > 9".',
    is_quick=False,
)
