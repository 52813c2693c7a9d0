"""Designs in which runs share the values of an input, as in grids and those of Morris and Saltelli.

A run that is left out of the fit then has twins at its levels, and is predicted far better than a new point
would be. So each level is also left out as a whole.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..inputs.joint import Inputs
from ..surrogates.emulator.emulator import Emulator
from . import rare_values
from .coverage import WAY_ON
from .rows import Rows

# Values are one level if they are this many times nearer to each other than the law's usually are to them.
_CLOSE = 10
# An input has twins if it has fewer levels than this part of the points.
_SHARED = 0.7
# With three levels an S-curve passes for a line, and may have this much more variance. Each further level
# divides that by the second number.
_HIDDEN_CURVE, _BY_A_LEVEL = 2.0, 5.0


def _distances(values: Array, drawn: Array) -> Array:
    """From each draw to the nearest of the values."""
    ordered = np.sort(values)
    above = np.searchsorted(ordered, drawn)
    return np.asarray(np.abs(ordered.take([above - 1, above], mode="clip") - drawn).min(axis=0))


def _levels(values: Array, drawn: Array) -> Array:
    """Each run's level, from 0 for the lowest."""
    distinct, places = np.unique(values, return_inverse=True)
    is_apart = np.diff(distinct) > np.median(_distances(values, drawn)) / _CLOSE
    return np.asarray(np.append(0, np.cumsum(is_apart))[places])


def _nearness(values: Array, levels: Array, drawn: Array) -> float:
    """How far the law lies from the nearest level, against a level from the next: a quarter on a grid."""
    places = np.bincount(levels, values) / np.bincount(levels)
    gaps, inside = np.diff(places), drawn.clip(places[0], places[-1])
    return float(np.clip(_distances(places, inside).mean() / np.minimum(gaps[1:], gaps[:-1]).mean(), 0.25, 1))


def _novelty(runs: Array, draws: Array) -> Array:
    """For each input, the share of its law that is at no run's value. A file may have rounded those."""
    pairs = zip(runs, draws, strict=True)
    return np.array([np.mean(_distances(ran, drawn) > 1e-6 * np.ptp(drawn)) for ran, drawn in pairs])


@dataclass(frozen=True)
class Levels:
    """``counts`` has each input's number of levels.

    ``squares`` (twinned, k, n) has how much more each run is missed without its level, for the ``twinned``.
    """

    counts: Array
    twinned: Array
    squares: Array

    @classmethod
    def of(cls, emulator: Emulator, draws: Array) -> "Levels":
        levels = np.array([_levels(*rows) for rows in zip(emulator.points, draws, strict=True)])
        counts = levels.max(axis=1) + 1
        twinned = np.flatnonzero((counts > 2) & (counts <= _SHARED * (emulator.sites.max() + 1)))
        # Without an end level the fit would extrapolate, which it need not do between levels.
        is_inner = ((levels > 0) & (levels < counts[:, None] - 1))[twinned]
        nearness = [_nearness(emulator.points[at], levels[at], draws[at]) for at in twinned]
        scales = is_inner * (nearness / (is_inner @ emulator.weights))[:, None]
        return cls(counts, twinned, emulator.misses_without(list(levels[twinned])) ** 2 * scales[:, None])

    def only(self, output: int) -> "Levels":
        return Levels(self.counts, self.twinned, self.squares[:, output : output + 1])

    def errors(self, runs: Array, draws: Array) -> Array:
        """What lying between the levels adds to each run's squared error under this law, (twinned, k, n)."""
        return np.asarray(self.squares * _novelty(runs[self.twinned], draws[self.twinned])[:, None, None])

    def doubts(self, emulator: Emulator, draws: Array, output: int, effects: Array) -> Array:
        """For each input, how far off its ``effects`` may be. An error in one curve does not average out."""
        errors = np.zeros(len(self.counts))
        errors[self.twinned] = self.errors(emulator.points, draws)[:, output] @ emulator.weights
        errors /= np.cov(emulator.outputs[output], aweights=emulator.weights)
        alignment = np.minimum(4 / np.sqrt(np.maximum(self.counts - 2, 1)), 2)
        hidden = _HIDDEN_CURVE * _BY_A_LEVEL ** -np.maximum(self.counts - 3.0, 0)
        hidden *= _novelty(emulator.points, draws)
        return np.asarray(errors + alignment * np.sqrt(effects * errors) + hidden * effects)


def require_enough_levels(runs: Array, law: Inputs | Rows, draws: Array) -> None:
    """Refuse runs that say nothing of what some input does. Both arrays have the emulator's coordinates."""
    names = law.coordinate_names if isinstance(law, Rows) else [(name, None) for name in law.names]
    for (name, category), ran, drawn, novelty in zip(names, runs, draws, _novelty(runs, draws), strict=True):
        count = _levels(ran, drawn).max() + 1
        if category is None and np.ptp(drawn) and count <= 2 and novelty > 0.5:
            how = f"is always {ran[0]:.6g}" if count == 1 else f"is either {ran.min():.6g} or {ran.max():.6g}"
            raise InputError(
                f"In the runs {name} {how}, so they cannot tell what it does elsewhere in its law. {WAY_ON} "
                "Or, if it takes no other values, state its law so."
            )
    if isinstance(law, Inputs):
        rare_values.require_met(runs, law)
