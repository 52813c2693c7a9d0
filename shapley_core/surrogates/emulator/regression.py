"""Choose a kernel for some runs, regress on it, and find the error on each run when it is left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import isqrt

import numpy as np
from scipy.linalg import lapack, qr, solve_triangular

from ...arrays import Array
from .kernel import Kernel, likeliest
from .screening import leading_inputs

# The kernel is chosen on the first few runs, and tuned on some more. A step costs inputs × runs².
_CHOOSING_RUNS, _TUNING_RUNS, _TUNING_WORK = 256, 512, 6_000_000
_CHOOSING_STEPS, _TUNING_STEPS = 50, 20
# With fewer runs an input than this, the minor inputs share their parameters to the end.
_RUNS_TO_TUNE_AN_INPUT = 10
# The likelihood is about that of errors of this many standard deviations.
_POORLY_PREDICTED = 0.15
_MAX_CENTRES = 768
# Outputs share a kernel unless one of them is missed by more than this share of its variance.
_MAX_KERNELS, _WELL_FITTED = 4, 1e-4
# An input whose furthest value is this many interquartile ranges out is also tried on a logarithmic scale.
_LONG_TAIL = 5
_CACHED_VALUES = 2**16


@dataclass(frozen=True)
class Scales:
    """How input values become the kernel's coordinates. Past its ``knee`` an input's scale is logarithmic."""

    knees: Array
    middles: Array
    spreads: Array

    @classmethod
    def of(cls, points: Array, is_logarithmic: Array) -> "Scales":
        knees = np.where(is_logarithmic, np.quantile(np.abs(points), 0.05, axis=1), 0)
        bent = cls(knees, np.zeros(len(points)), np.ones(len(points)))(points)
        return cls(knees, np.median(bent, axis=1), np.where(np.ptp(bent, axis=1) > 0, bent.std(axis=1), 1))

    def along(self, position: int, values: Array) -> Array:
        knee = self.knees[position]
        bent = np.arcsinh(values / knee) if knee else values
        return np.asarray((bent - self.middles[position]) / self.spreads[position])

    def __call__(self, points: Array) -> Array:
        return np.array([self.along(position, values) for position, values in enumerate(points)])


@dataclass(frozen=True)
class Expansion:
    """Σ_i coefficients[output, i] × kernel(x, centre i). The centres that differ most come first."""

    scales: Scales
    kernel: Kernel
    centres: Array
    coefficients: Array

    def __call__(self, points: Array) -> Array:
        """(d, n) -> (outputs, n), a piece at a time so that the work stays in the processor's cache."""
        scaled, step = self.scales(points), _CACHED_VALUES // self.centres.shape[1]
        pieces = (scaled[:, start : start + step] for start in range(0, scaled.shape[1], step))
        return np.hstack([self.coefficients @ self.kernel(piece, self.centres).T for piece in pieces])


@dataclass(frozen=True)
class Regression:
    expansion: Expansion
    residuals: Array
    #: The error on each run when it is left out: alone, and then with its group in each of the groupings.
    misses: Array
    group_misses: list[Array]


def regressions(
    points: Array, targets: Array, weights: Array, progress: Callable[[], object]
) -> list[Regression]:
    """The first kernel suits what the outputs have in common, and each later one the output fitted worst."""
    if len(targets) == 1:
        return [_tuned(points, targets[0], targets, weights, progress)]
    fits = [_tuned(points, np.linalg.svd(targets, full_matrices=False)[2][0], targets, weights, progress)]
    is_untried = np.ones(len(targets), dtype=bool)
    while len(fits) < _MAX_KERNELS:
        errors = np.min([fit.misses**2 @ weights for fit in fits], axis=0) * is_untried
        if errors.max() < _WELL_FITTED:
            break
        is_untried[errors.argmax()] = False
        fits.append(_tuned(points, targets[errors.argmax()], targets, weights, progress))
    return fits


def _tuned(
    points: Array, leader: Array, targets: Array, weights: Array, progress: Callable[[], object]
) -> Regression:
    """All ``targets`` regressed with the kernel that suits ``leader``."""
    inputs, count = points.shape
    tuning = min(count, _TUNING_RUNS, isqrt(_TUNING_WORK // inputs))
    choosing = min(4 * count // 5, _CHOOSING_RUNS, tuning)
    leader = leader + 1e-9 * np.cos(np.arange(count))  # The likelihood of runs that are all 0 has no top.
    low, middle, high = np.quantile(points, [0.25, 0.5, 0.75], axis=1)
    is_long = (np.abs(points.T - middle).max(axis=0) > _LONG_TAIL * (high - low)) & (high > low)
    candidates = [Scales.of(points, is_long & is_bent) for is_bent in {False, bool(is_long.any())}]
    has_many = count > 1.5 * tuning
    screened = slice(count if has_many else choosing)
    is_leading = leading_inputs(candidates[-1](points[:, screened]), leader[screened])
    found: list[tuple[Kernel, float, Scales]] = []

    def try_out(start: Kernel, scales: Scales) -> None:
        first = scales(points[:, :choosing])
        found.append(
            (*likeliest(start, is_leading, first, leader[:choosing], _CHOOSING_STEPS, progress), scales)
        )

    for scales, is_smooth in product(candidates, (True, False)):
        try_out(Kernel.initial(is_leading, is_smooth), scales)
    _, loss, scales = min(found, key=lambda candidate: candidate[1])
    # From long lengths a wavy effect looks like none, and the search drops its input for good.
    if loss > np.log(_POORLY_PREDICTED * leader.std()):
        start = Kernel.initial(is_leading, is_smooth=True)
        try_out(replace(start, lengths=start.lengths / 3, nugget=0.1), scales)
    chosen, _, scales = min(found, key=lambda candidate: candidate[1])
    is_leading |= tuning >= _RUNS_TO_TUNE_AN_INPUT * inputs
    first = scales(points[:, :tuning])
    kernel, _ = likeliest(chosen, is_leading, first, leader[:tuning], _TUNING_STEPS, progress)
    fit = regress(scales, kernel, points, targets)
    if has_many:
        return fit
    # Leaving a run out of the regression does not undo its part in tuning, which on few runs flatters the
    # fit. The later runs had no part in the first kernel, so its errors on them are a fair check.
    fair = regress(scales, chosen, points, targets).misses[:, choosing:] ** 2 @ weights[choosing:]
    flattery = fair / np.maximum(fit.misses[:, choosing:] ** 2 @ weights[choosing:], 1e-300)
    return replace(fit, misses=fit.misses * np.sqrt(np.clip(flattery, 1, 100))[:, None])


def regress(
    scales: Scales, kernel: Kernel, points: Array, targets: Array, groupings: Sequence[Array] = ()
) -> Regression:
    """The Gaussian process's mean, as ridge regression on as many centres as the kernel can tell apart."""
    scaled = scales(points)
    first = scaled[:, :_MAX_CENTRES]
    lower, pivots, rank, _ = lapack.dpstrf(
        kernel(first, first), tol=min(kernel.nugget / 50, 1e-5), lower=True
    )
    centres, lower = first[:, pivots[:rank] - 1], lower[:rank, :rank]
    count = scaled.shape[1]
    stacked = np.zeros((count + rank, rank), order="F")
    for start in range(0, count, _MAX_CENTRES):
        rows = slice(start, min(start + _MAX_CENTRES, count))
        stacked[rows] = solve_triangular(lower, kernel(scaled[:, rows], centres).T, lower=True).T
    # What the centres cannot express acts as more noise.
    lost = max(1 - np.einsum("ij,ij->", stacked, stacked) / count, 0)
    np.fill_diagonal(stacked[count:], np.sqrt(kernel.nugget + lost))
    basis, upper = qr(stacked, mode="economic", overwrite_a=True, check_finite=False)
    projections = targets @ basis[:count]
    residuals = targets - projections @ basis[:count].T
    leverages = np.einsum("ij,ij->i", basis[:count], basis[:count])
    coefficients = solve_triangular(lower, solve_triangular(upper, projections.T), lower=True, trans="T").T
    expansion = Expansion(scales, kernel, centres, coefficients)
    grouped = [_left_out_together(basis[:count], residuals, groups) for groups in groupings]
    return Regression(expansion, residuals, residuals / np.maximum(1 - leverages, 1e-14), grouped)


def _left_out_together(basis: Array, residuals: Array, groups: Array) -> Array:
    """(I − H)⁻¹ × residuals within each group, where H is the group's part of basis × basisᵀ."""
    misses, order, sizes = residuals.copy(), np.argsort(groups, kind="stable"), np.bincount(groups)
    for size in np.unique(sizes[sizes > 0]):
        members = order[sizes[groups[order]] == size].reshape(-1, size)
        directions, roots, _ = np.linalg.svd(basis[members], full_matrices=False)
        growth = 1 / np.maximum(1 - roots**2, 1e-14) - 1
        along = residuals.T[members].mT @ directions * growth[:, None]
        misses[:, members] += np.moveaxis(along @ directions.mT, 1, 0)
    return misses
