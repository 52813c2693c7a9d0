"""Indices against a parameter, and errors against model runs."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..results.indices import KINDS
from ..studies.sweeps import Sweep
from .colours import input_colour, input_line, translucent
from .style import (
    Figure,
    Spec,
    axis,
    axis_suffix,
    figure,
    label,
    panel_domains,
    panel_title,
    share_axis,
    vertical_marker,
)

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")


def sweep_panels(sweep: Sweep, parameter: str, current: float, *, height: int = 260) -> Figure:
    """One panel for each kind of index and one line for each input, with bands where estimated."""
    traces: list[Spec] = []
    layout: Spec = {}
    reach = 0.02 * np.ptp(sweep.values)
    for panel, domain in enumerate(panel_domains(len(KINDS))):
        suffix = axis_suffix(panel)
        axes = {"type": "scatter", "mode": "lines", "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        for position, name in enumerate(sweep.names):
            shares, margins = sweep.shares[:, panel, position], sweep.margins[:, panel, position]
            shared = axes | {"legendgroup": str(position), "name": label(name)}
            if (margins > 0.005).any():
                traces.append(shared | band(sweep.values, shares, margins, input_colour(position)))
            line = {"x": sweep.values, "y": shares, "line": input_line(position), "showlegend": not panel}
            traces.append(shared | line | {"hovertemplate": f"{parameter} = %{{x:.2f}}: %{{y:.4f}}"})
        span = [sweep.values[0] - reach, sweep.values[-1] + reach]
        layout[f"xaxis{suffix}"] = axis(
            parameter, domain=domain, anchor=f"y{suffix}", range=span, zeroline=False
        )
        layout[f"yaxis{suffix}"] = share_axis(
            "" if panel else "Share of Var Y",
            anchor=f"x{suffix}",
            showticklabels=not panel,
            range=[-0.03, 1.03],
        )
    return figure(
        traces,
        height=height,
        annotations=[panel_title(f"<b>{title}</b>", panel) for panel, title in enumerate(KINDS.values())],
        shapes=_markers(current),
        legend={"x": 1.01, "y": 1, "tracegroupgap": 0, "font": {"size": 14 if len(sweep.names) < 8 else 11}},
        **layout,
    )


def sweep_marker(current: float) -> Figure:
    """The one part of `sweep_panels` that follows the control."""
    return figure([], shapes=_markers(current))


def _markers(current: float) -> list[Spec]:
    return [vertical_marker(current, panel) for panel in range(len(KINDS))]


def band(x: Array, centre: Array, margin: Array, colour: str) -> Spec:
    known = np.isfinite(centre)
    x, centre, margin = x[known], centre[known], margin[known]
    return {
        "x": np.concatenate([x, x[::-1]]),
        "y": np.concatenate([centre + margin, (centre - margin)[::-1]]),
        "fill": "toself",
        "fillcolor": translucent(colour, 0.18),
        "line": {"width": 0},
        "hoverinfo": "skip",
        "showlegend": False,
    }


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
