"""Bars of shares: an upright cluster for each of a few inputs, or a row for each of many.

Only numbers depend on the shares, so a drag can move the marks without a redraw.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..results.indices import KINDS, Indices, half_widths, shared_variance, varying
from .colours import INK, KIND_COLOURS, KIND_PATTERNS, NEUTRAL, PAPER, translucent
from .style import (
    BLANK,
    Figure,
    Spec,
    axis,
    axis_suffix,
    category_axis,
    figure,
    folded,
    label,
    panel_title,
    titled,
)

IF_INDEPENDENT = "If independent"
_CLUSTER = 0.9
_ROW_HEIGHT = 20
# A longer name would crowd out the panels. Hovering shows it whole.
_LONGEST_NAME = 30
# Beyond these, upright bars are too thin for their numbers on a phone.
_MOST_CLUSTERS, _MOST_BARS = 4, 9
_MOST_UPRIGHT_NUMBERS = 45
# A share below this has its number under the bar. Less is noise around 0.
_NEGATIVE = -0.05
# Plotly keeps room even for an empty title.
_UNTITLED: Spec = {"title": {}}


@dataclass(frozen=True)
class _Series:
    title: str
    shares: Array
    colour: str
    pattern: str
    margins: Array | None = None
    other: Array | None = None
    beside: str = ""

    @property
    def tops(self) -> Array:
        """Where the numbers stand: past the intervals, unless those leave the chart."""
        tops = np.maximum(self.shares + (0 if self.margins is None else self.margins), 0)
        return np.asarray(np.minimum(tops, np.maximum(self.shares, 1.05)))


def share_bars(
    result: Indices,
    other: Indices | None = None,
    *,
    height: int = 320,
    titles: Mapping[str, str] = {},
    kinds: Sequence[str] = tuple(KINDS),
    horizontal: bool | None = None,
    order: Array | None = None,
    beside: str = IF_INDEPENDENT,
) -> Figure:
    """Shapley, first-order and total side by side. A thin strip, titled ``beside``, has any ``other``."""
    shown = varying(result) if order is None else order
    series = [
        _Series(
            KINDS[kind],
            getattr(result, kind)[shown],
            KIND_COLOURS[kind],
            KIND_PATTERNS[kind],
            half_widths(result, kind)[shown],
            None if other is None else getattr(other, kind)[shown],
            beside,
        )
        for kind in kinds
    ]
    names = [result.names[at] for at in shown]
    return _chart(names, titles, series, height, f"Share of {shared_variance(result)}", horizontal)


def compared_bars(
    names: Sequence[str],
    series: Mapping[str, Array],
    *,
    margins: Sequence[Array] = (),
    shown: Array | None = None,
    height: int = 320,
    title: str = "Share of Var Y",
    titles: Mapping[str, str] = {},
    horizontal: bool | None = None,
    colour: str = KIND_COLOURS["shapley"],
) -> Figure:
    """Any sets of shares side by side. The first has ``colour``. ``margins`` are in the same order."""
    looks = [(colour, ""), *((NEUTRAL, pattern) for pattern in "x-|+\\")]
    shown = np.arange(len(names)) if shown is None else shown
    drawn = [
        _Series(
            name, np.asarray(shares)[shown], *looks[slot], margins[slot][shown] if margins[slot:] else None
        )
        for slot, (name, shares) in enumerate(series.items())
    ]
    return _chart([names[at] for at in shown.tolist()], titles, drawn, height, title, horizontal)


def on_one_scale(figures: Sequence[Figure]) -> None:
    """Widen the value axes of these bars, so that one share has one length in all."""
    axes = [one["layout"][key] for one in figures for key in one["layout"]["meta"]["scale"]]
    ends = np.array([axis["range"] for axis in axes])
    for each in axes:
        each["range"] = [ends.min(), ends.max()]


def _chart(
    names: Sequence[str],
    titles: Mapping[str, str],
    series: Sequence[_Series],
    height: int,
    title: str,
    horizontal: bool | None,
) -> Figure:
    if horizontal is None:
        horizontal = len(names) > _MOST_CLUSTERS or (len(names) > 3 and len(names) * len(series) > _MOST_BARS)
    drawn = (_rows if horizontal else _clusters)(titled(names, titles), series, height, title)
    drawn["layout"]["meta"]["inputs"] = {"y" if horizontal else "x": list(names)}
    return drawn


def _span(series: Sequence[_Series]) -> tuple[float, float]:
    """From 0 to 1, so that a slider moves the bars and not the scale, and any tenths beyond that it needs."""
    ends = [part for one in series for part in (one.shares, one.tops, one.other) if part is not None]
    drawn = np.nan_to_num(np.concatenate(ends))
    low, high = np.floor(10 * drawn.min() + 0.2), np.ceil(10 * drawn.max() - 0.05)
    return min(float(low), 0) / 10, max(float(high), 10) / 10


def _ticks(span: Sequence[float]) -> Spec:
    """Shares have a tick at each fifth. A freezing cost has no upper bound."""
    return {"dtick": 0.2 if span[1] < 2 else None}


def _clusters(names: Sequence[str], series: Sequence[_Series], height: int, title: str) -> Figure:
    bars, strips, numbers = [], [], []
    room = _CLUSTER / len(series)
    for slot, one in enumerate(series):
        place = {"type": "bar", "x": np.arange(len(names)) + room * (slot - (len(series) - 1) / 2)}
        bar = place | {"width": 0.94 * room}
        if one.other is not None:
            bar |= {"width": 0.78 * room, "offset": -0.47 * room}
            strip = place | {"width": 0.08 * room, "offset": 0.33 * room}
            strips.append(strip | _strip(names, one.beside, one.other, "y", is_first=not slot))
        bars.append(bar | _bars(names, one, "y"))
        # A number shrinks to its bar's width, so it meets neither a strip nor the next bar.
        written = bar | _numbers(one, 17) | {"constraintext": "outside"}
        numbers.append(written | {"y": np.where(one.shares < _NEGATIVE, one.shares, one.tops)})
        if len(names) * len(series) > _MOST_UPRIGHT_NUMBERS:
            numbers[-1]["textposition"] = "none"
    low, high = _span(series)
    has_number_below = any((one.shares < _NEGATIVE).any() for one in series)
    clearance = 0.16 * (high - low)
    span = [low - clearance * (1 if has_number_below else 0.1), high + clearance]
    return figure(
        bars + strips + numbers,
        height=height,
        barmode="overlay",
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        xaxis=category_axis(names, range=[-0.5, len(names) - 0.5], tickfont={"size": 16}) | _UNTITLED,
        yaxis=axis(folded(title, 22), range=span, **_ticks(span), tickfont={"size": 13}),
        meta={"scale": ["yaxis"]},
    )


def _rows(names: Sequence[str], series: Sequence[_Series], height: int, title: str) -> Figure:
    """A panel for each series, all on one scale. The numbers run on into the gap after a panel."""
    bars, strips, numbers = [], [], []
    for panel, one in enumerate(series):
        place = {"type": "bar", "orientation": "h", "y": np.arange(len(names))}
        place["xaxis"] = f"x{axis_suffix(panel)}"
        bar = place | {"width": 0.7}
        if one.other is not None:
            bar |= {"width": 0.64, "offset": -0.4}
            strip = place | {"width": 0.11, "offset": 0.3}
            strips.append(strip | _strip(names, one.beside, one.other, "x", is_first=not panel))
        bars.append(bar | _bars(names, one, "x"))
        numbers.append(bar | _numbers(one, 14) | {"x": one.tops})
    low, high = _span(series)
    span = [low - 0.01 * high, 1.06 * high]
    # A legend would cost the rows a line of their own.
    key = f'  <span style="color:{NEUTRAL}">━━</span> {series[0].beside.lower()}'
    foot = label(title) + (key if strips else "")
    wide, narrow = _panels(series, foot, 0.09, 66), _panels(series, foot, 0.14, 36)
    scales = [f"xaxis{axis_suffix(panel)}" for panel in range(len(series))]
    bare: Spec = {"showticklabels": False, "showgrid": False, "automargin": False}
    for key in scales:
        wide[key] = axis(range=span, dtick=0.2, anchor="y", **bare, **wide[key])
    brief = [name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…" for name in names]
    least = _ROW_HEIGHT * len(names) + wide["margin"]["t"] + wide["margin"]["b"]
    return figure(
        bars + strips + numbers,
        height=max(height, least),
        barmode="overlay",
        showlegend=False,
        shapes=[_stripe(row) for row in range(0, len(names), 2)],
        yaxis=category_axis(brief, range=[len(names) - 0.5, -0.5], ticklabelstandoff=6) | _UNTITLED,
        meta={"scale": scales, "narrow": narrow},
        **wide,
    )


def _panels(series: Sequence[_Series], foot: str, gap: float, letters: int) -> Spec:
    """The part of the rows' layout that depends on the width, where a line holds so many ``letters``."""
    count = len(series)
    headings = [folded(one.title, letters // count) for one in series]
    notes = [
        panel_title(f"<b>{heading}</b>", 0)
        | {"xref": "paper", "x": panel / count, "xanchor": "left", "align": "left"}
        for panel, heading in enumerate(headings)
    ]
    under = {"text": foot, "x": 1, "xanchor": "right", "y": 0, "yanchor": "top"}
    lines = 1 + max(heading.count("<br>") for heading in headings)
    layout: Spec = {
        "annotations": [*notes, notes[0] | under],
        "margin": {"l": 8, "r": 4, "t": 5 + 20 * lines, "b": 25},
    }
    for panel in range(count):
        layout[f"xaxis{axis_suffix(panel)}"] = {"domain": [panel / count, (panel + 1) / count - gap]}
    return layout


def _stripe(row: int) -> Spec:
    """Leads the eye from a name to its far panel, as a grid line would, but through no number."""
    place = {"xref": "paper", "x0": 0, "x1": 1, "y0": row - 0.5, "y1": row + 0.5, "layer": "below"}
    return {"type": "rect", **place, "fillcolor": translucent(NEUTRAL, 0.09), "line": {"width": 0}}


def _lengths(names: Sequence[str], title: str, shares: Array, along: str) -> Spec:
    return {
        "name": label(title),
        along: shares,
        "customdata": [label(name) for name in names],
        "hovertemplate": f"%{{customdata}}: %{{{along}:.4f}}<extra>{label(title)}</extra>",
    }


def _bars(names: Sequence[str], one: _Series, along: str) -> Spec:
    fill = {"shape": one.pattern, "fillmode": "overlay", "fgcolor": "white", "fgopacity": 0.45}
    bars = _lengths(names, one.title, one.shares, along)
    bars["marker"] = {"color": one.colour, "pattern": fill | {"solidity": 0.2}}
    bars["legendgroup"] = label(one.title)
    if one.margins is not None:
        # With no caps, an interval too small to matter leaves no mark.
        bars[f"error_{along}"] = {"array": one.margins, "color": INK, "thickness": 2, "width": 0}
    return bars


def _strip(names: Sequence[str], title: str, shares: Array, along: str, *, is_first: bool) -> Spec:
    look = {"marker": {"color": NEUTRAL}, "showlegend": is_first, "legendgroup": "independent"}
    return _lengths(names, title, shares, along) | look


def _numbers(one: _Series, size: int) -> Spec:
    """Unseen bars that carry the numbers."""
    return {
        "name": f"{label(one.title)} values",
        "legendgroup": label(one.title),  # So that they are hidden with their bars.
        "customdata": one.shares,
        "marker": {"color": "rgba(0,0,0,0)", "line": {"width": 0}},
        "texttemplate": ["%{customdata:.2f}" if abs(share) >= 0.005 else BLANK for share in one.shares],
        "textposition": "outside",
        "textfont": {"color": INK, "size": size, "shadow": ", ".join([f"0 0 2px {PAPER}"] * 3)},
        "constraintext": "none",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }
