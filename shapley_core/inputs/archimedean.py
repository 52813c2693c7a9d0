"""The Clayton, Gumbel and Frank copulas, C(u) = ψ(Σ t_j) with t_j = ψ⁻¹(u_j), in any dimension.

Given k coordinates whose t_j sum to t, the next one has the distribution function ψ⁽ᵏ⁾(t + t′) / ψ⁽ᵏ⁾(t).
A probability u is carried as its depth, −log u, and t as its logarithm, so that strong dependence and far
tails neither overflow nor round.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce
from math import copysign, pi
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from scipy.optimize import brentq
from scipy.special import log_ndtr, ndtri_exp, spence

from ..arrays import Array
from .copula import Columns, Copula, Family, Order, Redraw, Reflected, checked_parameter, in_orders
from .tabulated import Tabulated

_TINY = 1e-300
# Closer than this to independence, θ changes no index and the formulas divide by almost 0.
_INDEPENDENT_WITHIN = 1e-8
# Tables reach this normal score. A smaller growth is too near their error, and is solved for instead.
_TABLE_REACH, _LEAST_TABULATED_GROWTH = 7.0, 2e-5


def _depth(scores: Array) -> Array:
    return np.asarray(np.maximum(-log_ndtr(scores), _TINY))


def _score(depth: Array) -> Array:
    return np.asarray(ndtri_exp(-np.clip(depth, _TINY, 700)))


def _log_expm1(x: Array) -> Array:
    return np.asarray(x + np.log(np.maximum(-np.expm1(-x), _TINY)))


def _log_sum(a: Array, b: Array | float) -> Array:
    """`np.logaddexp`, in ufuncs that are vectorised."""
    return np.asarray(np.maximum(a, b) + np.log1p(np.exp(-np.abs(a - b))))


def _log_polynomial(coefficients: Array, x: Array) -> tuple[Array, Array]:
    """log p(x) and x p′(x) / p(x)."""
    value, slope = np.full_like(x, coefficients[-1]), np.zeros_like(x)
    for coefficient in coefficients[-2::-1]:
        slope *= x
        slope += value
        value *= x
        value += coefficient
    return np.log(value), x * slope / value


class _Archimedean(Copula):
    exchangeable = True
    theta: float
    _independent_at = 0.0

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.theta!r})"

    def reflected(self) -> Copula:
        """The same copula with the second of its two inputs reversed, for negative dependence.

        Returns
        -------
        Copula
            For two inputs only.

        Examples
        --------
        >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, ClaytonCopula(2).reflected())
        >>> float(inputs.sample(20_000).corr("kendall").loc["a", "b"].round(1))
        -0.5
        """
        return Reflected(self)

    def parts(self, names: Sequence[str], varying: list[int]) -> list[tuple[list[int], Copula]]:
        is_dependent = varying[1:] and abs(self.theta - self._independent_at) > _INDEPENDENT_WITHIN
        return [(varying, self)] if is_dependent else []

    def complete(self, known: Columns, noise: Columns, order: Order) -> Columns:
        if not known:
            return noise[:1] + (self.complete(noise[:1], noise[1:], order) if noise[1:] else [])
        return self._drawn(self._log_total(known), [_depth(column) for column in noise], len(known))

    def redrawing(self, scores: Array, noise: Array) -> Redraw:
        log_t, depths = self._log_t_table(scores), _depth(noise)
        # The t of one point are of one magnitude, so they can be summed once that is taken out.
        top = np.maximum(log_t.max(axis=0), self._log_offset)
        scaled, offset = np.exp(log_t - top), np.exp(self._log_offset - top)

        def redraw(orders: Array, sizes: Sequence[int]) -> list[Array]:
            known, later = in_orders(scaled, orders[:, : max(sizes)]), in_orders(depths, orders)
            drawn = []
            for kept in sizes:
                if kept:
                    log_total = np.log(np.maximum(known[:kept].sum(axis=0) + offset, _TINY)) + top
                    drawn.append(np.array(self._drawn(log_total, list(later[kept:]), kept)))
                else:
                    drawn.append(np.array(self.complete([], list(in_orders(noise, orders)), ())))
            return drawn

        return redraw

    def _drawn(self, log_total: Array, depths: Columns, known: int) -> Columns:
        drawn = []
        for count, depth in enumerate(depths, known):
            growth = self._growth(log_total, depth, count)
            drawn.append(self._score_table(log_total + _log_expm1(growth)))
            log_total = log_total + growth
        return drawn

    @cached_property
    def _log_t_table(self) -> Tabulated:
        return Tabulated(lambda scores: self._log_t(_depth(scores)), -_TABLE_REACH, _TABLE_REACH)

    @cached_property
    def _score_table(self) -> Tabulated:
        low, high = self._log_t_range
        return Tabulated(lambda log_t: _score(self._depth_at(log_t)), low, high)

    @cached_property
    def _log_t_range(self) -> Array:
        return self._log_t(_depth(np.array([_TABLE_REACH, -_TABLE_REACH])))

    @cached(LRUCache(256), key=lambda self, count: (repr(self), count), lock=Lock())
    def _decay_tables(self, count: int) -> tuple[Tabulated, Tabulated]:
        """The decay, and the log total that has a given decay. That is NaN beyond the table."""
        low, high = _log_sum(self._log_t_range, self._log_offset)
        log_totals = np.linspace(low, high, 256)
        decays = self._decay(log_totals, count)[0]

        def log_total_at(decay: Array) -> Array:
            guess = np.interp(decay, decays, log_totals, left=np.nan, right=np.nan)
            for _ in range(3):
                found, slope = self._decay(guess, count)
                guess -= (step := (found - decay) / slope)
            return np.where(np.abs(step) < 1e-6, guess, np.nan)

        return (
            Tabulated(lambda log_total: self._decay(log_total, count)[0], low, high),
            Tabulated(log_total_at, decays[0], decays[-1]),
        )

    def noise_of(self, known: Columns, score: Array, order: Order) -> Array:
        if not known:
            return score
        before = self._log_total(known)
        after = _log_sum(before, self._log_t(_depth(score)))
        return _score(self._decay(after, len(known))[0] - self._decay(before, len(known))[0])

    def _log_total(self, known: Columns) -> Array:
        """log(t + offset), where the family's offset puts the singularity of ψ at 0."""
        return _log_sum(reduce(_log_sum, map(self._log_t_table, known)), self._log_offset)

    def _growth(self, log_total: Array, depth: Array, count: int) -> Array:
        """The rise in log total that adds ``depth`` to the decay."""
        decay_at, log_total_at = self._decay_tables(count)
        growth = log_total_at(decay_at(log_total) + depth) - log_total
        is_left = ~(growth > _LEAST_TABULATED_GROWTH)
        if is_left.any():
            log_total, depth = np.broadcast_arrays(log_total, depth)
            growth[is_left] = self._solved_growth(log_total[is_left], depth[is_left], count)
        return growth

    def _solved_growth(self, log_total: Array, depth: Array, count: int) -> Array:
        """By Newton's method, kept in a bracket."""
        start, slope = self._decay(log_total, count)
        growth = depth / slope
        # For a tiny rise the difference of two decays is rounding, and the tangent is exact enough.
        unsolved = np.flatnonzero(growth > 1e-7)
        base, target, high = (
            column[unsolved] for column in (log_total, start + depth, self._growth_bound(log_total, depth))
        )
        guess, low = np.minimum(growth[unsolved], high), np.zeros_like(high)
        for _ in range(60):
            decay, slope = self._decay(base + guess, count)
            step = (decay - target) / slope
            growth[unsolved] = guess - step
            # Newton's error is about the square of its last step, so a step of 1e-4 leaves 1e-8.
            going = np.flatnonzero(np.abs(step) > 1e-4 * np.minimum(guess, 1))
            if not going.size:
                break
            unsolved, base, target, guess, step = (a[going] for a in (unsolved, base, target, guess, step))
            low, high = np.where(step < 0, guess, low[going]), np.where(step > 0, guess, high[going])
            guess = guess - step
            astray = (guess < low) | (guess > high)
            guess[astray] = (low[astray] + high[astray]) / 2
        return np.asarray(growth)

    @property
    def _log_offset(self) -> float:
        raise NotImplementedError

    def _log_t(self, depth: Array) -> Array:
        raise NotImplementedError

    def _depth_at(self, log_t: Array) -> Array:
        raise NotImplementedError

    def _decay(self, log_total: Array, count: int) -> tuple[Array, Array]:
        """−log |ψ⁽ᵏ⁾| up to a constant, and its slope in log total."""
        raise NotImplementedError

    def _growth_bound(self, log_total: Array, depth: Array) -> Array:
        raise NotImplementedError


