"""Shapley effects for independent inputs: where they come from, and what they cost."""

import numpy as np

from ... import games
from ...arrays import Array
from ...notation import numbered, signed
from ...plots.colours import INK, KIND_COLOURS, NEUTRAL, input_colour, translucent
from ...plots.style import Figure, Spec, axis, figure, label, vertical_marker
from . import cost

_GAP = 0.13  # Between nodes, as a share: room for the label of one with no height.
_NODE_WIDTH = 0.025


def _tops(heights: Array, extent: float) -> Array:
    """Nodes one below the other, spread evenly over ``extent``."""
    gap = (extent - heights.sum()) / (len(heights) - 1)
    return np.asarray(np.cumsum(heights + gap) - heights - gap)


def flow(portions: Array, chosen: int, *, height: int) -> Figure:
    """A ribbon from each σ²_u to each member of u. ``portions`` is (subsets, inputs), as shares."""
    subsets = sorted(range(1, len(portions)), key=lambda mask: (mask.bit_count(), mask))
    parts = portions[subsets]
    sources, targets = parts.sum(axis=1), parts.sum(axis=0)
    extent = 1 + _GAP * (len(subsets) - 1)
    source_tops, target_tops = _tops(sources, extent), _GAP + _tops(targets, extent - 2 * _GAP)
    starts = source_tops[:, None] + parts.cumsum(axis=1) - parts
    ends = target_tops + parts.cumsum(axis=0) - parts
    along = np.linspace(0, 1, 25)
    eased = along**2 * (3 - 2 * along)
    traces = []
    for row, player in np.argwhere(parts > 0):
        edge = starts[row, player] + (ends[row, player] - starts[row, player]) * eased
        traces.append(
            {
                "type": "scatter",
                "mode": "none",
                "x": np.concatenate([along, along[::-1]]),
                "y": np.concatenate([edge, edge[::-1] + parts[row, player]]),
                "fill": "toself",
                "meta": f"x{player + 1}",
                "fillcolor": translucent(input_colour(player), 0.8 if player == chosen else 0.3),
                "name": f"{numbered(subsets[row])} gives {label(f'x{player + 1}')} "
                + signed(parts[row, player], 3),
                "hoveron": "fills",
                "hoverlabel": {"namelength": -1},
            }
        )
    shapes, notes = [], []

    def node(x: float, side: int, top: float, share: float, colour: str, text: str) -> None:
        box = {"x0": x, "x1": x + side * _NODE_WIDTH, "y0": top, "y1": top + share}
        shapes.append({"type": "rect", **box, "fillcolor": colour, "line": {"color": colour, "width": 1}})
        place = {"x": box["x1"], "y": top + share / 2, "xanchor": "left" if side > 0 else "right"}
        notes.append({"text": text, **place, "xshift": 3 * side, "showarrow": False})

    for mask, top, share in zip(subsets, source_tops, sources, strict=True):
        colour = input_colour(games.members(mask)[0]) if mask.bit_count() == 1 else NEUTRAL
        node(0, -1, top, share, colour, f"{numbered(mask)} {signed(share, 3)}")
    for player, (top, share) in enumerate(zip(target_tops, targets, strict=True)):
        node(
            1, 1, top, share, input_colour(player), f"<b>{label(f'x{player + 1}')}<br>{signed(share, 3)}</b>"
        )
    head: Spec = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
    notes.append({**head, "text": "<b>ANOVA shares</b>", "x": 0, "xanchor": "center"})
    notes.append({**head, "text": "<b>Shapley effects</b>", "x": 1, "xanchor": "center"})
    return figure(
        traces,
        height=height,
        showlegend=False,
        shapes=shapes,
        annotations=notes,
        margin={"l": 112, "r": 66, "t": 26, "b": 6},
        xaxis=axis(range=[-_NODE_WIDTH - 0.002, 1.002 + _NODE_WIDTH], visible=False),
        yaxis=axis(range=[extent + 0.05, -0.05], visible=False),
    )


def cost_curves(inputs: int, *, height: int) -> Figure:
    sizes = range(1, cost.MOST_INPUTS + 1)
    curves = {
        "Shapley effects": (cost.subset_count, KIND_COLOURS["shapley"], "solid"),
        "First-order and total": (cost.sobol_count, KIND_COLOURS["first_order"], "dash"),
    }
    traces: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": list(sizes),
            "y": [float(count(size)) for size in sizes],
            "line": {"color": colour, "dash": dash, "width": 3},
            "hovertemplate": "d = %{x}: %{y:,}",
        }
        for name, (count, colour, dash) in curves.items()
    ]
    counts = [count(inputs) for count, _, _ in curves.values()]
    traces.append(
        {
            "type": "scatter",
            "mode": "markers+text",
            "x": [inputs, inputs],
            "y": counts,
            "text": [f" {count:,} " for count in counts],
            "textposition": "top left" if inputs > 15 else ["top right", "bottom right"],
            "marker": {"color": INK, "size": 9},
            "cliponaxis": False,
            "showlegend": False,
            "hoverinfo": "skip",
        }
    )
    return figure(
        traces,
        height=height,
        shapes=[vertical_marker(inputs)],
        xaxis=axis("Inputs, d", range=[0, cost.MOST_INPUTS + 1], zeroline=False),
        yaxis=axis(
            "Values of val(u) needed", type="log", dtick=3, range=[-1.2, 16.5], exponentformat="power"
        ),
    )
