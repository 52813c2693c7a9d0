"""Checks on the plain values that a study is made of. ``label`` says whose value it is."""

from collections.abc import Collection, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

from ..errors import InputError
from ..notation import nearest_word

_LARGEST = 1e300


def shown(value: object) -> str:
    """A user's value, short and on one line."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping | list | tuple):
        return "a table" if isinstance(value, Mapping) else "a list"
    if isinstance(value, int) and abs(value) > _LARGEST:
        return "a number of hundreds of digits"
    text = (
        f"{value:.15g}" if isinstance(value, float) else repr(value) if isinstance(value, str) else str(value)
    )
    return text if len(text) <= 60 else f"{text[:59]}…"


def hint(word: object, known: Collection[str]) -> str:
    """The nearest known word, or else all of them."""
    close = nearest_word(word, known) if isinstance(word, str) else None
    return f"Did you mean {close!r}?" if close else f"Choose from {', '.join(known)}."


def number(label: str, value: Any) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not abs(value) <= _LARGEST:
        mend = " Write it with a decimal point and no quotes." if isinstance(value, str) else ""
        raise InputError(f"{label} must be a finite number, not {shown(value)}.{mend}")
    return float(value)


def whole_number(label: str, value: Any, low: int, high: int) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or not low <= value <= high:
        mend = " Write it with no quotes." if isinstance(value, str) else ""
        raise InputError(
            f"{label} must be a whole number from {low:,} to {high:,}, not {shown(value)}.{mend}"
        )
    return int(value)


def text(label: str, value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"{label} must be text in quotes, not {shown(value)}.")
    return value


def choice(label: str, value: Any, known: Collection[str]) -> str:
    """One of the known words, in any case."""
    if not isinstance(value, str) or value.strip().lower() not in known:
        raise InputError(f"{label} cannot be {shown(value)}. {hint(value, known)}")
    return value.strip().lower()


def listed(label: str, value: Any, example: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{label} must be a list such as {example}, not {shown(value)}.")
    return list(value)


def table(label: str, value: Any, example: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{label} must be a table such as {example}, not {shown(value)}.")
    return value


def keys(
    label: str, given: Collection[str], required: Collection[str], optional: Collection[str] = ()
) -> None:
    """Unknown keys come first, because a misspelt key is also a missing one."""
    for key in given:
        if key not in required and key not in optional:
            raise InputError(f"{label} has an unknown key, {shown(key)}. {hint(key, [*required, *optional])}")
    for key in required:
        if key not in given:
            raise InputError(f"{label} needs a value for {key!r}.")


def input_name(label: str, value: Any, names: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in names:
        raise InputError(f"{label} names {shown(value)}, which is not among its inputs. {hint(value, names)}")
    return value
