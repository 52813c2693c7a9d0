"""From finished runs to their emulator. Copies are dropped, and repeats tell the noise."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Array, Progress
from ..errors import InputError
from ..inputs.joint import Inputs, marginals_of
from ..inputs.marginals import Discrete
from ..surrogates.emulator.emulator import Emulator, least_runs
from . import failures
from .emulated import EmulatedRuns, draws_of, require_variation, weights_under
from .levels import Levels, require_enough_levels
from .matching import Finished
from .rows import Rows, distinct, fixed_order

# Failures are compared with the predictions of this many outputs.
_PREDICTED = 4


def emulate(finished: Finished, law: Inputs | Rows, progress: Progress) -> EmulatedRuns:
    """Fit the outputs that vary."""
    moving, draws = require_variation(finished.outputs), draws_of(law)
    points, outputs, failed = finished.points, finished.outputs[moving], finished.failed
    names: list[tuple[str, str | None]] = [(name, None) for name in law.names]
    if isinstance(law, Rows):
        points, failed, names = law.coordinates(points), law.coordinates(failed), law.coordinate_names
    codes, least = [failures.codes(row) for row in outputs], least_runs(len(law))
    is_finite = isinstance(law, Inputs) and all(isinstance(one, Discrete) for one in marginals_of(law))
    points, outputs = _without_copies(points, outputs, least if is_finite else 0)
    if points.shape[1] < least:
        raise InputError(
            f"{points.shape[1]:,} different runs have a result, and {len(law)} inputs need at least {least}. "
            + " ".join([*finished.notes, "Make more runs."])
        )
    require_enough_levels(points, law, draws)
    centres, scales = outputs.min(axis=1), np.ptp(outputs, axis=1)
    outputs = (outputs - centres[:, None]) / scales[:, None]
    emulator = Emulator.fit(points, outputs, weights_under(points, draws, law), partial(progress, 0.3))
    emulator = _with_repeats(emulator, is_finite)
    failed = failed[:, distinct(failed)[0]] if failed.size else failed
    clusters = _failure_clusters(emulator, failed, names, centres, scales)
    return EmulatedRuns(
        emulator=emulator,
        levels=Levels.of(emulator, draws),
        coordinates=names,
        moving=moving,
        centres=centres,
        scales=scales,
        runs=finished.points.shape[1],
        failed=failed if clusters else failed[:, :0],
        notes=finished.notes,
        warnings=[[*own, *clusters] for own in codes],
    )


def _without_copies(points: Array, outputs: Array, least: int) -> tuple[Array, Array]:
    """A run that is listed twice is no more evidence. But equal results may also come by chance.

    They do if the model is random and has few values, or if the law has fewer points than ``least``.
    """
    runs = np.vstack([points, outputs])
    firsts, sets = distinct(runs)
    counts, sites = np.bincount(sets), len(distinct(points)[0])
    if sites < len(firsts) and len(distinct(outputs)[0]) < 0.8 * len(firsts):
        firsts = np.repeat(firsts, counts // np.gcd.reduce(counts))
    if len(firsts) < least:
        firsts = np.arange(len(sets))
    kept = firsts[fixed_order(runs[:, firsts])]
    return points[:, kept], outputs[:, kept]


def _with_repeats(emulator: Emulator, is_finite: bool) -> Emulator:
    sites, outputs = distinct(emulator.points)[1], emulator.outputs
    counts = np.bincount(sites)
    repeats = len(sites) - len(counts)
    if not repeats:
        return replace(emulator, noise_error=np.full(len(outputs), np.inf))
    means = np.array([np.bincount(sites, row) / counts for row in outputs])
    is_repeated = counts[sites] > 1
    weights = emulator.weights[is_repeated] / emulator.weights[is_repeated].sum()
    squares = ((outputs - means[:, sites]) ** 2 * counts[sites] / np.maximum(counts[sites] - 1, 1))[
        :, is_repeated
    ]
    noise = squares @ weights
    error = np.maximum(
        noise * np.sqrt(2 / repeats), np.linalg.norm((squares - noise[:, None]) * weights, axis=1)
    )
    emulator = replace(emulator, noise=noise, noise_error=error)
    if is_finite:  # The law itself comes back to the same points.
        return emulator
    # A run that is predicted from its own repeats would flatter the fit.
    return replace(emulator, sites=sites, misses=emulator.misses + emulator.misses_without([sites])[0])


def _failure_clusters(
    emulator: Emulator, failed: Array, names: list[tuple[str, str | None]], centres: Array, scales: Array
) -> list[str]:
    """Runs may fail in a region of the inputs, or where the result would have been too high or too low."""
    if not failed.size:
        return []
    chosen = np.unique(np.linspace(0, len(centres) - 1, _PREDICTED).astype(int))
    done, lost = (
        np.vstack([points, (centres + scales * emulator(points).T).T[chosen]])
        for points in (emulator.points, failed)
    )
    return failures.clustered(done, lost, [*names, *[("the predicted result", None)] * len(chosen)])
