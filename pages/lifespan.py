"""What the server does when it starts and stops."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from threading import Thread

from threadpoolctl import threadpool_limits

from shapley_core.hosting import workers
from shapley_core.hosting.host import is_workshop
from shapley_core.hosting.jobs import AbandonedError, Job
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.studies.answers import helped_by
from shapley_core.views.assets import compressed

from .explorer.gallery import PRESETS
from .navigation import build
from .routes import HOST


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    workers.collect_seldom()
    # The matrices are small, and each visitor has a thread already: more threads only get in the way.
    with threadpool_limits(1, user_api="blas"), _workshop() if is_workshop() else nullcontext():
        yield


@contextmanager
def _workshop() -> Iterator[None]:
    """The warm-up uses the workers, so it ends before they do."""
    compressed("plotly.js")
    job = Job()
    warm_up = Thread(target=_warm_up, args=(job,), daemon=True)
    with workers.working() as executor, helped_by(executor):
        warm_up.start()
        try:
            yield
        finally:
            job.abandoned.set()
            warm_up.join()


def _warm_up(job: Job) -> None:
    """Compute what a room is sure to ask for: every preset, and every function's bars as it opens."""
    with job, suppress(AbandonedError):
        for values in (*PRESETS.values(), *({"f": function, "view": "cloud"} for function in CATALOGUE)):
            build("", values, HOST, job)
