"""An epidemic as a program of its own, which knows nothing of Shapley Explorer.

    python simulate.py design.csv --to results.csv

It writes the share of people who are infectious on each of 30 days. As on a real cluster, the runs come back
in no order, and one in a hundred is lost.
"""

import argparse
import csv
import random
import sys
from pathlib import Path

DAYS, STEPS_A_DAY = 30, 10


def infectious(r0: float, latent_days: float, ill_days: float, first_cases: float) -> list[float]:
    """The SEIR model, by Euler's method."""
    susceptible, exposed, ill, curve = 1 - first_cases, 0.0, first_cases, []
    for _ in range(DAYS):
        for _ in range(STEPS_A_DAY):
            caught = r0 / ill_days * susceptible * ill / STEPS_A_DAY
            sickened, recovered = exposed / latent_days / STEPS_A_DAY, ill / ill_days / STEPS_A_DAY
            susceptible, exposed = susceptible - caught, exposed + caught - sickened
            ill = ill + sickened - recovered
        curve.append(ill)
    return curve


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("design", type=Path)
    parser.add_argument("--to", type=Path)
    options = parser.parse_args()
    runs = list(csv.DictReader(options.design.read_text("utf-8").splitlines()))
    with options.to.open("w", encoding="utf-8") if options.to else sys.stdout as results:
        print("run", *(f"day{day}" for day in range(1, DAYS + 1)), sep=",", file=results)
        for run in random.Random(0).sample(runs, len(runs) - len(runs) // 100):
            label = run.pop("run")
            curve = infectious(**{name: float(value) for name, value in run.items()})
            print(label, *curve, sep=",", file=results)
