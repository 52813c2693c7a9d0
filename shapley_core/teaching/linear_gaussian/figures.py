"""The values of a linear Gaussian game, and each gain as the filled part of what was left to explain."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...notation import numbered, subset_name
from ...plots.colours import NEUTRAL, SLATE, input_colour, translucent
from ...plots.style import Figure, category_axis, figure, label, share_axis
from .gains import Term


def _caption(term: Term, name: str) -> str:
    if term.is_nothing_left:
        return "nothing left: gain 0"
    if term.explained is None:
        return f"%{{customdata[0]:.3f}} left, {name} known: gain 0"
    return "%{customdata[0]:.3f} left × %{customdata[1]:.3f} = <b>%{customdata[2]:.3f}</b>"


def term_bars(terms: Sequence[Term], names: Sequence[str], player: int, *, height: int = 320) -> Figure:
    name, rows = label(names[player]), np.arange(len(terms))
    numbers = np.array([[term.left, term.explained or 0, term.gain] for term in terms]).round(9)
    bar = {"type": "bar", "orientation": "h", "y": rows, "width": 0.42, "hovertemplate": "%{x:.4f}"}
    outline = {"color": translucent(NEUTRAL, 0.12), "line": {"color": NEUTRAL, "width": 1.5}}
    captions = {
        "type": "scatter",
        "mode": "text",
        "x": np.full(len(terms), 0.01),
        "y": rows - [0 if term.is_nothing_left else 0.42 for term in terms],
        "customdata": numbers,
        "texttemplate": [_caption(term, name) for term in terms],
        "textposition": "middle right",
        "hoverinfo": "skip",
        "showlegend": False,
    }
    traces = [
        bar | {"name": "Left to explain", "x": numbers[:, 0], "marker": outline},
        bar
        | {
            "name": f"Explained by {name}",
            "meta": names[player],
            "x": numbers[:, 2],
            "marker": {"color": input_colour(player)},
        },
        captions,
    ]
    known = [subset_name(term.known, names) for term in terms]
    return figure(
        traces,
        height=height,
        barmode="overlay",
        showlegend=True,
        xaxis=share_axis(range=[0, 1.02], showgrid=False),
        yaxis=category_axis(known, "Already known, u", range=[len(terms) - 0.6, -0.7], ticklabelstandoff=6),
    )


def subset_bars(values: Array, names: Sequence[str], chosen: int, *, height: int = 320) -> Figure:
    """val(u) for every subset, smallest first. The ``chosen`` one is filled."""
    masks = sorted(range(len(values)), key=int.bit_count)
    colours = [SLATE if mask == chosen else translucent(NEUTRAL, 0.12) for mask in masks]
    bars = {
        "type": "bar",
        "y": np.abs(values[masks]).round(9),
        "marker": {"color": colours, "line": {"color": NEUTRAL, "width": 1.5}},
        "texttemplate": "%{y:.3f}",
        "textposition": "outside",
        "constraintext": "none",
        "hoverinfo": "skip",
    }
    subsets = category_axis([subset_name(mask, names) for mask in masks])
    narrow = {"xaxis": {"ticktext": [numbered(mask) for mask in masks], "tickangle": 0}}
    return figure(
        [bars], height=height, xaxis=subsets, yaxis=share_axis("val(u) / σ²"), meta={"narrow": narrow}
    )
