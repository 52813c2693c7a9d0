"""A whole cut into labelled parts, as a horizontal bar."""

from collections.abc import Sequence
from typing import NamedTuple

from ...plots.colours import INK, translucent
from ...plots.style import Figure, axis, figure


class Part(NamedTuple):
    name: str
    share: float
    colour: str


def stacked_shares(rows: Sequence[Sequence[Part]], *, height: int = 60) -> Figure:
    """Each row sums to 1. A part too narrow for its name shows it on hover."""
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": [float(part.share)],
            "y": [-row],
            "marker": {"color": translucent(part.colour, 0.45), "line": {"color": part.colour, "width": 1.5}},
            "texttemplate": f"{part.name}<br><b>%{{x:.1%}}</b>",
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": INK},
            "hovertemplate": f"{part.name}: %{{x:.4f}}<extra></extra>",
        }
        for row, parts in enumerate(rows)
        for part in parts
    ]
    return figure(
        traces,
        height=height,
        barmode="stack",
        bargap=0.2 if len(rows) > 1 else 0.06,
        showlegend=False,
        uniformtext={"minsize": 13, "mode": "hide"},
        margin={"l": 8, "r": 8, "t": 2, "b": 2},
        xaxis=axis(range=[-0.002, 1.002], visible=False),
        yaxis=axis(visible=False),
    )
