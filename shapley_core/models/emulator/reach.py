"""How much worse an emulator should do away from its runs."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from ...arrays import Array
from .fit import Emulator

_MOST_RUNS, _MOST_DRAWS, _LEAST_NUGGET = 768, 1024, 1e-10


def error_growth(emulator: Emulator, points: Array, weights: Array, draws: Array) -> Array:
    """For each output, the process's variance at ``draws`` over its variance at runs left out. At least 1."""
    growth, weights = [], weights[:_MOST_RUNS]
    for part in emulator.parts:
        runs, nugget = part.scales(points[:, :_MOST_RUNS]), max(part.kernel.nugget, _LEAST_NUGGET)
        identity = np.eye(runs.shape[1])
        lower = cholesky(part.kernel(runs, runs) + nugget * identity, lower=True)
        left_out = 1 / (solve_triangular(lower, identity, lower=True) ** 2).sum(axis=0)
        known = solve_triangular(lower, part.kernel(runs, part.scales(draws[:, :_MOST_DRAWS])), lower=True)
        unknown = np.maximum(1 - (known**2).sum(axis=0), 0) + nugget
        growth.append(max(unknown.mean() / np.average(left_out, weights=weights), 1))
    return np.asarray(np.array(growth)[emulator.owners])
