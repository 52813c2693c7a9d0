"""Where the variance of exp(βᵀx) lies, what sampling makes of it, and Var Y cut in both orders."""

import numpy as np

from ...arrays import Array
from ...plots.colours import INK, KIND_COLOURS, NEUTRAL, SLATE, translucent
from ...plots.style import Figure, axis, figure, share_axis, vertical_marker
from ...results.indices import Indices
from ..shared.variance_cuts import cut_figure, cut_pieces
from .bivariate import explained_and_left
from .exponential_pair import Tail


def tail_densities(tail: Tail, *, height: int = 320) -> Figure:
    t, runs, squares = tail.densities()
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": t,
            "y": density.round(6),
            "line": {"color": colour, "width": 3, "dash": dash},
            "fill": "tozeroy",
            "fillcolor": translucent(colour, 0.2),
            "hoverinfo": "skip",
        }
        for name, density, colour, dash in (
            ("Where runs fall", runs, NEUTRAL, "dash"),
            ("Where E Y² lies", squares, SLATE, "solid"),
        )
    ]
    words = f"furthest of {tail.runs:,} runs"
    return figure(
        traces,
        height=height,
        showlegend=True,
        shapes=[vertical_marker(tail.reach) | {"line": {"color": NEUTRAL, "width": 1.5, "dash": "dot"}}],
        annotations=[
            {"text": words, "x": tail.reach, "y": 0.45, "xanchor": "left", "xshift": 4, "showarrow": False}
        ],
        xaxis=axis("βᵀx, in standard deviations", range=[t[0], t[-1]], zeroline=False),
        yaxis=axis("Density", range=[0, 0.48], showticklabels=False, showgrid=False),
    )


def repeated_estimates(shares: Array, intervals: Array, exact: float, *, height: int = 320) -> Figure:
    span = [0.4, len(shares) + 0.6]
    estimates = {
        "type": "scatter",
        "mode": "markers",
        "name": "Sampled, 95% interval",
        "x": np.arange(1, len(shares) + 1),
        "y": shares,
        "marker": {"color": KIND_COLOURS["shapley"], "size": 10},
        "error_y": {"array": intervals[:, 1] - shares, "color": NEUTRAL, "thickness": 1.5, "width": 3},
        "hovertemplate": "%{y:.4f}<extra></extra>",
    }
    truth = {"type": "scatter", "mode": "lines", "name": "Exact", "x": span, "y": [exact] * 2}
    return figure(
        [estimates, truth | {"line": {"color": INK, "width": 2}}],
        height=height,
        showlegend=True,
        xaxis=axis("Seed", range=span, dtick=1, showgrid=False),
        yaxis=share_axis("Share of x₁", range=[min(-0.1, shares.min() - 0.1), max(1.1, shares.max() + 0.1)]),
    )


def two_cuts(result: Indices, *, height: int = 320) -> Figure:
    """With x₁'s piece always on the left, so that the Shapley cut is seen midway between the other two."""
    explained, left = explained_and_left(result)
    firsts = np.array([explained[0], left[1], result.shapley[0]])
    traces = [
        cut_pieces(0, "x₁", np.zeros(3), firsts, ["Var E[Y|x₁]", "E Var[Y|x₂]", "φ₁"], "<br>"),
        cut_pieces(1, "x₂", firsts, 1 - firsts, ["E Var[Y|x₁]", "Var E[Y|x₂]", "φ₂"], "<br>"),
    ]
    return cut_figure(traces, ["x₁ first", "x₂ first"], height)
