"""The lattice of subsets, and how closed and total indices divide the variance."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from ... import games
from ...arrays import Array
from ...notation import numbered, percent
from ...plots.colours import GRID, INK, KIND_COLOURS, NEUTRAL, PAPER, translucent
from ...plots.style import Figure, Spec, axis, figure, vertical_marker
from ...results.indices import Indices
from ..shared.product_model import FROZEN_RANGE, ProductModel
from ..shared.stacks import Part, stacked_shares

CLOSED, TOTAL = KIND_COLOURS["first_order"], KIND_COLOURS["total_order"]
_LOOKS = {"closed": (CLOSED, "square"), "total": (TOTAL, "circle")}
_NODE = 48


def _percent(share: float) -> str:
    return "&lt;0.1%" if 0 < share < 5e-4 else f"{percent(share, 1)}"


def lattice(shares: Array, marked: Mapping[str, tuple[str, Array]], *, height: int) -> Figure:
    """Every σ²_v as a share, one row for each size of v.

    ``marked`` maps "closed" or "total" to its words in the legend and to which subsets it takes.
    """
    inputs = games.player_count(shares)
    x, y = np.zeros(len(shares)), games.subset_sizes(inputs).astype(float)
    for size in range(1, inputs + 1):
        row = [games.mask_of(members) for members in combinations(range(inputs), size)]
        x[row] = np.arange(len(row)) - (len(row) - 1) / 2
    masks = np.arange(1, len(shares))
    edges = np.array([(v, v | 1 << j, v) for v in masks for j in range(inputs) if not v >> j & 1])
    plain: Spec = {"type": "scatter", "mode": "markers", "hoverinfo": "skip", "showlegend": False}

    def nodes(chosen: Array, symbol: str, fill: str, edge: str, width: float) -> Spec:
        marker = {"symbol": symbol, "size": _NODE, "color": fill, "line": {"color": edge, "width": width}}
        return plain | {"x": x[chosen], "y": y[chosen], "marker": marker, "cliponaxis": False}

    lines = {"x": (x[edges] * [1, 1, np.nan]).ravel(), "y": y[edges].ravel(), "line": {"color": GRID}}
    traces = [plain | lines | {"mode": "lines"}, nodes(masks, "circle", PAPER, PAPER, 0)]
    for kind, (words, chosen) in marked.items():
        colour, symbol = _LOOKS[kind]
        traces.append(nodes(chosen, symbol, PAPER, PAPER, 0))  # Hides the lines behind a see-through fill.
        traces.append(nodes(chosen, symbol, translucent(colour, 0.45), colour, 2) | {"name": words})
        traces[-1]["showlegend"] = True
    labels = [f"<b>{numbered(int(v)).strip('{}')}</b><br>{_percent(shares[v])}" for v in masks]
    is_marked = np.any([chosen for _, chosen in marked.values()], axis=0)
    for chosen, colour in ((is_marked[masks], INK), (~is_marked[masks], NEUTRAL)):
        text = {"text": np.array(labels)[chosen], "textfont": {"size": 13, "color": colour}}
        traces.append(plain | text | {"mode": "text", "x": x[masks[chosen]], "y": y[masks[chosen]]})
    return figure(
        traces,
        height=height,
        showlegend=True,
        margin={"l": 2, "r": 2, "t": 30, "b": 2},
        xaxis=axis(range=[x.min() - 0.55, x.max() + 0.55], visible=False),
        yaxis=axis(range=[0.5, inputs + 0.5], visible=False),
    )


def closed_and_total(closed: float, total: float) -> Figure:
    """Both as shares: the total index is the first two parts together."""
    parts = [
        Part("inside u", closed, CLOSED),
        Part("partly in u", total - closed, TOTAL),
        Part("outside u", 1 - total, NEUTRAL),
    ]
    return stacked_shares([parts])


def complement_bar(closed: float, total_of_rest: float) -> Figure:
    return stacked_shares([[Part("closed, u", closed, CLOSED), Part("total, −u", total_of_rest, TOTAL)]])


def freezing_errors(model: ProductModel, subset: int, at: float, *, height: int) -> Figure:
    """The error against the frozen value, beside the levels that the two indices suggest."""
    values = np.linspace(*FROZEN_RANGE, 41)
    errors = np.array([model.freezing_error(subset, value) for value in values]) / model.variance
    levels = {
        "2 × total": (2 * model.total(subset), TOTAL, "dash"),
        "Closed": (model.closed(subset), CLOSED, "dot"),
    }
    line: Spec = {"type": "scatter", "mode": "lines", "hovertemplate": "%{y:.3f}"}
    traces = [line | {"name": "Error", "x": values, "y": errors, "line": {"color": INK, "width": 3}}]
    for name, (level, colour, dash) in levels.items():
        look = {"name": name, "line": {"color": colour, "dash": dash, "width": 3}}
        traces.append(line | look | {"x": FROZEN_RANGE, "y": [level / model.variance] * 2})
    return figure(
        traces,
        height=height,
        shapes=[vertical_marker(at)],
        xaxis=axis("Frozen at c", range=np.multiply(FROZEN_RANGE, 1.03), zeroline=False),
        yaxis=axis(
            "Mean squared error / Var Y",
            range=[0, 1.05 * max(errors.max(), 2 * model.total(subset) / model.variance, 0.1)],
        ),
    )


def two_splits(result: Indices, *, height: int) -> Figure:
    """For two inputs: what one explains and what is left for the other, both ways round."""
    names = ("x₁", "x₂")
    rows = [
        [
            Part(f"first-order, {names[j]}", result.first_order[j], CLOSED),
            Part(f"total, {names[1 - j]}", result.total_order[1 - j], TOTAL),
        ]
        for j in range(2)
    ]
    return stacked_shares(rows, height=height)
