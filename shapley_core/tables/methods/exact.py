"""E[Y | x_u] as the mean of the rows that share x_u: of the whole population, or of a sample."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from ...arrays import Array, Players, Progress
from ...errors import InputError
from ...estimates import ValueTable
from ..columns import combined_codes, joint_codes
from ..sample import Sample
from .blocks import deviations
from .chains import Plan, arrivals
from .method import TableMethod


@dataclass(frozen=True)
class Cells:
    """The distinct combinations of the inputs: each input's code, and the rows, weight and output in each."""

    codes: list[Array]
    of_rows: Array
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
    cell = combined_codes(codes)
    first = np.unique(cell, return_index=True)[1]
    weights = sample.weights / len(sample)
    return Cells(
        [column[first] for column in codes],
        cell,
        np.bincount(cell),
        np.bincount(cell, weights),
        np.bincount(cell, weights * sample.output),
    )


def _labels(cells: Cells, players: Players, plan: Plan, progress: Progress) -> Iterator[Array]:
    """For each subset in turn, labels from 0 that are equal for the cells that share its inputs."""
    codes = [reduce(joint_codes, [cells.codes[column] for column in player]) for player in players]
    for done, chain in enumerate(plan.chains):
        labels, arrival = np.zeros(len(cells), dtype=np.int64), arrivals(chain)
        for step in range(len(chain)):
            for player in np.flatnonzero(arrival == step):
                if labels.max() + 1 < len(cells):
                    labels = pd.factorize(labels * len(cells) + codes[player])[0]
            yield labels
        progress((done + 1) / len(plan.chains))


def _of_population(
    sample: Sample, players: Players, plan: Plan, random: np.random.Generator, progress: Progress
) -> tuple[ValueTable, list[str]]:
    cells = cells_of(sample)
    values = [cells.explained(labels) for labels in _labels(cells, players, plan, progress)]
    return ValueTable(np.array(values) * plan.subsets.any(axis=1)), _warnings(sample, cells)


def _of_sample(
    sample: Sample, players: Players, plan: Plan, random: np.random.Generator, progress: Progress
) -> tuple[ValueTable, list[str]]:
    """The means take in some of the noise. How much is known, and is taken out again, as in Hays's ω²."""
    cells, blocks = cells_of(sample), sample.block_count
    rows = len(sample) / np.mean(sample.weights**2)
    if rows < 2 * len(cells):
        raise InputError(
            f"The inputs take {len(cells):,} combinations, too many to average {len(sample):,} rows in. Use "
            "the flexible or the linear method."
        )
    slots = sample.blocks * len(cells) + cells.of_rows
    mass, sums, squares = (
        np.bincount(slots, sample.weights * sample.output**power, blocks * len(cells)).reshape(blocks, -1)
        for power in range(3)
    )
    losses, counts, spread = [], [], squares.sum(axis=1)
    for labels in _labels(cells, players, plan, progress):
        means = (np.bincount(labels, cells.totals) / np.bincount(labels, cells.weights))[labels]
        losses.append(spread - 2 * sums @ means + mass @ means**2)
        counts.append(labels.max())
    values = 1 - np.sum(losses, axis=1) / len(sample)
    noise = max(1 - values.max(), 0) / (rows - len(cells))
    by_chance = np.array(counts) * (values.max() - values) / rows
    # Where a subset explains nothing, the delta method sees no error. What is left is χ².
    slack = float((2 * np.sqrt(2 * np.array(counts)) * (1 - values) / sample.effective_rows).max())
    changes = np.vstack([deviations(sample, np.transpose(losses), len(sample)), 2 * by_chance])
    informed = np.array(counts) > 0
    return ValueTable((values - np.array(counts) * noise) * informed, changes * informed, slack / 2), []


def _warnings(sample: Sample, cells: Cells) -> list[str]:
    lone = int((cells.rows == 1).sum())
    if len(sample) < 10 or 10 * lone < len(sample):
        return []
    return [
        f"{lone:,} of {len(sample):,} distinct rows are alone in their combination of inputs, so each "
        "explains itself, noise included. That is right only if the rows are the whole population. "
        "For a sample, use the flexible or the linear method."
    ]


EXACT = TableMethod(
    name="exact",
    label="rows as the population",
    account="val(u) was computed exactly, taking the rows as the whole population.",
    values=_of_population,
    most_players=12,
    summary="the rows are the population",
    precision="exact",
)
MEANS = TableMethod(
    name="means",
    label="means of the rows",
    account="val(u) is the variance between the means of the rows that share x_u, less what noise adds.",
    values=_of_sample,
    most_players=12,
    summary="a sample of discrete inputs",
)
