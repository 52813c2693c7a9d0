"""How well `design` and `analyze_runs` recover known shares: python -m benchmarks.simulators [--seeds N]."""

import argparse
from collections.abc import Callable
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import shapley_core as sc
from shapley_core.results.indices import half_widths

_ROWS = 20_000
#: The inputs, the model and its exact Shapley effects.
Case = tuple[sc.Inputs | pd.DataFrame, Callable[[pd.DataFrame], Any], list[float]]


def _ishigami(x: pd.DataFrame) -> Any:
    return np.sin(x["a"]) * (1 + 0.1 * x["c"] ** 4) + 7 * np.sin(x["b"]) ** 2


def curved_rows(random: np.random.Generator) -> Case:
    a, e, c = random.standard_normal((3, _ROWS))
    rows = pd.DataFrame({"a": a, "b": a**2 + e / 2, "c": c})
    return rows, lambda x: x["b"] + x["c"], [4 / 13, 5 / 13, 4 / 13]


def product_rows(random: np.random.Generator) -> Case:
    a, b, e = random.standard_normal((3, _ROWS))
    rows = pd.DataFrame({"a": a, "b": b, "c": (a + e) / np.sqrt(2)})
    return rows, lambda x: x["a"] + x["b"] * x["c"], [10 / 24, 7 / 24, 7 / 24]


def _ishigami_law() -> sc.Inputs:
    return sc.Inputs(dict.fromkeys("abc", stats.uniform(-np.pi, 2 * np.pi)))


def _ishigami_shares() -> list[float]:
    first, second, both = (1 + np.pi**4 / 50) ** 2 / 2, 49 / 8, 8 * np.pi**8 / 22500
    return list(np.array([first + both / 2, second, both / 2]) / (first + second + both))


def ishigami_rows(random: np.random.Generator) -> Case:
    return _ishigami_law().sample(_ROWS, random), _ishigami, _ishigami_shares()


def ishigami_law(random: np.random.Generator) -> Case:
    return _ishigami_law(), _ishigami, _ishigami_shares()


def exponential_law(random: np.random.Generator) -> Case:
    beta, corr = [0.3, 0.25, 0.2, 0.15, 0.1, 0], 0.5 ** np.abs(np.subtract.outer(range(6), range(6)))
    inputs = sc.Inputs(dict.fromkeys("abcdef", stats.norm()), sc.GaussianCopula(corr))
    return inputs, lambda x: np.exp(x @ beta), list(sc.exponential_gaussian(beta, corr).shapley)


CASES = {
    "b + c with b = a² + e/2; 20,000 rows": curved_rows,
    "a + bc with corr(a, c) = √½; 20,000 rows": product_rows,
    "Ishigami; 20,000 rows": ishigami_rows,
    "Ishigami; its law": ishigami_law,
    "exp(βᵀx); 6 chained normals": exponential_law,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    seeds = parser.parse_args().seeds
    print(
        "| Case, 300 runs of which 3 fail | Largest error | Mean half-width | Truth inside | Warned | CPU s |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for title, case in CASES.items():
        errors, margins, warned, start = [], [], 0, process_time()
        for seed in range(seeds):
            inputs, model, truth = case(np.random.default_rng(seed))
            x = sc.design(inputs, 300, rng=seed)
            result = sc.analyze_runs(x, model(x).sample(297, random_state=seed), inputs, rng=seed)
            assert isinstance(result, sc.Indices)
            errors += list(np.abs(result.shapley - truth))
            margins += list(half_widths(result, "shapley"))
            warned += bool(result.warnings)
        inside = f"{np.less_equal(errors, margins).sum()} of {len(errors)}"
        seconds = (process_time() - start) / seeds
        sizes = f"{max(errors):.2g} | {np.mean(margins):.2g}"
        print(f"| {title} | {sizes} | {inside} | {warned} of {seeds} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
