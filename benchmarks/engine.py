"""`make engine`: intervals, rough models, few runs, many inputs and outputs, rare events, and memory."""

import argparse
import tracemalloc
from dataclasses import replace
from time import process_time

import numpy as np
from scipy import stats
from threadpoolctl import threadpool_limits

import shapley_core as sc
from shapley_core.arrays import Array, Model
from shapley_core.routes.choice import ROUTES
from shapley_core.teaching.explorer.setting import Setting

from .cases import CASES, event
from .few_runs import FEW_RUNS
from .references import FLOOD_SHAPLEY, REFERENCES, chain, named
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
    print_header("RMSE over 20 seeds", ["Case", "Budget", "Auto takes", "Auto", "Sampling", "Ratio"])
    for name in _ROUGH:
        for budget in (2**14, 2**18):
            auto, plain = (_score(name, method, budget, 20) for method in ("auto", "sampling"))
            errors = f"{auto.rmse:.1e} {plain.rmse:.1e} {auto.rmse / plain.rmse:.2f}".split()
            print_row([name, f"{budget:,}", auto.method, *errors])


def few() -> None:
    print_header("From few runs, over 10 seeds", ["Case", *Score.HEADER])
    for name, case in FEW_RUNS.items():
        print_row([name, *score(ours(case.model, case.inputs, case.runs), case.shapley, 10).cells()])
    flood = replace(Setting.initial("flood").study(), budget=500)
    worst = max(np.abs(replace(flood, seed=seed).run().shapley - FLOOD_SHAPLEY).max() for seed in range(50))
    print(f"\nFlood from 500 runs: no share of 50 seeds is more than {worst:.4f} from the published one.")


def outputs() -> None:
    """A damped oscillator over time. The truth is the model itself under pick-freeze."""
    times = np.linspace(0.05, 10, 200)

    def model(x: Array) -> Array:
        height, damping, frequency, level, drift = x.T[:, :, None]
        return np.asarray(
            height * np.exp(-damping * times) * np.cos(frequency * times) + level + drift * times
        )

    laws = [stats.lognorm(0.2), stats.uniform(0.1, 0.3), stats.uniform(1, 0.6), *[stats.norm(0, 0.02)] * 2]
    print_header(
        "200 outputs from 400 runs",
        ["Copula", "Method", "RMSE", "CPU (s)", "Intervals that meet the truth's"],
    )
    for copula in (None, sc.GaussianCopula(0.4), sc.ClaytonCopula(1)):
        inputs, started = named(laws, copula), process_time()
        results = sc.analyze(model, inputs, outputs=times, budget=400)
        seconds, found = process_time() - started, results.to_frame()
        truth = sc.analyze(model, inputs, outputs=times, method="sampling", budget=2**22).to_frame()
        rmse = np.sqrt(np.mean((found.shapley - truth.shapley) ** 2))
        covered = (found.shapley_low <= truth.shapley_high) & (truth.shapley_low <= found.shapley_high)
        print_row(
            [copula, results.aggregate().method, f"{rmse:.1e}", f"{seconds:.1f}", f"{covered.mean():.1%}"]
        )


def rare() -> None:
    print_header(
        "Rare events from 100,000 runs, over 40 seeds", ["Case", "p", *Score.HEADER, "Coverage of p"]
    )
    planes = {
        "8 independent inputs": (np.ones(8), np.eye(8)),
        "10 chained inputs": (1 / np.arange(1, 11), chain(10, 0.5)),
    }
    for chance in (1e-4, 1e-6):
        for name, plane in planes.items():
            case = event(*plane, stats.norm.isf(chance))
            _rare_row(name, case.model, case.inputs, case.shapley, chance)
    # For A or B, independent, val({A}) = Var A × P(not B)².
    each = np.array([7e-5, 3e-5])
    chance, limits = 1 - (1 - each).prod(), stats.norm.isf(each)
    first = each * (1 - each) * (1 - each[::-1]) ** 2 / (chance * (1 - chance))
    truth, inputs = np.array([*(first + (1 - first.sum()) / 2), *[0] * 6]), named([stats.norm()] * 8)
    _rare_row("Two regions", lambda x: (x[:, 0] > limits[0]) | (x[:, 1] < -limits[1]), inputs, truth, chance)


def _rare_row(name: str, model: Model, inputs: sc.Inputs, truth: Array, chance: float) -> None:
    spans = [sc.analyze(model, inputs, budget=10**5, rng=seed).probability_interval for seed in range(40)]
    held = np.mean([span is not None and span[0] <= chance <= span[1] for span in spans])
    print_row([name, f"{chance:.0e}", *score(ours(model, inputs, 10**5), truth, 40).cells(), f"{held:.0%}"])


def switches() -> None:
    inputs, started = named([stats.bernoulli(0.3)] * 8, sc.GaussianCopula(0.5)), process_time()
    sc.analyze(lambda x: x @ np.arange(1, 9), inputs)
    print(f"\nEight Bernoulli(0.3) under a Gaussian copula take {process_time() - started:.1f} s.")


def _peak_megabytes(model: Model | str, inputs: sc.Inputs, budget: int, method: str = "auto") -> int:
    tracemalloc.start()
    sc.analyze(model, inputs, method=method, budget=budget)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak >> 20


def memory() -> None:
    print_header("A budget of 2²⁶", ["Method", "Peak memory (MB)"])
    for method in ROUTES:
        inputs = named([stats.norm()] * (3 if method == "quadrature" else 6), sc.GaussianCopula(0.3))
        formula = " + ".join(f"abs({name})" for name in inputs.names) + " > 14" * (method == "rare event")
        print_row([method, _peak_megabytes(formula, inputs, 2**26, method)])


def many() -> None:
    case = CASES["chain, 30 inputs"]()
    print_header("30 chained inputs", [*Score.HEADER, "Peak memory (MB)"])
    for budget, seeds in ((10**6, 20), (10**7, 2)):
        peak = _peak_megabytes(case.model, case.inputs, budget)
        print_row([*score(ours(case.model, case.inputs, budget), case.shapley, seeds).cells(), peak])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (intervals, rough, few, outputs, rare, switches, memory, many)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    with threadpool_limits(1, user_api="blas"):
        for chosen in parser.parse_args().only:
            parts[chosen]()
