"""A setting with one thing varied: ρ, a coefficient, or the copula."""

from collections.abc import Callable
from dataclasses import replace
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from ..arrays import Array, Progress
from ..errors import InputError
from ..results import Indices
from ..sweeps import Sweep, sweep
from .setting import COPULAS, Setting


def _curve_point(setting: Setting) -> Indices:
    """A curve needs less accuracy than a printed number, and one route throughout so that it cannot jump."""
    case = setting.case()
    if setting.size > 3:
        return replace(case, budget=setting.budget // 4).solve_afresh()
    try:
        return replace(case, method="closed form").solve_afresh()
    except InputError:
        return replace(case, budget=setting.budget // 2, method="quadrature").solve_afresh()


def _sweep(
    setting: Setting, vary: Callable[[float], Setting], ends: tuple[float, float], progress: Progress | None
) -> Sweep:
    values: Array = np.linspace(*ends, 41 if setting.size <= 3 else 21).round(12)
    return sweep(lambda value: _curve_point(vary(value)), values, progress)


@cached(LRUCache(512), key=lambda setting, progress=None: replace(setting, rho=0.0), lock=Lock())
def rho_sweep(setting: Setting, progress: Progress | None = None) -> Sweep:
    low, high, _ = setting.rho_range()
    return _sweep(setting, lambda rho: replace(setting, rho=rho), (low, high), progress)


@cached(LRUCache(128), key=lambda setting, position, progress=None: (setting, position), lock=Lock())
def beta_sweep(setting: Setting, position: int, progress: Progress | None = None) -> Sweep:
    """Over a range that holds 0, or the least allowed, and twice the current and the usual value."""
    reach = 2 * max(abs(setting.beta[position]), abs(setting.entry.beta[position])) or 4
    low, high = np.clip([-reach, reach], *setting.entry.beta_range)
    return _sweep(setting, lambda value: setting.with_coefficient(position, value), (low, high), progress)


def under_every_copula(setting: Setting) -> tuple[dict[str, Setting], list[str]]:
    """The copulas that can match this Kendall's τ in this structure, and the names of those that cannot."""
    matched, unable = {}, []
    for key, title in COPULAS.items():
        other = replace(setting, copula=key)
        if (
            setting.structure in other.structures()
            and other.rho_range()[0] <= other.rho <= other.rho_range()[1]
        ):
            matched[title] = other
        else:
            unable.append(title)
    return matched, unable
