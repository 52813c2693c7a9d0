"""Measured rows: their pairs as clouds, and their columns against the law that was fitted to them."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from ..arrays import Array
from ..inputs.marginals import Marginal
from .colours import INK, NEUTRAL, SLATE, input_colour, translucent
from .style import Figure, Spec, axis, axis_suffix, figure, label, panel_domains, panel_title

#: More would only darken a cloud.
MOST_POINTS = 500
_BINS, _FEW_VALUES = 16, 24
_EVEN_SCORES = ndtri((np.arange(4096) + 0.5) / 4096)
_PANEL_HEIGHT, _ABOVE, _BELOW = 118, 22, 26
_SMALL: Spec = {"tickfont": {"size": 11}, "nticks": 4, "zeroline": False}
_FRAMED: Spec = {"showline": True, "mirror": True, "linecolor": NEUTRAL, "showgrid": False}


def _on(panel: int) -> Spec:
    return {"xaxis": f"x{axis_suffix(panel)}", "yaxis": f"y{axis_suffix(panel)}"}


def _dots(x: Array, y: Array, panel: int, size: float) -> Spec:
    shown = np.linspace(0, len(x) - 1, min(len(x), MOST_POINTS)).astype(int)
    marker = {"color": translucent(SLATE, 0.6), "size": size}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x[shown],
        "y": y[shown],
        "marker": marker,
        "hoverinfo": "skip",
    } | _on(panel)


def _brief(name: str, letters: int = 14) -> str:
    return label(name if len(name) <= letters else f"{name[: letters - 1]}…")


def pairwise_clouds(columns: Mapping[str, Array]) -> Figure:
    """Each pair once, under the diagonal of their matrix."""
    names, side = list(columns), len(columns) - 1
    domains, traces, layout = panel_domains(side, 0.015), [], {}
    for panel, (across, up) in enumerate(combinations(range(len(names)), 2)):
        traces.append(_dots(columns[names[across]], columns[names[up]], panel, 3.5))
        places = (("x", "y", across, across, up == side), ("y", "x", up, side - up, across == 0))
        for own, other, at, place, is_outer in places:
            layout[f"{own}axis{axis_suffix(panel)}"] = axis(
                domain=domains[place],
                anchor=f"{other}{axis_suffix(panel)}",
                showticklabels=is_outer,
                **_SMALL,
                **_FRAMED,
            ) | {
                "title": {
                    "text": _brief(names[at], 12) if is_outer else "",
                    "font": {"size": 12},
                    "standoff": 4,
                }
            }
    margin = {"l": 8, "r": 8, "t": 8, "b": 8}
    return figure(traces, height=max(50 + 80 * side, 250), showlegend=False, margin=margin, **layout)


def _grid(count: int, across: int) -> Spec:
    rows, layout = -(-count // across), {}
    height = rows * _PANEL_HEIGHT
    for panel in range(count):
        row, column = divmod(panel, across)
        top = 1 - (row * _PANEL_HEIGHT + _ABOVE) / height
        layout[f"xaxis{axis_suffix(panel)}"] = {"domain": panel_domains(across)[column]}
        layout[f"yaxis{axis_suffix(panel)}"] = {
            "domain": [top - (_PANEL_HEIGHT - _ABOVE - _BELOW) / height, top]
        }
    return layout | {"height": height}


def _edges(values: Array) -> Array:
    """Few values get a bin each. Bins hold equally many steps of rounding, or they would look ragged."""
    levels = np.unique(values)
    step = np.diff(levels).min() if len(levels) > 1 else 1.0
    width = step * np.ceil(
        np.ptp(levels) / step / (_FEW_VALUES if len(levels) <= _FEW_VALUES else _BINS) or 1
    )
    return np.asarray(levels[0] - step / 2 + width * np.arange(-1, np.ptp(levels) // width + 3))


def columns_against_laws(
    columns: Mapping[str, Array], laws: Mapping[str, Marginal], positions: Mapping[str, int]
) -> Figure:
    """The rows' histogram, and as a line the share that the law gives each bin."""
    rows = -(-len(columns) // 4)
    traces, layout = [], _grid(len(columns), -(-len(columns) // rows))
    for panel, (name, values) in enumerate(columns.items()):
        edges = _edges(values)
        middles = (edges[1:] + edges[:-1]) / 2
        seen, expected = (
            np.histogram(one, edges)[0] / len(one) for one in (values, laws[name].values(_EVEN_SCORES))
        )
        look = {"x": middles, "hoverinfo": "skip", **_on(panel)}
        traces.append(
            look
            | {"type": "bar", "y": seen, "meta": name, "marker": {"color": input_colour(positions[name])}}
        )
        traces.append(
            look
            | {
                "type": "scatter",
                "mode": "lines",
                "y": expected,
                "line": {"color": INK, "width": 1.5, "shape": "hvh"},
            }
        )
        x, y = (f"{letter}axis{axis_suffix(panel)}" for letter in "xy")
        layout[x] = axis(anchor=_on(panel)["yaxis"], **_SMALL, **layout[x]) | {
            "showgrid": False,
            "automargin": False,
            "tickangle": 0,
        }
        layout[y] = axis(anchor=_on(panel)["xaxis"], visible=False, rangemode="tozero", **layout[y])
    return figure(
        traces,
        showlegend=False,
        bargap=0.05,
        margin={"l": 8, "r": 8, "t": 0, "b": 0},
        annotations=[
            panel_title(_brief(name), panel) | {"font": {"size": 13}} for panel, name in enumerate(columns)
        ],
        meta={"narrow": _grid(len(columns), min(len(columns), 2))},
        **layout,
    )


def measured_and_fitted(names: Sequence[str], measured: Array, drawn: Array, *, height: int) -> Figure:
    """Two clouds (2, n) on the same axes."""
    both = np.hstack([measured, drawn])
    margins = 0.04 * np.where(np.ptp(both, axis=1) > 0, np.ptp(both, axis=1), 1)
    across, up = np.column_stack([both.min(axis=1) - margins, both.max(axis=1) + margins]).tolist()
    layout = {}
    for panel, domain in enumerate(panel_domains(2, 0.03)):
        suffix, look = axis_suffix(panel), _SMALL | _FRAMED
        layout[f"xaxis{suffix}"] = axis(
            _brief(names[0]), domain=domain, anchor=f"y{suffix}", range=across, **look
        )
        layout[f"yaxis{suffix}"] = axis(
            "" if panel else _brief(names[1]), anchor=f"x{suffix}", range=up, showticklabels=not panel, **look
        )
    return figure(
        [_dots(cloud[0], cloud[1], panel, 4.5) for panel, cloud in enumerate((measured, drawn))],
        height=height,
        showlegend=False,
        annotations=[
            panel_title(title, panel) for panel, title in enumerate(("Measured", "Drawn from the law"))
        ],
        **layout,
    )
