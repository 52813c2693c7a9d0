"""Recognise an output that is constant because perfectly dependent inputs cancel in it."""

import numpy as np

from ..arrays import Model
from ..errors import InputError
from ..estimates import Estimate, Outcome
from ..inputs.correlation import SINGULAR
from ..inputs.elliptical import GaussianCopula, StudentCopula
from ..inputs.joint import Inputs, blocks_of
from ..models.formulas import Formula
from ..models.runs import CONSTANT_OUTPUT, ConstantOutputError

# Tabulated quantiles are good to about 1e-9 of an input's spread. This is ten times that.
_INPUT_ERROR = 1e-8
_POINTS = 64


def refuse_if_cancelled(model: Model, inputs: Inputs, outcome: Outcome) -> None:
    """Refuse an output that varies less than the error in its inputs alone would make it.

    Only a formula is probed, since its runs are free.
    """
    tied = [
        position
        for block in blocks_of(inputs)
        if isinstance(block.copula, GaussianCopula | StudentCopula)
        and np.linalg.eigvalsh(block.copula.matrix(len(block.positions)))[0] < SINGULAR
        for position in block.positions
    ]
    if not isinstance(outcome, Estimate | ConstantOutputError):
        return
    variance = outcome.variance if isinstance(outcome, Estimate) else 0
    if not tied or not isinstance(model, Formula) or len(model.chosen) > 1:
        return
    points = inputs.sample(_POINTS).to_numpy()
    nudged = points.copy()
    spread = np.subtract(*np.quantile(points[:, tied], [0.9, 0.1], axis=0))
    nudged[:, tied] += _INPUT_ERROR * spread * np.random.default_rng(0).standard_normal((_POINTS, len(tied)))
    if np.sqrt(variance) < np.median(np.abs(model(nudged) - model(points))):
        raise InputError(f"{CONSTANT_OUTPUT} Its perfectly dependent inputs cancel.")
