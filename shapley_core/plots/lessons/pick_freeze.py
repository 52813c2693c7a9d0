"""Hybrid points, paired outputs, and the errors of pick and freeze."""

import numpy as np

from ...arrays import Array
from ...lessons.pick_freeze import METHODS, SIZES, hybrid
from ..style import (
    INK,
    KIND_COLOURS,
    NEUTRAL,
    Figure,
    Spec,
    axis,
    figure,
    share_axis,
    translucent,
    vertical_marker,
)

KINDS = ("first_order", "total_order")
_FROM_X, _FROM_Z = KIND_COLOURS["shapley"], NEUTRAL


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


def _headed(title: str) -> Spec:
    return {
        "text": f"<b>{title}</b>",
        "font": {"size": 14},
        "x": 0.55,
        "y": 1,
        "yanchor": "top",
        "pad": {"t": 8},
    }


def paired_outputs(
    before: Array, after: Array, kind: str, title: str, after_title: str, *, height: int, jitter: bool = False
) -> Figure:
    """Each output against its partner. ``jitter`` spreads out points that would all lie on a few spots."""
    if jitter:
        shifts = np.random.default_rng(0).uniform(-0.12, 0.12, (len(before), 2))
        before, after = before + shifts[:, 0], after + shifts[:, 1]
    low, high = min(before.min(), after.min()), max(before.max(), after.max())
    span = [low - 0.05 * (high - low), high + 0.05 * (high - low)]
    marker = {"color": translucent(KIND_COLOURS[kind], 0.7), "size": 6 if len(before) < 600 else 3.5}
    traces: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": span,
            "y": span,
            "line": {"color": NEUTRAL, "dash": "dash"},
        },
        {"type": "scatter", "mode": "markers", "x": before, "y": after, "marker": marker},
    ]
    return figure(
        traces,
        height=height,
        showlegend=False,
        hovermode=False,
        title=_headed(title),
        xaxis=axis("f(x)", range=span, zeroline=False),
        yaxis=axis(after_title, range=span, zeroline=False),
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
        title=_headed(title),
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
        title=_headed(title),
        shapes=[vertical_marker(rho)],
        xaxis=axis("ρ", range=[-1.04, 1.04], zeroline=False),
        yaxis=share_axis(range=[-1.08, 1.08], tickvals=[-1, -0.5, 0, 0.5, 1]),
        **_legend_below_title(),
    )
