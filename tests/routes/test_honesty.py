"""Problems that invite a confident wrong answer. Each must be within its interval, or refused."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from scipy.integrate import quad

import shapley_core as sc
from benchmarks import families, problems
from benchmarks.references import named
from benchmarks.separable import Separable
from shapley_core.results.indices import KINDS, half_widths
from tests.routes.checks import assert_covered, assert_within_intervals

NORMAL = stats.norm()


@pytest.mark.parametrize("budget", [300, 1000, 20_000, None])
@pytest.mark.parametrize("law", [stats.lognorm(1.5), stats.lognorm(2), stats.pareto(2.5)], ids=range(3))
def test_half_of_the_variance_in_a_heavy_tail(law, budget):
    weights = [1, 1, 1, 1, 2 / law.std()]
    result = sc.analyze(lambda x: x @ weights, named([NORMAL] * 4 + [law]), budget=budget)
    assert_covered(result, [0.125] * 4 + [0.5], 1.5)


@pytest.mark.parametrize(
    ("method", "budget"), [("auto", 400), ("auto", None), ("sampling", None), ("orderings", 20_000)]
)
def test_an_output_with_no_variance(method, budget):
    inputs = named([NORMAL] * 4 + [stats.t(2)])
    result = sc.analyze(lambda x: x @ [1, 1, 1, 1, 0.1], inputs, method=method, budget=budget)
    assert any("may have no variance" in warning for warning in result.warnings)


def test_a_heavy_input_that_the_model_tames_draws_no_warning():
    result = sc.analyze("x1 + x2 + x3 + x4 + tanh(x5)", named([NORMAL] * 4 + [stats.t(2)]))
    assert not result.warnings


def noisy_sum():
    fresh = np.random.default_rng(0)
    return lambda x: x[:, 0] + x[:, 1] + fresh.normal(size=len(x))


@pytest.mark.parametrize(
    ("method", "budget"), [("auto", None), ("auto", 1000), ("sampling", 2**16), ("orderings", 2**16)]
)
def test_a_random_model_s_noise_goes_to_no_input(method, budget):
    result = sc.analyze(noisy_sum(), named([NORMAL] * 3), method=method, budget=budget)
    for kind in KINDS:
        assert_within_intervals(result, [1 / 3, 1 / 3, 0], 0.1, kind)
    assert result.unexplained == pytest.approx(1 / 3, abs=0.05) and "is random" in result.notes[0]


@pytest.mark.parametrize("method", ["quadrature", "hermite"])
def test_a_route_that_cannot_tell_noise_refuses(method):
    with pytest.raises(sc.InputError, match=r'is random.*method="auto"'):
        sc.analyze(noisy_sum(), named([NORMAL] * 3), method=method)


@pytest.mark.parametrize("budget", [200, 1000, 10_000])
def test_a_rare_switch(budget):
    switch = stats.bernoulli(0.001)
    weights = [1, 1, 1, np.sqrt(3) / switch.std()]
    result = sc.analyze(lambda x: x @ weights, named([NORMAL] * 3 + [switch]), budget=budget)
    assert_within_intervals(result, [1 / 6] * 3 + [0.5], 0.25)
    assert result.shapley[3] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("method", ["sampling", "orderings"])
def test_a_switch_that_plain_sampling_would_never_meet(method):
    switch = stats.bernoulli(1e-5)
    weights = [1, 1, 1, np.sqrt(3) / switch.std()]
    result = sc.analyze(lambda x: x @ weights, named([NORMAL] * 3 + [switch]), method=method, budget=2000)
    assert_within_intervals(result, [1 / 6] * 3 + [0.5], 0.3)


def test_subsets_from_a_coarse_table_have_intervals_and_warn():
    """Student inputs have linear conditional means, so the Gaussian formula holds."""
    beta, corr = np.array([1, 1, 0.5, *[0] * 6]), np.where(np.eye(9), 1, 0.5)
    inputs = named([stats.t(10)] * 9, sc.StudentCopula(corr, 10))
    results = [
        sc.analyze(lambda x: x @ beta, inputs, method="orderings", budget=2**17, rng=seed)
        for seed in range(8)
    ]
    result = results[0]
    exact = sc.linear_gaussian(beta, corr)
    assert exact.closed(["x5", "x7"]) == pytest.approx(0.490, abs=5e-4)
    for name, subset in [("closed", 1), ("total", 1), ("interactions", 0), ("proportional_effects", 0)]:
        arguments = [["x5", "x7"]] * subset
        low, high = np.moveaxis([getattr(one, f"{name}_interval")(*arguments) for one in results], -1, 0)
        truth = np.asarray(getattr(exact, name)(*arguments))
        assert np.mean((low <= truth) & (truth <= high)) > 0.85, name
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            found = np.asarray(getattr(result, name)(*arguments))
        assert caught or np.abs(found - truth).max() < 0.04, name


def test_a_masked_run_is_refused_like_nan():
    with pytest.raises(sc.InputError, match="not finite"):
        sc.analyze(lambda x: np.ma.log(x[:, 0]) + x[:, 1], named([NORMAL] * 2))
    unmasked = sc.analyze(lambda x: np.ma.array(x @ [1, 2]), named([NORMAL] * 2))
    assert_allclose(unmasked.shapley, [0.2, 0.8], atol=1e-4)


@pytest.mark.parametrize("bits", [lambda: np.random.PCG64(1).jumped(), lambda: np.random.Philox(key=3)])
@pytest.mark.parametrize("method", ["hermite", "sampling", "orderings"])
def test_any_generator_repeats(bits, method):
    inputs = named([NORMAL] * 2)
    first, second = (
        sc.analyze("abs(x1) * x2", inputs, method=method, budget=2000, rng=np.random.Generator(bits()))
        for _ in range(2)
    )
    assert_array_equal(first.to_frame(), second.to_frame())
    assert_array_equal(*(inputs.sample(5, rng=np.random.Generator(bits())) for _ in range(2)))


def test_with_a_small_budget_each_run_is_a_task():
    sizes = []
    with ThreadPoolExecutor(2) as pool:
        sc.analyze(
            lambda x: sizes.append(len(x)) or x @ [1, 2], named([NORMAL] * 2), budget=60, executor=pool
        )
    assert sizes == [1] * len(sizes) and len(sizes) > 50


def test_a_few_of_the_benchmark_s_random_problems():
    covered = []
    for number in range(10_000, 10_008):
        problem = problems.draw(number)
        result = sc.analyze(problem.model(0), problem.inputs)
        for kind, truth in zip(KINDS, problem.indices, strict=True):
            errors = np.abs(getattr(result, kind) - truth)
            covered += list(errors <= half_widths(result, kind) + problems.GRID_ERROR)
    assert len(covered) > 50 and np.mean(covered) > 0.9


@pytest.mark.parametrize("budget", [None, 30_000])
def test_a_model_that_is_random_in_a_few_runs(budget):
    fresh = np.random.default_rng(0)
    result = sc.analyze(
        lambda x: x[:, 0] + x[:, 1] + 10 * (fresh.random(len(x)) < 0.003), named([NORMAL] * 3), budget=budget
    )
    for kind in KINDS:
        assert_covered(result, np.array([1, 1, 0]) / 2.2991, 0.15, kind)
    assert result.unexplained > 0.05


def test_a_random_event_of_two_coins_is_not_called_exact():
    fresh = np.random.default_rng(0)
    result = sc.analyze(
        lambda x: fresh.random(len(x)) < 0.05 + 0.9 * x[:, 0], named([stats.bernoulli(0.5)] * 2)
    )
    assert result.precision == "estimated"
    assert_covered(result, [0.81, 0], 0.02)


@pytest.mark.parametrize("copula", [None, sc.GaussianCopula(1e-5)], ids=["independent", "in one block"])
@pytest.mark.parametrize(("method", "budget"), [("auto", 150), ("auto", None), ("orderings", 20_000)])
@pytest.mark.parametrize(
    ("other", "size"), [(stats.bernoulli(0.001), 1000), (stats.lognorm(1), 12)], ids="BL"
)
def test_a_rare_switch_that_acts_with_another_input(other, size, method, budget, copula):
    line = np.positive
    laws = [NORMAL, NORMAL, stats.bernoulli(0.001), other]
    model = Separable(laws, [(1, {0: line}), (1, {1: line}), (size, {2: line, 3: line})])
    result = sc.analyze(model, named(laws, copula), method=method, budget=budget)
    assert_allclose(result.shapley, model.indices()[0], atol=0.005 if budget == 150 else 0.04)
    assert half_widths(result, "shapley").max() < 0.1


@pytest.mark.parametrize("rho", [0.6, 0.95, -0.9])
def test_two_rare_switches_that_depend_on_each_other(rho):
    """Their four cases, with the chance of both by integration, are a table with exact shares."""
    chance, cut = 0.004, NORMAL.isf(0.004)
    both = quad(lambda z: NORMAL.pdf(z) * NORMAL.sf((cut - rho * z) / np.sqrt(1 - rho**2)), cut, 12)[0]
    weights = [1 - 2 * chance + both, chance - both, chance - both, both]
    cases = pd.DataFrame({"a": [0, 1, 0, 1], "b": [0, 0, 1, 1], "y": [0, 1, 2, 8], "p": weights})
    truth = sc.analyze_table(cases, "y", weights="p", method="exact").shapley
    result = sc.analyze("x1 + 2*x2 + 5*x1*x2", named([stats.bernoulli(chance)] * 2, sc.GaussianCopula(rho)))
    assert_within_intervals(result, truth, 0.02)


def test_a_function_whose_tied_inputs_cancel_is_refused():
    twins = sc.Inputs({"a": NORMAL, "b": stats.lognorm(1)}, sc.GaussianCopula(1))
    with pytest.raises(sc.InputError, match="cancel"):
        sc.analyze(lambda x: x[:, 0] - np.log(x[:, 1]), twins)
    with pytest.raises(sc.InputError, match="does not vary"):
        sc.analyze(lambda x: x.sum(axis=1), sc.Inputs.dirichlet({"a": 1, "b": 2, "c": 3}))
    assert_allclose(sc.analyze(lambda x: x[:, 0] - 0.999 * np.log(x[:, 1]), twins).shapley, 0.5, atol=1e-4)


def test_the_logarithm_of_a_tiny_dirichlet_share():
    """Given k other parts, log a is the log of what they leave, plus something independent."""
    spread = special.polygamma(1, 0.05 * np.arange(4, 0, -1)) - special.polygamma(1, 0.2)
    others = (1 - spread[:4] / spread[3]).mean()
    result = sc.analyze(
        "log(a)", sc.Inputs.dirichlet(dict.fromkeys("abcd", 0.05)), budget=2**16, method="sampling"
    )
    assert_within_intervals(result, [others, *[(1 - others) / 3] * 3], 0.01)


@pytest.mark.parametrize("shocked", [200, 900, 1800])
def test_a_random_shock_counts_whichever_run_meets_it(shocked):
    made = count()

    def model(x):
        return x @ [1, 1, 0] + [17 * (next(made) == shocked) for _ in x]

    result = sc.analyze(model, named([stats.uniform()] * 3), budget=2000)
    assert_covered(result, np.array([1, 1, 0]) / (2 + 12 * 17**2 / 2000), np.inf)


@pytest.mark.parametrize("seed", range(3))
def test_a_kink_along_a_thin_ridge(seed):
    """The gap of a and b is normal with variance 0.01, and its positive part has (1 − 1/π) / 2 of that."""
    inputs = sc.Inputs(dict.fromkeys("abc", NORMAL), {("a", "b"): sc.GaussianCopula(0.995)})
    result = sc.analyze("max(a - b, 0) + 0.05*c", inputs, budget=400, rng=seed)
    share = 0.0025 / (0.0025 + 0.005 * (1 - 1 / np.pi))
    assert_covered(result, [(1 - share) / 2] * 2 + [share], 0.12)


@pytest.mark.parametrize(("problem", "seed"), [(2014, 4028), (2014, 4029), (1005, 2010)])
def test_a_step_in_the_last_input_that_few_runs_lie_on(problem, seed):
    trial = families.narrow_features(np.random.default_rng([problem, *b"narrow_features"]))
    answer = trial.answer(seed)
    assert (
        np.abs(answer.values - trial.truth) <= answer.margins + 1e-4
    ).all() and answer.margins.max() < 0.25


@pytest.mark.parametrize("first", [stats.expon(), stats.lognorm(1)], ids=["exponential", "lognormal"])
@pytest.mark.parametrize("seed", [29, 65])
def test_a_wave_of_two_heavy_inputs_that_a_product_of_small_matrices_overshoots(first, seed):
    random = np.random.default_rng(seed)
    random.integers(3, size=2)  # The draws after these give slopes at which the product overshoots.
    wave = problems._small_part(lambda t: t * np.cos(t), [first, stats.lognorm(1)], False, random)
    _, alone, other, whole = wave.values

    def model(x):
        return wave.model(x[:, :2]) / np.sqrt(whole) + x[:, 2:] @ [1, 0.5, 0.2]

    result = sc.analyze(model, named([*wave.laws, stats.uniform(), NORMAL, NORMAL]))
    lead = (alone - other) / whole
    parts = np.array([(1 + lead) / 2, (1 - lead) / 2, 1 / 12, 0.25, 0.04])
    assert_within_intervals(result, parts / parts.sum(), 0.1)
