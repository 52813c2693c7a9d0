"""A trip takes 30 + 2 × traffic + wait minutes. Rain goes with traffic, and all three are standard normal."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from ...arrays import Array
from ...gaussian import linear_gaussian
from ...results.indices import Indices, value_table
from ..shared.arrivals import arrivals
from ..shared.linear_model import PUZZLE_BETA, PUZZLE_RHO, puzzle_correlation

NAMES = ("Traffic", "Wait", "Rain")
TRAFFIC, WAIT, RAIN = range(3)
USUAL_MINUTES = 30
#: The wait gains the same wherever it comes, so the mean of these two is the mean of all six orders.
ORDERS = ((TRAFFIC, RAIN, WAIT), (RAIN, TRAFFIC, WAIT))
_NOISE = ndtri(qmc.Sobol(3, rng=0).random(256))


@dataclass(frozen=True)
class Spread:
    """A normal law of the trip's length."""

    mean: float
    variance: float

    def usual_range(self) -> Array:
        """It holds 95% of trips."""
        return np.asarray(self.mean + ndtri([0.025, 0.975]) * np.sqrt(self.variance))

    def bell(self) -> tuple[Array, Array]:
        """Minutes and their density."""
        scores, sd = np.linspace(-3.6, 3.6, 73), np.sqrt(self.variance)
        return self.mean + sd * scores, np.exp(-(scores**2) / 2) / (sd * np.sqrt(2 * np.pi))


@dataclass(frozen=True)
class Commute:
    """``cost`` is the minutes that a unit of traffic adds, and ``rho`` its correlation with rain."""

    cost: float = PUZZLE_BETA[TRAFFIC]
    rho: float = PUZZLE_RHO

    @property
    def beta(self) -> Array:
        return np.array([self.cost, *PUZZLE_BETA[1:]])

    def spread(self) -> Spread:
        return Spread(USUAL_MINUTES, float(self.beta @ puzzle_correlation(self.rho) @ self.beta))

    def given(self, known: int, value: float) -> Spread:
        slope = float(puzzle_correlation(self.rho)[known] @ self.beta)
        return Spread(USUAL_MINUTES + slope * value, self.spread().variance - slope**2)

    def days(self) -> tuple[Array, Array]:
        """The inputs, (days, 3), and the trips. The days stay the same as a slider moves."""
        inputs = _NOISE.copy()
        inputs[:, RAIN] = self.rho * _NOISE[:, TRAFFIC] + np.sqrt(1 - self.rho**2) * _NOISE[:, RAIN]
        return inputs, USUAL_MINUTES + inputs @ self.beta

    def indices(self) -> Indices:
        return replace(linear_gaussian(self.beta, puzzle_correlation(self.rho)), names=NAMES)

    def gains(self) -> Array:
        """(`ORDERS`, inputs): the share that each input removes in its turn."""
        orders, gains = arrivals(value_table(self.indices()).values)
        return np.asarray(gains[[orders.tolist().index(list(order)) for order in ORDERS]])
