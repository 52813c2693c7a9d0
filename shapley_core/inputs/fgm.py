"""The Farlie–Gumbel–Morgenstern copula."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from scipy.special import ndtr, ndtri

from ..arrays import Array
from ..errors import InputError
from .copula import Columns, Copula, Family, Order, checked_parameter


class FGMCopula(Copula):
    """Two weakly dependent inputs, with density 1 + θ(1 − 2u)(1 − 2v). Kendall's τ = 2θ/9.

    Parameters
    ----------
    theta : float
        From −1 to 1.

    Examples
    --------
    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, FGMCopula(0.9))
    >>> float(inputs.sample(20_000).corr("kendall").loc["a", "b"].round(1))
    0.2
    """

    exchangeable = True

    def __init__(self, theta: float) -> None:
        self.theta = checked_parameter("The FGM copula's theta", theta, -1, 1)

    def __repr__(self) -> str:
        return f"FGMCopula({self.theta!r})"

    def _tilt(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """Given ``first``, the other input's rank has distribution function v + a v (1 − v).

        To keep its digits, v is counted from the nearer end. This gives that end as a sign, then v and a.
        """
        side = np.where(second < 0, 1.0, -1.0)
        return side, ndtr(-np.abs(second)), side * (self.theta * (1 - 2 * ndtr(first)))

    def complete(self, known: Columns, noise: Columns, order: Order) -> Columns:
        if len(known) + len(noise) < 2 or not noise:
            return noise
        first, second = known + noise
        side, tail, tilt = self._tilt(first, second)
        root = 2 * tail / (1 + tilt + np.sqrt((1 + tilt) ** 2 - 4 * tilt * tail))
        return [*noise[:-1], side * ndtri(root)]

    def noise_of(self, known: Columns, score: Array, order: Order) -> Array:
        if not known:
            return score
        side, tail, tilt = self._tilt(known[0], score)
        return np.asarray(side * ndtri(tail * (1 + tilt * (1 - tail))))

    def parts(self, names: Sequence[str], varying: list[int]) -> list[tuple[list[int], Copula]]:
        if len(names) != 2:
            raise InputError(f"The FGM copula joins two inputs, not {len(names)}.")
        return [(varying, self)] if len(varying) == 2 and self.theta else []


FGM = Family(
    "fgm",
    "FGM",
    FGMCopula,
    lambda tau: float(np.clip(tau / (2 / 9), -1, 1)),
    is_for_pairs_only=True,
    strongest_tau=Fraction(2, 9),
    strongest_spearman=Fraction(1, 3),
    tau_from_spearman=lambda spearman: 2 / 3 * spearman,
)
