"""Which columns depend on each other, and by which copula. pyvinecopulib fits the pairs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import ndtr, ndtri

from ..arrays import Array, Progress
from ..inputs.copula import Copula
from ..inputs.families import FAMILIES, copula_with_rhos
from ..inputs.nearest import nearest_correlation

#: FGM is too weak to be told from the Gaussian or Frank copula.
COPULAS = ("gaussian", "student", "clayton", "gumbel", "frank")
# The chance that independent columns are joined somewhere.
_FALSE_ALARM = 0.05
_DEGREES_OF_FREEDOM = (3.0, 5.0, 10.0)
# Another family must beat the Gaussian's BIC by this much.
_FOR_THE_GAUSSIAN = 2.0
# Ties are those of rounding unless one value has this share of the rows.
_HEAVY_TIE = 0.05
_STRONGEST_TAU = 0.95
_DECIMALS = 4


@dataclass(frozen=True)
class FittedBlock:
    """``taus`` has Kendall's τ of the copula for each pair. Ties make that of the values smaller."""

    family: str
    names: tuple[str, ...]
    taus: Array
    df: float | None = None

    def copula(self) -> Copula:
        return copula_with_rhos(self.family, np.sin(np.pi / 2 * self.taus), self.df)

    def in_words(self) -> str:
        freedom = f" with {self.df:g} degrees of freedom" if self.df else ""
        return f"{FAMILIES[self.family].title} copula{freedom} on {', '.join(self.names)}"


def rank_cells(values: Array) -> Array:
    """For each value, the share of the rows that lie below it, and that of those not above it: (2, n)."""
    ends = np.array([stats.rankdata(values, "min") - 0.5, stats.rankdata(values, "max") + 0.5])
    return np.asarray(ends / (len(values) + 1))


def normal_scores(values: Array) -> Array:
    """Tied values get the mean score of the ranks that they share."""
    low, high = ndtri(rank_cells(values))
    return np.asarray((stats.norm.pdf(low) - stats.norm.pdf(high)) / (ndtr(high) - ndtr(low)))


def dependent_sets(columns: Mapping[str, Array]) -> list[tuple[str, ...]]:
    """The two most surely dependent sets are joined, for as long as that is significant."""
    names, scores = list(columns), np.array([normal_scores(values) for values in columns.values()])
    corr, sets = np.corrcoef(scores), [[at] for at in range(len(names))]
    while len(sets) > 1:
        pairs = list(combinations(sets, 2))
        chances = [_chance_if_independent(corr, one, other, scores.shape[1]) for one, other in pairs]
        if min(chances) * len(pairs) > _FALSE_ALARM:
            break
        one, other = pairs[int(np.argmin(chances))]
        sets = [rest for rest in sets if rest not in (one, other)] + [sorted(one + other)]
    return [tuple(names[at] for at in inside) for inside in sorted(sets) if len(inside) > 1]


def _chance_if_independent(corr: Array, one: list[int], other: list[int], rows: int) -> float:
    """The p-value of the strongest pair, or of all pairs together (Wilks's test), whichever is smaller."""
    pairs = len(one) * len(other)
    strongest = min(np.abs(corr[np.ix_(one, other)]).max(), 1 - 1e-12)
    by_one = pairs * 2 * ndtr(-np.arctanh(strongest) * np.sqrt(rows - 3))
    if pairs == 1:
        return float(by_one)
    steadied = corr + 1e-9 * np.eye(len(corr))  # A column may repeat another.
    first, second, both = (np.linalg.slogdet(steadied[np.ix_(at, at)])[1] for at in (one, other, one + other))
    by_all = stats.chi2.sf((rows - (len(one) + len(other) + 3) / 2) * (first + second - both), pairs)
    return 2 * float(min(by_one, by_all))


