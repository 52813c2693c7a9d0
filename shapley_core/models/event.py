"""A model made from another."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Model, floats


@dataclass(frozen=True)
class Event:
    """Whether a model's output exceeds a threshold. Its Shapley effects are the target Shapley effects."""

    model: Model
    threshold: float

    def __call__(self, x: Array) -> Array:
        output = floats(self.model(x))
        # A failed run must stay failed, and not count as "no event".
        return np.where(np.isfinite(output), output > self.threshold, output)
