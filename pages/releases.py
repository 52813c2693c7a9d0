"""A slider's release, answered by a rehearsal. That costs a fifth of a run of Streamlit.

The browser can replace only charts, sliders, sentences and formulas. If anything else would change, it gets
no answer here, and asks for a run. Its half is parts/browser/releases.js.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from math import isfinite
from threading import Event, Lock
from urllib.parse import urlencode

import orjson
from cachetools import LRUCache
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from . import frames
from .parts import address, jobs, link
from .parts.scene import Scene
from .parts.server import SCRIPT_FOLDER

_COMPONENTS = ("chart", "slider")
_outlines: LRUCache[tuple[str, str], list[int]] = LRUCache(512)
_lock = Lock()


def _outline(scene: Scene) -> list[int]:
    """For each element, a hash of what the browser cannot replace."""
    fixed = (
        (node["name"], node.get("figure", {}).get("layout", {}).get("height"))
        if node["role"] in _COMPONENTS
        else frames.text_kind(node) or node
        for node in scene.leaves()
    )
    return [hash(repr(part)) for part in fixed]


def _outline_at(page: str, params: Mapping[str, str]) -> list[int]:
    with _lock:
        known = _outlines.get((page, urlencode(params)))
    return known or _outline(frames.rehearse(page, params, "exact", frames.time_limit()))


def _value_of(key: str, scene: Scene) -> float | None:
    return next(
        (one["value"] for one in scene.leaves() if one["role"] == "slider" and one["name"] == key), None
    )


def _line(scene: Scene, **more: object) -> bytes:
    components = {
        f"{node['role']}/{node['name']}": node for node in scene.leaves() if node["role"] in _COMPONENTS
    }
    texts = {name: text for name, text in frames.shown_in(scene).items() if "|" in name}
    return orjson.dumps({"components": components, "texts": texts, **more}) + b"\n"


def _check(gone: Event, in_time: Callable[[], None]) -> None:
    if gone.is_set():
        raise frames.OverError
    in_time()
    jobs.give_way()


def _lines(asked: Mapping[str, str], written: str, is_default: bool, gone: Event) -> Iterator[bytes]:
    """The page up to any slow view, and then all of it with the tab's new address."""
    key, *known = (asked.get(name, "") for name in ("key", "edition", "changes", "visit"))
    if not (tab := address.tab_as_of(*known)) or not (control := tab.controls.get(key)):
        return
    changed = address.Tab(tab.page, {tab.page: tab.params})
    changed.set(change := {key: None if is_default else written})
    with suppress(frames.OverError):
        with jobs.page_run():
            scene = frames.rehearse(changed.page, changed.params, "prompt", frames.time_limit())
            outline, wanted = _outline(scene), _outline_at(tab.page, tab.params)
        if _value_of(key, scene) != float(written) or outline != wanted[: len(outline)]:
            return
        if scene.has_skipped:
            yield _line(scene)
            scene = frames.rehearse(
                changed.page, changed.params, "exact", partial(_check, gone, frames.time_limit())
            )
            outline = _outline(scene)
        query = urlencode(changed.params)
        with _lock:
            _outlines[changed.page, query] = outline
            if outline != wanted or not address.tab_as_of(*known):
                return
            tab.set(change)
            tab.changes, control.shown = tab.changes + 1, written
            address.renew(tab)
        yield _line(scene, page={"query": query, "changes": tab.changes, "edition": tab.edition})


async def _send(request: Request) -> Response:
    asked = dict(request.query_params)
    try:
        value, default = float(asked["value"]), float(asked["default"])
        if not isfinite(value):
            raise ValueError
    except (KeyError, ValueError):
        return PlainTextResponse("No such value.", 400)
    return frames.streamed(partial(_lines, asked, link.encode_number(value), value == default))


ROUTE = Route(f"/{{prefix:path}}{SCRIPT_FOLDER}/release", _send, methods=["POST"])
