"""LMG (Lindeman, Merenda and Gold 1980): val(u) is the R² of a linear regression on u."""

import numpy as np

from ...arrays import Players, Progress
from ...errors import InputError
from ...estimates import ValueTable
from ..sample import Sample
from .blocks import deviations
from .chains import Plan
from .method import TableMethod
from .regression import LEAST_RIDGE, Regressions
from .stages import stage
from .terms import Curves, Terms

MAX_SLOPES = 1_000
_PREDICTIONS_FOR_INTERVALS = 2**28


def obstacle(sample: Sample) -> str | None:
    """Why the linear method cannot be used, if it cannot."""
    count = sum(column.slopes for column in sample.columns)
    # A fit through every point is fair only to a few outcomes that each stand for many rows.
    outcomes = len(sample) < 8 and (sample.table_rows > len(sample) or np.ptp(sample.weights) > 0)
    if count <= min(sample.points - (1 if outcomes else 2), MAX_SLOPES):
        return None
    widest = max(sample.columns, key=lambda column: column.slopes)
    mend = "Choose fewer inputs, or the exact method if the rows are the whole population."
    if widest.slopes > 10:
        mend = f"Leave out {widest.name!r}, which has {widest.slopes + 1:,} categories."
    if count > MAX_SLOPES:
        return (
            f"The linear method fits at most {MAX_SLOPES:,} slopes, and these inputs need {count:,}. {mend}"
        )
    return (
        f"{sample.points:,} distinct rows are too few to fit {count:,} slopes: any output would fit. {mend}"
    )


def _values(
    sample: Sample, players: Players, plan: Plan, random: np.random.Generator, progress: Progress
) -> tuple[ValueTable, list[str]]:
    if reason := obstacle(sample):
        raise InputError(reason)
    regressions = Regressions(_straight_terms(sample), players, LEAST_RIDGE, stage(progress, 0, 0.2))
    subsets = plan.subsets
    # The R² use every row. Their scatter can be judged from fewer.
    rows = min(len(sample), _PREDICTIONS_FOR_INTERVALS // len(subsets))
    errors = regressions.errors(plan.chains, stage(progress, 0.2, 1), links=False, rows=rows)
    counts = subsets @ [sum(sample.columns[column].slopes for column in player) for player in players]
    # R² less adjusted R². LMG is defined by the first, so the interval has to reach back to the truth.
    optimism = errors.whole * counts / np.maximum(sample.effective_rows - counts - 1, 1)
    if sample.is_clustered:
        optimism = np.maximum(errors.held_out.sum(axis=0) / rows - errors.whole, 0) / 2
    changes = np.vstack([deviations(sample, errors.held_out, rows), 2 * optimism])
    values = np.where(counts > 0, 1 - errors.whole, 0.0)
    warnings = []
    if (worst := optimism[counts.argmax()]) > 0.02:
        warnings.append(
            f"About {min(worst, values.max()):.0%} of the variance is explained by chance alone, as "
            f"{counts.max():,} slopes are fitted to {sample.points:,} distinct rows. LMG includes it."
        )
    return ValueTable(values, changes * (counts > 0)), warnings


def _straight_terms(sample: Sample) -> Terms:
    terms = Terms(sample, [])
    for index, column in enumerate(sample.columns):
        lowest, span = column.values.min(), np.ptp(column.values) or 1.0
        curves = Curves(column.values if column.is_text else (column.values - lowest) / span, sample.weights)
        terms.curves.append(curves)
        # A number has two knots, its ends, so marking one of them draws a straight line.
        for knot in np.argsort(-curves.mass, kind="stable")[1:]:
            terms.terms.append(((index, curves.add_category(knot)),))
    return terms


METHOD = TableMethod(
    name="linear",
    label="linear regression",
    account="val(u) is the R² of a linear regression on u, which gives the LMG measure "
    "(Lindeman, Merenda and Gold 1980).",
    values=_values,
    most_players=15,
    summary="LMG",
)
