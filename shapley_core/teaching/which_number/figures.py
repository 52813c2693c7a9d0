"""Measures of importance side by side, and SHAP values of one prediction and of many."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Array
from ...plots.colours import INK, NEUTRAL, input_colour, translucent
from ...plots.style import Figure, Spec, axis, axis_suffix, figure, folded, label, panel_domains, panel_title


def _bars(panel: int, values: Array, colours: str | Sequence[str], low: float, high: float) -> list[Spec]:
    """A bar stops at ``low`` or ``high``, so that the axis can hold still. Its number is the true one."""
    place = {"y": np.arange(len(values)), "xaxis": f"x{axis_suffix(panel)}", "hoverinfo": "skip"}
    drawn = values.clip(low, high).round(9)
    bars = {"type": "bar", "orientation": "h", "x": drawn, "width": 0.62, "marker": {"color": colours}}
    numbers = {
        "type": "scatter",
        "mode": "text",
        "x": drawn.clip(min=0) + 0.02 * high,
        "customdata": np.where(np.abs(values) < 0.005, 0, values),
        "texttemplate": "%{customdata:.2f}",
        "textposition": "middle right",
        "cliponaxis": False,
    }
    return [place | bars, place | numbers]


def _panels(titles: Sequence[str], span: Sequence[float]) -> Spec:
    axes = {
        f"xaxis{axis_suffix(panel)}": axis(domain=domain, range=span, showgrid=False, showticklabels=False)
        for panel, domain in enumerate(panel_domains(len(titles), 0.02))
    }
    heads = [
        panel_title(title, panel) | {"xref": f"x{axis_suffix(panel)}", "yref": "paper", "x": 0}
        for panel, title in enumerate(titles)
    ]
    return {**axes, "annotations": heads, "showlegend": False, "barmode": "overlay"}


def _rows(ticks: Sequence[str]) -> Spec:
    span = [len(ticks) - 0.5, -0.5]
    return axis(tickvals=list(range(len(ticks))), ticktext=ticks, range=span, showgrid=False, zeroline=False)


def measure_table(rows: Mapping[tuple[str, str], Array], chosen: int, *, height: int) -> Figure:
    """A row for each measure's name and question, and a column for each input."""
    table = np.array(list(rows.values()))
    traces = [
        trace | {"meta": f"x{j + 1}"}
        for j, column in enumerate(table.T)
        for trace in _bars(j, column, input_colour(j), -0.3, 1.7)
    ]
    band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": chosen - 0.5, "y1": chosen + 0.5}
    folded_rows = [f"<b>{name}</b><br>{folded(question, 24)}" for name, question in rows]
    return figure(
        traces,
        height=height,
        shapes=[band | {"fillcolor": translucent(NEUTRAL, 0.15), "line": {"width": 0}, "layer": "below"}],
        yaxis=_rows([f"<b>{name}</b><br>{question}" for name, question in rows]),
        meta={"narrow": {"height": 360, "margin": {"r": 16}, "yaxis": _rows(folded_rows)}},
        **_panels([f"<b>{label(f'x{j + 1}')}</b>" for j in range(table.shape[1])], [-0.3, 2.8]),
    )


def shap_bars(kinds: Mapping[str, Array], *, height: int) -> Figure:
    """A panel for each kind of SHAP, and a row for each input."""
    inputs = range(len(next(iter(kinds.values()))))
    colours = [input_colour(j) for j in inputs]
    return figure(
        [
            trace
            for panel, values in enumerate(kinds.values())
            for trace in _bars(panel, values, colours, -4, 4)
        ],
        height=height,
        margin={"l": 8, "r": 8, "t": 52, "b": 8},
        yaxis=_rows([label(f"x{j + 1}") for j in inputs]),
        meta={"narrow": {"height": 200}, "inputs": {"y": [f"x{j + 1}" for j in inputs]}},
        **_panels(list(kinds), [-4.2, 6]),
    )


def shap_slopes(
    outputs: Array, kinds: Mapping[str, tuple[Array, str, float]], player: int, *, height: int
) -> Figure:
    """Each kind's SHAP values against Y, both over sd Y, with the name and the value of the slope."""
    traces: list[Spec] = []
    layout: Spec = {}
    ends = np.array([-3.2, 3.2])
    marker = {"color": translucent(input_colour(player), 0.6), "size": 5}
    for panel, ((values, name, slope), domain) in enumerate(
        zip(kinds.values(), panel_domains(len(kinds)), strict=True)
    ):
        x, y = (f"{letter}{axis_suffix(panel)}" for letter in "xy")
        words = {"mode": "text", "x": [0], "y": [2.7], "customdata": [slope if abs(slope) >= 0.005 else 0]}
        marks: list[Spec] = [
            {"mode": "markers", "x": outputs.round(2), "y": values.round(2), "marker": marker},
            {"mode": "lines", "x": ends, "y": slope * ends, "line": {"color": INK, "width": 2.5}},
            words | {"texttemplate": f"{name} = %{{customdata:.2f}}", "textfont": {"weight": "bold"}},
        ]
        traces += [mark | {"type": "scatter", "hoverinfo": "skip", "xaxis": x, "yaxis": y} for mark in marks]
        up = "" if panel else f"SHAP of {label(f'x{player + 1}')} / sd Y"
        layout[f"xaxis{x[1:]}"] = axis(
            "Y / sd Y", domain=domain, anchor=y, range=ends, dtick=2, zeroline=False
        )
        layout[f"yaxis{y[1:]}"] = axis(up, anchor=x, range=ends, dtick=2, showticklabels=not panel)
    return figure(
        traces,
        height=height,
        showlegend=False,
        annotations=[panel_title(f"<b>{title}</b>", panel) for panel, title in enumerate(kinds)],
        meta={"narrow": {"height": 240}},
        **layout,
    )
