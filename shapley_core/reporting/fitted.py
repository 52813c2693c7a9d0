"""How a fitted law compares with its rows, in plain text."""

import numpy as np
from scipy.stats import kendalltau

from ..arrays import Array
from ..fitting.rows import broken_orders
from ..inputs.fit import Measurements
from ..inputs.joint import Inputs
from ..notation import listing, percent, pretty, signed
from ..results.indices import KINDS, Indices, half_widths
from ..runs.measured import are_apart
from .rivals import with_margin

_DRAWS = 2**15
# Kolmogorov's statistic, times √rows, that the right law passes 99 times in 100.
_WORST_GAP = 1.63


def beside_the_rows(on_law: Indices, on_rows: Indices) -> str:
    """Where the two answers differ most, or else that they agree."""
    shares, margins = (
        np.array([[read(result, kind) for kind in KINDS] for result in (on_law, on_rows)])
        for read in (getattr, half_widths)
    )
    if not are_apart(shares[0] - shares[1], *margins, are_rows_rough=bool(on_rows.warnings)):
        at = int(on_law.shapley.argmax())
        return (
            f"With the rows themselves as the law, {pretty(on_law.names[at])} has "
            f"{with_margin(shares[1, 0, at], margins[1, 0, at])}. The two agree within their intervals."
        )
    return largest_difference(on_law, on_rows)


def largest_difference(on_law: Indices, on_rows: Indices) -> str:
    gaps = [
        np.abs(getattr(on_law, kind) - getattr(on_rows, kind)) - half_widths(on_rows, kind) for kind in KINDS
    ]
    row, at = np.unravel_index(np.argmax(gaps), np.shape(gaps))
    kind, name = list(KINDS)[row], pretty(on_law.names[at])
    index = "Shapley effect" if kind == "shapley" else f"{KINDS[kind].lower()} index"
    of_rows = with_margin(getattr(on_rows, kind)[at], half_widths(on_rows, kind)[at])
    of_law = signed(getattr(on_law, kind)[at])
    return f"The {index} of {name} is {of_law} under the law, but {of_rows} in the rows."


def impossible_points(measured: Measurements, inputs: Inputs) -> list[str]:
    return [
        f"In no row is {pretty(low)} above {pretty(high)}, but in {percent(share, 1)} of the law it is."
        for (low, high), share in sorted(broken_orders(measured, inputs).items(), key=lambda item: -item[1])[
            :1
        ]
    ]


def columns_summary(measured: Measurements, inputs: Inputs) -> str:
    """By the largest gap between the two distribution functions. A value may have been rounded either way."""
    draws, misfits = inputs.sample(_DRAWS), []
    for name in filter(measured.columns.__contains__, inputs.names):
        values, law = np.sort(measured.columns[name]), np.sort(draws[name].to_numpy())
        levels = np.unique(values)
        above = levels + (np.diff(levels).min() / 2 if len(levels) > 1 else 0)
        gaps = [
            np.searchsorted(values, at, "right") / len(values) - np.searchsorted(law, at, "right") / _DRAWS
            for at in (above, 2 * levels - above - 1e-12 * np.abs(levels))
        ]
        if np.abs(gaps).max() > _WORST_GAP * np.sqrt(1 / len(values) + 1 / _DRAWS):
            misfits.append(name)
    if misfits:
        return f"The rows, as bars, do not follow the law, as a line, for {listing(misfits)}."
    return "Each column, as bars, follows its law, as a line, within what chance allows."


def pair_summary(names: tuple[str, str], measured: Array, inputs: Inputs) -> str:
    drawn = inputs.sample(_DRAWS)[list(names)].to_numpy().T
    if not (np.ptp(measured, axis=1).all() and np.ptp(drawn, axis=1).all()):
        return f"One of {listing(names)} is constant."
    seen, fitted = (signed(kendalltau(*cloud).statistic) for cloud in (measured, drawn))
    return f"Kendall's τ of {listing(names)} is {seen} in the rows, and {fitted} under the law."
