"""Quadrature on one grid over all the inputs, for up to three of them, or for a few more discrete ones."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Array
from ...inputs.joint import Inputs, blocks_of, marginals_of, points_from_noise
from ...inputs.marginals import Discrete
from ...models.runs import NotFiniteError, Runs
from ..designs import fresh_run_count
from .between import unseen_variance
from .grids import (
    MAX_VALUES,
    RIM,
    SHIFTS,
    Grid,
    atom_count,
    continuous_count,
    grid_for,
    line,
    nodes_in_ball,
    nodes_of,
    rough_node_count,
)
from .integrals import Integrals

MAX_INPUTS = 3
_MOST_SUMMED = 2**24
# The ball grows until its rim holds no more than this share of the variance.
_RADII, _EMPTY_RIM = (5.2, 5.7, 7.0, 9.0, 12.0, 15.5), 1.5e-3
_PILOT_STEP = RIM  # So that the rim always holds nodes.
_COARSEST_STEP = 0.6
_FINEST_STEP = {1: 0.002, 2: 0.09, 3: 0.1}
# Roughness is the error along single lines, much of which cancels over a whole grid. On the rough cases
# tried, the shares' error was under 0.025 of it, so this leaves a tenfold margin.
_ROUGHNESS_WEIGHT = 1 / 4
_PROBE_LINES = 6
_PROBE_PHASES = 3


@dataclass(frozen=True)
class Plan:
    """``roughness`` is the rule's relative error along single lines, which is tiny for a smooth model."""

    radius: float
    step: float
    roughness: float
    #: The count of all runs at which the grids must be finished.
    last_run: int


def applies(inputs: Inputs, outputs: int) -> bool:
    has_room = _box_values(inputs, outputs, _RADII[0], _COARSEST_STEP) <= 2 * MAX_VALUES
    # A system of a dozen parts that work or fail still has few cases.
    is_small_sum = (
        not continuous_count(marginals_of(inputs))
        and atom_count(marginals_of(inputs)) << len(inputs) <= _MOST_SUMMED
    )
    return (len(inputs) <= MAX_INPUTS or is_small_sum) and has_room


def _box_values(inputs: Inputs, outputs: int, radius: float, step: float) -> float:
    laws = marginals_of(inputs)
    return float(atom_count(laws) * (2 * radius / step) ** continuous_count(laws) * (len(inputs) + outputs))


def least_budget(inputs: Inputs) -> int:
    if not continuous_count(marginals_of(inputs)):
        return atom_count(marginals_of(inputs))
    return int(1.5 * _node_count(inputs, _RADII[0], _COARSEST_STEP)) + 600


def plan(runs: Runs, inputs: Inputs, allowed: int) -> Plan:
    """Spend a few of the ``allowed`` runs on how far out the variance lies and on how smooth the model is."""
    dimension = continuous_count(marginals_of(inputs))
    if not dimension:
        return Plan(_RADII[0], 1.0, 0.0, runs.budget)
    last_run = runs.used + allowed - fresh_run_count(runs)
    radius = _pilot_radius(runs, inputs, last_run)
    # Some runs are kept for the probe. If it takes more, the step is stretched afterwards.
    affordable = (_node_count(inputs, radius, 1.0) / (0.95 * (last_run - runs.used) - 100)) ** (1 / dimension)
    roomy = (_box_values(inputs, runs.count, radius, 1.0) / MAX_VALUES) ** (1 / dimension)
    step = max(affordable, roomy, _FINEST_STEP[dimension])
    roughness = _probe_roughness(runs, inputs, radius, step, last_run - runs.used)
    return Plan(radius, step, roughness, last_run)


@dataclass(frozen=True)
class _Sums:
    """What one grid finds, for each output. ``explained`` has val(u) for the subsets that it reaches."""

    mean: Array
    variance: Array
    rim_share: Array
    explained: dict[int, Array]
    #: At the nodes, less their mean.
    outputs: Array


def integrate(runs: Runs, inputs: Inputs, plan: Plan) -> Integrals:
    laws, step = marginals_of(inputs), plan.step
    is_finite_sum = not continuous_count(laws)
    while not is_finite_sum and _exact_node_count(inputs, plan.radius, step) > plan.last_run - runs.used:
        step *= 1.01
    balls = [grid_for(laws, plan.radius, step, shift) for shift in SHIFTS[: 1 if is_finite_sum else 2]]
    rules = []
    for ball in balls:
        drawn: list[Array] = []
        rules.append([_run_grid(runs, inputs, ball, turn, drawn) for turn in range(_rotations(inputs))])
    grids = [grid for rule in rules for grid in rule]
    means, variances, rims = np.array([[g.mean, g.variance, g.rim_share] for g in grids]).swapaxes(0, 1)
    parts = np.array([_explained(rule, len(inputs)) for rule in rules])
    disagreement = np.abs(_ratio(*parts[0]) - _ratio(*parts[-1])).max(axis=1)
    unseen = np.zeros(runs.count)
    if not is_finite_sum:
        boxes = balls[0].on_box(grids[0].outputs + grids[0].mean[:, None])
        unseen = unseen_variance(runs, inputs, partial(balls[0].interpolated, boxes), balls[0].surrounds)
    return Integrals(
        values=_ratio(*parts.sum(axis=0)),
        order=list(range(len(inputs))),
        mean=means.mean(axis=0),
        variance=variances.mean(axis=0),
        grid_error=disagreement / 2 + _ROUGHNESS_WEIGHT * plan.roughness,
        rim_share=rims.max(axis=0),
        unseen=unseen,
        radius=plan.radius,
        is_finite_sum=is_finite_sum,
    )