class ClaytonCopula(_Archimedean):
    """Dependence in the lower tail, in any dimension. Kendall's τ = θ / (θ + 2).

    Parameters
    ----------
    theta : float
        From 0, which is independence, to 10,000.

    Examples
    --------
    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, ClaytonCopula(2))
    >>> float(inputs.sample(20_000).corr("kendall").loc["a", "b"].round(1))
    0.5
    """

    _log_offset = 0.0

    def __init__(self, theta: float) -> None:
        self.theta = checked_parameter("The Clayton copula's theta", theta, 0, 1e4)

    def _log_t(self, depth: Array) -> Array:
        return _log_expm1(self.theta * depth)

    def _depth_at(self, log_t: Array) -> Array:
        return _log_sum(log_t, 0.0) / self.theta

    def _decay(self, log_total: Array, count: int) -> tuple[Array, Array]:
        power = count + 1 / self.theta
        return power * log_total, np.full_like(log_total, power)

    def _growth(self, log_total: Array, depth: Array, count: int) -> Array:
        return depth / (count + 1 / self.theta)


@lru_cache(maxsize=512)
def _gumbel_coefficients(alpha: float, count: int) -> Array:
    """The polynomial p in |ψ⁽ᵏ⁾(t)| = e^−y y p(y) / tᵏ, y = t^α."""
    if count == 1:
        return np.array([alpha])
    previous = _gumbel_coefficients(alpha, count - 1)
    kept = (count - 1 - alpha * np.arange(1, count)) * previous
    return np.asarray(np.append(kept, 0) + alpha * np.append(0, previous))


