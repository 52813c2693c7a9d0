"""Fresh runs between the nodes, which see a narrow feature that every grid steps over."""

from collections.abc import Callable

import numpy as np

from ...arrays import Array
from ...inputs.joint import Inputs, points_from_noise
from ...models.runs import Runs
from ..designs import Design, fresh_run_count

_POINTS_AT_ONCE, _VALUES_AT_ONCE = 4096, 2**16


def unseen_variance(
    runs: Runs, inputs: Inputs, interpolated: Callable[[Array], Array], surrounds: Callable[[Array], Array]
) -> Array:
    """For each output, the variance of the runs that lie far from what the nodes round them suggest."""
    size = fresh_run_count(runs)
    if not size:
        return np.zeros(runs.count)
    noise = Design(len(inputs), 1, np.random.default_rng(0)).draw(size)[:, 0]
    noise = noise.compress(surrounds(noise), axis=1)
    step = min(_POINTS_AT_ONCE, _VALUES_AT_ONCE // runs.count)
    expected = np.hstack([interpolated(noise[:, at : at + step]) for at in range(0, noise.shape[1], step)])
    outputs, mean = runs(points_from_noise(inputs, noise)), expected.mean(axis=1, keepdims=True)
    misses = np.abs(outputs - expected)
    # Interpolation errs a little everywhere, and overshoots in a steep tail. Neither hides any variance.
    is_unusual = misses > 6 * np.quantile(misses[:, :1024], 0.9, axis=1, keepdims=True)
    is_further_out = np.abs(outputs - mean) > 1.5 * np.abs(expected - mean)
    return np.asarray((misses**2 * (is_unusual & is_further_out)).mean(axis=1))
