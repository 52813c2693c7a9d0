"""A few curves against ρ or θ in one panel, with a marker at the current value."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Array
from ...plots.colours import NEUTRAL, translucent
from ...plots.style import Figure, Spec, axis, figure, share_axis, vertical_marker


def line(colour: str = NEUTRAL, dash: str = "solid", width: float = 3) -> Spec:
    return {"color": colour, "dash": dash, "width": width}


def curves_against(
    parameter: str,
    values: Array,
    curves: Mapping[str, tuple[Array, Spec]],
    current: float,
    title: str,
    *,
    span: tuple[float, float] | None = None,
    shaded: Sequence[tuple[float, float]] = (),
    are_inputs: bool = False,
    height: int = 300,
) -> Figure:
    """``curves`` maps each name to its heights and its `line`. With no ``span`` they are shares, 0 to 1."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "meta": name if are_inputs else None,
            "x": values,
            "y": heights,
            "line": look,
            "hovertemplate": f"{parameter} = %{{x:.2f}}: %{{y:.4f}}",
        }
        for name, (heights, look) in curves.items()
    ]
    reach = 0.02 * np.ptp(values)
    return figure(
        traces,
        height=height,
        showlegend=True,
        shapes=[vertical_marker(current), *(_band(*stretch) for stretch in shaded)],
        meta={"ends": [values[0], values[-1]]},
        xaxis=axis(parameter, range=[values[0] - reach, values[-1] + reach], zeroline=False),
        yaxis=axis(title, range=list(span)) if span else share_axis(title, range=[-0.03, 1.03]),
    )


def _band(low: float, high: float) -> Spec:
    fill = {"fillcolor": translucent(NEUTRAL, 0.25), "line": {"width": 0}, "layer": "below"}
    return vertical_marker(low) | {"type": "rect", "x1": high, "y1": 1, **fill}
