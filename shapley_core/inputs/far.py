"""Draws that go further out than the law does, and meet its rare values often. Weights undo both.

All noise is (d, n), and `joint.points_from_noise` turns it into points.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.special import ndtr, ndtri

from ..arrays import Array
from .blocks import Block
from .joint import Inputs, blocks_of
from .marginals import Discrete

_FAR = 12.0
# A block with more rare values than this is not sent to their pairs.
_MOST_PAIRED = 5
# A second value that the first leaves less of a chance is not forced.
_POSSIBLE = 1e-12
#: One or two members of a block, each with the range of scores that gives one of its rare values.
_Case = Sequence[tuple[int, Array]]


def _cases(block: Block) -> list[_Case]:
    values = [
        (member, law.cell(law.scores[at]))
        for member, law in enumerate(block.marginals)
        if isinstance(law, Discrete)
        for at in law.rare
    ]
    pairs = combinations(values, 2) if len(values) <= _MOST_PAIRED else ()
    return [*([one] for one in values), *(pair for pair in pairs if pair[0][0] != pair[1][0])]


def _rare_blocks(inputs: Inputs) -> tuple[list[Block], float]:
    """And the part of the draws in which each is at a rare value. Two or three then often are together."""
    blocks = [block for block in blocks_of(inputs) if _cases(block)]
    return blocks, 1 / (len(blocks) + 2)


def has_rare_values(inputs: Inputs) -> bool:
    return bool(_rare_blocks(inputs)[0])


def rare_value_rates(inputs: Inputs) -> dict[int, float]:
    """For each input with rare values, how often at least a draw is put at any one of them."""
    blocks, part = _rare_blocks(inputs)
    return {
        b.positions[case[0][0]]: part / len(cases) for b in blocks for cases in [_cases(b)] for case in cases
    }


def far_noise(inputs: Inputs, noise: Array, width: float) -> Array:
    """From standard normal noise. A block with rare values is moved to those, and any other is widened."""
    far, (blocks, part) = width * noise, _rare_blocks(inputs)
    for block in blocks:
        far[list(block.positions)] = _at_rare_values(block, noise[list(block.positions)], part)
    return far


def law_over_design(inputs: Inputs, noise: Array, width: float) -> Array:
    """The weight of each draw of `far_noise`. Its expectation is 1."""
    blocks, part = _rare_blocks(inputs)
    weights = normal_over_wide(np.delete(noise, [at for b in blocks for at in b.positions], axis=0), width)
    for block in blocks:
        scores = block.scores(noise[list(block.positions)])
        forced = [_case_over_law(block, case, scores) for case in _cases(block)]
        weights /= 1 - part + part * np.mean(forced, axis=0)
    return weights


def normal_over_wide(noise: Array, width: float) -> Array:
    """The standard normal density over that of this width."""
    return np.asarray(width ** len(noise) * np.exp(-(noise**2).sum(axis=0) * (1 - width**-2) / 2))


def _at_rare_values(block: Block, noise: Array, part: float) -> Array:
    """The first row decides whether and which, so that an even design stays even."""
    levels, cases, moved = ndtr(noise[0]), _cases(block), noise.copy()
    moved[0] = ndtri(((levels - part) / (1 - part)).clip(1e-15, 1 - 1e-15))
    which, within = np.divmod(levels / part * len(cases), 1)
    for index, case in enumerate(cases):
        if (is_chosen := which == index).any():
            moved[:, is_chosen] = _noise_in(
                block, case, _within(case[0][1], within[is_chosen]), noise[1:, is_chosen]
            )
    return moved


def _noise_in(block: Block, case: _Case, score: Array, others: Array) -> Array:
    """The noise that gives the case's first member this score, and the rest what ``others`` draws then."""
    if block.copula is None:
        return score[None]
    if len(case) == 2:
        cell = _second_cell(block, case, score)
        others[0] = np.where(_chance(cell) > _POSSIBLE, _within(cell, ndtr(others[0])), others[0])
    order, usual = _order(block, case), tuple(range(len(block.positions)))
    drawn = block.copula.complete([], [score, *others], order)
    scores = [drawn[order.index(at)] for at in usual]
    later = [block.copula.noise_of(scores[:at], scores[at], usual) for at in usual[1:]]
    return np.asarray(np.nan_to_num(np.array([scores[0], *later])).clip(-_FAR, _FAR))


def _case_over_law(block: Block, case: _Case, scores: Array) -> Array:
    """The density of the draws that are put in a case, over the law's."""
    is_first, *is_second = ((low < scores[member]) & (scores[member] <= high) for member, (low, high) in case)
    ratios: Array = is_first / _chance(case[0][1])
    if is_second and is_first.any():
        chances = _chance(_second_cell(block, case, scores[case[0][0], is_first]))
        ratios[is_first] *= np.where(chances > _POSSIBLE, is_second[0][is_first] / chances.clip(_POSSIBLE), 1)
    return ratios


def _order(block: Block, case: _Case) -> tuple[int, ...]:
    return tuple(dict.fromkeys([*(member for member, _ in case), *range(len(block.positions))]))


def _second_cell(block: Block, case: _Case, first: Array) -> Array:
    """The range of noise (2, n) that gives a pair's second value, once the first has these scores."""
    assert block.copula is not None
    ends = (np.full_like(first, end) for end in case[1][1].clip(-_FAR, _FAR))
    return np.array([block.copula.noise_of([first], end, _order(block, case)) for end in ends])


def _levels(cell: Array) -> tuple[Array, Array]:
    """Φ at both ends of a range, which is mirrored into the lower tail where Φ is accurate; and its side."""
    side = np.where(cell[0] > 0, -1.0, 1.0)
    return ndtr(side * cell), side


def _chance(cell: Array) -> Array:
    return np.asarray(np.ptp(_levels(cell)[0], axis=0))


def _within(cell: Array, fractions: Array) -> Array:
    """Quantiles of the standard normal within a range."""
    (start, stop), side = _levels(cell)
    return np.asarray(side * ndtri(start + fractions.clip(1e-4, 1 - 1e-4) * (stop - start)))
