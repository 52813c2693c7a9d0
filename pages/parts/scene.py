"""A page run with no Streamlit behind it, which leaves a tree of plain values.

Every page is a function of its address. Run at other addresses it gives a slider's frames, and the file that
a view is saved as. So pages take ``st`` from here: it is Streamlit, except during such a rehearsal.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import streamlit

Node = dict[str, Any]
#: "exact" is the page as it is shown. "prompt" is that up to a slow view, and "headline" without any view.
#: A "draft" takes fewer runs, and a "quick" one also stops at a slow view.
Care = Literal["exact", "prompt", "headline", "draft", "quick"]
_WORDS = ("title", "markdown", "caption", "latex", "html")


@dataclass
class Scene:
    care: Care
    #: Called during long work. It raises if the scene is no longer wanted.
    check: Callable[[], None] = lambda: None
    nodes: list[Node] = field(default_factory=list)
    state: dict[str, Any] = field(default_factory=dict)
    has_skipped: bool = False
    #: The lists that elements go into, the innermost last.
    open: list[list[Node]] = field(default_factory=list)

    def add(self, role: str, **content: Any) -> None:
        (self.open or [self.nodes])[-1].append({"role": role, **content})

    def leaves(self, nodes: Sequence[Node] | None = None) -> Iterator[Node]:
        """In the order in which they stand on the page."""
        for node in self.nodes if nodes is None else nodes:
            yield from self.leaves(node["nodes"]) if "nodes" in node else [node]


_scene: ContextVar[Scene | None] = ContextVar("scene", default=None)


def current() -> Scene | None:
    return _scene.get()


def is_draft() -> bool:
    return (scene := _scene.get()) is not None and scene.care in ("draft", "quick")


def is_headline() -> bool:
    return (scene := _scene.get()) is not None and scene.care == "headline"


@contextmanager
def rehearsing(scene: Scene) -> Iterator[Scene]:
    token = _scene.set(scene)
    try:
        yield scene
    finally:
        _scene.reset(token)


class _Box:
    """Stands in for Streamlit and its containers. What is folded away, and any widget, leaves no trace."""

    open = False

    def __init__(self, scene: Scene, nodes: list[Node] | None = None) -> None:
        self._scene, self.session_state = scene, scene.state
        self._nodes = (scene.open or [scene.nodes])[-1] if nodes is None else nodes

    def __enter__(self) -> "_Box":
        self._scene.open.append(self._nodes)
        return self

    def __exit__(self, *error: object) -> None:
        self._scene.open.pop()

    def _inner(self, role: str, **look: Any) -> "_Box":
        nodes: list[Node] = []
        self._nodes.append({"role": role, "nodes": nodes, **look})
        return _Box(self._scene, nodes)

    def container(self, *, horizontal: bool = False, key: str = "", **look: Any) -> "_Box":
        return self._inner("row" if horizontal else "box", key=key)

    def columns(self, widths: int | Sequence[float], **look: Any) -> list["_Box"]:
        row = self._inner("columns")
        return [
            row._inner("box", width=width) for width in ([1] * widths if isinstance(widths, int) else widths)
        ]

    def dataframe(self, table: Any, **look: Any) -> None:
        self.html(table.to_html(index=False, border=0, classes="stDataFrame"))

    def tabs(self, labels: Sequence[str]) -> list["_Box"]:
        return [_Box(self._scene, []) for _ in labels]

    def __getattr__(self, element: str) -> Callable[..., Any]:
        if element in _WORDS:
            return lambda text, **look: self._nodes.append({"role": element, "text": text})
        return lambda *given, **look: _Box(self._scene, []) if element in ("expander", "popover") else None


class _Either:
    def __getattr__(self, name: str) -> Any:
        return getattr(streamlit if (scene := _scene.get()) is None else _Box(scene), name)


if TYPE_CHECKING:
    import streamlit as st
else:
    st = _Either()

__all__ = ["Care", "Node", "Scene", "current", "is_draft", "is_headline", "rehearsing", "st"]
