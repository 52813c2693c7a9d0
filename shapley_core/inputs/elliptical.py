"""The Gaussian and Student copulas."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ..arrays import Array
from ..errors import InputError
from .copula import Columns, Copula, Family, Order, Redraw, checked_parameter, in_orders
from .correlation import checked_correlation, labelled, places, triangular_factor
from .kendall import rho_of
from .tabulated import Tabulated

_CACHED_ORDERS = 64
_SHORT_COLUMN = 1024
# A matrix with a smaller eigenvalue is factorised with care for perfect dependence.
_WELL_CONDITIONED = 1e-7


class _Elliptical(Copula):
    def __init__(self, corr: ArrayLike) -> None:
        self.corr: float | Array
        corr, self._labels = labelled(corr)
        if np.isscalar(corr):
            self.corr = checked_parameter("The copula's correlation", corr, -1, 1)
        else:
            self.corr = checked_correlation(corr, "copula correlation")
        self.exchangeable = (
            isinstance(self.corr, float) or len(np.unique(self.corr[np.tri(len(self.corr), k=-1) > 0])) <= 1
        )
        self._factors: dict[Order, tuple[Array, Array]] = {}

    def matrix(self, size: int) -> Array:
        if isinstance(self.corr, float):
            return np.where(np.eye(size, dtype=bool), 1.0, self.corr)
        return self.corr

    def _checked_matrix(self, names: Sequence[str]) -> Array:
        matrix = self.matrix(len(names))
        if order := places(self._labels, names, "The correlation matrix"):
            matrix = matrix[np.ix_(order, order)]
        if len(matrix) != len(names):
            raise InputError(
                f"The correlation matrix is {len(matrix)} × {len(matrix)}, but it is given "
                f"{len(names)} inputs: {', '.join(names)}."
            )
        if isinstance(self.corr, float) and self.corr * (len(names) - 1) < -1 - 1e-12:
            raise InputError(
                f"A correlation of {self.corr:g} for every pair is impossible among {len(names)} inputs. "
                f"The lowest possible is {-1 / (len(names) - 1):.4g}."
            )
        return matrix

    def _factor(self, order: Order) -> tuple[Array, Array]:
        """L for this order, and the inverse that takes coordinates back to uncorrelated ones."""
        if (pair := self._factors.get(order)) is None:
            factor = triangular_factor(self.matrix(max(order) + 1)[np.ix_(order, order)])
            is_free = np.diag(factor) > 0
            pair = factor, np.linalg.inv(factor + np.diag(~is_free)) * is_free[:, None]
            if len(self._factors) >= _CACHED_ORDERS:
                self._factors = {}
            self._factors[order] = pair
        return pair

    def redrawing(self, scores: Array, noise: Array) -> Redraw:
        """Each new point is a second draw from the joint law, moved so that it has the values kept.

        What a regression on those leaves of the second draw stays, up to a common factor (Matheron's rule).
        So neighbouring subsets get much the same points, and the noise in their differences cancels.
        """
        matrix = self.matrix(len(scores))
        is_singular = np.linalg.eigvalsh(matrix)[0] < _WELL_CONDITIONED
        first = self._variates(scores)
        second = np.tensordot(triangular_factor(matrix), self._spherical(noise), 1)

        def redraw(orders: Array, sizes: Sequence[int]) -> list[Array]:
            matrices, most = matrix[orders[:, :, None], orders[:, None, :]], max(sizes)
            if is_singular:
                factors, whitening = np.array([self._factor(tuple(order)) for order in orders]).swapaxes(0, 1)
            else:
                factors = np.linalg.cholesky(matrices)
                whitening = np.linalg.inv(factors[:, :most, :most])
            moved = in_orders(second, orders).swapaxes(0, 1)
            wanted = whitening[:, :most, :most] @ in_orders(first, orders[:, :most]).swapaxes(0, 1)
            present = whitening[:, :most, :most] @ moved[:, :most]
            drawn = []
            for kept in sizes:
                stretch = self._stretch(wanted[:, :kept], present[:, :kept])
                variates = factors[:, kept:, :kept] @ (wanted[:, :kept] - stretch * present[:, :kept])
                variates += stretch * moved[:, kept:]
                drawn.append(self._scores(variates).swapaxes(0, 1))
                if is_singular:
                    # Rounding would part equal or opposite inputs, which then would not cancel in a sum.
                    at, later, twin = np.nonzero(np.abs(matrices[:, kept:, :kept]) > 1 - 1e-15)
                    signs = matrices[at, kept + later, twin][:, None]
                    drawn[-1][later, at] = signs * scores[orders[at, twin], at % scores.shape[1]]
            return drawn

        return redraw

    # These four are the Gaussian's. The Student copula has its own.
    def _variates(self, scores: Array) -> Array:
        return scores

    def _scores(self, variates: Array) -> Array:
        return variates

    def _spherical(self, noise: Array) -> Array:
        """Uncorrelated variates."""
        return noise

    def _stretch(self, wanted: Array, present: Array) -> Array | float:
        """The ratio of the conditional spreads, given two sets of uncorrelated variates (orders, kept, n)."""
        return 1.0

    def _corr_repr(self) -> str:
        return repr(self.corr if isinstance(self.corr, float) else self.corr.tolist())


def _are_alike(columns: Columns) -> bool:
    return len({column.shape for column in columns}) == 1 and columns[0].ndim == 1


def _combine(weights: Array, columns: Columns) -> Columns:
    """Rows of weights times columns, each result no larger than the columns that it uses."""
    if _are_alike(columns):
        return list(weights @ np.array(columns))
    return [
        sum((weight * column for weight, column in zip(row, columns, strict=True) if weight), np.zeros(1))
        for row in weights
    ]


def _standardised(offset: Array, spread: float | Array) -> Array:
    """offset / spread, where a spread of 0 leaves only the side."""
    return np.asarray(offset / np.maximum(spread, 1e-100))


class GaussianCopula(_Elliptical):
    """The copula of a normal vector. Kendall's τ = (2/π) asin ρ.

    Parameters
    ----------
    corr : float or (d, d) array_like
        One number for every pair, or a matrix, which may be singular. It is the Pearson correlation of the
        normal scores, which is that of the inputs only if they are normal. A DataFrame is matched to the
        inputs by its labels.

    Examples
    --------
    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, GaussianCopula(0.81))
    >>> float(inputs.sample(20_000).corr("kendall").loc["a", "b"].round(1))
    0.6
    """

    def __repr__(self) -> str:
        return f"GaussianCopula({self._corr_repr()})"

    def complete(self, known: Columns, noise: Columns, order: Order) -> Columns:
        factor, inverse = self._factor(order)
        start, stop = len(known), len(known) + len(noise)
        regression = factor[start:stop, :start] @ inverse[:start, :start]
        return _combine(np.hstack([regression, factor[start:stop, start:stop]]), known + noise)

    def noise_of(self, known: Columns, score: Array, order: Order) -> Array:
        (centre,) = self.complete(known, [np.zeros_like(score)], order)
        return _standardised(score - centre, self._factor(order)[0][len(known), len(known)])

    def parts(self, names: Sequence[str], varying: list[int]) -> list[tuple[list[int], Copula]]:
        matrix = self._checked_matrix(names)
        links = matrix[np.ix_(varying, varying)] != 0
        if links.all() and len(varying) == len(names) > 1 and self._labels is None:
            return [(varying, self)]
        count, labels = connected_components(links)
        sets = [[varying[index] for index in np.flatnonzero(labels == label)] for label in range(count)]
        return [(inside, GaussianCopula(matrix[np.ix_(inside, inside)])) for inside in sets if inside[1:]]


def _exact_variates(scores: Array, df: float) -> Array:
    return np.asarray(-np.sign(scores) * stdtrit(df, ndtr(-np.minimum(np.abs(scores), 20))))


@lru_cache(maxsize=256)
def _variate_table(df: float) -> Tabulated:
    return Tabulated(partial(_exact_variates, df=df), -7.0, 7.0)


@lru_cache(maxsize=128)
def _score_table(df: float) -> Tabulated:
    """The normal score from a Student variate's asinh, which tames its tails."""

    def score(stretched: Array) -> Array:
        tail = np.maximum(stdtr(df, -np.sinh(np.abs(stretched))), 1e-300)
        return np.asarray(-np.sign(stretched) * ndtri(tail))

    # Heavy tails compound: on the corners of a quadrature grid, scores of 6 each give one of about 12.
    reach = float(np.arcsinh(_exact_variates(np.array(14.0), df)))
    return Tabulated(score, -reach, reach, pieces=4096)


