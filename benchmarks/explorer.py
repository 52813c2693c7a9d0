"""`make speed`: the accuracy and the computing time behind the Explorer and the lessons."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import median
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_limits

import shapley_core as sc
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.results.indices import value_table
from shapley_core.teaching.explorer.setting import COPULAS, Setting

from .lessons import MOVES
from .references import REFERENCES, chain
from .scoring import print_header, print_row


def milliseconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        started = perf_counter()
        work()
        times.append(1000 * (perf_counter() - started))
    return median(times)


def _settings(function: str) -> Iterator[Setting]:
    """Every copula in every structure, at 2, 3 and the most inputs, with every marginal."""
    initial = Setting.initial(function)
    entry = initial.entry
    for size in sorted({2, 3, entry.sizes[1]}) if entry.sizes else [initial.size]:
        sized = replace(initial, size=size, beta=entry.default_beta(size), pair=(0, size - 1), rho=0.3)
        for marginal in entry.shared_laws if entry.laws is None else [entry.marginal]:
            for copula in COPULAS:
                setting = replace(sized, marginal=marginal, copula=copula)
                yield from (replace(setting, structure=structure) for structure in setting.structures())


def _solve(setting: Setting) -> None:
    with suppress(sc.InputError):
        setting.study().run()


def _print_times(title: str, times: dict[Setting, float]) -> None:
    slowest = max(times, key=times.__getitem__)
    where = (
        f"{slowest.function}, {slowest.size} {slowest.marginal} inputs, {slowest.copula}, {slowest.structure}"
    )
    print_row([title, len(times), f"{median(times.values()):.0f}", f"{times[slowest]:.0f}", where])


def main() -> None:
    print_header("Black boxes with the default budget", ["Case", "Route", "Largest error", "Error estimate"])
    for name, case in REFERENCES.items():
        result = sc.analyze(case.model, case.inputs)
        print_row([name, result.method, f"{case.error(result):.0e}", f"{value_table(result).slack:.0e}"])

    settings = [setting for function in CATALOGUE for setting in _settings(function)]
    times = {setting: milliseconds(partial(_solve, setting)) for setting in settings}
    print_header("Milliseconds a setting", ["Inputs", "Settings", "Median", "Slowest", "Which"])
    _print_times("Up to three", {setting: time for setting, time in times.items() if setting.size <= 3})
    _print_times("More", {setting: time for setting, time in times.items() if setting.size > 3})

    print_header("Milliseconds", ["Work", "Median"])
    for size in (15, 20):
        work = partial(sc.linear_gaussian, np.ones(size), chain(size, 0.5))
        print_row([f"linear_gaussian, {size} inputs", f"{milliseconds(work, 5):.0f}"])
    for name, move in MOVES.items():
        print_row([name, f"{milliseconds(move, 5):.0f}"])


if __name__ == "__main__":
    with threadpool_limits(1, user_api="blas"):
        main()
