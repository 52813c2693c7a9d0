"""Quadrature for many inputs in small independent blocks, by cross approximation.

Most models are close to a product of small matrices, one for each block (Oseledets and Tyrtyshnikov 2010). A
block's matrix is the model itself, run on that block's grid while the earlier and the later blocks stay at a
few pivots. So the runs grow with the sum of the grids, and not with their product. Every run is at a point
that the law allows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np
from scipy.linalg import qr

from ...arrays import Array
from ...inputs.blocks import Block
from ...inputs.joint import Inputs, blocks_of, marginals_of, points_from_noise
from ...inputs.marginals import Discrete
from ...models.runs import NotFiniteError, Runs
from .. import trains
from ..designs import Design, fitting_width, fresh_run_count, weights_back
from .between import unseen_variance
from .grids import (
    MAX_VALUES,
    RIM_WEIGHT,
    SHIFTS,
    Grid,
    atom_count,
    continuous_count,
    grid_for,
    nodes_of,
    rough_node_count,
)
from .integrals import Integrals

_MAX_BLOCK, _MAX_ATOMS = 3, 1000
_ANCHORS, _MAX_RANK, _CHECKS = 16, 8, 512
# The share of the anchors' sum of squares that a rank is meant to leave out, and the most that it may.
_NEGLIGIBLE, _TOO_MUCH = 1e-8, 1e-5
# By the size of a block. Finer steps give every block more nodes by the same factor.
_COARSEST_STEP = {1: 0.15, 2: 0.4, 3: 0.5}
# The balls grow while their rims hold more than this share of the variance.
_RADII, _FULL_RIM = (5.8, 7.0, 9.0, 12.0), 0.003
# The grids are made larger or finer while their error times √budget is above this, and runs are left.
_AIM = 0.5


@dataclass(frozen=True)
class _Pivots:
    """Points (d, r) at which the blocks before one cut are held, and those at which the blocks after it are.

    ``link`` (outputs, after, before) is the inverse of the model's matrix between the two.
    """

    is_before: Array
    before: Array
    after: Array
    link: Array


@dataclass(frozen=True)
class _Core:
    """One block's matrices. The moments are `trains.second_moment`s, with the two shifts along axis 0."""

    block: Block
    #: For each subset of the block's members.
    moments: Array
    rim_moment: Array
    mean: Array
    #: The first grid, its points (members, nodes), and the matrices there (outputs, a, b, nodes).
    grid: Grid
    points: Array
    matrices: Array


def applies(inputs: Inputs) -> bool:
    blocks = blocks_of(inputs)
    are_small = all(len(b.positions) <= _MAX_BLOCK and atom_count(b.marginals) <= _MAX_ATOMS for b in blocks)
    has_dependent_atoms = any(block.has_dependent_atoms for block in blocks)
    return are_small and not has_dependent_atoms and len(blocks) > 1 and len(inputs) <= trains.MAX_BITS


def least_budget(inputs: Inputs) -> int:
    """For a model of rank 2, such as a sum or a product."""
    blocks = _ordered(inputs)
    grids = _cost(blocks, [1, *[2] * (len(blocks) - 1), 1], _RADII[0])
    return int(1.4 * (len(blocks) * _ANCHORS**2 + grids + _CHECKS))


def integrate(runs: Runs, inputs: Inputs, allowed: int) -> Integrals | None:
    """From at most ``allowed`` runs. None if the model is too far from a product of small matrices."""
    blocks, last_run = _ordered(inputs), runs.used + allowed - fresh_run_count(runs)
    pivots = _pivots(runs, inputs, blocks)
    if pivots is None:
        return None
    ranks = [max(one.link.shape[1:]) for one in pivots]
    found, cores, radii, wanted = None, [], iter(_RADII), 10.0 * isqrt(runs.budget)
    radius = next(radii)
    while (room := min(0.9 * (last_run - runs.used - _CHECKS), MAX_VALUES / runs.count)) > 0:
        least = _cost(blocks, ranks, radius)
        if max(least, wanted / 2 * bool(found)) > room:
            break
        fineness = max(min(wanted, room) / least, 1)
        try:
            cores = [
                _core(runs, block, pivots[at], pivots[at + 1], radius, fineness)
                for at, block in enumerate(blocks)
            ]
        except NotFiniteError:
            break  # A model need not be defined as far out as the grids go.
        found = _integrals(cores, radius)
        separation_error = _separation_error(runs, cores, found.variance)
        is_too_coarse = (found.grid_error > np.maximum(_AIM / np.sqrt(runs.budget), separation_error)).any()
        found = replace(found, grid_error=found.grid_error + separation_error)
        if found.rim_share.max() > _FULL_RIM and radius < _RADII[-1]:
            radius = next(radii)
        elif is_too_coarse:
            wanted = 6 * max(wanted, least)
        else:
            break
    if found is None:
        return None

    def surrounds(noise: Array) -> Array:
        by_block = [core.grid.surrounds(noise[list(core.block.positions)]) for core in cores]
        return np.asarray(np.all(by_block, axis=0))

    boxes = [core.grid.on_box(core.matrices.reshape(-1, len(core.grid.weights))) for core in cores]

    def interpolated(noise: Array) -> Array:
        return _product(
            [
                core.grid.interpolated(box, noise[list(core.block.positions)]).reshape(
                    *core.matrices.shape[:3], -1
                )
                for core, box in zip(cores, boxes, strict=True)
            ]
        )

    return replace(found, unseen=unseen_variance(runs, inputs, interpolated, surrounds))


