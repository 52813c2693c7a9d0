"""The product kernel Π_j (1 − v_j + v_j k_j), and the search for its likeliest parameters.

A weight v_j of 1 gives the usual kernel, in which all inputs interact. Small weights give a function that is
nearly additive, which takes far fewer runs to learn (Durrande, Ginsbourger, Roustant and Carraro 2013).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, lapack
from scipy.optimize import minimize

from ...arrays import Array

# Lengths are in units of an input's spread. The nugget is a share of the kernel's variance.
_LOG_WEIGHT, _LOG_LENGTH, _LOG_NUGGET = (-16.0, 0.0), (-4.0, 6.0), (-31.0, 3.0)
# Over these many gaps between an input's values, the smooth and the rough kernel fall to a half.
_SMOOTH_GAPS, _ROUGH_GAPS = 1.2, 0.6
_FAILED = 1e10


@dataclass(frozen=True)
class Kernel:
    """Each k_j is the squared exponential if ``is_smooth``, or else Matérn 3/2, which can bend sharply."""

    is_smooth: bool
    weights: Array
    lengths: Array
    nugget: float

    @classmethod
    def initial(cls, is_leading: Array, is_smooth: bool) -> "Kernel":
        weights = np.where(is_leading, min(2 / is_leading.sum(), 0.5), 0.5 / len(is_leading))
        return cls(is_smooth, weights, np.full(len(weights), 2.0), 1e-3 if is_smooth else 1e-2)

    def factor(self, position: int, values: Array, centres: Array) -> Array:
        """One input's factor, (values, centres). It works in place, being most of the emulator's cost."""
        length, weight = self.lengths[position], self.weights[position]
        x, c, log_weight = values / length, centres / length, np.log(weight)
        # A matrix product makes all the differences, or their squares, faster than subtracting does.
        if self.is_smooth:
            gaps: Array = np.array([x * x, x, x**0]).T @ np.array([-(c**0), 2 * c, log_weight - c * c])
            np.exp(gaps, out=gaps)
        else:
            gaps = np.array([x, x**0]).T @ np.array([c**0, -c])
            decay = np.exp(log_weight - np.abs(gaps, out=gaps))
            gaps += 1
            gaps *= decay
        gaps += 1 - weight
        return gaps

    def __call__(self, points: Array, centres: Array) -> Array:
        """(d, n) and (d, m) -> (n, m)."""
        product = self.factor(0, points[0], centres[0])
        for position in range(1, len(points)):
            product *= self.factor(position, points[position], centres[position])
        return product


def _log_shortest(values: Array, is_smooth: bool) -> float:
    """A shorter kernel would draw a spike at each level of a grid, and the runs could not tell."""
    levels = np.unique(values)
    gaps = np.sort(np.diff(levels))
    if len(levels) < 3:
        return _LOG_LENGTH[0]
    # The gap that a typical run has beside it, if the values come in tight clusters.
    wide = gaps[np.searchsorted(np.cumsum(gaps), 0.1 * gaps.sum())]
    return float(np.clip(np.log(wide * (_SMOOTH_GAPS if is_smooth else _ROUGH_GAPS)), _LOG_LENGTH[0], 0.5))


def likeliest(
    start: Kernel,
    is_leading: Array,
    points: Array,
    outputs: Array,
    steps: int,
    progress: Callable[[], object],
) -> tuple[Kernel, float]:
    """The kernel that L-BFGS reaches from ``start``, and its negative log-likelihood for each run.

    The inputs that are not leading share one weight and one length.
    """
    inputs, count = points.shape
    _, firsts, shared = np.unique(np.where(is_leading, np.arange(inputs), -1), True, True)
    sources = np.concatenate([shared, shared + len(firsts), [2 * len(firsts)]])
    rows, columns = np.tril_indices(count, -1)
    gaps = np.abs(points[:, rows] - points[:, columns])
    slopes, factors = np.empty((2, *gaps.shape))
    places = columns * count + rows

    def kernel_at(logs: Array) -> Kernel:
        return Kernel(start.is_smooth, np.exp(logs[:inputs]), np.exp(logs[inputs:-1]), np.exp(logs[-1]))

    def loss(free: Array) -> tuple[float, Array]:
        progress()
        logs = free[sources]
        kernel, product = kernel_at(logs), np.ones(len(rows))
        for j, (weight, length) in enumerate(zip(kernel.weights, kernel.lengths, strict=True)):
            scaled = gaps[j] / length
            squared = scaled * scaled
            decay = np.exp(logs[j] - (squared if kernel.is_smooth else scaled))
            factor = (decay if kernel.is_smooth else decay * (1 + scaled)) + (1 - weight + 1e-300)
            product *= factor
            np.reciprocal(factor, out=factors[j])
            np.multiply(squared * decay, factors[j], out=slopes[j])
        matrix = np.zeros(count * count)
        matrix[places], matrix[:: count + 1] = product, 1 + kernel.nugget
        lower, failed = lapack.dpotrf(matrix.reshape(count, count).T, lower=True, overwrite_a=True)
        if failed:
            return _FAILED, np.zeros_like(free)
        solved = cho_solve((lower, True), outputs, check_finite=False)
        amplitude = outputs @ solved / count
        value = np.log(amplitude) / 2 + np.log(np.diag(lower)).mean()
        inverse = lapack.dpotri(lower, lower=True, overwrite_c=True)[0]
        pull = (inverse.T.ravel()[places] - solved[rows] * solved[columns] / amplitude) * product
        by_nugget = kernel.nugget * (np.trace(inverse) - solved @ solved / amplitude) / 2
        by_length = slopes @ pull * (2 if kernel.is_smooth else 1)
        slope = np.concatenate([pull.sum() - factors @ pull, by_length, [by_nugget]])
        # The first step is as long as the slope. That of a sum over the runs would leap to a flat corner.
        return value, np.bincount(sources, slope) / count

    shortest = [_log_shortest(values, start.is_smooth) for values in points[firsts]]
    found = minimize(
        loss,
        np.log(np.concatenate([start.weights[firsts], start.lengths[firsts], [start.nugget]])),
        jac=True,
        method="L-BFGS-B",
        bounds=[*[_LOG_WEIGHT] * len(firsts), *[(low, _LOG_LENGTH[1]) for low in shortest], _LOG_NUGGET],
        options={"maxfun": steps, "ftol": 1e-5, "maxcor": 20},
    )
    return kernel_at(found.x[sources]), float(found.fun)
