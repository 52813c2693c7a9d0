"""What is left of the output's spread once the best few inputs are measured."""

from dataclasses import dataclass

import numpy as np

from .. import games
from ..arrays import Array
from .indices import Indices, value_table, variance_margin, varying

# A smaller gain in val(u) is no reason to prefer a set.
_WORTHLESS = 1e-3


@dataclass(frozen=True)
class Choice:
    """The players to measure, and the standard deviation of the output that is left, with its interval."""

    players: tuple[int, ...]
    left: float
    low: float
    high: float


@dataclass(frozen=True)
class Plan:
    """For each number of players from none to all: the ``best`` set, and those that are best ``alone``."""

    best: list[Choice]
    alone: list[Choice]
    #: Whether the intervals show the one to be better than the other.
    is_better: list[bool]
    #: Another set that the intervals do not show to be worse: those best alone, or else the next best.
    rivals: list[Choice | None]


def plan_of(result: Indices) -> Plan:
    """What is left is the root of E Var[Y | x_u] = Var Y (1 − val(u)): a mean over what the values may be."""
    table, players = value_table(result), varying(result)
    order = players[np.argsort(-result.first_order[players].round(9), kind="stable")].tolist()
    masks, sizes = np.arange(len(table.values)), games.subset_sizes(len(result.names))
    is_allowed, rows = masks & ~games.mask_of(order) == 0, table.rows()

    def choice(mask: int) -> Choice:
        share = max(1 - table.values[mask], 0)
        margin = np.hypot(
            result.variance * (np.linalg.norm(rows[:, mask]) + table.slack), share * variance_margin(result)
        )
        variances: Array = share * result.variance + margin * np.array([0, -1, 1])
        left, low, high = np.sqrt(variances.clip(0)).tolist()
        return Choice(tuple(at for at in order if mask >> at & 1), left, low, high)

    def beats(one: int, other: int) -> bool:
        margin = np.linalg.norm(rows[:, one] - rows[:, other]) + 2 * table.slack
        return bool(table.values[one] - table.values[other] > margin + _WORTHLESS)

    plan = Plan([], [], [], [])
    for size in range(len(order) + 1):
        usual, candidates = games.mask_of(order[:size]), masks[(sizes == size) & is_allowed]
        leaders = candidates[np.argsort(-table.values[candidates].round(9), kind="stable")[:2]].tolist()
        best = leaders[0] if table.values[leaders[0]] - table.values[usual] > _WORTHLESS else usual
        rivals = [choice(mask) for mask in (usual, *leaders) if mask != best and not beats(best, mask)]
        plan.best.append(choice(best))
        plan.alone.append(choice(usual))
        plan.is_better.append(beats(best, usual))
        plan.rivals.append(rivals[0] if rivals else None)
    return plan
