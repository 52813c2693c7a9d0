"""What "auto" chooses, and why."""

from math import prod

import numpy as np

from ..sample import Sample
from . import exact, flexible, linear
from .exact import Cells, cells_of

TABLE_METHODS = {method.name: method for method in (exact.METHOD, linear.METHOD, flexible.METHOD)}
METHODS = ("auto", *TABLE_METHODS)
_FEW_OUTCOMES = 12
_TOLERATED_OPTIMISM = 0.005


def choose(sample: Sample, weighted: bool) -> tuple[str, str]:
    """The method, and a sentence that gives the reason."""
    if reason := _why_population(sample, cells_of(sample), weighted):
        return "exact", f"The exact method was chosen, taking the rows as the whole population: {reason}."
    if len(sample) < flexible.fewest_rows(sample):
        return "linear", (
            f"The linear method was chosen: {len(sample):,} distinct rows are too few to learn curves and "
            f"interactions, which takes {flexible.fewest_rows(sample)}."
        )
    return "flexible", (
        f"The flexible method was chosen: {len(sample):,} rows are enough to learn curves, "
        "but too few for each combination of inputs to be averaged."
    )


def _why_population(sample: Sample, cells: Cells, weighted: bool) -> str | None:
    levels = [int(codes.max()) + 1 for codes in cells.codes]
    within = 1 - cells.explained(np.arange(len(cells)))
    # Copies of a few measured rows also fix the output, but their inputs do not share values.
    discrete = max(levels) <= _FEW_OUTCOMES and (4 * len(cells) >= prod(levels) or len(cells) < 8)
    if discrete and within < 1e-12 and sample.table_rows >= 5 * len(cells):
        return f"the inputs take only {len(cells):,} combinations, and each fixes the output"
    spare = sample.effective_rows - len(cells)
    if spare >= 4 * len(cells) and within * len(cells) / spare <= _TOLERATED_OPTIMISM:
        return f"the inputs take only {len(cells):,} combinations, with many rows in each"
    crossed = max(levels) < len(cells)
    listed = len(cells) == len(sample)
    if crossed and listed and len(cells) == prod(levels):
        return "they hold every combination of the inputs once"
    few_outputs = len(np.unique(sample.output)) <= _FEW_OUTCOMES
    if weighted and crossed and 2 * len(cells) >= prod(levels) and (listed or few_outputs):
        return "they list the combinations of the inputs, each with a weight"
    saturated = sum(map(linear.slopes, sample.columns)) >= len(sample) - 1
    if len(sample) <= _FEW_OUTCOMES and (crossed or weighted) and saturated:
        return "they are a few outcomes of discrete inputs, too few for a regression"
    return None
