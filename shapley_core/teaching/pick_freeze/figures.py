"""Hybrid points, and the errors of pick and freeze."""

import numpy as np

from ...arrays import Array
from ...plots.colours import INK, KIND_COLOURS, NEUTRAL, SLATE, translucent
from ...plots.style import Figure, Spec, axis, figure, heading, share_axis, vertical_marker
from .estimators import METHODS, SIZES, hybrid

KINDS = ("first_order", "total_order")
_FROM_X, _FROM_Z = SLATE, NEUTRAL


def hybrid_rows(x: Array, z: Array, subset: int, *, height: int) -> Figure:
    """x above, z below, and between them the hybrid, with an arrow from where each coordinate came."""
    columns = np.arange(len(x))
    is_kept = (subset >> columns & 1).astype(bool)
    every = np.full(len(x), True)
    rows = {1: (x, every, is_kept), 0: (hybrid(x, z, subset), is_kept, every), -1: (z, ~every, ~is_kept)}
    traces = []
    for level, (point, from_x, used) in rows.items():
        colours = [_FROM_X if source else _FROM_Z for source in from_x]
        marker = {
            "size": 50,
            "symbol": np.where(from_x, "square", "circle"),
            "color": [translucent(colour, 0.4 * on) for colour, on in zip(colours, used, strict=True)],
            "line": {"color": colours, "width": 1.5},
        }
        traces.append(
            {
                "type": "scatter",
                "mode": "markers+text",
                "x": columns,
                "y": np.full(len(x), level),
                "text": [f"{value:g}" for value in point],
                "textfont": {"size": 17},
                "marker": marker,
                "hoverinfo": "skip",
            }
        )
    arrow = {"axref": "x", "ayref": "y", "text": "", "arrowhead": 2, "arrowwidth": 2, "arrowcolor": INK}
    arrows = [
        {**arrow, "x": column, "ax": column, "y": 0.32 * side, "ay": 0.68 * side}
        for column, side in enumerate(np.where(is_kept, 1, -1))
    ]
    bare: Spec = {"showgrid": False, "zeroline": False}
    heads = [f"<b>{j + 1}</b><br>{'in u' if kept else 'in −u'}" for j, kept in enumerate(is_kept)]
    return figure(
        traces,
        height=height,
        showlegend=False,
        annotations=arrows,
        xaxis=axis(tickvals=columns, ticktext=heads, side="top", range=[-0.5, len(x) - 0.5], **bare),
        yaxis=axis(tickvals=list(rows), ticktext=["x", "hybrid", "z"], range=[-1.35, 1.35], **bare),
    )


def _legend_below_title() -> Spec:
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 13}}
    return {"legend": legend, "margin": {"l": 8, "r": 8, "t": 56, "b": 8}}


def error_lines(errors: Array, kind: str, title: str, *, height: int) -> Figure:
    """Each method's error against n on log axes, with the slopes −½ and −1 for comparison."""
    ends = SIZES[[0, -1]]
    traces: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines+text",
            "x": ends,
            "y": errors[0, 0] * (ends / ends[0]) ** -rate,
            "text": ["", f"  {name}"],
            "textposition": "middle right",
            "line": {"color": NEUTRAL, "width": 1, "dash": "dot"},
            "showlegend": False,
            "hoverinfo": "skip",
        }
        for name, rate in (("1/√n", 0.5), ("1/n", 1))
    ]
    looks = ((NEUTRAL, "circle"), (KIND_COLOURS[kind], "diamond"))
    traces += [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": method,
            "x": SIZES,
            "y": row,
            "line": {"color": colour, "width": 3},
            "marker": {"symbol": symbol, "size": 10},
            "hovertemplate": "n = %{x:,}: %{y:.1e}",
        }
        for method, row, (colour, symbol) in zip(METHODS, errors, looks, strict=True)
    ]
    return figure(
        traces,
        height=height,
        title=heading(title),
        xaxis=axis("Pairs of points, n", type="log", tickvals=SIZES[::2], range=np.log10(ends * [0.8, 3.2])),
        yaxis=axis("Error / Var Y", type="log", dtick=1, exponentformat="power"),
        **_legend_below_title(),
    )


def estimates_against_rho(
    rhos: Array, shares: Array, rho: float, kind: str, title: str, *, height: int
) -> Figure:
    """``shares`` is (ρ, 3): exact, from plain hybrids and from conditional draws."""
    looks: dict[str, Spec] = {
        "Exact": {"mode": "lines", "line": {"color": KIND_COLOURS[kind], "width": 4}},
        "Hybrid": {"mode": "lines", "line": {"color": NEUTRAL, "width": 2.5, "dash": "dash"}},
        "Conditional": {"mode": "markers", "marker": {"color": INK, "symbol": "circle-open", "size": 7}},
    }
    traces = [
        {"type": "scatter", "name": name, "x": rhos, "y": column, "hovertemplate": "%{y:.3f}", **look}
        for (name, look), column in zip(looks.items(), shares.T, strict=True)
    ]
    return figure(
        traces,
        height=height,
        title=heading(title),
        shapes=[vertical_marker(rho)],
        xaxis=axis("ρ", range=[-1.04, 1.04], zeroline=False),
        yaxis=share_axis(range=[-1.08, 1.08], tickvals=[-1, -0.5, 0, 0.5, 1]),
        **_legend_below_title(),
    )
