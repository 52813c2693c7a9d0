"""Point clouds of the inputs."""

from collections.abc import Mapping

from ..studies.clouds import Cloud
from .colours import KIND_COLOURS, NEUTRAL, translucent
from .style import Figure, Spec, axis, axis_suffix, figure, label, panel_domains, panel_title


def _points(cloud: Cloud, size: float) -> Spec:
    marker = {"color": translucent(KIND_COLOURS["shapley"], 0.6), "size": size}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": cloud.x,
        "y": cloud.y,
        "marker": marker,
        "hoverinfo": "skip",
    }


def point_cloud(cloud: Cloud, title: str = "", *, height: int = 320) -> Figure:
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
    title = title or ("Inputs, over contours of f" if cloud.surface else "Draws of the inputs")
    return figure(
        traces,
        height=height,
        showlegend=False,
        annotations=[panel_title(title, 0)],
        xaxis=axis(label(cloud.names[0]), range=cloud.x_range, zeroline=False, nticks=5),
        yaxis=axis(label(cloud.names[1]), range=cloud.y_range, zeroline=False, nticks=5),
    )


def cloud_row(clouds: Mapping[str, Cloud], *, height: int = 170) -> Figure:
    """Small clouds side by side, each under its title."""
    traces, layout = [], {}
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False, "showline": True, "mirror": True}
    for panel, (cloud, domain) in enumerate(
        zip(clouds.values(), panel_domains(len(clouds), 0.02), strict=True)
    ):
        suffix = axis_suffix(panel)
        traces.append(_points(cloud, 3) | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"})
        frame: Spec = {**bare, "linecolor": NEUTRAL}
        layout[f"xaxis{suffix}"] = axis(domain=domain, anchor=f"y{suffix}", range=cloud.x_range, **frame)
        layout[f"yaxis{suffix}"] = axis(anchor=f"x{suffix}", range=cloud.y_range, **frame)
    titles = [panel_title(title, panel) for panel, title in enumerate(clouds)]
    return figure(traces, height=height, showlegend=False, annotations=titles, **layout)
