"""What is left of the inputs and of Y once some inputs are known to have given values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtri
from scipy.stats import qmc

from ...arrays import Array, Model
from ...errors import InputError
from ...inputs.joint import Inputs, blocks_of, marginals_of, points_from_noise
from ...inputs.marginals import Discrete
from ...notation import listing, pretty, signed

DRAWS = 4096
_SCORES = np.linspace(-6, 6, 1201)
_BINS = 100
# The share of a sample's variance from which its largest draw decides it.
_HEAVY = 0.1


@dataclass(frozen=True)
class Knowing:
    """Draws of the inputs, (d, n), and of Y, before and after ``known`` is learnt."""

    known: Mapping[int, float]
    before: Array
    after: Array
    y_before: Array
    y_after: Array

    @property
    def left(self) -> float:
        """Var(Y | these values) / Var Y. It can exceed 1: only its mean over the values cannot."""
        return float(self.y_after.var() / self.y_before.var())

    @property
    def is_doubtful(self) -> bool:
        squares = (self.y_before - self.y_before.mean()) ** 2
        return bool(squares.max() > _HEAVY * squares.sum())

    def span(self) -> tuple[float, float]:
        """It holds the bulk of Y, whatever is known."""
        least, lower, upper, most = np.quantile(self.y_before, [0.001, 0.25, 0.75, 0.999])
        fence = 4 * (upper - lower) or np.inf
        low, high = max(least, lower - fence), min(most, upper + fence)
        margin = 0.1 * (high - low or abs(low) or 1)
        return float(low - margin), float(high + margin)


def density(y: Array, span: tuple[float, float]) -> tuple[Array, Array]:
    """An outline that starts and ends on 0 at the extreme draws, so that none lies beyond a bound of Y."""
    low, high = np.clip([y.min(), y.max()], *span)
    # A single value has no density. It is drawn as a spike of the narrowest width.
    width = max(high - low, 1e-6 * (span[1] - span[0]))
    counts, edges = np.histogram(y - low, _BINS, (0, width))
    step = width / _BINS
    smoothing = max(0.22 * np.ptp(np.quantile(y, [0.25, 0.75])) / step, 0.5)
    smoothing = min(smoothing, 3 * (span[1] - span[0]) / width, _BINS / 10)
    heights = gaussian_filter1d(counts / (len(y) * step), smoothing, mode="reflect")
    places = np.concatenate([[0, 0], edges[1:-2] + step / 2, [width, width]])
    return low + places, np.concatenate([[0], heights, [0]])


@lru_cache(maxsize=16)
def _noise(inputs: int) -> Array:
    """The same for every value, so that the points glide as one moves."""
    return np.asarray(ndtri(qmc.Sobol(inputs, rng=0).random(DRAWS)).T)


def usual_values(inputs: Inputs, position: int) -> tuple[float, float, float]:
    """The ends of the middle 98% of an input, and a value one normal score above its median."""
    law = marginals_of(inputs)[position]
    low, high, raised = law.values(np.array([-2.33, 2.33, 1.0]))
    if low == high and isinstance(law, Discrete):
        low, high = law.atoms[[0, -1]]
    digits = 1 - int(np.floor(np.log10(high - low or 1)))
    return float(low), float(high), round(float(raised), digits)


def _score_of(inputs: Inputs, position: int, value: float) -> float:
    """Of the nearest value that the input can take."""
    law = marginals_of(inputs)[position]
    if isinstance(law, Discrete):
        return float(law.scores[np.abs(law.atoms - value).argmin()])
    return float(np.interp(value, law.values(_SCORES), _SCORES))


def nearest_value(inputs: Inputs, position: int, value: float) -> float:
    """``value`` itself, unless the input cannot take it, or all but never does."""
    law = marginals_of(inputs)[position]
    if isinstance(law, Discrete):
        return float(law.atoms[np.abs(law.atoms - value).argmin()])
    low, high = law.values(_SCORES[[0, -1]])
    taken = float(np.clip(value, low, high))
    return value if abs(taken - value) <= 1e-4 * (high - low) else taken


def knowing(model: Model, inputs: Inputs, known: Mapping[int, float]) -> Knowing:
    """``known`` has values by position. The other inputs are drawn from their law given those."""
    noise, rng = _noise(len(inputs)), np.random.default_rng(0)
    before = points_from_noise(inputs, noise)
    after = before.copy()
    for block in blocks_of(inputs):
        rows = list(block.positions)
        if frozen := tuple(member for member, position in enumerate(rows) if position in known):
            scores = np.zeros((len(rows), DRAWS))
            for member in frozen:
                scores[member] = _score_of(inputs, rows[member], known[rows[member]])
            order = np.argsort([position not in known for position in rows], kind="stable")
            redraw = block.redrawing(scores[:, None], noise[rows, None], rng)
            after[rows] = redraw(order[None], [len(frozen)])[:, 0, 0]
    with np.errstate(all="ignore"):
        y_before, y_after = (np.ravel(model(points.T)).astype(float) for points in (before, after))
        if not (np.isfinite(y_after.var()) and 0 < y_before.var() < np.inf):
            raise InputError("Y has no finite spread at these values. Move them nearer to their usual ones.")
    return Knowing({at: float(after[at, 0]) for at in known}, before, after, y_before, y_after)


def summary(found: Knowing, names: tuple[str, ...], explained: float, ignored: set[str]) -> str:
    """``explained`` is val(u) as a share of Var Y."""
    if not found.known:
        return "With nothing known, Y has all its variance. Choose an input to know."
    known = [names[at] for at in found.known]
    text = (
        f"Knowing {listing(known)} here leaves {signed(found.left)} of the variance. Averaged over all "
        f"values it removes {signed(explained)}: that share is called val({', '.join(map(pretty, known))})."
    )
    if ignored.issuperset(known) and explained > 0.005:
        text += f" The model never reads {listing(known)}, which tells only where the other inputs are."
    return text
