"""The values of a slider that a saved file holds, each with its whole view."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import ceil, floor
from time import monotonic
from typing import Any

import orjson

from .controls import encode_number
from .tree import Node, every_node

_MOST_INTERVALS = 40
_NUMBER = re.compile(r"[−-]?\d[\d,.]*(e[-+]?\d+)?")
# Of the track. A slider with a wider gap between stops would be a switch.
_WIDEST_GAP = 0.51


def differences(before: Any, now: Any, path: Sequence[str | int] = ()) -> Iterator[tuple[Any, Any]]:
    """What turns one tree into the other: the path to each part that differs, and that part."""
    if before == now:
        return
    if isinstance(now, dict) and isinstance(before, dict) and now.keys() == before.keys():
        for key in now:
            yield from differences(before[key], now[key], [*path, key])
    elif _are_branches(before, now):
        for at, pair in enumerate(zip(before, now, strict=True)):
            yield from differences(*pair, [*path, at])
    else:
        yield path, now


def _are_branches(before: Any, now: Any) -> bool:
    are_lists = isinstance(before, list) and isinstance(now, list)
    return are_lists and len(before) == len(now) and isinstance(now[0], dict)


def story_of(view: Node) -> list[str]:
    """What its sentences and warnings say, apart from their numbers."""
    said = (node for node in every_node(view["nodes"]) if node["role"] in ("sentence", "warning", "error"))
    return [_NUMBER.sub("#", node["text"]) for node in said]


class Stops:
    """They are added one at a time, the most needed first, for as long as time and room last."""

    def __init__(self, slider: Node, saved: Node, view_at: Callable[[float], Node]) -> None:
        self.slider, self._saved, self._view_at = slider, saved, view_at
        #: By value, how each view differs from the saved one.
        self.held: dict[float, list[tuple[Any, Any]]] = {slider["value"]: []}
        self.bytes, self.seconds = 0, 0.0
        self._stories = {slider["value"]: story_of(saved)}
        self._packer = zlib.compressobj()

    def _between(self, below: float, above: float) -> float | None:
        """The roundest of the slider's steps near the middle, if there is any between the two."""
        step = self.slider["step"]
        first, last = floor(below / step + 1e-6) + 1, ceil(above / step - 1e-6) - 1
        if first > last:
            return None
        middle, reach = (first + last) // 2, min((last - first) // 4, 50)
        nearby = range(middle - reach, middle + reach + 1)
        roundest = max(nearby, key=lambda count: (count % 10 == 0, count % 5 == 0, -abs(count - middle)))
        return float(encode_number(roundest * step))

    def _landmarks(self) -> list[float]:
        """A change of story at one value alone is nearly always at one of these."""
        low, high = self.slider["low"], self.slider["high"]
        values = [low, high, 0, self.slider["default" if "default" in self.slider else "value"]]
        values += [value for value in (1, -1) if not self.slider["isStepped"] and high - low < 50]
        return [float(encode_number(value)) for value in values if low <= value <= high]

    def wanted(self) -> float | None:
        """The landmarks; an outline; the steps on both sides of each change of story; then finer stops."""
        if missing := [value for value in self._landmarks() if value not in self.held]:
            return missing[0]
        track = self.slider["high"] - self.slider["low"]
        gaps = sorted(pairwise(sorted(self.held)), key=lambda gap: gap[0] - gap[1])
        wide = [gap for gap in gaps if gap[1] - gap[0] > track / 7]
        turning = [gap for gap in gaps if self._stories[gap[0]] != self._stories[gap[1]]]
        others = [gap for gap in gaps if gap[1] - gap[0] > 1.01 * track / _MOST_INTERVALS]
        middles = (self._between(*gap) for gap in (*wide, *turning, *others))
        return next((value for value in middles if value is not None), None)

    def add(self, value: float) -> None:
        started = monotonic()
        view = self._view_at(value)
        self.held[value], self._stories[value] = list(differences(self._saved, view)), story_of(view)
        packed = self._packer.compress(orjson.dumps(self.held[value])) + self._packer.flush(zlib.Z_SYNC_FLUSH)
        self.bytes += len(packed)
        self.seconds += monotonic() - started

    def are_enough(self) -> bool:
        track = self.slider["high"] - self.slider["low"]
        gaps = (above - below for below, above in pairwise(sorted(self.held)))
        has_landmarks = all(value in self.held for value in self._landmarks())
        return has_landmarks and max(gaps, default=0) <= max(_WIDEST_GAP * track, 1.01 * self.slider["step"])
