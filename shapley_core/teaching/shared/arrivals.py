"""What each player adds in each order of arrival, as numbers and as a figure."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from ... import games
from ...arrays import Array
from ...plots.colours import INK, input_colour, translucent
from ...plots.style import Figure, Spec, axis, axis_suffix, figure, label, panel_domains, panel_title


def arrivals(values: Array) -> tuple[Array, Array]:
    """Every order of arrival, (d!, d), and what each player adds in it, (d!, d) by player."""
    orders = np.array(list(permutations(range(games.player_count(values)))))
    present = (1 << orders).cumsum(axis=1)
    steps = np.diff(values[present], axis=1, prepend=values[0])
    return orders, np.take_along_axis(steps, orders.argsort(axis=1), axis=1)


def number_format(values: Array) -> str:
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
    written = ".3f" if most else number_format(gains)
    traces: list[Spec] = []
    layout: Spec = {}
    for player, domain in enumerate(panel_domains(len(names), 0.02)):
        suffix, colour = axis_suffix(player), input_colour(player)
        bars: Spec = {
            "type": "bar",
            "orientation": "h",
            "meta": names[player],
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
