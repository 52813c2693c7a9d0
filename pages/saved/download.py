"""The server's end of Save this view."""

from collections.abc import AsyncIterator
from time import thread_time

import anyio
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from shapley_core import InputError

from ..parts import jobs, limits
from ..parts.server import SCRIPT_FOLDER
from .deck import deck, parsed

# A room that saves all at once takes turns.
_ONE_AT_A_TIME = anyio.CapacityLimiter(1)


def _file(address: str) -> str:
    allowed, started = limits.current(), thread_time()

    def check() -> None:
        if thread_time() - started > allowed.seconds:
            raise jobs.TookTooLongError
        jobs.give_way()

    try:
        return deck([address], 2.5 * allowed.slider_seconds, check)
    except jobs.TookTooLongError:
        return "<!doctype html><p>This view takes too long to save here. Use shapley-explorer export.</p>"


async def _send(request: Request) -> Response:
    address = request.query_params.get("address", "")
    try:
        page, _ = parsed(address)
    except InputError as error:
        return PlainTextResponse(str(error), 400)

    async def stream() -> AsyncIterator[str]:
        yield "\n" * 1024  # So that the browser shows the download while it is being made.
        yield await anyio.to_thread.run_sync(_file, address, limiter=_ONE_AT_A_TIME)

    headers = {
        "Content-Disposition": f'attachment; filename="shapley-{page or "explorer"}.html"',
        "Content-Encoding": "identity",
    }
    return StreamingResponse(stream(), media_type="text/html; charset=utf-8", headers=headers)


ROUTE = Route(f"/{{prefix:path}}{SCRIPT_FOLDER}/saved", _send)
