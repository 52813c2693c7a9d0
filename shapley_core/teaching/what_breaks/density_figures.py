"""The ratio of the joint density to the product of its marginals, on a logarithmic scale."""

import numpy as np

from ...arrays import Array
from ...plots.colours import INK, SLATE
from ...plots.style import Figure, Spec, axis, figure, panel_title
from .density_condition import Ratio
from .inner_product_figures import SIGNED_SCALE

_LOWEST = -6


def _log(ratio: Array | float) -> Array:
    """Zero has no logarithm, so it is drawn at the foot of the scale."""
    return np.asarray(np.log10(np.maximum(ratio, 10.0**_LOWEST)))


def _ticks(ratio: Ratio) -> Spec:
    return {"dtick": min(float(np.ptp(ratio.nodes)) / 2, 2)}


def ratio_map(ratio: Ratio, *, height: int = 340) -> Figure:
    scale = {"tickvals": [-1, 0, 1], "ticktext": ["≤ 0.1", "1", "≥ 10"], "thickness": 12, "outlinewidth": 0}
    cells = {
        "type": "heatmap",
        "x": ratio.nodes,
        "y": ratio.nodes,
        "z": _log(ratio.grid).clip(-1, 1).round(2),
        "zmin": -1,
        "zmax": 1,
        "zsmooth": "fast",
        "colorscale": SIGNED_SCALE,
        "colorbar": scale,
        "hoverinfo": "skip",
    }
    x, y = ratio.diagonal[:, [0, -1]]
    cut = {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": {"color": INK, "dash": "dash"}}
    frame: Spec = {
        "range": ratio.nodes[[0, -1]].tolist(),
        "showgrid": False,
        "zeroline": False,
        **_ticks(ratio),
    }
    return figure(
        [cells, cut | {"hoverinfo": "skip"}],
        height=height,
        showlegend=False,
        annotations=[panel_title("The ratio p / (p₁ p₂)", 0)],
        xaxis=axis("x₁", **frame),
        yaxis=axis("x₂", **frame),
    )


def ratio_profile(ratio: Ratio, *, height: int = 340) -> Figure:
    x = ratio.diagonal[0]
    curves = (
        ("Along the dashed line", x, _log(ratio.along), {"color": SLATE, "width": 3}),
        ("Best ε", x[[0, -1]], _log(ratio.floor).repeat(2), {"color": INK, "width": 1.5, "dash": "dot"}),
    )
    traces = [
        {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": line, "hoverinfo": "skip"}
        for name, x, y, line in curves
    ]
    ticks: Spec = {"tickvals": [_LOWEST, -4, -2, 0, 1], "ticktext": ["0 to 10⁻⁶", "10⁻⁴", "0.01", "1", "10"]}
    return figure(
        traces,
        height=height,
        showlegend=True,
        xaxis=axis("x₁", range=x[[0, -1]].tolist(), zeroline=False, **_ticks(ratio)),
        yaxis=axis(range=[_LOWEST - 0.2, 1.2], **ticks),
    )
