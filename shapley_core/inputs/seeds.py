"""The ``rng=`` argument."""

import numpy as np

from ..arrays import Seed
from ..errors import InputError

#: The largest that a page's control takes.
MAX_CONTROL_SEED = 999_999


def generator(rng: Seed) -> np.random.Generator:
    try:
        given = np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(
            f"The seed must be a whole number, 0 or more, or a Generator, not {rng!r}."
        ) from None
    # SciPy's Sobol' points follow a generator's seed, not its state. One that has moved on needs a new seed.
    bits, seed = given.bit_generator, given.bit_generator.seed_seq
    is_at_start = isinstance(seed, np.random.SeedSequence) and np.random.PCG64(seed).state == bits.state
    return given if is_at_start else np.random.default_rng(given.integers(2**63, size=2))
