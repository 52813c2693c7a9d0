"""Y = 2x₁ + x₂ on correlated normals, with each input re-expressed by itself and the model rewritten."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats
from scipy.special import ndtri, ndtri_exp

from ...analysis import analyze
from ...arrays import Array
from ...gaussian import linear_gaussian
from ...inputs.clouds import Cloud, cloud_of
from ...inputs.elliptical import GaussianCopula
from ...inputs.joint import Inputs
from ...inputs.marginals import Continuous
from ...results.indices import Indices
from ..shared.joint_laws import EXPONENTIAL, NORMAL, PAIR_BUDGET, UNIFORM, pair_correlation

BETA = (2.0, 1.0)
_TINY = 1e-16


@dataclass(frozen=True)
class Change:
    """w = g(x) for a standard normal x: the law of w, the way back to x, and −1 if g is decreasing."""

    law: Continuous
    inverse: Callable[[Array], Array]
    direction: int = 1


CHANGES = {
    "none": Change(NORMAL, lambda w: w),
    "units": Change(Continuous(stats.norm(0, 1000)), lambda w: w / 1000),
    "exp": Change(Continuous(stats.lognorm(1)), np.log),
    "rank": Change(UNIFORM, lambda w: ndtri(np.clip(w, _TINY, 1 - _TINY))),
    "surprise": Change(EXPONENTIAL, lambda w: ndtri_exp(-np.maximum(w, _TINY)), direction=-1),
}


def changed_inputs(changes: tuple[str, str], rho: float) -> Inputs:
    first, second = (CHANGES[change] for change in changes)
    copula = GaussianCopula(rho * first.direction * second.direction)
    return Inputs({"w₁": first.law, "w₂": second.law}, copula)


def original_indices(rho: float) -> Indices:
    return linear_gaussian(BETA, pair_correlation(rho))


def changed_indices(changes: tuple[str, str], rho: float) -> Indices:
    """Integrated from the new laws and the rewritten model alone, with no use of the original answer."""

    def rewritten(w: Array) -> Array:
        x = [CHANGES[change].inverse(column) for change, column in zip(changes, w.T, strict=True)]
        return np.asarray(np.dot(BETA, x))

    return analyze(rewritten, changed_inputs(changes, rho), method="quadrature", budget=PAIR_BUDGET)


def unrewritten_indices(changes: tuple[str, str], rho: float) -> Indices:
    """The old model on the new inputs, which is another output."""
    return analyze(lambda w: w @ BETA, changed_inputs(changes, rho), method="quadrature", budget=PAIR_BUDGET)


def changed_cloud(changes: tuple[str, str], rho: float) -> Cloud:
    """The view stops short of the lognormal's long tail, which would squeeze the rest against an axis."""
    cloud = cloud_of(changed_inputs(changes, rho), (0, 1))
    across, up = (
        [-0.3, 8.0] if change == "exp" else span
        for change, span in zip(changes, (cloud.x_range, cloud.y_range), strict=True)
    )
    return replace(cloud, x_range=across, y_range=up)
