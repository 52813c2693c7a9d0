"""The three kinds of turtle, and x₁'s share over the triangle of their probabilities."""

from collections.abc import Sequence

import numpy as np

from ...notation import signed
from ...plots.colours import INK, NEUTRAL, PAPER, input_colour, translucent
from ...plots.style import Figure, Spec, axis, category_axis, figure, panel_title
from ..shared.finite_laws import TURTLE_KINDS
from .three_points import Turtles, share_map

_LARGEST_DISC = 52
_HALO = ", ".join([f"0 0 3px {PAPER}"] * 6)


def kind_discs(turtles: Turtles, *, height: int = 320) -> Figure:
    """A disc's area is its kind's probability."""
    colours = [translucent(colour, 0.8) for colour in (NEUTRAL, input_colour(0), input_colour(1))]
    x, y = TURTLE_KINDS.T
    sizes = _LARGEST_DISC * np.sqrt(turtles.probabilities)
    words = [
        f"<b>{weight:g} kg</b><br>p{index} = {signed(probability)}"
        for index, weight, probability in zip("₀₁₂", turtles.weights, turtles.probabilities, strict=True)
    ]
    traces: list[Spec] = [
        {"mode": "markers", "x": x, "y": y, "marker": {"size": sizes, "color": colours, "opacity": 1}},
        {"mode": "markers", "x": [1], "y": [1], "marker": {"size": 16, "symbol": "x", "color": NEUTRAL}},
        {"mode": "text", "x": [*x, 1], "y": np.append(y, 1) - 0.44, "text": [*words, "no such<br>turtle"]},
    ]
    return figure(
        [{"type": "scatter", "hoverinfo": "skip", "cliponaxis": False, **trace} for trace in traces],
        height=height,
        showlegend=False,
        annotations=[panel_title("The turtles", 0)],
        xaxis=category_axis(["0", "1"], "x₁: male", range=[-0.55, 1.55]),
        yaxis=category_axis(["0", "1"], "x₂: carries eggs", range=[-0.7, 1.4]),
    )


def share_triangle(
    turtles: Turtles, share: float | None, path: Sequence[Sequence[float]] = (), *, height: int = 320
) -> Figure:
    """The dot is these turtles, with their ``share`` if any. ``path`` is the p₁ and p₂ of a line."""
    nodes, shares = share_map(turtles.gaps)
    colours = [
        translucent(input_colour(1), 0.8),
        translucent(NEUTRAL, 0.1),
        translucent(input_colour(0), 0.8),
    ]
    levels = {"start": 0.2, "end": 0.81, "size": 0.2, "showlabels": True}
    contours = {
        "type": "contour",
        "x": nodes,
        "y": nodes,
        "z": shares.round(5),
        "zmin": 0,
        "zmax": 1,
        "colorscale": list(zip([0, 0.5, 1], colours, strict=True)),
        "contours": {**levels, "coloring": "heatmap", "labelfont": {"color": INK, "size": 12}},
        "line": {"color": NEUTRAL, "width": 1},
        "showscale": False,
    }
    lines = {"type": "scatter", "mode": "lines"}
    # Painted over, because a grid cut along the diagonal would leave a staircase.
    beyond = {"x": [-0.02, 1.02, 1.02], "y": [1.02, 1.02, -0.02], "fill": "toself", "fillcolor": PAPER}
    edge = {"x": [0, 1, 0, 0], "y": [0, 0, 1, 0], "line": {"color": NEUTRAL, "width": 1.5}}
    traces: list[Spec] = [contours, lines | beyond | {"line": {"width": 0}}, lines | edge]
    if path:
        traces.append(
            lines | {"x": path[0], "y": path[1], "line": {"color": INK, "width": 3, "dash": "dash"}}
        )
    here = {
        "type": "scatter",
        "mode": "markers+text",
        "x": turtles.probabilities[1:2],
        "y": turtles.probabilities[2:],
        "marker": {"color": INK, "size": 13, "line": {"color": PAPER, "width": 2}},
        "customdata": [share or 0.0],
        "texttemplate": "undefined" if share is None else "%{customdata:.3f}",
        "textposition": "top left" if turtles.probabilities[1] > 0.8 else "top right",
        "textfont": {"size": 16, "weight": "bold", "shadow": _HALO},
        "cliponaxis": False,
    }
    words = (
        f'<span style="color:{input_colour(j)}">■</span> {side} a half'
        for j, side in enumerate(("over", "under"))
    )
    key = {"text": "<br>".join(words), "xanchor": "right", "align": "left", "showarrow": False}
    frame: Spec = {"range": [-0.02, 1.02], "dtick": 0.5, "showgrid": False, "zeroline": False}
    return figure(
        [trace | {"hoverinfo": "skip"} for trace in (*traces, here)],
        height=height,
        showlegend=False,
        annotations=[panel_title("Share of x₁, sex", 0), {"x": 1, "y": 0.9, **key}],
        xaxis=axis("p₁", **frame),
        yaxis=axis("p₂", **frame),
    )
