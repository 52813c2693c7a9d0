"""Each named law by maximum likelihood, from SciPy, with its parameters as a study names them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import stats

from ..arrays import Array

# The Anderson–Darling statistic that the right law passes about 99 times in 100. It is lower where two
# parameters follow the bulk of the values than where one does, or where they only follow its ends.
_MISFIT_OF_TWO, _MISFIT_OF_ONE, _MISFIT_OF_ENDS = 1.1, 2.2, 3.8
# A law must beat the normal's BIC by this much. Many of them can mimic it.
_FOR_THE_NORMAL = 2.0
# A law for positive values is cut at 0 if it would put more than this below.
_NEGLIGIBLE = 1e-9
# A cut of more than this leaves values next to 0, which wreck a ratio. So it costs a law some BIC.
_NOTICEABLE, _AGAINST_A_CUT = 1e-5, 4.0
# So does a spread of more than this times that of the values. It comes from a tail that nobody has seen.
_INFLATED, _AGAINST_INFLATION = 1.25, 8.0


@dataclass(frozen=True)
class Candidate:
    """``family`` is SciPy's, and takes the ``arguments``."""

    family: Any
    arguments: tuple[float, ...]
    parameters: dict[str, float]
    #: How many parameters were fitted.
    freedom: int = 2
    worst_misfit: float = _MISFIT_OF_TWO
    favour: float = 0.0

    def cdf(self, values: Array) -> Array:
        return np.asarray(self.family.cdf(values, *self.arguments))

    def bic(self, values: Array) -> float:
        log_density = self.family.logpmf if self.family is stats.poisson else self.family.logpdf
        likelihood = np.nan_to_num(log_density(values, *self.arguments).sum(), nan=-np.inf)
        with np.errstate(all="ignore"):
            excess = np.nan_to_num(self.family.std(*self.arguments) / values.std()) - _INFLATED
        favour = self.favour - _AGAINST_INFLATION * np.clip(excess, 0, 1)
        return float(self.freedom * np.log(len(values)) - favour) - 2 * float(likelihood)


def _rounded(value: float, spread: float | None = None) -> float:
    """To four digits of its spread, or of itself. No table knows a parameter better."""
    return round(float(value), 3 - int(np.floor(np.log10(spread or abs(value)))))


def _require_positive(values: Array) -> None:
    if values.min() <= 0:
        raise ValueError("This law takes only positive values.")


def _kept_positive(candidate: Candidate, values: Array) -> Candidate:
    below = float(candidate.cdf(np.zeros(1))[0]) if values.min() >= 0 else 0.0
    if below < _NEGLIGIBLE:
        return candidate
    favour = candidate.favour - _AGAINST_A_CUT * (below > _NOTICEABLE)
    return replace(candidate, parameters=candidate.parameters | {"min": 0.0}, favour=favour)


def _ends(values: Array) -> tuple[float, float]:
    """One usual gap beyond the values, but not across 0."""
    gap = np.ptp(values) / (len(values) - 1)
    low, high = (_rounded(end, 100 * gap) for end in (values.min() - gap, values.max() + gap))
    return max(low, 0.0) if values.min() >= 0 else low, min(high, 0.0) if values.max() <= 0 else high


def _normal(values: Array) -> Candidate:
    mean, sd = fitted = stats.norm.fit(values)
    parameters = {"mean": _rounded(mean, sd), "sd": _rounded(sd)}
    return _kept_positive(Candidate(stats.norm, fitted, parameters, favour=_FOR_THE_NORMAL), values)


def _uniform(values: Array) -> Candidate:
    low, high = _ends(values)
    return Candidate(
        stats.uniform, (low, high - low), {"low": low, "high": high}, worst_misfit=_MISFIT_OF_ENDS
    )


def _lognormal(values: Array) -> Candidate:
    _require_positive(values)
    fitted = stats.lognorm.fit(values, floc=0)
    mean, sd = stats.lognorm.mean(*fitted), stats.lognorm.std(*fitted)
    return Candidate(stats.lognorm, fitted, {"mean": _rounded(mean, min(mean, sd)), "sd": _rounded(sd)})


def _exponential(values: Array) -> Candidate:
    fitted = stats.expon.fit(values, floc=0)
    return Candidate(stats.expon, fitted, {"rate": _rounded(1 / fitted[1])}, 1, _MISFIT_OF_ONE)


def _gamma(values: Array) -> Candidate:
    _require_positive(values)
    shape, _, scale = fitted = stats.gamma.fit(values, floc=0)
    # A large shape makes a narrow law, whose place then needs more digits.
    spread = 1 / np.sqrt(max(shape, 1))
    parameters = {"shape": _rounded(shape, shape * spread), "scale": _rounded(scale, scale * spread)}
    return Candidate(stats.gamma, fitted, parameters)


def _weibull(values: Array) -> Candidate:
    """Its logarithm has a Gumbel law, which SciPy fits far faster."""
    _require_positive(values)
    location, spread = stats.gumbel_l.fit(np.log(values))
    shape, scale = 1 / spread, np.exp(location)
    parameters = {"shape": _rounded(shape), "scale": _rounded(scale, scale * min(spread, 1))}
    return Candidate(stats.weibull_min, (shape, 0, scale), parameters)


def _gumbel(values: Array) -> Candidate:
    centre, spread = values.mean(), values.std()  # SciPy's search assumes a scale near 1.
    location, scale = stats.gumbel_r.fit((values - centre) / spread)
    location, scale = fitted = centre + spread * location, spread * scale
    parameters = {"location": _rounded(location, scale), "scale": _rounded(scale)}
    return _kept_positive(Candidate(stats.gumbel_r, fitted, parameters), values)


def _beta(values: Array) -> Candidate:
    """Fractions are taken to lie from 0 to 1. Other values show their own ends."""
    is_fraction = values.min() > 0 and values.max() < 1
    low, high = (0.0, 1.0) if is_fraction else _ends(values)
    alpha, beta, *_ = fitted = stats.beta.fit(values, floc=low, fscale=high - low)
    parameters = {"alpha": _rounded(alpha), "beta": _rounded(beta), "low": low, "high": high}
    return Candidate(stats.beta, fitted, parameters, 2 if is_fraction else 4)


def _poisson(values: Array) -> Candidate:
    if values.min() < 0 or (values != values.round()).any():
        raise ValueError("This law takes only counts.")
    mean = values.mean()
    return Candidate(stats.poisson, (mean,), {"mean": _rounded(mean, np.sqrt(mean))}, 1, _MISFIT_OF_ONE)


#: By their keys in `NAMED_LAWS`.
FITTERS: dict[str, Callable[[Array], Candidate]] = {
    "normal": _normal,
    "uniform": _uniform,
    "lognormal": _lognormal,
    "exponential": _exponential,
    "gamma": _gamma,
    "weibull": _weibull,
    "gumbel": _gumbel,
    "beta": _beta,
    "poisson": _poisson,
}
