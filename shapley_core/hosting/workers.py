"""Processes for short analyses, so that a room can use every core."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from multiprocessing import get_context, parent_process
from threading import Thread

from threadpoolctl import threadpool_limits

from .jobs import TURNS

_MOST_WORKERS = 5
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_seldom() -> None:
    """What has been imported stays for good, and nearly all else is freed with no help from the collector."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _end_with_the_server() -> None:
    """A server that is killed cannot stop its workers."""
    if server := parent_process():
        server.join()
        os._exit(0)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C goes to every process. The server ends these.
    Thread(target=_end_with_the_server, daemon=True).start()
    import_module("shapley_core.studies.study")  # Only a BLAS that has been loaded can be limited.
    threadpool_limits(1, user_api="blas")
    collect_seldom()


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Processes started inside hear no Ctrl-C even while they load. Windows has no way to ask for that."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def working() -> Iterator[Executor]:
    """It has more workers than slow jobs have turns, so that one is always left for somebody's bars."""
    count = min(max(os.cpu_count() or 1, TURNS + 1), _MOST_WORKERS)
    with ProcessPoolExecutor(count, get_context("spawn"), _prepare) as executor:
        with _deaf_children():
            for _ in range(count):  # Workers start on demand, and take seconds to load.
                executor.submit(int)
        yield executor
