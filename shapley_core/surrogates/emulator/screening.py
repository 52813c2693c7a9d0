"""Among many inputs, find the few that deserve kernel parameters of their own.

With two parameters for each of a hundred inputs, the search would fit the runs by chance, and never find a
pair that acts only together.
"""

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.stats import rankdata

from ...arrays import Array

_FEW_INPUTS, _LEADING, _DEGREE, _MOST_TERMS = 16, 12, 6, 40


def leading_inputs(points: Array, outputs: Array) -> Array:
    """Those that forward selection takes first, from each input's curves and each pair's product."""
    inputs, count = points.shape
    if inputs <= _FEW_INPUTS:
        return np.ones(inputs, dtype=bool)
    lines = points - points.mean(axis=1, keepdims=True)
    waves = legvander(2 * rankdata(points, axis=1) / (count + 1) - 1, _DEGREE)[..., 2:]
    curves = np.concatenate([lines[..., None], waves - waves.mean(axis=1, keepdims=True)], axis=-1)
    curve_sizes, pair_sizes = (curves**2).sum(axis=1) + 1e-12, lines**2 @ lines.T**2 + 1e-12
    is_leading, terms = np.zeros(inputs, dtype=bool), [np.ones(count)]
    while is_leading.sum() < _LEADING and len(terms) < _MOST_TERMS:
        left = outputs - np.linalg.lstsq(np.transpose(terms), outputs)[0] @ terms
        by_curve, by_pair = (left @ curves) ** 2 / curve_sizes, ((lines * left) @ lines.T) ** 2 / pair_sizes
        # There are so many pairs that the best of them gains about twice as much by chance.
        if by_pair.max() > 2 * by_curve.max():
            first, second = np.unravel_index(by_pair.argmax(), by_pair.shape)
            terms.append(lines[first] * lines[second])
            is_leading[[first, second]] = True
        else:
            position, degree = np.unravel_index(by_curve.argmax(), by_curve.shape)
            terms.append(curves[position, :, degree])
            is_leading[position] = True
    return is_leading
