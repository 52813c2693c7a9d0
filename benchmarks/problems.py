"""Random problems with known answers: sums and products of independent parts, with or without noise.

A part of one or two inputs is integrated on a grid against its density, which is written out here. A larger
part is a function of one linear form, whose val(u) has a formula. No route has a hand in either.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from scipy import stats
from scipy.interpolate import PchipInterpolator
from scipy.special import erfc

import shapley_core as sc
from shapley_core.arrays import Array, Model
from shapley_core.estimates import three_indices
from shapley_core.games import members

from .references import chain, explained

#: How far the grids' indices may be from the truth.
GRID_ERROR = 1e-4
Shape = Callable[[Array], Array]

_SMOOTH: list[Shape] = [
    lambda t: 1 / (1 + t * t / 2),
    lambda t: np.logaddexp(0, 2 * t),
    np.arctan,
    lambda t: t * np.cos(t),
    np.negative,
]
_ROUGH: list[Shape] = [
    lambda t: np.maximum(t, 0.2),
    lambda t: np.sqrt(np.abs(t)),
    lambda t: np.floor(np.clip(t, -2, 2)),
]
_LIGHT = [
    *[stats.norm(3, 2), stats.uniform(-1, 5)] * 2,
    stats.triang(0.3),
    stats.beta(2, 5),
    stats.gamma(4),
    stats.lognorm(0.3),
    stats.bernoulli(0.3),
    stats.binom(4, 0.5),
]
_HEAVY = [stats.lognorm(1), stats.t(5), stats.expon(), stats.bernoulli(0.01)]


@dataclass(frozen=True)
class Part:
    """``values`` is val(u) by bit mask, in the units of the output."""

    laws: list[Any]
    copula: Any
    model: Shape
    mean: float
    values: Array


@dataclass(frozen=True)
class Problem:
    """``indices`` is (3, d). ``model`` takes a seed for its noise."""

    model: Callable[[int], Model]
    inputs: sc.Inputs
    indices: Array
    budget: int | None
    kind: str


def _copula(rng: np.random.Generator) -> tuple[Any, Callable[[Array, Array], Array]]:
    """A copula of two inputs, and its density up to a factor."""
    rho, theta = rng.uniform(-0.85, 0.85), rng.uniform(0.3, 3)

    def gaussian(u: Array, v: Array) -> Array:
        a, b = stats.norm.ppf(u), stats.norm.ppf(v)
        return np.asarray(np.exp(rho * (2 * a * b - rho * (a * a + b * b)) / (2 - 2 * rho**2)))

    def student(u: Array, v: Array) -> Array:
        a, b = stats.t.ppf(u, 5), stats.t.ppf(v, 5)
        joint = (1 + (a * a + b * b - 2 * rho * a * b) / (5 - 5 * rho**2)) ** -3.5
        return np.asarray(joint / stats.t.pdf(a, 5) / stats.t.pdf(b, 5))

    def clayton(u: Array, v: Array) -> Array:
        return np.asarray((u * v) ** (-theta - 1) * (u**-theta + v**-theta - 1) ** (-2 - 1 / theta))

    def gumbel(u: Array, v: Array) -> Array:
        a, b, power = -np.log(u), -np.log(v), 1 + theta / 2
        length = (a**power + b**power) ** (1 / power)
        return np.asarray(
            np.exp(a + b - length) * (a * b) ** (power - 1) * length ** (1 - 2 * power) * (length + power - 1)
        )

    def frank(u: Array, v: Array) -> Array:
        return np.asarray(
            np.exp(-8 * rho * (u + v))
            / (np.expm1(-8 * rho) + np.expm1(-8 * rho * u) * np.expm1(-8 * rho * v)) ** 2
        )

    return [
        (sc.GaussianCopula(rho), gaussian),
        (sc.StudentCopula(rho, 5), student),
        (sc.ClaytonCopula(theta), clayton),
        (sc.GumbelCopula(1 + theta / 2), gumbel),
        (sc.FrankCopula(8 * rho), frank),
    ][rng.integers(5)]


def _cells(law: Any, count: int) -> tuple[Array, Array, Array]:
    """The score, value and chance of cells in the normal score, none of which straddles a jump of the law."""
    edges = np.linspace(-8, 8, count)
    if hasattr(law, "pmf"):
        edges = np.union1d(edges, stats.norm.ppf(law.cdf(np.arange(law.support()[1]))))
    scores = (edges[1:] + edges[:-1]) / 2
    values = np.where(scores < 0, law.ppf(stats.norm.cdf(scores)), law.isf(stats.norm.sf(scores)))
    return scores, values, stats.norm.pdf(scores) * np.diff(edges)


def _grid(laws: list[Any], density: Callable[..., Any]) -> tuple[list[Array], Array]:
    """Each input's values, and the chance of each combination of them."""
    scores, nodes, chances = map(list, zip(*(_cells(law, 1001) for law in laws), strict=True))
    weights = reduce(np.multiply.outer, chances) * density(*np.ix_(*map(stats.norm.cdf, scores)))
    continuous = [axis for axis, law in enumerate(laws) if not hasattr(law, "pmf")]
    for axis in set(range(len(laws))) - set(continuous):
        nodes[axis], starts = np.unique(nodes[axis], return_index=True)
        weights = np.add.reduceat(weights, starts, axis)
    if len(continuous) == 1:
        # A step's error does not average out over a second axis, so the only one must be fine.
        (axis,) = continuous
        finer, nodes[axis], _ = _cells(laws[axis], 100_001)
        weights = PchipInterpolator(scores[axis], weights, axis)(finer)
    return nodes, weights.clip(1e-300) / weights.sum()


