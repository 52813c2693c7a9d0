"""Deterministic integration for up to three varying inputs.

The inputs are written as a function of independent normal noise, one after another. The trapezoid rule in
that noise converges faster than any power for a smooth model, and summing out the last axes gives the
conditional mean given the first ones. One rotation of the order for each dependent input reaches every
subset. Two interleaved grids are averaged, and their disagreement is the error estimate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import gamma, pi, prod

import numpy as np

from ..arrays import Array, Players
from ..estimates import Estimate, ValueTable
from ..games import mask_of
from ..inputs.blocks import Block
from ..inputs.copula import Copula, Order
from ..inputs.joint import Inputs, blocks_of, marginals_of, points_from_noise
from ..inputs.marginals import Discrete, is_constant
from ..models.runs import NotFiniteError, Runs
from . import tails
from .designs import Design, power_of_two_within
from .diagnostics import HEAVY_TAILS
from .grids import RIM, Grid, grid_for, line, nodes_in_ball
from .route import Route

MAX_INPUTS = 3
# Nodes fill a ball in the noise. It grows until its rim holds next to none of the variance.
_RADII = (5.2, 5.7, 7.0, 9.0, 12.0, 15.5)
_PILOT_STEP = RIM  # So that the rim always holds nodes.
_COARSEST_STEP = 0.6
_FINEST_STEP = {1: 0.002, 2: 0.09, 3: 0.1}
# Roughness is the error along single lines, much of which cancels over a whole grid. On the rough cases
# tried, the shares' error was under 0.025 of it, so this leaves a tenfold margin.
_ROUGHNESS_WEIGHT = 1 / 4
# The variance beyond the ball, against that in its rim. For a linear model of three normals it is 0.011,
# a ratio of χ²₅ tails. The rest is room for heavier tails.
_RIM_WEIGHT = 1 / 20
# The most values, of inputs and outputs, on the box round one ball. It bounds the memory at any budget.
_MAX_VALUES = 2**23
_PROBE_LINES = 6
_PROBE_PHASES = 3


@dataclass(frozen=True)
class Plan:
    """``roughness`` is the rule's relative error along single lines, which is tiny for a smooth model."""

    radius: float
    step: float
    roughness: float


def applies(inputs: Inputs, players: Players) -> bool:
    varying = sum(not is_constant(law) for law in marginals_of(inputs))
    has_table = len(inputs) <= 12 and has_room(inputs, 1)
    return varying <= MAX_INPUTS and has_table and not any(b.has_dependent_atoms for b in blocks_of(inputs))


def has_room(inputs: Inputs, outputs: int) -> bool:
    return _box_values(inputs, outputs, _RADII[0], _COARSEST_STEP) <= 2 * _MAX_VALUES


def _box_values(inputs: Inputs, outputs: int, radius: float, step: float) -> float:
    nodes = _atom_count(inputs) * (2 * radius / step) ** len(_continuous(inputs))
    return float(nodes * (len(inputs) + outputs))


def _least_budget(inputs: Inputs, players: Players) -> int:
    if not _continuous(inputs):
        return _atom_count(inputs)
    return int(1.5 * _node_count(inputs, _RADII[0], _COARSEST_STEP)) + 600


def plan(runs: Runs, inputs: Inputs) -> Plan:
    """Spend a few runs on how far out the variance lies and on how smooth the model is."""
    dimension = len(_continuous(inputs))
    if not dimension:
        return Plan(_RADII[0], 1.0, 0.0)
    radius = _pilot_radius(runs, inputs)
    # Some runs are kept for the checks. If they take more, the step is stretched afterwards.
    affordable = (_node_count(inputs, radius, 1.0) / (0.92 * runs.left - 300)) ** (1 / dimension)
    roomy = (_box_values(inputs, runs.count, radius, 1.0) / _MAX_VALUES) ** (1 / dimension)
    step = max(affordable, roomy, _FINEST_STEP[dimension])
    return Plan(radius, step, _probe_roughness(runs, inputs, radius, step))


@dataclass(frozen=True)
class _Sums:
    """What one grid finds, for each output. ``explained`` has val(u) for the subsets that it reaches."""

    mean: Array
    variance: Array
    rim_share: Array
    explained: dict[int, Array]


