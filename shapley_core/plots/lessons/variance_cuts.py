"""Var Y as a bar of length 1, cut up among the inputs in several ways."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...lessons.awkward_laws import gains_by_order
from ...lessons.bivariate import explained_and_left
from ...results import Indices
from ..style import PAPER, Figure, Spec, category_axis, figure, input_colour, label, share_axis

_SHAPLEY_ROW = "Average"
_PATTERNS = ("", "/", "\\")


def order_bars(result: Indices, *, height: int = 320) -> Figure:
    """A row for each order of arrival, with the gains as they come, and their average below."""
    orders, gains = gains_by_order(result)
    arrival = orders.argsort(axis=1)
    starts, lengths = (np.take_along_axis(part, arrival, axis=1) for part in (gains.cumsum(1) - gains, gains))
    starts = np.vstack([starts, result.shapley.cumsum() - result.shapley])
    lengths = np.vstack([lengths, result.shapley])
    names = [label(name) for name in result.names]
    traces = [
        _pieces(j, name, starts[:, j], lengths[:, j], [name] * len(starts)) for j, name in enumerate(names)
    ]
    rows = [" then ".join(names[j] for j in order) for order in orders]
    return _frame(traces, [row.replace(" then", ",") if len(names) > 2 else row for row in rows], height)


def two_cuts(result: Indices, *, height: int = 320) -> Figure:
    """With x₁'s piece always on the left, so that the Shapley cut is seen midway between the other two."""
    explained, left = explained_and_left(result)
    firsts = np.array([explained[0], left[1], result.shapley[0]])
    traces = [
        _pieces(0, "x₁", np.zeros(3), firsts, ["Var E[Y|x₁]", "E Var[Y|x₂]", "φ₁"], "<br>"),
        _pieces(1, "x₂", firsts, 1 - firsts, ["E Var[Y|x₁]", "Var E[Y|x₂]", "φ₂"], "<br>"),
    ]
    return _frame(traces, ["x₁ first", "x₂ first"], height)


def _pieces(
    position: int, name: str, starts: Array, lengths: Array, words: Sequence[str], gap: str = ": "
) -> Spec:
    fill = {"shape": _PATTERNS[position], "fillmode": "overlay", "fgcolor": "white", "fgopacity": 0.2}
    return {
        "type": "bar",
        "orientation": "h",
        "name": f"Gain from {name}",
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


def _frame(traces: list[Spec], rows: list[str], height: int) -> Figure:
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
    )
