"""The laws that a study can name, each with its parameters, and the marginals that they give."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from math import fsum, inf
from typing import Any, TypeAlias

import numpy as np
from scipy import special, stats

from ..errors import InputError
from .marginals import Continuous, Cut, Discrete, Marginal, WithZeros, as_marginal

MAX_VALUES = 1000
#: Any law may have this parameter: the chance of exactly 0, as of a dry day. The law itself has the rest.
ZERO = "zero"
_LARGEST_POISSON_MEAN = 1e6
# Outside this range SciPy's quantile functions are slow or lose their digits.
_SHAPES, _SHAPE_RANGE = ("shape", "alpha", "beta"), (0.01, 1e6)
_ALWAYS_POSITIVE = ("sd", "log_sd", "rate", "scale")
# The normal scores beyond which lies a probability of 1e-12.
_FAR_SCORES = np.array([-7.0345, 7.0345])
#: A law's parameters and any ``min`` and ``max``, as pairs so that they can be a cache's key.
Given: TypeAlias = tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class NamedLaw:
    """One way to state a law. From its parameters, ``make`` gives a frozen SciPy law or atoms.

    Some names are checked for every law: see `_SHAPES` and `_ALWAYS_POSITIVE`. A high must be above its low.
    """

    #: The law's name in a study file. A second way to state one law adds a hyphen and a word.
    key: str
    title: str
    #: Each parameter, with the value at which its box starts.
    required: Mapping[str, str]
    make: Callable[..., Any] = field(repr=False)
    #: Each parameter that may be left out, with what that means.
    optional: Mapping[str, str] = field(default_factory=dict)
    positive: tuple[str, ...] = ()
    #: Whether a page offers min and max. False for a law of listed values, or one made from low and high.
    cuts: bool = True

    @property
    def law(self) -> str:
        return self.key.partition("-")[0]

    @property
    def parameters(self) -> tuple[str, ...]:
        return (*self.required, *self.optional)


def _lognormal(mean: float, sd: float) -> Any:
    log_variance = np.log1p(np.square(sd / mean))
    return stats.lognorm(np.sqrt(log_variance), scale=mean * np.exp(-log_variance / 2))


def _lognormal_by_logs(log_mean: float, log_sd: float) -> Any:
    return stats.lognorm(log_sd, scale=np.exp(log_mean))


def _loguniform(low: float, high: float) -> Any:
    return stats.loguniform(low, high)


class _QuietBeta(type(stats.beta)):  # type: ignore[misc]
    """For a shape of ½, SciPy's own quantiles print hundreds of warnings from the far tail."""

    def _ppf(self, chance: Any, a: Any, b: Any) -> Any:
        return special.betaincinv(a, b, chance)

    def _isf(self, chance: Any, a: Any, b: Any) -> Any:
        return special.betainccinv(a, b, chance)


def _beta(alpha: float, beta: float, low: float = 0, high: float = 1) -> Any:
    _require_below("low", low, "high", high)
    return _QuietBeta(a=0, b=1, name="beta")(alpha, beta, low, high - low)


def _beta_by_moments(mean: float, sd: float, low: float = 0, high: float = 1) -> Any:
    _require_below("low", low, "mean", mean)
    _require_below("mean", mean, "high", high)
    widest = np.sqrt(mean - low) * np.sqrt(high - mean)
    if not sd < widest * (1 - 1e-12):
        raise InputError(f"with this mean, sd must be below {widest:.6g}, not {sd:.15g}.")
    total, part = np.square(widest / sd) - 1, (mean - low) / (high - low)
    return _beta(_implied(total * part), _implied(total * (1 - part)), low, high)


def _gamma_by_moments(mean: float, sd: float) -> Any:
    shape = _implied(np.square(mean / sd))
    return stats.gamma(shape, scale=mean / shape)


def _implied(shape: float) -> float:
    if not _SHAPE_RANGE[0] <= shape <= _SHAPE_RANGE[1]:
        mend = "Lower sd" if shape < 1 else "Raise sd, or choose the normal law"
        raise InputError(f"this mean and sd give a shape of {shape:.3g}, outside 0.01 to a million. {mend}.")
    return float(shape)


def _pert(low: float, mode: float, high: float) -> Any:
    part = _place_of_mode(low, mode, high)
    return _beta(1 + 4 * part, 5 - 4 * part, low, high)


