"""The marginals of a SALib problem, whose ``bounds`` mean something else for each of its ``dists``."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import stats

from ..arrays import floats
from ..errors import InputError


def _triangular(*bounds: float) -> Any:
    low, high, peak = (0, *bounds)[-3:]
    return stats.triang(peak, low, high - low)


def _truncated(low: float, high: float, mean: float, sd: float) -> Any:
    return stats.truncnorm((low - mean) / sd, (high - mean) / sd, mean, sd)


# For each of SALib's names: what its bounds are, how many there may be, and the law.
_DISTS: dict[str, tuple[str, tuple[int, ...], Callable[..., Any]]] = {
    "unif": ("low, high", (2,), lambda low, high: stats.uniform(low, high - low)),
    "logunif": ("low, high", (2,), stats.loguniform),
    "norm": ("mean, sd", (2,), stats.norm),
    "lognorm": ("log-mean, log-sd", (2,), lambda mean, sd: stats.lognorm(sd, scale=np.exp(mean))),
    "truncnorm": ("low, high, mean, sd", (4,), _truncated),
    "triang": ("low, high, the peak's place from 0 to 1", (2, 3), _triangular),
    "weibull": (
        "shape, scale, location",
        (2, 3),
        lambda shape, scale, at=0: stats.weibull_min(shape, at, scale),
    ),
}


def salib_marginals(problem: Mapping[str, Any]) -> dict[str, Any]:
    try:
        names, bounds = [str(name) for name in problem["names"]], list(problem["bounds"])
        dists = ["unif"] * len(names) if problem.get("dists") is None else list(problem["dists"])
    except (KeyError, TypeError, IndexError):
        raise InputError('A SALib problem is a dictionary with the lists "names" and "bounds".') from None
    if not len(set(names)) == len(names) == len(bounds) == len(dists) == problem.get("num_vars", len(names)):
        raise InputError("The problem needs num_vars different names, each with its bounds and any dist.")
    return {
        name: _law(name, str(dist), given) for name, dist, given in zip(names, dists, bounds, strict=True)
    }


def _law(name: str, dist: str, bounds: Any) -> Any:
    if dist not in _DISTS:
        raise InputError(f"Input {name!r} has the dist {dist!r}. Choose from {', '.join(_DISTS)}.")
    meaning, counts, make = _DISTS[dist]
    try:
        with np.errstate(all="ignore"):
            if len(bounds) in counts and np.isfinite((law := make(*floats(bounds))).median()):
                return law
    except (TypeError, ValueError):
        pass
    raise InputError(f"Input {name!r} cannot have the bounds {bounds!r}. For {dist!r} they are: {meaning}.")