def _small_part(shape: Shape, laws: list[Any], is_dependent: bool, rng: np.random.Generator) -> Part:
    slopes, cross = rng.uniform(0.4, 1.1, len(laws)) * rng.choice([-1, 1], len(laws)), rng.uniform(-0.3, 0.3)
    means, sds = np.array([[law.mean(), law.std()] for law in laws]).T

    def model(x: Array) -> Array:
        standard = (x - means) / sds
        return shape(standard @ slopes + cross * standard[..., 0] * standard[..., -1] * (len(laws) - 1))

    copula, density = _copula(rng) if is_dependent and len(laws) == 2 else (None, lambda *ranks: 1.0)
    nodes, weights = _grid(laws, density)
    outputs = model(np.stack(np.meshgrid(*nodes, indexing="ij"), axis=-1))
    mean = float((weights * outputs).sum())
    moments = weights * (outputs - mean)
    alone = [(moments.sum(other) ** 2 / weights.sum(other)).sum() for other in (1, 0) if len(laws) == 2]
    return Part(laws, copula, model, mean, np.array([0, *alone, (moments * (outputs - mean)).sum()]))


def _large_part(shape: Shape, size: int, rng: np.random.Generator) -> Part:
    """shape(wᵀx) for normal x, or else wᵀx for Student x, whose conditional means are linear too."""
    rho = rng.uniform(-0.7, 0.8)
    corr = chain(size, rho) if rng.random() < 0.6 else np.where(np.eye(size), 1, abs(rho))
    slopes = rng.normal(size=size) * (rng.random(size) < 0.8) + np.eye(size)[0]
    slopes /= np.sqrt(slopes @ corr @ slopes)
    known = np.array([0, *(explained(slopes, corr, members(mask)) for mask in range(1, 1 << size))]).clip(
        0, 1
    )
    if rng.random() < 0.25:
        return Part([stats.t(12)] * size, sc.StudentCopula(corr, 12), lambda x: x @ slopes, 0, known * 1.2)
    # Mehler's formula: val(u) = Σ c_k² r^k, with c the shape's Hermite coefficients and r what u explains.
    scores = np.linspace(-10, 10, 40_001)
    weights = stats.norm.pdf(scores) / stats.norm.pdf(scores).sum()
    mean = float(weights @ shape(scores))
    centred, below, term, squares = weights * (shape(scores) - mean), 0 * scores, 1 + 0 * scores, [0.0]
    for degree in range(1, 600):
        below, term = term, (scores * term - np.sqrt(degree - 1) * below) / np.sqrt(degree)
        squares.append((centred @ term) ** 2)
    variance = centred @ shape(scores)
    # Of a step, the terms beyond the last fall as k^(−3/2). They count only where r is all but 1.
    reach = np.sqrt(-600 * np.log(np.maximum(known, 1e-9)))
    rest = (variance - sum(squares)) * (np.exp(-(reach**2)) - np.sqrt(np.pi) * reach * erfc(reach))
    values = np.polynomial.polynomial.polyval(known, squares) + rest
    return Part([stats.norm()] * size, sc.GaussianCopula(corr), lambda x: shape(x @ slopes), mean, values)