def _poisson(mean: float) -> Marginal:
    if mean > _LARGEST_POISSON_MEAN:
        raise InputError(f"mean must be at most a million, not {mean:.15g}. Choose the normal law.")
    return as_marginal("poisson", stats.poisson(mean))


class _Triangular(type(stats.triang)):  # type: ignore[misc]
    """Without upper quantiles of its own, SciPy 1.17 raises a TypeError once this law is cut."""

    def _isf(self, chance: Any, c: Any) -> Any:
        return 1 - self._ppf(chance, 1 - c)


def _place_of_mode(low: float, mode: float, high: float) -> float:
    if not low <= mode <= high:
        raise InputError(f"mode = {mode:.15g} must lie from low = {low:.15g} to high = {high:.15g}.")
    return (mode - low) / (high - low)


def _triangular(low: float, mode: float, high: float) -> Any:
    return _Triangular(a=0, b=1, name="triang")(_place_of_mode(low, mode, high), low, high - low)


def _require_probabilities(probabilities: tuple[float, ...] | None, count: int, things: str) -> None:
    if not 1 <= count <= MAX_VALUES:
        raise InputError(f"there must be from 1 to {MAX_VALUES:,} {things}, not {count:,}.")
    if probabilities is None:
        return
    if len(probabilities) != count:
        raise InputError(f"there are {count} {things} but {len(probabilities)} probabilities.")
    if min(probabilities) < 0:
        raise InputError(f"probabilities cannot be negative, as {min(probabilities):.15g} is.")
    # Thirds typed as 0.333 are near enough.
    if abs(fsum(probabilities) - 1) > 1.5e-3:
        raise InputError(f"probabilities must sum to 1, not {fsum(probabilities):.6g}.")


def _discrete(values: tuple[float, ...], probabilities: tuple[float, ...] | None = None) -> Discrete:
    _require_probabilities(probabilities, len(values), "values")
    # Sorted, because a copula ties the inputs by rank.
    atoms, which = np.unique(values, return_inverse=True)
    return Discrete(atoms, np.bincount(which, probabilities).astype(float))


def _histogram(edges: tuple[float, ...], probabilities: tuple[float, ...] | None = None) -> Any:
    _require_probabilities(probabilities, max(len(edges) - 1, 0), "bins between the edges")
    if not (np.diff(edges) > 0).all():
        raise InputError("each of its edges must be above the one before.")
    return stats.rv_histogram((probabilities or np.ones(len(edges) - 1), np.array(edges)), density=False)


_ENDS = {"low": "0", "high": "1"}
_SHAPED, _LOCATED = {"shape": "2", "scale": "1"}, {"location": "0", "scale": "1"}
_PEAKED, _MOMENTS = {"low": "0", "mode": "0.5", "high": "1"}, {"mean": "0.5", "sd": "0.2"}
_LISTED = (
    NamedLaw("normal", "Normal", {"mean": "0", "sd": "1"}, lambda mean, sd: stats.norm(mean, sd)),
    NamedLaw("uniform", "Uniform", _ENDS, lambda low, high: stats.uniform(low, high - low), cuts=False),
    NamedLaw("lognormal", "Lognormal", {"mean": "1", "sd": "0.5"}, _lognormal, positive=("mean",)),
    NamedLaw("lognormal-logs", "Lognormal by logs", {"log_mean": "0", "log_sd": "1"}, _lognormal_by_logs),
    NamedLaw(
        "loguniform", "Log-uniform", {"low": "1", "high": "10"}, _loguniform, positive=("low",), cuts=False
    ),
    NamedLaw("triangular", "Triangular", _PEAKED, _triangular),
    NamedLaw("pert", "PERT", _PEAKED, _pert),
    NamedLaw("exponential", "Exponential", {"rate": "1"}, lambda rate: stats.expon(scale=1 / rate)),
    NamedLaw("gamma", "Gamma", _SHAPED, lambda shape, scale: stats.gamma(shape, scale=scale)),
    NamedLaw("gamma-moments", "Gamma by mean", _MOMENTS, _gamma_by_moments, positive=("mean",)),
    NamedLaw("beta", "Beta", {"alpha": "2", "beta": "2"}, _beta, optional=_ENDS),
    NamedLaw("beta-moments", "Beta by mean", _MOMENTS, _beta_by_moments, optional=_ENDS),
    NamedLaw("weibull", "Weibull", _SHAPED, lambda shape, scale: stats.weibull_min(shape, scale=scale)),
    NamedLaw("gumbel", "Gumbel", _LOCATED, lambda location, scale: stats.gumbel_r(location, scale)),
    NamedLaw("poisson", "Poisson", {"mean": "3"}, _poisson, positive=("mean",)),
    NamedLaw("discrete", "Discrete", {"values": "0, 1"}, _discrete, {"probabilities": "equal"}, cuts=False),
    NamedLaw(
        "histogram", "Histogram", {"edges": "0, 1, 3"}, _histogram, {"probabilities": "equal"}, cuts=False
    ),
    NamedLaw("constant", "Constant", {"value": "1"}, lambda value: _discrete((value,)), cuts=False),
)
NAMED_LAWS = {form.key: form for form in _LISTED}


