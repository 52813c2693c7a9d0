"""`linear_gaussian` and `exponential_gaussian`: the closed forms, from β and a covariance matrix."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats
from .errors import InputError
from .games import MAX_TABLE_PLAYERS
from .inputs.correlation import checked_correlation, labelled, places
from .results.indices import Indices, build_indices
from .routes.closed_forms import exact_estimate, exponential_table, linear_table


def linear_gaussian(beta: ArrayLike, cov: ArrayLike) -> Indices:
    """Exact indices of βᵀx for normal x, from val(u) = c_uᵀ Σ_uu⁺ c_u with c = Σβ.

    Parameters
    ----------
    beta : (d,) array_like
        The coefficients, up to 22.
    cov : (d, d) array_like
        The inputs' covariance, which may be singular. A DataFrame is matched to a Series ``beta`` by label.

    Returns
    -------
    Indices
        The inputs are named x1, x2, ...

    Examples
    --------
    >>> linear_gaussian([1, 2], [[1, 0], [0, 1]]).shapley
    array([0.2, 0.8])
    """
    return _numbered(linear_table, beta, cov)


def exponential_gaussian(beta: ArrayLike, cov: ArrayLike) -> Indices:
    """Exact indices of exp(βᵀx) for normal x with mean 0.

    val(u) / σ² = (e^v(u) − 1) / (e^v(all) − 1), with v the val of βᵀx. A variance beyond floating point
    is reported as inf; the shares stay exact.

    Parameters
    ----------
    beta : (d,) array_like
        The coefficients, up to 22.
    cov : (d, d) array_like
        The inputs' covariance, which may be singular. A DataFrame is matched to a Series ``beta`` by label.

    Returns
    -------
    Indices
        The inputs are named x1, x2, ...

    Examples
    --------
    For a large β₁ and β₂ = 1, the first share tends to (1 + 1/e) / 2.

    >>> exponential_gaussian([8, 1], [[1, 0], [0, 1]]).shapley.round(4)
    array([0.6839, 0.3161])
    """
    return _numbered(exponential_table, beta, cov)


def _standardised(beta: ArrayLike, cov: ArrayLike) -> tuple[Array, Array]:
    """β_j sd(x_j) and the correlation matrix, which no change of units affects."""
    (beta, beta_labels), (cov, cov_labels) = labelled(beta), labelled(cov)
    try:
        coefficients, matrix = np.atleast_1d(floats(beta)), np.atleast_2d(floats(cov))
    except (TypeError, ValueError):
        raise InputError("beta must be a list of numbers, and cov a square table of numbers.") from None
    size = len(coefficients)
    if coefficients.ndim != 1 or matrix.shape != (size, size):
        raise InputError(f"beta has {size} entries, so cov must be {size} × {size}, not {matrix.shape}.")
    numbered = _numbered_names(size)
    if beta_labels and set(beta_labels) == set(numbered):
        coefficients = coefficients[[beta_labels.index(name) for name in numbered]]
        cov_labels, beta_labels = cov_labels or beta_labels, numbered
    names = beta_labels or (numbered if set(cov_labels or ()) == set(numbered) else [])
    if order := places(cov_labels, names, "cov"):
        matrix = matrix[np.ix_(order, order)]
    if not 1 <= size <= MAX_TABLE_PLAYERS:
        raise InputError(f"The closed forms take 1 to {MAX_TABLE_PLAYERS} inputs, not {size}. Use analyze.")
    if not (np.isfinite(coefficients).all() and np.isfinite(matrix).all()):
        raise InputError("beta and cov must be finite.")
    if (np.diag(matrix) < 0).any():
        raise InputError(f"cov gives x{np.diag(matrix).argmin() + 1} a negative variance.")
    sd = np.sqrt(np.diag(matrix))
    if matrix[sd == 0].any():
        raise InputError("cov gives a constant input a covariance, which is impossible.")
    unit = np.where(sd > 0, sd, 1)
    return coefficients * sd, checked_correlation(matrix / unit / unit[:, None] + np.diag(sd == 0))


def _numbered_names(size: int) -> list[str]:
    return [f"x{j + 1}" for j in range(size)]


def _numbered(
    table_of: Callable[[Array, Array], tuple[Array, float]], beta: ArrayLike, cov: ArrayLike
) -> Indices:
    scaled, corr = _standardised(beta, cov)
    return build_indices(_numbered_names(len(corr)), exact_estimate(*table_of(scaled, corr), corr))
