"""Indices against a parameter, and errors against model runs."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..results.indices import KINDS
from ..results.sweeps import Sweep
from .colours import NEUTRAL, input_colour, input_line
from .style import (
    BLANK,
    Figure,
    Spec,
    axis,
    axis_suffix,
    band,
    figure,
    folded,
    label,
    panel_title,
    share_axis,
    titled,
    vertical_marker,
)

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")
# Among more than a few curves, one that stays under this is named only by hovering.
_FLAT, _FEW = 0.02, 4
# The part of the parameter's range, past its end, that the lines to the names cross.
_LEAD = 0.08


def sweep_panels(
    sweep: Sweep,
    parameter: str,
    current: float | None = None,
    *,
    kinds: Sequence[str] = tuple(KINDS),
    ends: tuple[float, float] | None = None,
    height: int = 260,
    titles: Mapping[str, str] = {},
    standing: str = "",
) -> Figure:
    """One panel for each kind of index and one line for each input, with bands where estimated.

    Lines are named at their ends: by their titles in the first panel, and briefly in the others.
    ``ends`` is the parameter's range, for a sweep that does not yet cover it. ``standing`` says how the
    numbers were obtained, for a figure with no badge under it.
    """
    shown = titled(sweep.names, titles)
    names = [shown, *[list(sweep.names)] * (len(kinds) - 1)]
    has_bands = sweep.precision == "estimated" or bool((sweep.margins > 0.005).any())
    low, high = ends or sweep.values[[0, -1]].tolist()
    width = high - low or 1
    span = [low - 0.02 * width, high + _LEAD * width * len(kinds) / len(KINDS)]
    traces: list[Spec] = []
    layout: Spec = {}
    for panel, domain in enumerate(_beside_their_names(names)):
        suffix, kind = axis_suffix(panel), list(KINDS).index(kinds[panel])
        axes = {"type": "scatter", "mode": "lines", "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        for position, name in enumerate(shown):
            shares, margins = sweep.shares[:, kind, position], sweep.margins[:, kind, position]
            own = axes | {"meta": sweep.names[position]}
            if has_bands:
                traces.append(own | band(sweep.values, shares, margins, input_colour(position)))
            line = {"name": label(name), "x": sweep.values, "y": shares, "line": input_line(position)}
            hover = f"{label(name)}: %{{y:.4f}} at %{{x:.4~g}}<extra></extra>"
            traces.append(own | line | {"hovertemplate": hover})
        traces += [axes | mark for mark in _end_names(sweep, kind, names[panel], (high, span[1]))]
        layout[f"xaxis{suffix}"] = axis(
            label(parameter) if panel == len(kinds) // 2 else "",
            domain=domain,
            anchor=f"y{suffix}",
            range=span,
            zeroline=False,
            tickangle=0,
        )
        layout[f"yaxis{suffix}"] = share_axis(
            "" if panel else "Share of Var Y",
            anchor=f"x{suffix}",
            showticklabels=not panel,
            range=[-0.03, 1.03],
        )
    headings = [f"<b>{KINDS[kind]}</b>" + (f", {standing}" if standing else "") for kind in kinds]
    return figure(
        traces,
        height=height,
        showlegend=False,
        annotations=[panel_title(heading, panel) for panel, heading in enumerate(headings)],
        shapes=[] if current is None else [vertical_marker(current, panel) for panel in range(len(kinds))],
        meta={"narrow": _one_above_another(shown, parameter, len(kinds)), "ends": [low, high]},
        **layout,
    )


def _beside_their_names(ends: Sequence[Sequence[str]]) -> list[list[float]]:
    """Equal panels, each followed by room for its longest name."""
    gaps = np.array([min(0.02 + 0.012 * max(map(len, names)), 0.25) for names in ends])
    width = (1 - gaps.sum()) / len(gaps)
    starts = np.cumsum(gaps + width) - gaps - width
    return [[max(start, 0), start + width] for start in starts.tolist()]


def _spacing(names: int) -> float:
    """Between names at the curves' ends, as a share of a panel's height."""
    return min(0.13, 0.95 / max(names, 1))


def _one_above_another(names: Sequence[str], parameter: str, count: int) -> Spec:
    """For a phone. Each panel is tall enough for all the names."""
    heading, tall = 22, round(max(min(13 / _spacing(len(names)), 200), 170 / count))
    whole = count * (tall + heading)
    margin = {"t": 2, "b": 44, "r": min(12 + 6 * max(map(len, names)), 150)}
    layout: Spec = {"height": whole + margin["t"] + margin["b"], "margin": margin}
    for panel in range(count):
        foot = (count - 1 - panel) * (tall + heading)
        unmarked = (
            {"showticklabels": False, "title": {"text": ""}}
            if foot
            else {"title": {"text": folded(parameter, 30)}}
        )
        layout[f"xaxis{axis_suffix(panel)}"] = {"domain": [0, 1], **unmarked}
        layout[f"yaxis{axis_suffix(panel)}"] = {
            "domain": [foot / whole, (foot + tall) / whole],
            "showticklabels": True,
            "tickvals": [0, 0.5, 1],
            "title": {"text": ("Share of Var Y" if panel == count // 2 else "")},
        }
    return layout


def _end_names(sweep: Sweep, kind: int, names: Sequence[str], lead: tuple[float, float]) -> list[Spec]:
    """The names, and thin lines to them from the curves' ends, which cross the stretch ``lead``."""
    shares = sweep.shares[np.isfinite(sweep.shares[:, kind]).all(axis=1), kind]
    ends, is_named = shares[-1], (shares.max(axis=0) >= _FLAT) | (len(names) <= _FEW)
    places = ends.copy()
    places[is_named] = nudged_apart(ends[is_named], _spacing(is_named.sum()))
    start, stop, pause = (np.full(len(names), place) for place in (*lead, np.nan))
    leads = {
        "x": np.column_stack([start, np.where(is_named, stop, start), pause]).ravel(),
        "y": np.column_stack([ends, places, pause]).ravel(),
        "line": {"color": NEUTRAL, "width": 1},
    }
    words = {
        "mode": "text",
        "meta": list(sweep.names),
        "x": stop,
        "y": places,
        "texttemplate": [
            f" {label(n)}" if named else BLANK for n, named in zip(names, is_named, strict=True)
        ],
        "textposition": "middle right",
        "textfont": {"color": [input_colour(at) for at in range(len(names))], "size": 13, "weight": 600},
        "cliponaxis": False,
    }
    return [mark | {"hoverinfo": "skip"} for mark in (leads, words)]


def nudged_apart(places: Array, spacing: float) -> Array:
    """Places from 0 to 1 in the same order, at least ``spacing`` apart. A crowd spreads both ways."""
    order = places.round(6).argsort(kind="stable")
    steps = spacing * np.arange(len(places))
    slack = places[order] - steps
    level = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    nudged = np.empty(len(places))
    nudged[order] = level.clip(0.02, 1 - steps.max(initial=0)) + steps
    return nudged


def error_curves(curves: Mapping[str, tuple[Array, Array]], error: str, *, height: int = 320) -> Figure:
    """Each method's error against its model runs, on log axes."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": name,
            "x": runs,
            "y": np.maximum(errors, 1e-16),
            "line": input_line(position),
            "marker": {"symbol": _SYMBOLS[position % len(_SYMBOLS)], "size": 9},
            "hovertemplate": "%{x:,} runs: %{y:.1e}",
        }
        for position, (name, (runs, errors)) in enumerate(curves.items())
    ]
    return figure(
        traces,
        height=height,
        showlegend=True,
        xaxis=axis("Model runs", type="log", dtick=1),
        yaxis=axis(error, type="log", exponentformat="power", minorloglabels="none"),
    )
