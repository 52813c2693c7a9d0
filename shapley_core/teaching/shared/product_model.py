"""f = Π (1 + β_j x_j) with independent standard normal inputs, whose whole ANOVA is known exactly."""

from dataclasses import dataclass

import numpy as np

from ... import games
from ...arrays import Array
from ...errors import InputError
from ...estimates import Estimate, ValueTable
from ...results.indices import Indices, build_indices
from ...routes.closed_forms import CLOSED_FORM

FROZEN_RANGE = (-2, 2)
_DRAWS = 400


@dataclass(frozen=True)
class ProductModel:
    """Subsets are bit masks, and every quantity is in units of variance."""

    beta: tuple[float, ...]

    def __post_init__(self) -> None:
        if self.variance < 1e-100:
            raise InputError(
                "With every β at 0 the output is constant: there is no variance to share. Raise one β."
            )

    @property
    def variances(self) -> Array:
        """σ²_v = Π β_j² over v, because f_v = Π β_j x_j."""
        products = np.ones(1)
        for coefficient in self.beta:
            products = np.concatenate([products, products * coefficient**2])
        products[0] = 0
        return products

    @property
    def variance(self) -> float:
        return float(self.variances.sum())

    @property
    def shares(self) -> Array:
        return self.variances / self.variance

    def complement(self, subset: int) -> int:
        return subset ^ ((1 << len(self.beta)) - 1)

    def inside(self, subset: int) -> Array:
        """Which v count toward the closed index."""
        return self.touching(subset) & ~self.touching(self.complement(subset))

    def touching(self, subset: int) -> Array:
        """Which v count toward the total index."""
        return np.asarray(np.arange(1 << len(self.beta)) & subset != 0)

    def closed(self, subset: int) -> float:
        return float(self.variances[self.inside(subset)].sum())

    def total(self, subset: int) -> float:
        return float(self.variances[self.touching(subset)].sum())

    def portions(self) -> Array:
        """(subsets, inputs): the equal part of σ²_u that goes to each member of u."""
        is_member = np.arange(1 << len(self.beta))[:, None] >> np.arange(len(self.beta)) & 1
        return np.asarray(is_member * (self.variances / is_member.sum(axis=1).clip(min=1))[:, None])

    def indices(self) -> Indices:
        values = np.array([self.closed(subset) for subset in range(1 << len(self.beta))]) / self.variance
        estimate = Estimate.from_table(CLOSED_FORM.name, "exact", ValueTable(values), self.variance)
        return build_indices([f"x{j + 1}" for j in range(len(self.beta))], estimate)

    def freezing_error(self, subset: int, at: float) -> float:
        """The mean squared change in f when every input of the subset is held at one value."""
        beta = np.array(self.beta)
        frozen_factor = np.prod(1 + at * beta[games.members(subset)])
        rest_squared = 1 + self.closed(self.complement(subset))
        return float(self.total(subset) + rest_squared * (frozen_factor - 1) ** 2)

    def frozen_draws(self, subset: int, at: float) -> tuple[Array, Array]:
        """Outputs at the same draws, as they are and with the subset held."""
        points = np.random.default_rng(0).standard_normal((_DRAWS, len(self.beta)))
        held = points.copy()
        held[:, games.members(subset)] = at
        return (1 + points * self.beta).prod(axis=1), (1 + held * self.beta).prod(axis=1)