class GumbelCopula(_Archimedean):
    """Dependence in the upper tail, in any dimension. Kendall's τ = 1 − 1/θ.

    Parameters
    ----------
    theta : float
        From 1, which is independence, to 10,000.

    Examples
    --------
    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, GumbelCopula(2))
    >>> float(inputs.sample(20_000).corr("kendall").loc["a", "b"].round(1))
    0.5
    """

    _independent_at = 1.0
    _log_offset = -np.inf

    def __init__(self, theta: float) -> None:
        self.theta = checked_parameter("The Gumbel copula's theta", theta, 1, 1e4)

    def _log_t(self, depth: Array) -> Array:
        return np.asarray(self.theta * np.log(depth))

    def _depth_at(self, log_t: Array) -> Array:
        return np.asarray(np.exp(log_t / self.theta))

    def _decay(self, log_total: Array, count: int) -> tuple[Array, Array]:
        alpha, y = 1 / self.theta, self._depth_at(log_total)
        log_p, degree = _log_polynomial(_gumbel_coefficients(alpha, count), y)
        return y + (count - alpha) * log_total - log_p, alpha * (y - degree) + (count - alpha)

    def _growth_bound(self, log_total: Array, depth: Array) -> Array:
        return np.asarray(self.theta * np.log1p(depth / self._depth_at(log_total)))


