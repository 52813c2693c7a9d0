"""How each route's error falls as it is given more model runs."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, Progress
from ..errors import InputError
from ..results.indices import Indices
from ..routes.choice import ROUTES
from .answers import answer
from .study import Study

_BUDGETS = tuple(4**power for power in range(5, 9))
_REFERENCE_FACTOR = 8
_SEEDS = 3


@dataclass(frozen=True)
class Convergence:
    """For each route, its runs and the RMSE of its Shapley effects against ``reference``."""

    reference: Indices
    curves: dict[str, tuple[Array, Array]]


def convergence(study: Study, progress: Progress) -> Convergence:
    """The reference is exact where a closed form exists, and otherwise a run with a far larger budget."""
    longest = replace(study, budget=_REFERENCE_FACTOR * _BUDGETS[-1], seed=study.seed + _SEEDS)
    reference = answer(longest, lambda done: progress(0.3 * done))
    curves = {}
    methods = [name for name, route in ROUTES.items() if route.is_quick]
    for step, method in enumerate(methods):
        points = []
        for budget in _BUDGETS:
            progress(0.3 + 0.7 * (step + budget / _BUDGETS[-1] / 2) / len(methods))
            trial, seeds = replace(study, budget=budget), range(_SEEDS if ROUTES[method].is_random else 1)
            try:
                results = [replace(trial, seed=study.seed + seed).run(method=method) for seed in seeds]
            except InputError:
                continue  # This route does not apply, or needs more runs.
            errors = np.array([result.shapley - reference.shapley for result in results])
            points.append((results[0].evaluations, np.sqrt(np.mean(errors**2))))
        if points:
            runs, rmse = np.array(points).T
            curves[method] = runs, rmse
    return Convergence(reference, curves)
