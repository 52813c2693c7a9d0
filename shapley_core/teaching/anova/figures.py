"""Pictures of a surface and of its ANOVA terms."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from ...arrays import Array
from ...notation import signed
from ...plots.colours import INK, NEUTRAL, input_colour, translucent
from ...plots.style import Figure, Spec, axis, axis_suffix, figure, panel_domains, panel_title
from ..shared.stacks import Part, stacked_shares
from .decomposition import SUBSCRIPTS, Anova, Tangents, decompose
from .surfaces import Surface

TERMS = [f"f<sub>{subscript}</sub>" for subscript in SUBSCRIPTS]
_SIGNED_COLOURS = [
    [0, "rgba(43,140,214,0.9)"],
    [0.35, "rgba(43,140,214,0.4)"],
    [0.5, "rgba(150,150,150,0.05)"],
    [0.65, "rgba(213,94,0,0.4)"],
    [1, "rgba(213,94,0,0.9)"],
]
_SLICES = 12


@cache
def _output_range(surface: Surface) -> tuple[float, float]:
    """For every setting, so that the slider moves the curves and not the scale."""
    values = np.array(
        [decompose(surface, setting).values for setting in np.linspace(*surface.setting_range, 5)]
    )
    margin = 0.04 * np.ptp(values)
    return values.min() - margin, values.max() + margin


def slices(anova: Anova, surface: Surface, tangents: Tangents, position: int, *, height: int) -> Figure:
    """Y along one input: at fixed values of the other, on average, and as the slope at the centre has it."""
    x, other = anova.nodes[position], anova.nodes[1 - position]
    chosen = np.abs(other[:, None] - np.linspace(other[0], other[-1], _SLICES)).argmin(axis=0)
    curves = np.moveaxis(anova.values, position, 1)[chosen]
    low, high = surface.ranges[position]
    reach = np.array([-0.25, 0, 0.25])
    line = {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}
    traces = [
        line
        | {
            "name": f"One {surface.inputs[1 - position]}",
            "x": np.tile(np.append(x, np.nan), _SLICES),
            "y": np.pad(curves, ((0, 0), (0, 1)), constant_values=np.nan).ravel(),
            "line": {"color": translucent(NEUTRAL, 0.6), "width": 1},
        },
        line
        | {
            "name": "Mean",
            "x": x,
            "y": anova.conditional_mean(position),
            "line": {"color": input_colour(position), "width": 5},
        },
        line
        | {
            "name": "Slope",
            "x": low + (high - low) * (0.5 + reach),
            "y": tangents.height + tangents.rises[position] * reach,
            "line": {"color": INK, "width": 2.5, "dash": "dot"},
        },
    ]
    return figure(
        traces,
        height=height,
        xaxis=axis(f"{surface.inputs[position].capitalize()} ({surface.units[position]})"),
        yaxis=axis(surface.output, range=_output_range(surface)),
    )


def _round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, giving a handful of contours."""
    power = 10.0 ** np.floor(np.log10(span / 6))
    return float(next(power * factor for factor in (1, 2, 5, 10) if power * factor >= span / 6))


def maps(anova: Anova, surface: Surface, grids: Mapping[str, Array], reach: float, *, height: int) -> Figure:
    """Functions of both inputs side by side, on one scale of colour from −reach to reach."""
    traces: list[Spec] = []
    notes: list[Spec] = []
    layout: Spec = {}
    for panel, (title, grid) in enumerate(grids.items()):
        suffix = axis_suffix(panel)
        x, y = anova.nodes
        shared = {
            "x": x,
            "y": y,
            "z": grid.T,
            "xaxis": f"x{suffix}",
            "yaxis": f"y{suffix}",
            "showscale": False,
        }
        colours = {"colorscale": _SIGNED_COLOURS, "zmin": -reach, "zmax": reach, "zsmooth": "best"}
        traces.append(shared | colours | {"type": "heatmap", "hovertemplate": "%{z:.3f}<extra></extra>"})
        notes.append(panel_title(f"<b>{title}</b>", panel))
        if np.ptp(grid) > 1e-9 * reach:
            traces.append(shared | _contours(grid))
        else:
            flat = f"{signed(grid[0, 0])}<br>everywhere"
            notes.append(panel_title(flat, panel) | {"y": 0.5, "yanchor": "middle"})
        bare = {"showticklabels": False, "showgrid": False, "zeroline": False, "showline": True}
        bare_axis: Spec = {**bare, "mirror": True, "ticks": "", "linecolor": NEUTRAL}
        domain = panel_domains(len(grids), 0.09 / len(grids))[panel]
        layout[f"xaxis{suffix}"] = axis(
            surface.inputs[0], domain=domain, anchor=f"y{suffix}", range=[x[0], x[-1]], **bare_axis
        )
        layout[f"yaxis{suffix}"] = axis(
            "" if panel else surface.inputs[1], anchor=f"x{suffix}", range=[y[0], y[-1]], **bare_axis
        )
    margin = {"l": 26, "r": 2, "t": 28, "b": 28}
    return figure(traces, height=height, showlegend=False, annotations=notes, margin=margin, **layout)


