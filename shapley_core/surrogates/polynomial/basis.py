"""Orthonormal Hermite polynomials in independent normal coordinates, which come in blocks.

A term is a tuple of exponents. A shell holds every term with given total degrees in each block, so a
rotation inside a block maps it onto itself.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations_with_replacement, product
from math import comb, prod, sqrt
from typing import TypeAlias

import numpy as np

from ...arrays import Array

Term: TypeAlias = tuple[int, ...]
Shell: TypeAlias = tuple[int, ...]
Ranks: TypeAlias = tuple[int, ...]

_ROWS_AT_ONCE = 32


@lru_cache(maxsize=16_384)
def shell_size(shell: Shell, ranks: Ranks) -> int:
    return prod(comb(degree + rank - 1, degree) for degree, rank in zip(shell, ranks, strict=True))


@lru_cache(maxsize=256)
def _exponents(degree: int, rank: int) -> tuple[Term, ...]:
    picks = combinations_with_replacement(range(rank), degree)
    return tuple(tuple(pick.count(axis) for axis in range(rank)) for pick in picks)


@lru_cache(maxsize=4096)
def shell_terms(shell: Shell, ranks: Ranks) -> tuple[Term, ...]:
    return tuple(tuple(chain(*parts)) for parts in product(*map(_exponents, shell, ranks)))


def shifted(index: tuple[int, ...], axis: int, step: int) -> tuple[int, ...]:
    return (*index[:axis], index[axis] + step, *index[axis + 1 :])


def shells_below(shell: Shell) -> Iterator[Shell]:
    """Every shell of no greater degree in any block, lowest first, ending with the shell itself."""
    return product(*(range(degree + 1) for degree in shell))


@lru_cache(maxsize=16_384)
def _last_factor(term: Term) -> tuple[Term, tuple[int, int]]:
    """The term without the last coordinate that it uses, and that coordinate with its exponent."""
    axis = max(axis for axis, exponent in enumerate(term) if exponent)
    return shifted(term, axis, -term[axis]), (axis, term[axis])


class Rows:
    """Terms evaluated at fixed points (coordinates, n), each times the point's ``scale``."""

    def __init__(self, points: Array, scale: Array) -> None:
        self._points, self._scale = points, scale
        self._single = [np.ones_like(points), points]
        self._kept: dict[Term, Array] = {(0,) * len(points): scale}

    def __call__(self, term: Term) -> Array:
        """One product, if the term without its last coordinate has been kept."""
        if term in self._kept:
            return self._kept[term]
        rest, factor = _last_factor(term)
        return np.asarray(self(rest) * self._factor(*factor))

    def _factor(self, axis: int, exponent: int) -> Array:
        while (degree := len(self._single)) <= exponent:
            raised = self._points * self._single[-1] - sqrt(degree - 1) * self._single[-2]
            self._single.append(raised / sqrt(degree))
        return np.asarray(self._single[exponent][axis])

    def sums(self, terms: Sequence[Term], weights: Array) -> tuple[Array, Array]:
        """For each term, Σ row × weights and the Σ of its square.

        Many terms differ only in their last factor, so two matrix products give them all.
        """
        rests: dict[Term, int] = {}
        factors: dict[tuple[int, int], int] = {}
        at = [
            (rests.setdefault(rest, len(rests)), factors.setdefault(factor, len(factors)))
            for rest, factor in map(_last_factor, terms)
        ]
        right = np.array([self._factor(*factor) for factor in factors]) * weights
        found, squares, listed = np.empty((2, len(rests), len(factors))), right**2, list(rests)
        for start in range(0, len(rests), _ROWS_AT_ONCE):
            left = np.array([self(rest) for rest in listed[start : start + _ROWS_AT_ONCE]])
            found[:, start : start + len(left)] = left @ right.T, left**2 @ squares.T
        rows, columns = np.array(at).T
        return found[0, rows, columns], found[1, rows, columns]

    def keep(self, terms: Sequence[Term], out: Array) -> Array:
        """Write the terms' rows into ``out``, and build later terms on them."""
        for term, row in zip(terms, out, strict=True):
            row[:] = self(term)
            self._kept[term] = row
        return out


def rows_by_piece(terms: Sequence[Term], points: Array) -> Iterator[tuple[slice, Array]]:
    """The terms at the points, a piece at a time so that the rows stay small."""
    for start in range(0, points.shape[1], 4096):
        piece = points[:, start : start + 4096]
        rows = Rows(piece, np.ones(piece.shape[1])).keep(terms, np.empty((len(terms), piece.shape[1])))
        yield slice(start, start + 4096), rows
