"""Signs in a sample of outputs that an estimate made from it should not be trusted."""

import numpy as np

from ..arrays import Array

HEAVY_TAILS = (
    "A few runs carry most of the variance, so the estimate and its intervals cannot be trusted. "
    "The output has heavy tails and may have no variance at all: try its logarithm, or truncate the inputs."
)
_FEW_EVENTS = 100


def output_warnings(outputs: Array, weights: Array | None = None) -> list[str]:
    """Warnings for independent runs, with their importance weights if they have any."""
    lows, highs = int((outputs == outputs.min()).sum()), int((outputs == outputs.max()).sum())
    if lows + highs >= len(outputs):
        events = len(outputs) - max(lows, highs)
        few = (
            f"Only {events} events were seen in {len(outputs):,} independent runs, so the estimate and its "
            "intervals are rough. Allow more runs, or choose a less rare event."
        )
        return [few] if events < _FEW_EVENTS else []
    offsets = outputs - np.average(outputs, weights=weights)
    squares = (offsets / np.abs(offsets).max()) ** 2 * (1 if weights is None else weights)
    effective_runs = squares.sum() ** 2 / (squares**2).sum()
    # A normal output has n/3 effective runs; one with no variance has a handful however large n is.
    return [HEAVY_TAILS] if effective_runs < min(len(outputs) / 16, 8 + len(outputs) / 2000) else []
