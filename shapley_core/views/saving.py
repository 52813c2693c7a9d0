"""Views as one HTML file that needs no server. It holds the app's own renderer, and the trees to draw."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import TypeAlias

import orjson

from ..errors import InputError
from ..notation import listing
from .assets import ASSETS, compressed
from .controls import encode_number
from .stops import Stops
from .tree import Node, every_node

#: It gives the finished view of a page's path and the values in its address.
Build: TypeAlias = Callable[[str, Mapping[str, str]], bytes]

MAX_VIEWS = 100
# Packed. Base 64 adds a third, and scripts and fonts take 3.2 MB: a view stays within 6 MB, a deck within 15.
_VIEW_BYTES, _DECK_BYTES = 1_800_000, 8_000_000
# The first slider is the one that gets dragged, so it has this many times another's time.
_FIRST_SLIDER_WEIGHT = 3
_NEED_A_SERVER = ("navigation", "share", "menu", "fold", "button", "link", "download", "upload")
_ASK_A_SERVER = ("poll", "opens", "edit")
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
    "img-src data: blob:; font-src data:"
)


def _fixed(node: Node) -> list[Node]:
    """A control as words, or nothing if it is empty."""
    if node["role"] == "slider":
        shown = encode_number(node["value"])
    elif node["role"] == "entry":
        shown = node["value"]
    else:
        chosen = node["value"].split(",") if node["role"] == "choices" else [node["value"]]
        shown = ", ".join(dict(node["options"])[id_] for id_ in chosen if id_)
    label = "" if node.get("hidesLabel") else f"{node['label']}: "
    return [{"role": "fixed", "name": node["name"], "text": label + shown}] if shown else []


def _without_a_server(nodes: Sequence[Node]) -> list[Node]:
    kept = []
    for node in nodes:
        if node["role"] in ("choice", "choices", "entry"):
            kept += _fixed(node)
        elif node["role"] == "canvas":
            kept.append(node | {"isFixed": True})
        elif node["role"] not in _NEED_A_SERVER:
            inside = {"nodes": _without_a_server(node["nodes"])} if "nodes" in node else {}
            kept.append({key: value for key, value in node.items() if key not in _ASK_A_SERVER} | inside)
    return kept


def saved_view(build: Build, path: str, values: Mapping[str, str]) -> Node:
    view: Node = orjson.loads(build(path, values))
    return view | {"nodes": _without_a_server(view["nodes"]), "steps": {}, "amended": {}}


def _what_moves(labels: Sequence[str]) -> str:
    if not labels:
        return "Nothing moves in this saved view."
    named = listing([f"“{label}”" for label in labels])
    if len(labels) > 1:
        named += ", one at a time: moving one puts the others back"
    return f"You can move {named}. All else is fixed as saved."


def _slide(build: Build, path: str, values: Mapping[str, str], most_bytes: int, seconds: float) -> Node:
    """A view, and the stops of its sliders, which share the bytes and the time."""
    view = saved_view(build, path, values)

    def view_at(key: str, value: float) -> Node:
        return saved_view(build, path, {**values, key: encode_number(value)})

    sliders = [node for node in every_node(view["nodes"]) if node["role"] == "slider"]
    every = [Stops(slider, view, partial(view_at, slider["name"])) for slider in sliders]
    first = next((stops for stops in every if not stops.slider["isSmall"]), None)

    def spent(stops: Stops) -> float:
        share = max(stops.bytes / max(most_bytes, 1), stops.seconds / seconds)
        return share / _FIRST_SLIDER_WEIGHT if stops is first else share

    while sum(one.bytes for one in every) < most_bytes and sum(one.seconds for one in every) < seconds:
        wanted = {stops: value for stops in every if (value := stops.wanted()) is not None}
        if not wanted:
            break
        neediest = min(wanted, key=spent)
        neediest.add(wanted[neediest])
    moving = [stops for stops in every if stops.are_enough()]
    return {
        "view": view,
        "stops": {stops.slider["name"]: sorted(stops.held.items()) for stops in moving},
        "note": _what_moves([stops.slider["label"] for stops in moving]),
    }


def _packed(kind: str, compressed: bytes) -> str:
    return f'<script type="text/plain" class="{kind}">{b64encode(compressed).decode()}</script>'


def _as_url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _style(name: str) -> str:
    def inlined(found: re.Match[str]) -> str:
        return f"url({_as_url(ASSETS[found[1]].read_bytes(), 'font/woff2')})"

    return re.sub(r"url\((\S+?\.woff2)\)", inlined, ASSETS[name].read_text("utf-8"))


@cache
def _head() -> str:
    # A module in a data URL has no folder, so each gets a name by which the others import it.
    modules = {
        f"se/{name}": _as_url(
            re.sub(rb'(from |import )"\./', rb'\1"se/', path.read_bytes()), "text/javascript"
        )
        for name, path in ASSETS.items()
        if name.endswith(".js") and name not in ("live.js", "server.js", "widget.js", "plotly.js")
    }
    return (
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Shapley Explorer</title>'
        '<link rel="icon" href="data:,">'
        f"<style>{''.join(map(_style, ('katex.css', 'saved.css', 'style.css')))}</style>"
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>'
        f"{_packed('plotly', compressed('plotly.js'))}"
    )


def page_that_runs(module: str, body: str = "") -> str:
    """It holds the whole renderer, and may fetch nothing."""
    return (
        f'<!doctype html><html lang="en"><head>{_head()}</head><body>'
        f"<noscript>This file needs JavaScript.</noscript>{body}"
        f'<script type="module">import "se/{module}";</script></body></html>'
    )


def deck(build: Build, addresses: Sequence[tuple[str, Mapping[str, str]]], seconds_a_view: float) -> str:
    """Each address is a page's path and its values."""
    if len(addresses) > MAX_VIEWS:
        raise InputError(f"A file holds at most {MAX_VIEWS} views, not {len(addresses)}.")
    slides: list[bytes] = []
    for path, values in addresses:
        # Most views are small, so one may take several times its share of what is left.
        room = (_DECK_BYTES - sum(map(len, slides))) * 3 // (len(addresses) - len(slides) + 2)
        slide = _slide(build, path, values, min(room, _VIEW_BYTES), seconds_a_view)
        slides.append(gzip.compress(orjson.dumps(slide), mtime=0))
    return page_that_runs("saved.js", "".join(_packed("slide", slide) for slide in slides))
