"""The law of one column: the best named law that the values bear out, or else their own distribution."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from ..arrays import Array
from ..errors import InputError
from ..inputs.laws import NAMED_LAWS, ZERO, named_marginal
from ..inputs.marginals import Marginal
from .named import FITTERS, Candidate

#: The keys of `NAMED_LAWS` that hold a column's own distribution, and all that can be fitted.
OWN_DISTRIBUTIONS = ("histogram", "discrete")
FAMILIES = (*FITTERS, *OWN_DISTRIBUTIONS)
_FEW_VALUES, _MOST_STEPS = 12, 64
# Whole numbers that start this low are taken for counts, and stay whole.
_LOWEST_COUNT = 5
# Zeros are a mass of their own from this share of the rows, and any other value from the second.
_MANY_ZEROS, _HEAVY_TIE = 0.03, 0.1
_FEWEST_TO_NAME = 8
# A law whose BIC is this far behind is no fit, even if it passes a test that the best one fails.
_FAR_BEHIND = 6


@dataclass(frozen=True)
class ColumnLaw:
    """``key`` is one of `NAMED_LAWS`."""

    key: str
    parameters: dict[str, Any]

    def marginal(self) -> Marginal:
        return named_marginal(self.key, tuple(self.parameters.items()))

    def spec(self) -> dict[str, Any]:
        """As a study states it."""
        return {"law": NAMED_LAWS[self.key].law, **self.parameters}

    def in_words(self) -> str:
        if self.key in OWN_DISTRIBUTIONS:
            return f"its own distribution ({self.key})"
        listed = ", ".join(f"{name} {value:.6g}" for name, value in self.parameters.items())
        return f"{self.key} ({listed})"


def column_law(values: Array) -> ColumnLaw:
    """Among the laws that pass the Anderson–Darling test, the one with the lowest BIC."""
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) == 1:
        return ColumnLaw("constant", {"value": float(levels[0])})
    is_whole = bool((levels == levels.round()).all()) and levels[0] >= 0
    if len(levels) <= _FEW_VALUES or (is_whole and levels[0] <= _LOWEST_COUNT and counts.mean() >= 2):
        may_be_poisson = is_whole and len(levels) > 3
        return _best(values, ["poisson"] if may_be_poisson else []) or _own_values(values)
    continuous = [key for key in FITTERS if key != "poisson"]
    if _has_mass_at_zero(values):
        return _with_zeros(_best(values[values > 0], continuous), values) or _own_values(values)
    if named := _best(values, list(FITTERS) if is_whole else continuous):
        return named
    return _own_values(values) if counts.max() > _HEAVY_TIE * len(values) else _histogram(values)


def law_of_family(name: str, values: Array, family: str) -> ColumnLaw:
    """The fit of one family, however poor."""
    if family not in FAMILIES:
        raise InputError(f"The law {family!r} cannot be fitted to {name}. Choose from {', '.join(FAMILIES)}.")
    if family == "discrete" or not np.ptp(values):
        return _own_values(values)
    if family == "histogram":
        return _histogram(values)
    has_zeros = family != "poisson" and _has_mass_at_zero(values)
    if (found := _candidate(family, values[values > 0] if has_zeros else values)) is None:
        raise InputError(
            f"The {NAMED_LAWS[family].title} law cannot take the values of {name}, which run from "
            f"{values.min():.6g} to {values.max():.6g}.{' It takes counts.' if family == 'poisson' else ''}"
        )
    law = ColumnLaw(family, found.parameters)
    return (has_zeros and _with_zeros(law, values)) or law


def _has_mass_at_zero(values: Array) -> bool:
    zeros = np.count_nonzero(values == 0)
    return bool(values.min() == 0 and zeros >= max(_MANY_ZEROS * len(values), 2))


def _with_zeros(law: ColumnLaw | None, values: Array) -> ColumnLaw | None:
    return law and ColumnLaw(law.key, law.parameters | {ZERO: round(float(np.mean(values == 0)), 4)})


def _candidate(family: str, values: Array) -> Candidate | None:
    # SciPy raises one of these where a family cannot take the values.
    with np.errstate(all="ignore"), suppress(ValueError, RuntimeError, ArithmeticError):
        return FITTERS[family](values)
    return None


def _best(values: Array, families: list[str]) -> ColumnLaw | None:
    if len(values) < _FEWEST_TO_NAME or not np.ptp(values):
        return None
    candidates = {family: one for family in families if (one := _candidate(family, values))}
    bics = {family: one.bic(values) for family, one in candidates.items()}
    for family in sorted(bics, key=bics.__getitem__):
        if bics[family] > min(bics.values()) + _FAR_BEHIND:
            break
        if _anderson_darling(candidates[family], values) < candidates[family].worst_misfit:
            law = ColumnLaw(family, candidates[family].parameters)
            with suppress(InputError):  # Its parameters may be beyond what a study can state.
                law.marginal()
                return law
    return None


def _anderson_darling(candidate: Candidate, values: Array) -> float:
    """Rounding would fail any continuous law, so each value is spread over its step of rounding."""
    levels = np.unique(values)
    step = np.diff(levels).min() if len(levels) < len(values) else 0.0
    low, high = (candidate.cdf(values + side * step / 2) for side in (-1, 1))
    chances = np.sort(low + (high - low) * np.random.default_rng(0).random(len(values))).clip(
        1e-12, 1 - 1e-12
    )
    weights = 2 * np.arange(len(values)) + 1
    return float(-len(values) - weights @ (np.log(chances) + np.log1p(-chances[::-1])) / len(values))


def _cuts(levels: Array, counts: Array) -> Array:
    """Where to part sorted values into at most `_MOST_STEPS` runs. The most varied is halved first."""

    def spread(start: int, stop: int) -> float:
        return float(counts[start:stop].sum() * (levels[stop - 1] - levels[start]) ** 2)

    spreads = {(0, len(levels)): spread(0, len(levels))}
    while len(spreads) < min(_MOST_STEPS, len(levels)):
        start, stop = widest = max(spreads, key=spreads.__getitem__)
        del spreads[widest]
        middle = int(
            np.searchsorted(levels, (levels[start] + levels[stop - 1]) / 2).clip(start + 1, stop - 1)
        )
        spreads |= {(start, middle): spread(start, middle), (middle, stop): spread(middle, stop)}
    return np.array(sorted(start for start, _ in spreads))


def _own_values(values: Array) -> ColumnLaw:
    """Of too many values, each run of neighbours is stood for by its median."""
    levels, counts = np.unique(values, return_counts=True)
    starts = _cuts(levels, counts)
    sizes = np.add.reduceat(counts, starts)
    medians = np.sort(values)[np.cumsum(sizes) - (sizes + 1) // 2]
    return ColumnLaw("discrete", {"values": tuple(medians.tolist()), "probabilities": _shares(sizes)})


def _histogram(values: Array) -> ColumnLaw:
    levels, counts = np.unique(values, return_counts=True)
    starts = _cuts(levels, counts)
    edges = [levels[0], *(levels[starts[1:] - 1] + levels[starts[1:]]) / 2, levels[-1]]
    decimals = 3 - int(np.floor(np.log10(np.diff(edges).min() or stats.tstd(values))))
    edges = [levels[0], *np.round(edges[1:-1], decimals), levels[-1]]
    shares = _shares(np.add.reduceat(counts, starts))
    return ColumnLaw("histogram", {"edges": tuple(map(float, edges)), "probabilities": shares})


def _shares(counts: Array) -> tuple[float, ...]:
    return tuple((counts / counts.sum()).round(6).tolist())
