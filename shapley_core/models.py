"""Models whose form is known, so that `analyze` can use a closed form."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array


@dataclass(frozen=True)
class Linear:
    """βᵀx."""

    beta: tuple[float, ...]

    def __call__(self, x: Array) -> Array:
        return np.asarray(x @ np.array(self.beta))


@dataclass(frozen=True)
class Exponential:
    """exp(βᵀx)."""

    beta: tuple[float, ...]

    def __call__(self, x: Array) -> Array:
        return np.asarray(np.exp(x @ np.array(self.beta)))
