"""One view, as markup and the data of its charts, sliders and questions."""

import gzip
import json
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from html import escape
from itertools import pairwise
from time import thread_time
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from shapley_core.notation import listing

from .. import frames
from ..parts import address
from ..parts.scene import Node

# Only the app's own words are Markdown.
_MARKDOWN = MarkdownIt("js-default").use(dollarmath_plugin)
_UNSAID = ("part", "view")


def _packed(content: str) -> str:
    """What `unpack` in the file undoes."""
    return b64encode(gzip.compress(content.encode(), mtime=0)).decode()


def template(
    page: str, params: Mapping[str, str], most_bytes: int, most_seconds: float, check: Callable[[], None]
) -> str:
    """Sliders get their frames in the order of the page, while the bytes and the processor time last."""
    scene = frames.rehearse(page, params, "exact", check)
    sliders = [node for node in scene.leaves() if node["role"] == "slider"]
    started = thread_time()

    def check_time() -> None:
        check()
        if thread_time() - started > most_seconds:
            raise frames.OverError

    for slider in sorted(sliders, key=lambda slider: slider["small"]):
        values = frames.values_of(slider["low"], slider["high"], slider["step"])
        made = []
        with suppress(frames.OverError):
            for frame in frames.frames(
                page, params, slider["name"], values, check_time, (slider["value"], scene)
            ):
                made.append(frame)
        size = len(_packed(json.dumps(made, separators=(",", ":"))))
        if size <= most_bytes and _covers(slider, made):
            slider["frames"], most_bytes = made, most_bytes - size
    parts: list[Node] = []
    markup = "".join(_markup(node, parts) for node in scene.nodes)
    said = escape(_what_moves([slider["label"] for slider in sliders if "frames" in slider]))
    data = _packed(json.dumps(parts, separators=(",", ":")))
    return (
        f'<template data-presented="{params.get(address.PRESENT) == "1"}" data-parts="{data}">{markup}'
        f'<div class="se-doubts"></div><footer class="se-caption">{said}</footer></template>'
    )


def _covers(slider: Node, made: list[dict[str, Any]]) -> bool:
    """Whether every view can follow over the whole track, as frames.js judges it."""
    whole = sorted(
        {slider["low"], slider["high"], *(frame["value"] for frame in made if not frame["partial"])}
    )
    widest = max(frames.WIDEST_GAP * (slider["high"] - slider["low"]), 1.01 * slider["step"])
    return len(made) > 2 and all(above - below <= widest for below, above in pairwise(whole))


def _what_moves(labels: list[str]) -> str:
    if not labels:
        return "Nothing moves in this saved view."
    alone = ", one at a time: moving one puts the others back" * (len(labels) > 1)
    return f"You can move {listing([f'“{label}”' for label in labels])}{alone}. All else is fixed as saved."


def _markup(node: Node, parts: list[Node]) -> str:
    """Charts, sliders and questions are left to saved.js, and go into ``parts``."""
    role, text = node["role"], node.get("text", "")
    if "nodes" in node:
        return _box(node, "".join(_markup(inner, parts) for inner in node["nodes"]))
    if role == "slider" and "frames" not in node:
        role, text = "fixed", f"{node['value']:g}"
    if role == "fixed":
        words = (
            f"<b>{escape(text)}</b>"
            if node["name"] in _UNSAID
            else f"{escape(node['label'])}: {escape(text)}"
        )
        return f'<div class="se-fixed">{words}</div>'
    if role == "prediction":
        asked, reason = _MARKDOWN.renderInline(node.pop("question")), _MARKDOWN.render(node.pop("reason"))
        parts.append(node)
        told = f'<div></div><span class="se-question">{asked}</span><div class="se-verdict">{reason}</div>'
        return f'<div class="se-prediction" data-part="{len(parts) - 1}">{told}</div>'
    if role in ("chart", "slider", "question"):
        parts.append(node)
        if role == "question":
            return f'<div class="se-prediction se-asked" data-part="{len(parts) - 1}"><div></div></div>'
        return f'<div data-part="{len(parts) - 1}"></div>'
    if role in ("markdown", "caption"):
        return f'<div class="se-{role}">{_MARKDOWN.render(text)}</div>'
    wrappers = {"title": "<h1>{}</h1>", "latex": '<div class="math">{}</div>'}
    return wrappers[role].format(escape(text)) if role in wrappers else f"<div>{text}</div>"


def _box(node: Node, inner: str) -> str:
    """With Streamlit's class names, so that the app's style sheet lays it out."""
    if "width" in node:
        inner = f'<div class="stVerticalBlock">{inner}</div>'
        return f'<div class="stColumn" style="--width:{node["width"]}">{inner}</div>'
    kind = {"box": "stVerticalBlock", "row": "stHorizontalBlock se-row", "columns": "stHorizontalBlock"}
    return (
        f'<div><div class="{kind[node["role"]]} st-key-{escape(node.get("key", ""))}">{inner}</div></div>'
        * bool(inner)
    )
