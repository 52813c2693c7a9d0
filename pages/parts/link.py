"""Controls whose values live in the page's address."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, Literal, TypeVar

from shapley_core.inputs.seeds import MAX_CONTROL_SEED
from shapley_core.models.formulas import parse_number

from . import address, caption, scene
from . import text as messages
from .scene import st

Value = TypeVar("Value")


def encode_number(value: float) -> str:
    return f"{value:z.10g}"


def _read(key: str, default: Value, parse: Callable[[str], Value]) -> Value:
    if key not in address.params():
        return default
    try:
        return parse(address.get(key))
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


def read_quantity(key: str, default: float) -> float:
    """Written as on Own model, where 1/3 is a number too."""
    return _read(key, default, lambda written: parse_number(written, key))


def _bound(
    label: str,
    key: str,
    value: Any,
    default: Any,
    encode: Callable[[Any], str],
    in_words: Callable[[Any], str] | None = None,
    resets: Sequence[str] = (),
    options: Sequence[str] = (),
) -> dict[str, Any]:
    """The keyword arguments that tie a widget, which starts at ``value``, to the address.

    ``in_words`` gives what the widget displays, and raises `KeyError` for an option that is not on offer.
    """

    def shown(value: Any) -> tuple[str, str] | None:
        # The browser holds a menu's choice as its label, so a new label needs a new control too.
        return None if value is None else (encode(value), (in_words or encode)(value))

    control = address.control(key, shown(value))
    if words := shown(value):
        caption.add(f"{label}: {words[1] or 'none'}")
        if rehearsal := scene.current():
            rehearsal.add("fixed", name=key, label=label, text=words[1], options=options)

    def store() -> None:
        new, before = address.held(control.name), control.shown
        control.shown = object()  # If the new value is not taken, the browser must be set right.
        with suppress(KeyError):
            if address.is_current(key, control) and (new is not None or default is None):
                control.shown = shown(new)
                if control.shown != before:
                    address.update({key: None if new == default else encode(new)}, resets=resets)

    return {"label": label, "key": control.name, "on_change": store}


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

    A change takes the keys in ``resets`` back to their defaults, as in `address.update`.
    """
    ids = {option: option for option in options}
    default = next(iter(options)) if default is None else default
    value = _read(key, default, ids.__getitem__)
    tie = _bound(label, key, value, default, str, options.__getitem__, resets, list(options))
    shared = {"options": list(ids), "format_func": options.__getitem__, **tie, **widget}
    if style == "menu":
        st.selectbox(index=list(ids).index(value), **shared)
    else:
        (st.pills if style == "pills" else st.segmented_control)(
            default=value, required=True, wrap=True, **shared
        )
    return value


def optional_choice(label: str, key: str, options: Mapping[str, str], **widget: Any) -> str | None:
    """Buttons of which none is chosen at first."""
    value: str | None = _read(key, None, {option: option for option in options}.__getitem__)
    tie = _bound(label, key, value, None, str, options.__getitem__)
    st.pills(options=list(options), default=value, format_func=options.__getitem__, **tie, **widget)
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
    value = _read(
        key, list(default), lambda written: [ids[id_] for id_ in dict.fromkeys(written.split(",")) if id_]
    )
    tie = _bound(
        label, key, value, list(default), ",".join, lambda new: ", ".join(options[id_] for id_ in new)
    )
    shared = {"options": list(ids), "default": value, "format_func": options.__getitem__, **tie, **widget}
    if style == "menu":
        st.multiselect(**shared)
    else:
        st.pills(selection_mode="multi", **shared)
    return value


def read_integer(key: str, default: int, low: int, high: int) -> int:
    return _read(key, default, lambda written: low + range(low, high + 1).index(int(written)))


def integer(label: str, key: str, low: int, high: int, default: int) -> int:
    """In a box, for a number such as a seed, whose neighbours have nothing to do with it."""
    value = read_integer(key, default, low, high)
    st.number_input(min_value=low, max_value=high, value=value, **_bound(label, key, value, default, str))
    return value


def text(label: str, key: str, default: str = "", *, area: bool = False, **widget: Any) -> str:
    """Kept exactly as typed, valid or not, so that a mistake loses nothing."""
    value = address.get(key, default)
    (st.text_area if area else st.text_input)(
        value=value, **_bound(label, key, value, default, str), **widget
    )
    return value


def seed() -> int:
    return integer("Seed", "seed", 0, MAX_CONTROL_SEED, 0)
