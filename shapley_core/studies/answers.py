"""The answers to recent studies, remembered, so that a page may ask again at no cost."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import TypeAlias

from cachetools import LRUCache, cached

from ..arrays import Progress
from ..errors import InputError
from ..results.indices import Indices, has_coarse_table, has_value_table
from ..routes import sampling
from ..routes.choice import ROUTES
from ..routes.closed_forms import CLOSED_FORM
from ..routes.hermite import route as hermite
from ..routes.rare import route as rare
from .study import Study

#: It does the work elsewhere, or returns None to decline.
Helper: TypeAlias = Callable[[Callable[[], Indices]], Indices | None]

_REMEMBERED_BYTES = 80 * 2**20
# A helper cannot report progress or be stopped, so it gets only what is soon done.
_SHORT_BUDGET = 2**16
_SMOOTH_Q2 = 0.99
_helpers: list[Helper] = []


@contextmanager
def helped_by(helper: Helper) -> Iterator[None]:
    _helpers.append(helper)
    try:
        yield
    finally:
        _helpers.remove(helper)


def _footprint(result: Indices) -> int:
    """Roughly the bytes that a result and its key keep alive."""
    return 5000 + 40 * len(result.names) ** 2 + len(pickle.dumps(result))


def _key(study: Study, progress: Progress | None = None, method: str = "auto") -> tuple[str, str]:
    return study.cache_key(), method


_answers: LRUCache[tuple[str, str], Indices] = LRUCache(_REMEMBERED_BYTES, getsizeof=_footprint)
_lock = Lock()


@cached(_answers, key=_key, lock=_lock)
def answer(study: Study, progress: Progress | None = None, method: str = "auto") -> Indices:
    """What `Study.run` gives."""
    is_short = 0 < (study.budget or 0) * max(len(study.laws), 10) <= 10 * _SHORT_BUDGET
    helped = _helpers[-1](partial(study.run, method=method)) if is_short and _helpers else None
    return helped or study.run(progress, method)


def remembered(study: Study) -> Indices | None:
    """What `answer` would give, if it is at hand."""
    with _lock:
        return _answers.get(_key(study))


def curve_point(
    study: Study, method: str, progress: Progress | None = None, *, is_rough: bool = False
) -> Indices:
    """What one point of a curve may cost. A rough one, like a frame of a drag, may cost less."""
    budget = (ROUTES[method].curve_budget or 0) if method in ROUTES else 0
    study = replace(study, budget=budget // (8 if len(study.laws) == 2 else 1), is_hurried=True)
    if is_rough and method == hermite.ROUTE.name:
        # Half the runs take half the time, and serve a smooth model as well.
        with suppress(InputError):
            found = answer(replace(study, budget=(study.budget or 0) // 2), progress, method)
            if (found.q2 or 0) >= _SMOOTH_Q2:
                return found
    return answer(study, progress, method)


def draft(study: Study, progress: Progress | None = None) -> Indices:
    """For the frames of a drag: a few hundredths of a second, and at worst some hundredths off."""
    methods = [CLOSED_FORM.name, "quadrature" if len(study.laws) <= 3 else hermite.ROUTE.name]
    for method in methods if study.threshold is None else ():
        with suppress(InputError):
            return curve_point(study, method, progress, is_rough=True)
    budget = _SHORT_BUDGET // (4 if study.threshold is None and len(study.laws) <= 10 else 1)
    return answer(replace(study, budget=budget, is_hurried=True), progress)


def for_subsets(result: Indices) -> tuple[int, str] | None:
    """The budget and method that would give a better val(u) for every subset than this result has."""
    budget = max(256 << len(result.names), 2**18)
    # Orderings spend a quarter of their runs on the table.
    if has_value_table(result) and not (has_coarse_table(result) and result.evaluations < 4 * budget):
        return None
    return (4 * budget, result.method) if result.method == rare.ROUTE.name else (budget, sampling.ROUTE.name)
