"""What each input costs to fix, beside the total index that is often taken for it."""

from collections.abc import Mapping

import numpy as np

from ..freezing import Freezing
from ..results.indices import Indices, half_widths, shared_variance, varying
from .colours import SLATE
from .shares import compared_bars
from .style import Figure


def freezing_bars(
    found: Freezing, result: Indices, *, height: int = 320, titles: Mapping[str, str] = {}
) -> Figure:
    return compared_bars(
        found.names,
        {"Freezing cost": found.costs, "Total index": result.total_order},
        margins=[np.nan_to_num(found.margins), half_widths(result, "total_order")],
        shown=varying(result),
        height=height,
        title=f"Share of {shared_variance(result)}",
        titles=titles,
        colour=SLATE,
    )
