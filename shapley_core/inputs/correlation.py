"""Correlation matrices, singular ones included."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array, floats
from ..errors import InputError

# A conditional variance below this is rounding: the input is a function of the earlier ones.
SINGULAR = 1e-12
_TOLERANCE = 1e-9
_NUGGET = 1e-8


def is_possible(matrix: Array) -> bool:
    return bool(np.linalg.eigvalsh(matrix)[0] > -_TOLERANCE)


def labelled(table: ArrayLike) -> tuple[ArrayLike, list[str] | None]:
    """A Series or a square DataFrame with its rows in the order of its labels, and those, if names."""
    if not isinstance(table, pd.Series | pd.DataFrame):
        return table, None
    named = [axis for axis in table.axes if not pd.api.types.is_integer_dtype(axis)]
    if not named:
        return table, None
    if not named[-1].is_unique or set(named[0]) != set(named[-1]):
        raise InputError("The rows and the columns must carry the same labels, each once.")
    return table.loc[named[-1]] if len(named) == 2 else table, [str(label) for label in named[-1]]


def places(labels: Sequence[str] | None, names: Sequence[str], label: str) -> list[int] | None:
    """Where each name is among the labels. None if they have nothing in common, so that order must serve."""
    if labels is None or not {text.casefold().strip() for text in labels} & {
        name.casefold() for name in names
    }:
        return None
    if missing := [name for name in names if name not in labels]:
        raise InputError(
            f"{label} is labelled {', '.join(labels)}, and has nothing for {missing[0]!r}. "
            "Use the same names, or pass a plain array in the same order."
        )
    return [labels.index(name) for name in names]


def checked_correlation(corr: ArrayLike, label: str = "correlation") -> Array:
    """A read-only copy of a valid correlation matrix."""
    try:
        matrix = floats(corr)
    except (TypeError, ValueError):
        raise InputError(f"The {label} matrix must be a square table of numbers.") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
        raise InputError(f"The {label} matrix must be square, not of shape {matrix.shape}.")
    if not (np.abs(matrix) <= 1 + _TOLERANCE).all():
        raise InputError(f"Every {label} must be a number from −1 to 1.")
    if np.abs(np.diag(matrix) - 1).max() > _TOLERANCE:
        raise InputError(f"The {label} matrix must have 1 all along its diagonal.")
    if np.abs(matrix - matrix.T).max() > _TOLERANCE:
        raise InputError(f"The {label} matrix must be symmetric.")
    if not is_possible(matrix):
        raise InputError(
            f"These {label}s are impossible together: no inputs can have them all, as the matrix is not "
            "positive semi-definite. Weaken some of them."
        )
    symmetric: Array = np.clip((matrix + matrix.T) / 2, -1, 1)
    symmetric.flags.writeable = False
    return symmetric


def triangular_factor(matrix: Array) -> Array:
    """Lower triangular L with L Lᵀ = matrix. An input that the earlier ones fix gets a zero column."""
    try:
        factor = np.linalg.cholesky(matrix)
        if np.diag(factor).min() ** 2 > SINGULAR:
            return factor
    except np.linalg.LinAlgError:
        pass
    factor = np.zeros_like(matrix)
    for column in range(len(matrix)):
        left = matrix[column:, column] - factor[column:, :column] @ factor[column, :column]
        if left[0] > SINGULAR:
            factor[column:, column] = left / np.sqrt(left[0])
    if np.abs(factor @ factor.T - matrix).max() < 1e-8:
        return factor
    # Nearly singular, as for a smooth random field: tiny pivots have magnified the rounding.
    return np.linalg.cholesky((1 - _NUGGET) * matrix + _NUGGET * np.eye(len(matrix)))
