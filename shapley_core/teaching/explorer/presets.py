"""Settings that each show one thing at a click."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from math import sqrt

from ...errors import InputError
from ...models.catalogue import CATALOGUE
from ...studies.answers import answer
from .setting import Setting
from .variations import correlation

_LINEAR = Setting.initial("linear")
_TWO = replace(_LINEAR, size=2, pair=(0, 1))

PRESETS = {
    "An unused input gets credit": replace(_TWO, beta=(1, 0)),
    "First-order above total": replace(_TWO, beta=(1, 1)),
    "Shapley above both Sobol' indices": replace(Setting.initial("interaction"), rho=round(sqrt(0.5), 4)),
    "Equal inputs share equally": replace(_LINEAR, rho=1.0),
    "Independent: Shapley lies between": replace(Setting.initial("ishigami"), rho=0.0),
    "The published flood study": Setting.initial("flood"),
}


def warm_caches(is_wanted: Callable[[], bool]) -> None:
    """Compute what a room is sure to ask for: every preset, and every function as it opens."""
    settings = [replace(s, effort="light") for s in (*PRESETS.values(), *map(Setting.initial, CATALOGUE))]
    for setting in takewhile(lambda _: is_wanted(), settings):
        with suppress(InputError):
            answer(setting.study())
            answer(setting.independent().study())
    for setting in takewhile(lambda _: is_wanted(), settings):
        correlation(setting).sweep()
