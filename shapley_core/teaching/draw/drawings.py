"""A drawing as a law: two inputs fall on the centre of any painted cell, all equally likely."""

import numpy as np

from ...arrays import Array, Model
from ...errors import InputError
from ...models.formulas.formula import formula_for
from ...models.runs import CONSTANT_OUTPUT
from ...results.indices import Indices
from ..shared.finite_laws import finite_indices

SIDE = 11
USUAL_FORMULA = "x1^2"
_STEPS = np.arange(SIDE) - SIDE // 2
#: The values of each input, from −1 to 1.
CENTRES = _STEPS / _STEPS[-1]
# A drawing is read in rows from the top.
_ACROSS, _UP = np.meshgrid(_STEPS, -_STEPS)
CELLS = np.column_stack([_ACROSS.ravel(), _UP.ravel()]) / _STEPS[-1]


def _written(is_painted: Array) -> str:
    return "".join("1" if cell else "0" for cell in is_painted.ravel())


SHAPES = {
    "ring": _written(np.abs(np.hypot(_ACROSS, _UP) - 5) < 0.5),
    "triangle": _written(_ACROSS + _UP <= 0),
    "cross": _written(np.abs(_ACROSS) == np.abs(_UP)),
    "three points": _written(np.isin(_ACROSS + 1j * _UP, [0, 5, 5j])),
    "square": "1" * SIDE**2,
}


def law_of(drawing: str) -> Array:
    """The chance of each of `CELLS`."""
    painted = np.array([cell == "1" for cell in drawing])
    if painted.sum() < 2:
        raise InputError("Paint two cells or more, where the inputs may fall.")
    return np.asarray(painted / painted.sum())


def model_of(formula: str) -> Model:
    return formula_for(formula, ["x1", "x2"])


def indices_of(law: Array, model: Model) -> Indices:
    """The model is run only where the inputs can fall."""
    points, chances = CELLS[law > 0], law[law > 0]
    outputs = np.asarray(model(points))
    if not (is_defined := np.abs(outputs) < 1e150).all():
        x1, x2 = points[is_defined.argmin()]
        raise InputError(f"The inputs can fall on ({x1:zg}, {x2:zg}), where the formula has no usable value.")
    # On a circle, x1^2 + x2^2 varies by its rounding alone.
    if np.ptp(outputs) <= 1e-13 * np.abs(outputs).max():
        raise InputError(CONSTANT_OUTPUT)
    return finite_indices(points, chances, outputs)


def correlation_of(law: Array) -> float:
    """Pearson's. It is taken as 0 if an input is constant."""
    (first, both), (_, second) = np.cov(CELLS.T, aweights=law, bias=True)
    return float(both / np.sqrt(first * second)) if min(first, second) > 1e-20 else 0.0


def is_independent(law: Array) -> bool:
    table = law.reshape(SIDE, SIDE)
    return np.allclose(table, np.outer(table.sum(axis=1), table.sum(axis=0)), rtol=0, atol=1e-12)