def integrate(runs: Runs, inputs: Inputs, players: Players, plan: Plan) -> list[Estimate]:
    is_finite_sum = not _continuous(inputs)
    between_nodes = _scattered_outputs(runs, inputs)
    step = plan.step
    while not is_finite_sum and _exact_node_count(inputs, plan.radius, step) > runs.left:
        step *= 1.01
    rules = []
    for shift in (0.0,) if is_finite_sum else (0.0, 0.5):
        drawn: list[Array] = []
        ball = grid_for(inputs, plan.radius, step, shift)
        rules.append([_run_grid(runs, inputs, ball, turn, drawn) for turn in range(_rotations(inputs))])
    estimates = []
    for output, scattered in enumerate(between_nodes):
        grids = [grid for rule in rules for grid in rule]
        means, variances, rims = np.array([[g.mean, g.variance, g.rim_share] for g in grids])[..., output].T
        mean, variance, rim = float(means.mean()), float(variances.mean()), float(rims.max())
        parts = np.array([_explained(rule, len(inputs), output) for rule in rules])
        values = _ratio(*parts.sum(axis=0))
        if is_finite_sum and rim < 1e-9:
            table = ValueTable(values).merged(players)
            estimates.append(Estimate.from_table(ROUTE.name, "exact", table, variance, mean=mean))
            continue
        disagreement = float(np.abs(_ratio(*parts[0]) - _ratio(*parts[-1])).max())
        error = min(disagreement / 2 + _ROUGHNESS_WEIGHT * plan.roughness + _RIM_WEIGHT * rim + 1e-9, 1.0)
        error = max(error, _unseen_share(scattered, variance))
        warnings = [HEAVY_TAILS] if rim > 0.01 else []
        if error > 0.01 and not warnings:
            warnings = [
                f'The model is too rough for quadrature: shares may be {error:.2g} off. Use "sampling".'
            ]
        table = ValueTable(values, slack=error).merged(players)
        margins = {"mean_margin": np.ptp(means) + error * np.sqrt(variance), "variance_margin": 2 * error}
        estimates.append(
            Estimate.from_table(ROUTE.name, "integrated", table, variance, warnings, mean=mean, **margins)
        )
    if plan.radius > tails.FURTHEST + RIM:
        return estimates
    # The rim accounts for what is unseen, so the probes need only look for a tail that has no end.
    return tails.checked(estimates, runs, inputs, players, reach=np.inf)


def _run_grid(runs: Runs, inputs: Inputs, grid: Grid, rotation: int, drawn: list[Array]) -> _Sums:
    """Dependent inputs are drawn in a rotated order."""
    orders = [(block, _rotated(block, rotation)) for block in blocks_of(inputs)]
    points = np.empty((len(inputs), len(grid.weights)))
    for block, order in orders:
        columns = [grid.axes[block.positions[member]] for member in order]
        if block.copula is not None:
            columns = _dependent(block.copula, columns, order, drawn)
        for member, column in zip(order, columns, strict=True):
            law = block.marginals[member]
            convert = (lambda atoms: atoms) if isinstance(law, Discrete) else law.values
            # The transform runs on whichever is smaller: the column, or the nodes inside the ball.
            if column.size < points.shape[1]:
                points[block.positions[member]] = grid.within(convert(column))
            else:
                points[block.positions[member]] = convert(grid.within(column))
    outputs = runs(points)
    mean = outputs @ grid.weights
    outputs -= mean[:, None]
    squares = outputs**2
    variance, rim = squares @ grid.weights, squares @ grid.rim_weights
    reached = _reached([tuple(block.positions[member] for member in order) for block, order in orders])
    explained = dict(zip(reached, grid.explained(outputs, reached), strict=True))
    return _Sums(mean, variance, _ratio(rim, variance), explained | {(1 << len(inputs)) - 1: variance})


def _reached(orders: Sequence[Order]) -> list[int]:
    """The proper subsets whose inputs come first in every block."""
    starts = [[mask_of(order[:size]) for size in range(len(order) + 1)] for order in orders]
    return sorted(map(sum, product(*starts)))[1:-1]


def _dependent(copula: Copula, noise: list[Array], order: Order, drawn: list[Array]) -> list[Array]:
    """Scores on the grid, kept in ``drawn``: for an exchangeable copula a rotation only moves axes."""
    axes = [column.shape.index(column.size) for column in noise]
    axes += [axis for axis in range(noise[0].ndim) if axis not in axes]
    if not (drawn and copula.exchangeable):
        drawn[:] = [column.transpose(axes) for column in copula.complete([], noise, order)]
    return [column.transpose(np.argsort(axes)) for column in drawn]


