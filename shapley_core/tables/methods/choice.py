"""What "auto" chooses, and why."""

from math import prod

import numpy as np

from ...arrays import Players
from ..columns import joint_codes, ranks
from ..sample import FEW_OUTCOMES, Sample
from . import exact, flexible, linear
from .exact import Cells, cells_of

TABLE_METHODS = {method.name: method for method in (exact.EXACT, exact.MEANS, linear.METHOD, flexible.METHOD)}
METHODS = ("auto", *TABLE_METHODS)
# Up to this share of the variance, the noise in the means can be taken out again.
_TOLERATED_NOISE = 0.02


def choose(sample: Sample, players: Players, weighted: bool) -> tuple[str, str]:
    """The method, and a sentence that gives the reason."""
    cells = cells_of(sample)
    within = 1 - cells.explained(np.arange(len(cells)))
    if reason := _why_population(sample, cells, within, weighted):
        return "exact", f"The exact method was chosen, taking the rows as the whole population: {reason}."
    spare = len(sample) / np.mean(sample.weights**2) - len(cells)
    has_room = spare >= 4 * len(cells) and within * len(cells) / spare <= _TOLERATED_NOISE
    # Replicates would give each input the whole of the variance between their points.
    if has_room and not (sample.is_clustered and len(cells) > sample.unit_count / 5):
        return "means", (
            f"The means method was chosen: the inputs take only {len(cells):,} combinations, with many rows "
            'in each. If the rows are the whole population, and no sample of it, the method "exact" is right.'
        )
    if sample.points >= flexible.fewest_rows(sample):
        return "flexible", (
            f"The flexible method was chosen: {sample.points:,} distinct rows are enough to learn curves, "
            "but too few for each combination of inputs to be averaged."
        )
    if flexible.finds_curves(sample, players):
        return (
            "flexible",
            "The flexible method was chosen: the rows are few, but clearly not on straight lines.",
        )
    return "linear", (
        f"The linear method was chosen: {sample.points:,} distinct rows are too few to learn curves and "
        f"interactions, which takes {flexible.fewest_rows(sample)}. A curve may have gone unseen."
    )


def _why_population(sample: Sample, cells: Cells, within: float, weighted: bool) -> str | None:
    """Only a table that was laid out. Where the counts of its rows are left to chance, it is a sample."""
    levels = [int(codes.max()) + 1 for codes in cells.codes]
    crossed = max(levels) < len(cells)
    is_grid = crossed and len(cells) == prod(levels) and np.ptp(cells.weights) < 1e-12
    if is_grid and (within < 1e-12 or len(cells) == len(sample)):
        return "they hold every combination of the inputs equally often"
    outputs = ranks(sample.output)
    if joint_codes(cells.of_rows, outputs).max() + 1 < sample.table_rows:
        return None
    is_listed = len(cells) == len(sample) or outputs.max() < FEW_OUTCOMES
    if weighted and crossed and 2 * len(cells) >= prod(levels) and is_listed:
        return "they list the combinations of the inputs, each with a weight"
    saturated = sum(column.slopes for column in sample.columns) >= len(sample) - 1
    if len(sample) <= FEW_OUTCOMES and (crossed or weighted) and saturated:
        return "they are a few outcomes of discrete inputs, too few for a regression"
    return None