@lru_cache(maxsize=128)
def _eulerian_numbers(n: int) -> Array:
    """The polynomial A in Σ vⁿ wᵛ = w A(w) / (1 − w)ⁿ⁺¹."""
    if n <= 1:
        return np.ones(1)
    previous, rank = _eulerian_numbers(n - 1), np.arange(n)
    return np.asarray((rank + 1) * np.append(previous, 0) + (n - rank) * np.append(0, previous))


def _log_one_minus_exp(x: Array) -> Array:
    """log(1 − e^−x), accurate at both ends."""
    with np.errstate(divide="ignore"):
        return np.where(x < 1, np.log(np.maximum(-np.expm1(-x), _TINY)), np.log1p(-np.exp(-x)))


class FrankCopula(_Archimedean):
    """Dependence with no preferred tail, in any dimension. Kendall's τ is about θ/9 for a small θ.

    Parameters
    ----------
    theta : float
        Up to 500, with 0 for independence. For two inputs it may be negative.

    Examples
    --------
    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, FrankCopula(-1.8))
    >>> float(inputs.sample(20_000).corr("kendall").loc["a", "b"].round(1))
    -0.2
    """

    def __init__(self, theta: float) -> None:
        self.theta = checked_parameter("The Frank copula's theta", theta, -500, 500)

    def reflected(self) -> Copula:
        return FrankCopula(-self.theta)

    def parts(self, names: Sequence[str], varying: list[int]) -> list[tuple[list[int], Copula]]:
        if self.theta < 0:
            return Reflected(FrankCopula(-self.theta)).parts(names, varying)
        return super().parts(names, varying)

    @property
    def _log_offset(self) -> float:
        return float(np.log(-_log_one_minus_exp(np.array(self.theta))))

    def _log_t(self, depth: Array) -> Array:
        u, rest = np.maximum(np.exp(-depth), _TINY), -np.expm1(-depth)
        t = np.log1p(-np.expm1(-self.theta * rest) / np.expm1(self.theta * u))
        return np.asarray(np.log(np.maximum(t, _TINY)))

    def _depth_at(self, log_t: Array) -> Array:
        t = np.exp(log_t)
        rest = np.log1p(-np.expm1(self.theta) * np.expm1(-t)) / self.theta
        depth: Array = -np.log1p(-np.minimum(rest, 0.999))
        is_low = rest >= 0.999
        u = -_log_one_minus_exp(t[is_low] + np.exp(self._log_offset)) / self.theta
        depth[is_low] = -np.log(np.maximum(u, _TINY))
        return depth

    def _decay(self, log_total: Array, count: int) -> tuple[Array, Array]:
        total = np.exp(log_total)
        w, gap = np.exp(-total), -np.expm1(-total)
        log_a, degree = _log_polynomial(_eulerian_numbers(count - 1), w)
        return total - log_a + count * np.log(gap), total * (1 + degree + count * w / gap)

    def _growth_bound(self, log_total: Array, depth: Array) -> Array:
        return np.asarray(np.log1p(depth * np.exp(-log_total)))


def _frank_tau(theta: float) -> float:
    """1 − 4 (1 − D₁(θ)) / θ with Debye's D₁, for θ > 0."""
    if theta < 1e-2:
        return theta / 9 - theta**3 / 900
    gap = -np.expm1(-theta)
    integral = pi**2 / 6 + theta * np.log(gap) - spence(gap)
    return float(1 - 4 / theta + 4 * integral / theta**2)


def _frank_theta(tau: float) -> float:
    return copysign(brentq(lambda theta: _frank_tau(theta) - abs(tau), 0, 500, xtol=1e-13), tau)


CLAYTON = Family(
    "clayton", "Clayton", ClaytonCopula, lambda tau: 2 * tau / (1 - tau), reflects=True, last_tau=0.9998
)
GUMBEL = Family("gumbel", "Gumbel", GumbelCopula, lambda tau: 1 / (1 - tau), reflects=True, last_tau=0.9998)
FRANK = Family("frank", "Frank", FrankCopula, _frank_theta, last_tau=0.992)
