"""Marginal laws by named parameters, such as {"law": "normal", "mean": 30, "sd": 7, "min": 15}."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from math import fsum, inf
from typing import Any

import numpy as np
from scipy import special, stats

from ..errors import InputError
from ..inputs.marginals import Continuous, Discrete, Marginal
from . import checks
from .truncation import Truncated

BOUNDS = ("min", "max")
LISTS = ("values", "probabilities")
MAX_VALUES = 1000
# Outside this range SciPy's quantile functions are slow or lose their digits.
_SHAPES, _SHAPE_RANGE = ("shape", "alpha", "beta"), (0.01, 1e6)
_ALWAYS_POSITIVE = ("sd", "log_sd", "rate", "scale")
_FAR_TAIL = 1e-12


@dataclass(frozen=True)
class Form:
    """One way to state a law. ``make`` takes the parameters by name, and gives a SciPy law or atoms."""

    law: str
    title: str
    required: tuple[str, ...]
    make: Callable[..., Any] = field(repr=False)
    optional: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.required + self.optional


def _lognormal(mean: float, sd: float) -> Any:
    log_variance = np.log1p(np.square(sd / mean))
    return stats.lognorm(np.sqrt(log_variance), scale=mean * np.exp(-log_variance / 2))


class _QuietBeta(type(stats.beta)):  # type: ignore[misc]
    """For a shape of ½, SciPy's own quantiles print hundreds of warnings from the far tail."""

    def _ppf(self, chance: Any, a: Any, b: Any) -> Any:
        return special.betaincinv(a, b, chance)

    def _isf(self, chance: Any, a: Any, b: Any) -> Any:
        return special.betainccinv(a, b, chance)


def _beta(alpha: float, beta: float, low: float = 0, high: float = 1) -> Any:
    _require_below("low", low, "high", high)
    return _QuietBeta(a=0, b=1, name="beta")(alpha, beta, low, high - low)


def _triangular(low: float, mode: float, high: float) -> Any:
    if not low <= mode <= high:
        raise InputError(f"mode = {mode:.15g} must lie from low = {low:.15g} to high = {high:.15g}.")
    return stats.triang((mode - low) / (high - low), low, high - low)


def _discrete(values: tuple[float, ...], probabilities: tuple[float, ...] | None = None) -> Discrete:
    if not 1 <= len(values) <= MAX_VALUES:
        raise InputError(f"values must hold from 1 to {MAX_VALUES:,} numbers, not {len(values):,}.")
    if probabilities is not None:
        if len(probabilities) != len(values):
            raise InputError(f"there are {len(values)} values but {len(probabilities)} probabilities.")
        if min(probabilities) < 0:
            raise InputError(f"probabilities cannot be negative, as {min(probabilities):.15g} is.")
        # Thirds typed as 0.333 are near enough.
        if abs(fsum(probabilities) - 1) > 1.5e-3:
            raise InputError(f"probabilities must sum to 1, not {fsum(probabilities):.6g}.")
    # Sorted, because a copula ties the inputs by rank.
    atoms, which = np.unique(values, return_inverse=True)
    return Discrete(atoms, np.bincount(which, probabilities).astype(float))


FORMS = {
    "normal": Form("normal", "Normal", ("mean", "sd"), lambda mean, sd: stats.norm(mean, sd)),
    "uniform": Form("uniform", "Uniform", ("low", "high"), lambda low, high: stats.uniform(low, high - low)),
    "lognormal": Form("lognormal", "Lognormal", ("mean", "sd"), _lognormal, positive=("mean",)),
    "lognormal-logs": Form(
        "lognormal",
        "Lognormal by logs",
        ("log_mean", "log_sd"),
        lambda log_mean, log_sd: stats.lognorm(log_sd, scale=np.exp(log_mean)),
    ),
    "loguniform": Form(
        "loguniform",
        "Log-uniform",
        ("low", "high"),
        lambda low, high: stats.loguniform(low, high),
        positive=("low",),
    ),
    "triangular": Form("triangular", "Triangular", ("low", "mode", "high"), _triangular),
    "exponential": Form("exponential", "Exponential", ("rate",), lambda rate: stats.expon(scale=1 / rate)),
    "gamma": Form("gamma", "Gamma", ("shape", "scale"), lambda shape, scale: stats.gamma(shape, scale=scale)),
    "beta": Form("beta", "Beta", ("alpha", "beta"), _beta, optional=("low", "high")),
    "weibull": Form(
        "weibull", "Weibull", ("shape", "scale"), lambda shape, scale: stats.weibull_min(shape, scale=scale)
    ),
    "gumbel": Form(
        "gumbel", "Gumbel", ("location", "scale"), lambda location, scale: stats.gumbel_r(location, scale)
    ),
    "discrete": Form("discrete", "Discrete", ("values",), _discrete, optional=("probabilities",)),
    "constant": Form("constant", "Constant", ("value",), lambda value: _discrete((value,))),
}
LAWS = tuple(dict.fromkeys(form.law for form in FORMS.values()))


