"""The one function that shows a chart."""

from typing import Any

import numpy as np

from shapley_core.plots.colours import INK, PAPER
from shapley_core.plots.style import Figure

from . import address, caption, component

_DIGITS = 6


def plain(value: Any) -> Any:
    """Lists and numbers for JSON. Arrays keep six digits of their spread, and NaN becomes a gap."""
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size:
        is_finite = np.isfinite(value)
        scale = (
            min(np.ptp(value[is_finite]), np.abs(value[is_finite]).min() or np.inf) if is_finite.any() else 0
        )
        rounded = value.round(_DIGITS - int(np.floor(np.log10(scale)))) if 1e-100 < scale < 1e100 else value
        return rounded.tolist() if is_finite.all() else np.where(is_finite, rounded, None).tolist()  # type: ignore[call-overload]
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value


def show(figure: Figure, key: str, description: str) -> None:
    """Redraws in place, with no blank frame. ``key`` names the chart, and its file when saved."""
    spec = plain(figure)
    data: dict[str, Any] = {"figure": spec, "description": description, "ink": INK, "paper": PAPER}
    data["caption"] = caption.current()
    data["large"] = address.get(address.PRESENT) == "1"
    component.mount("chart", key, data, height=spec["layout"]["height"])
