"""The outputs that pick and freeze pairs up, and their picture."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ...arrays import Array
from ...plots.colours import KIND_COLOURS, NEUTRAL, translucent
from ...plots.style import Figure, Spec, axis, figure, heading


@dataclass(frozen=True)
class PairedOutputs:
    """f at x, at z, at the hybrid that keeps only x_u, and at the one that redraws only x_u."""

    at_x: Array
    at_z: Array
    kept: Array
    redrawn: Array

    def terms(self) -> Array:
        """(2, ..., n): what is averaged for the closed index, and for the total one."""
        return np.stack([self.at_x * (self.kept - self.at_z), (self.at_x - self.redrawn) ** 2 / 2])

    def estimates(self) -> Array:
        return np.asarray(self.terms().mean(axis=-1))

    def margins(self) -> Array:
        """95% half-widths, if the pairs are independent draws."""
        return np.asarray(ndtri(0.975) * self.terms().std(axis=-1, ddof=1) / np.sqrt(self.at_x.shape[-1]))


def paired_outputs(
    before: Array,
    after: Array,
    kind: str,
    title: str,
    after_title: str,
    *,
    view: Array,
    height: int,
    jitter: bool = False,
) -> Figure:
    """Each output against its partner. ``jitter`` spreads out points that would all lie on a few spots.

    The axes hold the outputs in ``view``, which a slider should leave alone.
    """
    if jitter:
        shifts = np.random.default_rng(0).uniform(-0.12, 0.12, (len(before), 2))
        before, after = before + shifts[:, 0], after + shifts[:, 1]
    low, high = min(before.min(), after.min()), max(before.max(), after.max())
    span = [low - 0.05 * (high - low), high + 0.05 * (high - low)]
    room = (0.2 if jitter else 0.1) * np.ptp(view)
    shown = [view.min() - room, view.max() + room]
    marker = {"color": translucent(KIND_COLOURS[kind], 0.7), "size": 6 if len(before) < 600 else 3.5}
    traces: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": span,
            "y": span,
            "line": {"color": NEUTRAL, "dash": "dash"},
        },
        {"type": "scatter", "mode": "markers", "x": before, "y": after, "marker": marker},
    ]
    return figure(
        traces,
        height=height,
        showlegend=False,
        hovermode=False,
        title=heading(title),
        xaxis=axis("f(x)", range=shown, zeroline=False),
        yaxis=axis(after_title, range=shown, zeroline=False),
    )