def build_law(name: str, spec: Mapping[str, Any]) -> Marginal:
    """The marginal that a spec describes. Equal specs share one marginal, and so its quantile table."""
    checked = checked_spec(name, spec)
    parameters = tuple((key, value) for key, value in checked.items() if key != "law")
    try:
        return _marginal(form_of(checked), parameters)
    except InputError as error:
        raise InputError(f"Input {checks.shown(name)} ({checked['law']}): {error}") from None


def form_of(spec: Mapping[str, Any]) -> str:
    """The key in `FORMS` of the form that a spec with a known law uses."""
    by_logs = spec["law"] == "lognormal" and any(str(key).startswith("log") for key in spec)
    return "lognormal-logs" if by_logs else str(spec["law"])


def checked_spec(name: str, spec: Mapping[str, Any]) -> dict[str, Any]:
    """A copy with the keys checked and in their usual order, and with floats for numbers."""
    label = f"Input {checks.shown(name)}"
    checks.table(label, spec, '{ law = "normal", mean = 0, sd = 1 }')
    if "law" not in spec:
        known = {key for form in FORMS.values() for key in form.parameters}
        checks.keys(label, spec, ["law"], [*sorted(known), *BOUNDS])
    law = spec["law"].replace("-", "") if isinstance(spec["law"], str) else spec["law"]
    law = checks.choice(f"{label}: the law", law, LAWS)
    form, label = FORMS[form_of({**spec, "law": law})], f"{label} ({law})"
    if "log_mean" in form.required and ("mean" in spec or "sd" in spec):
        raise InputError(f"{label}: give either mean and sd, or log_mean and log_sd, not some of each.")
    if law in ("uniform", "loguniform", "triangular") and "min" in spec and "low" not in spec:
        raise InputError(f"{label}: its ends are called low and high. min and max only truncate a law.")
    checks.keys(label, spec, ["law", *form.required], [*form.optional, *BOUNDS])
    checked: dict[str, Any] = {"law": law}
    for key in (key for key in (*form.parameters, *BOUNDS) if key in spec):
        if key in LISTS:
            entries = checks.listed(f"{label}: {key}", spec[key], "[0.25, 0.75]")
            checked[key] = tuple(checks.number(f"{label}: each of its {key}", entry) for entry in entries)
        else:
            checked[key] = checks.number(f"{label}: {key}", spec[key])
    return checked


def describe_law(spec: Mapping[str, Any]) -> str:
    """A checked spec in words, such as "normal (mean 30, sd 7), cut to [15, 55]"."""
    written = {
        key: " ".join(map(checks.shown, value)) if key in LISTS else checks.shown(value)
        for key, value in spec.items()
    }
    listed = ", ".join(f"{key} {value}" for key, value in written.items() if key not in ("law", *BOUNDS))
    is_cut = any(bound in spec for bound in BOUNDS)
    cut = f", cut to [{written.get('min', '−∞')}, {written.get('max', '∞')}]" if is_cut else ""
    return f"{spec['law']} ({listed}){cut}"


@lru_cache(maxsize=256)
def _marginal(form_key: str, given: tuple[tuple[str, Any], ...]) -> Marginal:
    form, parameters = FORMS[form_key], dict(given)
    low, high = parameters.pop("min", -inf), parameters.pop("max", inf)
    for key, value in parameters.items():
        if key in (*_ALWAYS_POSITIVE, *form.positive) and value <= 0:
            mend = ' For a fixed value, choose the law "constant".' * (key == "sd" and value == 0)
            raise InputError(f"{key} must be positive, not {value:.15g}.{mend}")
        if key in _SHAPES and not _SHAPE_RANGE[0] <= value <= _SHAPE_RANGE[1]:
            raise InputError(f"{key} must be from 0.01 to a million, not {value:.15g}.")
    if "high" in form.required:
        _require_below("low", parameters["low"], "high", parameters["high"])
    _require_below("min", low, "max", high)
    with np.errstate(all="ignore"):
        law = form.make(**parameters)
        return _cut_atoms(law, low, high) if isinstance(law, Discrete) else _cut(law, low, high)


def _require_below(low_key: str, low: float, high_key: str, high: float) -> None:
    if not low < high:
        raise InputError(f"{low_key} = {low:.15g} must be below {high_key} = {high:.15g}.")


def _cut_atoms(law: Discrete, low: float, high: float) -> Marginal:
    kept = (low <= law.atoms) & (law.atoms <= high)
    if not kept.any():
        raise InputError("none of its values lies from min to max.")
    return Discrete(law.atoms[kept], law.probabilities[kept])


def _cut(law: Any, low: float, high: float) -> Marginal:
    start, stop = law.support()
    if low > start or high < stop:
        low, high = max(low, start), min(high, stop)
        cut = Truncated(law, low, high)
        if not cut.mass > 1e-250:
            raise InputError("it has no probability from min to max. Move them to where its values are.")
        law = stats.uniform(low, high - low) if law.dist.name == "uniform" else cut
    lowest, highest = law.ppf(np.array([_FAR_TAIL, 1 - _FAR_TAIL]))
    # The square of the spread must be a float too.
    if not (highest - lowest == 0 or 1e-150 < highest - lowest < 1e150):
        raise InputError(
            "these parameters give values beyond a computer's range. Check them, or change units."
        )
    if not lowest < highest:
        raise InputError('its spread is lost to rounding. Widen it, or choose the law "constant".')
    return Continuous(law)
