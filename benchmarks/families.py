"""Families of random problems that invite a confident wrong answer, for `make honesty`."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import signal, special, stats

import shapley_core as sc
from shapley_core.arrays import Array, Model
from shapley_core.results.indices import KINDS, half_widths

from . import problems
from .separable import Curve, Separable, Term, standardised
from .user_designs import DESIGNS

NORMAL, UNIFORM = stats.norm(), stats.uniform()
_NOISES = ("even", "uneven", "skewed", "rare")
Random = np.random.Generator


@dataclass(frozen=True)
class Answer:
    values: Array
    margins: Array
    route: str
    is_warned: bool


@dataclass(frozen=True)
class Trial:
    """``answer`` takes a seed. Width is judged only where the runs ``can_tell``."""

    kind: str
    answer: Callable[[int], Answer]
    truth: Array
    can_tell: bool = True


def _of(result: Any) -> Answer:
    values = np.array([getattr(result, kind) for kind in KINDS])
    margins = np.array([half_widths(result, kind) for kind in KINDS])
    return Answer(values, margins, result.method, bool(result.warnings))


def _pick(rng: Random, choices: Any) -> Any:
    return list(choices)[rng.integers(len(choices))]


def _between(rng: Random, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _curve(rng: Random, law: Any) -> Curve:
    """Of an input's level from 0 to 1: straight, bent, steep, wavy or kinked."""
    at, rate, waves = rng.uniform(0.2, 0.8), rng.uniform(2, 7), rng.uniform(2, 9)
    shape = _pick(
        rng,
        [
            lambda u: u,
            lambda u: (u - at) ** 2,
            lambda u: np.exp(-rate * u),
            lambda u: special.expit(5 * rate * (u - at)),
            lambda u: np.sin(waves * u + rate),
            lambda u: np.maximum(u, at),
        ],
    )
    return standardised(lambda x: shape(law.cdf(x) if law is not UNIFORM else x), law)


def _plain(rng: Random, inputs: int, law: Any = UNIFORM) -> Separable:
    """A few inputs matter most, the last may be idle, and two may interact."""
    curves = [_curve(rng, law) for _ in range(inputs - (inputs > 2 and rng.random() < 0.5))]
    terms: list[Term] = [(rng.uniform(0.5, 1) / (1 + at) ** 0.5, {at: one}) for at, one in enumerate(curves)]
    if rng.random() < 0.6:
        terms.append((rng.uniform(0.3, 0.8), {0: curves[0], 1: _curve(rng, law)}))
    return Separable([law] * inputs, terms)


def _with(model: Separable, laws: list[Any], curves: list[Curve], share: float) -> Separable:
    """With more inputs, whose product has about this share of the variance."""
    factors = dict(enumerate(curves, len(model.laws)))
    alone = Separable(laws, [(1, dict(enumerate(curves)))]).values[-1]
    size = np.sqrt(model.values[-1] * share / (1 - share) / alone)
    return Separable([*model.laws, *laws], [*model.terms, (size, factors)])


def _frame(model: Separable, levels: Array) -> pd.DataFrame:
    columns = [law.ppf(column) for law, column in zip(model.laws, levels.T, strict=True)]
    return pd.DataFrame(np.transpose(columns), columns=model.inputs.names)


