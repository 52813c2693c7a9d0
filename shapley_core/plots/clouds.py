"""Point clouds of the inputs, alone or beside the shares that they lead to."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..inputs.clouds import Cloud
from ..results.indices import Indices, half_widths
from .colours import INK, NEUTRAL, PAPER, SLATE, input_colour, translucent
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
    panel_domains,
    panel_title,
    titled,
)

# About how much of a stacked bar one letter covers.
_LETTER = 0.018


def _points(cloud: Cloud, size: float) -> Spec:
    marker = {"color": translucent(SLATE, 0.7), "size": size}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": cloud.x,
        "y": cloud.y,
        "marker": marker,
        "hoverinfo": "skip",
    }


def point_cloud(
    cloud: Cloud, title: str = "", *, height: int = 320, titles: Mapping[str, str] = {}
) -> Figure:
    """Two inputs' draws, over the model's contours if it has no other input."""
    traces = [_points(cloud, 4.5)]
    if cloud.surface is not None:
        x, y, ranks = cloud.surface
        contours = {
            "type": "contour",
            "x": x,
            "y": y,
            "z": ranks,
            "colorscale": [[0, translucent(NEUTRAL, 0)], [1, translucent(NEUTRAL, 0.12)]],
            "contours": {"start": 0.1, "end": 0.9, "size": 0.1},
            "line": {"color": NEUTRAL, "width": 0.7},
            "showscale": False,
            "hoverinfo": "skip",
        }
        traces.append(contours)  # Plotly draws contours under points, whatever their order.
    title = title or ("Draws on f's contours" if cloud.surface else "Draws of the inputs")
    across, up = titled(cloud.names, titles)
    return figure(
        traces,
        height=height,
        showlegend=False,
        annotations=[panel_title(title, 0)],
        xaxis=axis(label(across), range=cloud.x_range, zeroline=False, nticks=5),
        yaxis=axis(folded(up, height // 11), range=cloud.y_range, zeroline=False, nticks=5),
        meta={"inputs": dict(zip("xy", cloud.names, strict=True))},
    )


def copula_comparison(
    results: Mapping[str, Indices],
    clouds: Mapping[str, Cloud],
    *,
    titles: Mapping[str, str] = {},
    height: int = 250,
) -> Figure:
    """For each copula, a small cloud, and a bar that its Shapley effects fill. Both go by its title."""
    names = next(iter(results.values())).names
    margins = np.array([half_widths(result, "shapley") for result in results.values()])
    traces = _stacks(np.array([result.shapley for result in results.values()]), margins, names, titles)
    layout = _arranged(len(clouds), (0, 0.39), (0, 1), 0.11)
    bare: Spec = {"showticklabels": False, "showgrid": False, "zeroline": False, "automargin": False}
    frame: Spec = {**bare, "showline": True, "mirror": True, "linecolor": NEUTRAL}
    for panel, cloud in enumerate(clouds.values(), 1):
        x, y = (f"{letter}{axis_suffix(panel)}" for letter in "xy")
        traces.append(_points(cloud, 2.5) | {"xaxis": x, "yaxis": y})
        for own, other, span in ((x, y, cloud.x_range), (y, x, cloud.y_range)):
            key = f"{own[0]}axis{own[1:]}"
            layout[key] = axis(anchor=other, range=span, **frame, **layout[key])
    notes = [panel_title(label(title), panel) for panel, title in enumerate(clouds, 1)]
    notes.append(panel_title("Shapley effects, which sum to 1", 0) | {"y": 0, "yanchor": "top"})
    narrow = _arranged(len(clouds), (0, 1), (0.54, 1), 0.055)
    narrow |= {"height": 400, "xaxis": {"domain": [0.23, 1]}, "yaxis": {"domain": [0.05, 0.53]}}
    return figure(
        traces,
        height=height,
        margin={"l": 4, "r": 4, "t": 4, "b": 6},
        barmode="overlay",
        showlegend=False,
        annotations=[note | {"font": {"size": 12}} for note in notes],
        xaxis=axis(domain=[0.53, 1], range=[0, 1], **bare),
        yaxis=category_axis(
            list(results), domain=[0.1, 1], range=[len(results) - 0.5, -1.4], automargin=False
        ),
        meta={"narrow": narrow},
        **layout,
    )


def _arranged(count: int, across: tuple[float, float], up: tuple[float, float], heading: float) -> Spec:
    """The clouds' axes, in two rows within a box, with room over each for its title."""
    columns = max(-(-count // 2), 2)
    tall = (up[1] - up[0]) / 2
    layout = {}
    for at in range(count):
        row, column = divmod(at, columns)
        sides = np.interp(panel_domains(columns)[column], (0, 1), across).tolist()
        foot = up[0] + (1 - row) * tall
        layout[f"xaxis{axis_suffix(at + 1)}"] = {"domain": sides}
        layout[f"yaxis{axis_suffix(at + 1)}"] = {"domain": [foot, foot + tall - heading]}
    return layout


def _written(share: float, margin: float) -> str:
    """Copulas often differ only in the third decimal, which is given with its interval or not at all."""
    if margin >= 5e-4 and share > 12 * _LETTER:
        return "%{customdata[0]:.3f} ±%{customdata[1]:.3f}"
    if share > 5.5 * _LETTER:
        return "%{customdata[0]:.3f}" if margin < 5e-4 else "%{customdata[0]:.2f}"
    return BLANK


def _stacks(shapley: Array, margins: Array, names: tuple[str, ...], titles: Mapping[str, str]) -> list[Spec]:
    """A row for each row of ``shapley``, under the inputs' names. Text is left out where it would not fit."""
    starts = shapley.cumsum(axis=1) - shapley
    middles, rows, shown = starts + shapley / 2, np.arange(len(shapley)), titled(names, titles)
    bars: list[Spec] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": label(title),
            "meta": names[position],
            "x": shapley[:, position],
            "y": rows,
            "base": starts[:, position],
            "customdata": np.column_stack([shapley[:, position], margins[:, position]]),
            "error_x": {"array": margins[:, position], "color": INK, "thickness": 2, "width": 0},
            "width": 0.86,
            "marker": {"color": input_colour(position), "line": {"color": PAPER, "width": 1}},
            "hovertemplate": label(title) + ": %{customdata[0]:.4f} ± %{customdata[1]:.4f}<extra></extra>",
        }
        for position, title in enumerate(shown)
    ]
    text = {"type": "scatter", "mode": "text", "hoverinfo": "skip", "cliponaxis": False}
    numbers = {
        "x": middles.ravel(),
        "y": rows.repeat(len(names)),
        "customdata": np.column_stack([shapley.ravel(), margins.ravel()]),
        "texttemplate": list(map(_written, shapley.flat, margins.flat)),
        "textfont": {"color": "black", "size": 13},
    }
    headings = {
        "meta": list(names),
        "x": middles.mean(axis=0),
        "y": np.full(len(names), -0.95),
        "texttemplate": [
            next((label(word) for word in words if share > _LETTER * (len(word) + 0.5)), BLANK)
            for share, *words in zip(shapley.mean(axis=0), shown, names, strict=True)
        ],
        "textfont": {"color": [input_colour(at) for at in range(len(names))], "size": 13, "weight": 600},
    }
    return [*bars, text | numbers, text | headings]
