"""How runs that exist stand to a law: what each counts for, and where there are none.

``runs`` is (d, n), and ``draws`` (d, m) is a sample of the law.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri
from scipy.stats import mode

from ..arrays import Array

DRAWS = 2048
WAY_ON = "Add runs from the design that Shapley Explorer makes for this law."
_NEIGHBOURS = 5
_MOST_COMPARED = 4096
_SMALLEST_GAP, _LARGEST_HOLE = 0.02, 0.25
# Past the runs, an input is allowed to act this many times as strongly as a line that explains everything.
# That fades out once less than the second share of its law lies there.
_SURPRISE, _THIN_TAIL = 12, 0.04


@dataclass(frozen=True)
class Gap:
    """A share of the law that lies where no run does, and the coordinates that mark it out."""

    share: float = 0.0
    coordinates: tuple[int, ...] = ()
    warnings: list[str] = field(default_factory=list)


def _ranks(points: Array, draws: Array) -> Array:
    """From 0 to 1, in each input's law."""
    below = [
        np.searchsorted(law, row, "left") + np.searchsorted(law, row, "right")
        for law, row in zip(np.sort(draws), points, strict=True)
    ]
    return np.asarray((np.array(below) + 1) / (2 * draws.shape[1] + 2))


def weights(runs: Array, draws: Array) -> Array:
    """With mean 1. Each draw gives its mass to the few runs nearest to it, so any design will do."""
    count, scores = runs.shape[1], ndtri(_ranks(runs, draws))
    neighbours = min(max(_NEIGHBOURS, count // 64), count)
    mass = np.zeros(count)
    for piece in np.array_split(ndtri(_ranks(draws, draws)).T, 8):
        gaps = cdist(piece, scores.T, "sqeuclidean")
        is_near = gaps <= np.partition(gaps, neighbours - 1, axis=1)[:, neighbours - 1 : neighbours]
        mass += (1 / is_near.sum(axis=1)) @ is_near
    mass += 0.02 * mass.mean()
    return np.asarray(mass / mass.mean())


def beyond_the_ends(runs: Array, draws: Array) -> Array:
    """For each input, the share of the variance that it may have outside the range of the runs."""

    def excess(ran: Array, drawn: Array) -> Array:
        past = drawn - drawn.clip(ran.min(axis=1, keepdims=True), ran.max(axis=1, keepdims=True))
        return np.asarray(past**2 / np.maximum(drawn.var(axis=1, keepdims=True), 1e-300))

    # Values overstate how far a long tail lies, and scores how far a bounded one does.
    scores = (ndtri(_ranks(points, draws)) for points in (runs, draws))
    squares = np.minimum(excess(runs, draws), excess(*scores))
    fading = np.minimum((squares > 1e-10).mean(axis=1) / _THIN_TAIL, 1) ** 2
    return np.asarray(_SURPRISE * squares.mean(axis=1) * np.where(np.ptp(runs, axis=1) > 0, fading, 1))


def uncovered(runs: Array, draws: Array, names: Sequence[tuple[str, str | None]]) -> Gap:
    """The largest gap found, unless it is no more than a true sample would leave."""
    runs = runs[:, :_MOST_COMPARED]
    count, run_ranks, draw_ranks = runs.shape[1], _ranks(runs, draws), _ranks(draws, draws)

    def beyond(ran: Array, drawn: Array) -> float:
        slack = 1e-6 * np.abs(ran).max()  # A file may have rounded a discrete input's values.
        slack = slack if len(np.unique(drawn[:64])) < 32 else 0
        return float(np.mean((drawn < ran.min() - slack) | (drawn > ran.max() + slack)))

    def usual(directions: int) -> float:
        """A true sample leaves 2 / n of its law beyond its ends, and seldom more than this."""
        return float(max(_SMALLEST_GAP, (7 + np.log(directions)) / count))

    share, at = max((beyond(runs[at], draws[at]), at) for at in range(len(runs)))
    # A grid's ends lie up to a step inside the law's, which is no worse than the gaps between its levels.
    values = len(np.unique(runs[at]))
    if share > max(usual(len(runs)), 1.1 / values * (values > 2)):
        name, level = names[at]
        where = f"has {name} outside {runs[at].min():.4g} to {runs[at].max():.4g}, the range of the runs"
        return _gap(share, where if level is None else f"has a category of {name} that no run has", at)
    ran, drawn = ndtri(run_ranks), ndtri(draw_ranks)
    slants = [
        (beyond(ran[i] + sign * ran[j], drawn[i] + sign * drawn[j]), i, j)
        for i, j in combinations(range(len(runs)), 2)
        for sign in (1, -1)
    ]
    if slants and (worst := max(slants))[0] > usual(len(slants)):
        share, i, j = worst
        return _gap(share, f"combines {names[i][0]} and {names[j][0]} as no run does", i, j)
    # A one-at-a-time design is fitted perfectly, and shows no interaction.
    base = mode(runs, axis=1, keepdims=True).mode
    is_moved, may_move = (1.0 * ~np.isclose(points, base, 1e-6, 0) for points in (runs, draws))
    unseen = np.triu((is_moved @ is_moved.T == 0) * (may_move @ may_move.T), 1) / draws.shape[1]
    if unseen.max() > usual(unseen.size):
        i, j = np.unravel_index(unseen.argmax(), unseen.shape)
        return _gap(
            unseen.max(), f"moves {names[i][0]} and {names[j][0]} together, as no run does", int(i), int(j)
        )
    # A hole: a far smaller true sample would come nearer.
    sample, others = np.hsplit(draw_ranks, [int(np.clip(count // 8, 4, draws.shape[1] // 4))])
    reach = np.quantile(cdist(others.T, sample.T).min(axis=1), 0.9)
    share = float(np.mean(cdist(others.T, run_ranks.T).min(axis=1) > reach + 1e-3))
    return _gap(share, "is far from every run") if share > _LARGEST_HOLE else Gap()


def _gap(share: float, where: str, *coordinates: int) -> Gap:
    warning = (
        f"The runs do not cover the inputs' law: {share:.0%} of it {where}. The emulator only guesses there, "
        "so the intervals are wide. Add runs from a design for this law."
    )
    return Gap(share, coordinates, [warning])
