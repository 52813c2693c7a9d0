"""A setting with one thing varied: ρ, a coefficient, or the copula."""

from dataclasses import replace

import numpy as np

from ...notation import pretty
from ...studies.study import Study
from ...studies.variations import Parameter
from .setting import COPULAS, Setting


def correlation(setting: Setting) -> Parameter:
    light = replace(setting, effort="light")
    return Parameter("ρ", setting.rho, setting.rho_range()[:2], lambda rho: replace(light, rho=rho).study())


def coefficient(setting: Setting, position: int) -> Parameter:
    """Over a range that holds 0, or the least allowed, and twice the current and the usual value."""
    light, value = replace(setting, effort="light"), setting.beta[position]
    reach = 2 * max(abs(value), abs(setting.entry.beta[position])) or 4
    low, high = np.clip([-reach, reach], *setting.entry.beta_range).tolist()
    title = pretty(f"β{position + 1}")
    return Parameter(title, value, (low, high), lambda new: light.with_coefficient(position, new).study())


def under_every_copula(setting: Setting) -> tuple[dict[str, Study], list[str]]:
    """The copulas that can match this Kendall's τ in this structure, and the names of those that cannot."""
    matched, unable = {}, []
    for key, title in COPULAS.items():
        other = replace(setting, copula=key)
        if setting.structure in other.structures() and other.nearest_rho(other.rho) == other.rho:
            matched[title] = other.study()
        else:
            unable.append(title)
    return matched, unable