def _part(
    shapes: Sequence[Shape], laws: list[Any], room: int, is_dependent: bool, rng: np.random.Generator
) -> Part:
    while True:
        shape, size = (
            shapes[int(rng.integers(len(shapes)))],
            min(room, rng.choice([1, 2, 2, int(rng.integers(3, 9))])),
        )
        if size > 2 and is_dependent:
            return _large_part(shape, size, rng)
        chosen = [laws[at] for at in rng.integers(len(laws), size=min(size, 2))]
        part = _small_part(shape, chosen, is_dependent, rng)
        if part.values[-1] > 1e-3:
            return part


def draw(seed: int) -> Problem:
    rng = np.random.default_rng([seed, 8])
    kind = str(rng.choice(["smooth", "noisy", "rough", "heavy"], p=[0.6, 0.1, 0.2, 0.1]))
    size = int(
        rng.choice([2, 3, 4, 5, 6, 8, 10, 15, 30], p=[0.1, 0.15, 0.15, 0.15, 0.15, 0.12, 0.1, 0.05, 0.03])
    )
    budget = None if rng.random() < 0.2 else int(100 * 10 ** rng.uniform(0, 3.5))
    is_product, is_dependent = size <= 10 and rng.random() < 0.4, rng.random() < 0.7
    parts: list[Part] = []
    while room := size - sum(len(part.laws) for part in parts):
        laws = _HEAVY if kind == "heavy" and not parts else _LIGHT
        parts.append(
            _part(_ROUGH if kind == "rough" and len(parts) < 2 else _SMOOTH, laws, room, is_dependent, rng)
        )
    # As in most real models, a few parts matter much more than the rest.
    sizes = rng.uniform(0.5, 1, len(parts)) / np.arange(1, len(parts) + 1) * (0.7 if is_product else 1)
    scales = sizes / np.sqrt([part.values[-1] for part in parts])
    tables = [scale**2 * part.values for scale, part in zip(scales, parts, strict=True)]
    if is_product:
        tables = [reduce(np.kron, [1 + table for table in tables[::-1]]) - 1]
    variance = sum(table[-1] for table in tables)
    noise = variance * 10 ** rng.uniform(-2.5, 0) * (kind == "noisy")
    places = np.split(np.arange(size), np.cumsum([len(part.laws) for part in parts])[:-1])

    def model_with(noise_seed: int) -> Model:
        fresh = np.random.default_rng(noise_seed)

        def model(x: Array) -> Array:
            terms = [
                s * (part.model(x[:, at]) - part.mean)
                for s, part, at in zip(scales, parts, places, strict=True)
            ]
            output = np.prod(np.add(terms, 1), axis=0) if is_product else np.sum(terms, axis=0)
            return np.asarray(output + np.sqrt(noise) * fresh.standard_normal(len(x)))

        return model

    names = [f"x{j + 1}" for j in range(size)]
    copulas = {tuple(names[j] for j in at): p.copula for p, at in zip(parts, places, strict=True) if p.copula}
    inputs = sc.Inputs(dict(zip(names, [law for part in parts for law in part.laws], strict=True)), copulas)
    indices = np.hstack([three_indices(table) for table in tables]) / (variance + noise)
    return Problem(model_with, inputs, indices, budget, kind)
