"""A Hermite polynomial fitted to runs that exist, and its val(u). Nothing here runs a model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array, Players
from ...estimates import ValueTable, jackknife_deviations
from ...inputs.correlation import triangular_factor
from ...inputs.elliptical import GaussianCopula
from ...inputs.joint import Inputs, blocks_of
from .basis import rows_by_piece
from .fit import Fit, corrected, fit_polynomial
from .projection import Whitened, conditional_means

RUNS_PER_TERM = 4


class Coordinates:
    """Independent standard normals, of which the inputs' normal scores are ``loadings`` times."""

    def __init__(self, inputs: Inputs) -> None:
        self.blocks: list[Whitened] = []
        start = 0
        for block in blocks_of(inputs):
            copula, size = block.copula, len(block.positions)
            factor = triangular_factor(
                copula.matrix(size) if isinstance(copula, GaussianCopula) else np.eye(1)
            )
            loadings = factor[:, np.diag(factor) > 0]
            self.blocks.append(Whitened(block.positions, range(start, start + loadings.shape[1]), loadings))
            start += loadings.shape[1]
        self.loadings = np.zeros((len(inputs), start))
        for whitened in self.blocks:
            self.loadings[np.ix_(whitened.positions, whitened.axes)] = whitened.loadings
        self.ranks = tuple(len(whitened.axes) for whitened in self.blocks)

    @cached_property
    def _whitening(self) -> Array:
        return np.linalg.pinv(self.loadings)

    def of_scores(self, scores: Array) -> Array:
        """(inputs, n) -> (coordinates, n)."""
        return np.asarray(self._whitening @ scores)


@dataclass(frozen=True)
class Polynomial:
    coordinates: Coordinates
    fit: Fit

    @classmethod
    def from_runs(
        cls,
        coordinates: Coordinates,
        points: Array,
        outputs: Array,
        weights: Array,
        most_terms: int,
        progress: Callable[[], None] = lambda: None,
    ) -> "Polynomial":
        """The arrays are as for `fit_polynomial`. Runs drawn from the inputs' own law have equal weights."""
        terms = min(outputs.size // RUNS_PER_TERM, most_terms)
        return cls(coordinates, fit_polynomial(points, weights, outputs, coordinates.ranks, terms, progress))

    def at_scores(self, scores: Array) -> Array:
        pieces = rows_by_piece(self.fit.terms, self.coordinates.of_scores(scores))
        return np.concatenate([self.fit.coefficients @ rows for _, rows in pieces])

    def refined(self, points: Array, outputs: Array, weights: Array, gain: float) -> "Polynomial":
        """With more runs than a regression could take, in as many replicates as the fit has."""
        moments, squares = np.zeros((len(outputs), len(self.fit.terms))), np.zeros(len(outputs))
        for at, shares in enumerate(weights / weights.sum(axis=1, keepdims=True)):
            for piece, rows in rows_by_piece(self.fit.terms, points[:, at]):
                residuals = outputs[at, piece] - self.fit.coefficients @ rows
                moments[at] += rows @ (shares[piece] * residuals)
                squares[at] += shares[piece] @ residuals**2
        return Polynomial(self.coordinates, corrected(self.fit, moments, squares, gain))

    def table(self, players: Players) -> ValueTable:
        """The shares of the polynomial alone, with the fit's noise as their deviations."""
        fit = self.fit
        centred = np.append(0, fit.coefficients[1:])
        means = conditional_means(fit.terms, centred, self.coordinates.blocks, players)[1:]
        energies = np.einsum("tu,tu->u", means, means)
        energies[0] = 0
        values = energies / energies[-1]
        changes = 2 * (fit.left_out - fit.coefficients)[:, 1:] @ means / energies[-1]
        return ValueTable(values, jackknife_deviations(changes - changes[:, -1:] * values))
