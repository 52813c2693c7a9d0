"""Y = 10ᵏx₁ + x₂ when x₁ = 10ᵏg(x₂), with x₂ on equally likely points from −1 to 1."""

from collections.abc import Callable

import numpy as np

from ...arrays import Array
from ...inputs.clouds import Cloud
from ...results.indices import Indices
from ..shared.finite_laws import finite_indices
from ..shared.joint_laws import PAIR

LINKS: dict[str, Callable[[Array], Array]] = {
    "line": lambda x: x,
    "cube": lambda x: x**3,
    "square": lambda x: x**2,
}
# From whole numbers, so that x and −x have exactly the same square.
_X2 = np.arange(-20, 21) / 20


def _x1(link: str, power: int) -> Array:
    return np.asarray(10.0**power * LINKS[link](_X2))


def tied_indices(link: str, power: int) -> Indices:
    x1 = _x1(link, power)
    return finite_indices(np.column_stack([x1, _X2]), np.full(len(_X2), 1 / len(_X2)), 10.0**power * x1 + _X2)


def untied_indices(link: str, power: int) -> Indices:
    """The same marginals, made independent."""
    x1, x2 = (grid.ravel() for grid in np.meshgrid(_x1(link, power), _X2))
    return finite_indices(np.column_stack([x1, x2]), np.full(len(x1), 1 / len(x1)), 10.0**power * x1 + x2)


def tied_cloud(link: str, power: int) -> Cloud:
    reach = 1.1 * 10.0**power
    return Cloud(PAIR, _x1(link, power), _X2, [-reach, reach], [-1.1, 1.1])
