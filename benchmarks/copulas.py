"""`make copulas`: the default call under every copula and structure, against long pick-freeze runs."""

import argparse
import shelve
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import gettempdir
from time import process_time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import shapley_core as sc
from shapley_core.arrays import Array
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.results.indices import KINDS, half_widths
from shapley_core.studies.study import Study
from shapley_core.teaching.explorer.setting import COPULAS, Setting

from .scoring import print_header, print_row

_RHOS = (-0.5, 0.3, 0.6, 0.9)
_REFERENCE_RUNS = 2**23
#: Formulas that are not in the catalogue, on the inputs of a function that is.
_OTHERS = {
    "resonance": ("portfolio", "1 / sqrt((1 - (x3/500)^2)^2 + 0.3) + x1 * x2 / 20 + x4 / 900"),
    "weakest link": ("flood", "min(Q/1000, Ks/25, Zv - 48.5) + (Zm > 55.2) / 5"),
    "ridge": ("sobol-g", "tanh(3*(x1 + x2 - x3 - x4)) + x5*x6 + sin(4*x7)*x8"),
}


def settings(function: str) -> Iterator[Setting]:
    """A ρ that the structure cannot take is left out."""
    for copula in list(COPULAS)[1:]:
        setting = replace(Setting.initial(function), copula=copula)
        for structure in setting.structures():
            shaped = replace(setting, structure=structure)
            yield from (replace(shaped, rho=rho) for rho in _RHOS if shaped.nearest_rho(rho) == rho)


def studies(name: str) -> Iterator[tuple[Setting, Study]]:
    function, formula = _OTHERS.get(name, (name, ""))
    for setting in settings(function):
        study = setting.study()
        yield setting, replace(study, formula=formula or study.formula)


def _shares(result: sc.Indices) -> Array:
    return np.array([getattr(result, kind) for kind in KINDS])


def _reference(study: Study) -> tuple[Array, Array]:
    method = "sampling" if len(study.laws) <= 6 else "orderings"
    result = replace(study, budget=_REFERENCE_RUNS, seed=1000).run(method=method)
    return _shares(result), np.array([half_widths(result, kind) for kind in KINDS])


def _trials(name: str, seed: int, kept: Path) -> Iterator[dict[str, object]]:
    with shelve.open(kept / name) as references:
        for setting, study in studies(name):
            if study.cache_key() not in references:
                references[study.cache_key()] = _reference(study)
            (truth, truth_margins), started = references[study.cache_key()], process_time()
            result = replace(study, seed=seed).run()
            seconds, errors = process_time() - started, np.abs(_shares(result) - truth)
            margins = np.hypot([half_widths(result, kind) for kind in KINDS], truth_margins)
            yield {
                "model": name,
                "setting": f"{setting.copula}, {setting.structure}, ρ = {setting.rho}",
                "route": result.method,
                "error": errors.max(),
                "reference_margin": truth_margins.max(),
                "covered": np.mean(errors <= margins + 1e-9),
                "is_warned": bool(result.warnings),
                "seconds": seconds,
            }


def _cells(trials: pd.DataFrame) -> list[object]:
    """Errors count only where the reference itself is good to 0.01."""
    errors = trials.error[trials.reference_margin < 0.01]
    return [
        len(trials),
        len(errors),
        f"{(errors <= 0.01).mean():.1%}",
        f"{errors.max():.4f}",
        f"{trials.covered.mean():.1%}",
        f"{1000 * trials.seconds.median():.0f}",
        f"{1000 * trials.seconds.max():.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*CATALOGUE, *_OTHERS], default=[*CATALOGUE, *_OTHERS])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--to", help="a CSV file for every result")
    kept = Path(gettempdir()) / "shapley-references"
    parser.add_argument("--references", type=Path, default=kept, help="a folder that keeps the long runs")
    options = parser.parse_args()
    options.references.mkdir(exist_ok=True)
    trials = pd.DataFrame(
        [row for name in options.only for row in _trials(name, options.seed, options.references)]
    )
    if options.to:
        trials.to_csv(options.to)
    header = [
        "Model",
        "Settings",
        "Judged",
        "Within 0.01",
        "Worst",
        "Coverage",
        "Median (ms)",
        "Slowest (ms)",
    ]
    print_header("The largest error of any index", header)
    for name, group in trials.groupby("model", sort=False):
        print_row([name, *_cells(group)])
    if (in_catalogue := trials.model.isin(list(CATALOGUE))).any():
        print_row(["The catalogue", *_cells(trials[in_catalogue])])


if __name__ == "__main__":
    with threadpool_limits(1, user_api="blas"):
        main()
