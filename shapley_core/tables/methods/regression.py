"""Least squares of the output on each subset's terms, scored on rows that the fit has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ...arrays import Array, Players, Progress
from .chains import arrivals
from .links import Link, fit_link
from .stages import stage
from .terms import Terms

#: Just enough to factor the moments of columns that are copies of each other.
LEAST_RIDGE = 1e-11
_ROWS_AT_ONCE = 4_000
_SUBSETS_AT_ONCE = 1_024
_ROWS_FOR_LINKS, _UNITS_FOR_LINKS = 10_000, 300


@dataclass(frozen=True)
class Errors:
    """Mean squared errors by subset, as shares of Var Y.

    ``whole`` is of the fit to all rows, and ``training`` of the folds' fits on their own rows. The other two
    are sums over the held-out rows of each block, (blocks, subsets): as predicted, and through the link.
    """

    whole: Array
    training: Array
    held_out: Array
    linked: Array


class Regressions:
    """The rows of unit i are in fold i mod ``folds``."""

    def __init__(self, terms: Terms, players: Players, ridge: float | Array, progress: Progress) -> None:
        self.terms, self.sample, self.needs = terms, terms.sample, terms.needs(players)
        rows = len(self.sample)
        self.folds = min(self.sample.unit_count, 10 if self.sample.unit_count < 1_000 else 5)
        self.blocks = self.sample.block_count
        moments = np.zeros((self.folds, len(terms) + 1, len(terms) + 1))
        for fold in range(self.folds):
            for part in self._parts(fold, rows):
                both = np.vstack([terms.design(part), self.sample.output[part]])
                both *= np.sqrt(self.sample.weights[part] / rows)
                moments[fold] += both @ both.T
            progress((fold + 1) / self.folds)
        whole = moments.sum(axis=0)
        # One matrix for each fold's complement, and a last one for all rows.
        self.moments = np.concatenate([whole - moments, whole[None]])
        self.penalty = ridge * np.maximum(np.diag(whole)[:-1], 1.0)

    def errors(self, chains: list[Array], progress: Progress, *, links: bool, rows: int) -> Errors:
        """Score every subset in the chains, holding out the first ``rows`` rows in turn."""
        whole, training, held_out, linked = [], [], [], []
        total, done = sum(map(len, chains)), 0
        for batch in _batches(chains):
            size = sum(map(len, batch))
            report = stage(progress, done / total, (done + size) / total)
            done += size
            fits = []
            for chain in batch:
                fits.append(self._fit(chain))
                report(0.3 * len(fits) / len(batch))
            coefficients = np.concatenate([fit[0] for fit in fits], axis=1)
            left = np.concatenate([fit[1] for fit in fits], axis=1)
            found = self._links(coefficients) if links else {}
            plain, bent = self._score(coefficients, found, rows, stage(report, 0.5, 1))
            whole.append(left[-1])
            training.append(left[:-1].sum(axis=0) / (self.folds - 1))
            held_out.append(plain)
            linked.append(bent)
        return Errors(np.hstack(whole), np.hstack(training), np.hstack(held_out), np.hstack(linked))

    def residuals(self, rows: int) -> Array:
        """What all inputs together leave of each of the first rows, when it is held out."""
        coefficients = self._fit(np.ones((1, self.needs.shape[1]), dtype=bool))[0]
        predicted = self._predictions(coefficients, rows)[0]
        link = self._links(coefficients).get(0)
        return np.asarray(self.sample.output[:rows] - (link(predicted) if link else predicted))

    def _fit(self, chain: Array) -> tuple[Array, Array]:
        """Coefficients (folds, subsets, terms), and errors on the rows fitted (folds + 1, subsets)."""
        arrival = (self.needs * arrivals(chain)).max(axis=1)
        used = np.argsort(arrival, kind="stable")[: (arrival < len(chain)).sum()]
        present = arrival[used, None] <= np.arange(len(chain))
        coefficients = np.zeros((self.folds, len(chain), len(self.terms)), dtype=np.float32)
        left = np.empty((self.folds + 1, len(chain)))
        for fold, moments in enumerate(self.moments):
            gram = moments[used].take(used, axis=1)
            gram.flat[:: len(used) + 1] += self.penalty[used]
            factor = lapack.dpotrf(gram.T, lower=True, overwrite_a=True, clean=False)[0]
            # A leading block of a Cholesky factor is the factor of that block, so each subset is a prefix.
            scores = lapack.dtrtrs(factor, moments[used, -1], lower=True)[0][:, None] * present
            solved = lapack.dtrtrs(factor, scores, lower=True, trans=1)[0]
            left[fold] = moments[-1, -1] - (scores**2).sum(axis=0) - self.penalty[used] @ solved**2
            if fold < self.folds:
                coefficients[fold][:, used] = solved.T
        return coefficients, np.maximum(left, 0.0)

    def _parts(self, fold: int, rows: int) -> list[Array]:
        """Those of the first ``rows`` rows that are in the fold, a few thousand at a time."""
        inside = np.flatnonzero(self.sample.units[:rows] % self.folds == fold)
        return [inside[start : start + _ROWS_AT_ONCE] for start in range(0, len(inside), _ROWS_AT_ONCE)]

    def _predict(self, coefficients: Array, part: Array) -> Array:
        """Held-out predictions (subsets, rows of one fold), kept within the outputs ever seen."""
        predicted = coefficients[self.sample.units[part[0]] % self.folds] @ self.terms.design(part).astype(
            np.float32
        )
        low, high = self.sample.bounds
        return np.asarray(np.clip(predicted, low, high, out=predicted))

    def _predictions(self, coefficients: Array, rows: int) -> Array:
        predicted = np.empty((coefficients.shape[1], rows), dtype=np.float32)
        for fold in range(self.folds):
            for part in self._parts(fold, rows):
                predicted[:, part] = self._predict(coefficients, part)
        return predicted

    def _links(self, coefficients: Array) -> dict[int, Link]:
        rows = min(len(self.sample), _ROWS_FOR_LINKS)
        output, weights = self.sample.output[:rows], self.sample.weights[:rows]
        if self.sample.is_clustered and self.sample.unit_count < _UNITS_FOR_LINKS:
            # A link would learn each cluster by heart.
            return {}
        found = (fit_link(predicted, output, weights) for predicted in self._predictions(coefficients, rows))
        return {subset: link for subset, link in enumerate(found) if link}

    def _score(
        self, coefficients: Array, links: dict[int, Link], rows: int, progress: Progress
    ) -> tuple[Array, Array]:
        plain, bent = np.zeros((2, self.blocks, coefficients.shape[1]))
        for fold in range(self.folds):
            for part in self._parts(fold, rows):
                blocks, place = np.unique(self.sample.blocks[part], return_inverse=True)
                deal = np.zeros((len(part), len(blocks)), dtype=np.float32)
                deal[np.arange(len(part)), place] = self.sample.weights[part]
                predicted, output = self._predict(coefficients, part), self.sample.output[part]
                through = [(link(predicted[subset]) - output) ** 2 @ deal for subset, link in links.items()]
                predicted -= output.astype(np.float32)
                losses = np.square(predicted, out=predicted) @ deal
                plain[blocks] += losses.T
                if links:
                    losses[list(links)] = through
                bent[blocks] += losses.T
                progress((fold + part[-1] / rows) / self.folds)
        for subset, link in links.items():
            bent[:, subset] *= 1 + link.optimism * min(_ROWS_FOR_LINKS / rows, 1.0)
        return plain, bent


def _batches(chains: list[Array]) -> Iterator[list[Array]]:
    batch: list[Array] = []
    size = 0
    for chain in chains:
        if size + len(chain) > _SUBSETS_AT_ONCE:
            yield batch
            batch, size = [], 0
        batch.append(chain)
        size += len(chain)
    yield batch
