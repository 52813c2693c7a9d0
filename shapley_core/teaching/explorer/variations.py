"""A setting with one thing varied: ρ, a coefficient, or the copula."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from ...arrays import Array, Progress
from ...errors import InputError
from ...results.indices import Indices
from ...routes.choice import ROUTES
from ...studies.answers import answer
from ...studies.clouds import Cloud, cloud_of
from ...studies.sweeps import Sweep, sweep
from .setting import COPULAS, Setting


def _sweep(
    setting: Setting, vary: Callable[[float], Setting], ends: tuple[float, float], progress: Progress | None
) -> Sweep:
    """One route serves the whole curve, so that it cannot jump: the one that suits a typical point.

    Points are remembered one by one, so a sweep that was cut short goes on where it stopped.
    """
    values: Array = np.linspace(*ends, 41 if setting.size <= 3 else 21).round(12)
    if progress is not None:
        progress(0)
    try:
        method = answer(replace(vary(float(values[len(values) * 2 // 3])), effort="light").study()).method
    except InputError:
        method = "orderings"
    if setting.size <= 3 and method != "closed form":
        method = "quadrature"
    budget = (ROUTES[method].curve_budget or 0) // (8 if setting.size == 2 else 1) if method in ROUTES else 0

    def solve(value: float) -> Indices:
        study = replace(vary(value), effort="light").study()
        try:
            return answer(replace(study, budget=budget), method=method)
        except InputError:
            return answer(study)  # At an end of the range the route may not apply.

    return sweep(solve, values, progress)


@cached(
    LRUCache(512), key=lambda setting, progress=None: replace(setting, rho=0.0, effort="light"), lock=Lock()
)
def rho_sweep(setting: Setting, progress: Progress | None = None) -> Sweep:
    low, high, _ = setting.rho_range()
    return _sweep(setting, lambda rho: replace(setting, rho=rho), (low, high), progress)


@cached(LRUCache(128), key=lambda setting, position, progress=None: (setting, position), lock=Lock())
def beta_sweep(setting: Setting, position: int, progress: Progress | None = None) -> Sweep:
    """Over a range that holds 0, or the least allowed, and twice the current and the usual value."""
    reach = 2 * max(abs(setting.beta[position]), abs(setting.entry.beta[position])) or 4
    low, high = np.clip([-reach, reach], *setting.entry.beta_range)
    return _sweep(setting, lambda value: setting.with_coefficient(position, value), (low, high), progress)


def pair_cloud(setting: Setting, pair: tuple[int, int]) -> Cloud:
    """The draws alone, which no coefficient affects."""
    return _pair_cloud(replace(setting, beta=setting.entry.default_beta(setting.size)), pair)


@lru_cache(maxsize=2048)
def _pair_cloud(setting: Setting, pair: tuple[int, int]) -> Cloud:
    return cloud_of(setting.study().inputs(), pair)


def under_every_copula(setting: Setting) -> tuple[dict[str, Setting], list[str]]:
    """The copulas that can match this Kendall's τ in this structure, and the names of those that cannot."""
    matched, unable = {}, []
    for key, title in COPULAS.items():
        other = replace(setting, copula=key)
        if setting.structure in other.structures() and other.nearest_rho(other.rho) == other.rho:
            matched[title] = other
        else:
            unable.append(title)
    return matched, unable
