"""Score an estimator of Shapley effects over many seeds, and print tables in Markdown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import process_time

import numpy as np

import shapley_core as sc
from shapley_core.arrays import Array, Model


@dataclass(frozen=True)
class Trial:
    """``interval`` is (d, 2). ``seconds`` is processor time, all threads together."""

    method: str
    shapley: Array
    interval: Array
    runs: int
    seconds: float


@dataclass(frozen=True)
class Score:
    method: str
    runs: int
    rmse: float
    seconds: float
    coverage: float
    width: float

    HEADER = ("Method", "Runs", "RMSE", "CPU (s)", "Coverage", "Half-width / RMSE")

    def cells(self) -> list[str]:
        numbers = f"{self.runs:,} {self.rmse:.1e} {self.seconds:.3f} {self.coverage:.1%} {self.width:.1f}"
        return [self.method, *numbers.split()]


def ours(
    model: Model, inputs: sc.Inputs, budget: int | None = None, method: str = "auto"
) -> Callable[[int], Trial]:
    def run(seed: int) -> Trial:
        started = process_time()
        result = sc.analyze(model, inputs, method=method, budget=budget, rng=seed)
        return Trial(
            result.method,
            result.shapley,
            result.shapley_interval,
            result.evaluations,
            process_time() - started,
        )

    return run


def score(estimator: Callable[[int], Trial], truth: Array, seeds: int) -> Score:
    """Time is the median, which leaves out a first call's compiling and table building."""
    trials = [estimator(seed) for seed in range(seeds)]
    rmse = float(np.sqrt(np.mean([(trial.shapley - truth) ** 2 for trial in trials])))
    low, high = np.array([trial.interval for trial in trials]).T
    covered = (truth >= low.T - 1e-12) & (truth <= high.T + 1e-12)
    return Score(
        method=", ".join(sorted({trial.method for trial in trials})),
        runs=max(trial.runs for trial in trials),
        rmse=rmse,
        seconds=float(np.median([trial.seconds for trial in trials])),
        coverage=float(covered.mean()),
        width=float(np.sqrt(np.mean(((high - low) / 2) ** 2)) / rmse),
    )


def print_header(title: str, columns: Sequence[str]) -> None:
    print(f"\n{title}\n")
    print_row(columns)
    print_row(["---"] * len(columns))


def print_row(cells: Sequence[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
