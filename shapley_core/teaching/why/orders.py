"""The inputs arrive one at a time, and each takes its slice of the variance, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from math import factorial

import numpy as np

from ... import games
from ...arrays import Array
from ...notation import pretty, signed

_MOST_SHOWN = 6


@dataclass(frozen=True)
class Orders:
    """A few orders, (k, d), what each player takes in each, (k, d) by player, and its mean over all orders.

    The first order takes a step for each arrival, every other order takes one, and the last step averages.
    """

    orders: Array
    slices: Array
    shapley: Array

    @property
    def last_step(self) -> int:
        return int(sum(self.orders.shape))

    def seen(self, step: int) -> Array:
        """The slices that this step has reached, with 0 for the rest."""
        count, players = self.orders.shape
        reached = np.where(np.arange(count)[:, None], players + np.arange(count)[:, None], self.places + 1)
        return np.asarray(self.slices * (reached <= step))

    @property
    def places(self) -> Array:
        return np.asarray(self.orders.argsort(axis=1))

    def mean(self, step: int) -> Array:
        """Over the orders so far, and at the last step over all."""
        if step == self.last_step:
            return self.shapley
        return np.asarray(self.seen(step).sum(axis=0) / max(step - len(self.shapley) + 1, 1))


def orders_of(values: Array, first: Sequence[int]) -> Orders:
    """``values`` is val(u) for every subset. The first order shown begins with the players in ``first``."""
    shares = values / values[-1]
    shapley, players = games.shapley(shares), games.player_count(values)
    chosen = (*first, *(player for player in range(players) if player not in first))
    if factorial(players) <= _MOST_SHOWN:
        others = list(permutations(chosen))
    else:
        # Each of the strongest players arrives once first and once last.
        led = [(one, *(p for p in chosen if p != one)) for one in np.argsort(-shapley).tolist()]
        others = [order for one in (chosen, *led) for order in (one, one[::-1])]
    orders = np.array(list(dict.fromkeys(others))[:_MOST_SHOWN])
    taken = np.diff(shares[(1 << orders).cumsum(axis=1)], axis=1, prepend=0)
    return Orders(orders, np.take_along_axis(taken, orders.argsort(axis=1), axis=1), shapley)


def summary(found: Orders, names: Sequence[str], step: int, margin: float = 0.0) -> str:
    """``margin`` is the largest half-width of any val(u)."""
    players = len(names)
    if step == 0:
        return "Nothing is known yet, so all the variance is left. Step on, and the first input arrives."
    if step <= players:
        player, left = found.orders[0, step - 1], 1 - found.seen(step).sum()
        taken = signed(found.slices[0, player])
        return f"{pretty(names[player])} arrives and takes {taken} of the variance. {signed(left)} is left."
    if step == found.last_step:
        return (
            f"No order is fairer than another. Averaged over all {factorial(players):,} orders, "
            "each input's slice is its Shapley effect."
        )
    now, before = found.slices[[step - players, 0]]
    player = int(np.abs(now - before).round(3).argmax())
    # Each slice is a difference of two val(u), so two slices differ by four errors, which add in squares.
    if 2 * margin > max(abs(now[player] - before[player]), 0.005):
        return "The estimates cannot tell whether any input takes another slice than in the first order."
    if abs(now[player] - before[player]) < 0.005:
        return "In this order every input takes the same slice as in the first."
    return (
        f"In this order {pretty(names[player])} takes {signed(now[player])}, "
        f"where in the first it took {signed(before[player])}."
    )
