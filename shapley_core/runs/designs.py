"""`design`: the runs to make."""

import numpy as np
import pandas as pd

from ..arrays import Array, Seed
from ..errors import InputError
from ..files.keys import RUN
from ..inputs.far import far_noise
from ..inputs.joint import Inputs, points_from_noise
from ..inputs.seeds import generator
from ..routes.designs import Design, fitting_width, power_of_two_within
from .rows import Rows, distinct, law_of

MAX_RUNS = 16_384
_MOST_CANDIDATES = 50_000


def design(inputs: Inputs | pd.DataFrame, runs: int, *, rng: Seed = 0) -> pd.DataFrame:
    """The points at which to run a costly model, for `analyze_runs`.

    They are spread a little wider than the inputs' law and meet its rare values often, so they are no sample
    of it.

    Parameters
    ----------
    inputs : Inputs or DataFrame
        The inputs' joint law, or rows drawn from it. Of a DataFrame, only its own rows are chosen.
    runs : int
        How many. With the same seed, a larger design begins with the smaller one.
    rng : int or Generator
        The same seed gives the same design.

    Returns
    -------
    DataFrame
        One column an input, indexed by ``run`` from 0.

    Examples
    --------
    >>> inputs = Inputs({"a": stats.norm(), "b": stats.expon()}, ClaytonCopula(2))
    >>> design(inputs, 300).head(100).equals(design(inputs, 100))
    True
    """
    law, random = law_of(inputs), generator(rng)
    if isinstance(runs, bool) or not isinstance(runs, int | np.integer) or not 1 <= runs <= MAX_RUNS:
        raise InputError(f"The number of runs must be a whole number from 1 to {MAX_RUNS:,}, not {runs!r}.")
    if isinstance(law, Rows):
        chosen = law.frame.iloc[spread_rows(law, int(runs), random)]
    else:
        noise = Design(len(law), 1, random).draw(power_of_two_within(2 * int(runs) - 1))[:, 0]
        # Blocks of one size, so that a run is rounded alike in a design of any length.
        padded, width = np.pad(noise, [(0, 0), (0, -noise.shape[1] % 256)]), fitting_width(len(law))
        pieces = np.hsplit(padded, padded.shape[1] // 256)
        blocks = [points_from_noise(law, far_noise(law, piece, width)) for piece in pieces]
        chosen = pd.DataFrame(np.hstack(blocks)[:, :runs].T, columns=law.names)
    return chosen.set_axis(pd.RangeIndex(runs, name=RUN))


def spread_rows(rows: Rows, count: int, random: np.random.Generator) -> Array:
    """Each next row is drawn by its squared distance from those before, as in k-means++."""
    candidates = distinct(rows.points)[0][:_MOST_CANDIDATES]
    if count > len(candidates):
        raise InputError(
            f"There are only {len(candidates):,} different rows. Ask for no more runs than that."
        )
    points = rows.coordinates(rows.points[:, candidates])
    is_number = np.array([level is None for _, level in rows.coordinate_names])
    points /= np.where(is_number & (np.ptp(points, axis=1) > 0), points.std(axis=1), 1)[:, None]
    chosen, gaps = [], np.full(len(candidates), 1e100)
    for _ in range(count):
        chosen.append(random.choice(len(gaps), p=gaps / gaps.sum()))
        gaps = np.minimum(gaps, ((points - points[:, chosen[-1:]]) ** 2).sum(axis=0) + 1e-200)
        gaps[chosen[-1]] = 0
    return np.asarray(candidates[chosen])
