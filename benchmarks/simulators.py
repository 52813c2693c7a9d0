"""Finished runs and freezing costs against known values: python -m benchmarks.simulators [--seeds N]."""

import argparse
from collections.abc import Callable
from itertools import combinations
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import shapley_core as sc
from shapley_core.results.indices import half_widths

_ROWS = 20_000
#: The inputs, the model and its exact Shapley effects.
Case = tuple[sc.Inputs | pd.DataFrame, Callable[[pd.DataFrame], Any], Any]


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


def kinked_law(random: np.random.Generator) -> Case:
    """Sobol' g, whose factors have the variances ``parts``."""
    offsets = np.array([0, 1, 4.5, 9])
    parts = 1 / (3 * (1 + offsets) ** 2)
    subsets = [list(chosen) for size in range(1, 5) for chosen in combinations(range(4), size)]
    shares = np.array([sum(parts[u].prod() / len(u) for u in subsets if j in u) for j in range(4)])
    inputs = sc.Inputs(dict.fromkeys("abcd", stats.uniform()))
    return inputs, lambda x: ((abs(4 * x - 2) + offsets) / (1 + offsets)).prod(axis=1), shares / shares.sum()


def category_rows(random: np.random.Generator) -> Case:
    """Var a = 1 and Var(level) = 8/3 alone; the rest of Y is their interaction, of variance 2/3."""
    rows = pd.DataFrame({"a": random.standard_normal(_ROWS), "level": random.choice(list("pqr"), _ROWS)})

    def model(x: pd.DataFrame) -> Any:
        level = x["level"].map({"p": 0, "q": 1, "r": -1})
        return x["a"] + (2 + x["a"]) * level

    return rows, model, [4 / 13, 9 / 13]


CASES = {
    "b + c with b = a² + e/2; 20,000 rows": curved_rows,
    "a + bc with corr(a, c) = √½; 20,000 rows": product_rows,
    "Ishigami; 20,000 rows": ishigami_rows,
    "Ishigami; its law": ishigami_law,
    "exp(βᵀx); 6 chained normals": exponential_law,
    "Sobol' g; 4 inputs": kinked_law,
    "A number times a category; 20,000 rows": category_rows,
}
_PAIR = sc.Inputs(dict.fromkeys("ab", stats.norm()), sc.GaussianCopula(0.6))
_LOGNORMAL_VARIANCE = np.exp(0.8) * np.expm1(0.8)


def _fixed_in_exponential() -> float:
    """E (e^(s + t) − e^t)² for s, t = a/2, b/2, from the normal's moment generating function."""
    return float(np.exp(1.6) - 2 * np.exp((0.25 + 1 + 4 * 0.15) / 2) + np.exp(0.5))


#: A formula, its inputs from a seed, and the exact cost of fixing the first.
FREEZING: dict[str, tuple[str, Callable[[int], Any], float]] = {
    "ab; normals, ρ = 0.6": ("a * b", lambda seed: _PAIR, 1.72 / 1.36),
    "exp((a + b)/2); the same": (
        "exp((a + b)/2)",
        lambda seed: _PAIR,
        _fixed_in_exponential() / _LOGNORMAL_VARIANCE,
    ),
    "The event a > 2; the same": ("a > 2", lambda seed: _PAIR, 1 / stats.norm.cdf(2)),
    "a + b; 3,000 rows of the same": ("a + b", lambda seed: _PAIR.sample(3000, seed), 1 / 3.2),
}


def moved(seeds: int) -> None:
    """The runs are designed for one correlation, and analysed under others."""
    print("\n| exp(a/2 + b/4), 60 runs made for ρ = 0.9 | Largest error | Truth inside | Warned |")
    print("|---|--:|--:|--:|")
    normals = dict.fromkeys("ab", stats.norm())
    designs = [sc.design(sc.Inputs(normals, sc.GaussianCopula(0.9)), 60, rng=seed) for seed in range(seeds)]
    for rho in (0.9, 0.7, 0, -0.9):
        truth = sc.exponential_gaussian([0.5, 0.25], [[1, rho], [rho, 1]]).shapley[0]
        errors, inside, warned = [], 0, 0
        for x in designs:
            result = sc.analyze_runs(x, np.exp(x @ [0.5, 0.25]), sc.Inputs(normals, sc.GaussianCopula(rho)))
            assert isinstance(result, sc.Indices)
            errors.append(abs(result.shapley[0] - truth))
            inside += errors[-1] <= half_widths(result, "shapley")[0]
            warned += any("do not cover" in warning for warning in result.warnings)
        print(f"| ρ = {rho} | {max(errors):.2g} | {inside} of {seeds} | {warned} of {seeds} |", flush=True)


def freezing(seeds: int) -> None:
    print("\n| Freezing cost of a | Truth | RMSE | Truth inside |\n|---|--:|--:|--:|")
    for title, (formula, inputs, truth) in FREEZING.items():
        found = [sc.freezing_cost(formula, inputs(seed), at={"a": 0}, rng=seed) for seed in range(seeds)]
        cost, low, high = np.array([frame.iloc[0, :3] for frame in found], dtype=float).T
        rmse, inside = np.sqrt(np.mean((cost - truth) ** 2)), ((low <= truth) & (truth <= high)).sum()
        print(f"| {title} | {truth:.4f} | {rmse:.2g} | {inside} of {seeds} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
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
    moved(seeds)
    freezing(10 * seeds)


if __name__ == "__main__":
    main()
