"""val(u) from a formula (Owen and Prieur 2017)."""

from collections.abc import Callable
from math import pi, sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Model, Players, floats
from ..errors import InputError
from ..estimates import Estimate, Method, ValueTable
from ..games import MAX_TABLE_PLAYERS
from ..inputs.correlation import SINGULAR, checked_correlation, labelled, places
from ..inputs.elliptical import GaussianCopula
from ..inputs.fgm import FGMCopula
from ..inputs.joint import Inputs, blocks_of, marginals_of
from ..inputs.marginals import is_constant
from ..models.formulas import Formula
from ..models.formulas.linear_form import linear_form
from ..models.runs import CONSTANT_OUTPUT
from ..results.indices import Indices, build_indices

#: It reads a formula and never runs it, so it is no `Route`.
CLOSED_FORM = Method(
    name="closed form",
    label="closed form",
    account="val(u) was computed from a closed form (Owen and Prieur 2017).",
)
SCOPE = "Closed forms are known for linear formulas and their exponentials, with suitable inputs."
# Cov(x, 2F(x) − 1) / sd(x), which is all that the FGM copula sees of a marginal.
_RANK_COVARIANCE = {"uniform": 1 / sqrt(3), "exponential": 1 / 2, "normal": 1 / sqrt(pi)}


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
    return _numbered(_linear_table, beta, cov)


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
    return _numbered(_exponential_table, beta, cov)


def closed_form(model: Model, inputs: Inputs, players: Players) -> Estimate | None:
    """The exact answer, if the model is a formula of a known form and these inputs suit it."""
    form = linear_form(model) if isinstance(model, Formula) else None
    if form is None or not len(form.beta) == len(inputs) <= MAX_TABLE_PLAYERS:
        return None
    marginals = marginals_of(inputs)
    if not all(law.family or is_constant(law) for law in marginals):
        return None
    scaled = form.beta * [law.sd if law.family else 0.0 for law in marginals]
    is_linear, copula = not form.is_exponential, blocks_of(inputs)[0].copula
    if is_linear and len(inputs) == 2 and isinstance(copula, FGMCopula):
        ranks = np.array([_RANK_COVARIANCE[law.family] for law in marginals])
        return _estimate(*_fgm_table(scaled, ranks, copula.theta), np.eye(2), players)
    if (corr := known_correlation(inputs)) is None:
        return None
    if is_linear:
        return _estimate(*_linear_table(scaled, corr), corr, players)
    if not all(law.family in ("normal", None) for law in marginals):
        return None
    means = [law.mean if law.family else law.atoms[0] for law in marginals]
    return _estimate(*_exponential_table(scaled, corr, form.offset + float(form.beta @ means)), corr, players)


def known_correlation(inputs: Inputs) -> Array | None:
    """The inputs' Pearson correlations, where the copulas state them and every variance is known."""
    if not all(law.family or is_constant(law) for law in marginals_of(inputs)):
        return None
    corr = np.eye(len(inputs))
    for block in blocks_of(inputs):
        if isinstance(block.copula, GaussianCopula) and {law.family for law in block.marginals} == {"normal"}:
            corr[np.ix_(block.positions, block.positions)] = block.copula.matrix(len(block.positions))
        elif block.copula is not None:
            return None
    return corr


def explained_variances(corr: Array, covariances: Array) -> Array:
    """c_uᵀ R_uu⁺ c_u for every subset u: what a linear regression on u explains.

    Each input doubles a batch of Schur complements, one half conditioned on it and one not.
    """
    matrices, loadings, values = corr[:, :, None], covariances[:, None], np.zeros(1)
    for _ in range(len(corr)):
        pivot, column, rest = matrices[0, 0], matrices[1:, 0], matrices[1:, 1:]
        inverse = np.divide(1, pivot, out=np.zeros(pivot.shape), where=pivot > SINGULAR)
        slopes = column * inverse
        values = np.concatenate([values, values + loadings[0] ** 2 * inverse])
        loadings = np.concatenate([loadings[1:], loadings[1:] - slopes * loadings[0]], axis=-1)
        matrices = np.concatenate([rest, rest - slopes[:, None] * column], axis=-1)
    return values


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


def _linear_table(scaled: Array, corr: Array) -> tuple[Array, float]:
    largest = np.abs(scaled).max()
    values = explained_variances(corr, corr @ (scaled / (largest or 1)))
    if values[-1] <= 1e-14:
        raise InputError(CONSTANT_OUTPUT)
    with np.errstate(over="ignore"):
        return values / values[-1], float(values[-1] * largest**2)


def _exponential_table(scaled: Array, corr: Array, log_median: float = 0.0) -> tuple[Array, float]:
    shares, spread = _linear_table(scaled, corr)
    if not np.isfinite(spread):
        raise InputError("The variance of βᵀx is too large to compute with. Use a smaller β.")
    spread = max(spread, 1e-200)
    # Sets that explain everything must tie exactly, because exp magnifies any rounding between them.
    shares = np.where(shares > 1 - 1e-14, 1.0, shares)
    values = np.exp(spread * (shares - 1)) * np.expm1(-spread * shares) / np.expm1(-spread)
    with np.errstate(over="ignore"):
        return values, float(-np.exp(2 * (log_median + spread)) * np.expm1(-spread))


def _fgm_table(scaled: Array, ranks: Array, theta: float) -> tuple[Array, float]:
    """E[x₂ | x₁] is linear in 2F(x₁) − 1, which has variance 1/3."""
    cross = 2 * theta * np.prod(scaled * ranks)
    variance = scaled @ scaled + cross
    if variance <= 0:
        raise InputError(CONSTANT_OUTPUT)
    alone = scaled**2 + cross + (theta * scaled * ranks)[::-1] ** 2 / 3
    return np.array([0, *alone / variance, 1]), float(variance)


def _estimate(values: Array, variance: float, corr: Array, players: Players | None = None) -> Estimate:
    spectrum = np.linalg.eigvalsh(corr)
    is_fragile = ((spectrum > 1e-14) & (spectrum < 1e-10)).any()
    fragile = "The correlation matrix is all but singular, so rounding may reach the third decimal."
    table = ValueTable(values) if players is None else ValueTable(values).merged(players)
    return Estimate.from_table(CLOSED_FORM.name, "exact", table, variance, [fragile] if is_fragile else [])


def _numbered_names(size: int) -> list[str]:
    return [f"x{j + 1}" for j in range(size)]


def _numbered(
    table_of: Callable[[Array, Array], tuple[Array, float]], beta: ArrayLike, cov: ArrayLike
) -> Indices:
    scaled, corr = _standardised(beta, cov)
    return build_indices(_numbered_names(len(corr)), _estimate(*table_of(scaled, corr), corr))
