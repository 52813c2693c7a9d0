"""The figures of the Why view. Only their marks move, so they follow a drag cheaply."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Array
from ...plots.colours import INK, NEUTRAL, PAPER, SLATE, input_colour, translucent
from ...plots.style import Figure, Spec, axis, figure, folded, label, panel_title, titled, vertical_marker
from .knowing import Knowing, density
from .orders import Orders

_POINTS = 384
# In heights of the first outline. A narrower curve is drawn no taller than this.
_TALLEST = 2.2


def _span(values: Array) -> list[float]:
    low, high = np.quantile(values, [0.002, 0.998])
    margin = 0.08 * (high - low or abs(low) or 1)
    return [low - margin, high + margin]


def _to_pixels(values: Array, span: list[float]) -> Array:
    return values[:_POINTS].round(3 - int(np.floor(np.log10(span[1] - span[0]) + 0.5)))


def _colour_now(found: Knowing) -> str:
    return input_colour(next(iter(found.known))) if len(found.known) == 1 else SLATE


def narrowed_cloud(
    found: Knowing, pair: tuple[int, int], names: Sequence[str], titles: Mapping[str, str], *, height: int
) -> Figure:
    """Where two inputs could be, in grey, and where they can be now. A line marks the first, if known."""
    shown = titled(names, titles)
    across, up = (_span(found.before[at]) for at in pair)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": _to_pixels(points[pair[0]], across),
            "y": _to_pixels(points[pair[1]], up),
            "marker": {"color": translucent(colour, opacity), "size": size},
            "hoverinfo": "skip",
        }
        for name, points, colour, opacity, size in (
            ("Before", found.before, NEUTRAL, 0.3, 4.5),
            ("Now", found.after, _colour_now(found), 0.5, 8 if pair[0] in found.known else 4.5),
        )
    ]
    return figure(
        traces,
        height=height,
        showlegend=False,
        annotations=[panel_title("Possible inputs", 0)],
        xaxis=axis(label(shown[pair[0]]), range=across, zeroline=False, nticks=5),
        yaxis=axis(folded(shown[pair[1]], 16), range=up, zeroline=False, nticks=5),
        shapes=[
            vertical_marker(found.known[at]) | {"layer": "below"} for at in pair[:1] if at in found.known
        ],
        meta={"narrow": {"height": 200}, "inputs": {"x": names[pair[0]], "y": names[pair[1]]}},
    )


def narrowed_output(found: Knowing, *, height: int) -> Figure:
    """The distribution of Y in front of its first outline."""
    span = found.span()
    (wide, before), (narrow, after) = density(found.y_before, span), density(found.y_after, span)
    peak = before.max()
    curves = (
        ("Nothing known", wide, before / peak, NEUTRAL, 0.12),
        ("Now", narrow, after / max(peak, after.max() / _TALLEST), _colour_now(found), 0.45),
    )
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": places,
            "y": heights.round(3),
            "fill": "tozeroy",
            "fillcolor": translucent(colour, opacity),
            "line": {"color": colour, "width": 2.5, "simplify": False},
            "hoverinfo": "skip",
        }
        for name, places, heights, colour, opacity in curves
    ]
    return figure(
        traces,
        height=height,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        xaxis=axis("Output Y", range=list(span), zeroline=False, showgrid=False, nticks=6),
        yaxis=axis(range=[0, 1.03 * _TALLEST], visible=False),
        meta={"narrow": {"height": 200}},
    )


def slices(found: Orders, names: Sequence[str], step: int, *, height: int) -> Figure:
    """A bar of the whole variance for each order, cut as its inputs arrive, over the bar of their mean."""
    count, players = found.orders.shape
    rows = np.append(np.arange(count), count + 0.45)
    lengths = np.vstack([found.seen(step), found.mean(step)])
    whole = np.vstack([found.slices, lengths[-1]])
    orders = np.vstack([found.orders, np.arange(players)])
    ends = np.take_along_axis(whole, orders, axis=1).cumsum(axis=1)
    starts = np.take_along_axis(ends, orders.argsort(axis=1), axis=1) - whole
    bar = {"type": "bar", "orientation": "h", "y": rows, "width": 0.84}
    empty = {"x": np.ones(len(rows)), "marker": {"color": translucent(NEUTRAL, 0.15)}, "hoverinfo": "skip"}
    traces: list[Spec] = [bar | empty]
    for player, name in enumerate(names):
        marker = {"color": translucent(input_colour(player), 0.6), "line": {"color": PAPER, "width": 1}}
        piece = {"name": label(name), "x": lengths[:, player], "base": starts[:, player], "marker": marker}
        hover = {"hovertemplate": "%{customdata:.3f}", "customdata": lengths[:, player]}
        traces.append(bar | piece | hover | {"meta": name})
    for player, name in enumerate(names):
        words = [_words(label(name), length) for length in lengths[:, player]]
        place = {"x": starts[:, player] + lengths[:, player] / 2, "y": rows, "customdata": lengths[:, player]}
        look = {"texttemplate": words, "textfont": {"color": INK, "size": 13}, "hoverinfo": "skip"}
        traces.append({"type": "scatter", "mode": "text", "meta": name, **place, **look})
    spelt = [" → ".join(label(names[player]) for player in order) for order in found.orders]
    titles = spelt if len(spelt[0]) <= 18 else [f"Order {row + 1}" for row in range(count)]
    return figure(
        traces,
        height=height,
        showlegend=False,
        barmode="overlay",
        margin={"l": 8, "r": 12, "t": 4, "b": 8},
        xaxis=axis("Share of Var Y", range=[0, 1.005], dtick=0.25, showgrid=False, zeroline=False),
        yaxis=axis(
            tickvals=rows,
            ticktext=[*titles, "<b>Average</b>"],
            range=[rows[-1] + 0.5, -0.5],
            showgrid=False,
            zeroline=False,
        ),
    )


def _words(name: str, length: float) -> str:
    """As much as the slice holds on a phone. A space keeps the label's place for a later frame."""
    fits = length / 0.03
    return f"{name} %{{customdata:.2f}}" if fits > len(name) + 4 else name if fits > len(name) else " "
