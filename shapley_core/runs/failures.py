"""Signs that runs failed in a way that biases the rest."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.stats import hypergeom

from ..arrays import Array

# What programs write for "no result": −1, −9999, 999.9, and huge fill values.
_CODE = re.compile(r"-1|-?9{2,}(\.9+)?|-?[\d.]+e\+([2-9]\d|\d{3})")
_FALSE_ALARM = 0.01
_MOST_CUTS = 32


def clustered(done: Array, failed: Array, names: Sequence[tuple[str, str | None]]) -> list[str]:
    """Look for one cut, and then a second, beyond which more runs failed than chance allows."""
    points, is_failed = np.hstack([done, failed]), np.arange(done.shape[1] + failed.shape[1]) >= done.shape[1]
    failures = int(is_failed.sum())
    if failures < 2:
        return []
    inside, words, best, found = np.ones(len(is_failed), dtype=bool), [], _FALSE_ALARM, []
    for depth in (1, 2):
        cuts = []
        for position, values in enumerate(points):
            for sign in (1, -1):
                every, bad = np.sort(sign * values[inside]), np.sort(sign * values[inside & is_failed])
                ends = bad[:: 1 + len(bad) // _MOST_CUTS]
                hits, sizes = (len(among) - np.searchsorted(among, ends) for among in (bad, every))
                chances = hypergeom.sf(hits - 1, len(is_failed), failures, sizes)
                cuts.append((chances.min(), position, sign, ends[chances.argmin()]))
        chance, position, sign, end = min(cuts)
        inside = inside & (sign * points[position] >= end)
        words.append(_side(*names[position], sign, sign * end))
        # The best of many cuts looks unlikely by chance alone.
        if (chance := chance * (2 * len(points) * min(failures, 10)) ** depth) < best:
            best, hit = chance, int((inside & is_failed).sum())
            found = [
                f"The failed runs cluster where {' and '.join(words)}: {hit:,} of the {inside.sum():,} runs "
                f"there failed, and {failures - hit:,} of the other {(~inside).sum():,}. The emulator can "
                "only guess what the model does there, so the intervals are wider."
            ]
    return found


def slack_for(failed: Array, weights: Array, mean: float, variance: float) -> float:
    """How far the shares may be off, from the outputs predicted where runs failed and those points' chances.

    The output there may lie twice as far from its mean as predicted, or stand apart from all the results.
    The rarer the failures, the further off it may be, as in a long tail.
    """
    share = weights @ (failed - mean) ** 2 / variance + 2.5 * np.sqrt(weights.sum())
    return float(0.6 * share / (1 + share))


def _side(name: str, level: str | None, sign: int, end: float) -> str:
    if level is not None:
        return f"{name} is{' not' * (sign < 0)} {level}"
    return f"{name} {'≥' if sign > 0 else '≤'} {end:.4g}"


def codes(outputs: Array) -> list[str]:
    """A highest or lowest value that looks like a mark of failure. It may be real, so it stays in."""
    values, counts = np.unique(outputs, return_counts=True)
    if len(values) < 10:
        return []
    warnings = []
    for end, rest in ((0, values[1:]), (-1, values[:-1])):
        value, is_code = values[end], bool(_CODE.fullmatch(f"{values[end]:.9g}"))
        gap = np.abs(rest - value).min() / np.ptp(np.quantile(rest, [0.05, 0.95]))
        if (gap > 1 and (is_code or counts[end] > 1)) or (is_code and value < 0 <= rest[0]):
            warnings.append(
                f"The result is exactly {value:.9g} in {counts[end]:,} of the runs, apart from all others. "
                "It was taken as real. If it is a code for a failed run, replace it by NaN or an empty cell."
            )
    return warnings
