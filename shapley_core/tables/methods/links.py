"""A last bend of a fit: the output as a broken line in the prediction.

Products of curves are slow to learn a threshold or an exponential of several columns at once, but they do
find which way is up. The link supplies the rest.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array

_LEVELS = np.concatenate([[0, 0.02], np.linspace(0.1, 0.9, 9), [0.98, 1]])
_EVEN_KNOTS = 20
_ROWS_A_PIECE = 20


@dataclass(frozen=True)
class Link:
    """``optimism`` is the fraction by which fitting the link has lowered the error on its own rows."""

    knots: Array
    heights: Array
    optimism: float

    def __call__(self, predicted: Array) -> Array:
        return np.asarray(np.interp(predicted, self.knots, self.heights))


def fit_link(predicted: Array, output: Array, weights: Array) -> Link | None:
    """The link, or None unless it beats a straight line beyond doubt."""
    rows = len(predicted)
    ordered = np.sort(predicted)
    # Quantiles put knots where the rows are. Even spacing adds some in a gap, where a threshold may lie.
    even = np.searchsorted(ordered, np.linspace(ordered[0], ordered[-1], _EVEN_KNOTS)) / rows
    ranks = (
        np.unique(np.round(np.append(_LEVELS, even) * (rows // _ROWS_A_PIECE)).astype(int)) * _ROWS_A_PIECE
    )
    ranks[-1] = rows - 1
    knots = ordered[ranks].astype(float)
    knots = knots[np.diff(knots, prepend=-np.inf) > 1e-3]
    count = len(knots)
    if count < 4:
        return None
    position = np.interp(predicted, knots, np.arange(count))
    piece = np.minimum(position.astype(np.intp), count - 2)
    upper = position - piece

    def products(row_weights: Array) -> Array:
        """Weighted inner products of the hat functions."""
        first = row_weights * upper
        sums = [np.bincount(piece, values, count - 1) for values in (row_weights, first, first * upper)]
        diagonal = np.append(sums[0] - 2 * sums[1] + sums[2], 0) + np.append(0, sums[2])
        beside = np.diag(sums[1] - sums[2], 1)
        return np.asarray(np.diag(diagonal) + beside + beside.T)

    gram, weighted = products(weights), weights * output
    raised = np.bincount(piece + 1, weighted * upper, count)
    moments = np.bincount(piece, weighted, count) - np.roll(raised, -1) + raised
    inverse = np.linalg.inv(gram + 1e-9 * np.eye(count))
    heights = inverse @ moments
    line = np.stack([np.ones(count), knots], axis=1)
    gain = heights @ moments - line.T @ moments @ np.linalg.solve(line.T @ gram @ line, line.T @ moments)
    left = weighted @ output - heights @ moments
    if gain < max(2 * count * left / rows, 1e-4 * rows):
        return None
    residuals = output - heights[piece] - np.diff(heights)[piece] * upper
    # What the link would gain from noise alone, allowing for noise that is louder in some pieces.
    by_chance = float((inverse * products((weights * residuals) ** 2)).sum())
    if gain < by_chance * (1 + 5 * np.sqrt(2 / count)):
        return None
    return Link(knots, heights, by_chance / max(left, 1e-12))
