"""`make honesty`: on random problems, is every result right, or within its interval, or warned of?"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import shapley_core as sc
from shapley_core.results.indices import KINDS, half_widths

from .problems import GRID_ERROR, SHAPES, draw
from .scoring import print_header, print_row

_FAR_OFF = 0.02
_HEADER = [
    "",
    "Results",
    "Warned",
    "Coverage",
    "Outside, and off by 0.02",
    "Half-width / RMSE",
    "RMSE",
    "CPU (s)",
]


def trials(number: int, shapes: str, seeds: int) -> list[dict[str, Any]]:
    """One problem's results, by "auto", for a few seeds."""
    problem, rows = draw(number, shapes), []
    for seed in range(seeds):
        started = process_time()
        with threadpool_limits(1):
            result = sc.analyze(problem.model(seed), problem.inputs, budget=problem.budget, rng=seed)
        errors = np.abs([getattr(result, kind) for kind in KINDS] - problem.indices)
        margins = np.array([half_widths(result, kind) for kind in KINDS])
        is_outside = errors > margins + GRID_ERROR
        rows.append(
            {
                "problem": number,
                "kind": problem.kind,
                "inputs": len(problem.inputs),
                "budget": problem.budget,
                "route": result.method,
                "warning": " ".join(result.warnings),
                "covered": 1 - is_outside.mean(),
                "far_off": (is_outside & (errors > _FAR_OFF)).mean(),
                "squared_error": np.mean(errors**2),
                "half_width": np.median(margins),
                "seconds": process_time() - started,
            }
        )
    return rows


def _cells(results: pd.DataFrame) -> list[str]:
    """All but the first two are over the results with no warning."""
    quiet = results[results.warning == ""]
    by_problem = quiet.groupby("problem")
    errors = np.sqrt(by_problem.squared_error.mean())
    return [
        f"{len(results):,}",
        f"{1 - len(quiet) / len(results):.1%}",
        f"{quiet.covered.mean():.1%}",
        f"{quiet.far_off.mean():.2%}",
        f"{(by_problem.half_width.median() / errors).median():.1f}",
        f"{errors.median():.1e}",
        f"{quiet.seconds.median():.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=560)
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--shapes", choices=SHAPES, default="held out")
    parser.add_argument("--to", help="a CSV file for every result")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(trials, shapes=options.shapes, seeds=options.seeds), range(options.problems))
        results = pd.DataFrame([row for rows in found for row in rows])
    if options.to:
        results.to_csv(options.to)
    print_header(f"Random problems, {options.shapes}", _HEADER)
    print_row(["all", *_cells(results)])
    for column in ("kind", "route"):
        for name, group in results.groupby(column):
            print_row([name, *_cells(group)])


if __name__ == "__main__":
    main()
