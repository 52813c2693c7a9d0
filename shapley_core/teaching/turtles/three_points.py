"""Three kinds of turtle: x₁ says male, x₂ says carrying eggs, and none is both."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ...results.indices import Indices
from ..shared.finite_laws import TURTLE_KINDS, finite_indices

_MAP_NODES = 61
_INSIDE = 1e-6


@dataclass(frozen=True)
class Turtles:
    """The probability and the weight of each kind, in the order of `TURTLE_KINDS`."""

    probabilities: Array
    weights: Array

    @property
    def gaps(self) -> Array:
        """Δ₁ and Δ₂."""
        return np.asarray(self.weights[1:] - self.weights[0])

    def indices(self) -> Indices:
        if np.ptp(self.weights[self.probabilities > 0]) == 0:
            raise InputError(
                "Every turtle that occurs has the same weight, so σ² = 0 and there is nothing to share."
            )
        return finite_indices(TURTLE_KINDS, self.probabilities, self.weights)


def first_share(p1: Array, p2: Array, gaps: Array) -> Array:
    """φ₁/σ² by Owen and Prieur's formula, which holds wherever σ² > 0."""
    p0, (gap1, gap2) = 1 - p1 - p2, gaps
    variance = p0 * (p1 * gap1**2 + p2 * gap2**2) + p1 * p2 * (gap1 - gap2) ** 2
    lead = p1 * (1 - p1) * gap1**2 - p2 * (1 - p2) * gap2**2
    return np.asarray((1 + p0 * lead / (variance * (1 - p1) * (1 - p2))) / 2)


def share_map(gaps: Array) -> tuple[Array, Array]:
    """Nodes from 0 to 1, and φ₁/σ² with p₁ across and p₂ up, for gaps that are not both 0.

    The corners have no variance, so nodes on or beyond the triangle's edge take the value just inside it.
    """
    nodes = np.linspace(0, 1, _MAP_NODES)
    p1, p2 = np.meshgrid(*[np.maximum(nodes, _INSIDE)] * 2)
    shrink = np.minimum(1, (1 - _INSIDE) / (p1 + p2))
    return nodes, first_share(p1 * shrink, p2 * shrink, gaps)
