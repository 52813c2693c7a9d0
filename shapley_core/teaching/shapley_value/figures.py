"""What a rule pays each player."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Array
from ...plots.colours import INK, KIND_COLOURS, NEUTRAL, translucent
from ...plots.style import Figure, Spec, axis, category_axis, figure, panel_title
from ..shared.arrivals import number_format


def payouts(
    names: Sequence[str],
    rules: Mapping[str, Mapping[str, Array]],
    *,
    height: int,
    target: float | None = None,
) -> list[Figure]:
    """A figure for each rule, all on one scale, with a series for each game. ``target`` is a dashed line."""
    everything = np.concatenate(
        [[0, target or 0], *(paid for rule in rules.values() for paid in rule.values())]
    )
    room = 0.14 * (np.ptp(everything) or 1)
    span = [everything.min() - room * (everything.min() < -1e-9), everything.max() + room]
    across = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": target, "y1": target}
    figures = []
    for colour, (title, series) in zip((KIND_COLOURS["shapley"], NEUTRAL), rules.items(), strict=True):
        traces = [
            {
                "type": "bar",
                "name": name,
                "x": np.arange(len(names)),
                "y": paid,
                "marker": {"color": colour} if name == list(series)[-1] else _outlined(colour),
                "texttemplate": f"%{{y:{number_format(everything)}}}",
                "textposition": "outside",
                "textfont": {"color": INK},
                "constraintext": "none",
                "cliponaxis": False,
                "hoverinfo": "skip",
            }
            for name, paid in series.items()
        ]
        figures.append(
            figure(
                traces,
                height=height,
                showlegend=len(series) > 1,
                legend={"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
                annotations=[panel_title(f"<b>{title}</b>", 0)],
                shapes=[]
                if target is None
                else [across | {"line": {"color": INK, "dash": "dash", "width": 1}}],
                xaxis=category_axis(names),
                yaxis=axis("Millions of dollars", range=span),
            )
        )
    return figures


def _outlined(colour: str) -> Spec:
    return {"color": translucent(colour, 0.15), "line": {"color": colour, "width": 1.5}}
