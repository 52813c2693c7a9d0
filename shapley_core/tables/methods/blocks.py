"""Sampling error, from how the losses of independent blocks of rows differ."""

import numpy as np
from scipy.special import stdtrit

from ...arrays import Array
from ..sample import Sample

# A few dozen rows seldom show their own tails. This widens an interval from 40 of them by a fifth.
_UNSEEN_TAIL = 8


def deviations(sample: Sample, losses: Array, rows: int) -> Array:
    """For a ValueTable: how each block pulls 1 − loss / Var Y about (the delta method).

    ``losses`` are (blocks, subsets), and are summed over the first ``rows`` rows.
    """
    blocks = len(losses)
    squares = sample.weights[:rows] * sample.output[:rows] ** 2
    spread = np.bincount(sample.blocks[:rows], squares, blocks)[:, None]
    pull = (spread * losses.sum(axis=0) / spread.sum() - losses) / spread.sum()
    # If a few blocks hold most of the scatter, it has few degrees of freedom (Satterthwaite).
    scatter = (pull**2).sum(axis=1)
    freedom = np.clip(
        2 * scatter.sum() ** 2 / (blocks * scatter.var() + 1e-300), min(3, blocks - 1), blocks - 1
    )
    factor = stdtrit(freedom, 0.975) * np.sqrt(blocks / (blocks - 1))
    if sample.chain is not None:
        return np.asarray(factor * (1 + _UNSEEN_TAIL * sample.chain.memory / sample.table_rows) * pull)
    factor *= 1 + _UNSEEN_TAIL / sample.unit_count
    return np.asarray(factor * np.sqrt(len(np.unique(sample.units[:rows])) / sample.unit_count) * pull)
