"""Sentences, made from the numbers, that say what a result shows. All are plain text."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.stats import kendalltau

from ..arrays import Array
from ..games import gains
from ..inputs.clouds import Cloud
from ..inputs.kendall import tau_of
from ..notation import leaders, listing, pretty, signed, subset_name
from ..results.indices import Indices, half_widths, has_value_table, pair_interactions, value_table
from ..results.sweeps import Sweep
from ..routes.choice import ROUTES
from ..studies.convergence import Convergence

_NOTICEABLE = 0.005
# Shares this close are written the same.
_SAME = 5e-4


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

    spare = np.flatnonzero((np.abs(result.total_order) < _SAME) & (result.shapley > _NOTICEABLE)).tolist()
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
    return f"{_lead(result, names)} {_surprise(result, independent, ignored, names)}"


def _lead(result: Indices, names: Sequence[str]) -> str:
    shapley = result.shapley
    most, close = signed(shapley.max()), leaders(shapley, _SAME)
    tied = [at for at, share in enumerate(shapley) if at in close or signed(share) == most]
    if len(tied) == 1:
        return f"{names[tied[0]]} has the largest share of the variance: its Shapley effect is {most}."
    # Titles hold commas, so a longer list of them could not be read.
    listed = listing([(names if len(tied) == 2 else result.names)[at] for at in tied])
    return f"{listed} share the lead, with a Shapley effect of {most} each."


def _surprise(
    result: Indices, independent: Indices | None, ignored: Collection[str], names: Sequence[str]
) -> str:
    shapley, first, total = result.shapley, result.first_order, result.total_order
    noise = (
        _NOTICEABLE
        + np.ptp(result.first_order_interval, axis=1)
        + np.ptp(result.total_order_interval, axis=1)
    )
    if twins := _twins(result):
        return f"{listing([result.names[at] for at in twins])} tell the same about Y, so they share equally."
    is_credited = shapley > noise
    if (unused := np.isin(result.names, list(ignored)) & is_credited).any():
        j = int((shapley * unused).argmax())
        return (
            f"The model ignores {names[j]}, yet it gets {signed(shapley[j])}. Dependence causes this, "
            "so a Shapley share is no test for dropping an input."
        )
    if independent is not None and (slight := (independent.total_order < 1e-6) & is_credited).any():
        j = int((shapley * slight).argmax())
        return (
            f"With independent inputs {names[j]} would get next to nothing, yet here it gets "
            f"{signed(shapley[j])}. It tells of the inputs that matter."
        )
    # One number is said to be above another only if two decimals show it.
    gap = np.maximum(noise, 0.01)
    if (excess := shapley - np.maximum(first, total) - gap).max() > 0:
        j = int(excess.argmax())
        return (
            f"The Shapley effect of {names[j]}, {signed(shapley[j])}, is above both its first-order "
            "and its total index. Only dependence can cause that."
        )
    if (excess := first - total - gap).max() > 0:
        j = int(excess.argmax())
        return (
            f"For {names[j]}, first-order ({signed(first[j])}) is above total "
            f"({signed(total[j])}). Dependence causes this: other inputs carry some of its information."
        )
    sums = f"First-order indices sum to {signed(first.sum())}, and totals to {signed(total.sum())}."
    if (total - first > noise).any() and ((first - _SAME <= shapley) & (shapley <= total + _SAME)).all():
        return f"Every Shapley effect lies between first-order and total. {sums}"
    return sums


def most_changed(changes: Array) -> tuple[int, str]:
    """Who changes most, and the words for it. Of two inputs neither does, as their changes cancel."""
    j, *tied = leaders(np.abs(changes), _SAME)
    return j, "changes" if tied else "changes most,"


def sweep_summary(sweep: Sweep, parameter: str, *, titles: Mapping[str, str] = {}) -> str:
    shapley, first = sweep.shares[:, 0], sweep.shares[:, 1].sum(axis=1)
    low, high = np.nanmin(shapley, axis=0), np.nanmax(shapley, axis=0)
    j, how = most_changed(high - low)
    name = pretty(titles.get(sweep.names[j], sweep.names[j]))
    moved = f"As {parameter} moves, the Shapley effect of {name} {how}"
    text = f"{moved} between {signed(low[j])} and {signed(high[j])}."
    if high[j] - low[j] < _NOTICEABLE:
        text = f"The Shapley effects hardly change with {parameter}."
    least, most = np.nanmin(first), np.nanmax(first)
    text += f" They always sum to 1; first-order sums run from {signed(least)} to {signed(most)}."
    if np.isnan(first).any():
        text += " A gap marks where the output is constant or undefined."
    return text


def most_changeable(result: Indices) -> int:
    """The input whose gain differs most between arriving first and last. A tie goes to the later one."""
    gaps = np.abs(result.first_order - result.total_order).round(3)
    return len(gaps) - 1 - int(gaps[::-1].argmax())


def gains_summary(result: Indices, player: int) -> str:
    before, gain, _ = gains(value_table(result).values, player)
    name, share = pretty(result.names[player]), result.shapley[player]
    if np.ptp(gain) < _NOTICEABLE:
        return (
            f"{name} adds about {signed(share, 3)} whatever is known already, so that is its Shapley effect."
        )
    least, most = (subset_name(before[at], result.names) for at in (gain.argmin(), gain.argmax()))
    return (
        f"{name} adds {signed(gain.max())} after {most} but {signed(gain.min())} after {least}. "
        f"The mean over all orders of arrival is its Shapley effect, {signed(share, 3)}."
    )


def interaction_summary(result: Indices) -> str:
    matrix, margins = pair_interactions(result)
    if ((np.abs(matrix) <= margins) | np.eye(len(matrix), dtype=bool)).all() and margins.max() > _NOTICEABLE:
        return "No pair's interaction can be told from 0: each lies within its interval of it."
    matrix = np.triu(np.where(np.abs(matrix) > margins, matrix, 0), 1)
    i, j = np.unravel_index(np.abs(matrix).argmax(), matrix.shape)
    if abs(matrix[i, j]) < _NOTICEABLE:
        return "No pair stands out: on average, an input adds the same with or without any other."
    meaning = (
        "on average, each adds more once the other is known"
        if matrix[i, j] > 0
        else "their information overlaps"
    )
    pair = listing([result.names[i], result.names[j]])
    lead = (
        "The strongest pair"
        if len(leaders(np.abs(matrix).ravel(), _SAME)) == 1
        else "One of the strongest pairs"
    )
    return f"{lead} is {pair}, at {signed(matrix[i, j], 3)}: {meaning}."


def largest_change(names: tuple[str, ...], before: Array, after: Array) -> str:
    if np.abs(after - before).max() < 0.001:
        return "No share differs by as much as 0.001."
    j, how = most_changed(after - before)
    return f"The share of {pretty(names[j])} {how} from {signed(before[j], 3)} to {signed(after[j], 3)}."


def cloud_summary(cloud: Cloud) -> str:
    pair = listing(cloud.names)
    if not np.ptp(cloud.x) or not np.ptp(cloud.y):
        return f"One of {pair} is constant."
    tau = kendalltau(cloud.x, cloud.y).statistic
    contours = " Each band between contours of f covers a tenth of the plot." * (cloud.surface is not None)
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
    best = min(found.curves, key=lambda method: found.curves[method][1][-1])
    runs, error = (column[-1] for column in found.curves[best])
    return f"Errors are against {against}. Lowest: {ROUTES[best].label}, {error:.1g} from {runs:,.0f} runs."


def copula_summary(results: Mapping[str, Indices], rho: float, *, titles: Mapping[str, str] = {}) -> str:
    dependent = {title: result for title, result in results.items() if title != "Independent"}
    if not dependent:
        return "Only independent inputs are shown."
    copulas, shapley = list(dependent), np.array([result.shapley for result in dependent.values()])
    j = int(np.ptp(shapley, axis=0).argmax())
    name, low, high = dependent[copulas[0]].names[j], shapley[:, j].argmin(), shapley[:, j].argmax()
    start = f"At the same Kendall's τ, {signed(tau_of(rho))},"
    if shapley[high, j] - shapley[low, j] < 0.001:
        return f"{start} no Shapley effect differs between the copulas by as much as 0.001."
    least, most = (f"{signed(shapley[row, j], 3)} ({copulas[row]})" for row in (low, high))
    return f"{start} {titles.get(name, pretty(name))} gets from {least} to {most}."
