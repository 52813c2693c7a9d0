"""A control's frames: its page, rehearsed at a row of a slider's values or at a menu's option."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import chain
from math import ceil, floor, isfinite
from threading import Event, Lock
from time import monotonic, thread_time
from typing import Any
from urllib.parse import parse_qsl

import numpy as np
import orjson
from cachetools import LRUCache
from starlette.concurrency import iterate_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from shapley_core import InputError

from .lessons import LESSONS
from .parts import address, jobs, limits, link, text
from .parts.scene import Care, Node, Scene, rehearsing
from .parts.server import SCRIPT_FOLDER

MODULES = {"": "explorer.page", "own-model": "own_model.page", "own-data": "own_data.page"} | {
    path: f"lessons.{path.replace('-', '_')}" for path in ("start", *LESSONS, "reference")
}
#: Of a slider's track. Across more than this between two frames, a straight line would be a guess.
WIDEST_GAP = 0.27
_MOST_INTERVALS = 40
# A slider with so few steps has a frame at each, as they may be different pictures.
_FEW_STEPS = 18
# The browser follows as soon as it has the first few. Slow views get no more than the second number.
_FIRST_FRAMES = 5
_SLOW_FRAMES = 17
# A student gets more than the first few only within this time.
_STUDENT_SECONDS = 0.06
_PROMPT_SECONDS = 0.6
_CACHED_BYTES = 25_000_000
_sent: LRUCache[str, list[bytes]] = LRUCache(_CACHED_BYTES, getsizeof=lambda lines: sum(map(len, lines)))
_lock = Lock()
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class OverError(Exception):
    """The time is up, or nobody is waiting any more."""


def show(page: str) -> None:
    """A page's module is loaded at its first visit."""
    try:
        import_module(f"pages.{MODULES[page]}").show()
    except InputError as error:
        text.error(error)
    except jobs.SkippedError:
        pass


def rehearse(
    page: str, params: Mapping[str, str], care: Care, check: Callable[[], None] = lambda: None
) -> Scene:
    with rehearsing(Scene(care, check)) as scene:
        address.begin_rehearsal(page, params)
        show(page)
    return scene


def parts_of(page: str) -> list[str]:
    """The ids of a lesson's parts."""
    choices = (node for node in rehearse(page, {}, "quick").leaves() if node["role"] == "fixed")
    return next((list(node["options"]) for node in choices if node["name"] == "part"), [])


def shown_in(scene: Scene) -> dict[str, Any]:
    """Each chart by its name, and each text by its kind and its place after a chart, as in texts.js."""
    doubts = (node["text"] for node in scene.leaves() if _kind_of(node, ("warning", "error")))
    shown: dict[str, Any] = {"doubts": "".join(doubts)}
    chart, counts = "", dict[str, int]()
    for node in scene.leaves():
        if node["role"] == "chart":
            chart, counts = node["name"], {}
            shown[chart] = node["figure"]
        elif kind := text_kind(node):
            counts[kind] = counts.get(kind, 0) + 1
            shown[f"{kind}|{chart}|{counts[kind]}"] = node["text"]
    return shown


def text_kind(node: Node) -> str:
    """Empty, unless the browser can put another text in its place."""
    return _kind_of(node, ("sentence", "remark")) or "latex" * (node["role"] == "latex")


def _kind_of(node: Node, kinds: tuple[str, ...]) -> str:
    starts = node["text"].startswith if node["role"] == "html" else "".startswith
    return next((kind for kind in kinds if starts(f'<p class="se-{kind}"')), "")


