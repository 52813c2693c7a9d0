"""The figure for a table. Columns have long names and may be many, so each gets a row."""

import numpy as np

from ..arrays import Array
from ..notation import signed
from ..results.indices import KINDS, Indices, half_widths
from . import style
from .colours import INK, KIND_COLOURS, KIND_PATTERNS, NEUTRAL, PAPER
from .style import Figure

MOST_ROWS = 20
_LONGEST_NAME = 22


def share_rows(result: Indices) -> Figure:
    """Shapley, first-order and total side by side, largest first, above what is left unexplained."""
    order = np.argsort(-result.shapley, kind="stable")[:MOST_ROWS]
    names = [result.names[position] for position in order]
    traces, layout = [], {}
    for panel, (kind, domain) in enumerate(zip(KINDS, style.panel_domains(3, gap=0.03), strict=True)):
        margins = half_widths(result, kind)[order]
        fill = {
            "shape": KIND_PATTERNS[kind],
            "fillmode": "overlay",
            "fgcolor": "white",
            "fgopacity": 0.45,
        }
        marker = {"color": KIND_COLOURS[kind], "pattern": fill | {"solidity": 0.12}}
        traces += _bars(KINDS[kind], names, getattr(result, kind)[order], margins, marker, panel, 0)
        ticks = {"tickvals": [0, 0.5, 1], "tickangle": 0, "range": [-0.04, 1.04]}
        layout[f"xaxis{style.axis_suffix(panel)}"] = style.share_axis(
            ("Share of Var Y" if panel == 1 else ""), domain=domain, **ticks
        )
    left = np.array([result.unexplained])
    traces += _bars("Unexplained", ["All inputs"], left, np.zeros(1), {"color": NEUTRAL}, 0, len(names))
    rows = style.category_axis([*map(_shortened, names), ""], range=[len(names) + 0.5, -0.5])
    rows["ticktext"][-1] = "<i>Unexplained</i>"
    titles = [
        style.panel_title(title, panel) | {"yref": "y domain"} for panel, title in enumerate(KINDS.values())
    ]
    return style.figure(
        traces,
        height=max(80 + 26 * (len(names) + 1), 250),
        barmode="overlay",
        showlegend=False,
        annotations=titles,
        yaxis=rows | {"ticklabelstandoff": 6},
        meta={"inputs": {"y": names}},
        **layout,
    )


def _shortened(name: str) -> str:
    """Both ends are kept, as long names often differ only in the last word."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def _bars(
    title: str,
    names: list[str],
    shares: Array,
    margins: Array,
    marker: style.Spec,
    panel: int,
    first_row: int,
) -> list[style.Spec]:
    """The bars, and their values: beyond the interval if there is room, and otherwise before it."""
    place = {"y": first_row + np.arange(len(names)), "xaxis": f"x{style.axis_suffix(panel)}"}
    bars = {
        "type": "bar",
        "orientation": "h",
        "name": title,
        "x": shares,
        "width": 0.72,
        "marker": marker,
        "error_x": {
            "array": margins,
            "visible": bool(margins.max() > 5e-4),
            "color": INK,
            "thickness": 1.5,
            "width": 3,
        },
        "customdata": [style.label(name) for name in names],
        "hovertemplate": f"%{{customdata}}: %{{x:.4f}}<extra>{title}</extra>",
    }
    inside = shares > 0.65
    values = {
        "type": "scatter",
        "mode": "text",
        "name": f"{title} values",
        "x": np.where(inside, 0, np.clip(shares + margins, 0, 0.8)) + 0.02,
        "text": [signed(share, 3) for share in shares],
        "textposition": "middle right",
        "textfont": {"color": INK, "shadow": ", ".join([f"0 0 3px {PAPER}"] * 4)},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return [bars | place, values | place]
