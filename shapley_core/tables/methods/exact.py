"""The rows as the whole population: E[Y | x_u] is the mean of the rows that share x_u."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from ...arrays import Array, Players, Progress
from ...estimates import ValueTable
from ..sample import Sample, joint_codes
from .chains import Plan, arrivals
from .method import TableMethod


@dataclass(frozen=True)
class Cells:
    """The distinct combinations of the inputs: each input's code, and the rows, weight and output in each."""

    codes: list[Array]
    rows: Array
    weights: Array
    totals: Array

    def __len__(self) -> int:
        return len(self.rows)

    def explained(self, labels: Array) -> float:
        """The variance between the groups of cells that share a label."""
        totals, weights = np.bincount(labels, self.totals), np.bincount(labels, self.weights)
        return float(totals @ (totals / weights))


def cells_of(sample: Sample) -> Cells:
    codes = [column.codes() for column in sample.columns]
    cell = reduce(lambda seen, more: seen if seen.max() + 1 == len(seen) else joint_codes(seen, more), codes)
    first = np.unique(cell, return_index=True)[1]
    weights = sample.weights / len(sample)
    return Cells(
        [column[first] for column in codes],
        np.bincount(cell),
        np.bincount(cell, weights),
        np.bincount(cell, weights * sample.output),
    )


def _values(
    sample: Sample, players: Players, plan: Plan, random: np.random.Generator, progress: Progress
) -> tuple[ValueTable, list[str]]:
    cells = cells_of(sample)
    codes = [reduce(joint_codes, [cells.codes[column] for column in player]) for player in players]
    values = []
    for done, chain in enumerate(plan.chains):
        labels, arrival = np.zeros(len(cells), dtype=np.int64), arrivals(chain)
        for step, subset in enumerate(chain):
            for player in np.flatnonzero(arrival == step):
                if labels.max() + 1 < len(cells):
                    labels = pd.factorize(labels * len(cells) + codes[player])[0]
            values.append(cells.explained(labels) if subset.any() else 0.0)
        progress((done + 1) / len(plan.chains))
    return ValueTable(np.array(values)), _warnings(sample, cells)


def _warnings(sample: Sample, cells: Cells) -> list[str]:
    lone = int((cells.rows == 1).sum())
    if len(sample) < 10 or 10 * lone < len(sample):
        return []
    return [
        f"{lone:,} of {len(sample):,} distinct rows are alone in their combination of inputs, so each "
        "explains itself, noise included. That is right only if the rows are the whole population. "
        "For a sample, use the flexible or the linear method."
    ]


METHOD = TableMethod(
    name="exact",
    label="rows as the population",
    account="val(u) was computed exactly, taking the rows as the whole population.",
    values=_values,
    most_players=12,
    summary="the rows are the population",
    precision="exact",
)
