"""Whether the lead survives a change of dependence, in plain text."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from ..notation import listing, pretty, signed
from ..results.sweeps import Gap, Point
from .rivals import rivals


@dataclass(frozen=True)
class Reign:
    """One input surely leads from ``start`` to ``stop``. With no ``leader``, the largest cannot be told."""

    leader: int | None
    start: float
    stop: float


def _leader(point: Point) -> int | None:
    first, *others = rivals(point.shares[0], point.margins[0])
    return None if others else first


def reigns(points: Mapping[float, Point | Gap]) -> list[Reign]:
    """Between two values, the lead passes where straight lines through the two leaders' shares cross."""
    steps = []
    for (low, before), (high, after) in pairwise(sorted(points.items())):
        if isinstance(before, Point) and isinstance(after, Point):
            old, new = _leader(before), _leader(after)
            part = 0.5
            if old is not None and new is not None and old != new:
                ahead, behind = (
                    abs(point.shares[0, old] - point.shares[0, new]) for point in (before, after)
                )
                part = ahead / (ahead + behind)
            middle = low + part * (high - low)
            steps += [Reign(old, low, middle), Reign(new, middle, high)]
    joined: list[Reign] = []
    for step in steps:
        if joined and (joined[-1].leader, joined[-1].stop) == (step.leader, step.start):
            joined[-1] = Reign(step.leader, joined[-1].start, step.stop)
        else:
            joined.append(step)
    return joined


def _changes(found: list[Reign]) -> tuple[tuple[int, ...], list[float]]:
    """The leaders in turn, and the ρ at which each hands over."""
    sure = [reign for reign in found if reign.leader is not None]
    leaders = tuple(leader for leader, _ in groupby(reign.leader for reign in sure) if leader is not None)
    return leaders, [
        (one.stop + other.start) / 2 for one, other in pairwise(sure) if one.leader != other.leader
    ]


def leaders_summary(found: Mapping[str, list[Reign]], names: list[str], own: str) -> str:
    """``found`` is by copula, and ``own`` is that of the study."""
    changes = {copula: _changes(one) for copula, one in found.items() if one}
    everyone = {leader for leaders, _ in changes.values() for leader in leaders}
    if not everyone:
        return "No input is clearly ahead at any ρ."
    if len(everyone) == 1:
        where = (
            f"under {listing(list(changes))}" if len(changes) < 3 else "under every copula that can give it"
        )
        is_close = any(reign.leader is None for one in found.values() for reign in one)
        but = ", except where it is too close to call" if is_close else ""
        scope = "" if len(found) == 1 else f" and {where}"
        return f"{pretty(names[everyone.pop()])} keeps the lead over the whole range of ρ{scope}{but}."
    own = (
        own
        if own in changes and changes[own][1]
        else max(changes, key=lambda copula: len(changes[copula][0]))
    )
    leaders, places = changes[own]
    if not places:
        led = [f"{pretty(names[one[0]])} under {copula}" for copula, (one, _) in changes.items() if one]
        return f"The leader depends on the copula: {listing(led)}."
    passes = [
        f"to {pretty(names[at])} near ρ = {signed(rho)}" for at, rho in zip(leaders[1:], places, strict=True)
    ]
    text = f"the lead passes from {pretty(names[leaders[0]])} {', and '.join(passes)}."
    if len(found) == 1:
        return f"As ρ rises, {text}"
    return f"Under the {own} copula, {text}{_under_others(changes, found, own)}"


def _under_others(
    changes: Mapping[str, tuple[tuple[int, ...], list[float]]], found: Mapping[str, list[Reign]], own: str
) -> str:
    leaders, places = changes[own]
    alike = np.array([at for order, at in changes.values() if order == leaders])
    # A copula that stops short of a change does not contradict it.
    unlike = [
        copula
        for copula, (order, _) in changes.items()
        if order != leaders
        and (
            not set(order) <= set(leaders)
            or all(found[copula][0].start < place < found[copula][-1].stop for place in places)
        )
    ]
    text = ""
    if len(alike) > 1 and (shift := np.abs(alike - places).max()) >= 0.005:
        text = f" Another copula moves that by up to {signed(shift)}."
    return text + (f" The leaders differ under {listing(unlike)}." if unlike else "")
