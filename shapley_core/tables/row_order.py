"""Rows that resemble those just before them, as in a time series or a Markov chain, tell less each.

A table that was merely sorted looks much like that, and is no less evidence for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.signal import correlate
from scipy.stats import rankdata

from ..arrays import Array
from .columns import joint_codes, ranks

_FEWEST_ROWS, _FEWEST_STRETCHES, _MOST_STRETCHES = 50, 4, 60
# A stretch is at least this many memories long, so that one says little of the next.
_MEMORIES_A_STRETCH = 1.5
_LEAST_MEMORY = 1.25
# A column marks out parts of the table if each of its values comes in no more runs than this, on average.
_RUNS_A_VALUE = 4


@dataclass(frozen=True)
class Chain:
    """So many rows as the ``memory`` tell as much as one. ``stretches`` numbers each row's from 0."""

    memory: float
    stretches: Array

    def at(self, rows: Array) -> "Chain":
        return Chain(self.memory, ranks(self.stretches[rows]))


def chain_of(columns: Sequence[Array]) -> Chain | None:
    """From the columns in the order of the rows. None if those seem to be independent."""
    count = len(columns[0])
    if count < _FEWEST_ROWS:
        return None
    varying = [values for values in columns if not _is_clock(values) and np.ptp(values)]
    parts, memory = _sorted_parts(varying, count), 1.0
    for values in varying:
        scores = rankdata(values)
        memory = max(memory, _memory(scores - (np.bincount(parts, scores) / np.bincount(parts))[parts]))
    if memory < _LEAST_MEMORY:
        return None
    stretches = int(np.clip(count / (_MEMORIES_A_STRETCH * memory), _FEWEST_STRETCHES, _MOST_STRETCHES))
    return Chain(memory, np.arange(count) * stretches // count)


def _is_clock(values: Array) -> bool:
    """It only rises or only falls, and by steps more even than those of a sorted sample."""
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    return bool(steps.min() > 0 and np.quantile(steps, 0.1) > np.median(steps) / 2)


def _sorted_parts(columns: list[Array], count: int) -> Array:
    """Number the runs of rows that are equal in every column by which the table was sorted or grouped."""
    parts, left = np.zeros(count, dtype=np.int64), list(columns)
    while parts[-1] + 1 < count:
        is_inside = np.diff(parts) == 0
        keys = [at for at, values in enumerate(left) if _is_key(values, is_inside)]
        if not keys:
            break
        parts = joint_codes(parts, np.append(0, np.cumsum(np.diff(left.pop(keys[0])) != 0)))
    return parts


def _is_key(values: Array, is_inside: Array) -> bool:
    steps = np.diff(values)[is_inside]
    if steps.min() >= 0 or steps.max() <= 0:
        return True
    runs = np.count_nonzero(steps)
    return bool(
        runs <= len(values) / 20 and runs <= _RUNS_A_VALUE * len(np.unique(values)) <= 2 * _MOST_STRETCHES
    )


def _memory(centred: Array) -> float:
    """The integrated autocorrelation time, by Geyer's (1992) initial positive sequence; or 1."""
    count, noise = len(centred), 4 / np.sqrt(len(centred))
    if centred[1:] @ centred[:-1] <= noise * (centred @ centred) + 1e-6:
        return 1.0
    # In a chain near rows are more alike than far ones. Under a trend, as from sorting, they hardly are.
    near, far = (np.mean((centred[lag:] - centred[:-lag]) ** 2) for lag in (1, max(count // 50, 5)))
    if far - near < 0.04 * centred.var() + noise * near:
        return 1.0
    correlations = correlate(centred, centred)[count - 1 :] / (centred @ centred)
    pairs = correlations[: count - count % 2].reshape(-1, 2).sum(axis=1)
    return float(2 * pairs[: np.argmax(np.append(pairs, 0) <= 0)].sum() - 1)
