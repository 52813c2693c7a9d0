"""The chain's shares when its law has to be fitted to the first n rows of a sample."""

from functools import lru_cache
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from scipy import stats

from ...analysis import analyze
from ...arrays import Progress
from ...inputs.elliptical import GaussianCopula
from ...inputs.joint import Inputs, with_fit
from ...results.indices import Indices
from .gains import chain_correlation

MOST_ROWS, RHO = 1000, 0.5
_FORMULA = "x1 + 0.3*x2 + 0.85*x3"
_LAW = Inputs(dict.fromkeys(("x1", "x2", "x3"), stats.norm()), GaussianCopula(chain_correlation(RHO)))


def truth() -> Indices:
    return analyze(_FORMULA, _LAW)


@lru_cache(maxsize=64)
def _fitted(rows: int, seed: int) -> Inputs:
    """More rows add to those before, as they would in a campaign of measurements."""
    frame = _LAW.sample(MOST_ROWS, np.random.default_rng(seed)).head(rows)
    return Inputs.fit(frame, laws=dict.fromkeys(_LAW.names, "normal"), copula={_LAW.names: "gaussian"})


def as_if_known(rows: int, seed: int) -> Indices:
    return analyze(_FORMULA, with_fit(_fitted(rows, seed), None))


@cached(LRUCache(512), key=lambda rows, seed, progress: (rows, seed), lock=Lock())
def from_rows(rows: int, seed: int, progress: Progress) -> Indices:
    return analyze(_FORMULA, _fitted(rows, seed), progress=progress)