class _Pair:
    """Two columns as pyvinecopulib takes them. If ``is_flipped``, the second is upside down."""

    def __init__(self, first: Array, second: Array, *, is_flipped: bool = False) -> None:
        cells = [rank_cells(first), rank_cells(-second if is_flipped else second)]
        self.types = ["d" if np.ptp(cell, axis=0).max() > _HEAVY_TIE else "c" for cell in cells]
        cells = [
            cell if kind == "d" else cell.mean(axis=0)[None]
            for cell, kind in zip(cells, self.types, strict=True)
        ]
        ends = (-1, 0) if "d" in self.types else (0,)
        self.data = np.asfortranarray(np.column_stack([cell[end] for end in ends for cell in cells]))

    def _copula(self, family: str, *parameters: float) -> Any:
        import pyvinecopulib  # It takes a second, which only a fit should cost.

        copula = pyvinecopulib.Bicop.from_family(
            getattr(pyvinecopulib.families, family), var_types=self.types
        )
        if parameters:
            lowest, highest = copula.parameters_lower_bounds, copula.parameters_upper_bounds
            copula.parameters = np.clip(np.reshape(parameters, (-1, 1)), lowest, highest)
        return copula

    def tau(self, family: str) -> float:
        """By maximum likelihood. Student's is that of the ranks, unless ties shrink that."""
        by_ranks = float(stats.kendalltau(*self.data.T[:2]).statistic)
        if abs(by_ranks) > 1 - 1e-12 or (family == "student" and "d" not in self.types):
            return by_ranks
        copula = self._copula("gaussian" if family == "student" else family)
        copula.fit(self.data)
        return float(copula.tau)

    def likelihood(self, family: str, tau: float, df: float | None) -> float:
        if abs(tau) == 1:  # Perfect dependence is the same in every family.
            return 0.0
        parameter = FAMILIES[family].parameter_of(float(np.clip(tau, -0.99, 0.99)))
        return float(self._copula(family, parameter, *([df] if df else [])).loglik(self.data))


def fitted_block(
    columns: Mapping[str, Array], families: tuple[str, ...], progress: Progress
) -> FittedBlock | None:
    """The family with the lowest BIC. None if none of them can give this dependence."""
    best, lowest = None, np.inf
    for done, family in enumerate(families):
        progress(done / len(families))
        for block, likelihood in _fits(columns, family):
            size, rows = len(columns), len(next(iter(columns.values())))
            # The pairs' likelihoods count each column several times over. They also tell too little of
            # whether all pairs are alike, so a family earns nothing by having one θ for them.
            bic = bool(block.df) * np.log(rows) - 2 * likelihood * 2 / size
            bic -= _FOR_THE_GAUSSIAN * (family == "gaussian")
            if bic < lowest:
                best, lowest = block, bic
    return best


def _fits(columns: Mapping[str, Array], family: str) -> Iterator[tuple[FittedBlock, float]]:
    """Each way in which the family may join the columns, with the sum of the pairs' log-likelihoods."""
    names, kind = tuple(columns), FAMILIES[family]
    upper = np.triu_indices(len(names), 1)
    pairs = [_Pair(*two) for two in combinations(columns.values(), 2)]
    if kind.is_elliptical:
        taus = np.eye(len(names))
        taus[upper] = taus.T[upper] = [pair.tau(family) for pair in pairs]
        taus = _possible(taus)
        for df in _DEGREES_OF_FREEDOM if kind.has_df else (None,):
            likelihood = sum(
                pair.likelihood(family, tau, df) for pair, tau in zip(pairs, taus[upper], strict=True)
            )
            yield FittedBlock(family, names, taus, df), likelihood
        return
    is_negative = min(pair.tau("student") for pair in pairs) < 0
    if is_negative and len(names) > 2:
        return
    sign = -1 if is_negative and kind.reflects else 1
    # Reflection turns the second input over, so the two orders give different copulas.
    for order in (names, names[::-1]) if sign < 0 else (names,):
        if sign < 0:
            pairs = [_Pair(*(columns[name] for name in order), is_flipped=True)]
        tau = round(float(np.mean([pair.tau(family) for pair in pairs])), _DECIMALS)
        if 0 < abs(tau) < _STRONGEST_TAU:
            block = FittedBlock(family, order, np.where(np.eye(len(names)), 1, sign * tau))
            yield block, sum(pair.likelihood(family, tau, None) for pair in pairs)


def _possible(taus: Array) -> Array:
    """Pairs that were fitted one by one may be impossible together. Rounding must not make them so again."""
    nearest = nearest_correlation(np.sin(np.pi / 2 * taus))
    for shrinkage in (0, *np.geomspace(1e-5, 1, 21)):
        taus = (2 / np.pi * np.arcsin((1 - shrinkage) * nearest)).round(_DECIMALS)
        np.fill_diagonal(taus, 1)
        if np.linalg.eigvalsh(np.sin(np.pi / 2 * taus))[0] > -1e-12:
            break
    return taus
