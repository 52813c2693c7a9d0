"""Sentences, made from the numbers, that say what a result shows. All are plain text."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.stats import kendalltau

from ..arrays import Array
from ..games import gains
from ..inputs.clouds import Cloud
from ..inputs.kendall import tau_of
from ..notation import listing, pretty, signed, subset_name
from ..results.indices import (
    KINDS,
    Indices,
    fitted_rows,
    half_widths,
    has_value_table,
    pair_interactions,
    value_table,
)
from ..results.sweeps import Sweep
from ..routes.choice import ROUTES
from ..routes.diagnostics import HEAVY_TAILS
from ..studies.convergence import Convergence
from .provenance import method_of
from .rivals import NOTICEABLE, SAME, for_many, most_changed, rivals, sharing_the_lead, with_margin


def _twins(result: Indices) -> list[int]:
    """Inputs that matter, of which any one tells of Y all that the others do, whatever else is known."""
    if not has_value_table(result):
        return []
    values = value_table(result).values
    subsets = np.arange(len(values))

    def are_twins(i: int, j: int) -> bool:
        both = values[subsets | 1 << i | 1 << j]
        gap = max(np.abs(values[subsets | 1 << one] - both).max() for one in (i, j))
        return bool(gap < 1e-4 * result.shapley[i])

    has_a_share = result.shapley_interval[:, 0] > NOTICEABLE
    spare = np.flatnonzero((np.abs(result.total_order) < SAME) & has_a_share).tolist()
    sets = ([j for j in spare if are_twins(i, j)] for i in spare)
    return next((twins for twins in sets if len(twins) > 1), [])


def headline(
    result: Indices,
    independent: Indices | None = None,
    ignored: Collection[str] = (),
    *,
    titles: Mapping[str, str] = {},
) -> str:
    """The leading input, then the most surprising thing. ``ignored`` names what the model does not read."""
    names = [titles.get(name, pretty(name)) for name in result.names]
    if HEAVY_TAILS in result.warnings:
        return "These runs cannot tell which input has the largest share: a few of them carry the variance."
    return f"{_lead(result, names)} {_surprise(result, independent, ignored, names)}"


def _lead(result: Indices, names: Sequence[str]) -> str:
    shapley, margins = result.shapley, half_widths(result, "shapley")
    if fitted_rows(result) and len(names) > 1:
        return chance_of_leading(result, names)
    most, close = signed(shapley.max()), rivals(shapley, margins)
    tied = sharing_the_lead(shapley, margins)
    if len(tied) == 1:
        return f"{names[tied[0]]} has the largest share of the variance: its Shapley effect is {most}."
    if margins[tied].max() > NOTICEABLE or any(abs(shapley[at] - shapley.max()) > NOTICEABLE for at in close):
        return cannot_rank(result, [*close, *(at for at in tied if at not in close)])
    # Titles hold commas, so a longer list of them could not be read.
    listed = listing([(names if len(tied) == 2 else result.names)[at] for at in tied])
    return f"{listed} share the lead, with a Shapley effect of {most} each."


def chance_of_leading(result: Indices, names: Sequence[str]) -> str:
    chances, margins = result.ranks()[1].to_numpy(), half_widths(result, "shapley")
    first, second = np.argsort(-chances, kind="stable")[:2]
    share = f"with a Shapley effect of {with_margin(result.shapley[first], margins[first])}"
    if chances[first] > 0.95:
        cases = "99 cases of 100" if chances[first] > 0.99 else "19 cases of 20"
        return f"{names[first]} leads in more than {cases}, {share}."
    most, next_most = (min(round(10 * chances[at]), 9) for at in (first, second))
    rival = f"; {names[second]} leads in {next_most}" if next_most else ""
    cases = f"{most} cases" if most > 1 else "about 1 case"
    return f"{names[first]} leads in {cases} of 10, {share}{rival}."


def cannot_rank(result: Indices, close: Sequence[int]) -> str:
    """``close`` starts with the two largest shares."""
    margins = half_widths(result, "shapley")
    first, second = (
        f"{pretty(result.names[at])} has {with_margin(result.shapley[at], margins[at])}" for at in close[:2]
    )
    evidence = method_of(result).unit
    chance = min(round(10 * result.ranks().iloc[close[0], 0]), 9)
    odds = f" The first leads in {chance} cases of 10." if chance > 1 else ""
    return f"These {evidence} cannot tell which input has the largest share: {first}, and {second}.{odds}"


def _surprise(
    result: Indices, independent: Indices | None, ignored: Collection[str], names: Sequence[str]
) -> str:
    shapley, first, total = result.shapley, result.first_order, result.total_order
    # Any of the inputs could be the one that chance makes look surprising.
    margins = for_many(np.array([half_widths(result, kind) for kind in KINDS]), len(names))
    (shapley_low, first_low, total_low), (shapley_high, first_high, total_high) = (
        np.array([shapley, first, total]) + side * margins for side in (-1, 1)
    )
    if twins := _twins(result):
        return f"{listing([result.names[at] for at in twins])} tell the same about Y, so they share equally."
    is_credited = shapley_low > NOTICEABLE
    if (unused := np.isin(result.names, list(ignored)) & is_credited).any():
        j = int((shapley * unused).argmax())
        return (
            f"The model ignores {names[j]}, yet it gets {signed(shapley[j])}. Dependence causes this, "
            "so a Shapley share is no test for dropping an input."
        )
    if independent is not None:
        is_idle = (independent.total_order < 1e-6) & (independent.total_order_interval[:, 1] < NOTICEABLE)
        if (slight := is_idle & is_credited).any():
            j = int((shapley * slight).argmax())
            return (
                f"With independent inputs {names[j]} would get next to nothing, yet here it gets "
                f"{signed(shapley[j])}. It tells of the inputs that matter."
            )
    # One number is said to be above another only if two decimals show it.
    if (excess := shapley_low - np.maximum(first_high, total_high)).max() > 2 * NOTICEABLE:
        j = int(excess.argmax())
        return (
            f"The Shapley effect of {names[j]}, {signed(shapley[j])}, is above both its first-order "
            "and its total index. Only dependence can cause that."
        )
    if (excess := first_low - total_high).max() > 2 * NOTICEABLE:
        j = int(excess.argmax())
        return (
            f"For {names[j]}, first-order ({signed(first[j])}) is above total "
            f"({signed(total[j])}). Dependence causes this: other inputs carry some of its information."
        )
    first_sum, total_sum = (
        with_margin(row.sum(), float(np.linalg.norm(margin)))
        for row, margin in zip((first, total), margins[1:], strict=True)
    )
    sums = f"First-order indices sum to {first_sum}, and totals to {total_sum}."
    is_between = (first - SAME <= shapley) & (shapley <= total + SAME)
    is_sure = (first_high - NOTICEABLE <= shapley_low) & (shapley_high <= total_low + NOTICEABLE)
    if (total_low - first_high > NOTICEABLE).any() and (is_between & is_sure).all():
        return f"Every Shapley effect lies between first-order and total. {sums}"
    return sums


def sweep_summary(sweep: Sweep, parameter: str, *, titles: Mapping[str, str] = {}) -> str:
    is_known = ~np.isnan(sweep.shares[:, 0, 0])
    shapley, first = sweep.shares[is_known, 0], sweep.shares[is_known, 1].sum(axis=1)
    margins, inputs = for_many(sweep.margins[is_known, 0], len(shapley)), range(len(sweep.names))
    lowest, highest = (shapley + margins).argmin(axis=0), (shapley - margins).argmax(axis=0)
    low, high = shapley[lowest, inputs], shapley[highest, inputs]
    changed = most_changed(high - low, margins[lowest, inputs] + margins[highest, inputs])
    if changed and (high - low).max() >= NOTICEABLE:
        j, how = changed
        name = pretty(titles.get(sweep.names[j], sweep.names[j]))
        moved = f"As {parameter} moves, the Shapley effect of {name} {how}"
        text = f"{moved} between {signed(low[j])} and {signed(high[j])}."
    elif margins.max() > NOTICEABLE:
        text = f"These runs cannot tell whether any Shapley effect changes with {parameter}."
    else:
        text = f"The Shapley effects hardly change with {parameter}."
    if np.allclose(shapley.sum(axis=1), 1):
        least, most = signed(first.min()), signed(first.max())
        text += f" They always sum to 1; first-order sums run from {least} to {most}."
    return " ".join([text, *(f"A gap marks where {cause}." for cause in sweep.gaps)])


def most_changeable(result: Indices) -> int:
    """The input whose gain differs most between arriving first and last. A tie goes to the later one."""
    gaps = np.abs(result.first_order - result.total_order).round(3)
    return len(gaps) - 1 - int(gaps[::-1].argmax())


def gains_summary(result: Indices, player: int) -> str:
    table = value_table(result)
    before, gain, _ = gains(table.values, player)
    margins = table.margin(lambda rows: rows[:, before | 1 << player] - rows[:, before]) + table.slack
    margins = for_many(margins, len(gain))
    name, share = pretty(result.names[player]), signed(result.shapley[player], 3)
    low, high = (gain + margins).argmin(), (gain - margins).argmax()
    if gain[high] - gain[low] < margins[high] + margins[low] + NOTICEABLE:
        if margins.max() > NOTICEABLE:
            return (
                f"These {method_of(result).unit} cannot tell whether what {name} adds depends on what is "
                f"known already. The mean over all orders of arrival is its Shapley effect, {share}."
            )
        return f"{name} adds about {share} whatever is known already, so that is its Shapley effect."
    least, most = (subset_name(before[at], result.names) for at in (low, high))
    return (
        f"{name} adds {signed(gain[high])} after {most} but {signed(gain[low])} after {least}. "
        f"The mean over all orders of arrival is its Shapley effect, {share}."
    )


def interaction_summary(result: Indices) -> str:
    pairs = np.triu_indices(len(result.names), 1)
    values, margins = (matrix[pairs] for matrix in pair_interactions(result))
    margins = for_many(margins, len(values))
    sure = np.abs(values) - margins
    if sure.max() <= 0 and margins.max() > NOTICEABLE:
        return "No pair's interaction can be told from 0: each lies within the noise of so many estimates."
    at = int(sure.argmax())
    if abs(values[at]) < NOTICEABLE or sure[at] <= 0:
        return "No pair stands out: on average, an input adds the same with or without any other."
    meaning = (
        "on average, each adds more once the other is known"
        if values[at] > 0
        else "their information overlaps"
    )
    lead = "The strongest pair" if rivals(np.abs(values), margins) == [at] else "One of the strongest pairs"
    pair = listing([result.names[side[at]] for side in pairs])
    return f"{lead} is {pair}, at {signed(values[at], 3)}: {meaning}."


def largest_change(before: Indices, after: Array, after_margins: Array) -> str:
    """From a result's Shapley effects to other shares of the same inputs."""
    changes, margins = after - before.shapley, half_widths(before, "shapley") + after_margins
    changed = most_changed(changes, margins)
    if (np.abs(changes) + margins).max() < 0.001 or (changed and abs(changes[changed[0]]) < 0.001):
        return "No share differs by as much as 0.001."
    if not changed:
        return "The intervals cannot tell whether any share differs."
    j, how = changed
    name, earlier = pretty(before.names[j]), before.shapley[j]
    return f"The share of {name} {how} from {signed(earlier, 3)} to {signed(after[j], 3)}."


