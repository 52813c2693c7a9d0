"""`make bench`: this library beside jaxgsa and SALib, on the same cases in one run."""

import argparse
from collections.abc import Callable
from importlib.metadata import version
from time import process_time

import jax
import jaxgsa
import numpy as np
from SALib.analyze import shapley as salib_analyze
from SALib.sample import shapley as salib_sample
from threadpoolctl import threadpool_limits

from .cases import CASES, HELD_OUT, Case
from .scoring import Score, Trial, ours, print_header, print_row, score

#: The other libraries' runs. Ours is the default call.
_BUDGETS = {
    "Ishigami, ρ₁₃ = 0.5": 2**17,
    "exp, 6 inputs": 2**18,
    "sin + cos, 8 inputs": 2**20,
    "Ishigami, independent": 2**17,
    "Sobol' g, 8 inputs": 2**18,
    "hinge, 6 inputs": 2**18,
    "step and kink, 4 inputs": 2**18,
    **dict.fromkeys(HELD_OUT, 2**18),
}
_RESAMPLES = 100


def _jaxgsa(case: Case, budget: int) -> Callable[[int], Trial]:
    law = case.bounds or jaxgsa.GaussianInputSpec(dist="gaussian", mean=0.0, variance=1.0)
    is_independent = np.array_equal(case.corr, np.eye(len(case.corr)))
    problem = jaxgsa.Problem.from_dict(
        dict.fromkeys(case.inputs.names, law), correlation=None if is_independent else case.corr
    )

    def run(seed: int) -> Trial:
        started = process_time()
        design = jaxgsa.kucherenko.sample(
            problem, base_n=budget >> len(case.corr), subsets="all", seed=seed, verbose=False
        )
        outputs = np.asarray(case.model(np.asarray(design.samples)), dtype=float)
        effects = np.asarray(jaxgsa.kucherenko.analyze(design, outputs, verbose=False).shapley().Sh)
        seconds = process_time() - started  # Its bootstrap is not charged to it.
        resampled = jaxgsa.kucherenko.analyze(
            design, outputs, n_bootstrap=_RESAMPLES, key=seed, keep_replicates=True, verbose=False
        )
        interval = np.asarray(resampled.shapley().Sh_conf).T
        return Trial(f"jaxgsa {version('jaxgsa')}", effects, interval, len(outputs), seconds)

    return run


def _salib(case: Case, budget: int) -> Callable[[int], Trial]:
    size = len(case.corr)
    problem = {"num_vars": size, "names": list(case.inputs.names), "bounds": [list(case.bounds or ())] * size}

    def run(seed: int) -> Trial:
        started = process_time()
        points = salib_sample.sample(problem, budget // (size + 1), seed=seed)
        found = salib_analyze.analyze(problem, points, np.asarray(case.model(points)))
        effects, margins = found["shapley_normalized"], found["shapley_normalized_conf"]
        interval = np.column_stack([effects - margins, effects + margins])
        return Trial(f"SALib {version('SALib')}", effects, interval, len(points), process_time() - started)

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = parser.parse_args().seeds
    jax.config.update("jax_enable_x64", True)
    print_header(f"Shapley effects over {seeds} seeds", ["Case", *Score.HEADER])
    for name, budget in _BUDGETS.items():
        case = (CASES | HELD_OUT)[name]()
        peer = score(_jaxgsa(case, budget), case.shapley, seeds)
        scores = [score(ours(case.model, case.inputs), case.shapley, seeds), peer]
        if case.bounds and np.array_equal(case.corr, np.eye(len(case.corr))):
            scores.append(score(_salib(case, budget), case.shapley, seeds))
        for row, found in enumerate(scores):
            print_row(["" if row else name + " (held out)" * (name in HELD_OUT), *found.cells()])


if __name__ == "__main__":
    with threadpool_limits(1, user_api="blas"):
        main()