def _contours(grid: Array) -> Spec:
    """Numbered lines, so that sign and size can be read without colour."""
    step = _round_step(float(np.ptp(grid)))
    levels = {"start": step * np.ceil(grid.min() / step), "end": float(grid.max()), "size": step}
    labels = {"coloring": "none", "showlabels": True, "labelfont": {"size": 11, "color": INK}}
    return {
        "type": "contour",
        "autocontour": False,
        "contours": levels | labels,
        "line": {"color": INK, "width": 0.5},
        "hoverinfo": "skip",
    }


def pieces(anova: Anova, surface: Surface, *, height: int) -> tuple[Figure, Figure]:
    """f and its mean, then the three terms that vary. Colour is distance from the mean in the first too."""
    reach = float(np.abs(anova.values - anova.mean).max())
    whole = maps(anova, surface, {"f": anova.values, f"= {TERMS[0]}": anova.terms[0]}, reach, height=height)
    for trace in whole["data"]:
        if trace["type"] == "heatmap":
            trace.update(zmin=anova.mean - reach, zmax=anova.mean + reach)
    varying = {f"+ {name}": term for name, term in zip(TERMS[1:], anova.terms[1:], strict=True)}
    return whole, maps(anova, surface, varying, reach, height=height)


def product_map(anova: Anova, surface: Surface, first: int, second: int, *, height: int) -> Figure:
    grid = anova.product(first, second)[0]
    title = f"{TERMS[first]} × {TERMS[second]}"
    return maps(anova, surface, {title: grid}, float(np.abs(grid).max()) or 1, height=height)


def variance_bar(anova: Anova, surface: Surface) -> Figure:
    names = [*(f"{name} alone" for name in surface.inputs), "interaction"]
    colours = (input_colour(0), input_colour(1), NEUTRAL)
    return stacked_shares([[Part(*part) for part in zip(names, anova.shares, colours, strict=True)]])


def inner_product_table(anova: Anova, first: int, second: int, *, height: int) -> Figure:
    """E[f_u f_v] for every pair of terms, with a frame round the chosen one."""
    products = anova.inner_products()
    cells = {
        "type": "heatmap",
        "z": (np.abs(products) > 1e-9 * anova.variance).astype(float),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, translucent(NEUTRAL, 0.08)], [1, translucent(NEUTRAL, 0.4)]],
        "text": [[signed(cell, 3 if cell < 100 else 0) for cell in row] for row in products],
        "texttemplate": "%{text}",
        "textfont": {"color": INK, "size": 15},
        "xgap": 3,
        "ygap": 3,
        "showscale": False,
        "hoverinfo": "skip",
    }
    corners = {"x0": second - 0.5, "x1": second + 0.5, "y0": first - 0.5, "y1": first + 0.5}
    ticks: Spec = {
        "tickvals": [0, 1, 2, 3],
        "ticktext": TERMS,
        "ticks": "",
        "showgrid": False,
        "zeroline": False,
    }
    return figure(
        [cells],
        height=height,
        annotations=[panel_title("<b>Mean of each product</b>", 0)],
        shapes=[{"type": "rect", **corners, "line": {"color": INK, "width": 2.5}}],
        xaxis=axis(range=[-0.52, 3.52], **ticks),
        yaxis=axis(range=[3.52, -0.52], **ticks),
    )
