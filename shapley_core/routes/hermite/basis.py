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
def _last_factor(term: Term) -> tuple[int, Term]:
    """The last coordinate that a term uses, and the term without it."""
    axis = max(axis for axis, exponent in enumerate(term) if exponent)
    return axis, shifted(term, axis, -term[axis])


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
        axis, rest = _last_factor(term)
        while len(self._single) <= term[axis]:
            degree = len(self._single)
            raised = self._points * self._single[-1] - sqrt(degree - 1) * self._single[-2]
            self._single.append(raised / sqrt(degree))
        return np.asarray(self(rest) * self._single[term[axis]][axis])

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
