"""The look that every figure shares.

Figures are plain dictionaries in Plotly's own schema, with no magic underscores. Colours read on light and
dark pages alike, and nothing relies on colour alone.

A page lights up an input wherever a figure names it: in a trace's ``meta``, which may list one for each
point, or in the layout's ``meta["inputs"]``, which gives an axis one name or a name for each position.
"""

import html
import re
import textwrap
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go

from ..arrays import Array
from ..notation import past_ties, pretty
from .colours import GRID, INK, NEUTRAL, translucent

Spec: TypeAlias = dict[str, Any]
#: Unseen text as wide as 0.00. Plotly keeps its place, so a drag can write a number there.
BLANK = "\u2007\u2008\u2007\u2007"


class Figure(dict[str, Any]):
    """A Plotly figure as its dictionary. Building Plotly's own object costs more than most analyses do."""

    def plotly(self) -> go.Figure:
        return go.Figure(self)

    def _ipython_display_(self) -> None:
        self.plotly().show()


@lru_cache(maxsize=1024)
def label(name: str) -> str:
    """A name as Plotly text: x1 becomes x₁, and anything that looks like markup stays as typed."""
    return html.escape(pretty(name), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def folded(name: str, letters: int) -> str:
    """A label on lines of about so many letters."""
    return "<br>".join(map(label, textwrap.wrap(name, letters, break_long_words=False)))


def titled(names: Sequence[str], titles: Mapping[str, str]) -> list[str]:
    return [titles.get(name, name) for name in names]


def axis(title: str = "", **options: Any) -> Spec:
    base = {
        "gridcolor": GRID,
        "zerolinecolor": NEUTRAL,
        "automargin": True,
        "ticklabelstandoff": 3,
        "fixedrange": True,
    }
    return {**base, "title": {"text": title, "standoff": 6, "font": {"size": 14}}, **options}


def share_axis(title: str = "Share of Var Y", **options: Any) -> Spec:
    """Fixed, so that a slider moves the data and not the scale."""
    return axis(title, **{"range": [-0.03, 1.13], "tickvals": [0, 0.25, 0.5, 0.75, 1], **options})


def category_axis(names: Sequence[str], title: str = "", **options: Any) -> Spec:
    """Names at positions 0, 1, ..., so that one that looks like a number is still a name."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [label(name) for name in names]}
    return axis(title, **{**ticks, "showgrid": False, "zeroline": False, **options})


def panel_domains(count: int, gap: float = 0.04) -> list[list[float]]:
    width = (1 - gap * (count - 1)) / count
    return [[index * (width + gap), min(index * (width + gap) + width, 1)] for index in range(count)]


def axis_suffix(panel: int) -> str:
    """Plotly numbers its axes x, x2, x3, ..."""
    return str(panel + 1) if panel else ""


def panel_title(text: str, panel: int) -> Spec:
    place = {"xref": f"x{axis_suffix(panel)} domain", "yref": f"y{axis_suffix(panel)} domain"}
    return {"text": text, **place, "x": 0.5, "y": 1, "yanchor": "bottom", "showarrow": False}


def vertical_marker(x: float, panel: int = 0) -> Spec:
    """A line across a panel at the current value of a control. It stops short, to leave room for a knob."""
    place = {"xref": f"x{axis_suffix(panel)}", "yref": f"y{axis_suffix(panel)} domain"}
    return {
        "type": "line",
        **place,
        "x0": x,
        "x1": x,
        "y0": 0,
        "y1": 0.94,
        "line": {"color": INK, "width": 2},
    }


def figure(traces: Sequence[Mapping[str, Any]], *, height: int = 320, **layout: Any) -> Figure:
    """A figure in the house style. Each trace names its "type"."""
    base = {
        "template": {},
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "font": {"size": 14, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
        "dragmode": False,
    }
    return Figure(data=[_rounding_like_sentences(trace) for trace in traces], layout=base | layout)


def _rounding_like_sentences(trace: Mapping[str, Any]) -> Spec:
    """The numbers that Plotly writes on the marks are prepared as `notation.signed` prepares its own."""
    templates = trace.get("texttemplate", "")
    written = set(re.findall(r"%\{(\w+)(?:\[\d\])?:", "".join(templates)))
    # As lists they keep every digit on their way to the browser.
    return {**trace, **{field: past_ties(np.asarray(trace[field], float)).tolist() for field in written}}


def heading(title: str) -> Spec:
    """The title of a figure that stands beside another."""
    return {
        "text": f"<b>{title}</b>",
        "font": {"size": 14},
        "x": 0.55,
        "y": 1,
        "yanchor": "top",
        "pad": {"t": 8},
    }


def band(x: Array, centre: Array, margin: Array, colour: str) -> Spec:
    known = np.isfinite(centre)
    x, centre, margin = x[known], centre[known], margin[known]
    return {
        "x": np.concatenate([x, x[::-1]]),
        "y": np.concatenate([centre + margin, (centre - margin)[::-1]]),
        "fill": "toself",
        "fillcolor": translucent(colour, 0.18),
        "line": {"width": 0},
        "hoverinfo": "skip",
        "showlegend": False,
    }
