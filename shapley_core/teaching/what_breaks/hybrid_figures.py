"""Real draws and their hybrids, each over the outline of the law's support."""

import numpy as np

from ...arrays import Array
from ...plots.colours import INK, NEUTRAL, PAPER, SLATE, translucent
from ...plots.style import Figure, Spec, axis, figure
from .stray_hybrids import Hybrids

_DOT = {"color": translucent(SLATE, 0.7), "size": 6}
_CROSS = {"color": "#D55E00", "size": 8, "symbol": "x"}
_LABEL_SIDES = {"x": "bottom left", "hybrid": "top right", "z": "bottom right"}


def draw_cloud(hybrids: Hybrids, shown: int, *, height: int = 380) -> Figure:
    """The draws, with the two that make the hybrid ``shown``."""
    parents = np.column_stack([hybrids.x[:, shown], hybrids.z[:, shown]])
    traces = [_points("Draws from the law", hybrids.x, _DOT), _named(parents, ["x", "z"], ["circle"] * 2)]
    return _over_support(hybrids, traces, ("x₁", "x₂"), height)


def hybrid_cloud(hybrids: Hybrids, shown: int, inside: str, *, height: int = 380) -> Figure:
    """Every hybrid, and the corner at which one of them takes x₁ from x and x₂ from z."""
    corner = np.column_stack([hybrids.x[:, shown], hybrids.points[:, shown], hybrids.z[:, shown]])
    path = {"mode": "lines+markers+text", "line": {"color": INK, "width": 1.5, "dash": "dot"}}
    traces = [
        _points(f"Hybrids {inside}", np.where(hybrids.is_stray, np.nan, hybrids.points), _DOT),
        _points("Outside", np.where(hybrids.is_stray, hybrids.points, np.nan), _CROSS),
        _named(corner, ["x", "hybrid", "z"], ["circle", "diamond", "circle"]) | path,
    ]
    return _over_support(hybrids, traces, ("x₁, from x", "x₂, from z"), height)


def _points(name: str, points: Array, marker: Spec) -> Spec:
    place = {"x": points[0], "y": points[1]}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        **place,
        "marker": marker,
        "hoverinfo": "skip",
    }


def _named(points: Array, names: list[str], symbols: list[str]) -> Spec:
    marker = {"color": INK, "size": 13, "symbol": symbols, "line": {"color": PAPER, "width": 1.5}}
    return _points("", points, marker) | {
        "mode": "markers+text",
        "text": [f"<b>{name}</b>" for name in names],
        "textposition": [_LABEL_SIDES[name] for name in names],
        "textfont": {"size": 17, "shadow": ", ".join([f"0 0 3px {PAPER}"] * 6)},
        "cliponaxis": False,
        "showlegend": False,
    }


def _over_support(hybrids: Hybrids, traces: list[Spec], titles: tuple[str, str], height: int) -> Figure:
    support = _points("", hybrids.outline, {}) | {
        "mode": "lines",
        "line": {"color": NEUTRAL, "width": 1.5},
        "fill": "toself",
        "fillcolor": translucent(NEUTRAL, 0.1),
        "showlegend": False,
    }
    across, up = (
        axis(title, range=list(hybrids.span), zeroline=False, showgrid=False, dtick=1) for title in titles
    )
    return figure([support, *traces], height=height, showlegend=True, xaxis=across, yaxis=up)
