"""A table and its result in words, as plain text."""

import numpy as np

from ..notation import listing, percent, pretty, signed
from ..results.indices import Indices, half_widths
from .narration import cannot_rank
from .rivals import NOTICEABLE, most_changed, rivals


def headline(result: Indices, output: str) -> str:
    """How much is explained, by what, and whether the leader could be done without."""
    low = result.shapley_interval[:, 0]
    if not (low > 0).any():
        return f"No input explains a share of {output} that can be told from 0."
    leader = int(result.shapley.argmax())
    name, alone, lost = pretty(result.names[leader]), result.first_order[leader], result.total_order[leader]
    text = f"The inputs explain {_percent(1 - result.unexplained)} of the variance of {output}"
    text += f" and leave {_percent(result.unexplained)}." if result.unexplained >= 5e-4 else "."
    if len(result.names) == 1:
        return text
    share = _percent(result.shapley[leader])
    margins = half_widths(result, "shapley")
    if len(tied := rivals(result.shapley, margins + 2.5e-4)) == 1:
        text += f" {name} has the largest Shapley effect, {share}."
    elif margins[tied].max() > NOTICEABLE:
        text += f" {cannot_rank(result, tied)}"
    else:
        text += (
            f" {listing([result.names[at] for at in sorted(tied)[:5]])} share the lead, with {share} each."
        )
    noise = 0.02 + half_widths(result, "first_order")[leader] + half_widths(result, "total_order")[leader]
    if abs(alone - lost) > noise:
        only, why = ("only ", "other inputs overlap") if alone > lost else ("", "it acts with other inputs")
        loss = f"{only}{_percent(lost)}" if lost >= 5e-4 else "nothing"
        text += f" Alone, {name} explains {_percent(max(alone, 0))}, yet {loss} is lost without it: {why}."
    return text


def _percent(share: float) -> str:
    """With a decimal where rounding would say all or nothing."""
    return f"{percent(share, 1)}" if 5e-4 <= min(share, 1 - share) < 0.01 else f"{percent(share)}"


def linear_against_flexible(linear: Indices, flexible: Indices) -> str:
    text = (
        f"Straight lines explain {percent(1 - linear.unexplained)} of the variance, and curves and "
        f"interactions {percent(1 - flexible.unexplained)}."
    )
    change = flexible.shapley - linear.shapley
    changed = most_changed(change, half_widths(linear, "shapley") + half_widths(flexible, "shapley"))
    if np.abs(change).max() < 0.01:
        return f"{text} No share differs by as much as 0.01."
    if not changed:
        return f"{text} The intervals cannot tell whether any share differs."
    most, how = changed
    return (
        f"{text} The share of {pretty(linear.names[most])} {how} from "
        f"{signed(linear.shapley[most])} by lines to {signed(flexible.shapley[most])} by curves."
    )
