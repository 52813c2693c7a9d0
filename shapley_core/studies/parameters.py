"""A number in a study that can be swept."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from ..arrays import Progress
from ..errors import InputError
from ..results.sweeps import Gap, Point, point_of
from .answers import answer
from .study import Study


@dataclass(frozen=True)
class Parameter:
    """A number in a study, the range worth sweeping, and the study at any other value of it."""

    title: str
    #: That of its slider.
    key: str
    value: float
    ends: tuple[float, float]
    vary: Callable[[float], Study]
    #: Why the inputs may have no law at some value. It follows the word "where".
    impossible: str = "a law cannot take that value"
    #: What else moves with it.
    note: str = ""

    def grid(self, size: int) -> list[float]:
        """The ends come first and then ever finer steps, so that any beginning outlines the whole curve."""
        values = np.linspace(*self.ends, size).round(12).tolist()
        order, spans = [0, size - 1], [(0, size - 1)]
        for start, stop in spans:
            if stop - start > 1:
                order.append(middle := (start + stop) // 2)
                spans += [(start, middle), (middle, stop)]
        zero = [0.0] if self.ends[0] < 0 < self.ends[1] else []
        return list(dict.fromkeys([*zero, *(values[at] for at in order)]))

    def point(self, value: float, progress: Progress | None = None) -> Point | Gap:
        """The very answer that the study has at this value, with any fitted law taken as known."""
        try:
            study = self.vary(value).varying().as_known()
            study.inputs()
        except InputError as refusal:
            return Gap(str(refusal), self.impossible)
        return point_of(lambda: answer(study, progress))

    def curve_key(self) -> tuple[object, ...]:
        return self.ends, *(self.vary(float(end)).cache_key() for end in self.ends)

    @cached(LRUCache(512), key=curve_key, lock=Lock())
    def points_so_far(self) -> dict[float, Point | Gap]:
        """Shared by all who draw this curve, so that one that was cut short goes on where it stopped."""
        return {}