def _to_student(scores: Array, df: float) -> Array:
    return _variate_table(df)(scores)


def _to_scores(variates: Array, df: float) -> Array:
    size = np.minimum(np.abs(variates), 1e150)
    stretched = np.log(size + np.sqrt(size * size + 1))  # np.arcsinh takes twice as long.
    return _score_table(df)(np.copysign(stretched, variates))


def _converted(convert: Callable[[Array, float], Array], columns: Columns, df: float) -> Columns:
    """Orderings bring many short columns, for which a call costs more than its arithmetic."""
    if _are_alike(columns) and len(columns[0]) <= _SHORT_COLUMN:
        return list(convert(np.array(columns), df))
    return [convert(column, df) for column in columns]


class StudentCopula(_Elliptical):
    """The copula of a Student vector. Kendall's τ = (2/π) asin ρ.

    Extremes come together even at ``corr`` = 0, so its inputs are never independent.

    Parameters
    ----------
    corr : float or (d, d) array_like
        One number for every pair, or a matrix, which may be singular. A DataFrame is matched by its labels.
    df : float
        The degrees of freedom, 1 or more.

    Examples
    --------
    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, StudentCopula(0.81, df=4))
    >>> float(inputs.sample(20_000).corr("kendall").loc["a", "b"].round(1))
    0.6
    """

    def __init__(self, corr: ArrayLike, df: float) -> None:
        super().__init__(corr)
        self.df = checked_parameter("The Student copula's df", df, 1, 1e6)

    def __repr__(self) -> str:
        return f"StudentCopula({self._corr_repr()}, df={self.df:g})"

    def _variates(self, scores: Array) -> Array:
        return _to_student(scores, self.df)

    def _scores(self, variates: Array) -> Array:
        return _to_scores(variates, self.df)

    def _spherical(self, noise: Array) -> Array:
        spherical, energy = np.empty_like(noise), self.df
        for step, column in enumerate(noise):
            spherical[step] = _to_student(column, self.df + step) * np.sqrt(energy / (self.df + step))
            energy = energy + spherical[step] ** 2
        return spherical

    def _stretch(self, wanted: Array, present: Array) -> Array:
        new, old = (self.df + np.einsum("okn,okn->on", known, known) for known in (wanted, present))
        return np.asarray(np.sqrt(new / old)[:, None])

    def _given(self, known: Columns, order: Order) -> tuple[Columns, Array, float]:
        """The known coordinates made uncorrelated, df plus their squared length, and the df that follow."""
        factor, inverse = self._factor(order)
        count = len(known)
        variates = _converted(_to_student, known, self.df)
        spherical = _combine(inverse[:count, :count], variates) if known else []
        energy = sum((column**2 for column in spherical), np.array([self.df]))
        return spherical, energy, self.df + int(np.count_nonzero(np.diag(factor)[:count]))

    def complete(self, known: Columns, noise: Columns, order: Order) -> Columns:
        factor, _ = self._factor(order)
        spherical, energy, df = self._given(known, order)
        for step, column in enumerate(noise, len(known)):
            spherical.append(_to_student(column, df) * np.sqrt(energy / df))
            if factor[step, step]:
                energy, df = energy + spherical[-1] ** 2, df + 1
        variates = _combine(factor[len(known) : len(spherical), : len(spherical)], spherical)
        scores = [*known, *_converted(_to_scores, variates, self.df)]
        # The tables' error would part equal or opposite inputs, which then would not cancel in a sum.
        for step in (step for step in range(len(known), len(scores)) if not factor[step, step]):
            correlations = factor[:step] @ factor[step]
            if abs(correlations[twin := np.abs(correlations).argmax()]) > 1 - 1e-15:
                # Adding zeros keeps the shape that the column has on a grid.
                scores[step] = np.sign(correlations[twin]) * scores[twin] + 0 * scores[step]
        return scores[len(known) :]

    def noise_of(self, known: Columns, score: Array, order: Order) -> Array:
        row = self._factor(order)[0][len(known)]
        spherical, energy, df = self._given(known, order)
        centre = sum(weight * column for weight, column in zip(row, spherical, strict=False))
        offset = _to_student(score, self.df) - centre
        return _to_scores(_standardised(offset, row[len(known)] * np.sqrt(energy / df)), df)

    def parts(self, names: Sequence[str], varying: list[int]) -> list[tuple[list[int], Copula]]:
        matrix = self._checked_matrix(names)[np.ix_(varying, varying)]
        return [(varying, StudentCopula(matrix, self.df))] if varying[1:] else []


def _gaussian_tau(spearman: Array) -> Array:
    return np.asarray(2 / np.pi * np.arcsin(np.clip(2 * np.sin(np.pi / 6 * spearman), -1, 1)))


GAUSSIAN = Family(
    "gaussian", "Gaussian", GaussianCopula, rho_of, is_elliptical=True, tau_from_spearman=_gaussian_tau
)
STUDENT = Family("student", "Student", StudentCopula, rho_of, is_elliptical=True, has_df=True)