def values_of(low: float, high: float, step: float, most: int = _MOST_INTERVALS) -> list[float]:
    """Places where the slider can stop, in an order of which any beginning covers the whole track."""
    first, last = ceil(low / step - 1e-9), floor(high / step + 1e-9)
    stride = 1 if last - first <= _FEW_STEPS else ceil((last - first) / most)
    inner = step * stride * np.arange(ceil(first / stride), floor(last / stride) + 1)
    values = [low, *inner[(inner > low + step / 2) & (inner < high - step / 2)].tolist(), high]
    order, spans = [0, len(values) - 1], [(0, len(values) - 1)]
    for start, stop in spans:
        if stop - start > 1:
            order.append(middle := (start + stop) // 2)
            spans += [(start, middle), (middle, stop)]
    return list(dict.fromkeys(float(link.encode_number(values[at])) for at in order))


def frames(
    page: str,
    params: Mapping[str, str],
    key: str,
    values: list[float],
    check: Callable[[], None] = lambda: None,
    known: tuple[float, Scene] | None = None,
    *,
    with_slow_views: bool = True,
) -> Iterator[dict[str, Any]]:
    """Each says how it differs from the first. ``known`` is a value whose scene is at hand."""
    first: dict[str, Any] = {}
    others = [value for value in values if not known or value != known[0]]
    scenes = _scenes(page, params, key, others, check, with_slow_views)
    for value, scene in chain([known] if known else [], scenes):
        shown = shown_in(scene)
        changes = {name: list(_changes(first.get(name), now, [])) for name, now in shown.items()}
        first = shown | first
        yield {"value": value, "changes": changes, "partial": scene.has_skipped}


def _scenes(
    page: str,
    params: Mapping[str, str],
    key: str,
    values: list[float],
    check: Callable[[], None],
    with_slow_views: bool,
) -> Iterator[tuple[float, Scene]]:
    """First without slow views, so that the rest follows at once."""
    is_partial = False
    passes: list[tuple[Care, list[float]]] = [
        ("quick", values[:_FIRST_FRAMES]),
        ("draft", values[:_FIRST_FRAMES]),
        ("quick", values[_FIRST_FRAMES:]),
        ("draft", values[_FIRST_FRAMES:_SLOW_FRAMES]),
    ]
    for care, chosen in passes:
        for value in chosen if care == "quick" or is_partial else ():
            check()
            scene = rehearse(page, {**params, key: link.encode_number(value)}, care, check)
            is_partial |= scene.has_skipped and with_slow_views
            yield value, scene


def _changes(before: Any, now: Any, path: list[str | int]) -> Iterator[tuple[list[str | int], Any]]:
    if before == now:
        return
    if isinstance(now, dict) and isinstance(before, dict) and now.keys() == before.keys():
        for key in now:
            yield from _changes(before[key], now[key], [*path, key])
    elif (
        isinstance(now, list)
        and isinstance(before, list)
        and len(now) == len(before)
        and isinstance(now[0], dict)
    ):
        for at, pair in enumerate(zip(before, now, strict=True)):
            yield from _changes(*pair, [*path, at])
    else:
        yield path, now


def _lines(asked: Mapping[str, str], values: list[float], gone: Event) -> Iterator[bytes]:
    """One line of JSON a frame. Each may be made in another thread."""
    spent, started, lines = 0.0, 0.0, list[bytes]()
    params = dict(parse_qsl(asked["query"], keep_blank_values=True))
    # A student's time includes waiting: on a busy server the drag would be over before its frames came.
    is_student = limits.is_student(params)
    clock = monotonic if is_student else thread_time

    def check() -> None:
        has_enough = is_student and len(lines) >= _FIRST_FRAMES
        allowed = _STUDENT_SECONDS if has_enough else limits.current().slider_seconds
        if gone.is_set() or spent + clock() - started > allowed:
            raise OverError
        jobs.give_way()

    made = frames(asked["page"], params, asked["key"], values, check, with_slow_views=not is_student)
    while True:
        started = clock()
        try:
            lines.append(orjson.dumps(next(made)) + b"\n")
        except (StopIteration, OverError):
            break
        spent += clock() - started
        yield lines[-1]
    is_whole = not gone.is_set() and len(lines) >= min(len(values), _FIRST_FRAMES)
    if is_whole and sum(map(len, lines)) < _CACHED_BYTES / 10:
        with _lock:
            _sent[repr(sorted(asked.items()))] = lines


async def _send(request: Request) -> Response:
    asked = {
        name: request.query_params.get(name, "") for name in ("page", "key", "query", "low", "high", "step")
    }
    try:
        low, high, step = (float(asked[name]) for name in ("low", "high", "step"))
        if asked["page"] not in MODULES or not (
            low < high and step > 0 and isfinite((abs(high) + abs(low)) / step)
        ):
            raise ValueError
        values = values_of(low, high, step, limits.current().slider_intervals)
    except (ValueError, OverflowError):
        return PlainTextResponse("No such slider.", 400)
    with _lock:
        if lines := _sent.get(repr(sorted(asked.items()))):
            return Response(b"".join(lines), media_type="text/plain", headers=_HEADERS)
    return streamed(partial(_lines, asked, values))


def streamed(lines: Callable[[Event], Iterator[bytes]]) -> Response:
    """``lines`` is given an event that is set once nobody is waiting."""

    async def stream() -> AsyncIterator[bytes]:
        gone = Event()
        try:
            async for line in iterate_in_threadpool(lines(gone)):
                yield line
        finally:
            gone.set()

    # An event stream is the one type that no proxy holds back or compresses.
    return StreamingResponse(stream(), media_type="text/event-stream", headers=_HEADERS)


def time_limit() -> Callable[[], None]:
    """A check for this thread. What takes longer is left to the page, which can show progress."""
    deadline = thread_time() + _PROMPT_SECONDS

    def check() -> None:
        if thread_time() > deadline:
            raise OverError

    return check


def _send_option(request: Request) -> Response:
    """Its numbers are the page's own, so the run that follows finds them remembered."""
    page, key, query, option = (
        request.query_params.get(name, "") for name in ("page", "key", "query", "option")
    )
    if page not in MODULES:
        return PlainTextResponse("No such menu.", 400)
    params, shown = dict(parse_qsl(query, keep_blank_values=True)) | {key: option}, {}
    with suppress(OverError), jobs.page_run():
        shown = shown_in(rehearse(page, params, "headline", time_limit()))
    return JSONResponse(shown, headers=_HEADERS)


ROUTES = [
    Route(f"/{{prefix:path}}{SCRIPT_FOLDER}/frames", _send),
    Route(f"/{{prefix:path}}{SCRIPT_FOLDER}/option", _send_option),
]
