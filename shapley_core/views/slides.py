"""A view that needs no server: its tree, and those of the values at which its sliders stop."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import orjson

from ..notation import listing
from .controls import Address, encode_number
from .stops import Stops
from .tree import Node, every_node

#: It gives the finished view of a page's path and the values in its address.
Build: TypeAlias = Callable[[str, Mapping[str, str]], bytes]
#: It gives what a control becomes, or None if it would need a server.
Rewire: TypeAlias = Callable[[Node], Node | None]

# The first slider is the one that gets dragged, so it has this many times another's time.
_FIRST_SLIDER_WEIGHT = 3
# For the few stops without which a slider could not move at all, a view may take this many times its time.
_OVERTIME = 3
_NEED_A_SERVER = ("share", "fold", "download", "upload")
_ASK_A_SERVER = ("poll", "opens", "edit")


@dataclass(frozen=True)
class Allowance:
    """For the stops of one view. The bytes are packed ones."""

    bytes: int
    seconds: float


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


def _without_a_server(nodes: Sequence[Node], rewire: Rewire) -> list[Node]:
    kept = []
    for node in nodes:
        if node["role"] in ("choice", "choices", "entry"):
            kept += [rewired] if (rewired := rewire(node)) else _fixed(node)
        elif node["role"] in ("button", "link"):
            kept += [rewired] if (rewired := rewire(node)) else []
        elif node["role"] == "canvas":
            kept.append(node | {"isFixed": True})
        elif node["role"] not in _NEED_A_SERVER:
            inside = {"nodes": _without_a_server(node["nodes"], rewire)} if "nodes" in node else {}
            if node["role"] not in ("navigation", "menu") or inside["nodes"]:
                kept.append({key: value for key, value in node.items() if key not in _ASK_A_SERVER} | inside)
    return kept


def _saved_view(build: Build, path: str, values: Mapping[str, str], rewire: Rewire) -> Node:
    view: Node = orjson.loads(build(path, values))
    steps = {way: rewire({"role": "link", **link}) for way, link in view["steps"].items()}
    return view | {"nodes": _without_a_server(view["nodes"], rewire), "steps": steps, "amended": {}}


def _what_moves(labels: Sequence[str], sliders: int) -> str:
    if not labels:
        return "The sliders of this view were too slow to save, so they are fixed." if sliders else ""
    named = listing([f"“{label}”" for label in labels])
    if len(labels) > 1:
        named += ", one at a time: moving one puts the others back"
    return f"You can move {named}. Other numbers are fixed, as this was computed beforehand."


def slide(
    build: Build,
    address: Address,
    allowance: Allowance,
    rewire: Rewire = lambda node: None,
    is_fixed: Callable[[str], bool] = lambda key: False,
) -> Node:
    """A view, and the stops of its sliders, which share the allowance."""
    path, values = address
    view = _saved_view(build, path, values, rewire)

    def view_at(key: str, value: float) -> Node:
        return _saved_view(build, path, {**values, key: encode_number(value)}, rewire)

    sliders = [node for node in every_node(view["nodes"]) if node["role"] == "slider"]
    every = [Stops(one, view, partial(view_at, one["name"])) for one in sliders if not is_fixed(one["name"])]
    first = next((stops for stops in every if not stops.slider["isSmall"]), None)

    def has_room(times: float) -> bool:
        is_small = sum(one.bytes for one in every) < allowance.bytes
        return is_small and sum(one.seconds for one in every) < times * allowance.seconds

    def spent(stops: Stops) -> float:
        share = max(stops.bytes / allowance.bytes, stops.seconds / allowance.seconds)
        return share / _FIRST_SLIDER_WEIGHT if stops is first else share

    for stops in sorted(every, key=lambda stops: stops.slider["isSmall"]):
        times = 1 if stops.slider["isSmall"] else _OVERTIME
        while not stops.are_enough() and has_room(times) and (value := stops.wanted()) is not None:
            stops.add(value)
    while has_room(1):
        wanted = {stops: value for stops in every if (value := stops.wanted()) is not None}
        if not wanted:
            break
        neediest = min(wanted, key=spent)
        neediest.add(wanted[neediest])
    moving = [stops for stops in every if stops.are_enough()]
    return {
        "view": view,
        "stops": {stops.slider["name"]: sorted(stops.held.items()) for stops in moving},
        "note": _what_moves([stops.slider["label"] for stops in moving], len(every)),
    }
