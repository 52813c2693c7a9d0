"""What a marginal looks like, before anything is run."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from ..arrays import Array
from ..inputs.marginals import Continuous, Discrete, Marginal

_FEW_ATOMS, _MOST_SPIKES, _HEAVY = 12, 200, 0.02


@dataclass(frozen=True)
class Preview:
    """The outline of the density, or a spike for each atom, as a path in the unit square."""

    mean: float
    sd: float
    x: Array
    y: Array


@lru_cache(maxsize=256)
def preview(marginal: Marginal) -> Preview:
    with np.errstate(all="ignore"):
        if isinstance(marginal, Discrete):
            return _spikes(marginal.atoms, marginal.probabilities)
        assert isinstance(marginal, Continuous)
        low, high = marginal.quantiles(ndtri([0.002, 0.998]))
        x = np.linspace(0, 1, 49)
        density = np.nan_to_num(marginal.law.pdf(low + (high - low) * x))
        # A density that is infinite at an end would flatten all the rest.
        y = np.minimum(density / (density[1:-1].max() or 1), 1)
        return Preview(marginal.mean, marginal.sd, np.r_[0, x, 1], np.r_[0, y, 0])


def _spikes(atoms: Array, probabilities: Array) -> Preview:
    mean = float(probabilities @ atoms)
    sd = float(np.sqrt(probabilities @ (atoms - mean) ** 2))
    if len(atoms) > _MOST_SPIKES and probabilities.max() > _HEAVY:  # A mass at 0 would dwarf each fine step.
        ends = atoms[0], atoms[np.searchsorted(np.cumsum(probabilities), 0.995)]
        probabilities, edges = np.histogram(atoms, 2 * _FEW_ATOMS, ends, weights=probabilities)
        atoms = edges[:-1]
    elif len(atoms) > _FEW_ATOMS:  # A count has a long tail of values that are all but impossible.
        seen = np.flatnonzero(probabilities > 1e-3 * probabilities.max())
        seen = seen[:: 1 + len(seen) // _MOST_SPIKES]
        atoms, probabilities = atoms[seen], probabilities[seen]
    x = 0.15 + 0.7 * (atoms - atoms.min()) / np.ptp(atoms) if len(atoms) > 1 else np.array([0.5])
    y = np.outer(probabilities / probabilities.max(), [0, 1, 0]).ravel()
    return Preview(mean, sd, np.repeat(x, 3), y)
