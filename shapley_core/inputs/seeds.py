"""The ``rng=`` argument."""

import numpy as np

from ..arrays import Seed
from ..errors import InputError

#: The largest that a page's control takes.
MAX_CONTROL_SEED = 999_999


def generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(
            f"The seed must be a whole number, 0 or more, or a Generator, not {rng!r}."
        ) from None
