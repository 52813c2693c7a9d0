"""The one function that shows a chart."""

from math import floor, inf, isfinite, log10
from typing import Any

import numpy as np

from shapley_core.arrays import Array
from shapley_core.plots.colours import INK, PAPER
from shapley_core.plots.style import Figure

from . import address, caption, component

_DIGITS = 6
_PLAIN = {str, int, bool, type(None)}


def _rounded(values: Array) -> Any:
    if not (is_finite := np.isfinite(values)).all():
        found = np.full(values.shape, None)
        found[is_finite] = _rounded(values[is_finite]) if is_finite.any() else None
        return found.tolist()
    scale = min(values.max() - values.min(), np.abs(values).min() or inf)
    return (values.round(_DIGITS - floor(log10(scale))) if 1e-100 < scale < 1e100 else values).tolist()


def plain(value: Any) -> Any:
    """Lists and numbers for JSON. Arrays keep six digits of their spread, and NaN becomes a gap."""
    # Every frame comes through here, so the commonest leaves are spared a call.
    if isinstance(value, dict):
        return {key: item if type(item) in _PLAIN else plain(item) for key, item in value.items()}
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if isinstance(value, list | tuple | range):
        return [item if type(item) in _PLAIN else plain(item) for item in value]
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size:
        return _rounded(value)
    return plain(value.tolist()) if isinstance(value, np.ndarray | np.generic) else value


def show(figure: Figure, key: str, description: str) -> None:
    """Redraws in place, with no blank frame. ``key`` names the chart, and its file when saved."""
    spec = plain(figure)
    data: dict[str, Any] = {"figure": spec, "description": description, "ink": INK, "paper": PAPER}
    data["caption"] = caption.current()
    data["large"] = address.is_presenting()
    component.mount("chart", key, data, height=spec["layout"]["height"])
