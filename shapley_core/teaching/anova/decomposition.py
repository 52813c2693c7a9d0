"""The ANOVA of a function of two independent uniform inputs, by Gauss–Legendre quadrature."""

from dataclasses import dataclass

import numpy as np
from scipy.special import roots_legendre

from ...arrays import Array
from .surfaces import Surface

#: Terms are in the order of their subsets' bit masks.
SUBSCRIPTS = ("∅", "1", "2", "12")
_NODES, _CHECKING_NODES = 36, 26


@dataclass(frozen=True)
class Anova:
    """``terms`` is (4, nodes of x₁, nodes of x₂): the mean, the two main effects and the interaction."""

    nodes: tuple[Array, Array]
    weights: Array
    terms: Array

    @property
    def values(self) -> Array:
        return np.asarray(self.terms.sum(axis=0))

    @property
    def mean(self) -> float:
        return float(self.terms[0, 0, 0])

    @property
    def variance(self) -> float:
        """From f itself, so that the terms adding up to it is a finding."""
        return self.average((self.values - self.mean) ** 2)

    @property
    def variances(self) -> Array:
        """σ²₁, σ²₂ and σ²₁₂."""
        return np.diag(self.inner_products())[1:]

    @property
    def shares(self) -> Array:
        return self.variances / self.variance

    def average(self, grid: Array) -> float:
        return float(self.weights @ grid @ self.weights)

    def conditional_mean(self, position: int) -> Array:
        """E[Y | x_j] at the nodes of x_j."""
        return np.asarray(self.mean + (self.terms[1, :, 0], self.terms[2, 0, :])[position])

    def inner_products(self) -> Array:
        return np.array([[self.average(row * column) for column in self.terms] for row in self.terms])

    def product(self, first: int, second: int) -> tuple[Array, float, float]:
        """Two terms multiplied, with the integrals of the positive and of the negative part."""
        grid = self.terms[first] * self.terms[second]
        return grid, self.average(grid.clip(min=0)), self.average(grid.clip(max=0))


def decompose(surface: Surface, setting: float, nodes: int = _NODES) -> Anova:
    roots, weights = roots_legendre(nodes)
    weights = weights / 2
    x1, x2 = (low + (high - low) * (roots + 1) / 2 for low, high in surface.ranges)
    rows, columns = np.meshgrid(x1, x2, indexing="ij")
    values = surface.function(rows, columns, setting)
    mean = weights @ values @ weights
    first, second = (values @ weights)[:, None] - mean, (weights @ values)[None, :] - mean
    terms = np.stack(np.broadcast_arrays(mean, first, second, values - mean - first - second))
    # A term that is only rounding error would be drawn as a pattern.
    terms[np.abs(terms).max(axis=(1, 2)) < 1e-12 * np.abs(values).max()] = 0
    return Anova((x1, x2), weights, terms)


def quadrature_error(anova: Anova, surface: Surface, setting: float) -> float:
    """How far the shares move on a coarser grid."""
    return float(np.abs(anova.shares - decompose(surface, setting, _CHECKING_NODES).shares).max())


@dataclass(frozen=True)
class Tangents:
    """What f looks like from the middle of the inputs' ranges. ``rises`` is each slope times its range."""

    height: float
    rises: Array

    @property
    def shares(self) -> Array:
        """The shares of the variance if f were its tangent plane."""
        return np.asarray(self.rises**2 / (self.rises @ self.rises))


def tangents(surface: Surface, setting: float) -> Tangents:
    nudge = 1e-3
    offsets = nudge * np.array([[0, 1, 0, -1, 0], [0, 0, 1, 0, -1]])
    x1, x2 = (
        low + (high - low) * (0.5 + row) for (low, high), row in zip(surface.ranges, offsets, strict=True)
    )
    values = surface.function(x1, x2, setting)
    return Tangents(float(values[0]), (values[1:3] - values[3:]) / (2 * nudge))
