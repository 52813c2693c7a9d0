"""The nodes and weights of quadrature: a tensor grid in normal noise, cut to a ball.

The inputs are written as a function of independent normal noise, one after another. The trapezoid rule in
that noise converges faster than any power for a smooth model, and summing out the last axes gives the
conditional mean given the first ones. Rotating the order of a block of up to three reaches every subset.
"""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import product
from math import gamma, pi, prod
from string import ascii_lowercase
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from ...arrays import Array
from ...games import mask_of, members
from ...inputs.blocks import Block
from ...inputs.copula import Copula, Order
from ...inputs.marginals import Discrete, Marginal

#: The thickness of the ball's outer shell.
RIM = 1.1
#: The variance beyond the ball, against that in its rim. For a linear model of three normals it is 0.011,
#: a ratio of χ²₅ tails. The rest is room for heavier tails.
RIM_WEIGHT = 1 / 20
#: Two interleaved grids are averaged, and their disagreement is an estimate of the error.
SHIFTS = (0.0, 0.5)
#: The most values, of inputs and outputs, on the box round one ball. It bounds the memory at any budget.
MAX_VALUES = 2**23
_REMEMBERED_NODES = 2**19


def line(radius: float, step: float, shift: float) -> Array:
    reach = int(radius / step) + 1
    nodes = step * (np.arange(-reach, reach + 1) + shift)
    return np.asarray(nodes[np.abs(nodes) <= radius])


def continuous_count(laws: Sequence[Marginal]) -> int:
    return sum(not isinstance(law, Discrete) for law in laws)


def atom_count(laws: Sequence[Marginal]) -> int:
    return prod(len(law.atoms) for law in laws if isinstance(law, Discrete))


def rough_node_count(laws: Sequence[Marginal], radius: float, step: float) -> float:
    """From the volume of the ball."""
    dimension = continuous_count(laws)
    return float(
        atom_count(laws) * pi ** (dimension / 2) / gamma(dimension / 2 + 1) * (radius / step) ** dimension
    )


@lru_cache(maxsize=256)
def nodes_in_ball(dimension: int, radius: float, step: float, shift: float) -> int:
    squares = np.ix_(*[line(radius, step, shift) ** 2] * dimension)
    return int(np.count_nonzero(sum(squares) <= radius**2))


class Grid:
    """``axes`` has each input's nodes along its own axis of a box. A discrete input's are its atoms.

    The weights are those of the nodes inside the ball.
    """

    def __init__(self, laws: Sequence[Marginal], radius: float, step: float, shift: float) -> None:
        self.axes: list[Array] = []
        self._laws, self._radius, self._step = laws, radius, step
        box, squared_length, is_far = np.ones(()), np.zeros(()), np.zeros((), dtype=bool)
        for position, law in enumerate(laws):
            shape = [-1 if axis == position else 1 for axis in range(len(laws))]
            if isinstance(law, Discrete):
                nodes, weights = law.atoms.reshape(shape), law.probabilities.reshape(shape)
                is_far = is_far | (weights < 1e-14)  # An endless support is cut off near here.
            else:
                nodes = line(radius, step, shift).reshape(shape)
                weights = np.exp(-(nodes**2) / 2)
                squared_length = squared_length + nodes**2
            self.axes.append(nodes)
            box = box * weights
        is_inside = np.broadcast_to(squared_length <= radius**2, box.shape)
        self.box, self._inside = box * is_inside, np.flatnonzero(is_inside)
        self.box /= self.box.sum()
        self.weights = self.within(self.box)
        self.rim_weights = self.weights * self.within(is_far | (squared_length > (radius - RIM) ** 2))
        self._root_masses: dict[int, Array] = {}

    def within(self, column: Array) -> Array:
        """A column that broadcasts to the box, at the nodes inside the ball."""
        whole = np.empty(self.box.shape, column.dtype)
        whole[...] = column
        return whole.take(self._inside)

    def on_box(self, rows: Array) -> Array:
        """(k, nodes) -> (k, *box), with 0 outside the ball."""
        boxes = np.zeros((len(rows), *self.box.shape))
        for box, row in zip(boxes, rows, strict=True):
            box.ravel()[self._inside] = row
        return boxes

    def conditional_means(self, outputs: Array, subsets: Sequence[int]) -> list[Array]:
        """For each subset of the axes, the outputs' means (k, cells) given those, times √(cell's chance)."""
        weighted, found, axes = self.on_box(self.weights * outputs), [], ascii_lowercase[: self.box.ndim]
        for subset in subsets:
            # Along short axes einsum adds several times as fast as sum.
            rule = f"...{axes}->...{''.join(axes[at] for at in members(subset))}"
            if subset not in self._root_masses:
                self._root_masses[subset] = np.sqrt(np.maximum(np.einsum(rule, self.box), 1e-300))
            found.append((np.einsum(rule, weighted) / self._root_masses[subset]).reshape(len(outputs), -1))
        return found

    def surrounds(self, noise: Array) -> Array:
        """Whether each point (axes, n) has nodes on all sides."""
        smooth = noise[[not isinstance(law, Discrete) for law in self._laws]]
        return np.asarray((smooth**2).sum(axis=0) < (self._radius - self._step * np.sqrt(len(smooth))) ** 2)

    def interpolated(self, boxes: Array, noise: Array) -> Array:
        """Values (k, *box) between the nodes, linearly: (k, n)."""
        corners: list[tuple[Array | int, Array | float]] = [(0, 1.0)]
        for law, nodes, row in zip(self._laws, self.axes, noise, strict=True):
            if isinstance(law, Discrete):
                ends: list[tuple[Array, Array | float]] = [(np.searchsorted(law.atoms, law.values(row)), 1.0)]
            else:
                place = (row - nodes.flat[0]) / self._step
                below = place.astype(np.intp)
                ends = [(below, below + 1 - place), (below + 1, place - below)]
            corners = [(at * nodes.size + end, share * part) for at, share in corners for end, part in ends]
        flat, found = boxes.reshape(len(boxes), -1), np.zeros((len(boxes), noise.shape[1]))
        for at, share in corners:
            values = flat.take(at, axis=1, mode="clip")
            values *= share
            found += values
        return found


