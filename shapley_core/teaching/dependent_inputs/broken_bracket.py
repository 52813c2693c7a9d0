"""Y = x₁ + x₂x₃ for standard normals with corr(x₁, x₃) = ρ, where Shapley can top both Sobol' indices."""

from functools import lru_cache

import numpy as np

from ...estimates import Estimate, ValueTable
from ...results.indices import Indices, build_indices
from ...results.sweeps import Sweep, sweep
from ..shared.joint_laws import RHOS

_TIE = 1e-9


def interaction_indices(rho: float) -> Indices:
    """Exact. The two terms of Y are uncorrelated with variance 1, and x₁ and x₃ each give ρ² of the other."""
    shared = rho**2
    # By mask: ∅, {1}, {2}, {1,2}, {3}, {1,3}, {2,3}, all.
    values = np.array([0, 1, 0, 1 + shared, shared, 1, 1 + shared, 2])
    estimate = Estimate.from_table("closed form", "exact", ValueTable(values / 2), 2)
    return build_indices(["x1", "x2", "x3"], estimate)


@lru_cache(maxsize=1)
def against_rho() -> Sweep:
    return sweep(interaction_indices, RHOS)


def standing(result: Indices, player: int) -> str:
    """Where a Shapley effect lies: "above" or "below" both, "inside" the bracket, or inside it "reversed"."""
    shapley, first, total = result.shapley[player], result.first_order[player], result.total_order[player]
    if shapley > max(first, total) + _TIE:
        return "above"
    if shapley < min(first, total) - _TIE:
        return "below"
    return "reversed" if first > total + _TIE else "inside"


@lru_cache(maxsize=3)
def stretches_outside(player: int) -> tuple[tuple[float, float], ...]:
    """The ranges of ρ, to two decimals, in which the Shapley effect is not between the other two."""
    rhos = np.linspace(0, 1, 101)
    outside = [rho for rho in rhos if standing(interaction_indices(rho), player) in ("above", "below")]
    # Every index is linear in ρ², so the stretches are two mirror images or none.
    return ((-outside[-1], -outside[0]), (outside[0], outside[-1])) if outside else ()
