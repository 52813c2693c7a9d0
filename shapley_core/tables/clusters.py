"""Find rows that are not separate evidence: replicates of one point, or measurements of one subject."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..notation import listing
from .columns import Column, combined_codes, joint_codes, repeats_are_chance
from .selection import FEWEST_SUBJECTS

_FEW_LEVELS = 12
_FEWEST_LEVELS = 5
_ANCHORS = 3


@dataclass(frozen=True)
class Clusters:
    """``codes`` numbers each row's cluster from 0. ``shared`` says in words what its rows have in common."""

    codes: Array
    shared: str


def clusters_of(columns: list[Column], ids: Mapping[str, Array]) -> Clusters | None:
    """The coarsest of the groupings found. ``ids`` has the codes of id columns that are no inputs."""
    codes = [column.codes() for column in columns]
    found = [*_replicates(columns, codes), *_tied_columns(columns, codes)]
    found += [Clusters(own, name) for name, own in ids.items() if own.max() + 1 >= FEWEST_SUBJECTS]
    repeating = [one for one in found if one.codes.max() + 1 <= 0.9 * len(one.codes)]
    return min(repeating, key=lambda one: one.codes.max(), default=None)


def _replicates(columns: list[Column], codes: list[Array]) -> list[Clusters]:
    """Points that come again although the inputs have far too many combinations for that to be chance."""
    points = combined_codes(codes)
    first, counts = np.unique(points, return_index=True, return_counts=True)[1:]
    if len(first) == len(points) or repeats_are_chance([own[first] for own in codes], len(points)):
        return []
    varying = [column for column in columns if np.ptp(column.values)]
    # Categories that are nested, or written as indicators, also leave out most combinations.
    if len(first) < _FEWEST_LEVELS or sum(column.slopes for column in varying) + 2 > len(first):
        return []
    if any(column.is_text and 2 * column.slopes > len(first) for column in varying):
        return []
    if len(varying) == 1 and not (len(first) > _FEW_LEVELS and _is_measured(varying[0].values)):
        return []
    is_fine = max(own.max() + 1 for own in codes) > len(first) / 2
    return [Clusters(points, "all their inputs")] if is_fine or np.median(counts) > 1 else []


def _is_measured(values: Array) -> bool:
    """Whether the values take few of the places that their own spacing allows, unlike ages or years."""
    levels = np.unique(values)
    return bool(np.ptp(levels) > 2 * len(levels) * np.diff(levels).min())


def _tied_columns(columns: list[Column], codes: list[Array]) -> list[Clusters]:
    """Columns of numbers that change only together, as a subject's age and height do."""
    rows = len(codes[0])
    levels = {at: int(codes[at].max()) + 1 for at, column in enumerate(columns) if not column.is_text}
    repeating = [at for at, count in levels.items() if _FEWEST_LEVELS <= count <= rows / 2]
    for anchor in sorted(repeating, key=lambda at: -levels[at])[:_ANCHORS]:
        tied, joint = [anchor], codes[anchor]
        for other in repeating:
            both = joint_codes(codes[anchor], codes[other])
            # A column that only rises or falls with another is the same measurement in other units.
            steps = np.diff(codes[other][np.unique(both, return_index=True)[1]])
            if both.max() < 1.3 * levels[anchor] and steps.min() < 0 < steps.max():
                tied, joint = [*tied, other], joint_codes(joint, codes[other])
        if len(tied) > 1 and levels[anchor] > _FEW_LEVELS and np.median(np.bincount(joint)) > 1:
            return [Clusters(joint, listing([columns[at].name for at in sorted(tied)[:6]]))]
    return []
