"""A linear model of a house's price, in thousands of dollars, with its distance from town in any unit."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...gaussian import linear_gaussian
from ...results.indices import Indices

NAMES = ("area", "distance", "age")
KILOMETRES_IN = {"m": 0.001, "km": 1.0, "mile": 1.609344}
USUAL_SPREAD = 4.0


@dataclass(frozen=True)
class PriceModel:
    beta: Array
    sd: Array

    @classmethod
    def with_distance(cls, unit: str, spread_in_km: float = USUAL_SPREAD) -> "PriceModel":
        """Area is in square metres and age in years."""
        scale = np.array([1, KILOMETRES_IN[unit], 1])
        return cls(np.array([2, -8, -1]) * scale, np.array([30, spread_in_km, 20]) / scale)

    @property
    def coefficient_shares(self) -> Array:
        """The ranking that a glance at β suggests."""
        return np.asarray(np.abs(self.beta) / np.abs(self.beta).sum())

    @property
    def effects(self) -> Array:
        return np.asarray((self.beta * self.sd) ** 2)

    def indices(self) -> Indices:
        return linear_gaussian(self.beta, np.diag(self.sd**2))

    def standard_beta(self) -> Array:
        """Coefficients that give the same shares with standard inputs, for a price in tens of thousands."""
        return np.asarray(self.beta * self.sd / 10)
