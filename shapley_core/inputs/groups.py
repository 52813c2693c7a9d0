"""Turn named groups of inputs into the players of the game."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from ..errors import InputError

#: Each group's inputs or, as SALib has it, each input's group.
Groups: TypeAlias = Mapping[str, Iterable[str]] | Sequence[str]


def listed_names(names: str | Iterable[str]) -> list[str]:
    """One name stands for a list of one."""
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def _by_group(names: Sequence[str], labels: Sequence[str]) -> dict[str, list[str]]:
    listed = listed_names(labels)
    if isinstance(labels, str) or len(listed) != len(names) or not all(map(np.isscalar, listed)):
        raise InputError(
            'Give groups as a mapping, such as {"river": ["Q", "Ks"]}, or list a group for each input.'
        )
    groups: dict[str, list[str]] = {}
    for name, label in zip(names, listed, strict=True):
        groups.setdefault(str(label), []).append(name)
    return groups


def players_of(names: Sequence[str], groups: Groups | None) -> dict[str, list[int]]:
    """Each player's input positions. A group stands where its first input stood; others stay single."""
    if groups is not None and not isinstance(groups, Mapping):
        groups = _by_group(names, groups)
    group_of: dict[str, str] = {}
    for group, listed in (groups or {}).items():
        inside = listed_names(listed)
        if not inside:
            raise InputError(f"The group {group!r} is empty.")
        for name in inside:
            if name not in names:
                raise InputError(f"The group {group!r} names {name!r}, which is not an input.")
            if group_of.setdefault(name, str(group)) != str(group):
                raise InputError(f"{name!r} is in both {group_of[name]!r} and {group!r}. Keep it in one.")
    players: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        if name not in group_of and name in group_of.values():
            raise InputError(f"The group {name!r} has the name of an input outside it. Rename the group.")
        players.setdefault(group_of.get(name, name), []).append(position)
    return players
