"""The Stone–Hooker terms, and their indices beside the Shapley effects."""

from collections.abc import Sequence

import numpy as np

from ...plots.colours import NEUTRAL, input_line
from ...plots.shares import compared_bars
from ...plots.style import Figure, Spec, axis, axis_suffix, category_axis, figure, panel_domains, panel_title
from .inner_product_figures import SIGNED_SCALE
from .stone_hooker import Decomposition

#: Wide enough for the most negative index that the copulas on offer can give.
INDEX_SPAN = (-0.8, 1.8)


def index_bars(found: Decomposition, *, height: int = 260) -> Figure:
    """Shapley has no bar for the pair, whose part it has already shared out."""
    series = {"Shapley": np.append(found.shapley, np.nan), "Stone–Hooker": found.indices}
    names = ("x1", "x2", "both")
    bars = compared_bars(names, series, height=height)
    return figure(
        bars["data"],
        height=height,
        barmode="overlay",
        showlegend=True,
        xaxis=category_axis(names, range=[-0.5, 2.5]),
        yaxis=axis("Share of Var Y", range=list(INDEX_SPAN), dtick=0.5),
    )


def term_panels(found: Decomposition, sweep: Sequence[Decomposition], *, height: int = 160) -> Figure:
    """f₁, f₂ and f₁₂, on scales that hold them throughout the ``sweep``."""
    reach = 1.05 * max(np.abs([other.first, other.second]).max() for other in sweep)
    traces: list[Spec] = [
        {"type": "scatter", "mode": "lines", "x": found.nodes, "y": term, "line": input_line(position)}
        for position, term in enumerate((found.first, found.second))
    ]
    depth = max(0.1, *(np.abs(other.interaction).max() for other in sweep))
    traces.append(
        {
            "type": "contour",
            "x": found.nodes,
            "y": found.nodes,
            "z": found.interaction.T.round(4),
            "zmin": -depth,
            "zmax": depth,
            "colorscale": SIGNED_SCALE,
            "contours": {"coloring": "heatmap", "start": -0.9 * depth, "end": depth, "size": 0.2 * depth},
            "line": {"color": NEUTRAL, "width": 0.7},
            "colorbar": {
                "thickness": 8,
                "ypad": 0,
                "tickvals": [-0.8 * depth, 0, 0.8 * depth],
                "tickformat": ".2f",
            },
        }
    )
    layout = {}
    for panel, domain in enumerate(panel_domains(3, 0.12)):
        suffix = axis_suffix(panel)
        traces[panel] |= {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "hoverinfo": "skip"}
        up = [-1.02, 1.02] if panel == 2 else [-reach, reach]
        layout[f"xaxis{suffix}"] = axis(domain=domain, anchor=f"y{suffix}", range=[-1.02, 1.02], dtick=1)
        layout[f"yaxis{suffix}"] = axis(anchor=f"x{suffix}", range=up, nticks=4)
    titles = [panel_title(text, panel) for panel, text in enumerate(("f₁(x₁)", "f₂(x₂)", "f₁₂(x₁, x₂)"))]
    return figure(traces, height=height, showlegend=False, annotations=titles, **layout)