def _explained(rule: list[_Sums], count: int, output: int) -> Array:
    """val(u) and Var Y, (2, 2**d), each summed over the grids that reach u."""
    parts = np.zeros((2, 1 << count))
    for grid in rule:
        for mask, explained in grid.explained.items():
            parts[:, mask] += explained[output], grid.variance[output]
    return parts


def _ratio(explained: Array, variance: Array) -> Array:
    return np.asarray(explained / np.where(variance > 0, variance, 1))


def _rotated(block: Block, rotation: int) -> tuple[int, ...]:
    size = len(block.positions)
    return tuple((member + rotation) % size for member in range(size))


def _continuous(inputs: Inputs) -> list[int]:
    return [at for at, law in enumerate(marginals_of(inputs)) if not isinstance(law, Discrete)]


def _atom_count(inputs: Inputs) -> int:
    return prod(len(law.atoms) for law in marginals_of(inputs) if isinstance(law, Discrete))


def _rotations(inputs: Inputs) -> int:
    return max(len(block.positions) for block in blocks_of(inputs))


def _node_count(inputs: Inputs, radius: float, step: float) -> float:
    """The runs of a whole rule, from the volume of its ball."""
    dimension = len(_continuous(inputs))
    ball = pi ** (dimension / 2) / gamma(dimension / 2 + 1) * (radius / step) ** dimension
    return float(2 * _rotations(inputs) * _atom_count(inputs) * ball)


def _exact_node_count(inputs: Inputs, radius: float, step: float) -> int:
    nodes = sum(nodes_in_ball(len(_continuous(inputs)), radius, step, shift) for shift in (0.0, 0.5))
    return nodes * _rotations(inputs) * _atom_count(inputs)


def _pilot_radius(runs: Runs, inputs: Inputs) -> float:
    chosen = _RADII[0]
    for radius in _RADII:
        cost = _node_count(inputs, radius, _PILOT_STEP) / (2 * _rotations(inputs))
        if cost > runs.left / 8 or _node_count(inputs, radius, 1.0) > 0.7 * runs.left:
            break
        if radius > _RADII[0] and _box_values(inputs, runs.count, radius, 1.0) > _MAX_VALUES:
            break
        try:
            grid = _run_grid(runs, inputs, grid_for(inputs, radius, _PILOT_STEP, 0.25), 0, [])
        except NotFiniteError:
            if radius == _RADII[0]:
                raise
            break  # Overflow this far out is a heavy tail, which the rim of the last ball will show.
        chosen = radius
        if grid.rim_share.max() < 1.5e-3:
            break
    return chosen


def _probe_roughness(runs: Runs, inputs: Inputs, radius: float, step: float) -> float:
    """How much the variance along a few lines changes as the nodes slide by a fraction of a step."""
    axes = _continuous(inputs)
    nodes = np.array(
        [line(radius, step, 0.0) + step * phase / _PROBE_PHASES for phase in range(_PROBE_PHASES)]
    )
    lines = min(_PROBE_LINES, int(0.07 * runs.left / (nodes.size * len(axes))))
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


def _scattered_outputs(runs: Runs, inputs: Inputs) -> Array:
    """Runs at Sobol' points, which see a narrow feature that lies between the nodes of every grid."""
    size = min(power_of_two_within(runs.budget // 32), 4096)
    if size < 256 or not _continuous(inputs):
        return np.empty((runs.count, 0))
    return runs(points_from_noise(inputs, Design(len(inputs), 1, np.random.default_rng(0)).draw(size)[:, 0]))


def _unseen_share(outputs: Array, on_nodes: float) -> float:
    """The share of the variance that the nodes missed, if the scattered runs show more beyond doubt."""
    if not outputs.size or not (scale := float(np.ptp(outputs))):
        return 0.0
    squares = ((outputs - outputs.mean()) / scale) ** 2
    excess = squares.mean() - on_nodes / scale / scale
    # Beyond doubt is 3.5 standard errors, a false alarm once in 4,000, and a thousandth of the variance.
    return (
        float(excess / squares.mean())
        if excess > 3.5 * squares.std() / np.sqrt(len(squares)) + 1e-3 * squares.mean()
        else 0.0
    )


ROUTE = Route(
    name="quadrature",
    label="quadrature",
    account="val(u) was computed by quadrature against the joint law of the inputs.",
    estimate=lambda runs, inputs, players, rng: integrate(runs, inputs, players, plan(runs, inputs)),
    least_budget=_least_budget,
    applies=applies,
    scope="Quadrature takes up to three varying inputs, with up to 4 million discrete cases. No discrete "
    "one may be dependent.",
    is_random=False,
    takes_noise=False,
)
