"""Draws of two inputs, for a picture of their dependence."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc, rankdata

from ..arrays import Array, Model
from .joint import Inputs, marginals_of, points_from_noise

_POINTS = 512
_SURFACE_NODES = 41
_SCORE_RANGE = np.array([-3.3, 3.3])
# The same noise serves every law, so points glide as a parameter moves.
_PAIR_NOISE = ndtri(qmc.Sobol(2, rng=0).random(_POINTS)).T


@dataclass(frozen=True)
class Cloud:
    """``surface`` is a grid's x, y and the model's outputs as ranks from 0 to 1, so any scale shows."""

    names: tuple[str, str]
    x: Array
    y: Array
    x_range: list[float]
    y_range: list[float]
    surface: tuple[Array, Array, Array] | None = None


_drawn: WeakKeyDictionary[Inputs, dict[tuple[int, int], Cloud]] = WeakKeyDictionary()


def _to_pixels(values: Array, span: list[float]) -> Array:
    """Digits that no screen shows would triple what a slider's frames send to a phone."""
    return values.round(3 - int(np.floor(np.log10(span[1] - span[0]) + 0.5)))


def _draws(inputs: Inputs, pair: tuple[int, int]) -> Cloud:
    """The ranges depend on the marginals alone."""
    noise = np.random.default_rng(0).standard_normal((len(inputs), _POINTS))
    noise[sorted(pair)] = _PAIR_NOISE
    x, y = points_from_noise(inputs, noise)[list(pair)]
    x_range, y_range = (
        (end + (np.ptp(end) or abs(end[0]) or 1) * np.array([-0.03, 0.03])).tolist()
        for end in _ends(inputs, pair)
    )
    names = inputs.names[pair[0]], inputs.names[pair[1]]
    return Cloud(names, _to_pixels(x, x_range), _to_pixels(y, y_range), x_range, y_range)


def _ends(inputs: Inputs, pair: tuple[int, int]) -> list[Array]:
    return [marginals_of(inputs)[position].values(_SCORE_RANGE) for position in pair]


def cloud_of(inputs: Inputs, pair: tuple[int, int], model: Model | None = None) -> Cloud:
    """A model of two inputs also gives its surface."""
    drawn = _drawn.setdefault(inputs, {})
    cloud = drawn[pair] = drawn.get(pair) or _draws(inputs, pair)
    if model is None or len(inputs) != 2 or pair[0] == pair[1]:
        return cloud
    across, up = (np.linspace(low, high, _SURFACE_NODES) for low, high in _ends(inputs, pair))
    nodes = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)[:, list(pair)]
    with np.errstate(all="ignore"):
        ranks = rankdata(np.ravel(model(nodes)), nan_policy="omit") / len(nodes)
    return replace(cloud, surface=(across, up, ranks.reshape(_SURFACE_NODES, _SURFACE_NODES)))
