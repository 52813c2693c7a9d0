"""`make engine`: honest intervals, "auto" against plain sampling, few runs, and many inputs."""

import argparse
import tracemalloc
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

import shapley_core as sc
from shapley_core.teaching.explorer.setting import Setting

from .cases import CASES
from .references import FLOOD_SHAPLEY, REFERENCES
from .scoring import Score, ours, print_header, print_row, score

_CLAYTON = "Ishigami, Clayton"
_INTERVALS = [
    ("exp, 6 inputs", "hermite", 2**10),
    ("exp, 6 inputs", "hermite", 2**13),
    ("sin + cos, 8 inputs", "hermite", 2**11),
    ("Sobol' g, 8 inputs", "hermite", 2**11),
    ("steps, 4 inputs", "hermite", 2**12),
    ("event, 5 inputs", "hermite", 2**13),
    ("exp, 6 inputs", "sampling", 2**16),
    (_CLAYTON, "sampling", 2**14),
    ("Sobol' g, 8 inputs", "sampling", 2**17),
    ("steps, 4 inputs", "sampling", 2**15),
    ("event, 5 inputs", "sampling", 2**16),
    ("exp, 6 inputs", "orderings", 2**14),
    ("Sobol' g, 8 inputs", "orderings", 2**15),
    ("event, 5 inputs", "orderings", 2**14),
    ("chain, 30 inputs", "orderings", 2**15),
]
_ROUGH = ["Sobol' g, 3 inputs", "Sobol' g, 8 inputs", "steps, 4 inputs", "event, 5 inputs", _CLAYTON]


def _score(name: str, method: str, budget: int, seeds: int) -> Score:
    case = REFERENCES[name] if name == _CLAYTON else CASES[name]()
    return score(ours(case.model, case.inputs, budget, method), case.shapley, seeds)


def intervals() -> None:
    print_header("95% intervals over 200 seeds", ["Case", *Score.HEADER])
    for name, method, budget in _INTERVALS:
        print_row([name, *_score(name, method, budget, 200).cells()])


def rough() -> None:
    print_header("RMSE over 40 seeds", ["Case", "Budget", "Auto takes", "Auto", "Sampling", "Ratio"])
    for name in _ROUGH:
        for budget in (2**14, 2**18):
            auto, plain = (_score(name, method, budget, 40) for method in ("auto", "sampling"))
            errors = f"{auto.rmse:.1e} {plain.rmse:.1e} {auto.rmse / plain.rmse:.2f}".split()
            print_row([name, f"{budget:,}", auto.method, *errors])


def few() -> None:
    study = replace(Setting.initial("flood").study(), budget=500)
    worst = max(np.abs(replace(study, seed=seed).run().shapley - FLOOD_SHAPLEY).max() for seed in range(200))
    print(f"\nFlood from 500 runs: no share of 200 seeds is more than {worst:.4f} from the published one.")


def many() -> None:
    case = CASES["chain, 30 inputs"]()
    print_header("30 chained inputs", [*Score.HEADER, "Peak memory (MB)"])
    for budget, seeds in ((10**6, 20), (10**7, 2)):
        tracemalloc.start()
        sc.analyze(case.model, case.inputs, budget=budget)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print_row([*score(ours(case.model, case.inputs, budget), case.shapley, seeds).cells(), peak >> 20])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (intervals, rough, few, many)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    with threadpool_limits(1, user_api="blas"):
        for chosen in parser.parse_args().only:
            parts[chosen]()
