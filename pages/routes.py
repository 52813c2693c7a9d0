"""What the browser asks of the server: views, files, uploads, votes and the renderer itself.

browser/server.js is the other end.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePath
from urllib.parse import quote

import segno
import streamlit as st
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from shapley_core import InputError
from shapley_core.hosting.host import host_as_launched
from shapley_core.hosting.jobs import AbandonedError, Job
from shapley_core.hosting.uploads import Upload
from shapley_core.views.assets import ASSETS, FOLDER, MEDIA_TYPES, compressed
from shapley_core.views.controls import split_address
from shapley_core.views.page import Page

from .navigation import build

HOST = host_as_launched(st.get_option("server.address") or "")
_LONGEST_ADDRESS = 2_000_000
_LONGEST_QR_TEXT = 1200
# The browser takes a longer silence for a lost connection.
_HEARTBEAT_SECONDS = 3
_FAULT = "Something went wrong in the app. The server's log has the details."
_UNCACHED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
# Most of them only wait, for a turn or for a worker. A browser has one view under way at a time.
_threads = ThreadPoolExecutor(256)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Asked:
    address: str
    tab: str

    def page(self, job: Job) -> Page:
        return build(*split_address(self.address), HOST, job, self.tab)


def _tab(request: Request) -> str:
    """Another site cannot send this header, so it cannot use a visitor's browser to reach the app."""
    if not (tab := request.headers.get("X-Tab")):
        raise HTTPException(400, "The request names no tab.")
    return tab


async def _body(request: Request, most_bytes: int, refusal: str) -> bytes:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > most_bytes:
            raise HTTPException(413, refusal)
    return bytes(content)


async def _asked(request: Request) -> _Asked:
    """The address is the body, as it may be too long for a URL."""
    tab = _tab(request)
    address = await _body(request, _LONGEST_ADDRESS, "The address is too long.")
    return _Asked(address.decode(errors="replace"), tab)


async def _view(request: Request) -> Response:
    """An event for each unfinished view, and one for the finished one."""
    asked, loop = await _asked(request), asyncio.get_running_loop()
    events: asyncio.Queue[bytes | None] = asyncio.Queue()

    def send(view: bytes) -> None:
        loop.call_soon_threadsafe(events.put_nowait, b"data: " + view + b"\n\n")

    job = Job(HOST.limits.seconds, send)

    def work() -> None:
        try:
            with job, suppress(AbandonedError):
                send(asked.page(job).view())
        except Exception:
            _log.exception("A view could not be built.")
            send(b'{"fault": "%s"}' % _FAULT.encode())
        finally:
            loop.call_soon_threadsafe(events.put_nowait, None)

    async def stream() -> AsyncIterator[bytes]:
        _threads.submit(work)
        try:
            while event := await _next_of(events):
                yield event
        finally:
            job.abandoned.set()

    # An event stream is the one type that no proxy holds back.
    return StreamingResponse(stream(), media_type="text/event-stream", headers=_UNCACHED)


async def _next_of(events: asyncio.Queue[bytes | None]) -> bytes | None:
    try:
        async with asyncio.timeout(_HEARTBEAT_SECONDS):
            return await events.get()
    except TimeoutError:
        return b":\n\n"


async def _file(request: Request) -> Response:
    """What a download button gives at this address."""
    asked, label = await _asked(request), request.query_params.get("label", "")

    def make() -> Response:
        with Job(HOST.limits.seconds) as job:
            page = asked.page(job)
        if not (file := page.files.get(label)):
            raise HTTPException(404, "There is nothing to download until the page shows its answer.")
        try:
            text = file.make()
        except InputError as error:
            raise HTTPException(422, str(error)) from None
        headers = _UNCACHED | {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
        return Response(text, media_type="application/octet-stream", headers=headers)

    return await asyncio.wrap_future(_threads.submit(make))


async def _upload(request: Request) -> Response:
    tab, asked = _tab(request), request.query_params
    if request.method == "DELETE":
        for id_ in asked.getlist("id") or HOST.uploads.of(tab):
            HOST.uploads.remove(id_, tab)
        return Response(status_code=204)
    most = HOST.limits.upload_mb
    content = await _body(request, most * 2**20, f"The file is larger than the limit here, {most} MB.")
    upload = Upload(asked.get("name", "")[:200], content, asked.get("key", ""), tab)
    return JSONResponse(HOST.uploads.add(upload))


async def _poll(request: Request) -> Response:
    name, voter, choice = (request.query_params.get(key, "")[:100] for key in ("poll", "voter", "choice"))
    if HOST.polls is None:
        return JSONResponse(None)
    if request.method == "GET":
        return JSONResponse(HOST.polls.counts(name), headers=_UNCACHED)
    return JSONResponse(choice.isdecimal() and HOST.polls.vote(name, voter, int(choice)))


def _qr_code(request: Request) -> Response:
    code = segno.make_qr(request.query_params.get("text", "").encode()[:_LONGEST_QR_TEXT], error="l")
    code.save(picture := BytesIO(), "png", scale=8, border=4)
    return Response(picture.getvalue(), media_type="image/png")


def _asset(request: Request) -> Response:
    if (name := request.path_params["name"]) not in ASSETS:
        raise HTTPException(404)
    media_type = MEDIA_TYPES[PurePath(name).suffix]
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(ASSETS[name].read_bytes(), 200, headers, media_type)
    return Response(compressed(name), 200, headers | {"Content-Encoding": "gzip"}, media_type)


def routes(allowed_hosts: list[str]) -> list[Route]:
    """With no ``allowed_hosts``, any host name may be used."""
    hosts = [host.lower() for host in allowed_hosts] or ["*"]
    guard = [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)]
    endpoints: list[tuple[str, Callable[[Request], Response | Awaitable[Response]], list[str]]] = [
        ("view", _view, ["POST"]),
        ("file", _file, ["POST"]),
        ("upload", _upload, ["POST", "DELETE"]),
        ("poll", _poll, ["GET", "POST"]),
        ("qr", _qr_code, ["GET"]),
        ("{name}", _asset, ["GET"]),
    ]
    # Any prefix matches, so the app can stand under a sub-path.
    return [
        Route(f"/{{prefix:path}}{FOLDER}/{name}", endpoint, methods=methods, middleware=guard)
        for name, endpoint, methods in endpoints
    ]
