"""What the server does when it starts and stops."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from threading import Event, Thread

from threadpoolctl import threadpool_limits

from shapley_core.hosting import workers
from shapley_core.studies.answers import helped_by
from shapley_core.teaching.explorer.presets import warm_caches

from .parts import limits
from .parts.server import compressed


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    workers.collect_seldom()
    # The matrices are small, and each visitor has a thread already: more threads only get in the way.
    with threadpool_limits(1, user_api="blas"), _workshop() if limits.is_workshop() else nullcontext():
        yield


@contextmanager
def _workshop() -> Iterator[None]:
    """The warm-up uses the workers, so it ends before they do."""
    compressed("plotly.js")
    closing = Event()
    warm_up = Thread(target=warm_caches, args=(lambda: not closing.is_set(),), daemon=True)
    with workers.working() as helper, helped_by(helper):
        warm_up.start()
        try:
            yield
        finally:
            closing.set()
            warm_up.join()
