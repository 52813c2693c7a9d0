"""The gains of a linear model of normal inputs, each as what is left times the part one input explains."""

from dataclasses import dataclass

import numpy as np

from ... import games
from ...arrays import Array

_NOTHING = 1e-12


@dataclass(frozen=True)
class Term:
    """What one input adds to the subset ``known``.

    ``left`` is Var(βᵀx | x_u) / σ². ``explained`` is Corr²(x_j, βᵀx | x_u), or None where one of the two
    no longer varies.
    """

    known: int
    weight: float
    left: float
    explained: float | None

    @property
    def gain(self) -> float:
        return self.left * (self.explained or 0.0)

    @property
    def is_nothing_left(self) -> bool:
        return self.left < _NOTHING


def chain_correlation(rho: float, size: int = 3) -> Array:
    """Inputs k apart have correlation ρᵏ, which is possible for every ρ."""
    return np.asarray(rho ** np.abs(np.subtract.outer(range(size), range(size))))


def output_covariances(beta: Array, cov: Array) -> Array:
    """c = Σβ, the covariance of each input with βᵀx."""
    return np.asarray(cov @ beta)


def terms_of(beta: Array, cov: Array, player: int) -> list[Term]:
    """One term for each subset without the player, smallest first. βᵀx must vary."""
    weights, variance = games.arrival_weights(len(beta)), beta @ cov @ beta
    terms = []
    for mask in sorted((u for u in range(1 << len(beta)) if not u >> player & 1), key=int.bit_count):
        known = games.members(mask)
        inverse = np.linalg.pinv(cov[np.ix_(known, known)], _NOTHING, hermitian=True)
        given = cov - cov[:, known] @ inverse @ cov[known]
        left, own = max(float(beta @ given @ beta / variance), 0.0), given[player, player]
        is_defined = left >= _NOTHING and own > _NOTHING * cov[player, player]
        explained = float((given[player] @ beta) ** 2 / (own * left * variance)) if is_defined else None
        terms.append(Term(mask, float(weights[len(known)]), left, explained))
    return terms
