"""A point cloud that must be told apart from its neighbour."""

import plotly.graph_objects as go

from ...clouds import Cloud
from ..clouds import point_cloud
from ..style import figure, panel_title


def titled_cloud(cloud: Cloud, title: str, *, height: int = 320) -> go.Figure:
    plain = point_cloud(cloud, height=height)
    layout = plain.layout.to_plotly_json() | {"annotations": [panel_title(title, 0)]}
    return figure([trace.to_plotly_json() for trace in plain.data], **layout)
