"""Run the model: count the runs, check what comes back, and report progress."""

from concurrent.futures import Executor
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ..arrays import Array, Model, Progress, floats
from ..errors import InputError
from ..estimates import Estimate

CONSTANT_OUTPUT = "The output does not vary, so there is no variance to share among the inputs."
#: The most output values that a route asks for at once.
VALUES_AT_ONCE = 2**22
_WIDEST_SPAN = 1e140
_SERIAL_ROWS = 16_384
_PARALLEL_TASKS = 64
# Up to this budget the model is taken to be slow, and each run is a task of its own.
_SLOW_BUDGET = 4096
# Vectorised kernels round the last few rows of an array differently. Whole multiples of this many rows
# keep a parallel run identical to a serial one.
_ROW_MULTIPLE = 16
# Two runs at one point that differ by less than this part of the output's range differ by rounding.
_ROUNDING = 1e-4
_MOST_REPEATS = 64


class ConstantOutputError(InputError):
    """No run differed from another by more than rounding."""


class NotFiniteError(InputError):
    """The model gave NaN, an infinity, or a value whose square would be one."""


def whole_budget(budget: Any) -> int:
    if not isinstance(budget, Real) or not float(budget).is_integer():
        raise InputError(f"The budget must be a whole number of model runs, not {budget!r}.")
    return int(float(budget))


def checked_call(model: Model, count: int, rows: Any) -> Array:
    """The outputs (n, count), for an array or a DataFrame of n rows."""
    with np.errstate(all="ignore"):
        returned = model(rows)
    try:
        output = floats(returned)
    except (TypeError, ValueError):
        raise InputError("The model must return real numbers, one for each row of its argument.") from None
    shape = (len(rows), count)
    if output.shape != shape and output.squeeze().shape != tuple(size for size in shape if size > 1):
        expected = f"{shape}: a column for each of the outputs"
        if count == 1:
            expected = f"({len(rows)},): one value for each row. For several outputs, name them in outputs="
        raise InputError(
            f"The model was given an array of shape {rows.shape} and returned shape {output.shape}. "
            f"Expected shape {expected}."
        )
    return output.reshape(shape)


