"""Bars of shares, one cluster for each input."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..results.indices import KINDS, Indices, half_widths, shared_variance
from .colours import INK, KIND_COLOURS, KIND_PATTERNS, NEUTRAL, PAPER, input_colour
from .style import Figure, Spec, category_axis, figure, label, share_axis

_CLEAR = "rgba(0,0,0,0)"
_CLUSTER = 0.9
_VISIBLE_MARGIN = 2e-3
_SERIES_LOOKS = [*zip(KIND_COLOURS.values(), KIND_PATTERNS.values(), strict=True)]


def share_bars(result: Indices, independent: Indices | None = None, *, height: int = 320) -> Figure:
    """Shapley, first-order and total side by side. Outlines show them for independent inputs."""
    traces, values = [], []
    for slot, (kind, title) in enumerate(KINDS.items()):
        shares, margins = getattr(result, kind), half_widths(result, kind)
        traces.append(_bars(result.names, title, shares, slot, 3, _SERIES_LOOKS[slot], margins))
        values.append(_values(traces[-1], 3))
    for slot, kind in enumerate(KINDS if independent is not None else ()):
        outline = _placed(result.names, getattr(independent, kind), slot, 3, "If independent")
        outline["marker"] = {"color": _CLEAR, "line": {"color": NEUTRAL, "width": 1.5}}
        traces.append(outline | {"showlegend": not slot, "legendgroup": "alone"})
    lowest = min(result.shapley.min(), result.first_order.min(), result.total_order.min())
    return _frame(traces + values, result.names, height, lowest, f"Share of {shared_variance(result)}")


def compared_bars(
    names: Sequence[str],
    series: Mapping[str, Array],
    *,
    margins: Sequence[Array] = (),
    height: int = 320,
    title: str = "Share of Var Y",
) -> Figure:
    """Any sets of shares side by side. The first has Shapley's colour. ``margins`` are in the same order."""
    looks = [_SERIES_LOOKS[0], *((NEUTRAL, pattern) for pattern in "x-|+\\")]
    traces = [
        _bars(names, label(name), shares, slot, len(series), looks[slot], *margins[slot : slot + 1])
        for slot, (name, shares) in enumerate(series.items())
    ]
    values = [_values(bars, len(series)) for bars in traces]
    return _frame(traces + values, names, height, min(np.min(shares) for shares in series.values()), title)


def bars_by_case(results: Mapping[str, Indices], *, height: int = 320) -> Figure:
    """The Shapley effects of the same inputs in several cases, stacked to 1 for each case."""
    names = next(iter(results.values())).names
    shapley = np.array([result.shapley for result in results.values()])
    traces = [
        {
            "type": "bar",
            "name": label(name),
            "x": np.arange(len(results)),
            "y": shapley[:, position],
            "marker": {"color": input_colour(position), "line": {"color": PAPER, "width": 1}},
            "text": [f"{label(name)} {share:.3f}" * bool(share > 0.085) for share in shapley[:, position]],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "constraintext": "none",
            "textangle": 0,
            "textfont": {"color": "black", "size": 12},
            "hovertemplate": "%{y:.4f}",
        }
        for position, name in enumerate(names)
    ]
    return figure(
        traces,
        height=height,
        barmode="relative",
        bargap=0.12,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        xaxis=category_axis(list(results), showticklabels=False),
        yaxis=share_axis(range=[0, 1], visible=False),
    )


def _placed(names: Sequence[str], shares: Array, slot: int, slots: int, title: str) -> Spec:
    width = _CLUSTER / slots
    return {
        "type": "bar",
        "name": title,
        "x": np.arange(len(names)) + width * (slot - (slots - 1) / 2),
        "y": np.asarray(shares),
        "width": 0.94 * width,
        "customdata": [label(name) for name in names],
        "hovertemplate": f"%{{customdata}}: %{{y:.4f}}<extra>{title}</extra>",
    }


def _bars(
    names: Sequence[str],
    title: str,
    shares: Array,
    slot: int,
    slots: int,
    look: tuple[str, str],
    margins: Array | None = None,
) -> Spec:
    colour, pattern = look
    fill = {"shape": pattern, "fillmode": "overlay", "fgcolor": "white", "fgopacity": 0.45, "solidity": 0.2}
    bars = _placed(names, shares, slot, slots, title) | {"marker": {"color": colour, "pattern": fill}}
    if margins is not None:
        is_visible = bool(margins.max() > _VISIBLE_MARGIN)
        bars["error_y"] = {
            "array": margins,
            "visible": is_visible,
            "color": INK,
            "thickness": 1.5,
            "width": 3,
        }
    return bars


def _values(bars: Spec, slots: int) -> Spec:
    """The numbers, on unseen bars that reach past the intervals and are drawn over the outlines."""
    shares = bars["y"]
    tops = np.maximum(shares + bars.get("error_y", {}).get("array", 0), 0)
    return {
        "type": "bar",
        "name": f"{bars['name']} values",
        "x": bars["x"],
        "y": np.where(shares < -0.05, shares, np.minimum(tops, np.maximum(shares, 1.05))),
        "width": bars["width"],
        "customdata": np.where(np.abs(shares) < 5e-4, 0, shares),
        "marker": {"color": _CLEAR, "line": {"width": 0}},
        "texttemplate": "%{customdata:.3f}",
        "textposition": "outside" if len(shares) * slots <= 45 else "none",
        "textfont": {"color": INK, "shadow": ", ".join([f"0 0 3px {PAPER}"] * 8)},
        "constraintext": "none",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _frame(traces: list[Spec], names: Sequence[str], height: int, lowest: float, title: str) -> Figure:
    floor = -0.03 if lowest > -0.03 else lowest - (0.15 if lowest < -0.05 else 0.02)
    return figure(
        traces,
        height=height,
        barmode="overlay",
        showlegend=True,
        xaxis=category_axis(names, range=[-0.5, len(names) - 0.5]),
        yaxis=share_axis(title, range=[floor, 1.15]),
    )
