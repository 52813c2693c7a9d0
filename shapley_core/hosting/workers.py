"""A second process for short analyses, so that a server's one interpreter is left to draw pages.

The thread that wants an answer writes to the worker itself. A `ProcessPoolExecutor` passes each job through
two more threads, which costs a tenth as much as the job.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import get_context, resource_tracker
from multiprocessing.connection import wait
from queue import Empty, SimpleQueue
from typing import Any

from threadpoolctl import threadpool_limits

from ..errors import InputError

_MOST_WORKERS = 3
# A pipe holds one job. With several, the next job is at hand as soon as the last is done.
_PIPES_EACH = 3
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_seldom() -> None:
    """What has been imported stays for good, and nearly all else is freed with no help from the collector."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _outcome(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except InputError as refusal:
        return refusal
    except Exception:  # The server will meet it again, with a traceback of its own.
        return None


def _serve(pipes: list[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C goes to every process. The server ends these.
    import_module("shapley_core.analysis")  # Only a BLAS that has been loaded can be limited.
    threadpool_limits(1, user_api="blas")
    collect_seldom()
    with suppress(EOFError, OSError):  # The server has gone.
        while True:
            ready: list[Any] = wait(pipes)
            for pipe in ready:
                pipe.send(_outcome(pipe.recv()))


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Processes started inside hear no Ctrl-C even while they load. Windows has no way to ask for that."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Or the first child would start it, which lets Ctrl-C through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def working() -> Iterator[Callable[[Callable[[], Any]], Any]]:
    """Yields a function that does work on a spare core, or returns None if the queue is too long."""
    count = min(max((os.cpu_count() or 1) - 1, 1), _MOST_WORKERS)
    context, free = get_context("spawn"), SimpleQueue[Any]()

    def run(work: Callable[[], Any]) -> Any:
        try:
            pipe = free.get_nowait()
        except Empty:
            return None
        try:
            pipe.send(work)
            outcome = pipe.recv()
        except (EOFError, OSError):  # Its worker has died.
            return None
        finally:
            free.put(pipe)
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    ours, theirs = zip(*(context.Pipe() for _ in range(_PIPES_EACH * count)), strict=True)
    workers = [context.Process(target=_serve, args=[theirs[at::count]], daemon=True) for at in range(count)]
    with _deaf_children():
        for worker in workers:
            worker.start()
    for our_end, their_end in zip(ours, theirs, strict=True):
        their_end.close()
        free.put(our_end)
    try:
        yield run
    finally:
        for worker in workers:
            worker.kill()
            worker.join()
