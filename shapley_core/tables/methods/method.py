"""All that the rest of the library knows about a way from rows to val(u)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Players, Progress
from ...estimates import Method, Precision, ValueTable
from ..sample import Sample
from .chains import Plan


@dataclass(frozen=True, kw_only=True)
class TableMethod(Method):
    """`choice.TABLE_METHODS` lists them. ``values`` gives val(u) for a plan's subsets, and warnings."""

    values: Callable[[Sample, Players, Plan, np.random.Generator, Progress], tuple[ValueTable, list[str]]]
    #: With more players than this, random orderings stand in for all subsets.
    most_players: int
    #: A few words for a menu.
    summary: str
    precision: Precision = "estimated"
    unit: str = "rows"
