"""Accuracy, interval coverage, time and memory of `analyze_table`: python -m benchmarks.tables."""

import argparse
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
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

    def table(self, rows: int, seed: int) -> pd.DataFrame:
        random = np.random.default_rng([seed, rows])
        x = self.draw(random, rows)
        frame = pd.DataFrame(x, columns=[f"x{index + 1}" for index in range(x.shape[1])])
        return frame.assign(y=self.model(x.T) + self.noise * random.standard_normal(rows))


def normal(cov: Array | list[list[float]]) -> Draw:
    return lambda random, rows: random.standard_normal((rows, len(cov))) @ np.linalg.cholesky(cov).T


def uniform(columns: int, low: float = -1.0, high: float = 1.0) -> Draw:
    return lambda random, rows: random.uniform(low, high, (rows, columns))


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
    print(f"Shapley shares over {tables} tables")
    print(f"{'':26}{'rows':>7}{'RMSE':>8}{'worst':>8}{'covered':>9}  target")
    for case in AGAINST_NEIGHBOURS + AWKWARD + OTHERS:
        for rows in case.neighbours or [10_000 if case in AWKWARD else 2_000]:
            rmse, worst, covered = accuracy(case, rows, tables)
            target = f"worst ≤ 0.03: {_verdict(worst <= 0.03)}" if case in AWKWARD else ""
            if case.neighbours:
                limit = 0.85 * case.neighbours[rows]
                target = f"RMSE ≤ {limit:.4f}: {_verdict(rmse <= limit)}"
            print(f"{case.name:26}{rows:7,}{rmse:8.4f}{worst:8.4f}{covered:9.0%}  {target}", flush=True)


def report_cost() -> None:
    print("\nOne thread, each in a fresh process")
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
    parser.add_argument("--tables", type=int, default=20, help="tables for each accuracy figure")
    with threadpool_limits(1):
        report_accuracy(parser.parse_args().tables)
    report_cost()
