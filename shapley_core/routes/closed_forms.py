"""val(u) from a formula (Owen and Prieur 2017)."""

from math import pi, sqrt

import numpy as np

from ..arrays import Array, Model, Players
from ..errors import InputError
from ..estimates import Estimate, Method, ValueTable
from ..games import MAX_TABLE_PLAYERS
from ..inputs.correlation import SINGULAR
from ..inputs.elliptical import GaussianCopula
from ..inputs.fgm import FGMCopula
from ..inputs.joint import Inputs, blocks_of, marginals_of
from ..inputs.marginals import is_constant
from ..models.formulas import Formula
from ..models.formulas.linear_form import linear_form
from ..models.runs import CONSTANT_OUTPUT

#: It reads a formula and never runs it, so it is no `Route`.
CLOSED_FORM = Method(
    name="closed form",
    label="closed form",
    account="val(u) was computed from a closed form (Owen and Prieur 2017).",
)
SCOPE = "Closed forms are known for linear formulas and their exponentials, with suitable inputs."
# Cov(x, 2F(x) − 1) / sd(x), which is all that the FGM copula sees of a marginal.
_RANK_COVARIANCE = {"uniform": 1 / sqrt(3), "exponential": 1 / 2, "normal": 1 / sqrt(pi)}


def closed_form(model: Model, inputs: Inputs, players: Players) -> Estimate | None:
    """The exact answer, if the model is a formula of a known form and these inputs suit it."""
    if not isinstance(model, Formula) or not len(model.names) == len(inputs) <= MAX_TABLE_PLAYERS:
        return None
    marginals = marginals_of(inputs)
    laws = zip(model.names, marginals, strict=True)
    form = linear_form(model, {name: law.atoms[0] for name, law in laws if is_constant(law)})
    if form is None:
        return None
    if not all(law.family or is_constant(law) for law in marginals):
        return None
    scaled = form.beta * [law.sd if law.family else 0.0 for law in marginals]
    is_linear, copula = not form.is_exponential, blocks_of(inputs)[0].copula
    if is_linear and len(inputs) == 2 and isinstance(copula, FGMCopula):
        ranks = np.array([_RANK_COVARIANCE[law.family] for law in marginals])
        return exact_estimate(*_fgm_table(scaled, ranks, copula.theta), np.eye(2), players)
    if (corr := known_correlation(inputs)) is None:
        return None
    if is_linear:
        return exact_estimate(*linear_table(scaled, corr), corr, players)
    if not all(law.family in ("normal", None) for law in marginals):
        return None
    means = [law.mean if law.family else law.atoms[0] for law in marginals]
    return exact_estimate(
        *exponential_table(scaled, corr, form.offset + float(form.beta @ means)), corr, players
    )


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


def linear_table(scaled: Array, corr: Array) -> tuple[Array, float]:
    largest = np.abs(scaled).max()
    values = explained_variances(corr, corr @ (scaled / (largest or 1)))
    if values[-1] <= 1e-14:
        raise InputError(CONSTANT_OUTPUT)
    with np.errstate(over="ignore"):
        return values / values[-1], float(values[-1] * largest**2)


def exponential_table(scaled: Array, corr: Array, log_median: float = 0.0) -> tuple[Array, float]:
    shares, spread = linear_table(scaled, corr)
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


def exact_estimate(values: Array, variance: float, corr: Array, players: Players | None = None) -> Estimate:
    spectrum = np.linalg.eigvalsh(corr)
    is_fragile = ((spectrum > 1e-14) & (spectrum < 1e-10)).any()
    fragile = "The correlation matrix is all but singular, so rounding may reach the third decimal."
    table = ValueTable(values) if players is None else ValueTable(values).merged(players)
    return Estimate.from_table(CLOSED_FORM.name, "exact", table, variance, [fragile] if is_fragile else [])