def _key(laws: Sequence[Marginal], *spacing: float) -> Hashable:
    return *(law if isinstance(law, Discrete) else None for law in laws), *spacing


# A grid knows nothing of the model, the copula or any continuous law, so a whole sweep has the same ones.
@cached(LRUCache(_REMEMBERED_NODES, getsizeof=lambda grid: grid.box.size + 1000), key=_key, lock=Lock())
def grid_for(laws: Sequence[Marginal], radius: float, step: float, shift: float) -> Grid:
    return Grid(laws, radius, step, shift)


def nodes_of(
    blocks: Sequence[Block], grid: Grid, rotation: int, drawn: list[Array]
) -> tuple[Array, list[int]]:
    """The inputs' values (d, nodes) with each block drawn in a rotated order, and the subsets drawn first.

    ``drawn`` starts empty, and keeps what the next rotation of the same grid can use again.
    """
    points, starts = np.empty((len(grid.axes), len(grid.weights))), []
    for block in blocks:
        size = len(block.positions)
        order = tuple((member + rotation) % size for member in range(size))
        positions = [block.positions[member] for member in order]
        starts.append([mask_of(positions[:kept]) for kept in range(size + 1)])
        columns = [grid.axes[position] for position in positions]
        if block.copula is not None:
            columns = _dependent(block.copula, columns, order, drawn)
        for member, position, column in zip(order, positions, columns, strict=True):
            law = block.marginals[member]
            convert = (lambda atoms: atoms) if isinstance(law, Discrete) else law.values
            # The transform runs on whichever is smaller: the column, or the nodes inside the ball.
            if column.size < points.shape[1]:
                points[position] = grid.within(convert(column))
            else:
                points[position] = convert(grid.within(column))
    return points, sorted(map(sum, product(*starts)))


def _dependent(copula: Copula, noise: list[Array], order: Order, drawn: list[Array]) -> list[Array]:
    """Scores on the grid. For an exchangeable copula a rotation only moves axes."""
    axes = [column.shape.index(column.size) for column in noise]
    axes += [axis for axis in range(noise[0].ndim) if axis not in axes]
    if not (drawn and copula.exchangeable):
        drawn[:] = [column.transpose(axes) for column in copula.complete([], noise, order)]
    return [column.transpose(np.argsort(axes)) for column in drawn]
