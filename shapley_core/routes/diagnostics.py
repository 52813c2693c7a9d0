"""Signs in a sample of outputs, or in a fit to them, that an estimate should not be trusted."""

import numpy as np

from ..arrays import Array
from ..estimates import Doubt, Estimate, effective_count
from ..models.runs import Runs

HEAVY_TAILS = (
    "A few runs carry most of the variance, so the estimate cannot be trusted. "
    "The output has heavy tails and may have no variance at all: truncate the inputs or, if it is always "
    "positive, try its logarithm."
)
FEW_EVENTS = 100
#: A fit is poor if it misses this share of the variance on runs that it was not fitted to.
POOR_FIT = 0.05
_MET_ONCE = 4


class NarrowFeatureError(Exception):
    """Fresh runs found much of the variance where a grid or a fit had seen none."""

    def __init__(self, variances: Array) -> None:
        #: For each output, with the feature.
        self.variances = variances

    def allowed_for(self, estimates: list[Estimate]) -> list[Estimate]:
        """Later runs may have met the feature less often, or never. Then any input may own what they lack."""
        lacking = 1 - np.array([one.variance for one in estimates]) / np.maximum(self.variances, 1e-300)
        doubts = np.maximum(lacking, 0) * (1 + lacking)  # These variances, too, rest on a few runs.
        return [one.doubting(alone=doubt) for one, doubt in zip(estimates, doubts, strict=True)]


def allowing_for_set_aside(estimates: list[Estimate], runs: Runs) -> list[Estimate]:
    """Runs that were set aside may have met a narrow feature or a random event that the others did not."""
    if not runs.set_aside:
        return estimates
    found = np.array([one.variance for one in estimates])
    more = sum(np.maximum(squares - count * found, 0) for squares, count in runs.set_aside) / runs.used
    # What was met once may well be this many times as common.
    doubts = np.nan_to_num(_MET_ONCE * more / (found + _MET_ONCE * more))
    return [
        one.doubting(alone=doubt, noise=doubt * runs.may_be_random) if doubt else one
        for one, doubt in zip(estimates, doubts, strict=True)
    ]


def with_noise_note(estimate: Estimate) -> Estimate:
    if not estimate.unexplained:
        return estimate
    return estimate.noted(
        f"The model is random. Its own noise, {estimate.unexplained:.1%} of the variance, "
        "is left unexplained."
    )


def with_missed(estimate: Estimate, missed: float, noise: float = 0.0) -> Estimate:
    """Allow for the share of the variance that a fit misses, which belongs to someone.

    It may be an interaction of high order, or a player's fine detail, more likely that of a player who has
    much already. ``noise`` is the error that the runs leave in an effect as large as the whole variance.
    """
    players = estimate.shares.shape[1]
    sizes = np.sqrt(np.clip(estimate.shares[0], 0, 1))
    alone = np.hypot(noise * sizes, missed * (0.5 + 2 * missed) * (sizes + 1 / players) / 2)
    return estimate.doubting(alone, together=missed)


def scarcity(outputs: Array, weights: Array | None = None) -> Doubt:
    """If a few of these independent runs carry the variance, their scatter says little.

    Runs as weighty as each of them may have been missed.
    """
    lows, highs = int((outputs == outputs.min()).sum()), int((outputs == outputs.max()).sum())
    if lows + highs >= len(outputs):
        events = len(outputs) - max(lows, highs)
        few = (
            f"Only {events} events were seen in {len(outputs):,} independent runs, so the estimate is rough. "
            "Allow more runs, or choose a less rare event."
        )
        return (slack_for(events), [few]) if events < FEW_EVENTS else (0.0, [])
    offsets = outputs - np.average(outputs, weights=weights)
    squares = (offsets / np.abs(offsets).max()) ** 2 * (1 if weights is None else weights)
    effective_runs = effective_count(squares)
    # A normal output has n/3 effective runs; one with no variance has a handful however large n is.
    if effective_runs < min(len(outputs) / 16, 8 + len(outputs) / 2000):
        return slack_for(effective_runs), [HEAVY_TAILS]
    return 0.0, []


def slack_for(effective_runs: float) -> float:
    return float(2 / max(effective_runs, 2))
