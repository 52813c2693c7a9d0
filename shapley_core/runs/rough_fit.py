"""Results that are paired with the wrong points follow them far worse. A quadratic is enough to see that."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

_RUNS_A_TERM = 3
_FAR_BETTER = 3
# An output's share that rounding in a file could leave.
_ROUNDING = 1e-6


def fits_far_better(other: pd.DataFrame, chosen: pd.DataFrame, inputs: Sequence[str]) -> bool:
    """Each table has the inputs and the outputs of every run."""
    return bool((_FAR_BETTER * _unexplained(other, inputs) < _unexplained(chosen, inputs)).mean() >= 0.5)


def _unexplained(runs: pd.DataFrame, inputs: Sequence[str]) -> pd.Series:
    """For each output, the share of its variance."""
    runs = runs.apply(pd.to_numeric, errors="coerce").astype(float)
    runs = runs[np.isfinite(runs).all(axis="columns")]
    runs = ((runs - runs.mean()) / runs.std()).fillna(0)
    outputs, lines = runs.drop(columns=list(inputs)), runs[list(inputs)].to_numpy().T
    terms = [np.ones(len(runs)), *lines]
    if _RUNS_A_TERM * len(terms) > len(runs):
        return pd.Series(np.nan, outputs.columns)
    if _RUNS_A_TERM * len(terms) * (len(terms) + 1) / 2 <= len(runs) and len(lines) <= 20:
        terms += [first * second for first, second in combinations_with_replacement(lines, 2)]
    design = np.array(terms).T
    residuals = outputs - design @ np.linalg.lstsq(design, outputs.to_numpy())[0]
    return (residuals**2).mean() + _ROUNDING
