"""Weighted least squares on a basis that grows, shell by shell, towards what the residual still holds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve

from ...arrays import Array
from .basis import Ranks, Rows, Shell, Term, shell_size, shell_terms, shells_below, shifted

_ROUNDS = 10
# The most in any one block. A higher degree has much of its weight further out than any design reaches.
_MAX_DEGREE = 6
# A shell is taken if its terms hold this many times what noise alone would put there.
_SIGNAL_TO_NOISE = 1.5
# A shell's ridge is this times noise / strength, where 1 is Bayes' rule for a known strength. On
# benchmarks/cases.py at 1,024 runs, 1 and 4 do about equally well; 0 and 16 are up to ten times worse.
_RIDGE_FACTOR = 4
# A residual this small a share of the variance is rounding.
_SOLVED = 1e-18
# A large shell is judged by this many of its terms.
_SCREENED_TERMS = 40


@dataclass(frozen=True)
class Fit:
    """``left_out`` has the coefficients fitted without each replicate in turn.

    ``residual`` is the mean squared error on the runs fitted, and ``held_out`` on runs not fitted.
    """

    terms: list[Term]
    coefficients: Array
    left_out: Array
    residual: float
    held_out: float

    @property
    def variance(self) -> float:
        return float(self.coefficients[1:] @ self.coefficients[1:]) + self.residual


def _solve(gram: Array, moments: Array) -> Array:
    # NumPy factorises: SciPy has a thread pool of its own, and alternating between the two stalls both.
    return np.asarray(cho_solve((np.linalg.cholesky(gram).T, False), moments, check_finite=False))


def fit_polynomial(
    points: Array,
    weights: Array,
    outputs: Array,
    ranks: Ranks,
    max_terms: int,
    progress: Callable[[], None],
) -> Fit:
    """``points`` is (coordinates, replicates, n); ``weights`` and ``outputs`` are (replicates, n)."""
    replicates, count = len(outputs), outputs.size
    scale = np.sqrt(weights.ravel() / weights.sum())
    target, rows = outputs.ravel() * scale, Rows(points.reshape(len(points), -1), scale)
    design, gram = np.empty((max_terms, count)), np.empty((max_terms, max_terms))
    terms: list[Term] = []
    spans: dict[Shell, slice] = {}
    origin = (0,) * len(ranks)
    # A shell's strength is its mean squared coefficient. Weak shells get a large ridge penalty, or
    # they would swing in the tails, where there are no runs to pin them down.
    taken = dict.fromkeys([origin, *(shifted(origin, block, 1) for block in range(len(ranks)))], np.inf)
    strengths: dict[Shell, float] = {}
    unexplained = 0.0
    for round_ in range(_ROUNDS + 1):
        start = len(terms)
        for shell in taken:
            spans[shell] = slice(len(terms), len(terms) + shell_size(shell, ranks))
            terms += shell_terms(shell, ranks)
        size = len(terms)
        gram[start:size, :size] = rows.keep(terms[start:], design[start:size]) @ design[:size].T
        gram[:size, start:size] = gram[start:size, :size].T
        moments = design[:size] @ target
        strengths |= taken
        expected = np.repeat([*strengths.values()], [span.stop - span.start for span in spans.values()])
        for _ in range(_ROUNDS):  # The ridge and the residual depend on each other.
            noise = unexplained / count
            ridge = _RIDGE_FACTOR * noise / np.maximum(expected, noise or 1) + 1e-11
            coefficients = _solve(gram[:size, :size] + np.diag(ridge), moments)
            residual = target - coefficients @ design[:size]
            before, unexplained = unexplained, float(residual @ residual)
            if 0.5 * before <= unexplained <= 2 * before:
                break
        energies = {shell: float(coefficients[span] @ coefficients[span]) for shell, span in spans.items()}
        strengths = {shell: energy / shell_size(shell, ranks) for shell, energy in energies.items()}
        strengths[origin] = np.inf
        progress()
        if round_ == _ROUNDS or unexplained <= _SOLVED * (sum(energies.values()) - energies[origin]):
            break
        if not (taken := _next_shells(energies, residual, rows, ranks, max_terms - size)):
            break
    penalised = gram[:size, :size] + np.diag(ridge)
    left_out, held_out = [], 0.0
    for piece, misses in zip(
        np.hsplit(design[:size], replicates), np.split(residual, replicates), strict=True
    ):
        change = _solve(penalised - piece @ piece.T, -piece @ misses)
        left_out.append(coefficients + change)
        held_out += float(((misses - change @ piece) ** 2).sum())
        progress()
    return Fit(terms, coefficients, np.array(left_out), unexplained, held_out)


def corrected(fit: Fit, moments: Array, squares: Array, gain: float) -> Fit:
    """The fit, moved by the means of term × residual (replicates, terms) over fresh runs.

    The terms are orthonormal, so those means estimate the coefficients' errors at a cost that is only linear
    in the terms. ``squares`` has each replicate's mean squared residual. ``gain`` is how far to trust them.
    """
    change = gain * moments.mean(axis=0)
    without_one = change + (change - gain * moments) / (len(moments) - 1)
    earlier = (1 - gain) * (fit.left_out - fit.coefficients)
    coefficients, residual = fit.coefficients + change, float(squares.mean())
    return Fit(fit.terms, coefficients, fit.coefficients + without_one + earlier, residual, residual)


def _candidates(energies: dict[Shell, float], floor: float) -> set[Shell]:
    """Neighbours of the shells that matter. Two steps, because an odd or even function skips degrees."""
    blocks = range(len(next(iter(energies))))
    found = {shifted(shifted((0,) * len(blocks), i, 1), j, 1) for i in blocks for j in blocks}
    for shell, energy in energies.items():
        if energy > floor:
            found |= {shifted(shell, block, step) for block in blocks for step in (1, 2)}
    return {shell for shell in found if shell not in energies and max(shell) <= _MAX_DEGREE}


def _next_shells(
    energies: dict[Shell, float], residual: Array, rows: Rows, ranks: Ranks, room: int
) -> dict[Shell, float]:
    """The shells to add and their strengths, each after any shell below it that was missing."""
    unexplained = float(residual @ residual)
    if not room:
        return {}
    scores = {}
    for shell in sorted(_candidates(energies, 10 * unexplained / len(residual))):
        if shell_size(shell, ranks) > room:
            continue
        terms = shell_terms(shell, ranks)
        screened = terms[:: -(-len(terms) // _SCREENED_TERMS)]
        products = [rows(term) * residual for term in screened]
        signal = sum(product.sum() ** 2 for product in products) / len(screened)
        noise = sum(product @ product for product in products) / len(screened)
        if signal > _SIGNAL_TO_NOISE * noise * (1 + 1.5 / len(screened)):
            scores[shell] = float(signal)
    taken: dict[Shell, float] = {}
    for shell in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[shell] < max(scores.values()) / 100:
            # On a finite design a strong shell leaks into the scores of others. So one that scores under a
            # hundredth of the best waits for the next round, when the best has been fitted.
            break
        missing = [below for below in shells_below(shell) if below not in energies and below not in taken]
        if (cost := sum(shell_size(below, ranks) for below in missing)) <= room:
            taken |= {below: scores.get(below, 0.0) for below in missing}
            room -= cost
    return taken