@lru_cache(maxsize=256)
def named_marginal(name: str, given: Given) -> Marginal:
    """``name`` is a key of `NAMED_LAWS`. Equal calls share one marginal, and so its quantile table."""
    form, parameters = NAMED_LAWS[name], dict(given)
    if zero := parameters.pop(ZERO, 0):
        if not 0 < zero < 1:
            raise InputError(
                f"{ZERO} is the chance of exactly 0, so it must be from 0 to below 1, not {zero:.15g}."
            )
        rest = named_marginal(name, tuple(parameters.items()))
        if isinstance(rest, Discrete):
            return _discrete((0, *rest.atoms), (zero, *(1 - zero) * rest.probabilities))
        return WithZeros(rest, zero)
    low, high = parameters.pop("min", -inf), parameters.pop("max", inf)
    for key, value in parameters.items():
        if key in (*_ALWAYS_POSITIVE, *form.positive) and value <= 0:
            mend = ' For a fixed value, choose the law "constant".' if key == "sd" and value == 0 else ""
            raise InputError(f"{key} must be positive, not {value:.15g}.{mend}")
        if key in _SHAPES and not _SHAPE_RANGE[0] <= value <= _SHAPE_RANGE[1]:
            raise InputError(f"{key} must be from 0.01 to a million, not {value:.15g}.")
    if "high" in form.required:
        _require_below("low", parameters["low"], "high", parameters["high"])
    _require_below("min", low, "max", high)
    with np.errstate(all="ignore"):
        law = form.make(**parameters)
        return (
            _cut_atoms(law, low, high) if isinstance(law, Discrete) else _checked(_cut(form, law, low, high))
        )


def _require_below(low_key: str, low: float, high_key: str, high: float) -> None:
    if not low < high:
        raise InputError(f"{low_key} = {low:.15g} must be below {high_key} = {high:.15g}.")


def _cut_atoms(law: Discrete, low: float, high: float) -> Marginal:
    kept = (low <= law.atoms) & (law.atoms <= high)
    if not kept.any():
        raise InputError("none of its values lies from min to max.")
    return Discrete(law.atoms[kept], law.probabilities[kept])


def _cut(form: NamedLaw, law: Any, low: float, high: float) -> Continuous:
    start, stop = law.support()
    if not (low > start or high < stop):
        return Continuous(law)
    if not form.cuts and "low" not in form.required:
        raise InputError("it takes no min or max. Change its edges.")
    low, high = max(low, start), min(high, stop)
    if not max(law.cdf(high) - law.cdf(low), law.sf(low) - law.sf(high)) > 1e-250:
        raise InputError("it has no probability from min to max. Move them to where its values are.")
    return Cut(law, low, high) if form.cuts else Continuous(form.make(low=low, high=high))


def _checked(marginal: Continuous) -> Continuous:
    lowest, highest = marginal.quantiles(_FAR_SCORES)
    # The square of the spread must be a float too.
    if not (highest - lowest == 0 or 1e-150 < highest - lowest < 1e150):
        raise InputError(
            "these parameters give values beyond a computer's range. Check them, or change units."
        )
    if not lowest < highest:
        raise InputError('its spread is lost to rounding. Widen it, or choose the law "constant".')
    return marginal