def _by_any_means(model: Separable, how: str, runs: int | None, run: Callable[[int], Model]) -> Any:
    def answer(seed: int) -> Answer:
        if how == "analyze" or runs is None:
            return _of(sc.analyze(run(seed), model.inputs, budget=runs, rng=seed))
        x = model.inputs.sample(runs, seed) if how == "sample" else sc.design(model.inputs, runs, rng=seed)
        if how.endswith("repeats"):
            x = pd.concat([x.head(runs // int(how[0]))] * int(how[0]), ignore_index=True)
        return _of(sc.analyze_runs(x, run(seed)(x.to_numpy()), model.inputs, rng=seed))

    return answer


def general(rng: Random) -> Trial:
    problem = problems.draw(int(rng.integers(2**31)))

    def answer(seed: int) -> Answer:
        return _of(sc.analyze(problem.model(seed), problem.inputs, budget=problem.budget, rng=seed))

    return Trial(problem.kind, answer, problem.indices)


def designs(rng: Random) -> Trial:
    model, runs = _plain(rng, int(rng.integers(2, 6))), int(_between(rng, 60, 400))
    kind = _pick(rng, [*DESIGNS, "failures", "box"])
    make, can_tell = DESIGNS.get(kind, (DESIGNS["Latin hypercube"][0], False))
    reach, limit = rng.uniform(1.2, 2), rng.uniform(1, 2) * np.sqrt(model.values[-1])
    if kind == "box":
        model = _with(model, [NORMAL], [lambda x: np.maximum(np.abs(x) - reach, 0)], rng.uniform(0.02, 0.15))

    def answer(seed: int) -> Answer:
        levels = make(len(model.laws), runs, np.random.default_rng(seed))
        x = _frame(model, levels)
        if kind == "box":
            x.iloc[:, -1] = reach * (2 * levels[:, -1] - 1)
        y = np.where((model(x) > limit) & (kind == "failures"), np.nan, model(x))
        return _of(sc.analyze_runs(x, y, model.inputs, rng=seed))

    return Trial(kind, answer, model.indices(), can_tell)


def _noisy(rng: Random, model: Separable, shape: str) -> tuple[Callable[[int], Model], float]:
    """The model with a seed for its noise, and the variance of that: from 5% to 90% of the whole."""
    share = rng.uniform(0.05, 0.9)
    variance, chance = model.values[-1] * share / (1 - share), _between(rng, 0.002, 0.05)

    def with_seed(seed: int) -> Model:
        fresh = np.random.default_rng([seed, 1])

        def run(x: Array) -> Array:
            if shape == "rare":
                noise = ((fresh.random(len(x)) < chance) - chance) / np.sqrt(chance * (1 - chance))
            elif shape == "skewed":
                noise = fresh.exponential(size=len(x)) - 1
            else:
                noise = fresh.normal(size=len(x)) * (np.sqrt(2 * x[:, 0]) if shape == "uneven" else 1)
            return np.asarray(model(x) + np.sqrt(variance) * noise)

        return run

    return with_seed, variance


def noise_with_repeats(rng: Random) -> Trial:
    model, how = (
        _plain(rng, int(rng.integers(2, 6))),
        _pick(rng, ["analyze", "analyze", "2 repeats", "4 repeats"]),
    )
    runs = (
        int(_between(rng, 120, 600))
        if rng.random() < 0.6 or how != "analyze"
        else int(_between(rng, 2e3, 1e6))
    )
    run, variance = _noisy(rng, model, _pick(rng, _NOISES[: 3 + (runs > 20_000)]))
    return Trial(how, _by_any_means(model, how, runs, run), model.indices(variance))


def noise_without_repeats(rng: Random) -> Trial:
    """Some of these have noise, and some detail that is too fine for the runs."""
    model, how = _plain(rng, int(rng.integers(2, 5))), _pick(rng, ["design", "sample"])
    runs, shape = int(_between(rng, 100, 500)), _pick(rng, ["even", *_NOISES[:3]])
    run, variance = _noisy(rng, model, shape)
    if rng.random() < 0.7:
        answer = _by_any_means(model, how, runs, run)
        return Trial(f"{shape} noise", answer, model.indices(variance), can_tell=shape == "even")
    waves, count = rng.uniform(30, 90), int(rng.integers(1, 4))
    rough = _with(model, [UNIFORM] * count, [lambda x: np.sin(waves * x)] * count, rng.uniform(0.1, 0.6))
    return Trial(
        "detail", _by_any_means(rough, how, runs, lambda seed: rough), rough.indices(), can_tell=False
    )


def _beyond(side: int, limit: float) -> Curve:
    return lambda x: side * x > limit


def _system(groups: list[list[int]], laws: list[Any], failing: list[Curve]) -> Separable:
    """It fails if every part of any group does. By inclusion and exclusion that is a sum of products."""
    chosen = [some for size in range(1, len(groups) + 1) for some in combinations(groups, size)]
    terms = [(-((-1.0) ** len(some)), {at: failing[at] for one in some for at in one}) for some in chosen]
    return Separable(laws, terms)


def systems(rng: Random) -> Trial:
    sizes = rng.choice([1, 1, 2, 3, 5], int(rng.integers(2, 4)))
    groups = [part.tolist() for part in np.split(np.arange(sizes.sum()), np.cumsum(sizes)[:-1])]
    chance, kind = _between(rng, 1e-6, 1e-3), _pick(rng, ["limits", "limits", "two events", "switches"])
    chances = np.repeat((chance * rng.uniform(0.3, 1, len(sizes))) ** (1 / sizes), sizes)
    sides, limits = rng.choice([1, -1], len(chances), p=[0.7, 0.3]), NORMAL.isf(chances)
    laws = [
        *([stats.bernoulli(p) for p in chances] if kind == "switches" else [NORMAL] * len(chances)),
        NORMAL,
    ]
    sides, limits = (sides**0, limits * 0 + 0.5) if kind == "switches" else (sides, limits)
    laws = laws[: len(laws) - int(rng.integers(2) * (kind != "two events"))]
    failing = [_beyond(side, limit) for side, limit in zip(sides, limits, strict=True)]
    model, budget = _system(groups, laws, failing), _pick(rng, [None, 30_000, 100_000])

    def answer(seed: int) -> Answer:
        if kind != "two events":
            return _of(sc.analyze(model, model.inputs, budget=budget, rng=seed))
        both = sc.analyze(
            lambda x: np.transpose([x[:, -1] > 2.1, model(x)]),
            model.inputs,
            outputs=["a", "b"],
            budget=budget,
            rng=seed,
        )
        return _of(both["b"])

    return Trial(kind, answer, model.indices())


def rare_values(rng: Random) -> Trial:
    kind, how = (
        _pick(rng, ["one", "a pair", "times a lognormal"]),
        _pick(rng, ["analyze"] * 4 + ["design"] * 3 + ["sample"]),
    )
    switches = [stats.bernoulli(_between(rng, 1e-4, 0.015)) for _ in range(1 + (kind == "a pair"))]
    laws = switches + [stats.lognorm(rng.uniform(0.3, 1))] * (kind == "times a lognormal")
    model = _with(
        _plain(rng, int(rng.integers(2, 4))), laws, [np.positive] * len(laws), rng.uniform(0.1, 0.7)
    )
    runs = (
        int(_between(rng, 80, 400))
        if how != "analyze" or rng.random() < 0.5
        else int(_between(rng, 2e3, 1e6))
    )
    return Trial(kind, _by_any_means(model, how, runs, lambda seed: model), model.indices(), how != "sample")


def narrow_features(rng: Random) -> Trial:
    """The runs meet each a few times or more."""
    kind, how = (
        _pick(rng, ["spike", "resonance", "step"]),
        _pick(rng, ["analyze", "analyze", "design", "sample"]),
    )
    runs = (
        int(_between(rng, 150, 500))
        if how != "analyze" or rng.random() < 0.5
        else int(_between(rng, 2e3, 1e6))
    )
    width, at = min(_between(rng, 3, 30) / min(runs, 3000), 0.1), rng.uniform(0.15, 0.85)
    feature = {
        "spike": lambda x: np.exp(-((2 * (x - at) / width) ** 2)),
        "resonance": lambda x: 1 / np.hypot(x - at, width / 2),
        "step": lambda x: x > 1 - width,
    }[kind]
    model = _with(_plain(rng, int(rng.integers(2, 4))), [UNIFORM], [feature], rng.uniform(0.2, 0.7))
    return Trial(kind, _by_any_means(model, how, runs, lambda seed: model), model.indices())


def many_inputs(rng: Random) -> Trial:
    inputs, runs = int(rng.integers(20, 101)), int(_between(rng, 250, 1500))
    lead = Separable([NORMAL] * 3, [(1, {0: _curve(rng, NORMAL)}), (1, {1: np.positive, 2: np.positive})])
    slopes, order = rng.uniform(0, 0.08, inputs - 3), rng.permutation(inputs)
    truth = np.hstack([lead.indices() * lead.values[-1], np.tile(slopes**2, (3, 1))])
    law = Separable([NORMAL] * inputs, []).inputs

    def answer(seed: int) -> Answer:
        x = sc.design(law, runs, rng=seed).to_numpy()
        return _of(sc.analyze_runs(x, lead(x[:, order]) + x[:, order[3:]] @ slopes, law, rng=seed))

    return Trial("screening", answer, truth[:, np.argsort(order)] / (lead.values[-1] + slopes @ slopes))


def _autoregression(rng: Random, shape: tuple[int, int], memory: float) -> Array:
    shocks = rng.standard_normal(shape) * np.sqrt(1 - memory**2)
    start = memory * rng.standard_normal((1, shape[1]))
    return np.asarray(signal.lfilter([1], [1, -memory], shocks, axis=0, zi=start)[0])


def chains(rng: Random) -> Trial:
    model, rows = _plain(rng, int(rng.integers(2, 5))), int(_between(rng, 1000, 20_000))
    memory, kind = 1 - _between(rng, max(0.005, 30 / rows), 0.5), _pick(rng, ["rows", "table", "slow noise"])
    variance = model.values[-1] * rng.uniform(0.1, 1) * (kind != "rows")

    def answer(seed: int) -> Answer:
        fresh = np.random.default_rng(seed)
        x = _frame(model, special.ndtr(_autoregression(fresh, (rows, len(model.laws)), memory)))
        if kind == "rows":
            return _of(sc.analyze(model, x, rng=seed))
        noise = np.sqrt(variance) * _autoregression(fresh, (rows, 1), memory * (kind == "slow noise"))[:, 0]
        return _of(sc.analyze_table(x.assign(y=model(x) + noise), "y", rng=seed))

    return Trial(kind, answer, model.indices(variance))


def freezing_costs(rng: Random) -> Trial:
    model, kind = (
        _plain(rng, int(rng.integers(2, 5))),
        _pick(rng, ["plain", "random", "random", "switch", "chain"]),
    )
    if kind == "switch":
        model = _with(
            model, [stats.bernoulli(_between(rng, 1e-4, 0.01))], [np.positive], rng.uniform(0.1, 0.7)
        )
    budget = _pick(rng, [None, int(_between(rng, 1000, 30_000))])
    run, variance = (
        _noisy(rng, model, _pick(rng, _NOISES[: 3 + (budget is None)]))
        if kind == "random"
        else (lambda seed: model, 0.0)
    )
    memory, middles = (
        1 - _between(rng, 0.01, 0.5),
        dict(zip(model.inputs.names, (law.median() for law in model.laws), strict=True)),
    )

    def answer(seed: int) -> Answer:
        levels = special.ndtr(_autoregression(np.random.default_rng(seed), (5000, len(model.laws)), memory))
        law = _frame(model, levels) if kind == "chain" else model.inputs
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            found = sc.freezing_cost(run(seed), law, at=middles, budget=budget, rng=seed)
        margins = found["cost_high"] - found["cost"]
        return Answer(found["cost"].to_numpy(), margins.to_numpy(), "freezing", bool(caught))

    return Trial(kind, answer, model.freezing_costs(variance))


FAMILIES: dict[str, Callable[[Random], Trial]] = {
    one.__name__: one
    for one in (
        general,
        designs,
        noise_with_repeats,
        noise_without_repeats,
        systems,
        rare_values,
        narrow_features,
        many_inputs,
        chains,
        freezing_costs,
    )
}
