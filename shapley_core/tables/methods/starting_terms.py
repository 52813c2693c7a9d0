"""The curves that the flexible method can draw on, and the terms that it uses without being shown a need."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from scipy.special import ndtri

from ...arrays import Array
from ..columns import Column
from ..sample import Sample
from .terms import Curves, Term, Terms

_KNOTS = 512
_WAVES = 20
_ROWS_A_TERM = 12
_MOST_TERMS = 200
_MOST_CATEGORIES = 400
_CATEGORIES_IN_PRODUCTS = 12
_ROWS_A_CATEGORY = 3


@dataclass(frozen=True)
class Basis:
    """One column's curves by use: ``trend`` is always fitted, ``waves`` as far as the rows allow.

    ``leads`` stand for the column in interactions, and the search may try anything in ``offered``.
    """

    curves: Curves
    trend: list[int]
    waves: list[int]
    leads: list[int]
    offered: list[int]


def starting_terms(sample: Sample) -> tuple[Terms, list[Basis], list[str]]:
    """The terms, each column's basis of curves, and warnings about categories that had to be pooled."""
    bases, warnings = [], []
    for column, room in zip(sample.columns, _room_for_categories(sample), strict=True):
        basis = (
            _categories(column, sample.weights, room) if column.is_text else _shapes(column, sample.weights)
        )
        bases.append(basis)
        if column.is_text and (pooled := len(basis.curves.mass) - len(basis.trend)) > 1:
            covered = np.sort(basis.curves.mass)[:pooled].sum()
            warnings.append(
                f"The {pooled:,} rarest categories of {column.name} ({covered:.0%} of the rows) count as "
                "one, so its share may be too low."
            )
    terms = Terms(sample, [basis.curves for basis in bases])
    terms.terms += [((index, curve),) for index, basis in enumerate(bases) for curve in basis.trend]
    spare = min(sample.effective_rows / _ROWS_A_TERM - len(terms) / 3, _MOST_TERMS)
    for tier in _tiers(bases):
        if len(tier) <= spare:
            terms.terms += tier
            spare -= len(tier)
    return terms, bases, warnings


def _tiers(bases: list[Basis]) -> list[list[Term]]:
    """Sets of terms, the likeliest first. Each is taken whole or not at all, to favour no column."""

    def waves(start: int, stop: int) -> list[Term]:
        return [((index, curve),) for index, basis in enumerate(bases) for curve in basis.waves[start:stop]]

    def pairs(first: list[list[int]], second: list[list[int]]) -> list[Term]:
        return [
            ((left, one), (right, other))
            for left, right in combinations(range(len(bases)), 2)
            for one, other in product(first[left], second[right])
        ]

    leads, bends = [basis.leads for basis in bases], [basis.waves[1:2] for basis in bases]
    mixed = pairs(leads, bends) + pairs(bends, leads)
    return [
        waves(1, 2),
        waves(0, 1),
        waves(2, 3),
        pairs(leads, leads),
        waves(3, 6),
        mixed,
        pairs(bends, bends),
    ]


def _room_for_categories(sample: Sample) -> list[int]:
    """How many categories of each column get a term. The columns with few are served first."""
    wanted = [
        int((np.bincount(column.codes()) >= _ROWS_A_CATEGORY).sum()) if column.is_text else 0
        for column in sample.columns
    ]
    room, granted = min(len(sample) // 3, _MOST_CATEGORIES), [0] * len(wanted)
    for served, index in enumerate(np.argsort(wanted, kind="stable")):
        granted[index] = min(wanted[index], room // (len(wanted) - served))
        room -= granted[index]
    return granted


def _categories(column: Column, weights: Array, room: int) -> Basis:
    curves = Curves(column.values, weights)
    commonest = np.argsort(-np.bincount(column.codes()), kind="stable")[:room]
    levels = len(curves.mass)
    offered = [curves.add_category(knot, multiplicity=levels - 1) for knot in commonest]
    trend = offered[: levels - 1]
    return Basis(curves, trend, [], trend if levels <= 4 else [], offered[:_CATEGORIES_IN_PRODUCTS])


def _shapes(column: Column, weights: Array) -> Basis:
    knots = np.unique(column.values)
    if len(knots) > _KNOTS:
        knots = np.unique(np.sort(column.values)[np.linspace(0, len(weights) - 1, _KNOTS + 1).astype(int)])
    curves = Curves(np.interp(column.values, knots, np.arange(len(knots))), weights)
    if len(knots) == 1:
        return Basis(curves, [], [], [], [])
    line = curves.add(knots - knots[0])
    if len(knots) == 2:
        return Basis(curves, [line], [], [line], [line])
    orders = np.arange(1, min(_WAVES + 1, len(knots)))
    waves = [curves.add(wave, 2.0 * order) for order, wave in zip(orders, curves.waves(orders), strict=True)]
    standard = curves.heights[line]
    lead = line
    # Products of a heavy-tailed column would rest on a few rows, so its normal scores stand in.
    if curves.mass @ standard**4 > 6:
        lead = curves.add(ndtri(np.clip(curves.ranks(), 1e-6, 1 - 1e-6)))
    score = curves.heights[lead]
    curves.add(score**2 - score * (curves.mass @ score**3), multiplicity=3.0)
    if len(knots) > 3:
        curves.add(score**3 - score * (curves.mass @ score**4), multiplicity=6.0)
        curves.add((np.cumsum(curves.mass) > 0.5 + 1e-9).astype(float), multiplicity=6.0)
    return Basis(curves, [line], waves[: len(knots) - 2], [lead], list(range(len(curves.heights))))
