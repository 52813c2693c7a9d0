"""A small game that a student can edit, and its orders of arrival."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from ... import games
from ...arrays import Array
from ...errors import InputError
from ...models.formulas import parse_number
from ...notation import listing

PLAYERS = "ABCD"
LARGEST_WORTH = 1_000_000
#: In millions of dollars. The game of A, B and C is the talk's; the coalitions with D extend it.
WORTHS = {
    **{"A": 4, "B": 4, "C": 4, "AB": 9, "AC": 10, "BC": 11, "ABC": 15},
    **{"D": 1, "AD": 5, "BD": 5, "CD": 8, "ABD": 10, "ACD": 14, "BCD": 15, "ABCD": 20},
}


def coalitions_of_size(players: int, size: int) -> list[str]:
    return ["".join(members) for members in combinations(PLAYERS[:players], size)]


def coalition_mask(coalition: str) -> int:
    return games.mask_of(map(PLAYERS.index, coalition))


def _worth(written: str) -> float:
    try:
        return parse_number(written, "A worth")
    except InputError:
        return np.nan


def read_game(cells: Mapping[str, str]) -> Array:
    """The table of a game whose worths were typed. The error names every cell that cannot be used."""
    worths = {coalition: _worth(written) for coalition, written in cells.items()}
    if unusable := [coalition for coalition, worth in worths.items() if not abs(worth) <= LARGEST_WORTH]:
        raise InputError(
            f"{listing(unusable)} {'needs' if len(unusable) == 1 else 'each need'} a number, such as 4 or "
            f"2.5, between −{LARGEST_WORTH:,} and {LARGEST_WORTH:,}. The other cells are kept."
        )
    values = np.zeros(len(cells) + 1)
    values[[coalition_mask(coalition) for coalition in worths]] = list(worths.values())
    return values


def talk_game(**changes: float) -> Array:
    return read_game({name: str(worth) for name, worth in (WORTHS | changes).items() if "D" not in name})
