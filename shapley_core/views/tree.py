"""The boxes, words and figures of a view, as a tree of plain values. browser/nodes.js draws each role."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import floor, inf, log10
from typing import Any, Self, TypeAlias

import numpy as np
import orjson
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..plots.style import Figure
from ..reporting.provenance import Provenance, provenance
from ..results.indices import Indices

Node: TypeAlias = dict[str, Any]

_MARKDOWN = MarkdownIt("js-default").use(dollarmath_plugin)
_DIGITS = 6


@lru_cache(maxsize=512)
def as_html(markdown: str) -> str:
    """Only for our own words. A user's go into the tree as text, which the browser never reads as markup."""
    return str(_MARKDOWN.render(markdown))


def every_node(nodes: Sequence[Node]) -> Iterator[Node]:
    """In the order in which they stand on the page."""
    for node in nodes:
        yield node
        yield from every_node(node.get("nodes", ()))


def _listed(values: Any) -> Any:
    """NumPy's values for JSON, where NaN becomes a gap. Arrays keep six digits of their spread."""
    values = np.asarray(values)
    if values.ndim and values.dtype.kind == "f" and (finite := values[np.isfinite(values)]).size:
        scale = min(finite.max() - finite.min(), np.abs(finite).min() or inf)
        if 1e-100 < scale < 1e100:
            values = values.round(_DIGITS - floor(log10(scale)))
    return values.tolist()


def as_json(value: Any) -> bytes:
    return orjson.dumps(value, _listed)


def as_picture(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


class Box:
    """Inside `with box:`, what is added to the tree goes into the box. It may be entered again later."""

    def __init__(self, entered: list[list[Node]], nodes: list[Node]) -> None:
        self._entered, self.nodes = entered, nodes

    def __enter__(self) -> Self:
        self._entered.append(self.nodes)
        return self

    def __exit__(self, *error: object) -> None:
        self._entered.pop()


class Tree:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        #: What a saved figure says of itself. Each control adds its value.
        self.caption: list[str] = []
        #: The first result that the view passes a verdict on.
        self.result: Indices | None = None
        self._entered = [self.nodes]

    def add(self, role: str, **content: Any) -> Node:
        """What is None is left out."""
        node = {"role": role, **{key: value for key, value in content.items() if value is not None}}
        self._entered[-1].append(node)
        return node

    def discard(self, box: Box) -> None:
        """Take out a box that was just added, so that what follows has its place."""
        self._entered[-1][:] = [node for node in self._entered[-1] if node.get("nodes") is not box.nodes]

    def holder(self, role: str, **look: Any) -> Box:
        return Box(self._entered, self.add(role, nodes=[], **look)["nodes"])

    def box(self, name: str | None = None) -> Box:
        """Its contents stand one above another. The style sheet knows it by its ``name``."""
        return self.holder("box", name=name)

    def row(self, name: str | None = None) -> Box:
        """Its contents stand side by side, and wrap."""
        return self.holder("row", name=name)

    def columns(self, widths: Sequence[float], name: str | None = None) -> list[Box]:
        """On a phone they stand one above another."""
        with self.holder("columns", name=name):
            return [self.holder("box", width=width) for width in widths]

    def fold(self, label: str, name: str | None = None, *, is_open: bool = False) -> Box:
        return self.holder("fold", label=label, name=name, isOpen=is_open)

    def menu(self, label: str) -> Box:
        """A button that opens its contents over the page."""
        return self.holder("menu", label=label)

    def tabs(self, labels: Sequence[str]) -> list[Box]:
        with self.holder("tabs"):
            return [self.holder("box", label=label) for label in labels]

    def markdown(self, markdown: str, name: str | None = None) -> None:
        self.add("markdown", html=as_html(markdown), name=name)

    def latex(self, latex: str, edit: tuple[str, str] | None = None) -> None:
        """``edit`` is the formula as text, and the address that takes it as its "formula" once retyped."""
        self.add("latex", text=latex, edit=edit)

    def error(self, message: object) -> None:
        self.add("error", text=str(message))

    def warning(self, message: object) -> None:
        self.add("warning", text=str(message))

    def remark(self, message: object) -> None:
        self.add("remark", text=str(message))

    def fixed(self, name: str, text: str) -> None:
        """In the place of a control that cannot be used here."""
        self.add("fixed", name=name, text=text)

    def sentence(self, message: str, badge: Provenance | None = None) -> None:
        """The line under a figure that says what to see."""
        self.add("sentence", text=message, badge=badge and str(badge), precision=badge and badge.precision)

    def verdict(self, message: str, result: Indices) -> None:
        """The sentence under a result's figure, with how it was obtained and any reason to doubt it."""
        self.result = self.result or result
        self.sentence(message, provenance(result))
        for doubt in result.warnings:
            self.warning(doubt)
            self.caption.append(f"Warning: {doubt}")  # The views that follow are drawn from the same result.
        for note in result.notes:
            self.remark(note)

    def chart(
        self,
        name: str,
        figure: Figure,
        description: str,
        *,
        across: str | None = None,
        up: str | None = None,
        scrubs: str | None = None,
        opens: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        """``name`` is also that of its file when saved.

        ``across`` and ``up`` are the keys of the sliders that its axes stand for. ``scrubs`` is that of one
        that a sideways drag moves. ``opens`` has, by input, what a click on its bars writes in the address.
        """
        facts = (fact if fact.endswith((".", "?")) else f"{fact}." for fact in dict.fromkeys(self.caption))
        gestures = {"across": across, "up": up, "scrubs": scrubs, "opens": opens}
        self.add(
            "chart", name=name, figure=figure, description=description, caption=" ".join(facts), **gestures
        )

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        description: str,
        inputs: Sequence[str] | None = None,
    ) -> None:
        """``inputs`` names the input that each row is about."""
        self.add("table", header=header, rows=rows, description=description, inputs=inputs)

    def code(self, text: str) -> None:
        """With a button that copies it."""
        self.add("code", text=text)

    def drawing(self, svg: str, description: str, caption: str, name: str) -> None:
        self.add("drawing", source=as_picture(svg), description=description, text=caption, name=name)
