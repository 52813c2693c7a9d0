"""Recognise an output that is constant because perfectly dependent inputs cancel in it."""

import numpy as np

from ..inputs.blocks import Block
from ..inputs.correlation import SINGULAR
from ..inputs.dirichlet import DirichletCopula
from ..inputs.elliptical import GaussianCopula, StudentCopula
from ..inputs.joint import Inputs, blocks_of
from ..inputs.marginals import Discrete
from ..models.runs import Runs

# Tabulated quantiles are good to about 1e-9 of an input's spread. This is ten times that.
_INPUT_ERROR = 1e-8
_FEWEST_POINTS, _MOST_POINTS, _PART_OF_BUDGET = 2, 64, 256


def _is_tied(block: Block) -> bool:
    if isinstance(block.copula, GaussianCopula | StudentCopula):
        return bool(np.linalg.eigvalsh(block.copula.matrix(len(block.positions)))[0] < SINGULAR)
    return isinstance(block.copula, DirichletCopula)


def measure_rounding(runs: Runs, inputs: Inputs, spare: int) -> None:
    """Find how much the error in tied inputs alone would move each output. Less than that is refused."""
    tied = [
        position
        for block in filter(_is_tied, blocks_of(inputs))
        for position, law in zip(block.positions, block.marginals, strict=True)
        if not isinstance(law, Discrete)
    ]
    count = min(max(runs.budget // _PART_OF_BUDGET, _FEWEST_POINTS), _MOST_POINTS, spare // 3)
    if not tied or count < 1 or runs.is_emulator:
        return
    sample = inputs.sample(_MOST_POINTS).to_numpy().T
    points, nudged = sample[:, :count], sample[:, :count].copy()
    spreads = np.subtract(*np.quantile(sample[tied], [0.9, 0.1], axis=1))[:, None]
    nudged[tied] += _INPUT_ERROR * spreads * np.random.default_rng(0).standard_normal((len(tied), count))
    first, again, moved = np.hsplit(runs.unchecked(np.hstack([points, points, nudged])), 3)
    # A random model moves by itself, and a nudge may leave the model's domain or swamp a tiny share.
    gaps = np.nan_to_num(np.abs(moved - first), posinf=0)
    runs.rounding = np.quantile(gaps, 0.25, axis=1) * (first == again).all(axis=1)
