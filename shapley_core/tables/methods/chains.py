"""Which subsets of the players to value, arranged in chains.

A chain is a boolean array (subsets, players) in which each row holds the row before it. One pass over the
rows, or one Cholesky factor, values a whole chain.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from ...arrays import Array
from ...estimates import Estimate, Precision, ValueTable

_SUBSETS_IN_ORDERINGS = 6_000


@dataclass(frozen=True)
class Plan:
    """``orderings`` is None when the chains hold every subset."""

    chains: list[Array]
    orderings: Array | None

    @property
    def subsets(self) -> Array:
        return np.concatenate(self.chains)

    def notes(self) -> list[str]:
        if self.orderings is None:
            return []
        count, players = self.orderings.shape
        return [
            f"{players} inputs have too many subsets to visit, so the Shapley effects are means over "
            f"{count} random orderings. The intervals include that error."
        ]

    def estimate(
        self,
        method: str,
        precision: Precision,
        found: ValueTable,
        variance: float,
        warnings: list[str],
    ) -> Estimate:
        """From values listed in the order of ``subsets``."""
        subsets = self.subsets
        if self.orderings is None:
            by_mask = np.argsort(subsets @ (1 << np.arange(subsets.shape[1])))
            deviations = None if found.deviations is None else found.deviations[:, by_mask]
            table = ValueTable(found.values[by_mask], deviations, found.slack)
            estimate = Estimate.from_table(method, precision, table, variance, warnings)
            # From a handful of rows a half-width can exceed the whole range of a share.
            return replace(estimate, margins=np.minimum(estimate.margins, 1))
        gains = self._gains(found.values)
        pairs = (gains[0::2] + gains[1::2]) / 2
        scatter = stdtrit(len(pairs) - 1, 0.975) * pairs.std(axis=0, ddof=1) / np.sqrt(len(pairs))
        margins = found.margin(self._indices)
        margins[0] = np.hypot(margins[0], scatter)
        shares = self._indices(found.values)
        return Estimate(method, "estimated", shares, margins, variance, None, warnings)

    def _gains(self, values: Array) -> Array:
        """What each player adds in each ordering, (..., orderings, players)."""
        assert self.orderings is not None
        count, players = self.orderings.shape
        along = values[..., : count * players].reshape(*values.shape[:-1], count, players)
        steps = np.diff(along, prepend=0.0)
        return steps[..., np.arange(count)[:, None], np.argsort(self.orderings)]

    def _indices(self, values: Array) -> Array:
        players = self.chains[0].shape[1]
        alone, without = values[..., -2 * players :: 2], values[..., -2 * players + 1 :: 2]
        total = values[..., players - 1 : players] - np.roll(without, 1, axis=-1)
        return np.stack([self._gains(values).mean(axis=-2), alone, total], axis=-2)


def plan_for(players: int, most_for_all_subsets: int, random: np.random.Generator) -> Plan:
    if players <= most_for_all_subsets:
        bits = 1 << np.arange(players)
        return Plan([np.array(chain)[:, None] & bits > 0 for chain in _symmetric_chains(players)], None)
    forward = [random.permutation(players) for _ in range(_SUBSETS_IN_ORDERINGS // (2 * players))]
    orderings = np.array([ordering for each in forward for ordering in (each, each[::-1])])
    chains = [np.argsort(ordering) <= np.arange(players)[:, None] for ordering in orderings]
    # Each player alone, then all but the next player: the first-order and total indices.
    single = np.eye(players, dtype=bool)
    chains += [np.stack([single[player], ~single[(player + 1) % players]]) for player in range(players)]
    return Plan(chains, orderings)


def arrivals(chain: Array) -> Array:
    """For each player, the first row of the chain that holds it; the chain's length if none does."""
    return np.asarray(len(chain) - chain.sum(axis=0))


def _symmetric_chains(players: int) -> list[list[int]]:
    """Every subset's mask once, in the fewest chains possible (de Bruijn's construction)."""
    chains = [[0]]
    for player in range(players):
        bit = 1 << player
        longer = [[*chain, chain[-1] | bit] for chain in chains]
        chains = longer + [[mask | bit for mask in chain[:-1]] for chain in chains if len(chain) > 1]
    return chains
