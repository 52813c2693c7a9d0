"""Which inputs can be fixed, in plain text."""

from collections.abc import Sequence

import numpy as np

from ..freezing import Freezing
from ..notation import listing, pretty, signed
from ..results.indices import Indices, shared_variance
from ..studies.freezing import TOLERATED, Advice
from .provenance import Provenance, margin_in_words

DEFINITION = (
    "The freezing cost is the mean squared change in the output when an input is set to its median, as a "
    "share of the variance. It can exceed 1, and costs do not add up."
)
_MOST_NAMED = 8


def _percent(share: float) -> str:
    return "under 0.01%" if share < 1e-4 else f"{100 * share:.2g}%" if share < 0.1 else f"{share:,.0%}"


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listing([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)


def advice_sentence(advice: Advice, result: Indices) -> str:
    """What to fix, and then any input that its total index would wrongly let go."""
    each, whole = advice.each, shared_variance(result)
    if np.isnan(each.costs).all():
        return "No input can be fixed at its median: the model then fails."
    if advice.spare:
        how = "at its median: that" if len(advice.spare) == 1 else "at their medians: together that"
        text = f"You can fix {_some(advice.spare)} {how} costs {_percent(advice.cost)} of {whole}."
    else:
        least = int(np.nanargmin(each.costs))
        name, cost = pretty(each.names[least]), each.costs[least]
        text = f"Fix none: even the cheapest, {name}, costs {_percent(cost)} of {whole}."
        if np.nansum(each.costs - each.margins < cost + each.margins[least]) > 1:
            text = f"Fix none: even {name}, among the cheapest, costs {_percent(cost)} of {whole}."
        if cost - each.margins[least] < TOLERATED <= cost + each.margins[least] and each.margins[least]:
            high = _percent(cost + each.margins[least])
            text = f"None is sure to be cheap: {name} costs {_percent(cost)} of {whole}, but perhaps {high}."
    lows = np.nan_to_num(each.costs - each.margins)
    if (traps := (result.total_order_interval[:, 1] < TOLERATED) & (lows > 3 * TOLERATED)).any():
        j = int((lows * traps).argmax())
        text += (
            f" Do not fix {pretty(each.names[j])}: its total index is only "
            f"{signed(result.total_order[j], 3)}, yet that would cost {_percent(each.costs[j])}."
        )
    return text


def freezing_provenance(found: Freezing) -> Provenance:
    if found.precision == "exact":
        return Provenance("exact", "closed form")
    return Provenance(
        found.precision, f"{found.runs:,} runs, {margin_in_words(np.nanmax([0, *found.margins]))}"
    )


def freezing_cells(found: Freezing) -> list[list[str]]:
    rows = [["Input", "Freezing cost"]]
    for name, cost, margin in zip(found.names, found.costs, found.margins, strict=True):
        spread = "" if found.precision == "exact" else f" ± {signed(np.ceil(margin * 1e4) / 1e4, 4)}"
        rows.append([name, "the model fails" if np.isnan(cost) else f"{signed(cost, 4)}{spread}"])
    return rows
