"""Reasons to doubt a table's result that no method sees for itself."""

from itertools import combinations

import numpy as np
from scipy.stats import mode

from ..arrays import Array, Players
from ..estimates import Doubt, Estimate
from ..notation import listing
from .sample import Sample

_MOST_ROWS = 5000
_MOST_TERMS, _MOST_IN_PRODUCTS = 8, 30
# What is left of the variance by a formula whose numbers were rounded when they were saved.
_ROUNDED = 1e-5
_CLEARLY = 0.1
_ENOUGH_OF_A_VALUE = 25


def few_rows(sample: Sample) -> Doubt:
    if (rows := sample.effective_rows) < 30:
        return 0.0, [f"The table holds only {rows:.0f} rows' worth of evidence, so the intervals are rough."]
    squares = sample.weights * sample.output**2 / len(sample)
    wildest = np.argsort(-squares, kind="stable")[: min(5, len(sample) // 50)]
    if squares[wildest].sum() <= 1 / 3:
        return 0.0, []
    wildest = wildest[squares[wildest] > squares[wildest[0]] / 20]
    named = listing([f"{sample.places[row] + 1:,} ({sample.measured[row]:.6g})" for row in wildest])
    advice = ", or analyse the output's logarithm" if sample.measured.min() > 0 else ""
    share = float(squares[wildest].sum())
    return share / 2, [
        f"{share:.0%} of the variance comes from just {len(wildest)} of the rows, so the shares cannot be "
        f"trusted. Counted under the header, with their outputs, they are {named}. Check for a slip or a "
        f"total{advice}."
    ]


def one_at_a_time(sample: Sample) -> list[str]:
    """Such rows are fitted perfectly, and say nothing of what happens away from their base point."""
    swept = [
        column
        for at, column in enumerate(sample.columns)
        if not column.is_text and at not in sample.blank_marks and np.ptp(column.values)
    ]
    moves = np.zeros(len(sample))
    for column in swept:
        moves += column.values != mode(column.values).mode
        if moves.max() > 1:
            return []
    # The indicators of a category never move together either.
    if len(swept) < 2 or all(column.codes().max() < 2 for column in swept):
        return []
    return [
        f"The rows are a one-at-a-time sweep: none moves {swept[0].name} and {swept[1].name} together. They "
        "show no interaction, and the shares hold for these rows alone. Add rows in which all inputs vary."
    ]


def of_rare_values(sample: Sample, players: Players, estimate: Estimate) -> Estimate:
    """A value that a handful of rows have may be several times as common, and do several times as much."""
    counts = np.array([np.unique(one.values, return_counts=True)[1].max() for one in sample.columns])
    others = np.maximum(len(sample) - counts, 1)
    factors = np.maximum(_ENOUGH_OF_A_VALUE / others - 1, 0) * (others < len(sample) / 20)
    sizes = np.clip(np.nan_to_num(estimate.shares).max(axis=0), 0, 1)
    more = sizes * [factors[group].max() for group in players]
    return estimate.doubting(more / (1 + sizes * more)) if more.any() else estimate


def of_chain(sample: Sample, estimate: Estimate) -> Estimate:
    """The scatter between stretches is in the intervals already. A fit also learns more by chance."""
    if sample.chain is None:
        return estimate
    worth = sample.table_rows / sample.chain.memory
    note = (
        "Each row resembles those before it, as in a time series or a Markov chain, so the rows tell as much "
        f"as about {worth:,.0f} independent ones. The intervals allow for that."
    )
    by_chance = (1 + 2 * len(sample.columns) * estimate.unexplained) * (1 / worth - 1 / sample.table_rows)
    return estimate.stretched().widened(by_chance).noted(note)


def of_clusters(sample: Sample, unexplained: float) -> tuple[list[str], Doubt]:
    """Notes, and a doubt. Replicates tell the noise, and so whether a fit leaves more than that."""
    if not sample.is_clustered:
        return [], (0.0, [])
    note = (
        f"The rows fall into {sample.unit_count:,} sets that share {sample.shared}. Each counts as one piece "
        "of evidence."
    )
    if sample.points > sample.unit_count:
        return [note], (0.0, [])
    sums, mass = (np.bincount(sample.units, sample.weights * values) for values in (sample.output, 1))
    noise = max(len(sample) - float(sums @ (sums / mass)), 0) / (len(sample) - sample.unit_count)
    misfit = (
        f"The fit leaves {unexplained:.0%} of the variance, and the replicates differ by only {noise:.0%}. "
        "The rest is a pattern that it misses, or a column that was left out, so some shares may be too low."
    )
    note += f" The noise within them is {noise:.1%} of the variance."
    return [note], (unexplained - noise, [misfit]) if unexplained > noise + _CLEARLY else (0.0, [])


def lost_in_cancellation(sample: Sample, explained: float) -> Doubt:
    """Regression from moments loses half of the digits, which matters if columns all but cancel."""
    numbers = _numbers(sample)
    if not numbers or len(sample) < 10 * len(numbers) or np.ptp(sample.weights):
        return 0.0, []
    output = sample.output[:_MOST_ROWS]
    design = _centred(np.array(list(numbers.values())))
    if (straight := 1 - _left(design, output - output.mean())) < explained + 2 * _CLEARLY:
        return 0.0, []
    return straight - explained, [
        f"Straight lines explain {straight:.0%} of the variance, through differences between columns that "
        "are too small beside their range for this method. Put such a difference in a column of its own."
    ]


def computed_from(sample: Sample, players: Players, shapley: Array) -> list[str]:
    """A model's other results, if they are among the inputs, take the credit from their own causes."""
    numbers, output = _numbers(sample), sample.measured[:_MOST_ROWS]
    terms: dict[tuple[int, ...], Array] = {(at,): values for at, values in numbers.items()}
    positive = {term: np.log(values) for term, values in terms.items() if values.min() > 0}
    trials = [(terms, output)] + ([(positive, np.log(output))] if output.min() > 0 else [])
    if len(numbers) <= _MOST_IN_PRODUCTS:
        trials.append(
            (terms | {(a, b): numbers[a] * numbers[b] for a, b in combinations(numbers, 2)}, output)
        )
    for sources in (_formula(*trial) for trial in trials if trial[0]):
        others = [at for at, player in enumerate(players) if sources and not sources & set(player)]
        if shapley[others].sum() > 1.5 * _CLEARLY:
            names = listing([sample.columns[at].name for at in sorted(sources)])
            return [
                f"The output is computed from {names}, or could be. If such a column is a result of the "
                "other inputs, it takes the credit from its own causes: leave it out."
            ]
    return []


def _numbers(sample: Sample) -> dict[int, Array]:
    columns = enumerate(sample.columns)
    return {at: one.values[:_MOST_ROWS] for at, one in columns if not one.is_text and np.ptp(one.values)}


def _centred(rows: Array) -> Array:
    rows = rows - rows.mean(axis=-1, keepdims=True)
    rows /= np.abs(rows).max(axis=-1, keepdims=True) + 1e-300
    return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-300))


