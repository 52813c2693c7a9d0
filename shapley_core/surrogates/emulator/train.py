"""One output of an emulator as a tensor train (Oseledets 2011): a product of small matrices, one an input.

The emulator is a sum of hundreds of products, whose coefficients reach 1e9 and all but cancel. The train is
far cheaper to evaluate, and can be squared without leaving only rounding.
"""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import softmax

from ...arrays import Array
from ...inputs.marginals import Discrete, Marginal
from .emulator import Emulator
from .regression import Expansion

_REACH = 6.0
# An input's nodes are doubled until the odd and the even ones agree on this share of the variance.
_NODE_COUNTS, _AGREEMENT, _LINES = (193, 385, 769, 1537, 3073), 1e-4, 4
_MAX_RANK, _SKETCHES, _MAX_ATOMS = 20, 48, 1000
_ROUNDS, _ADDED, _LEEWAY = 3, 6, 20
_POINTS_AT_ONCE = 2048


@dataclass(frozen=True)
class Train:
    """A core is (nodes, rank, rank), for the input at that place in ``order``.

    ``lost`` is about the share of the sum of squares that the ranks leave out.
    """

    order: list[int]
    laws: list[Marginal]
    cores: list[Array]
    offset: float
    lost: float

    @property
    def _lookups(self) -> int:
        """A point takes the nearest of so many scores. Up to three inputs are integrated to more digits."""
        return 16_385 if len(self.laws) <= 3 else 4097

    @cached_property
    def _tables(self) -> list[Array]:
        return [
            core
            if isinstance(law, Discrete)
            else CubicSpline(_scores(len(core)), core)(_scores(self._lookups))
            for law, core in zip(self.laws, self.cores, strict=True)
        ]

    @property
    def work(self) -> int:
        """About as many kernel factors would take the same time as one point does."""
        return sum(15 + core[0].size // 2 for core in self.cores)

    def __call__(self, points: Array) -> Array:
        """``points`` (d, n) has the values of discrete inputs, and the normal scores of the others."""
        steps = (self._lookups - 1) / (2 * _REACH)
        nodes = [
            np.searchsorted(law.atoms, row)
            if isinstance(law, Discrete)
            else np.rint((row.clip(-_REACH, _REACH) + _REACH) * steps).astype(np.intp)
            for law, row in zip(self.laws, points[self.order], strict=True)
        ]
        outputs = np.empty(points.shape[1])
        for start in range(0, len(outputs), _POINTS_AT_ONCE):
            piece = slice(start, start + _POINTS_AT_ONCE)
            product = self._tables[0][nodes[0][piece], 0]
            for table, at in zip(self._tables[1:], nodes[1:], strict=True):
                product = np.einsum("na,nab->nb", product, table.take(at[piece], axis=0))
            outputs[piece] = product[:, 0]
        return outputs + self.offset


def can_compress(laws: tuple[Marginal, ...]) -> bool:
    return all(len(law.atoms) <= _MAX_ATOMS for law in laws if isinstance(law, Discrete))


def _scores(count: int) -> Array:
    return np.linspace(-_REACH, _REACH, count)


def node_weights(law: Marginal, count: int) -> Array:
    weights = law.probabilities if isinstance(law, Discrete) else np.exp(-(_scores(count) ** 2) / 2)
    return np.asarray(weights / weights.sum())


def trains_of(
    emulator: Emulator, laws: tuple[Marginal, ...], order: list[int], tolerances: Array
) -> list[Train]:
    """One for each output. At each input it drops up to its tolerance, a share of the sum of squares."""
    ordered, found = [laws[position] for position in order], {}
    for index, part in enumerate(emulator.parts):
        outputs = np.flatnonzero(emulator.owners == index)
        variances = emulator.outputs[outputs].var(axis=1)
        factors = [_factor_at_nodes(part, laws[position], position, variances) for position in order]
        compression = _Compression(part, ordered, order, factors)
        for output, coefficients in zip(outputs, part.coefficients, strict=True):
            cores, lost = compression.cores(coefficients, tolerances[output])
            found[output] = Train(order, ordered, cores, emulator.means[output], lost)
    return [found[output] for output in sorted(found)]


class _Compression:
    """``factors`` has each input's at its nodes. They and ``laws`` are in the train's ``order``."""

    def __init__(self, part: Expansion, laws: list[Marginal], order: list[int], factors: list[Array]) -> None:
        self._part, self._laws, self._order, self._factors = part, laws, order, factors
        self._roots = [np.sqrt(node_weights(law, len(at))) for law, at in zip(laws, factors, strict=True)]
        # A train is checked at the nodes that are nearest to the centres.
        self._nodes, self._at_nodes, log_weights = [], np.ones(1), 0.0
        for position, law, factor, root in zip(order, laws, factors, self._roots, strict=True):
            values = law.atoms if isinstance(law, Discrete) else law.values(_scores(len(factor)))
            scaled = part.scales.along(position, values)
            self._nodes.append(
                nodes := np.searchsorted((scaled[1:] + scaled[:-1]) / 2, part.centres[position])
            )
            self._at_nodes = self._at_nodes * factor[nodes]
            log_weights += np.log(root[nodes] + 1e-300) * (2 if isinstance(law, Discrete) else 0.5)
        self._weights = softmax(log_weights)
        # The first centres are the most unusual ones, and the others stand for the bulk.
        count = part.centres.shape[1]
        spread = np.linspace(0, 1, _SKETCHES) ** 3 * (count - 1) + np.arange(_SKETCHES)
        self._usual = self._sketches(np.unique(np.rint(spread).astype(int) % count))

    def cores(self, coefficients: Array, tolerance: float) -> tuple[list[Array], float]:
        """A narrow feature that no sketch lies on is lost. So centres that the train misses are added."""
        sketches, exact = self._usual, self._at_nodes @ coefficients
        allowed = _LEEWAY * tolerance * len(self._order) * (self._weights @ exact**2)
        for _ in range(_ROUNDS):
            cores, lost = _cores(coefficients, self._factors, sketches, self._roots, tolerance)
            product = reduce(np.matmul, [core[nodes] for core, nodes in zip(cores, self._nodes, strict=True)])
            gaps = self._weights * (product.ravel() - exact) ** 2
            if gaps.sum() <= allowed:
                break
            more = self._sketches(np.argsort(-gaps)[:_ADDED])
            sketches = [np.vstack(pair) for pair in zip(sketches, more, strict=True)]
        return cores, lost

    def _sketches(self, chosen: Array) -> list[Array]:
        """For each input, the product of the later inputs' factors at the ``chosen`` centres."""
        part, sketches = self._part, [np.ones((1, self._part.centres.shape[1]))]
        for at in reversed(range(1, len(self._order))):
            centres = part.centres[self._order[at]]
            sketches.append(sketches[-1] * part.kernel.factor(self._order[at], centres[chosen], centres))
            if isinstance(self._laws[at], Discrete):  # A huge output at a rare value must not drown all else.
                sketches[-1] *= (self._roots[at][self._nodes[at][chosen]] / self._roots[at].max())[:, None]
        return sketches[::-1]


def _factor_at_nodes(part: Expansion, law: Marginal, position: int, variances: Array) -> Array:
    """At enough nodes to integrate the emulator along a few lines, however sharply it bends."""

    def at(nodes: Array) -> Array:
        return part.kernel.factor(position, part.scales.along(position, nodes), part.centres[position])

    if isinstance(law, Discrete):
        return at(law.atoms)
    others = np.ones((min(_LINES, part.centres.shape[1]), part.centres.shape[1]))
    for other, centres in enumerate(part.centres):
        if other != position:
            others *= part.kernel.factor(other, centres[-_LINES:], centres)
    for count in _NODE_COUNTS:
        factor, weights = at(law.values(_scores(count))), node_weights(law, count)
        lines = (part.coefficients[:, None] * others) @ factor.T
        lines = (lines - (lines @ weights)[..., None]) / np.sqrt(np.maximum(variances, 1e-300))[:, None, None]
        disagreement = np.abs([lines, lines**2] @ (weights * (-1) ** np.arange(count)))
        if disagreement.mean(axis=-1).max() < _AGREEMENT:
            break
    return factor


def _cores(
    coefficients: Array, factors: list[Array], sketches: list[Array], roots: list[Array], tolerance: float
) -> tuple[list[Array], float]:
    """From the first input on, keep the few functions of the inputs so far that the sketches need."""
    cores, rest, lost = [], coefficients[None], 0.0
    for factor, sketch, root in zip(factors[:-1], sketches, roots, strict=False):
        seen = np.stack([factor @ (sketch * row).T for row in rest], axis=1)
        weighted = (root[:, None, None] * seen).reshape(-1, len(sketch))
        basis, sizes, _ = np.linalg.svd(weighted, full_matrices=False)
        beyond = np.append(np.cumsum(sizes[::-1] ** 2)[::-1], 0) / max(sizes @ sizes, 1e-300)
        rank = int(np.clip(np.count_nonzero(beyond > tolerance), 1, _MAX_RANK))
        lost += beyond[rank]
        kept = basis[:, :rank].reshape(len(root), len(rest), rank)
        cores.append(kept / root[:, None, None])
        rest = np.sum([((root[:, None] * kept[:, at]).T @ factor) * row for at, row in enumerate(rest)], 0)
    return [*cores, (factors[-1] @ rest.T)[:, :, None]], float(lost)
