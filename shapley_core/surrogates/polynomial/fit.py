"""Weighted least squares on a basis that grows, shell by shell, towards what the residual still holds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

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
    #: The standard error of ``held_out``.
    held_out_error: float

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
    left_out, held_out = [], []
    for piece, misses in zip(
        np.hsplit(design[:size], replicates), np.split(residual, replicates), strict=True
    ):
        change = _solve(penalised - piece @ piece.T, -piece @ misses)
        left_out.append(coefficients + change)
        held_out.append(((misses - change @ piece) ** 2).sum())
        progress()
    error = float(np.std(held_out, ddof=1) * np.sqrt(replicates))
    return Fit(terms, coefficients, np.array(left_out), unexplained, float(sum(held_out)), error)


def corrected(fit: Fit, moments: Array, squares: Array, gain: float) -> Fit:
    """The fit, moved by the means of term × residual (replicates, terms) over fresh runs.

    The terms are orthonormal, so those means estimate the coefficients' errors at a cost that is only linear
    in the terms. ``squares`` has each replicate's mean squared residual. ``gain`` is how far to trust them.
    """
    change = gain * moments.mean(axis=0)
    without_one = change + (change - gain * moments) / (len(moments) - 1)
    earlier = (1 - gain) * (fit.left_out - fit.coefficients)
    # The runs' squares are from before the change, which takes out the part of the moments that is not noise.
    noise = moments.var(axis=0, ddof=1).sum() / len(moments)
    signal = max((moments.mean(axis=0) ** 2).sum() - noise, 0)
    before = gain * squares.mean() + (1 - gain) * fit.held_out
    held_out = float(max(before - gain * (2 - gain) * signal + gain**2 * noise, before / 2))
    error = float(
        np.hypot(gain * squares.std(ddof=1) / np.sqrt(len(squares)), (1 - gain) * fit.held_out_error)
    )
    residual = max(held_out - (1 - gain) * (fit.held_out - fit.residual), held_out / 2)
    coefficients = fit.coefficients + change
    return Fit(fit.terms, coefficients, fit.coefficients + without_one + earlier, residual, held_out, error)


@lru_cache(maxsize=4096)
def _neighbours(shell: Shell) -> frozenset[Shell]:
    """Up to two steps on, because an odd or even function skips degrees."""
    found = (shifted(shell, block, step) for block in range(len(shell)) for step in (1, 2))
    return frozenset(one for one in found if max(one) <= _MAX_DEGREE)


@lru_cache(maxsize=16_384)
def _screened(shell: Shell, ranks: Ranks) -> tuple[Term, ...]:
    terms = shell_terms(shell, ranks)
    return terms[:: -(-len(terms) // _SCREENED_TERMS)]


def _candidates(energies: dict[Shell, float], floor: float) -> set[Shell]:
    """Every quadratic shell, and the neighbours of those that matter."""
    strong = [shell for shell, energy in energies.items() if energy > floor]
    near = {one for shell in energies if sum(shell) == 1 for one in _neighbours(shell) if sum(one) == 2}
    return near.union(*map(_neighbours, strong)).difference(energies)


def _scores(shells: list[Shell], residual: Array, rows: Rows, ranks: Ranks) -> dict[Shell, float]:
    """The mean squared coefficient in the residual, for those shells where it stands out from noise."""
    screened = [_screened(shell, ranks) for shell in shells]
    sizes = np.array([len(terms) for terms in screened])
    sums, squares = rows.sums(list(chain(*screened)), residual)
    signals, noises = np.add.reduceat([sums**2, squares], sizes.cumsum() - sizes, axis=1) / sizes
    is_clear = signals > _SIGNAL_TO_NOISE * noises * (1 + 1.5 / sizes)
    return {shells[at]: float(signals[at]) for at in np.flatnonzero(is_clear)}


def _next_shells(
    energies: dict[Shell, float], residual: Array, rows: Rows, ranks: Ranks, room: int
) -> dict[Shell, float]:
    """The shells to add and their strengths, each after any shell below it that was missing."""
    candidates = _candidates(energies, 10 * float(residual @ residual) / len(residual))
    shells = sorted(shell for shell in candidates if shell_size(shell, ranks) <= room)
    scores = _scores(shells, residual, rows, ranks) if shells else {}
    best, taken = max(scores.values(), default=0.0), dict[Shell, float]()
    for shell in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[shell] < best / 100:
            # On a finite design a strong shell leaks into the scores of others. So one that scores under a
            # hundredth of the best waits for the next round, when the best has been fitted.
            break
        missing = [below for below in shells_below(shell) if below not in energies and below not in taken]
        if (cost := sum(shell_size(below, ranks) for below in missing)) <= room:
            taken |= {below: scores.get(below, 0.0) for below in missing}
            room -= cost
    return taken