class Runs:
    """The model behind a budget. Points are (d, n), and outputs are (``count``, n).

    Outputs come back shifted and scaled by constants fixed at the first call, so that an offset of 1e9
    or a factor of 1e-200 costs no accuracy. Outputs that are 0 or 1 stay as they are.
    """

    def __init__(
        self,
        model: Model,
        names: tuple[str, ...],
        budget: int,
        progress: Progress | None = None,
        executor: Executor | None = None,
        *,
        count: int = 1,
        may_be_random: bool = True,
        is_emulator: bool = False,
    ) -> None:
        self.budget, self.count = budget, count
        self.may_be_random, self.is_emulator = may_be_random and not is_emulator, is_emulator
        #: ``reserved`` runs are kept out of `left`, for a check at the end.
        self.used = self.reserved = 0
        #: For each output, whether every run gave 0 or 1.
        self.is_event = np.ones(count, dtype=bool)
        #: For each output, its variance between the two runs of ``repeats`` pairs, each at one point.
        self.noise, self.repeats = np.zeros(count), 0
        self._model, self._names, self._progress, self._executor = model, names, progress, executor
        self._centre, self._scale = np.zeros(count), np.zeros(count)
        self._lowest, self._highest = np.full(count, np.inf), np.full(count, -np.inf)
        self._only_rounding = np.ones(count, dtype=bool)

    @property
    def left(self) -> int:
        return self.budget - self.used - self.reserved

    def __call__(self, points: Array) -> Array:
        return self.checked(self.unchecked(points), points)

    def unchecked(self, points: Array) -> Array:
        """Outputs in the model's units, which need not be finite: for points that the law hardly reaches."""
        total = points.shape[1]
        assert total <= self.left, "a route overspent its budget"
        size = _SERIAL_ROWS
        if self._executor is not None:
            batched = _ROW_MULTIPLE * -(-total // (_PARALLEL_TASKS * _ROW_MULTIPLE))
            size = 1 if self.budget <= _SLOW_BUDGET else batched
        # Copies, because a model may write into its argument.
        pieces = (points[:, start : start + size].copy().T for start in range(0, total, size))
        run, outputs, done = partial(checked_call, self._model, self.count), np.empty((self.count, total)), 0
        for piece in self._executor.map(run, list(pieces)) if self._executor else map(run, pieces):
            outputs[:, done : done + len(piece)] = piece.T
            done, self.used = done + len(piece), self.used + len(piece)
            self.report()
        return outputs

    def checked(self, outputs: Array, points: Array) -> Array:
        """What `unchecked` gave, standardised."""
        lowest, highest = outputs.min(axis=1), outputs.max(axis=1)
        if not np.isfinite(lowest).all() or not np.isfinite(highest).all():
            self._refuse_failed(outputs, points)
        if self.is_event.any():
            self.is_event &= ((outputs == 0) | (outputs == 1)).all(axis=1)
        if not self._scale.any():
            self._centre = np.where(self.is_event, 0, np.median(outputs, axis=1))
            spread = np.maximum(highest - self._centre, self._centre - lowest)
            self._scale = np.where(spread > 0, spread, np.where(self._centre, np.abs(self._centre), 1))
        self._lowest, self._highest = np.minimum(self._lowest, lowest), np.maximum(self._highest, highest)
        for at in np.flatnonzero(self._only_rounding & ((lowest < 0) | (highest > 0))):
            # What is left when equal numbers cancel is tiny and has only a few significant bits.
            is_tiny, row = max(-lowest[at], highest[at]) < 1e-10, outputs[at]
            self._only_rounding[at] = is_tiny and np.mean(np.frexp(row[row != 0])[0] * 2**20 % 1 > 0) < 0.01
        if (np.maximum(highest - self._centre, self._centre - lowest) / _WIDEST_SPAN > self._scale).any():
            raise NotFiniteError(
                "The output spans so many orders of magnitude that its variance cannot be computed. "
                "Truncate the inputs or, if it is always positive, try its logarithm."
            )
        return self.standardised(outputs)

    def standardised(self, outputs: Array) -> Array:
        shifted: Array = outputs - self._centre[:, None]
        shifted /= self._scale[:, None]
        return shifted

    def repeats_due(self, affordable: int) -> int:
        """How many points are yet to be run twice, to learn whether the model is random."""
        return min(max(affordable, 2), _MOST_REPEATS) if self.may_be_random and not self.repeats else 0

    def compare(self, outputs: Array, repeated: Array) -> None:
        gaps, ranges = outputs - repeated, (self._highest - self._lowest) / self._scale
        differs = (np.abs(gaps).max(axis=1) > _ROUNDING * ranges) & self.varies
        self.noise, self.repeats = differs * (gaps**2).mean(axis=1) / 2, gaps.shape[1]

    @property
    def is_noisy(self) -> Array:
        return self.noise > 0

    def report(self) -> None:
        if self._progress is not None:
            self._progress(self.used / self.budget)

    @property
    def varies(self) -> Array:
        """For each output, whether its runs differed by more than rounding."""
        size = np.maximum(np.abs(self._lowest), np.abs(self._highest))
        return np.asarray((self._highest - self._lowest > 1e-14 * size) & ~self._only_rounding)

    def in_units(self, output: int, estimate: Estimate) -> Estimate:
        """The estimate with its moments in the model's units. Refuses an output that did not vary."""
        centre, scale = float(self._centre[output]), float(self._scale[output])
        size = max(abs(self._lowest[output]), abs(self._highest[output]))
        if self._only_rounding[output] and size:
            raise ConstantOutputError(
                f"{CONSTANT_OUTPUT} Its values look like rounding; if they are real, scale them up."
            )
        if not self.varies[output] or not np.sqrt(max(estimate.variance, 0)) * scale > 1e-15 * abs(centre):
            hint = " If it is a rare event, allow more runs or move its threshold."
            raise ConstantOutputError(
                f"{CONSTANT_OUTPUT} It stayed at {self._lowest[output]:.6g}.{hint * (size in (0, 1))}"
            )
        if np.isnan(estimate.shares).any():
            raise InputError("The output changed in too few runs to share out its variance. Allow more runs.")
        return estimate.rescaled(centre, scale)

    def _refuse_failed(self, outputs: Array, points: Array) -> None:
        failed = np.flatnonzero(~np.isfinite(outputs).all(axis=0))
        example = failed[len(failed) // 2]
        value = next(value for value in outputs[:, example] if not np.isfinite(value))
        at = ", ".join(f"{n} = {x:.6g}" for n, x in zip(self._names, points[:, example], strict=True))
        raise NotFiniteError(
            f"The model was not finite in {len(failed):,} of {outputs.shape[1]:,} runs: it gave "
            f"{value} at {at}. Change the model, or keep the inputs where it is defined."
        )
