"""Run the model: count the runs, check what comes back, and report progress."""

from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ..arrays import Array, Model, Progress, floats
from ..errors import InputError
from ..estimates import Estimate
from .logbook import Logbook
from .tasks import run_tasks

CONSTANT_OUTPUT = "The output does not vary, so there is no variance to share among the inputs."
#: The most output values that a route asks for at once.
VALUES_AT_ONCE = 2**22
_WIDEST_SPAN = 1e140
_SERIAL_ROWS = 16_384
_PARALLEL_TASKS = 64
# Up to this budget the model is taken to be slow, and each run is a task of its own.
_SLOW_BUDGET = 4096
# A logged model is called about this many times, so that a call that fails takes few runs with it.
_LOGGED_CALLS = 512
# Vectorised kernels round the last few rows of an array differently. Whole multiples of this many rows
# keep a parallel run identical to a serial one.
_ROW_MULTIPLE = 16
# Two runs at one point that differ by less than this part of the output's range differ by rounding.
_ROUNDING = 1e-4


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
    if isinstance(returned, Mapping):
        raise InputError("The model returns a dictionary. Name the entries to analyse in outputs=.")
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
        logbook: Logbook | None = None,
    ) -> None:
        self.budget, self.count = budget, count
        self.may_be_random, self.is_emulator = may_be_random and not is_emulator, is_emulator
        #: ``reserved`` runs are kept out of `left`, for a check at the end.
        self.used = self.reserved = 0
        #: For each output, whether every run gave 0 or 1.
        self.is_event = np.ones(count, dtype=bool)
        #: For each output, whether two runs at one point have differed.
        self.is_noisy = np.zeros(count, dtype=bool)
        #: For each output, the standard deviation that the rounding of its inputs could cause.
        self.rounding = np.zeros(count)
        #: For runs that the estimate will not rest on: their sums of squares, and how many usual runs have
        #: as much.
        self.set_aside: list[tuple[Array, int]] = []
        self._logbook = logbook
        self._model, self._names, self._progress, self._executor = model, names, progress, executor
        self._centre, self._scale = np.zeros(count), np.zeros(count)
        self._lowest, self._highest = np.full(count, np.inf), np.full(count, -np.inf)
        self._only_rounding = np.ones(count, dtype=bool)

    @property
    def left(self) -> int:
        return self.budget - self.used - self.reserved

    def __call__(self, points: Array) -> Array:
        return self.checked(self.unchecked(points, may_fail=False), points)

    def unchecked(self, points: Array, *, may_fail: bool = True) -> Array:
        """Outputs in the model's units. They need not be finite at points that the law hardly reaches."""
        first, total = self.used, points.shape[1]
        assert total <= self.left, "a route overspent its budget"
        outputs, size = np.empty((self.count, total)), self._piece_size(total)

        def rows_from(number: int) -> Array:
            return points[:, number - first : number - first + size].T

        def keep(number: int, piece: Array) -> None:
            outputs[:, number - first : number - first + size] = piece.T
            self.used += len(piece)
            if self._logbook is not None:
                self._logbook.add(self._names, rows_from(number), piece)

        def check(number: int, piece: Array) -> None:
            if self._logbook is not None and not may_fail and not np.isfinite(piece).all():
                self._refuse_failed(piece.T, rows_from(number).T, self.used)
            self.report()

        # Copies, because a model may write into its argument.
        pieces = ((at, rows_from(at).copy(order="F")) for at in range(first, first + total, size))
        run = partial(checked_call, self._model, self.count)
        if self._executor is not None:
            run_tasks(run, dict(pieces), self._executor, keep, check)
            return outputs
        for number, rows in pieces:
            keep(number, piece := run(rows))
            check(number, piece)
        return outputs

    def _piece_size(self, total: int) -> int:
        if self._executor is None:
            return _SERIAL_ROWS if self._logbook is None else max(self.budget // _LOGGED_CALLS, 1)
        batched = _ROW_MULTIPLE * -(-total // (_PARALLEL_TASKS * _ROW_MULTIPLE))
        return 1 if self.budget <= _SLOW_BUDGET else batched

    def checked(self, outputs: Array, points: Array) -> Array:
        """What `unchecked` gave, standardised."""
        lowest, highest = outputs.min(axis=1), outputs.max(axis=1)
        if not np.isfinite(lowest).all() or not np.isfinite(highest).all():
            self._refuse_failed(outputs, points, outputs.shape[1])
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

    def compare(self, outputs: Array, repeated: Array) -> None:
        """Learn from two runs at each of some points whether the model is random."""
        ranges = (self._highest - self._lowest) / self._scale
        self.is_noisy |= (np.abs(outputs - repeated).max(axis=1) > _ROUNDING * ranges) & self.varies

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
        if np.sqrt(max(estimate.variance, 0)) * scale < self.rounding[output]:
            raise ConstantOutputError(f"{CONSTANT_OUTPUT} Its perfectly dependent inputs cancel.")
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

    def _refuse_failed(self, outputs: Array, points: Array, total: int) -> None:
        failed = np.flatnonzero(~np.isfinite(outputs).all(axis=0))
        example = failed[len(failed) // 2]
        value = next(value for value in outputs[:, example] if not np.isfinite(value))
        at = ", ".join(f"{n} = {x:.6g}" for n, x in zip(self._names, points[:, example], strict=True))
        raise NotFiniteError(
            f"The model was not finite in {len(failed):,} of {total:,} runs: it gave "
            f"{value} at {at}. Change the model, or keep the inputs where it is defined."
        )
