"""Games that test each of Shapley's axioms, and for each a rule that keeps only the other three."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ... import games
from ...arrays import Array
from ..shared.arrivals import arrivals

Rule: TypeAlias = Callable[[Array], Array]


def _gains_by_player(values: Array) -> Array:
    return np.array([games.gains(values, player)[1] for player in range(games.player_count(values))])


def banzhaf(values: Array) -> Array:
    """The mean gain over coalitions instead of orders. It breaks efficiency."""
    return np.asarray(_gains_by_player(values).mean(axis=1))


def equal_split(values: Array) -> Array:
    """It pays a dummy."""
    players = games.player_count(values)
    return np.full(players, values[-1] / players)


def first_come(values: Array) -> Array:
    """The gains in alphabetical order alone. It breaks symmetry."""
    return np.asarray(arrivals(values)[1][0])


def split_among_contributors(values: Array) -> Array:
    """Equal parts for all but the dummies. It breaks additivity."""
    contributes = _gains_by_player(values).any(axis=1)
    return np.asarray(contributes * values[-1] / max(contributes.sum(), 1))


def with_dummy(values: Array) -> Array:
    """The game with one more player, who changes no coalition's worth."""
    return np.tile(values, 2)


def with_twins(values: Array, pair: int) -> Array:
    """A coalition with just one of the pair is worth the mean of what it is with either."""
    masks = np.arange(len(values))
    swapped = np.where(np.bitwise_count(masks & pair) == 1, masks ^ pair, masks)
    return np.asarray((values + values[swapped]) / 2)


def bonus_game(players: int, pair: int, bonus: float) -> Array:
    """Only coalitions that hold both of the pair earn anything."""
    return np.where(np.arange(1 << players) & pair == pair, bonus, 0.0)


def apart_and_together(rule: Rule, first: Array, second: Array) -> tuple[Array, Array]:
    """What the rule pays for two games settled one by one, and settled as their sum."""
    return rule(first) + rule(second), rule(first + second)


def agree(first: Array | float, second: Array | float) -> bool:
    return bool(np.allclose(first, second, rtol=1e-12, atol=1e-9))
