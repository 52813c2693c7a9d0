"""One input's law, as a map from a standard normal score to a value.

Scores keep both tails at full precision, where a probability near 1 would round.
"""

from collections.abc import Callable
from functools import cached_property
from numbers import Real
from threading import Lock
from typing import Any

import numpy as np
from cachetools import cached
from scipy import stats
from scipy.special import log_ndtr, ndtr, ndtri

from ..arrays import Array
from ..errors import InputError
from .tabulated import Tabulated

_TABLE_REACH = 6.5
_MAX_ATOMS = 100_000
_NEGLIGIBLE_TAIL = 1e-15
# A value is rare if it has under this chance, and is one of few or lies past a steep fall in the chances.
_RARE_CHANCE, _RAREST, _FEW_ATOMS, _CLIFF = 0.02, 1e-12, 6, 30
_MOMENT_SCORES = np.linspace(-8, 8, 641)
_STEP_SCORES = np.linspace(-6.5, 6.5, 4097)
_SCIPY_METHODS = (("ppf", "isf", "support", "mean", "std"), ("icdf", "iccdf", "support", "pdf"))
_FAMILIES = {"norm": "normal", "uniform": "uniform", "expon": "exponential"}


class Marginal:
    """A law. ``family`` is "normal", "uniform" or "exponential" where a closed form may use that."""

    family: str | None = None

    def values(self, scores: Array) -> Array:
        raise NotImplementedError


class Continuous(Marginal):
    def __init__(self, law: Any) -> None:
        self.law = law
        is_frozen = hasattr(law, "ppf")
        self._lower: Callable[[Array], Array] = law.ppf if is_frozen else law.icdf
        self._upper: Callable[[Array], Array] = law.isf if is_frozen else law.iccdf
        self._support = law.support()
        if is_frozen:
            self.family = _FAMILIES.get(getattr(getattr(law, "dist", None), "name", ""))
        elif isinstance(law, stats.Normal | stats.Uniform):
            self.family = "normal" if isinstance(law, stats.Normal) else "uniform"

    @cached_property
    def mean(self) -> float:
        return float(self.law.mean())

    @cached_property
    def sd(self) -> float:
        return float(self.law.std() if hasattr(self.law, "std") else self.law.standard_deviation())

    def values(self, scores: Array) -> Array:
        if self.family == "normal":
            return self.mean + self.sd * scores
        values = self._table(scores)
        return np.asarray(values.clip(*self._support, out=values))

    @cached_property
    def _table(self) -> Tabulated:
        # SciPy's quantile functions take up to microseconds a point.
        return Tabulated(self.quantiles, -_TABLE_REACH, _TABLE_REACH)

    def quantiles(self, scores: Array) -> Array:
        tail, is_low = ndtr(-np.abs(scores)), scores < 0
        low, high = self._support
        # A call to SciPy costs more than all the points of a small analysis.
        if self.family == "uniform":
            return np.asarray(np.where(is_low, low + (high - low) * tail, high - (high - low) * tail))
        if self.family == "exponential":
            return np.asarray(low - self.sd * log_ndtr(-scores))
        values: Array = np.empty_like(tail)
        with np.errstate(all="ignore"):
            for is_on_side, quantile in ((is_low, self._lower), (~is_low, self._upper)):
                if is_on_side.any():
                    values[is_on_side] = quantile(tail[is_on_side])
            # Some families invert 1 − p, which rounds to 1 far out in the tail.
            lost = ~np.isfinite(values) & ~is_low
            if lost.any():
                values[lost] = self._upper(np.maximum(tail[lost], _NEGLIGIBLE_TAIL))
        return values


_making_a_class = Lock()


# Making a class takes SciPy a tenth of a second, so each is kept.
@cached({}, key=lambda family: family.name)
def _variable_of(family: Any) -> Any:
    # SciPy parses its own source here, which Python 3.11 can fail to do in two threads at once.
    with _making_a_class:
        return stats.make_distribution(family)


