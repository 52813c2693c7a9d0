"""`make honesty`: on random problems, does every interval hold the truth, and is it no wider than need be?"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import shapley_core as sc

from .families import FAMILIES
from .problems import GRID_ERROR
from .scoring import print_header, print_row

_FAR_OFF = 0.02
_HEADER = ["", "Results", "Refused", "Warned", "Coverage", "Far off", "Width", "Width of all", "RMSE", "CPU"]


def trials(job: tuple[str, int], seeds: int) -> list[dict[str, Any]]:
    """One problem's results under default settings, for a few seeds."""
    family, number = job
    trial, rows = FAMILIES[family](np.random.default_rng([number, *family.encode()])), []
    for seed in range(number * seeds, (number + 1) * seeds):
        row, started = {"family": family, "problem": number, "kind": trial.kind}, process_time()
        try:
            with threadpool_limits(1):
                answer = trial.answer(seed)
        except sc.InputError as refusal:
            rows.append(row | {"refusal": str(refusal)})
            continue
        errors = np.abs(answer.values - trial.truth)
        is_outside = ~(errors <= answer.margins + GRID_ERROR)
        row |= {
            "can_tell": trial.can_tell,
            "route": answer.route,
            "warned": answer.is_warned,
            "covered": 1 - is_outside.mean(),
            "far_off": (is_outside & ~(errors < _FAR_OFF)).mean(),
            "squared_error": np.mean(errors**2),
            "half_width": np.median(answer.margins),
            "seconds": process_time() - started,
        }
        rows.append(row)
    return rows


def _width(results: pd.DataFrame) -> str:
    """The median over the problems. Those that are right to within the truth's own error are left out."""
    by_problem = results.groupby(["family", "problem"])
    errors = np.sqrt(by_problem.squared_error.mean())
    widths = (by_problem.half_width.median() / errors)[errors > GRID_ERROR]
    return f"{widths.median():.1f}" if len(widths) else ""


def _cells(results: pd.DataFrame) -> list[str]:
    answered = results.dropna(subset="covered")
    return [
        f"{len(results):,}",
        f"{1 - len(answered) / len(results):.1%}",
        f"{answered.warned.mean():.0%}",
        f"{answered.covered.mean():.1%}",
        f"{answered.far_off.mean():.2%}",
        _width(answered[answered.can_tell.astype(bool)]),
        _width(answered),
        f"{np.sqrt(answered.squared_error.median()):.1e}",
        f"{answered.seconds.median():.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--problems", type=int, default=100, help="of each family; a quarter with many inputs"
    )
    parser.add_argument("--first", type=int, default=4000, help="those below 4,000 were used for tuning")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--only", nargs="+", choices=FAMILIES, default=FAMILIES)
    parser.add_argument("--to", help="a CSV file for every result")
    options = parser.parse_args()
    counts = {family: options.problems // (4 if family == "many_inputs" else 1) for family in options.only}
    jobs = [(family, options.first + at) for family, count in counts.items() for at in range(count)]
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(trials, seeds=options.seeds), jobs)
        results = pd.DataFrame([row for rows in found for row in rows])
    if options.to:
        results.to_csv(options.to)
    print_header("Random problems", _HEADER)
    print_row(["**all**", *_cells(results)])
    for family, group in results.groupby("family", sort=False):
        print_row([f"**{family}**".replace("_", " "), *_cells(group)])
        for kind, part in group.groupby("kind"):
            print_row([kind, *_cells(part)])


if __name__ == "__main__":
    main()
