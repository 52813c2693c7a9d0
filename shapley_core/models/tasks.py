"""Hand pieces of a batch to an executor, so that each is really run, and none that finished is lost."""

import gc
import random
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ..arrays import Array

# How many of the objects that a model refers to are searched for random generators.
_MOST_SEARCHED = 2000


def run_tasks(
    run: Callable[[Array], Array],
    pieces: Mapping[int, Array],
    executor: Executor,
    keep: Callable[[int, Array], None],
    check: Callable[[int, Array], None],
) -> None:
    """``pieces`` are keyed by their first run's number. If ``check`` raises, the waiting ones are dropped."""
    is_copied = not isinstance(executor, ThreadPoolExecutor)
    pending = {
        executor.submit(_task, run, rows, number, is_copied): number for number, rows in pieces.items()
    }
    try:
        for future in as_completed(pending):
            number, outputs = pending.pop(future), future.result()
            keep(number, outputs)
            check(number, outputs)
    except BaseException as error:
        started = [future for future in pending if not future.cancel()]
        # Runs under way are paid for, and worth the wait. Whoever pressed Ctrl-C does not want to wait.
        for future in started:
            if (future.done() or isinstance(error, Exception)) and future.exception() is None:
                keep(pending[future], future.result())
        raise


def _task(run: Callable[[Array], Array], rows: Array, number: int, is_copied: bool) -> Array:
    """The number also tells two tasks at one point apart, which Dask would otherwise run only once."""
    # Each task gets a copy of any generator that the model holds, and so would draw the same noise.
    for generator in _generators_of(run) if is_copied else []:
        if isinstance(generator, random.Random):
            generator.seed(generator.getrandbits(64) + number)
        else:
            generator.state = type(generator)([int(generator.random_raw()), number]).state
    return run(rows)


def _generators_of(model: Any) -> list[Any]:
    found, seen = [model], {id(model)}
    for one in found:
        inside = gc.get_referents(one) if not isinstance(one, ModuleType | type) else []
        if isinstance(one, FunctionType):
            named = [one.__globals__.get(name) for name in one.__code__.co_names]
            inside = [one.__closure__, one.__defaults__, one.__kwdefaults__, *named]
        for other in inside[: _MOST_SEARCHED - len(found)]:
            if id(other) not in seen:
                seen.add(id(other))
                found.append(other)
    return [one for one in found if isinstance(one, np.random.BitGenerator | random.Random)]
