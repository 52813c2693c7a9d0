"""Var Y as a bar of length 1, cut up among the inputs in several ways."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...plots.colours import PAPER, input_colour
from ...plots.style import Figure, Spec, category_axis, figure, share_axis

_SHAPLEY_ROW = "Average"
_PATTERNS = ("", "/", "\\")


def cut_pieces(
    position: int, name: str, starts: Array, lengths: Array, words: Sequence[str], gap: str = ": "
) -> Spec:
    fill = {"shape": _PATTERNS[position], "fillmode": "overlay", "fgcolor": "white", "fgopacity": 0.2}
    return {
        "type": "bar",
        "orientation": "h",
        "name": f"Gain from {name}",
        "meta": name,
        "y": np.arange(len(starts)),
        "base": starts.round(9),
        "x": lengths.round(9),
        # Plotly's own %{x} is where a bar ends, not its length.
        "customdata": np.abs(lengths).round(9),
        "marker": {"color": input_colour(position), "pattern": fill, "line": {"color": PAPER, "width": 1}},
        "texttemplate": [f"{word}{gap}%{{customdata:.3f}}" for word in words],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": "black", "size": 15},
        "hovertemplate": f"{name}: %{{customdata:.4f}}<extra></extra>",
    }


def cut_figure(traces: list[Spec], rows: list[str], height: int) -> Figure:
    up = category_axis([*rows, _SHAPLEY_ROW], range=[len(rows) + 0.5, -0.5], ticklabelstandoff=6)
    up["ticktext"][-1] = f"<b>{_SHAPLEY_ROW}</b>"
    return figure(
        traces,
        height=height,
        barmode="overlay",
        bargap=0.25,
        showlegend=True,
        xaxis=share_axis(range=[0, 1.01]),
        yaxis=up,
        meta={"narrow": {"uniformtext": {"minsize": 10, "mode": "hide"}}},
    )
