"""How well an emulator predicts the runs that it has not seen."""

import numpy as np

from ..arrays import Array
from .colours import NEUTRAL, SLATE
from .style import Figure, axis, figure

_MOST_POINTS = 1500


def held_out_figure(results: Array, predictions: Array, *, height: int) -> Figure:
    """The worst predicted runs are always among those drawn."""
    worst_first = np.argsort(-np.abs(results - predictions))
    rest = worst_first[_MOST_POINTS // 10 :]
    shown = np.r_[worst_first[: _MOST_POINTS // 10], rest[:: len(rest) // _MOST_POINTS + 1]]
    ends = [results.min(), results.max()]
    perfect = {"mode": "lines", "x": ends, "y": ends, "line": {"color": NEUTRAL}, "hoverinfo": "skip"}
    marker = {"color": SLATE, "size": 6, "opacity": 0.7}
    runs = {"mode": "markers", "name": "", "x": results[shown], "y": predictions[shown], "marker": marker}
    return figure(
        [{"type": "scatter", **perfect}, {"type": "scatter", **runs}],
        height=height,
        showlegend=False,
        xaxis=axis("The program's result", zeroline=False),
        yaxis=axis("Predicted from the other runs", zeroline=False),
    )
