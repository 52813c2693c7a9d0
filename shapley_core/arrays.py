"""Type names shared across the library."""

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
