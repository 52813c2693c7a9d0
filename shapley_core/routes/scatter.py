"""What an emulator's misses are: the model's own noise, or detail that the fit cannot follow."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.stats import chi2, kurtosis, rankdata

from ..arrays import Array
from ..surrogates.emulator.emulator import Emulator
from .residuals import likeness

# With no repeats, scatter of a smaller share is taken for detail.
_NOTICEABLE = 0.01
# With fewer runs than this for each corner of the inputs' box, ordinary interactions would pass for noise.
_RUNS_A_CORNER = 20
# A curve of this degree is looked for in the misses.
_DEGREE = 8


@dataclass(frozen=True)
class Scatter:
    """The variance taken for ``noise``, the part of it that may be detail, and what more may be noise."""

    noise: float
    may_be_detail: float
    may_be_noise: float


def scatter_of(emulator: Emulator, output: int, variance: float) -> Scatter:
    """The fit takes any detail that it cannot follow for noise. Repeats say how much really is."""
    measured, margin = emulator.noise[output], 2 * emulator.noise_error[output]
    missed = emulator.squared_error[output]
    taken = float(min(np.clip(emulator.scatter[output], measured - margin, measured + margin), missed))
    if np.isinf(margin) and taken < _NOTICEABLE * variance:
        taken = 0.0
    is_plain = taken > measured and _is_plain_noise(*_by_site(emulator, emulator.misses[output]))
    return Scatter(
        taken, 0.0 if is_plain else max(taken - measured, 0), min(measured + margin, missed) - taken
    )


def _by_site(emulator: Emulator, misses: Array) -> tuple[Array, Array]:
    """The different points, and their misses summed so that noise keeps its size."""
    _, firsts, counts = np.unique(emulator.sites, return_index=True, return_counts=True)
    return emulator.points[:, firsts], np.bincount(emulator.sites, misses) / np.sqrt(counts)


def _is_plain_noise(points: Array, misses: Array) -> bool:
    """Whether the misses are normal, of one size everywhere, and unlike their neighbours'.

    A jump or a spike leaves a few large misses, a wave too few, and a product sizes that follow its inputs.
    """
    inputs, count = points.shape
    if count < _RUNS_A_CORNER * 2**inputs:
        return False
    if not -0.8 < kurtosis(misses) < 0.3 + 3 * np.sqrt(24 / count):
        return False
    sizes = np.abs(misses) - np.abs(misses).mean()
    is_even = _in_curves(points, sizes, 2).max() < chi2.isf(0.01 / inputs, 2)
    alike = max((likeness(points, values) ** 2).sum() for values in (misses, sizes))
    return bool(is_even and count * alike < chi2.isf(0.01, inputs))


def _in_curves(points: Array, misses: Array, degree: int) -> Array:
    """For each input, what a polynomial in its rank explains of the misses. For noise that is χ²(degree)."""
    curves = legvander(2 * rankdata(points, axis=1) / (len(misses) + 1) - 1, degree)
    directions, sizes, _ = np.linalg.svd(curves - curves.mean(axis=1, keepdims=True), full_matrices=False)
    return np.asarray(((misses @ directions) ** 2 * (sizes > 1e-6)).sum(axis=1) / (misses.var() + 1e-300))


def owned(emulator: Emulator, output: int, detail: float) -> Array:
    """For each input, the variance that the fit may have left of its own effect, out of this much ``detail``.

    The errors then lie at about one of its values, follow a curve in it, or are alike along it.
    """
    points, misses = _by_site(emulator, emulator.misses[output] * np.sqrt(emulator.weights))
    width = max(len(misses) // 50, 2)
    sums = np.cumsum(np.pad((misses**2)[np.argsort(points)], [(0, 0), (1, 0)]), axis=1)
    at_one_value = (sums[:, width:] - sums[:, :-width]).max(axis=1, initial=0) / (misses @ misses or 1)
    alike = np.maximum(likeness(points, misses) - 2.5 / np.sqrt(len(misses)), 0)
    curved = np.maximum(_in_curves(points, misses, _DEGREE) - _DEGREE, 0) / len(misses)
    # Rounding off a jump takes about twice as much variance from the fit as the residual has.
    left = 2 * np.maximum(detail * at_one_value, emulator.squared_error[output] * np.maximum(alike, curved))
    return np.asarray(np.hypot(left, emulator.jump_errors[output]))
