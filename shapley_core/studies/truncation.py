"""A continuous law cut to an interval."""

from typing import Any

import numpy as np
from scipy.special import ndtr

from ..arrays import Array

_SCORES = np.linspace(-8, 8, 641)


class Truncated:
    """The part of a frozen SciPy distribution between two bounds, with the methods that a marginal uses.

    Probabilities are counted from the nearer tail, so a cut ten standard deviations out keeps its digits.
    """

    def __init__(self, law: Any, low: float, high: float) -> None:
        self._law, self._low, self._high = law, low, high
        self._below, self._above = float(law.cdf(low)), float(law.sf(high))
        self.mass = float(law.cdf(high) - self._below if self._below < 0.5 else law.sf(low) - self._above)

    def support(self) -> tuple[float, float]:
        return self._low, self._high

    def pdf(self, x: Array) -> Array:
        return np.where((self._low <= x) & (x <= self._high), self._law.pdf(x) / self.mass, 0.0)

    def ppf(self, chance: Array) -> Array:
        return self._quantiles(chance, 1 - chance)

    def isf(self, chance: Array) -> Array:
        return self._quantiles(1 - chance, chance)

    def mean(self) -> float:
        return self._moments()[0]

    def std(self) -> float:
        return self._moments()[1]

    def _quantiles(self, under: Array, over: Array) -> Array:
        below, above = np.asarray(self._below + under * self.mass), np.asarray(self._above + over * self.mass)
        is_low, values = below < above, np.empty_like(below)
        values[is_low], values[~is_low] = self._law.ppf(below[is_low]), self._law.isf(above[~is_low])
        return np.clip(values, self._low, self._high)

    def _moments(self) -> tuple[float, float]:
        values, weights = self._quantiles(ndtr(_SCORES), ndtr(-_SCORES)), np.exp(-(_SCORES**2) / 2)
        mean = float(np.average(values, weights=weights))
        return mean, float(np.sqrt(np.average((values - mean) ** 2, weights=weights)))
