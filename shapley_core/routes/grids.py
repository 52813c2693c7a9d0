"""The nodes and weights of quadrature: a tensor grid in normal noise, cut to a ball."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from string import ascii_lowercase
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from ..arrays import Array
from ..games import members
from ..inputs.joint import Inputs, marginals_of
from ..inputs.marginals import Discrete

#: The thickness of the ball's outer shell.
RIM = 1.1
_REMEMBERED_NODES = 2**19


def line(radius: float, step: float, shift: float) -> Array:
    reach = int(radius / step) + 1
    nodes = step * (np.arange(-reach, reach + 1) + shift)
    return np.asarray(nodes[np.abs(nodes) <= radius])


@lru_cache(maxsize=256)
def nodes_in_ball(dimension: int, radius: float, step: float, shift: float) -> int:
    squares = np.ix_(*[line(radius, step, shift) ** 2] * dimension)
    return int(np.count_nonzero(sum(squares) <= radius**2))


class Grid:
    """``axes`` has each input's nodes along its own axis of a box. A discrete input's are its atoms.

    The weights are those of the nodes inside the ball.
    """

    def __init__(self, inputs: Inputs, radius: float, step: float, shift: float) -> None:
        self.axes: list[Array] = []
        box, squared_length, is_far = np.ones(()), np.zeros(()), np.zeros((), dtype=bool)
        for position, law in enumerate(marginals_of(inputs)):
            shape = [-1 if axis == position else 1 for axis in range(len(inputs))]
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
        self._masses: dict[int, Array] = {}

    def within(self, column: Array) -> Array:
        """A column that broadcasts to the box, at the nodes inside the ball."""
        whole = np.empty(self.box.shape, column.dtype)
        whole[...] = column
        return whole.take(self._inside)

    def explained(self, outputs: Array, subsets: Sequence[int]) -> list[Array]:
        """For each subset of the axes, the mean square of the outputs' means given those."""
        weighted = np.zeros((len(outputs), *self.box.shape))
        for box, row in zip(weighted, outputs, strict=True):
            box.ravel()[self._inside] = self.weights * row
        found, axes = [], ascii_lowercase[: self.box.ndim]
        for subset in subsets:
            # Along short axes einsum adds several times as fast as sum.
            rule = f"...{axes}->...{''.join(axes[at] for at in members(subset))}"
            if subset not in self._masses:
                self._masses[subset] = np.maximum(np.einsum(rule, self.box), 1e-300)
            moments = np.einsum(rule, weighted)
            found.append((moments**2 / self._masses[subset]).reshape(len(outputs), -1).sum(axis=1))
        return found


def _key(inputs: Inputs, *spacing: float) -> Hashable:
    return *(law if isinstance(law, Discrete) else None for law in marginals_of(inputs)), *spacing


# A grid knows nothing of the model, the copula or any continuous law, so a whole sweep has the same ones.
@cached(LRUCache(_REMEMBERED_NODES, getsizeof=lambda grid: grid.box.size + 1000), key=_key, lock=Lock())
def grid_for(inputs: Inputs, radius: float, step: float, shift: float) -> Grid:
    return Grid(inputs, radius, step, shift)
