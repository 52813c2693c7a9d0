"""The one kind of slider. Charts, sentences and formulas follow it while it is dragged.

A page only shows the control. The browser asks `pages/frames.py` for the page at a row of its values, and
moves between those until release, when the page is computed at the value itself.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import ceil, floor
from urllib.parse import urlencode

from shapley_core.notation import pretty

from . import address, caption, component, limits, link, scene
from .scene import st

_in_place = ContextVar("in_place", default=False)


@contextmanager
def answered_in_place(may_be: bool) -> Iterator[None]:
    """A student's releases of the sliders inside go to `pages/releases.py`, which spares a room the run.

    A rehearsal sees no code block, button or download, so those must not depend on the sliders, unless they
    wait for edits as in address.js.
    """
    token = _in_place.set(may_be and limits.is_student(address.params()))
    try:
        yield
    finally:
        _in_place.reset(token)


def _query_without(key: str) -> str:
    return urlencode(sorted(item for item in address.params().items() if item[0] != key))


def slider(
    label: str,
    key: str,
    low: float,
    high: float,
    default: float,
    step: float = 0.01,
    *,
    value: float | None = None,
    reach: tuple[float, float] | None = None,
    is_small: bool = False,
    is_stepped: bool = False,
) -> float:
    """``label`` is plain text. Give ``value`` to show something other than what the address holds.

    Any value from ``low`` to ``high`` can be typed. With ``reach``, the track covers only that part of them.
    """
    if value is None:
        value = link.read_number(key, default, low, high)
    start, stop = reach or (low, high)
    if not start <= value <= stop and abs(value) < 1e9 * step:
        start, stop = min(start, step * floor(value / step)), max(stop, step * ceil(value / step))
    control = address.control(key, link.encode_number(value))
    caption.add(f"{label}: {control.shown}")

    def commit(sent: object) -> None:
        match sent:
            case {"value": int(new) | float(new), "control": control.name} if address.is_current(
                key, control
            ):
                control.shown = link.encode_number(new)
                address.update({key: None if new == default else link.encode_number(new)})

    data = {
        "label": label,
        "value": value,
        "low": max(start, low),
        "high": min(stop, high),
        "step": step,
        "bounds": [low, high],
        "small": is_small,
        "stepped": is_stepped,
        "control": control.name,
        "query": _query_without(key),
        # A room's server prepares only the sliders that somebody touches.
        "eager": not limits.is_workshop(),
        "default": default,
        "inPlace": _in_place.get(),
    }
    component.mount("slider", key, data, height=48 if is_small else 54, on_commit=commit)
    return value


def whole_number(label: str, key: str, low: int, high: int, default: int, step: int = 1) -> int:
    value = link.read_integer(key, default, low, high)
    return int(slider(label, key, low, high, default, step, value=value, is_stepped=True))


def quantity(
    label: str, key: str, start: float, stop: float, usual: float, *, is_small: bool = False
) -> float:
    """A number in the model's own units. Any value can be typed, and the track has round steps."""
    step = step_within(start, stop) if start < stop else 1.0
    reach = step * floor(start / step), step * max(ceil(stop / step), floor(start / step) + 1)
    value = link.read_quantity(key, usual)
    return slider(label, key, -1e300, 1e300, usual, step, value=value, reach=reach, is_small=is_small)


def coefficients(
    defaults: Sequence[float], low: float, high: float, reaches: Sequence[tuple[float, float]] = ()
) -> tuple[float, ...]:
    """A row of small sliders for β, under the keys b1, b2 and so on."""
    reaches = reaches or [(max(low, -5), min(high, 5))] * len(defaults)
    with st.container(horizontal=True, gap="xsmall", key="coefficients"):
        return tuple(
            slider(
                pretty(f"β{j}"), f"b{j}", low, high, default, step_within(*reach), reach=reach, is_small=True
            )
            for j, (default, reach) in enumerate(zip(defaults, reaches, strict=True), 1)
        )


def look_ahead(label: str, key: str, options: Mapping[str, str], chosen: str) -> None:
    """For a menu with no resets: the option under the pointer is computed before it is chosen.

    A room's server cannot afford options that nobody takes, so students go without.
    """
    if not (scene.current() or limits.is_student(address.params())):
        ids = {title: option for option, title in options.items()}
        with st.container(key="unseen-menu"):
            component.mount(
                "menu", key, {"label": label, "ids": ids, "value": chosen, "query": _query_without(key)}
            )


def step_within(low: float, high: float) -> float:
    """A power of ten that cuts the range into 30 to 300 steps."""
    return float(f"1e{int(f'{(high - low) / 30:e}'.partition('e')[2])}")