def _ordered(inputs: Inputs) -> list[Block]:
    """The largest two go to the ends, where a matrix is only a row or a column."""
    first, last, *others = sorted(blocks_of(inputs), key=lambda block: -len(block.positions))
    if len(last.positions) == 1:
        return [first, last, *others]
    return [first, *others, last]


def _cost(blocks: Sequence[Block], ranks: Sequence[int], radius: float) -> float:
    """The runs of the coarsest grids."""
    cost = 0.0
    for block, before, after in zip(blocks, ranks, ranks[1:], strict=False):
        size = len(block.positions)
        cost += (
            len(SHIFTS)
            * size
            * before
            * after
            * rough_node_count(block.marginals, radius, _COARSEST_STEP[size])
        )
    return cost


def _pivots(runs: Runs, inputs: Inputs, blocks: Sequence[Block]) -> list[_Pivots] | None:
    """For the start, each cut between two blocks, and the end."""
    width = fitting_width(len(inputs))
    noise = width * Design(len(inputs), 1, np.random.default_rng(1)).draw(_ANCHORS)[:, 0]
    anchors, roots = points_from_noise(inputs, noise), np.sqrt(weights_back(noise, width))
    # A switch may change how the model depends on all else, so each setting is tried, however rare.
    for row, law, ranks in zip(anchors, marginals_of(inputs), noise.argsort().argsort(), strict=True):
        if isinstance(law, Discrete) and len(law.atoms) <= _ANCHORS // 4:
            row[:] = law.atoms[ranks * len(law.atoms) // _ANCHORS]
    is_before = np.zeros((len(inputs), 1, 1), dtype=bool)
    end = _Pivots(is_before.copy(), anchors[:, :1], anchors[:, :1], np.ones((runs.count, 1, 1)))
    found = [end]
    for block in blocks[:-1]:
        is_before[list(block.positions)] = True
        crossed = np.where(is_before, anchors[:, :, None], anchors[:, None, :]).reshape(len(inputs), -1)
        outputs = runs(crossed).reshape(runs.count, _ANCHORS, _ANCHORS)
        weighted = roots[:, None] * outputs * roots
        weighted /= np.maximum(np.linalg.norm(weighted, axis=(1, 2), keepdims=True), 1e-300)
        rows, columns = (_telling_rows(np.hstack(list(side))) for side in (weighted, weighted.mT))
        if rows is None or columns is None:
            return None
        link = np.linalg.pinv(outputs[:, rows[:, None], columns], rcond=1e-10)
        found.append(_Pivots(is_before.copy(), anchors[:, rows], anchors[:, columns], link))
    return [*found, end]


def _telling_rows(matrix: Array) -> Array | None:
    """A few rows of which the others are combinations, if there are such."""
    basis, sizes, _ = np.linalg.svd(matrix, full_matrices=False)
    left_out = np.cumsum(sizes[::-1] ** 2)[::-1]
    if left_out[_MAX_RANK] > _TOO_MUCH:
        return None
    rank = np.clip(np.count_nonzero(left_out > _NEGLIGIBLE), 1, _MAX_RANK)
    return np.asarray(qr(basis[:, :rank].T, pivoting=True, mode="r")[1][:rank])


def _core(runs: Runs, block: Block, left: _Pivots, right: _Pivots, radius: float, fineness: float) -> _Core:
    size = len(block.positions)
    step = _COARSEST_STEP[size] / fineness ** (1 / max(continuous_count(block.marginals), 1))
    alone, moments, rims, means, first = replace(block, positions=tuple(range(size))), [], [], [], None
    for shift in SHIFTS:
        grid, drawn, by_subset = grid_for(block.marginals, radius, step, shift), list[Array](), {}
        for rotation in range(size):
            nodes, reached = nodes_of([alone], grid, rotation, drawn)
            matrices = _matrices(runs, block, nodes, left, right)
            first = first or (grid, nodes, matrices)
            reached = [subset for subset in reached if subset not in by_subset]
            given = grid.conditional_means(matrices.reshape(-1, nodes.shape[1]), reached)
            for subset, cells in zip(reached, given, strict=True):
                by_subset[subset] = trains.second_moment(cells.reshape(*matrices.shape[:3], -1))
        moments.append(np.stack([by_subset[subset] for subset in range(1 << size)], axis=1))
        rims.append(trains.second_moment(matrices * np.sqrt(grid.rim_weights)))
        means.append(matrices @ grid.weights)
    assert first is not None
    return _Core(block, np.array(moments), np.mean(rims, axis=0), np.mean(means, axis=0), *first)


def _matrices(runs: Runs, block: Block, nodes: Array, left: _Pivots, right: _Pivots) -> Array:
    """The block's matrix at each of its nodes, (outputs, a, b, nodes)."""
    held = np.where(left.is_before, left.before[:, :, None], right.after[:, None, :])
    points = np.repeat(held[..., None], nodes.shape[1], axis=-1)
    points[list(block.positions)] = nodes[:, None, None]
    outputs = runs(points.reshape(len(points), -1)).reshape(runs.count, *points.shape[1:])
    return np.asarray(right.link.mT[:, None] @ outputs)


def _product(matrices: Sequence[Array]) -> Array:
    """Point by point, from (outputs, a, b, n) for each block to (outputs, n)."""
    row = matrices[0][:, 0]
    for matrix in matrices[1:]:
        row = np.einsum("kan,kabn->kbn", row, matrix)
    return row[:, 0]


def _integrals(cores: Sequence[_Core], radius: float) -> Integrals:
    def shares(parts: Sequence[Array]) -> tuple[Array, Array]:
        squares = trains.mean_squares(parts)
        variance = np.maximum(squares[:, -1:] - squares[:, :1], 1e-300)
        return (squares - squares[:, :1]) / variance, variance[:, 0]

    averaged = [core.moments.mean(axis=0) for core in cores]
    (values, variance), known = shares(averaged), [part[:, -1:] for part in averaged]
    disagreement, rim = np.zeros((2, len(variance)))
    for at, core in enumerate(cores):
        one_grid = shares([*averaged[:at], core.moments[0], *averaged[at + 1 :]])[0]
        disagreement += np.abs(one_grid - values).max(axis=1)
        rim += trains.mean_squares([*known[:at], core.rim_moment[:, None], *known[at + 1 :]])[:, 0]
    return Integrals(
        values=values,
        order=[position for core in cores for position in core.block.positions],
        mean=_product([core.mean[..., None] for core in cores])[:, 0],
        variance=variance,
        # Along one axis, a heavy tail leaves more beyond the rim than it does in a ball.
        grid_error=disagreement + 3 * RIM_WEIGHT * rim / variance,
        rim_share=rim / variance,
        unseen=np.zeros_like(variance),
        radius=radius,
    )


def _energies(cores: Sequence[_Core], at: int) -> Array:
    """The share of the product's mean square that lies at each node of one block."""
    outputs, rows, columns, _ = (matrices := cores[at].matrices).shape
    left = right = np.ones((outputs, 1, 1))
    for core in cores[:at]:
        left = left @ core.moments[0][:, -1]
    for core in cores[:at:-1]:
        right = core.moments[0][:, -1] @ right
    before = (left.reshape(outputs, rows, rows) @ matrices.reshape(outputs, rows, -1)).reshape(matrices.shape)
    after = right.reshape(outputs, 1, columns, columns) @ matrices
    energies = np.abs(np.einsum("kabn,kabn->n", before, after)) * cores[at].grid.weights + 1e-300
    return np.asarray(energies / energies.sum())


def _separation_error(runs: Runs, cores: Sequence[_Core], variance: Array) -> Array:
    """What the product misses at nodes picked at random. Its root share bounds the change in any val(u)."""
    rng, weights, matrices = np.random.default_rng(2), np.ones(_CHECKS), []
    points = np.empty((sum(len(core.points) for core in cores), _CHECKS))
    for at, core in enumerate(cores):
        # Unlikely nodes are picked more often than their weight says, and count for less. So are those where
        # the product is large: far from its pivots, it can have a peak that the model lacks.
        widened = core.grid.weights ** fitting_width(len(points)) ** -2
        chances = 2 * widened / widened.sum() + _energies(cores, at)
        picked = np.searchsorted(np.cumsum(chances[:-1]), chances.sum() * rng.random(_CHECKS))
        weights *= core.grid.weights[picked] / chances[picked]
        points[list(core.block.positions)] = core.points[:, picked]
        matrices.append(core.matrices[..., picked])
    return np.asarray(np.sqrt(np.average((runs(points) - _product(matrices)) ** 2, 1, weights) / variance))
