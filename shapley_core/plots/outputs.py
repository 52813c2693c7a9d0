"""The shares of several outputs: curves if the outputs are times, and a heat map if they have names."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..notation import signed
from ..results.indices import KINDS, half_widths, least_precision
from ..results.outputs import OutputIndices, is_defined
from .colours import INK, KIND_COLOURS, NEUTRAL, PAPER, input_colour, input_line, translucent
from .style import Figure, Spec, axis, band, category_axis, figure, label, panel_title, share_axis

_MOST_WRITTEN_CELLS = 150


def output_figure(results: OutputIndices, kind: str = "shapley") -> Figure:
    outputs = pd.Index(list(results), tupleize_cols=False)
    names = next(iter(results.values())).names
    shares = np.array([getattr(result, kind) for result in results.values()])
    margins = np.array([half_widths(result, kind) for result in results.values()])
    title = f"<b>{KINDS[kind]}</b>, {least_precision(one for one in results.values() if is_defined(one))}"
    title += ", with warnings" if any(result.warnings for result in results.values()) else ""
    if len(outputs) == 1 or outputs.dtype.kind not in "iufM":
        return _heat_map([str(output) for output in outputs], names, shares, margins, kind, title)
    order = outputs.argsort()
    variances = np.array([result.variance for result in results.values()])
    return _over_time(
        outputs.to_numpy()[order], names, shares[order], margins[order], variances[order], title
    )


def _over_time(
    times: Array, names: tuple[str, ...], shares: Array, margins: Array, variances: Array, title: str
) -> Figure:
    traces: list[Spec] = []
    for position, name in enumerate(names):
        shared = {
            "type": "scatter",
            "mode": "lines",
            "legendgroup": str(position),
            "name": label(name),
            "meta": name,
            "x": times,
        }
        if (margins[:, position] > 0.005).any():
            traces.append(
                shared | band(times, shares[:, position], margins[:, position], input_colour(position))
            )
        traces.append(shared | {"y": shares[:, position], "line": input_line(position)})
    look = {"line": {"color": NEUTRAL}, "fill": "tozeroy", "fillcolor": translucent(NEUTRAL, 0.2)}
    place = {"xaxis": "x2", "yaxis": "y2", "showlegend": False}
    traces.append(
        {"type": "scatter", "mode": "lines", "name": "Variance", "x": times, "y": variances, **look, **place}
    )
    return figure(
        traces,
        height=360,
        showlegend=True,
        annotations=[panel_title(title, 0), panel_title("<b>Variance</b>", 1)],
        legend={"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
        xaxis=axis("Time", domain=[0, 0.62], zeroline=False),
        yaxis=share_axis(range=[-0.03, 1.03]),
        xaxis2=axis("Time", domain=[0.72, 1], anchor="y2", zeroline=False),
        yaxis2=axis(anchor="x2", rangemode="tozero"),
    )


def _heat_map(
    outputs: list[str], names: tuple[str, ...], shares: Array, margins: Array, kind: str, title: str
) -> Figure:
    cells = {
        "type": "heatmap",
        "z": shares,
        "customdata": margins,
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, PAPER], [1, translucent(KIND_COLOURS[kind], 0.8)]],
        "colorbar": {"thickness": 12, "outlinewidth": 0},
        "xgap": 2,
        "ygap": 2,
        "text": [[f"{signed(share)}" if np.isfinite(share) else "" for share in row] for row in shares],
        "texttemplate": "%{text}" if shares.size <= _MOST_WRITTEN_CELLS else "",
        "textfont": {"color": INK},
        "hovertemplate": "%{z:.4f} ± %{customdata:.4f}<extra></extra>",
    }
    return figure(
        [cells],
        height=min(110 + 36 * len(outputs), 900),
        annotations=[panel_title(title, 0)],
        xaxis=category_axis(names),
        yaxis=category_axis(outputs, autorange="reversed"),
        meta={"inputs": {"x": list(names)}},
    )
