"""The emulator: runs, the Gaussian process fitted to them, and how far it misses runs left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from threadpoolctl import threadpool_limits

from ...arrays import Array
from .jumps import jump_errors
from .regression import Expansion, regress, regressions

_MOST_RUNS, _MOST_DRAWS, _LEAST_NUGGET = 768, 1024, 1e-10


def least_runs(inputs: int) -> int:
    return 2 * inputs + 14


@dataclass(frozen=True, eq=False, kw_only=True)
class Emulator:
    """``points`` is (d, n) and ``outputs`` (k, n). ``weights`` give a mean under the law, and sum to 1."""

    points: Array
    outputs: Array
    weights: Array
    #: Equal for the runs at one point, and numbered from 0.
    sites: Array
    #: Each output's variance between runs at one point, and its standard error: infinite if nothing is known.
    noise: Array
    noise_error: Array
    #: Each part serves the outputs that ``owners`` gives it, about their ``means``.
    parts: list[Expansion]
    owners: Array
    means: Array
    #: The error on each run when it is left out of the fit.
    misses: Array
    #: Each output's variance about the fit that the fit takes for noise.
    scatter: Array

    @classmethod
    def fit(
        cls,
        points: Array,
        outputs: Array,
        weights: Array,
        progress: Callable[[], object],
        pilot: "Emulator | None" = None,
    ) -> "Emulator":
        """The runs come in an order whose beginning is spread out. A ``pilot`` lends its kernels."""
        weights = weights / weights.sum()
        means = outputs @ weights
        spreads = np.where(np.ptp(outputs, axis=1) > 0, outputs.std(axis=1), 1)[:, None]
        # The search magnifies differences in the last digits, which depend on how the runs were batched.
        targets = np.round((outputs - means[:, None]) / spreads * 2.0**32) / 2.0**32
        # Matrices this small gain nothing from threads, which would spin and cost processor time.
        with threadpool_limits(1, user_api="blas"):
            if pilot is None:
                fits = regressions(points, targets, weights, progress)
            else:
                fits = [regress(part.scales, part.kernel, points, targets) for part in pilot.parts]
        best = np.argmin([fit.misses**2 @ weights for fit in fits], axis=0)
        parts = [
            replace(fits[at].expansion, coefficients=(spreads * fits[at].expansion.coefficients)[best == at])
            for at in np.unique(best)
        ]
        residuals = spreads * np.array([fits[at].residuals[output] for output, at in enumerate(best)])
        misses = spreads * np.array([fits[at].misses[output] for output, at in enumerate(best)])
        return cls(
            points=points,
            outputs=outputs,
            weights=weights,
            sites=np.arange(len(weights)),
            noise=np.zeros(len(outputs)),
            noise_error=np.zeros(len(outputs)),
            parts=parts,
            owners=np.unique(best, return_inverse=True)[1],
            means=means,
            misses=misses,
            scatter=(residuals * misses) @ weights,
        )

    def __call__(self, points: Array) -> Array:
        """(d, n) -> (outputs, n)."""
        outputs = np.empty((len(self.owners), points.shape[1]))
        for index, part in enumerate(self.parts):
            outputs[self.owners == index] = part(points)
        return np.asarray(outputs + self.means[:, None])

    @property
    def work(self) -> int:
        """The kernel factors that one point takes."""
        return sum(part.centres.size for part in self.parts)

    @cached_property
    def squared_error(self) -> Array:
        """For each output, on runs left out of the fit."""
        return np.asarray(self.misses**2 @ self.weights)

    @cached_property
    def missed(self) -> Array:
        """That error as a share of the variance, which is 1 − Q²."""
        variances = (self.outputs - self.means[:, None]) ** 2 @ self.weights
        return np.asarray(self.squared_error / np.where(variances > 0, variances, 1))

    @cached_property
    def jump_errors(self) -> Array:
        """For each output and input, how far off its variance may be through the place of a jump."""
        errors = np.zeros((len(self.outputs), len(self.points)))
        for index, part in enumerate(self.parts):
            errors[self.owners == index] = jump_errors(part, self.points, self.weights)
        return errors

    def only(self, output: int) -> "Emulator":
        owner, one = self.owners[output], slice(output, output + 1)
        row = int((self.owners[:output] == owner).sum())
        part = replace(self.parts[owner], coefficients=self.parts[owner].coefficients[row : row + 1])
        by_output = ("outputs", "noise", "noise_error", "means", "misses", "scatter")
        kept = {name: getattr(self, name)[one] for name in by_output}
        return replace(self, parts=[part], owners=np.zeros(1, dtype=int), **kept)

    def misses_without(self, groupings: Sequence[Array]) -> Array:
        """For each grouping, how much more each run is missed once its whole group is left out: (g, k, n)."""
        more = np.zeros((len(groupings), *self.outputs.shape))
        with threadpool_limits(1, user_api="blas"):
            for index, part in enumerate(self.parts if groupings else []):
                targets = (self.outputs - self.means[:, None])[self.owners == index]
                fit = regress(part.scales, part.kernel, self.points, targets, groupings)
                more[:, self.owners == index] = np.array(fit.group_misses) - fit.misses
        return more

    def with_errors_grown(self, factors: Array) -> "Emulator":
        """Each output's squared errors are multiplied by its factor."""
        return replace(self, misses=self.misses * np.sqrt(factors)[:, None])

    def under(self, draws: Array, weights: Array) -> "Emulator":
        """The same fit for another law, which has these ``draws`` and gives the runs these ``weights``.

        The errors grow as the process's own variance does, from the runs left out to the draws.
        """
        with threadpool_limits(1, user_api="blas"):
            growth = np.array([self._error_growth(part, draws, weights) for part in self.parts])
        return replace(self, weights=weights / weights.sum()).with_errors_grown(growth[self.owners])

    def _error_growth(self, part: Expansion, draws: Array, weights: Array) -> float:
        runs, nugget = part.scales(self.points[:, :_MOST_RUNS]), max(part.kernel.nugget, _LEAST_NUGGET)
        identity = np.eye(runs.shape[1])
        lower = cholesky(part.kernel(runs, runs) + nugget * identity, lower=True)
        left_out = 1 / (solve_triangular(lower, identity, lower=True) ** 2).sum(axis=0)
        known = solve_triangular(lower, part.kernel(runs, part.scales(draws[:, :_MOST_DRAWS])), lower=True)
        unknown = np.maximum(1 - (known**2).sum(axis=0), 0) + nugget
        return float(max(unknown.mean() / np.average(left_out, weights=weights[:_MOST_RUNS]), 1))