class Cut(Continuous):
    """The part of a frozen SciPy distribution between two bounds."""

    def __init__(self, whole: Any, low: float, high: float) -> None:
        self.whole, shapes = whole, parameters_of(whole)
        scale, loc = shapes.pop("scale", 1), shapes.pop("loc", 0)
        super().__init__(stats.truncate(_variable_of(whole.dist)(**shapes) * scale + loc, low, high))
        # SciPy counts each tail from the whole law's end, which for a cut far out rounds to 1 on one side.
        if whole.cdf(low) > 0.5:
            self._lower = lambda chance: self.law.iccdf(1 - chance)
        elif whole.sf(high) > 0.5:
            self._upper = lambda chance: self.law.icdf(1 - chance)
        # SciPy integrates the density, which fails for a narrow law far from 0. Its quantiles do not.
        values, weights = self.quantiles(_MOMENT_SCORES), stats.norm.pdf(_MOMENT_SCORES)
        self.mean = float(np.average(values, weights=weights))
        self.sd = float(np.sqrt(np.average((values - self.mean) ** 2, weights=weights)))


class Discrete(Marginal):
    """Atoms with their probabilities. A constant has one atom."""

    def __init__(self, atoms: Array, probabilities: Array) -> None:
        possible = probabilities > 0
        self.atoms = np.asarray(atoms, dtype=float)[possible]
        self.probabilities = probabilities[possible] / probabilities.sum()
        below = np.cumsum(self.probabilities)[:-1]
        above = np.cumsum(self.probabilities[::-1])[-2::-1]
        self._cuts = np.concatenate([[-np.inf], np.where(below < 0.5, ndtri(below), -ndtri(above)), [np.inf]])

    def values(self, scores: Array) -> Array:
        return np.asarray(self.atoms[np.searchsorted(self._cuts[1:-1], scores)])

    @property
    def scores(self) -> Array:
        """For each atom, a score that gives it."""
        lows, highs = self._cuts[:-1], self._cuts[1:]
        lows, highs = (
            np.maximum(lows, np.minimum(highs, 0) - 0.5),
            np.minimum(highs, np.maximum(lows, 0) + 0.5),
        )
        return np.asarray((lows + highs) / 2)

    @cached_property
    def rare(self) -> Array:
        """The places of its rare values: unlikely cases such as a failure, but not the end of a tail."""
        order = np.argsort(-self.probabilities, kind="stable")
        chances = self.probabilities[order]
        is_unlikely = chances < _RARE_CHANCE
        is_past_cliff = np.cumsum(np.append(False, chances[:-1] > _CLIFF * chances[1:]) & is_unlikely) > 0
        is_rare = is_unlikely & (is_past_cliff | (len(chances) <= _FEW_ATOMS)) & (chances > _RAREST)
        return np.asarray(order[is_rare][:_FEW_ATOMS] if not is_unlikely[0] else order[:0])

    def cell(self, scores: Array) -> Array:
        """The lowest and the highest score that give the same value as these, (2, n)."""
        atom = np.searchsorted(self._cuts[1:-1], scores)
        return np.asarray(self._cuts[[atom, atom + 1]])


class WithZeros(Discrete):
    """A mass at 0, and above it a continuous law in steps too fine to matter.

    In a copula, knowing a 0 tells only that the score is low, which `Block` handles for discrete laws.
    """

    def __init__(self, positive: Marginal, zero: float) -> None:
        step = _STEP_SCORES[1] - _STEP_SCORES[0]
        chances = (1 - zero) * step * stats.norm.pdf(_STEP_SCORES)
        atoms, which = np.unique(np.append(0, positive.values(_STEP_SCORES)), return_inverse=True)
        super().__init__(atoms, np.bincount(which, np.append(zero, chances)))
        self.rare = self.rare[self.atoms[self.rare] == 0]  # The fine steps are no cases of their own.


def is_constant(marginal: Marginal) -> bool:
    return isinstance(marginal, Discrete) and len(marginal.atoms) == 1


