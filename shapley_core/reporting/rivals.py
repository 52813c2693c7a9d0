"""What the intervals allow a sentence to say about which of several numbers is larger."""

import numpy as np

from ..arrays import Array
from ..notation import signed

#: A smaller difference, or half-width, does not show in two decimals.
NOTICEABLE = 0.005
#: Shares this close are written the same.
SAME = 5e-4


def rivals(values: Array, margins: Array) -> list[int]:
    """The largest value's position, then those that the intervals or the digits cannot part from it."""
    order = np.argsort(-values, kind="stable")
    reaches = values[order] + margins[order] + SAME >= values[order[0]] - margins[order[0]]
    return list(map(int, order[reaches]))


def sharing_the_lead(values: Array, margins: Array) -> list[int]:
    """In their own order: the `rivals`, and any that is written as the largest is."""
    most, close = signed(values.max()), rivals(values, margins)
    return [at for at, value in enumerate(values) if at in close or signed(value) == most]


def for_many(margins: Array, count: int) -> Array:
    """Half-widths that hold for the most extreme of this many estimates, which chance pushes far out."""
    return np.asarray(margins * max(np.sqrt(2 * np.log(count)) / 2, 1))


def with_margin(value: float, margin: float, digits: int = 2) -> str:
    """The half-width is left out if it would be written as 0."""
    is_shown = round(float(margin), digits) > 0
    return f"{signed(value, digits)} ± {signed(margin, digits)}" if is_shown else signed(value, digits)


def most_changed(changes: Array, margins: Array) -> tuple[int, str] | None:
    """Who surely changes, and the words for it. Of two inputs neither changes most, as the two cancel."""
    sure = np.abs(changes) - margins
    if not sure.max() > 0:
        return None
    first, *others = rivals(np.abs(changes), margins)
    return (int(sure.round(9).argmax()), "changes") if others else (first, "changes most,")
