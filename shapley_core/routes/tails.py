"""Look where a design does not reach: far out along each input.

Runs drawn from the law say nothing of what they never met, and their intervals do not either.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..arrays import Array, Players
from ..estimates import Estimate
from ..inputs.far import rare_value_rates
from ..inputs.joint import Inputs, blocks_of, marginals_of, points_from_scores
from ..inputs.marginals import Discrete, Marginal
from ..models.runs import Runs
from .diagnostics import HEAVY_TAILS

FURTHEST = 6.0
_SCORES = FURTHEST * np.array([0.5, 0.75, 1, -0.5, -0.75, -1])
# The trapezoid rule's weights at those scores.
_CHANCES = 1.5 * np.exp(-(_SCORES**2) / 2) / np.sqrt(2 * np.pi)
_UNLIKELY_ATOM = 0.01
# Every input is probed if that takes under the first part of the budget. If not, only those with a heavy law
# are, within the second part.
_AMPLE_PART, _SCARCE_PART = 24, 6
# A law is heavy if its probes past 4 hold this share of its variance. An exponential's hold 0.003.
_HEAVY_LAW = 0.01
# Shares of Var Y: what no run met along one player, and what lies at the last probe of a growing tail.
_TOO_MUCH_UNSEEN, _GROWING = 0.1, 1e-5


def _has_tail(law: Marginal) -> bool:
    """A design is sent to rare values, so those need no probe."""
    return not isinstance(law, Discrete) or np.delete(law.probabilities, law.rare).min() < _UNLIKELY_ATOM


@lru_cache(maxsize=1024)
def heaviness(law: Marginal) -> float:
    """The share of a law's variance that lies beyond a score of about 4, roughly."""
    low, middle, high = law.values(np.array([-2.0, 0.0, 2.0]))
    with np.errstate(all="ignore"):
        far = _CHANCES * (law.values(_SCORES) - middle) ** 2 * (_CHANCES < 1e-3)
        share = far.sum() / (far.sum() + ((high - low) / 4) ** 2)
    return float(np.nan_to_num(share, nan=1))


def _probed(inputs: Inputs, budget: int) -> list[int]:
    laws = marginals_of(inputs)
    chosen = [at for at, law in enumerate(laws) if _has_tail(law)]
    if len(_SCORES) * len(chosen) <= budget // _AMPLE_PART:
        return chosen
    heavy = sorted(
        (at for at in chosen if heaviness(laws[at]) > _HEAVY_LAW), key=lambda at: -heaviness(laws[at])
    )
    return heavy[: budget // (_SCARCE_PART * len(_SCORES))]


def reserve(runs: Runs, inputs: Inputs, spare: int) -> None:
    """Keep runs back for `checked`, if there are that many to ``spare``."""
    needed = len(_SCORES) * len(_probed(inputs, runs.budget))
    runs.reserved = needed if needed <= spare else 0


def _scores_with(inputs: Inputs, positions: Array, scores: Array, noise: Array) -> Array:
    """Scores (d, n), each with the input at its position set, and the rest drawn given that."""
    found = np.empty_like(noise)
    for block in blocks_of(inputs):
        rows = np.array(block.positions)
        is_set = positions == rows[:, None]
        members, drawn = is_set.argmax(axis=0), np.where(is_set, scores, noise[rows])
        if block.copula is not None:
            # Each point's member is drawn first. Under an exchangeable copula one order serves all.
            orders = (members + np.arange(len(rows))[:, None]) % len(rows)
            for member in [None] if block.copula.exchangeable else np.unique(members):
                (at,) = np.nonzero((members == member) | (member is None))
                first = list(drawn[orders[:, at], at])
                drawn[orders[:, at], at] = block.copula.complete([], first, tuple(orders[:, at[0]].tolist()))
        found[rows] = drawn
    return found


def checked(
    estimates: list[Estimate],
    runs: Runs,
    inputs: Inputs,
    players: Players,
    reach: float,
    fitted: Callable[[Array], Array] | None = None,
    width: float = 1.0,
) -> list[Estimate]:
    """Widen the intervals by the variance that ``reach`` independent runs would miss, and warn if it is much.

    A route that fits the model gives what its fit predicts from scores, and only the difference counts.
    A design of more ``width`` than the law meets far values more often.
    """
    if rates := rare_value_rates(inputs):  # Too many rare values for too few runs leave some unmet.
        unmet = [max(np.exp(-2 * reach * rates.get(at, np.inf)) for at in group) for group in players]
        estimates = [
            one if one.precision == "exact" else one.doubting(2 * np.array(unmet)) for one in estimates
        ]
    if not runs.reserved:
        return estimates
    runs.reserved = 0
    probed = _probed(inputs, runs.budget)
    positions = np.repeat(probed, len(_SCORES))
    scores, chances = np.tile([_SCORES, _CHANCES], len(probed))
    # The other inputs stay a little off their medians, where a product would vanish.
    anchors = np.tile(np.resize([0.7, -0.5, -0.8, 0.6, 0.9], len(inputs))[:, None], len(scores))
    probes = _scores_with(inputs, positions, scores, anchors)
    means, variances = np.array([[one.mean, one.variance] for one in estimates]).T[:, :, None]
    with np.errstate(all="ignore"):
        # A model need not be defined this far out.
        outputs = runs.standardised(runs.unchecked(points_from_scores(inputs, probes)))
        energies = chances * (outputs - means) ** 2 / variances
        energies = np.minimum(np.nan_to_num(energies), 1e100)
        expected = 0 if fitted is None else chances * (fitted(probes) - means) ** 2 / variances
        meetings = reach * chances * np.exp(scores**2 * (1 - width**-2) / 2) / width
        unseen = np.nan_to_num(np.abs(energies - expected)) * (energies > 0) * np.exp(-meetings / 2)
    is_last = np.abs(scores) == FURTHEST
    grows = (
        ~runs.is_event[:, None] & is_last & (energies > np.maximum(np.roll(energies, 1, axis=1), _GROWING))
    )
    # A tail that is still growing may hold any share.
    by_player = (unseen + grows) @ np.array([[at in group for group in players] for at in positions.tolist()])
    checked = []
    for estimate, missed in zip(estimates, by_player, strict=True):
        if missed.max() > _TOO_MUCH_UNSEEN:
            estimate = estimate.warned(HEAVY_TAILS)
        checked.append(estimate if estimate.precision == "exact" else estimate.doubting(missed))
    return checked
