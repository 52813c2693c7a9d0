"""Type names shared across the library, and the one way in for users' numbers."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Model: TypeAlias = Callable[[Array], ArrayLike]
#: For each player of the game, the positions of its inputs.
Players: TypeAlias = list[list[int]]
Progress: TypeAlias = Callable[[float], object]
Seed: TypeAlias = int | np.random.Generator | None


def floats(given: ArrayLike) -> Array:
    """A copy as real numbers, with NaN for what is masked. Raises TypeError or ValueError otherwise."""
    if np.iscomplexobj(given):
        raise TypeError("complex numbers")
    if isinstance(given, np.ma.MaskedArray):
        return np.ma.filled(given.astype(float), np.nan)
    return np.array(given, dtype=float)
