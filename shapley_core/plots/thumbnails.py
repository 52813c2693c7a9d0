"""A case at a glance: a few draws beside its bars. A picture this small needs no Plotly."""

import numpy as np

from ..arrays import Array
from ..results.indices import KINDS, Indices
from .colours import KIND_COLOURS, NEUTRAL, SLATE

_MOST_CLUSTERS = 3


def thumbnail(x: Array, y: Array, result: Indices) -> str:
    """As SVG. Of many inputs it has only the Shapley effects."""
    across, up = (np.interp(values, (values.min(), values.max()), (4, 46)) for values in (x, -y))
    dots = "".join(f"M{left:.0f} {top:.0f}h0" for left, top in zip(across, up, strict=True))
    paths = [f'<path d="{dots}" stroke="{SLATE}" stroke-width="3" stroke-linecap="round"/>']
    kinds = list(KINDS) if len(result.names) <= _MOST_CLUSTERS else ["shapley"]
    room = 76 / len(result.names)
    width = 0.8 * room / len(kinds)
    for slot, kind in enumerate(kinds):
        heights = 44 * getattr(result, kind).clip(0, 1)
        bars = "".join(
            f"M{62 + at * room + slot * width:.1f} 47v-{tall:.0f}" for at, tall in enumerate(heights)
        )
        paths.append(f'<path d="{bars}" stroke="{KIND_COLOURS[kind]}" stroke-width="{width:.1f}"/>')
    paths.append(f'<path d="M55 47.5H135" stroke="{NEUTRAL}"/>')
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 136 50">{"".join(paths)}</svg>'
