"""Accuracy, interval coverage, time and memory of `analyze_table`: python -m benchmarks.tables."""

import argparse
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from shapley_core import analyze_table
from shapley_core.arrays import Array

from .cases import CASES
from .references import REFERENCES, chain, ishigami

Draw = Callable[[np.random.Generator, int], Array]


@dataclass(frozen=True)
class Case:
    """``neighbours`` holds the RMSE of R's shapleysobol_knn by number of rows."""

    name: str
    draw: Draw
    model: Callable[[Array], Array]
    shapley: ArrayLike
    noise: float = 0.0
    neighbours: dict[int, float] | None = None
    rows: int = 2_000
    #: Each point is run this many times, or each subject is measured so often.
    repeats: int = 1
    #: With subjects, the inputs that change from row to row, and the sd of a subject's own effect.
    changing: int = 0
    subject_sd: float = 0.0

    def table(self, rows: int, seed: int) -> pd.DataFrame:
        random = np.random.default_rng([seed, rows])
        x = self.draw(random, rows // self.repeats).repeat(self.repeats, axis=0)
        noise = self.noise * random.standard_normal(rows)
        if self.changing:
            x[:, -self.changing :] = self.draw(random, rows)[:, -self.changing :]
            noise += self.subject_sd * random.standard_normal(rows // self.repeats).repeat(self.repeats)
        frame = pd.DataFrame(x, columns=[f"x{index + 1}" for index in range(x.shape[1])])
        return frame.assign(y=self.model(x.T) + noise)


def normal(cov: Array | list[list[float]]) -> Draw:
    return lambda random, rows: random.standard_normal((rows, len(cov))) @ np.linalg.cholesky(cov).T


def uniform(columns: int, low: float = -1.0, high: float = 1.0) -> Draw:
    return lambda random, rows: random.uniform(low, high, (rows, columns))


def levels(*counts: int) -> Draw:
    return lambda random, rows: random.integers(counts, size=(rows, len(counts)))


def from_models(name: str) -> Case:
    known = CASES[name]()
    draw = uniform(len(known.corr), *known.bounds) if known.bounds else normal(known.corr)
    return Case(name, draw, lambda x: np.asarray(known.model(x.T)), known.shapley)


HALF = np.sqrt(0.5)
AGAINST_NEIGHBOURS = [
    Case(
        "x1 + x2 + x3",
        normal([[1, 0, 0], [0, 1, 1.8], [0, 1.8, 4]]),
        lambda x: x.sum(axis=0),
        REFERENCES["sum of three"].shapley,
        neighbours={2_000: 0.0090, 10_000: 0.0038},
    ),
    Case(
        "Ishigami",
        uniform(3, -np.pi, np.pi),
        lambda x: ishigami(x.T),
        REFERENCES["Ishigami"].shapley,
        neighbours={2_000: 0.015, 10_000: 0.0064},
    ),
]
AWKWARD = [
    Case("x1 x2 x3, uniform", uniform(3), lambda x: x.prod(axis=0), [1 / 3] * 3),
    Case("x1 x2 x3, normal", normal(np.eye(3)), lambda x: x.prod(axis=0), [1 / 3] * 3),
    Case("step in x1", uniform(3), lambda x: 1.0 * (x[0] > 0.37), [1, 0, 0]),
    Case("step in x1 + x2", uniform(3), lambda x: 1.0 * (x[0] + x[1] > 0), [0.5, 0.5, 0]),
    Case(
        "x1 + x2 x3",
        normal([[1, 0, HALF], [0, 1, 0], [HALF, 0, 1]]),
        lambda x: x[0] + x[1] * x[2],
        [5 / 12, 7 / 24, 7 / 24],
    ),
]
OTHERS = [
    Case("x1 in noise", normal(np.eye(4)), lambda x: x[0], [0.1, 0, 0, 0], noise=3),
    Case("sign of x1 x2", uniform(3), lambda x: np.sign(x[0] * x[1]), [0.5, 0.5, 0]),
    Case(
        "max of exponentials",
        lambda random, rows: random.exponential([1, 1 / 2, 1 / 3], (rows, 3)),
        lambda x: x.max(axis=0),
        REFERENCES["maximum"].shapley,
    ),
    *map(from_models, ["exp, 6 inputs", "Sobol' g, 8 inputs", "sin + cos, 8 inputs"]),
]

_THREE, _FOUR = normal(np.eye(3)), normal(np.eye(4))
_SUBJECTS = partial(Case, changing=2, subject_sd=1, noise=1)
SAMPLES = [
    Case("20 points × 10", uniform(3, 0, 1), lambda x: x[0], [1 / 1.0048, 0, 0], 0.02, rows=200, repeats=10),
    Case("40 points × 5", uniform(3, 0, 1), lambda x: x[0], [1 / 1.0048, 0, 0], 0.02, rows=200, repeats=5),
    Case(
        "100 points × 8, noisy", _THREE, lambda x: x[0] * (1 + x[1]), [0.5, 1 / 6, 0], 1, rows=800, repeats=8
    ),
    _SUBJECTS("30 subjects × 20", _FOUR, lambda x: x[0] + x[2], [0.25, 0, 0.25, 0], rows=600, repeats=20),
    Case("two coins", levels(2, 2), lambda x: 2 * x[0] + x[1], [1 / 1.74, 0.25 / 1.74], 0.7, rows=500),
    Case("35 rows, a square", normal(np.eye(2)), lambda x: 1.5 * x[0] ** 2 + x[1], [9 / 11, 2 / 11], rows=35),
    Case("25 rows, lines", _THREE, lambda x: 2 * x[0] + x[1], [4 / 6, 1 / 6, 0], 1, rows=25),
    Case("30 rows, a product", uniform(2), lambda x: 3 * x[0] * x[1], [0.5 / 1.09] * 2, 0.3, rows=30),
]
#: Written after the methods were settled. Var of a die with k faces is (k² − 1) / 12.
HELD_OUT = [
    Case(
        "60 points × 3, a wave",
        uniform(2),
        lambda x: np.sin(np.pi * x[0]),
        [0.5 / 0.59, 0],
        0.3,
        rows=180,
        repeats=3,
    ),
    Case(
        "400 points × 4, Ishigami",
        uniform(3, -np.pi, np.pi),
        lambda x: ishigami(x.T),
        REFERENCES["Ishigami"].shapley * 13.8446 / 17.8446,
        2,
        rows=1600,
        repeats=4,
    ),
    _SUBJECTS(
        "150 subjects × 6, curved", _FOUR, lambda x: x[1] + x[3] ** 2, [0, 0.2, 0, 0.4], rows=900, repeats=6
    ),
    Case("three dice", levels(3, 4, 2), lambda x: x[0] + x[1], [8 / 35, 15 / 35, 0], 1, rows=600),
    Case("two coins, no noise", levels(2, 2), lambda x: x[0] + 3 * x[1], [0.1, 0.9], rows=120),
    Case("exclusive or", levels(2, 2, 2), lambda x: x[0] ^ x[1], [0.25, 0.25, 0], 0.5, rows=200),
    Case(
        "28 rows, a saddle",
        uniform(3),
        lambda x: 3 * x[0] * x[2] + x[1],
        np.array([1 / 2, 1 / 3, 1 / 2]) / (4 / 3 + 0.09),
        0.3,
        rows=28,
    ),
    Case(
        "36 rows, a cube",
        uniform(2),
        lambda x: 3 * (x[0] ** 3 - 0.6 * x[0]) + x[1] / 2,
        np.array([36 / 175, 1 / 12]) / (36 / 175 + 1 / 12 + 0.04),
        0.2,
        rows=36,
    ),
    Case("60 rows, a kink", uniform(3), lambda x: 2 * np.abs(x[0]) + x[1], [4 / 11, 4 / 11, 0], 0.5, rows=60),
]


def accuracy(case: Case, rows: int, tables: int) -> tuple[float, float, float]:
    """The RMSE, the worst error, and the fraction of 95% intervals that hold the truth."""
    results = [analyze_table(case.table(rows, seed), "y") for seed in range(tables)]
    errors = np.array([result.shapley for result in results]) - case.shapley
    low, high = np.array([result.shapley_interval for result in results]).transpose(2, 0, 1)
    covered = (low <= case.shapley) & (case.shapley <= high)
    return float(np.sqrt(np.mean(errors**2))), float(np.abs(errors).max()), float(covered.mean())


def cost(rows: int, columns: int) -> tuple[float, float, float]:
    """Seconds on the clock and of processor, and the peak megabytes of this process."""
    case = Case(
        "",
        normal(chain(columns, 0.5)),
        lambda x: ishigami(x.T) + x[3] * x[4] + np.abs(x[5:].sum(axis=0)),
        [],
        0.5,
    )
    frame = case.table(rows, 0)
    clock, processor = time.perf_counter(), time.process_time()
    with threadpool_limits(1):
        analyze_table(frame, "y")
    import resource  # Windows has none, and the tests import this module.

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - clock, time.process_time() - processor, peak


def report_accuracy(tables: int) -> None:
    print(f"\nShapley shares over {tables} tables")
    print(f"{'':26}{'rows':>7}{'RMSE':>8}{'worst':>8}{'covered':>9}  target")
    for case in SAMPLES + HELD_OUT + AGAINST_NEIGHBOURS + AWKWARD + OTHERS:
        is_awkward = any(case is other for other in AWKWARD)
        for rows in case.neighbours or [10_000 if is_awkward else case.rows]:
            rmse, worst, covered = accuracy(case, rows, tables)
            target = f"worst ≤ 0.03: {_verdict(worst <= 0.03)}" if is_awkward else ""
            if case.neighbours:
                limit = 0.85 * case.neighbours[rows]
                target = f"RMSE ≤ {limit:.4f}: {_verdict(rmse <= limit)}"
            print(f"{case.name:26}{rows:7,}{rmse:8.4f}{worst:8.4f}{covered:9.0%}  {target}", flush=True)


def report_cost() -> None:
    print("One thread, each in a fresh process")
    for rows, columns, seconds in [(10_000, 6, 2), (100_000, 12, 30), (10_000, 100, None)]:
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
            clock, processor, peak = pool.submit(cost, rows, columns).result()
        target = f"{seconds} s and 1 GB: {_verdict(clock <= seconds and peak <= 1000)}" if seconds else ""
        print(
            f"{rows:7,} × {columns:<4}{clock:6.1f} s ({processor:.1f} s of processor){peak:6.0f} MB  {target}"
        )


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100, help="tables for each accuracy figure")
    tables = parser.parse_args().tables
    report_cost()  # First, since a new process inherits the peak memory of this one.
    with threadpool_limits(1):
        report_accuracy(tables)
