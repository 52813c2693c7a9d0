"""A slider that charts follow while it is dragged.

`slider` shows the control. `follow`, called once the page is drawn, sends the charts at a row of values;
the browser moves between those until release, when the page is computed at the value itself.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from threading import Lock
from typing import Any

import streamlit as st
from cachetools import LRUCache

from shapley_core import InputError
from shapley_core.plots.style import Figure

from . import address, caption, chart, component, jobs, link

Charts = Mapping[str, Figure]
_CACHED_CHARACTERS = 25_000_000
_frames: LRUCache[str, str] = LRUCache(_CACHED_CHARACTERS, getsizeof=len)
_lock = Lock()
_IN_BROWSER = "live.frames"


def _token(key: str) -> str:
    """Stands for everything but this slider, so that the browser never plays another setting's frames."""
    others = sorted(item for item in address.params().items() if item[0] not in (key, address.PRESENT))
    return sha256(repr((address.page(), key, others)).encode()).hexdigest()[:20]


def slider(
    label: str,
    key: str,
    low: float,
    high: float,
    default: float,
    step: float = 0.01,
    *,
    value: float | None = None,
) -> float:
    """``label`` is plain text. Give ``value`` to show something other than what the address holds."""
    if value is None:
        value = link.read_number(key, default, low, high)

    control = address.control(key, link.encode_number(value))
    caption.add(f"{label}: {control.shown}")

    def commit(sent: object) -> None:
        match sent:
            case {"value": int(new) | float(new), "control": control.name, "frames": token} if (
                address.is_current(key, control)
            ):
                control.shown = link.encode_number(new)
                address.update({key: None if new == default else link.encode_number(new)})
                st.session_state[_IN_BROWSER] = token

    data = {"label": label, "low": low, "high": high, "step": step, "value": value}
    data |= {"token": _token(key), "control": control.name}
    component.mount("slider", key, data, height=58, on_commit=commit)
    return value


def follow(key: str, values: Iterable[float], charts_at: Callable[[float], Charts]) -> None:
    """``charts_at`` gives figures by chart key. They may depend on the address and on nothing else.

    A value at which it raises `InputError` is left out.
    """
    token = _token(key)
    if st.session_state.pop(_IN_BROWSER, None) == token:
        return  # Only the slider has moved, and it said that it has these frames.
    with _lock:
        packed = _frames.get(token)
    if packed is None:
        packed = _pack([float(value) for value in values], charts_at)
        with _lock:
            _frames[token] = packed
    with st.container(key=f"unseen-frames-{key}"):
        component.mount("frames", key, {"token": token, "frames": packed})


def _pack(values: list[float], charts_at: Callable[[float], Charts]) -> str:
    rows = {}
    with jobs.turn("Preparing the slider", background=True) as progress:
        for done, value in enumerate(values):
            progress(done / len(values))
            try:
                rows[value] = {name: chart.plain(figure) for name, figure in charts_at(value).items()}
            except InputError:
                continue
    names = set.intersection(*map(set, rows.values())) if rows else set()
    charts = {name: list(_differences([row[name] for row in rows.values()], [])) for name in sorted(names)}
    return json.dumps({"values": list(rows), "charts": charts}, separators=(",", ":"))


def _differences(
    nodes: Sequence[Any], path: list[str | int]
) -> Iterator[tuple[list[str | int], Sequence[Any]]]:
    """The places where figures differ, each with what every figure has there."""
    first = nodes[0]
    if all(node == first for node in nodes):
        return
    steps: Iterable[str | int] | None = None
    if all(isinstance(node, dict) and node.keys() == first.keys() for node in nodes):
        steps = first
    elif all(isinstance(node, list) and len(node) == len(first) for node in nodes) and isinstance(
        first[0], dict
    ):
        steps = range(len(first))
    if steps is None:
        yield path, nodes
    for step in steps or ():
        yield from _differences([node[step] for node in nodes], [*path, step])
