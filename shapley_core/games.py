"""Cooperative games, held as arrays whose last axis is indexed by bit mask.

Player j belongs to subset u when bit j of u is set, so ``values[0]`` is the empty coalition and
``values[-1]`` the full one.
"""

from collections.abc import Hashable, Iterable, Mapping
from itertools import combinations
from math import comb, isfinite
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array
from .errors import InputError

MAX_TABLE_PLAYERS = 22


def player_count(values: Array) -> int:
    return int(values.shape[-1]).bit_length() - 1


def subset_sizes(players: int) -> Array:
    return np.bitwise_count(np.arange(1 << players))


def mask_of(players: Iterable[int]) -> int:
    return sum(1 << int(player) for player in set(players))


def members(mask: int) -> list[int]:
    return [player for player in range(int(mask).bit_length()) if mask >> player & 1]


def end_subsets(players: int) -> list[int]:
    """All that the Sobol' indices need: nobody, each player alone, all but each player, and everyone."""
    alone, everyone = [1 << player for player in range(players)], (1 << players) - 1
    return [0, *alone, *(everyone ^ mask for mask in alone), everyone]


def union_masks(groups: Iterable[Iterable[int]]) -> Array:
    """For each subset of the groups, the mask of all their members. Indexing a game by it merges players."""
    masks = np.zeros(1, dtype=np.int64)
    for group in groups:
        masks = np.concatenate([masks, masks | mask_of(group)])
    return masks


def _split_on(values: Array, player: int) -> Array:
    """A view whose second-to-last axis is 0 without the player and 1 with it."""
    return values.reshape(*values.shape[:-1], values.shape[-1] >> (player + 1), 2, 1 << player)


def arrival_weights(players: int) -> Array:
    """By size of u: the chance that exactly u has arrived before a given outsider."""
    return np.array([1 / (players * comb(players - 1, size)) for size in range(players)])


def gains(values: Array, player: int) -> tuple[Array, Array, Array]:
    """The subsets u without the player, val(u ∪ player) − val(u) for each, and their Shapley weights."""
    players = player_count(values)
    before = _split_on(np.arange(1 << players), player)[:, 0].ravel()
    weights = arrival_weights(players)[np.bitwise_count(before)]
    return before, values[before | 1 << player] - values[before], weights


def shapley(values: Array) -> Array:
    """Shapley values, (..., 2**d) -> (..., d)."""
    players = player_count(values)
    weights = arrival_weights(players)[subset_sizes(players - 1)]
    shares = np.empty((*values.shape[:-1], players))
    for player in range(players):
        halves = _split_on(values, player)
        gain = halves[..., 1, :] - halves[..., 0, :]
        shares[..., player] = gain.reshape(*values.shape[:-1], len(weights)) @ weights
    return shares


def first_order(values: Array) -> Array:
    return values[..., 1 << np.arange(player_count(values))]


def total_order(values: Array) -> Array:
    others = (values.shape[-1] - 1) ^ (1 << np.arange(player_count(values)))
    return np.asarray(values[..., -1:] - values[..., others])


def mobius(values: Array) -> Array:
    """The m with val(u) = Σ_{v ⊆ u} m(v). For independent inputs these are the ANOVA variances."""
    dividends = np.array(values, dtype=float)
    for player in range(player_count(values)):
        halves = _split_on(dividends, player)
        halves[..., 1, :] -= halves[..., 0, :]
    return dividends


def owen_interactions(values: Array) -> Array:
    """Shapley–Owen interactions of pairs, (..., d, d), with the Shapley values on the diagonal.

    The pair {i, j} gets Σ_{v ⊇ {i, j}} m(v) / (|v| − 1), and the same rule gives one player φ_j.
    """
    players = player_count(values)
    sums = mobius(values) / np.maximum(subset_sizes(players).astype(int) - 1, 1)
    for player in range(players):
        halves = _split_on(sums, player)
        halves[..., 0, :] += halves[..., 1, :]
    single = 1 << np.arange(players)
    matrix = sums[..., single[:, None] | single]
    matrix[..., range(players), range(players)] = shapley(values)
    return np.asarray(matrix)


def proportional_effects(values: Array) -> Array:
    """Proportional marginal effects (Herin, Il Idrissi, Chabridon and Iooss)."""
    players = player_count(values)
    totals = (values[..., -1:] - values[..., ::-1]).T
    # Zero totals are defined by a limit; in logarithms one common, vanishing value reaches it.
    log_totals = np.log(np.where(totals > 1e-11, totals, 1e-100))
    sizes = subset_sizes(players)
    single = 1 << np.arange(players)
    log_potential = np.zeros(totals.shape)
    for size in range(1, players + 1):
        level = np.flatnonzero(sizes == size)
        less_one = (level[:, None] ^ single)[level[:, None] & single > 0].reshape(-1, size)
        terms = -log_potential[less_one.T]
        largest = terms.max(axis=0)
        log_potential[level] = log_totals[level] - largest - np.log(np.exp(terms - largest).sum(axis=0))
    return np.asarray(np.exp(log_potential[-1] - log_potential[(len(totals) - 1) ^ single]).T)


def game_table(game: Mapping[Any, float]) -> tuple[list[Hashable], Array]:
    """The players, in order of first mention, and the table of a game given by coalition."""
    if not isinstance(game, Mapping):
        raise InputError('Give the game as a mapping from coalition to worth, such as {("A", "B"): 9}.')
    coalitions = [tuple(key) if isinstance(key, tuple | frozenset) else (key,) for key in game]
    players = list(dict.fromkeys(player for coalition in coalitions for player in coalition))
    if not 1 <= len(players) <= MAX_TABLE_PLAYERS:
        raise InputError(f"A game needs 1 to {MAX_TABLE_PLAYERS} players; this one has {len(players)}.")
    position = {player: index for index, player in enumerate(players)}
    values = np.full(1 << len(players), np.nan)
    for coalition, value in zip(coalitions, game.values(), strict=True):
        if not isinstance(value, Real) or not isfinite(value):
            raise InputError(f"The value of {coalition} must be a finite number, not {value!r}.")
        mask = mask_of(position[player] for player in coalition)
        if not np.isnan(values[mask]) and values[mask] != value:
            raise InputError(f"The coalition {coalition} is given twice, with different values.")
        values[mask] = value
    values[0] = np.nan_to_num(values[0])
    for size in range(1, len(players) + 1) if np.isnan(values).any() else ():
        for coalition in combinations(players, size):
            if np.isnan(values[mask_of(position[player] for player in coalition)]):
                raise InputError(f"The game has no value for {coalition}. Every coalition needs one.")
    return players, values


def shapley_values(game: Mapping[Any, float]) -> pd.Series:
    """The Shapley value (Shapley 1953) of each player of any cooperative game.

    Parameters
    ----------
    game : mapping from coalition to worth
        A coalition is a tuple of players in any order. The empty one is worth 0 unless given.

    Returns
    -------
    Series
        By player, in order of first mention.

    Examples
    --------
    >>> shapley_values({("A",): 1, ("B",): 2, ("A", "B"): 5}).to_dict()
    {'A': 2.0, 'B': 3.0}
    """
    players, values = game_table(game)
    return pd.Series(shapley(values), index=players, name="shapley")
