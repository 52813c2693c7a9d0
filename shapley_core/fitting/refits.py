"""Laws that other rows might have given: a parametric bootstrap, from the law and the number of rows."""

from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from scipy.linalg import expm

from ..arrays import Array, Progress
from ..inputs.blocks import Block
from ..inputs.copula import Copula
from ..inputs.elliptical import GaussianCopula
from ..inputs.families import FAMILIES, copula_with_rhos, family_of
from ..inputs.fit import Fit
from ..inputs.joint import Inputs, blocks_of, marginals_of
from ..inputs.marginals import Discrete, is_constant
from ..inputs.nearest import nearest_correlation
from .columns import column_law
from .copulas import normal_scores

_REFITS, _UNSEEN_REFITS = 32, 16
#: An answer is found under at most this many laws, with the two that the others are compared to.
LAWS = _REFITS + _UNSEEN_REFITS + 2
# More rows are not drawn. Their errors are those of this many, scaled down.
_MOST_DRAWN = 1000
# Enough to stand for the law itself.
_MANY = 2**15
_NEARLY_PERFECT = 1 - 1e-9
# Refits are drawn from the chosen law, which is itself off and may be of the wrong family.
_FOR_CHOICES = 1.25
# A correlation stays unseen out to three standard errors, where an interval reaches two.
_FOR_UNSEEN = 1.5


@dataclass(frozen=True)
class Refits:
    """An answer's change from ``base`` to one of the ``laws``, times ``scale``, is a draw of its error."""

    base: Inputs
    laws: list[Inputs]
    scale: float


@cached(LRUCache(4), key=lambda inputs, fit, progress: inputs, lock=Lock())
def refits_of(inputs: Inputs, fit: Fit, progress: Progress) -> list[Refits]:
    """One set for what was fitted, and one for dependence that was too weak to be seen."""
    rng, rows = np.random.default_rng(0), int(np.clip(fit.rows, len(inputs) + 2, _MOST_DRAWN))
    usual = _observed_correlations(inputs, _scores(inputs, rng.standard_normal((len(inputs), _MANY))))
    laws = []
    for done, (shifts, errors) in enumerate(zip(*_moment_errors(_REFITS, len(inputs), rng), strict=True)):
        progress(done / _REFITS)
        noise = rng.standard_normal((len(inputs), rows))
        noise -= noise.mean(axis=1, keepdims=True)
        noise = np.linalg.solve(np.linalg.cholesky(noise @ noise.T / rows), noise)
        noise = expm(errors / np.sqrt(4 * rows)) @ noise + shifts[:, None] / np.sqrt(rows)
        laws.append(_refitted(inputs, fit, _scores(inputs, noise), usual))
    scale = _FOR_CHOICES * np.sqrt(rows / fit.rows)
    return [Refits(inputs, laws, scale), *_with_unseen_dependence(inputs, fit, rng)]


def _balanced(count: int, size: int, rng: np.random.Generator) -> Array:
    """Standard normal draws (count, size), made as nearly uncorrelated as they can be.

    With so few draws, chance would otherwise leave some intervals a quarter too narrow.
    """
    side = max(count, size)
    return np.asarray(np.linalg.qr(rng.standard_normal((side, side)))[0][:count, :size] * np.sqrt(side))


