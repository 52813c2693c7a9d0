"""What each player adds in each order of arrival, and what a rule pays."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Array
from ...lessons.coalitions import arrivals
from ..style import (
    INK,
    KIND_COLOURS,
    NEUTRAL,
    Figure,
    Spec,
    axis,
    axis_suffix,
    category_axis,
    figure,
    input_colour,
    label,
    panel_domains,
    panel_title,
    translucent,
)


def _number_format(values: Array) -> str:
    return ".4~r" if np.abs(values).max() >= 1000 else ".3~f"


def gains_by_order(values: Array, names: Sequence[str], *, height: int, most: float | None = None) -> Figure:
    """A row for each order and a column for each player, over a last row of means.

    ``most`` fixes the scale, for gains that are shares.
    """
    orders, gains = arrivals(values)
    is_long = len(orders) > 6
    rows = np.append(np.arange(len(orders)), len(orders) + (0.9 if is_long else 0.3))
    low, high = min(gains.min(), 0), most or max(gains.max(), 0)
    room = 0.45 * ((high - low) or 1)
    font = {"color": INK, "size": 11 if is_long else 14}
    written = ".3f" if most else _number_format(gains)
    traces: list[Spec] = []
    layout: Spec = {}
    for player, domain in enumerate(panel_domains(len(names), 0.02)):
        suffix, colour = axis_suffix(player), input_colour(player)
        bars: Spec = {
            "type": "bar",
            "orientation": "h",
            "xaxis": f"x{suffix}",
            "textposition": "outside",
            "constraintext": "none",
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
        each = {
            "x": gains[:, player],
            "y": rows[:-1],
            "width": 0.75,
            "marker": {"color": translucent(colour, 0.55)},
        }
        mean = {"x": [gains[:, player].mean()], "y": rows[-1:], "width": 1.3 if is_long else 0.75}
        traces.append(bars | each | {"texttemplate": f"%{{x:{written}}}", "textfont": font})
        traces.append(bars | mean | {"texttemplate": f"<b>%{{x:{written}}}</b>", "marker": {"color": colour}})
        span = [low - room * (low < -1e-9) - 0.01 * room, high + room]
        layout[f"xaxis{suffix}"] = axis(domain=domain, range=span, showgrid=False, showticklabels=False)
    sequences = [" → ".join(label(names[player]) for player in order) for order in orders]
    titles = [
        panel_title(f"<b>{label(name)} adds</b>", player)
        | {"xref": f"x{axis_suffix(player)}", "yref": "paper", "x": 0, "xanchor": "left"}
        for player, name in enumerate(names)
    ]
    rule = {"xref": "paper", "x0": 0, "x1": 1, "y0": rows[-2:].mean() - 0.1 * is_long}
    return figure(
        traces,
        height=height,
        showlegend=False,
        barmode="overlay",
        annotations=titles,
        shapes=[{"type": "line", **rule, "y1": rule["y0"], "line": {"color": INK, "width": 1}}],
        margin={"l": 8, "r": 8, "t": 26, "b": 2},
        yaxis=axis(
            tickvals=rows,
            ticktext=[*sequences, "<b>Mean</b>"],
            tickfont=font,
            ticklabelstandoff=6,
            range=[rows[-1] + (0.9 if is_long else 0.5), -0.6],
            showgrid=False,
            zeroline=False,
        ),
        **layout,
    )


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
                "texttemplate": f"%{{y:{_number_format(everything)}}}",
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
