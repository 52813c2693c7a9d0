"""A rough and fast emulator. It need only show how an answer moves with the law, and costs no runs."""

import numpy as np

from ..arrays import Array, Progress
from ..surrogates.emulator.emulator import Emulator

_RUNS = 200


class StandIn:
    """From some runs, (d, n) and (k, n). With a ``threshold``, it says whether the outputs exceed it."""

    def __init__(
        self, points: Array, outputs: Array, progress: Progress, threshold: float | None = None
    ) -> None:
        kept = np.flatnonzero(np.isfinite(outputs).all(axis=0))
        kept = kept[np.unique(points[:, kept], axis=1, return_index=True)[1]]
        kept = np.random.default_rng(0).permutation(kept)[:_RUNS]
        self._emulator = Emulator.fit(
            points[:, kept], outputs[:, kept], np.ones(len(kept)), lambda: progress(0)
        )
        self._threshold = threshold

    def __call__(self, x: Array) -> Array:
        outputs = self._emulator(x.T).T
        return outputs if self._threshold is None else outputs > self._threshold
