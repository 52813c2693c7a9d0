"""Who has the largest Shapley effect, at every strength of dependence and under every copula."""

from collections.abc import Iterator
from threading import Lock
from typing import TypeAlias

from cachetools import LRUCache, cached

from ..arrays import Progress
from ..errors import InputError
from ..inputs.families import FAMILIES
from ..results.sweeps import Gap, Point, point_of
from ..tables.methods.stages import stage
from .answers import answer
from .parameters import Parameter
from .variations import under_copula

#: By a copula's title and a value of ρ.
Points: TypeAlias = dict[tuple[str, float], Point | Gap]
_STOPS = 21
_UNABLE = "a copula cannot give that dependence"


@cached(LRUCache(64), key=lambda correlation: correlation.curve_key(), lock=Lock())
def points_so_far(correlation: Parameter) -> Points:
    """Shared, so that a search that was cut short goes on where it stopped."""
    return {}


def search(correlation: Parameter, progress: Progress) -> Points:
    """Coarse values of ρ come first, so that any beginning outlines the whole."""
    points, wanted = points_so_far(correlation), list(_places(correlation))
    for done, (family, rho) in enumerate(wanted):
        if (place := (FAMILIES[family].title, rho)) not in points:
            report = stage(progress, done / len(wanted), done / len(wanted))
            report(0)
            points[place] = _point(correlation, family, rho, report)
    return points


def _places(correlation: Parameter) -> Iterator[tuple[str, float]]:
    return ((family, rho) for rho in correlation.grid(_STOPS) for family in FAMILIES)


def _point(correlation: Parameter, family: str, rho: float, progress: Progress) -> Point | Gap:
    try:
        study = under_copula(correlation.vary(rho).varying().as_known(), family)
    except InputError as refusal:
        return Gap(str(refusal), _UNABLE)
    return point_of(lambda: answer(study, progress))
