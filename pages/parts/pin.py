"""Keep a result, change something, and see before and after side by side."""

from shapley_core import Indices
from shapley_core.reporting import narration

from . import address, caption, text, views
from .scene import st

KEY = "pin"


def button(current: str) -> None:
    """``current`` is text from which the page can compute this result again."""
    is_pinned = bool(address.get(KEY))
    st.button(
        "Unpin" if is_pinned else "Pin this result",
        key=KEY,
        icon=":material/keep_off:" if is_pinned else ":material/keep:",
        on_click=address.update,
        args=({KEY: None if is_pinned else current},),
    )


def before(pinned: Indices, description: str) -> None:
    with caption.aside():
        caption.start(description)
        views.bars(pinned, key="pinned")
        text.verdict(f"Pinned: {description}", pinned)


def change(pinned: Indices, result: Indices) -> str:
    if pinned.names != result.names:
        return narration.headline(result)
    return "Now. " + narration.largest_change(result.names, pinned.shapley, result.shapley)
