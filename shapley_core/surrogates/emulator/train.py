"""One output of an emulator as a tensor train (Oseledets 2011): a product of small matrices, one an input.

The emulator is a sum of hundreds of products, whose coefficients reach 1e9 and all but cancel. The train is
far cheaper to evaluate, and can be squared without leaving only rounding.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import CubicSpline

from ...arrays import Array
from ...inputs.marginals import Discrete, Marginal
from .emulator import Emulator
from .regression import Expansion

_REACH = 6.0
# An input's nodes are doubled until the odd and the even ones agree on this share of the variance.
_NODE_COUNTS, _AGREEMENT, _LINES = (193, 385, 769, 1537, 3073), 1e-4, 4
_MAX_RANK, _SKETCHES, _MAX_ATOMS = 20, 48, 1000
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
        factors, sketches = _factors(
            part, laws, order, emulator.outputs[emulator.owners == index].var(axis=1)
        )
        roots = [
            np.sqrt(node_weights(law, len(factor))) for law, factor in zip(ordered, factors, strict=True)
        ]
        for output, coefficients in zip(
            np.flatnonzero(emulator.owners == index), part.coefficients, strict=True
        ):
            cores, lost = _cores(coefficients, factors, sketches, roots, tolerances[output])
            found[output] = Train(order, ordered, cores, emulator.means[output], lost)
    return [found[output] for output in sorted(found)]


def _factors(
    part: Expansion, laws: tuple[Marginal, ...], order: list[int], variances: Array
) -> tuple[list[Array], list[Array]]:
    """For each input, its factor at the nodes, and the product of the later inputs' at a few centres."""
    factors, sketches = [], [np.ones((1, part.centres.shape[1]))]
    # The first centres are the most unusual ones, and the others stand for the bulk.
    count = part.centres.shape[1]
    chosen = np.unique(
        np.rint(np.linspace(0, 1, _SKETCHES) ** 3 * (count - 1) + np.arange(_SKETCHES)) % count
    )
    for position in order[::-1]:
        law, centres = laws[position], part.centres[position]
        factors.append(_factor_at_nodes(part, law, position, variances))
        held = centres[chosen.astype(int)]
        sketches.append(sketches[-1] * part.kernel.factor(position, held, centres))
        if isinstance(law, Discrete):  # A huge output at a rare value must not drown all else.
            atoms = np.abs(part.scales.along(position, law.atoms) - held[:, None]).argmin(axis=1)
            sketches[-1] *= np.sqrt(law.probabilities[atoms] / law.probabilities.max())[:, None]
    return factors[::-1], sketches[-2::-1]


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
