"""The spread of a commute, how it narrows, and who gets the credit."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Array
from ...plots.colours import INK, KIND_COLOURS, NEUTRAL, SLATE, input_colour, translucent
from ...plots.style import BLANK, Figure, Spec, axis, axis_suffix, figure, panel_domains, panel_title
from ..shared.variance_cuts import cut_figure, cut_pieces
from .commute import NAMES, ORDERS, TRAFFIC, WAIT, Commute, Spread
from .same_correlation import WORST_SCORE, Pattern

_TRIP, _MINUTES = "Trip, in minutes", [19, 41]
_REACH = 3.4
_PLAIN: Spec = {"type": "scatter", "hoverinfo": "skip", "showlegend": False}
_BARE: Spec = {"showticklabels": False, "showgrid": False, "zeroline": False}


def _bell(spread: Spread, name: str, colour: str, dash: str = "solid") -> Spec:
    minutes, density = spread.bell()
    look = {"line": {"color": colour, "width": 3, "dash": dash}, "fillcolor": translucent(colour, 0.18)}
    shape = {"mode": "lines", "x": minutes, "y": density.round(4), "fill": "toself"}
    return _PLAIN | shape | look | {"name": name, "showlegend": True}


def _dots(x: Array, y: Array, colour: str, size: float = 6) -> Spec:
    marker = {"color": translucent(colour, 0.6), "size": size}
    return _PLAIN | {"mode": "markers", "x": x.round(2), "y": y.round(3), "marker": marker}


def trips(commute: Commute, *, height: int) -> Figure:
    """A dot a day, under the curve that all days would fill."""
    minutes = commute.days()[1]
    scatter = np.random.default_rng(0).uniform(-0.1, -0.015, len(minutes))
    days = _dots(minutes, scatter, SLATE) | {"name": "One day", "showlegend": True}
    return figure(
        [_bell(commute.spread(), "How often", NEUTRAL), days],
        height=height,
        xaxis=axis(_TRIP, range=_MINUTES),
        yaxis=axis(range=[-0.11, 0.41], **_BARE),
        meta={"narrow": {"height": 220}},
    )


def _slices(position: int, starts: Array, shares: Array) -> Spec:
    """One input's slice of each row, with as many words as fit."""
    name = NAMES[position]
    words = [
        f"{name} " * int(share > 0.027 * (len(name) + 3)) + "%{customdata:.0%}" if share > 0.09 else BLANK
        for share in shares
    ]
    pieces = cut_pieces(position, name, starts, shares, ())
    return pieces | {"name": name, "texttemplate": words, "constraintext": "none"}


def variance_bar(commute: Commute) -> Figure:
    shares = commute.indices().first_order[[TRAFFIC, WAIT], None]
    return figure(
        [_slices(j, shares[:j].sum(axis=0), shares[j]) for j in (TRAFFIC, WAIT)],
        height=72,
        barmode="overlay",
        bargap=0.05,
        showlegend=False,
        annotations=[panel_title("Where the variance comes from", 0)],
        margin={"l": 8, "r": 8, "t": 26, "b": 2},
        xaxis=axis(range=[0, 1], visible=False),
        yaxis=axis(visible=False),
    )


def narrowing(commute: Commute, known: int, value: float, *, height: int) -> Figure:
    """The two bells, over the days that they come from. Minutes run across both."""
    inputs, minutes = commute.days()
    given, colour, name = commute.given(known, value), input_colour(known), NAMES[known]
    today = {"mode": "lines", "x": given.usual_range(), "y": [value] * 2, "line": {"color": INK, "width": 5}}
    traces = [
        _bell(commute.spread(), "Any day", NEUTRAL, "dash") | {"yaxis": "y2"},
        _bell(given, f"{name} known", colour) | {"yaxis": "y2"},
        _dots(minutes, inputs[:, known], colour),
        _PLAIN | today | {"name": "Today", "showlegend": True},
    ]
    return figure(
        traces,
        height=height,
        xaxis=axis(_TRIP, range=_MINUTES),
        yaxis=axis(name, domain=[0, 0.52], range=[-_REACH, _REACH], dtick=2, zeroline=False),
        yaxis2=axis(domain=[0.55, 1], range=[-0.01, 0.41], **_BARE),
        meta={"narrow": {"height": 280}},
    )


def clouds(patterns: Mapping[str, Pattern], *, height: int) -> Figure:
    """Each under its title, with the corner in which both inputs are among their worst."""
    traces: list[Spec] = []
    shapes, layout = [], {}
    frame: Spec = {
        **_BARE,
        "range": [-_REACH, _REACH],
        "showline": True,
        "mirror": True,
        "linecolor": NEUTRAL,
    }
    for panel, (pattern, domain) in enumerate(
        zip(patterns.values(), panel_domains(len(patterns), 0.02), strict=True)
    ):
        x, y = (f"{letter}{axis_suffix(panel)}" for letter in "xy")
        chance = {"mode": "text", "x": [0.2 - _REACH], "y": [2.8], "textposition": "middle right"}
        chance |= {"customdata": [pattern.both_bad], "texttemplate": "%{customdata:.0%}"}
        for trace in (
            _dots(pattern.first, pattern.second.round(2), SLATE, 4),
            _PLAIN | chance | {"textfont": {"size": 17, "weight": "bold"}},
        ):
            traces.append(trace | {"xaxis": x, "yaxis": y})
        corner = {"x0": WORST_SCORE, "y0": WORST_SCORE, "x1": _REACH, "y1": _REACH, "xref": x, "yref": y}
        look = {"fillcolor": translucent(KIND_COLOURS["total_order"], 0.3), "line": {"width": 0}}
        shapes.append({"type": "rect", "layer": "below", **corner, **look})
        layout[f"xaxis{x[1:]}"] = axis("Rain", domain=domain, anchor=y, **frame)
        layout[f"yaxis{y[1:]}"] = axis("" if panel else "Traffic", anchor=x, **frame)
    return figure(
        traces,
        height=height,
        shapes=shapes,
        annotations=[panel_title(title, panel) for panel, title in enumerate(patterns)],
        margin={"l": 28, "r": 4, "t": 52, "b": 30},
        meta={"narrow": {"height": 210, "font": {"size": 13}}},
        **layout,
    )


def order_slices(commute: Commute, *, height: int) -> Figure:
    """The variance cut up in each order, left to right as the inputs arrive, and then on average."""
    lengths = np.vstack([commute.gains(), commute.indices().shapley])
    orders = np.array([*ORDERS, ORDERS[0]])
    ends = np.take_along_axis(np.take_along_axis(lengths, orders, 1).cumsum(1), orders.argsort(1), 1)
    traces = [_slices(j, ends[:, j] - lengths[:, j], lengths[:, j]) for j in range(len(NAMES))]
    drawn = cut_figure(traces, [f"{NAMES[order[0]]} first" for order in ORDERS], height)
    drawn["layout"]["xaxis"] |= {"tickformat": ".0%", "title": axis("Share of the variance")["title"]}
    return drawn
