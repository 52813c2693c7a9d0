"""A model made from another."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Model, floats
from .formulas import Formula


@dataclass(frozen=True)
class Event:
    """Whether a model's output exceeds a threshold. Its Shapley effects are the target Shapley effects."""

    model: Model
    threshold: float

    def __call__(self, x: Array) -> Array:
        output = floats(self.model(x))
        # A failed run must stay failed, and not count as "no event".
        return np.where(np.isfinite(output), output > self.threshold, output)


def is_formula(model: Model) -> bool:
    """Or a formula's event. Its runs are free, and it is not random."""
    return isinstance(model.model if isinstance(model, Event) else model, Formula)
