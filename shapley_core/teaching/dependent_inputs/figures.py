"""The variance, cut up along each order of arrival."""

import numpy as np

from ...plots.style import Figure, label
from ...results.indices import Indices, value_table
from ..shared.arrivals import arrivals
from ..shared.variance_cuts import cut_figure, cut_pieces


def order_bars(result: Indices, *, height: int = 320) -> Figure:
    """A row for each order of arrival, with the gains as they come, and their average below."""
    orders, lengths = arrivals(value_table(result).values)
    ends = np.take_along_axis(lengths, orders, axis=1).cumsum(axis=1)
    starts = np.take_along_axis(ends, orders.argsort(axis=1), axis=1) - lengths
    starts = np.vstack([starts, result.shapley.cumsum() - result.shapley])
    lengths = np.vstack([lengths, result.shapley])
    names = [label(name) for name in result.names]
    traces = [
        cut_pieces(j, name, starts[:, j], lengths[:, j], [name] * len(starts)) for j, name in enumerate(names)
    ]
    rows = [" then ".join(names[j] for j in order) for order in orders]
    return cut_figure(traces, [row.replace(" then", ",") if len(names) > 2 else row for row in rows], height)