def _moment_errors(count: int, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """√rows times the errors in the means (count, size) and covariances (count, size, size) of noise."""
    above, right = np.triu_indices(size)
    drawn, errors = _balanced(count, size + len(above), rng), np.zeros((count, size, size))
    errors[:, above, right] = errors[:, right, above] = drawn[:, size:] * np.sqrt(1 + (above == right))
    return drawn[:, :size], errors


def _scores(inputs: Inputs, noise: Array) -> Array:
    scores = np.empty_like(noise)
    for block in blocks_of(inputs):
        scores[list(block.positions)] = block.scores(noise[list(block.positions)])
    return scores


def _observed_correlations(inputs: Inputs, scores: Array) -> tuple[Array, Array]:
    """Those of the normal scores that rows would show, and the factor by which ties have shrunk each."""
    seen = np.array(
        [normal_scores(law.values(row)) for law, row in zip(marginals_of(inputs), scores, strict=True)]
    )
    spreads = np.maximum(seen.std(axis=1), 1e-9)
    is_tied = [isinstance(law, Discrete) for law in marginals_of(inputs)]
    kept = np.where(is_tied, np.maximum(spreads, 0.1), 1)
    return np.atleast_2d(np.cov(seen, bias=True)) / np.outer(spreads, spreads), np.outer(kept, kept)


def _refitted(inputs: Inputs, fit: Fit, scores: Array, usual: tuple[Array, Array]) -> Inputs:
    marginals = {
        name: column_law(law.values(row)).marginal() if name in fit.marginals else law
        for name, law, row in zip(inputs.names, marginals_of(inputs), scores, strict=True)
    }
    observed, (expected, shrinkage) = _observed_correlations(inputs, scores)[0], usual
    errors = (_fisher(observed) - _fisher(expected)) / shrinkage
    copulas = {}
    for block in (block for block in blocks_of(inputs) if block.copula):
        names = tuple(inputs.names[at] for at in block.positions)
        is_fitted = np.isin(names, fit.dependence)
        copulas[names] = _moved(
            block, errors[np.ix_(block.positions, block.positions)] * np.outer(is_fitted, is_fitted)
        )
    return Inputs(marginals, copulas)


def _fisher(corr: Array) -> Array:
    """On this scale a correlation's error is the same whatever its size."""
    return np.asarray(np.arctanh(np.clip(corr, -_NEARLY_PERFECT, _NEARLY_PERFECT)))


def _moved(block: Block, errors: Array) -> Copula:
    assert block.copula is not None
    if not errors.any() or (known := family_of(block.copula, len(errors))) is None:
        return block.copula
    family, rhos, df = known
    return copula_with_rhos(family, _possible(rhos, errors), df)


def _possible(rhos: Array, errors: Array) -> Array:
    """Perfect dependence stays perfect."""
    return nearest_correlation(np.where(np.abs(rhos) == 1, rhos, np.tanh(_fisher(rhos) + errors)))


def _with_unseen_dependence(inputs: Inputs, fit: Fit, rng: np.random.Generator) -> list[Refits]:
    """Blocks that look independent, and pairs that look alike, may differ from that by about 1 / √rows.

    Only a Gaussian copula can show what that does, so it stands in for the others here.
    """
    marginals = marginals_of(inputs)
    rhos, leeway = np.eye(len(inputs)), np.full((len(inputs), len(inputs)), _FOR_UNSEEN)
    for block in blocks_of(inputs):
        inside = np.ix_(block.positions, block.positions)
        leeway[inside] = 0
        if block.copula is not None:
            if (known := family_of(block.copula, len(block.positions))) is None:
                return []
            rhos[inside] = known[1]
            if len(block.positions) > 2 and not FAMILIES[known[0]].is_elliptical:
                leeway[inside] = 1 - np.eye(len(block.positions))
    is_fitted = np.isin(inputs.names, fit.dependence) & ~np.array([is_constant(law) for law in marginals])
    leeway *= np.outer(is_fitted, is_fitted)
    if not leeway.any():
        return []
    # Errors are drawn small, and scaled up, so that they leave the correlations possible.
    rows = max(fit.rows, _MOST_DRAWN)
    values, vectors = np.linalg.eigh(rhos)
    root = (vectors * np.sqrt(values.clip(0))) @ vectors.T

    def law(errors: Array) -> Inputs:
        return Inputs(
            dict(zip(inputs.names, marginals, strict=True)), GaussianCopula(_possible(rhos, errors * leeway))
        )

    noises, (above, right) = np.zeros((_UNSEEN_REFITS, *rhos.shape)), np.nonzero(np.triu(leeway))
    noises[:, above, right] = noises[:, right, above] = _balanced(_UNSEEN_REFITS, len(above), rng)
    laws = [law(root @ noise @ root / np.sqrt(rows)) for noise in noises]
    # A trace of dependence keeps the base's blocks, and so its random numbers, those of the others.
    return [Refits(law(np.full_like(rhos, 1e-9)), laws, np.sqrt(rows / fit.rows))]
