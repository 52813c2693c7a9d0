"""Who has the largest Shapley effect, at every strength of dependence and under every copula."""

from itertools import pairwise, product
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
# Where the lead changes between two stops, their gap is halved this often.
_HALVINGS = 3
_UNABLE = "a copula cannot give that dependence"


@cached(LRUCache(64), key=lambda correlation: correlation.curve_key(), lock=Lock())
def points_so_far(correlation: Parameter) -> Points:
    """Shared, so that a search that was cut short goes on where it stopped."""
    return {}


def search(correlation: Parameter, progress: Progress) -> Points:
    """Coarse values of ρ come first, so that any beginning outlines the whole."""
    points, grid = points_so_far(correlation), correlation.grid(_STOPS)

    def add(family: str, rho: float, done: float) -> None:
        if (place := (FAMILIES[family].title, rho)) not in points:
            progress(done)
            points[place] = _point(correlation, family, rho, stage(progress, done, done))

    for done, (rho, family) in enumerate(product(grid, FAMILIES)):
        add(family, rho, 0.9 * done / (len(grid) * len(FAMILIES)))
    for family, (low, high) in product(FAMILIES, pairwise(sorted(grid))):
        title = FAMILIES[family].title
        for _ in range(_HALVINGS):
            before, after = _largest(points[title, low]), _largest(points[title, high])
            if before is None or after is None or before == after:
                break
            add(family, middle := (low + high) / 2, 0.95)
            low, high = (middle, high) if _largest(points[title, middle]) == before else (low, middle)
    return points


def _largest(point: Point | Gap) -> int | None:
    return int(point.shares[0].round(9).argmax()) if isinstance(point, Point) else None


def _point(correlation: Parameter, family: str, rho: float, progress: Progress) -> Point | Gap:
    try:
        study = under_copula(correlation.vary(rho).varying().as_known(), family)
    except InputError as refusal:
        return Gap(str(refusal), _UNABLE)
    return point_of(lambda: answer(study, progress))
