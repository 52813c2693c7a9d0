"""Controls whose values live in the page's address.

An address holds each value under a stable key, never under its label, and leaves defaults out. So keys,
option ids and defaults are promises: changing one changes what old links show.
"""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite
from typing import Any, Literal, TypeVar

import streamlit as st

from . import text as messages

Value = TypeVar("Value")
PRESENT = "present"


def begin(page: str) -> None:
    """Settle this run's values. Call it once, before any control."""
    session = st.session_state
    pages: dict[str, dict[str, str]] = session.setdefault("link.pages", {})
    previous, address = session.get("link.page"), st.query_params.to_dict()
    was_changed = session.pop("link.changed", False)
    if previous != page:
        # The menu gives no parameters: come back to the page as it was left, in the same mode.
        pages[page] = address or pages.get(page, {})
        if previous is not None:
            pages[page].pop(PRESENT, None)
            pages[page] |= {key: value for key, value in pages[previous].items() if key == PRESENT}
    elif not was_changed:
        # After a change the address that the browser sends may lag behind; otherwise it rules.
        pages[page] = address
    session["link.page"] = page
    if pages[page] != address:
        st.query_params.from_dict(pages[page])


def page() -> str:
    return str(st.session_state["link.page"])


def params() -> dict[str, str]:
    return dict(st.session_state["link.pages"][page()])


def get(key: str, default: str = "") -> str:
    return params().get(key, default)


def update(changes: Mapping[str, str | None], *, clear: bool = False) -> None:
    """Set values, and remove those given as None. Use it in callbacks."""
    kept = {key: value for key, value in params().items() if not clear or key == PRESENT}
    merged = {key: value for key, value in {**kept, **changes}.items() if value is not None}
    st.session_state["link.pages"][page()] = merged
    st.session_state["link.changed"] = True


def encode_number(value: float) -> str:
    return f"{value:z.10g}"


def _read(key: str, default: Value, parse: Callable[[str], Value]) -> Value:
    if key not in params():
        return default
    try:
        return parse(get(key))
    except (ValueError, KeyError, OverflowError):
        messages.remark(
            f"The address has a value for “{key}” that cannot be used here, so it shows the default."
        )
        return default


def read_number(key: str, default: float, low: float, high: float) -> float:
    def parse(written: str) -> float:
        value = float(written.replace("−", "-"))
        if not isfinite(value) or not low <= value <= high:
            raise ValueError
        return value

    return _read(key, float(default), parse)


def _bound(
    key: str,
    value: Any,
    default: Any,
    encode: Callable[[Any], str],
    resets: Sequence[str] = (),
    is_offered: Callable[[Any], bool] = lambda new: True,
) -> dict[str, Any]:
    """The keyword arguments that tie a widget to the address."""
    widget = f"{page()}.{key}"
    if widget not in st.session_state or st.session_state[widget] != value:
        st.session_state[widget] = value

    def store() -> None:
        new = st.session_state[widget]
        # A browser that lags behind may send the label of an option that has gone.
        if (new is not None or default is None) and is_offered(new):
            stale = {name: None for name in params() if name.rstrip("0123456789") in resets}
            update({**stale, key: None if new == default else encode(new)})

    return {"key": widget, "on_change": store}


def choice(
    label: str,
    key: str,
    options: Mapping[str, str],
    default: str | None = None,
    *,
    style: Literal["menu", "buttons", "pills"] = "menu",
    resets: Sequence[str] = (),
    **widget: Any,
) -> str:
    """``options`` maps ids to labels. Only a menu shows labels as plain text, so users' names need one.

    A change removes the keys in ``resets`` from the address; "b" stands for b1, b2 and so on too.
    """
    ids = {option: option for option in options}
    _forget_if_relabelled(key, options)
    default = next(iter(options)) if default is None else default
    value = _read(key, default, ids.__getitem__)
    tie = _bound(key, value, default, str, resets, ids.__contains__)
    shared = {"format_func": options.__getitem__, **tie, **widget}
    if style == "menu":
        st.selectbox(label, list(ids), **shared)
    else:
        (st.pills if style == "pills" else st.segmented_control)(
            label, list(ids), required=True, wrap=True, **shared
        )
    return value


def _forget_if_relabelled(key: str, options: Mapping[str, str]) -> None:
    """The browser holds a menu's choice as its label, so it must be sent again when the labels change."""
    if st.session_state.get(f"labels.{page()}.{key}") != options:
        st.session_state[f"labels.{page()}.{key}"] = dict(options)
        st.session_state.pop(f"{page()}.{key}", None)


def optional_choice(label: str, key: str, options: Mapping[str, str], **widget: Any) -> str | None:
    """Buttons of which none is chosen at first."""
    value: str | None = _read(key, None, {option: option for option in options}.__getitem__)
    st.pills(label, list(options), format_func=options.__getitem__, **_bound(key, value, None, str), **widget)
    return value


def choices(
    label: str,
    key: str,
    options: Mapping[str, str],
    default: Sequence[str] = (),
    *,
    style: Literal["menu", "pills"] = "menu",
    **widget: Any,
) -> list[str]:
    """Any number of the options, whose ids hold no comma."""
    ids = {option: option for option in options}
    _forget_if_relabelled(key, options)
    value = _read(
        key, list(default), lambda written: [ids[id_] for id_ in dict.fromkeys(written.split(",")) if id_]
    )
    tie = _bound(key, value, list(default), ",".join, is_offered=set(ids).issuperset)
    shared = {"format_func": options.__getitem__, **tie, **widget}
    if style == "menu":
        st.multiselect(label, list(ids), **shared)
    else:
        st.pills(label, list(ids), selection_mode="multi", **shared)
    return value


def slider(
    label: str, key: str, low: float, high: float, default: float, step: float, **widget: Any
) -> float:
    value = read_number(key, default, low, high)
    widget.setdefault("format", "%g")
    st.slider(
        label,
        float(low),
        float(high),
        step=float(step),
        **_bound(key, value, default, encode_number),
        **widget,
    )
    return value


def number(
    label: str, key: str, low: float, high: float, default: float, step: float, **widget: Any
) -> float:
    value = read_number(key, default, low, high)
    widget.setdefault("format", "%g")
    tie = _bound(key, value, default, encode_number)
    st.number_input(label, float(low), float(high), step=float(step), **tie, **widget)
    return value


def integer(
    label: str,
    key: str,
    low: int,
    high: int,
    default: int,
    *,
    style: Literal["slider", "box"] = "slider",
    resets: Sequence[str] = (),
    **widget: Any,
) -> int:
    value = _read(key, default, lambda written: low + range(low, high + 1).index(int(written)))
    tie = _bound(key, value, default, str, resets)
    (st.slider if style == "slider" else st.number_input)(label, low, high, **tie, **widget)
    return value


def toggle(label: str, key: str, default: bool = False, **widget: Any) -> bool:
    value = _read(key, default, {"0": False, "1": True}.__getitem__)
    st.toggle(label, **_bound(key, value, default, lambda on: str(int(on))), **widget)
    return value


def text(label: str, key: str, default: str = "", *, area: bool = False, **widget: Any) -> str:
    """Kept exactly as typed, valid or not, so that a mistake loses nothing."""
    value = get(key, default)
    (st.text_area if area else st.text_input)(label, **_bound(key, value, default, str), **widget)
    return value
