"""E[p | x_u] for a Hermite polynomial p and every subset u, with no sampling.

Forgetting one input loses one direction q of the coordinates. With a the derivative along q and a† its
adjoint, the conditional mean is then Σ_m (−1)^m a†^m a^m p / m!, and both act sparsely on coefficients.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Players
from ...inputs.correlation import SINGULAR
from .basis import Term


@dataclass(frozen=True)
class Whitened:
    """A block of inputs whose normal scores are ``loadings`` times the coordinates ``axes``."""

    positions: tuple[int, ...]
    axes: range
    loadings: Array


def _ladder(exponents: Array, axes: range) -> list[tuple[Array, Array]]:
    """For each derivative in turn: by axis, where each remaining term comes from, and its factor."""
    rungs = []
    while len(raised := np.flatnonzero(exponents[:, axes[0]])):
        lowered = exponents[raised]
        lowered[:, axes[0]] -= 1
        sources = [raised]
        if others := axes[1:]:
            index = {tuple(term): row for row, term in enumerate(exponents.tolist())}
            steps = np.eye(exponents.shape[1], dtype=int)[others]
            sources += [
                np.array([index[tuple(term)] for term in (lowered + step).tolist()]) for step in steps
            ]
        rungs.append((np.array(sources), np.sqrt(lowered[:, axes].T + 1.0)[:, :, None]))
        exponents = lowered
    return rungs


def _forget(
    coefficients: Array, directions: Array, rungs: list[tuple[Array, Array]], depth: int = 1
) -> Array:
    """Each column of coefficients without its column of ``directions``, by Horner's rule."""
    if not rungs:
        return coefficients
    sources, factors = rungs[0]
    steps = [
        (rows, factor * q) for rows, factor, q in zip(sources, factors, directions, strict=True) if q.any()
    ]
    if not steps:
        return coefficients
    lowered = np.asarray(sum(coefficients[rows] * weight for rows, weight in steps))
    inner = _forget(lowered, directions, rungs[1:], depth + 1) / depth
    result = coefficients.copy()
    for rows, weight in steps:
        result[rows] -= inner * weight
    return result


def _lost_directions(loadings: Array, member: int, known: Array) -> Array:
    """The unit part of a member's row that the other known rows do not span; 0 if they do. (rank, subsets)"""
    if len(loadings) == 1:
        return np.ones((1, len(known)))
    patterns, which = np.unique(known, axis=0, return_inverse=True)
    rows = np.repeat(loadings[None], len(patterns), axis=0)

    def unit(index: int) -> Array:
        length = (rows[:, index] ** 2).sum(axis=1, keepdims=True)
        return np.asarray(rows[:, index] * (length > SINGULAR) / np.sqrt(np.maximum(length, SINGULAR)))

    for other in np.flatnonzero(patterns.any(axis=0)).tolist():
        direction = (unit(other) * patterns[:, other, None])[:, None]
        rows -= (rows * direction).sum(axis=2, keepdims=True) * direction
    return unit(member)[which.ravel()].T


def conditional_means(
    terms: Sequence[Term], coefficients: Array, blocks: Sequence[Whitened], players: Players
) -> Array:
    """Coefficients (terms, 2**players), by bit mask."""
    exponents = np.array(terms)
    ladders = [_ladder(exponents, block.axes) for block in blocks]
    columns = coefficients[:, None]
    known = np.ones((1, sum(map(len, players))), dtype=bool)
    for group in players:
        without, still_known = columns, known.copy()
        for position in group:
            still_known[:, position] = False
            for block, rungs in zip(blocks, ladders, strict=True):
                if position in block.positions:
                    member = block.positions.index(position)
                    directions = _lost_directions(block.loadings, member, still_known[:, block.positions])
                    without = _forget(without, directions, rungs)
        columns, known = np.hstack([without, columns]), np.vstack([still_known, known])
    return columns