def cloud_summary(cloud: Cloud) -> str:
    pair = listing(cloud.names)
    if not np.ptp(cloud.x) or not np.ptp(cloud.y):
        return f"One of {pair} is constant."
    tau = kendalltau(cloud.x, cloud.y).statistic
    contours = (
        " Each band between contours of f covers a tenth of the plot." if cloud.surface is not None else ""
    )
    return f"In these {len(cloud.x)} draws, Kendall's τ between {pair} is {signed(tau)}.{contours}"


def group_summary(groups: Mapping[str, Sequence[str]], grouped: Indices, single: Indices) -> str:
    if not groups:
        return "Choose inputs to join into a group."
    name, inside = next(iter(groups.items()))
    text = f"As one player, {name} gets {signed(grouped.shapley[grouped.names.index(name)], 3)}."
    if set(inside) <= set(single.names):
        apart = sum(single.shapley[single.names.index(member)] for member in inside)
        text += f" Apart, its members get {signed(apart, 3)} in all."
    return text


def convergence_summary(found: Convergence) -> str:
    reference = found.reference
    against = f"the best estimate, itself good only to ±{half_widths(reference, 'shapley').max():.1g}"
    against = "the exact answer" if reference.precision == "exact" else against
    best, *others = sorted(found.curves, key=lambda method: found.curves[method][1][-1])
    runs, error = (column[-1] for column in found.curves[best])
    # The reference's own error, a half of its half-width, is in every route's.
    floor = half_widths(reference, "shapley").max() / 2
    if others and found.curves[others[0]][1][-1] - error < floor:
        both = f"{ROUTES[best].label} or {ROUTES[others[0]].label}"
        return f"Errors are against {against}. That cannot tell whether {both} is better."
    return f"Errors are against {against}. Lowest: {ROUTES[best].label}, {error:.1g} from {runs:,.0f} runs."


def copula_summary(results: Mapping[str, Indices], rho: float, *, titles: Mapping[str, str] = {}) -> str:
    dependent = {title: result for title, result in results.items() if title != "Independent"}
    if not dependent:
        return "Only independent inputs are shown."
    copulas, shapley = list(dependent), np.array([result.shapley for result in dependent.values()])
    margins = np.array([half_widths(result, "shapley") for result in dependent.values()])
    sure = (shapley - margins).max(axis=0) - (shapley + margins).min(axis=0)
    j = int(sure.round(9).argmax())
    low, high = (shapley + margins)[:, j].argmin(), (shapley - margins)[:, j].argmax()
    start = f"At the same Kendall's τ, {signed(tau_of(rho))},"
    if np.ptp(shapley, axis=0).max() < 0.001 and margins.max() < 0.001:
        return f"{start} no Shapley effect differs between the copulas by as much as 0.001."
    if sure[j] <= 0:
        return f"{start} the intervals cannot tell any two copulas apart."
    least, most = (
        f"{with_margin(shapley[row, j], margins[row, j], 3)} ({copulas[row]})" for row in (low, high)
    )
    name = dependent[copulas[0]].names[j]
    return f"{start} {titles.get(name, pretty(name))} gets from {least} to {most}."