def as_marginal(name: str, law: Any) -> Marginal:
    """Check and wrap a number, a frozen SciPy distribution or a SciPy random variable."""
    if isinstance(law, Marginal):
        return law
    if isinstance(law, Real):
        if not np.isfinite(float(law)):
            raise InputError(f"The constant input {name!r} must be finite, not {law}.")
        return Discrete(np.array([float(law)]), np.ones(1))
    if not any(all(hasattr(law, method) for method in methods) for methods in _SCIPY_METHODS):
        raise InputError(
            f"Input {name!r} must be a number or a SciPy distribution such as stats.norm(0, 1), "
            f"not a {type(law).__name__}. For another library's law, state SciPy's with the same parameters."
        )
    if getattr(law, "numargs", 0):
        raise InputError(f"Input {name!r} needs values for its parameters: {law.shapes}.")
    with np.errstate(all="ignore"):
        median = law.ppf(0.5) if hasattr(law, "ppf") else law.icdf(0.5)
    if np.ndim(median):
        raise InputError(f"Input {name!r} has arrays as parameters. Give each input its own distribution.")
    if not np.isfinite(median):
        raise InputError(f"Input {name!r} has {_faulty_parameters(law)}.")
    return _discrete(name, law) if _has_atoms(law, median) else Continuous(law)


def _has_atoms(law: Any, median: float) -> bool:
    if hasattr(law, "ppf"):
        return hasattr(law, "pmf")
    # SciPy's random variables all have a pmf. A discrete one has an infinite density at its atoms only.
    return bool(np.isinf(law.pdf(median)) and median % 1 == 0 and law.pdf(median + 1e-9) == 0)


def _discrete(name: str, law: Any) -> Discrete:
    family = getattr(law, "dist", law)
    if hasattr(family, "xk"):
        return Discrete(family.xk + (law.support()[0] - family.xk[0]), np.asarray(family.pk))
    is_frozen = hasattr(law, "ppf")
    median, beyond = (law.ppf(0.5), law.sf) if is_frozen else (law.icdf(0.5), law.ccdf)
    reach = 8
    while max(law.cdf(median - reach), beyond(median + reach)) > _NEGLIGIBLE_TAIL:
        reach *= 2
        if reach > _MAX_ATOMS:
            raise InputError(
                f"Input {name!r} takes more than {_MAX_ATOMS:,} values. Use a continuous distribution for it."
            )
    atoms = median + np.arange(-reach, reach + 1)
    probabilities = law.pmf(atoms)
    if probabilities.sum() < 1 - 1e-9:  # With a fractional loc, SciPy's pmf loses atoms to rounding.
        probabilities = law.sf(atoms - 0.5) - law.sf(atoms + 0.5)
    return Discrete(atoms, np.where(probabilities > _NEGLIGIBLE_TAIL**2, probabilities, 0.0))


def parameters_of(frozen: Any) -> dict[str, Any]:
    """A frozen SciPy distribution's arguments by name."""
    shapes = (frozen.dist.shapes or "").replace(",", " ").split()
    return {**dict(zip([*shapes, "loc", "scale"], frozen.args, strict=False)), **frozen.kwds}


def _faulty_parameters(law: Any) -> str:
    if not hasattr(law, "dist"):
        needs = {stats.Normal: "sigma must be positive", stats.Uniform: "a must be below b"}
        need = next((text for kind, text in needs.items() if isinstance(law, kind)), "check their ranges")
        return f"impossible parameters for {type(law).__name__}: {need}"
    given = parameters_of(law)
    if not given.get("scale", 1) > 0:
        meaning = {"norm": " (the standard deviation)", "uniform": " (the width)"}.get(law.dist.name, "")
        return f"scale{meaning} = {given['scale']}, which must be positive"
    listed = ", ".join(f"{key} = {value}" for key, value in given.items())
    return f"parameters that {law.dist.name} does not allow: {listed}"
