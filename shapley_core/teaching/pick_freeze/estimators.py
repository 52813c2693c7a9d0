"""Classical pick and freeze, for independent inputs that are uniform on (0, 1)."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi

import numpy as np
from scipy.stats import qmc

from ...arrays import Array
from ...errors import InputError
from ..shared.paired_outputs import PairedOutputs

INPUTS = 3
REPLICATES = 16
SIZES = 2 ** np.arange(4, 13)
METHODS = ("Monte Carlo", "Quasi-Monte Carlo")


@dataclass(frozen=True)
class KnownModel:
    """``function`` maps uniforms (3, ...) to outputs (...). ``closed`` is the exact τ̲²_u by bit mask."""

    title: str
    latex: str
    input_range: str
    function: Callable[[Array], Array]
    closed: Array

    @property
    def variance(self) -> float:
        return float(self.closed[-1])

    def exact(self, subset: int) -> Array:
        """The closed and the total index."""
        return np.array([self.closed[subset], self.variance - self.closed[::-1][subset]])


def _ishigami(a: float = 7, b: float = 0.1) -> KnownModel:
    def function(uniform: Array) -> Array:
        x1, x2, x3 = pi * (2 * uniform - 1)
        return np.asarray(np.sin(x1) * (1 + b * (x3 * x3) ** 2) + a * np.sin(x2) ** 2)

    variances = {0b001: (1 + b * pi**4 / 5) ** 2 / 2, 0b010: a**2 / 8, 0b101: 8 * b**2 * pi**8 / 225}
    closed = [sum(part for v, part in variances.items() if v & u == v) for u in range(1 << INPUTS)]
    latex = rf"f = (1 + {b:g}\,x_3^4) \sin x_1 + {a:g} \sin^2 x_2"
    return KnownModel("Ishigami, smooth", latex, "−π to π", function, np.array(closed))


def _jump() -> KnownModel:
    # With t the known inputs' sum less its mean, E[Y | x_u] − ½ is t − t|t|/2 for one input, and t cut
    # off at ±½ for two. These are their mean squares, by the size of u.
    by_size = np.array([0, 53 / 960, 11 / 96, 1 / 4])
    return KnownModel(
        "A jump",
        r"f = \mathbf 1\{x_1 + x_2 + x_3 > 1.5\}",
        "0 to 1",
        lambda uniform: (uniform.sum(axis=0) > 1.5).astype(float),
        by_size[np.bitwise_count(np.arange(1 << INPUTS))],
    )


MODELS = {"ishigami": _ishigami(), "jump": _jump()}


def hybrid(x: Array, z: Array, subset: int) -> Array:
    """x_u:z_−u, for points whose coordinates run along the first axis."""
    return np.stack([x[j] if subset >> j & 1 else z[j] for j in range(len(x))])


def example_points(draw: int) -> tuple[Array, Array]:
    """Two points of six coordinates. Draw 0 is the pair in the talk."""
    if draw == 0:
        return np.arange(1, 7) / 10, np.arange(9, 3, -1) / 10
    x, z = np.random.default_rng(draw).integers(1, 100, (2, 6)) / 100
    return x, z


def _outputs(model: KnownModel, subset: int, points: Array) -> PairedOutputs:
    x, z = points[:INPUTS], points[INPUTS:]
    return PairedOutputs(*map(model.function, (x, z, hybrid(x, z, subset), hybrid(z, x, subset))))


def sample(model: KnownModel, subset: int, pairs: int, seed: int) -> PairedOutputs:
    """Plain Monte Carlo. A larger sample starts with the smaller one."""
    return _outputs(model, subset, np.random.default_rng(seed).random((pairs, 2 * INPUTS)).T)


def errors_by_size(model: KnownModel, subset: int, seed: int) -> Array:
    """Root mean square errors as shares of Var Y: (closed and total, METHODS, SIZES)."""
    if not subset:
        raise InputError(
            "With u empty, both estimates are exactly 0 at every n. An error of 0 has no place on a log "
            "axis: choose an input."
        )
    rng = np.random.default_rng(seed)
    squares = np.zeros((2, len(METHODS), len(SIZES)))
    for _ in range(REPLICATES):
        random = rng.random((2 * INPUTS, SIZES[-1]))
        even = qmc.Sobol(2 * INPUTS, rng=rng).random(SIZES[-1]).T
        sums = _outputs(model, subset, np.stack([random, even], axis=1)).terms().cumsum(axis=-1)
        squares += (sums[..., SIZES - 1] / SIZES - model.exact(subset)[:, None, None]) ** 2
    return np.asarray(np.sqrt(squares / REPLICATES) / model.variance)


def rates(errors: Array) -> Array:
    """The r of the best line error ∝ n^r, along the last axis."""
    centred = np.log(SIZES) - np.log(SIZES).mean()
    return np.asarray(np.log(errors) @ centred / (centred @ centred))
