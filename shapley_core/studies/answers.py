"""The answers to recent studies, remembered, so that a page may ask again at no cost."""

import pickle
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, suppress
from threading import Lock

from cachetools import LRUCache, cached

from ..arrays import Progress
from ..results.indices import Indices, has_coarse_table, has_value_table
from ..routes import orderings, sampling
from ..routes.rare import route as rare
from .study import Study

_REMEMBERED_BYTES = 80 * 2**20
_MOST_INPUTS_ELSEWHERE = 10
_executors: list[Executor] = []


@contextmanager
def helped_by(executor: Executor) -> Iterator[None]:
    """Short analyses go to the executor, and leave this interpreter free to build views."""
    _executors.append(executor)
    try:
        yield
    finally:
        _executors.remove(executor)


def _footprint(result: Indices) -> int:
    """Roughly the bytes that a result and its key keep alive."""
    return 5000 + 40 * len(result.names) ** 2 + len(pickle.dumps(result))


def _key(study: Study, progress: Progress | None = None, method: str = "auto") -> tuple[str, str]:
    return study.cache_key(), method


_answers: LRUCache[tuple[str, str], Indices] = LRUCache(_REMEMBERED_BYTES, getsizeof=_footprint)


@cached(_answers, key=_key, lock=Lock())
def answer(study: Study, progress: Progress | None = None, method: str = "auto") -> Indices:
    """What `Study.run` gives."""
    # Another process cannot report progress or be stopped, so it gets only what is soon done.
    is_short = study.budget is None and not study.emulated and len(study.laws) <= _MOST_INPUTS_ELSEWHERE
    if _executors and is_short and study.fit is None and not study.has_closed_form():
        with suppress(BrokenExecutor):
            return _executors[-1].submit(study.run, method=method).result()
    return study.run(progress, method)


def for_subsets(result: Indices) -> tuple[int, str] | None:
    """The budget and method that would give a better val(u) for every subset than this result has."""
    budget = max(256 << len(result.names), 2**18)
    is_too_coarse = has_coarse_table(result) and result.evaluations < orderings.TABLE_PART * budget
    if has_value_table(result) and not is_too_coarse:
        return None
    return (4 * budget, result.method) if result.method == rare.ROUTE.name else (budget, sampling.ROUTE.name)
