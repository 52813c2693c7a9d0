"""Figures for acting on the shares: who leads where and how surely, and what to measure."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil, floor, log10

import numpy as np

from ..arrays import Array
from ..notation import pretty
from ..results.measuring import Choice, Plan
from .colours import INK, NEUTRAL, PAPER, SLATE, input_colour, translucent
from .style import BLANK, Figure, Spec, axis, category_axis, figure, label, vertical_marker

_MOST_SETS, _LONGEST_SET = 6, 22
# About how much of the axis one letter covers on a phone.
_LETTER = 0.035


def leader_strips(
    stretches: Mapping[str, Sequence[tuple[int | None, float, float]]],
    names: Sequence[str],
    ends: tuple[float, float],
    value: float,
    title: str,
    *,
    height: int,
) -> Figure:
    """A row for each copula. Each stretch of ρ has its leader's position, or None, and its two ends."""
    traces = []
    for leader in [*range(len(names)), None]:
        found = [
            (row, *ends) for row, one in enumerate(stretches.values()) for at, *ends in one if at == leader
        ]
        if not found:
            continue
        rows, starts, stops = np.array(found).T
        name = "Too close to call" if leader is None else names[leader]
        fits = (stops - starts) / (ends[1] - ends[0]) > _LETTER * len(name)
        colour = translucent(NEUTRAL, 0.45) if leader is None else input_colour(leader)
        trace: Spec = {"type": "bar", "orientation": "h", "name": label(name), "width": 0.84}
        trace |= {"y": rows, "base": starts, "x": stops - starts, "hoverinfo": "name"}
        trace |= {"marker": {"color": colour, "line": {"color": PAPER, "width": 1}}}
        trace |= {"text": [label(name) if has_room else "" for has_room in fits], "textposition": "inside"}
        traces.append(
            trace
            | {
                "insidetextanchor": "middle",
                "textangle": 0,
                "constraintext": "none",
                "textfont": {"color": "black", "size": 13},
            }
        )
    return figure(
        traces,
        height=height,
        barmode="overlay",
        showlegend=True,
        shapes=[vertical_marker(value)],
        xaxis=axis(label(title), range=list(ends), zeroline=False),
        yaxis=category_axis(list(stretches), range=[len(stretches) - 0.5, -0.9]),
    )


def rank_bars(names: Sequence[str], chances: Array, *, height: int) -> Figure:
    """A stack for each rank, which the inputs share by their ``chances`` (inputs, ranks)."""
    traces = [
        {
            "type": "bar",
            "name": label(name),
            "meta": name,
            "x": np.arange(len(names)),
            "y": row,
            "base": below,
            "customdata": row,
            "texttemplate": ["%{customdata:.0%}" if chance > 0.08 else BLANK for chance in row],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textfont": {"color": "black"},
            "hoverinfo": "skip",
            "marker": {"color": input_colour(at), "line": {"color": PAPER, "width": 1}},
        }
        for at, (name, row, below) in enumerate(
            zip(names, chances, chances.cumsum(axis=0) - chances, strict=True)
        )
    ]
    return figure(
        traces,
        height=height,
        barmode="overlay",
        showlegend=True,
        xaxis=category_axis([str(rank + 1) for rank in range(len(names))], "Rank"),
        yaxis=axis("Chance", range=[0, 1], tickformat=".0%"),
    )


def spread_left(plan: Plan, names: Sequence[str], written: Sequence[str], *, height: int) -> Figure:
    """``written`` has the number for each of the best sets."""
    best, alone = plan.best[:_MOST_SETS], plan.alone[:_MOST_SETS]
    rows, lefts = np.arange(len(best)), np.array([choice.left for choice in best])

    def listed(choice: Choice) -> str:
        return ", ".join(pretty(names[at]) for at in choice.players) or "nothing"

    def bars(choices: Sequence[Choice], name: str, colour: str) -> Spec:
        return {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "y": rows,
            "x": np.array([choice.left for choice in choices]),
            "marker": {"color": colour},
            "customdata": [label(listed(choice)) for choice in choices],
            "hovertemplate": "%{customdata}: %{x:.4g}<extra></extra>",
        }

    highs, lows = (np.array([getattr(choice, end) for choice in best]) for end in ("high", "low"))
    intervals = {"array": highs - lefts, "arrayminus": lefts - lows, "color": INK, "thickness": 2, "width": 0}
    # A round end keeps the axis still through most of a drag.
    unit = 10.0 ** floor(log10(reach := min(highs.max(), 2 * lefts[0])))
    end = unit * ceil(1.15 * reach / unit * 2) / 2
    numbers = {
        "type": "scatter",
        "mode": "text",
        "x": highs.clip(max=reach),
        "y": rows - 0.1,
        "hoverinfo": "skip",
    }
    numbers |= {"text": [f" {one}" for one in written[:_MOST_SETS]], "textposition": "middle right"}
    ticks = [listed(best[0])]
    for fewer, choice in pairwise(best):
        added = [at for at in choice.players if at not in fewer.players]
        brief = f"+ {pretty(names[added[0]])}" if len(added) == 1 else f"the best {len(choice.players)}"
        ticks.append(listed(choice) if len(listed(choice)) <= _LONGEST_SET or not fewer.players else brief)
    return figure(
        [
            bars(best, "The best set", SLATE) | {"width": 0.62, "offset": -0.42, "error_x": intervals},
            bars(alone, "The best one by one", NEUTRAL) | {"width": 0.16, "offset": 0.24},
            numbers | {"showlegend": False, "cliponaxis": False},
        ],
        height=height,
        barmode="overlay",
        showlegend=True,
        xaxis=axis("Standard deviation left, in Y's units", range=[0, end]),
        yaxis=category_axis(ticks, "Measured", range=[len(best) - 0.5, -0.5]),
    )
