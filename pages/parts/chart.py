"""The one function that shows a chart."""

from math import floor, inf, log10
from typing import Any

import numpy as np
import orjson

from shapley_core.plots.colours import INK, PAPER
from shapley_core.plots.style import Figure

from . import address, caption, component, scene

_DIGITS = 6


def _listed(values: Any) -> Any:
    """NumPy's values for JSON, where NaN becomes a gap. Arrays keep six digits of their spread."""
    values = np.asarray(values)
    if values.ndim and values.dtype.kind == "f" and (finite := values[np.isfinite(values)]).size:
        scale = min(finite.max() - finite.min(), np.abs(finite).min() or inf)
        if 1e-100 < scale < 1e100:
            values = values.round(_DIGITS - floor(log10(scale)))
    return values.tolist()


def show(figure: Figure, key: str, description: str) -> None:
    """Redraws in place, with no blank frame. ``key`` names the chart, and its file when saved."""
    # Streamlit gets it as text, or it would go through every number twice with Python's slow encoder.
    written = orjson.dumps(figure, _listed)
    data = {
        "figure": orjson.loads(written) if scene.current() else written.decode(),
        "description": description,
        "ink": INK,
        "paper": PAPER,
        "caption": caption.current(),
        "large": address.is_presenting(),
    }
    component.mount("chart", key, data, height=figure["layout"]["height"])
