"""Joint laws with finitely many points, where every conditional expectation is a weighted mean."""

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ...estimates import Estimate, ValueTable
from ...games import members
from ...models.runs import CONSTANT_OUTPUT
from ...results.indices import Indices, build_indices


def finite_indices(points: Array, probabilities: Array, outputs: Array) -> Indices:
    """Exact indices of (n, d) points. Unlike rows of data, a law may put all its mass on one or two."""
    possible = probabilities > 0
    points, outputs, weights = points[possible], outputs[possible], probabilities[possible]
    centred = outputs - weights @ outputs
    variance = float(weights @ centred**2)
    if np.ptp(outputs) == 0 or variance == 0:
        raise InputError(CONSTANT_OUTPUT)
    values = np.zeros(1 << points.shape[1])
    for mask in range(1, len(values)):
        cell = np.unique(points[:, members(mask)], axis=0, return_inverse=True)[1].ravel()
        totals = np.bincount(cell, weights * centred)
        values[mask] = totals @ (totals / np.bincount(cell, weights))
    estimate = Estimate.from_table("finite law", "exact", ValueTable(values / variance), variance)
    return build_indices([f"x{position + 1}" for position in range(points.shape[1])], estimate)


TURTLE_KINDS = np.array([[0, 0], [1, 0], [0, 1]])


def kind_probabilities(p1: float, p2: float) -> Array:
    """p₀, p₁ and p₂. If the last two ask for more than every turtle, they keep their ratio and p₀ is 0."""
    # Rounded, or 0.7 and 0.3 would leave 1e-16 of the turtles over.
    rest = round(1 - p1 - p2, 12)
    return np.array([rest, p1, p2]) if rest >= 0 else np.array([0, p1, p2]) / (p1 + p2)
