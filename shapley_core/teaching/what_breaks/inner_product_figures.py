"""The table of inner products of the ANOVA terms."""

from ...plots.colours import INK, NEUTRAL, SLATE, translucent
from ...plots.style import Figure, category_axis, figure, panel_title
from .inner_products import InnerProducts

_TERMS = ("f₁", "f₂", "f₁₂")
#: From negative through clear to positive, pale enough to write on in either theme.
SIGNED_SCALE = [
    [0, translucent("#D55E00", 0.75)],
    [0.5, translucent(NEUTRAL, 0.08)],
    [1, translucent(SLATE, 0.75)],
]


def product_table(products: InnerProducts, *, height: int = 320) -> Figure:
    cells = {
        "type": "heatmap",
        "z": products.matrix,
        "zmin": -1,
        "zmax": 1,
        "colorscale": SIGNED_SCALE,
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "texttemplate": "%{z:.3f}",
        "textfont": {"color": INK, "size": 17},
        "hoverinfo": "skip",
    }
    return figure(
        [cells],
        height=height,
        annotations=[panel_title("Inner products, over σ²", 0)],
        xaxis=category_axis(_TERMS, ticks=""),
        yaxis=category_axis(_TERMS, ticks="", range=[2.5, -0.5]),
    )
