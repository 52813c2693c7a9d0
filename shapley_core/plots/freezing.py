"""What each input costs to fix, beside the total index that is often taken for it."""

import numpy as np

from ..freezing import Freezing
from ..results.indices import Indices, half_widths, shared_variance
from .shares import compared_bars
from .style import Figure

# A cost has no upper bound. Past this the axis stops growing, and the other bars stay legible.
_TALLEST = 3


def freezing_bars(found: Freezing, result: Indices, *, height: int = 320) -> Figure:
    figure = compared_bars(
        found.names,
        {"Freezing cost": found.costs, "Total index": result.total_order},
        margins=[np.nan_to_num(found.margins), half_widths(result, "total_order")],
        height=height,
        title=f"Share of {shared_variance(result)}",
    )
    top = min(np.ceil(np.nanmax([1, *found.costs]) - 0.02), _TALLEST)
    figure["layout"]["yaxis"] |= {"range": [-0.03 * top, 1.15 * top], "tickvals": np.linspace(0, top, 5)}
    return figure
