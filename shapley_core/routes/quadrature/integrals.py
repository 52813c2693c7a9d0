"""What quadrature finds, on one grid or several, and how far off that may be."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from .grids import RIM_WEIGHT


@dataclass(frozen=True, kw_only=True)
class Integrals:
    """Each array has a row for each output. In ``values``, bit k stands for the input at ``order[k]``."""

    values: Array
    order: list[int]
    mean: Array
    variance: Array
    #: In the shares, from the spacing of the nodes and from any separation of the model into factors.
    grid_error: Array
    rim_share: Array
    #: The variance that fresh runs found between the nodes.
    unseen: Array
    radius: float
    is_finite_sum: bool = False

    @property
    def unseen_share(self) -> Array:
        """Doubled, since it rests on the few runs that met the feature."""
        return np.asarray(2 * self.unseen / np.maximum(self.variance + self.unseen, 1e-300))

    @property
    def error(self) -> Array:
        on_nodes = self.grid_error + RIM_WEIGHT * self.rim_share + 1e-9
        return np.asarray(np.minimum(np.maximum(on_nodes, self.unseen_share), 1))