def _run_grid(runs: Runs, inputs: Inputs, grid: Grid, rotation: int, drawn: list[Array]) -> _Sums:
    points, (_, *reached, everyone) = nodes_of(blocks_of(inputs), grid, rotation, drawn)
    outputs = runs(points)
    mean = outputs @ grid.weights
    outputs -= mean[:, None]
    squares = outputs**2
    variance, rim = squares @ grid.weights, squares @ grid.rim_weights
    explained = {
        subset: np.vecdot(means, means)
        for subset, means in zip(reached, grid.conditional_means(outputs, reached), strict=True)
    }
    return _Sums(mean, variance, _ratio(rim, variance), explained | {everyone: variance}, outputs)


def _explained(rule: list[_Sums], count: int) -> Array:
    """val(u) and Var Y, (2, outputs, 2**d), each summed over the grids that reach u."""
    parts = np.zeros((2, len(rule[0].mean), 1 << count))
    for grid in rule:
        for mask, explained in grid.explained.items():
            parts[..., mask] += explained, grid.variance
    return parts


def _ratio(explained: Array, variance: Array) -> Array:
    return np.asarray(explained / np.where(variance > 0, variance, 1))


def _rotations(inputs: Inputs) -> int:
    return max(len(block.positions) for block in blocks_of(inputs))


def _node_count(inputs: Inputs, radius: float, step: float) -> float:
    """Roughly the runs of a whole rule."""
    return len(SHIFTS) * _rotations(inputs) * rough_node_count(marginals_of(inputs), radius, step)


def _exact_node_count(inputs: Inputs, radius: float, step: float) -> int:
    laws = marginals_of(inputs)
    nodes = sum(nodes_in_ball(continuous_count(laws), radius, step, shift) for shift in SHIFTS)
    return nodes * _rotations(inputs) * atom_count(laws)


def _pilot_radius(runs: Runs, inputs: Inputs, last_run: int) -> float:
    chosen, laws = _RADII[0], marginals_of(inputs)
    for radius in _RADII:
        left = last_run - runs.used
        if (
            rough_node_count(laws, radius, _PILOT_STEP) > left / 8
            or _node_count(inputs, radius, 1.0) > 0.7 * left
        ):
            break
        if radius > _RADII[0] and _box_values(inputs, runs.count, radius, 1.0) > MAX_VALUES:
            break
        try:
            grid = _run_grid(runs, inputs, grid_for(laws, radius, _PILOT_STEP, 0.25), 0, [])
        except NotFiniteError:
            if radius == _RADII[0]:
                raise
            break  # Overflow this far out is a heavy tail, which the rim of the last ball will show.
        chosen = radius
        if grid.rim_share.max() < _EMPTY_RIM:
            break
    return chosen


def _probe_roughness(runs: Runs, inputs: Inputs, radius: float, step: float, left: int) -> float:
    """How much the variance along a few lines changes as the nodes slide by a fraction of a step."""
    axes = [at for at, law in enumerate(marginals_of(inputs)) if not isinstance(law, Discrete)]
    nodes = np.array(
        [line(radius, step, 0.0) + step * phase / _PROBE_PHASES for phase in range(_PROBE_PHASES)]
    )
    lines = min(_PROBE_LINES, int(0.07 * left / (nodes.size * len(axes))))
    if not lines:
        return 0.0
    # Fixed anchors, so that the route stays deterministic.
    anchors = np.random.default_rng(0).standard_normal((len(inputs), len(axes), lines, 1, 1))
    noise = np.broadcast_to(anchors, (*anchors.shape[:3], *nodes.shape)).copy()
    for slot, axis in enumerate(axes):
        noise[axis, slot] = nodes
    outputs = runs(points_from_noise(inputs, noise.reshape(len(inputs), -1)))
    weights = np.exp(-(nodes**2) / 2)
    weights /= weights.sum(axis=-1, keepdims=True)
    return max(_roughness(output.reshape(noise.shape[1:]), weights) for output in outputs)


def _roughness(outputs: Array, weights: Array) -> float:
    centred = outputs - (outputs * weights).sum(axis=-1).mean()
    centred /= np.abs(centred).max() or 1
    means, squares = (centred * weights).sum(axis=-1), (centred**2 * weights).sum(axis=-1)
    variance = squares.mean()
    if not variance > 0:
        return 0.0
    errors = (squares / variance).var(axis=-1) + means.var(axis=-1) / variance
    return float(np.sqrt(errors.mean(axis=-1).sum()))
