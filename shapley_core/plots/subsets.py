"""Figures of the table val(u) itself."""

from collections.abc import Sequence

import numpy as np

from .. import games
from ..arrays import Array
from ..notation import signed, subset_name
from .colours import GRID, INK, NEUTRAL, input_colour, translucent
from .style import Figure, Spec, axis, category_axis, figure, label, share_axis

MAX_DRAWN_PLAYERS = 12
_LABELLED_PLAYERS = 4


def value_lattice(values: Array, names: Sequence[str], player: int, *, height: int = 320) -> Figure:
    """val(u) against the size of u. Each line is the player joining a subset."""
    masks, sizes = np.arange(len(values)), games.subset_sizes(len(names)).astype(float)
    is_below = np.zeros(len(values), dtype=bool)  # Neighbours are named on opposite sides.
    for size in range(len(names) + 1):  # Spread each level out, so that equal values do not hide each other.
        level = np.bitwise_count(masks) == size
        sizes[level] += 0.85 * ((np.arange(level.sum()) + 0.5) / level.sum() - 0.5)
        is_below[level] = np.arange(level.sum()) % 2
    before, _, _ = games.gains(values, player)
    steps = np.stack([before, before | 1 << player, before], axis=1)
    breaks = np.array([1, 1, np.nan])
    is_small = len(names) < _LABELLED_PLAYERS
    has_player = (masks >> player & 1).astype(bool)
    traces: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines",
            "meta": names[player],
            "x": (sizes[steps] * breaks).ravel(),
            "y": values[steps].ravel(),
            "line": {
                "color": translucent(input_colour(player), 1 if is_small else 0.4),
                "width": 1 + is_small,
            },
            "hoverinfo": "skip",
            "showlegend": False,
        }
    ]
    for chosen, word, colour, symbol in (
        (~has_player, "without", NEUTRAL, "circle-open"),
        (has_player, "with", input_colour(player), "circle"),
    ):
        traces.append(
            {
                "type": "scatter",
                "mode": "markers+text" if is_small else "markers",
                "name": f"{word} {label(names[player])}",
                "x": sizes[chosen],
                "y": values[chosen],
                "text": [label(subset_name(mask, names)).replace(", ", ",") for mask in masks[chosen]],
                "textposition": np.where(is_below[chosen], "bottom center", "top center").tolist(),
                "textfont": {"size": 12},
                "cliponaxis": False,
                "marker": {"color": colour, "symbol": symbol, "size": 10 if len(names) < 7 else 5},
                "hovertemplate": "%{text}: %{y:.4f}<extra></extra>",
            }
        )
    size_axis = axis("Inputs in u", dtick=1, zeroline=False, showgrid=False, range=[-0.4, len(names) + 0.6])
    return figure(
        traces, height=height, xaxis=size_axis, yaxis=share_axis("val(u) / Var Y", range=[-0.14, 1.13])
    )


def gain_bars(values: Array, names: Sequence[str], player: int, *, height: int = 320) -> Figure:
    """The player's gains, each as wide as its Shapley weight, so that their mean height is the effect."""
    before, gains, weights = games.gains(values, player)
    sizes = np.bitwise_count(before)
    order = np.lexsort((-gains, sizes))
    before, gains, weights = before[order], gains[order], weights[order]
    centres = np.cumsum(weights) - weights / 2
    subsets = [label(subset_name(mask, names)) for mask in before]
    is_small = len(names) <= _LABELLED_PLAYERS
    bars = {
        "type": "bar",
        "meta": names[player],
        "x": centres,
        "y": gains,
        "width": weights * (0.96 if is_small else 1),
        "marker": {"color": input_colour(player), "line": {"width": 0}},
        "customdata": subsets,
        "texttemplate": "%{y:.2f}",
        "textposition": "outside" if is_small else "none",
        "constraintext": "none",
        "hovertemplate": "after %{customdata}: %{y:.4f}<extra></extra>",
        "showlegend": False,
    }
    effect = float(gains @ weights)
    mean = {
        "type": "scatter",
        "mode": "lines",
        "name": f"Weighted mean: {signed(effect, 3)}",
        "x": [0, 1],
        "y": [effect, effect],
        "line": {"color": INK, "dash": "dash", "width": 2},
    }
    levels = np.arange(len(names))
    ticks = (centres, subsets) if is_small else ((levels + 0.5) / len(names), levels)
    title = "Inputs known before it" if is_small else "Number of inputs known before it"
    return figure(
        [bars, mean],
        height=height,
        showlegend=True,
        xaxis=axis(title, tickvals=ticks[0], ticktext=ticks[1], showgrid=False, zeroline=False),
        yaxis=share_axis(f"Gain from {label(names[player])}"),
    )


def _cell_text(value: float, margin: float) -> str:
    return (
        "" if np.isnan(value) else f"{value:+z.3f}" + (f"<br>± {signed(margin, 3)}" if margin >= 5e-4 else "")
    )


def interaction_map(matrix: Array, margins: Array, names: Sequence[str], *, height: int = 320) -> Figure:
    """Shapley–Owen interactions below the diagonal, signed by colour and by number, with half-widths."""
    lower = np.where(np.tri(len(names), k=-1, dtype=bool), matrix, np.nan)[1:, :-1]
    reach = max(0.25, float(np.nanmax(np.abs(lower))))
    cells = {
        "type": "heatmap",
        "z": lower,
        "zmin": -reach,
        "zmax": reach,
        "colorscale": [[0, "#2B8CD6"], [0.5, GRID], [1, "#E69F00"]],
        "texttemplate": "%{text}",
        "text": np.vectorize(_cell_text, [object])(lower, margins[1:, :-1]).tolist(),
        "textfont": {"color": INK, "size": 14 if len(names) < 8 else 11},
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
        "hoverinfo": "skip",
    }
    rows = category_axis(names[1:], autorange="reversed")
    meta = {"inputs": {"x": list(names[:-1]), "y": list(names[1:])}}
    return figure([cells], height=height, xaxis=category_axis(names[:-1]), yaxis=rows, meta=meta)
