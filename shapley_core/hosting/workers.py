"""A second process for short analyses, so that a server's one interpreter is left to draw pages."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from multiprocessing import get_context, parent_process
from threading import Semaphore, Thread
from typing import Any

from threadpoolctl import threadpool_limits

_MOST_WORKERS = 3


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C goes to every process. The server ends these.
    import_module("shapley_core.analysis")  # Only a BLAS that has been loaded can be limited.
    threadpool_limits(1, user_api="blas")
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(0)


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
def working() -> Iterator[Callable[[Callable[[], Any]], Any]]:
    """Yields a function that does work on a spare core, or returns None if the queue is too long."""
    count = min(max((os.cpu_count() or 1) - 1, 1), _MOST_WORKERS)
    places = Semaphore(3 * count)

    def run(work: Callable[[], Any]) -> Any:
        if not places.acquire(blocking=False):
            return None
        try:
            return pool.submit(work).result()
        except BrokenExecutor:
            return None
        finally:
            places.release()

    with ProcessPoolExecutor(count, get_context("spawn"), _start_worker) as pool:
        with _deaf_children():
            for _ in range(count):
                pool.submit(int)  # Processes start on demand, and the first student should not wait for one.
        yield run
