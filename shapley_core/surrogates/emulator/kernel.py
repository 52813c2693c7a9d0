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
_FAILED = 1e10


@dataclass(frozen=True)
class Kernel:
    """Each k_j is the squared exponential if ``is_smooth``, or else Matérn 3/2, which can bend sharply."""

    is_smooth: bool
    weights: Array
    lengths: Array
    nugget: float

    @classmethod
    def initial(cls, inputs: int, is_smooth: bool) -> "Kernel":
        return cls(is_smooth, np.full(inputs, min(2 / inputs, 0.5)), np.full(inputs, 2.0), 1e-3)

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


def likeliest(
    start: Kernel, points: Array, outputs: Array, steps: int, progress: Callable[[], None]
) -> tuple[Kernel, float]:
    """The kernel that L-BFGS reaches from ``start``, and its negative log-likelihood for each run."""
    inputs, count = points.shape
    rows, columns = np.tril_indices(count, -1)
    gaps = np.abs(points[:, rows] - points[:, columns])
    slopes, factors = np.empty((2, *gaps.shape))
    places = columns * count + rows

    def kernel_at(logs: Array) -> Kernel:
        return Kernel(start.is_smooth, np.exp(logs[:inputs]), np.exp(logs[inputs:-1]), np.exp(logs[-1]))

    def loss(logs: Array) -> tuple[float, Array]:
        progress()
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
            return _FAILED, np.zeros_like(logs)
        solved = cho_solve((lower, True), outputs, check_finite=False)
        amplitude = outputs @ solved / count
        value = np.log(amplitude) / 2 + np.log(np.diag(lower)).mean()
        inverse = lapack.dpotri(lower, lower=True, overwrite_c=True)[0]
        pull = (inverse.T.ravel()[places] - solved[rows] * solved[columns] / amplitude) * product
        by_nugget = kernel.nugget * (np.trace(inverse) - solved @ solved / amplitude) / 2
        by_length = slopes @ pull * (2 if kernel.is_smooth else 1)
        return value * count, np.concatenate([pull.sum() - factors @ pull, by_length, [by_nugget]])

    found = minimize(
        loss,
        np.log(np.concatenate([start.weights, start.lengths, [start.nugget]])),
        jac=True,
        method="L-BFGS-B",
        bounds=[_LOG_WEIGHT] * inputs + [_LOG_LENGTH] * inputs + [_LOG_NUGGET],
        options={"maxfun": steps, "ftol": 1e-5, "maxcor": 20},
    )
    return kernel_at(found.x), float(found.fun / count)
