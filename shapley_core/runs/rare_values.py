"""Finished runs must meet a law's rare values, and count for no more than their chance. Runs are (d, n)."""

from itertools import combinations

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..inputs.far import rare_value_rates
from ..inputs.joint import Inputs, blocks_of, marginals_of
from ..inputs.marginals import Discrete
from .coverage import WAY_ON

# A pair is asked for only if our own design would meet it this often.
_PAIRS_IN_A_DESIGN = 5


def _atoms_met(ran: Array, law: Discrete) -> Array:
    return np.searchsorted((law.atoms[1:] + law.atoms[:-1]) / 2, ran)


def _chances(runs: Array, law: Inputs) -> Array:
    """The chance of each value that is rare, and 1 for any other."""
    chances = np.ones(runs.shape)
    for at, marginal in enumerate(marginals_of(law)):
        if isinstance(marginal, Discrete):
            met = _atoms_met(runs[at], marginal)
            chances[at] = np.where(np.isin(met, marginal.rare), marginal.probabilities[met], 1)
    return chances


def reweighted(weights: Array, runs: Array, law: Inputs) -> Array:
    """A sample of the law is too small to weigh these runs. In a block, the rarest value sets the chance."""
    chances = _chances(runs, law)
    cases = np.unique(np.where(chances < 1, runs, np.inf), axis=1, return_inverse=True)[1].ravel()
    together = np.prod([chances[list(block.positions)].min(axis=0) for block in blocks_of(law)], axis=0)
    shares = weights / np.bincount(cases, weights)[cases]
    return np.where(together < 1, len(weights) * together * shares, weights)


def require_met(runs: Array, law: Inputs) -> None:
    for name, ran, marginal in zip(law.names, runs, marginals_of(law), strict=True):
        if isinstance(marginal, Discrete):
            _require_values(name, ran, marginal)
    _require_pairs(runs, law)


def _require_values(name: str, ran: Array, law: Discrete) -> None:
    met = _atoms_met(ran, law)
    cases = law.rare if len(np.unique(met)) > 1 else np.argsort(-law.probabilities)[:2]
    for at in cases[~np.isin(cases, met) & (len(law.atoms) > 1)]:
        if law.probabilities[at] > 0.01 * law.probabilities[law.rare].sum():
            raise InputError(
                f"No run has {name} = {law.atoms[at]:.6g}, which its law gives a chance of "
                f"{law.probabilities[at]:.3g}. The runs cannot tell what happens then. {WAY_ON}"
            )


def _require_pairs(runs: Array, law: Inputs) -> None:
    """Two faults may matter only together. Within a block they may exclude each other."""
    rates, is_rare = rare_value_rates(law), _chances(runs, law) < 1
    blocks = {position: block.positions for block in blocks_of(law) for position in block.positions}
    for a, b in combinations(sorted(rates), 2):
        is_due = b not in blocks[a] and rates[a] * rates[b] * runs.shape[1] >= _PAIRS_IN_A_DESIGN
        if is_due and not (is_rare[a] & is_rare[b]).any():
            raise InputError(
                f"No run has both {law.names[a]} and {law.names[b]} at a rare value. The runs cannot tell "
                f"what happens then. {WAY_ON}"
            )
