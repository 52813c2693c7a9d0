"""How sure a ranking is."""

import numpy as np
from scipy.special import ndtri

from ..arrays import Array

_DRAWS = 4000
# Shares this close are equal but for rounding.
_TIE = 1e-9


def rank_chances(shares: Array, margins: Array, rows: Array | None) -> Array:
    """(d, d), from normal errors with these 95% half-widths. ``rows`` has the part that goes together."""
    count, rng = len(shares), np.random.default_rng(0)
    if np.isnan(shares).any():
        return np.full((count, count), np.nan)
    rows = np.zeros((0, count)) if rows is None else rows
    rest = np.sqrt(np.maximum(margins**2 - (rows**2).sum(axis=0), 0))
    # The shares have a fixed sum, so what one gains the others lose.
    own = rest * rng.standard_normal((_DRAWS // 2, count))
    own -= own.sum(axis=1, keepdims=True) * rest**2 / max(rest @ rest, 1e-300)
    own *= rest / np.maximum(np.sqrt((own**2).mean(axis=0)), 1e-3 * rest + 1e-300)
    errors = (own + rng.standard_normal((_DRAWS // 2, len(rows))) @ rows) / ndtri(0.975)
    drawn = shares + np.vstack([errors, -errors])
    chances, ranks = np.zeros((count, count)), np.arange(count)
    for at in range(count):
        gaps = drawn - drawn[:, [at]]
        above, level = (
            (gaps > _TIE).sum(axis=1, keepdims=True),
            (np.abs(gaps) <= _TIE).sum(axis=1, keepdims=True),
        )
        chances[at] = (((above <= ranks) & (ranks < above + level)) / level).mean(axis=0)
    return chances