def _left(design: Array, output: Array) -> float:
    residuals = output - np.linalg.lstsq(design.T, output, rcond=1e-12)[0] @ design
    return float(residuals @ residuals / (output @ output + 1e-300))


def _formula(terms: dict[tuple[int, ...], Array], output: Array) -> set[int]:
    """The columns of a short sum of terms that gives the output, by forward selection. Empty if none does."""
    design, output = _centred(np.array(list(terms.values()))), _centred(output / np.abs(output).max())
    fresh, left, chosen = design.copy(), output.copy(), list[int]()
    while left @ left > _ROUNDED:
        if len(chosen) >= min(_MOST_TERMS, len(design), len(np.unique(output)) // 5):
            return set()
        chosen.append(
            best := int(((fresh @ left) ** 2 / (np.einsum("ij,ij->i", fresh, fresh) + 1e-12)).argmax())
        )
        direction = fresh[best] / (np.linalg.norm(fresh[best]) + 1e-300)
        left -= direction * (direction @ left)
        fresh -= np.outer(fresh @ direction, direction)
    for term in list(chosen):
        if len(chosen) > 1 and _left(design[[other for other in chosen if other != term]], output) < _ROUNDED:
            chosen.remove(term)
    return {column for term in chosen for column in list(terms)[term]}
