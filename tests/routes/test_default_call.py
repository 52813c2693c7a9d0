"""What `analyze` gives with no budget and no method, against answers from formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.special import gamma, roots_genlaguerre

import shapley_core as sc
from benchmarks import cases
from benchmarks.references import chain, named, shapley_by_definition
from shapley_core.results.indices import KINDS
from tests.routes.checks import assert_within_intervals

NORMAL, UNIFORM = stats.norm(), stats.uniform()


@pytest.mark.parametrize(
    ("name", "rmse"),
    [
        ("Sobol' g, 3 inputs", 1e-4),
        ("Sobol' g, 8 inputs", 1e-4),
        ("steps, 4 inputs", 1e-3),
        ("step and kink, 4 inputs", 1e-4),
        ("10 lognormals", 1e-4),
        ("hinge, 6 inputs", 5e-4),
        ("event, 5 inputs", 5e-3),
    ],
)
def test_rough_and_heavy_tailed_models(name, rmse):
    case = cases.CASES[name]()
    result = sc.analyze(case.model, case.inputs)
    assert not result.warnings
    assert np.sqrt(np.mean((result.shapley - case.shapley) ** 2)) < rmse
    assert_within_intervals(result, case.shapley, 0.02)


def test_the_new_formulas_give_the_published_values():
    assert_allclose(cases.CASES["10 lognormals"]().shapley[:2], [0.321860, 0.233549], atol=1e-6)


@pytest.mark.parametrize("size", [3, 4, 6])
@pytest.mark.parametrize("seed", range(4))
def test_a_narrow_spike_with_half_of_the_variance(size, seed):
    width, start = 2e-4, 0.13 + seed / 5
    height = np.sqrt((size - 1) / 12 / (width * (1 - width)))

    def model(x):
        return x[:, :-1].sum(axis=1) + height * ((start < x[:, -1]) & (x[:, -1] < start + width))

    result = sc.analyze(model, named([UNIFORM] * size), rng=seed)
    assert_within_intervals(result, [0.5 / (size - 1)] * (size - 1) + [0.5], 0.2 if size == 4 else 1)


def test_two_rare_switches_that_act_only_together():
    inputs = named([NORMAL, NORMAL, stats.bernoulli(0.001), stats.bernoulli(0.001)])
    assert_allclose(
        sc.analyze("x1 + x2 + 1000*x3*x4", inputs).shapley, [1 / 3, 1 / 3, 1 / 6, 1 / 6], atol=1e-5
    )


@pytest.mark.parametrize("method", ["sampling", "orderings"])
def test_twins_in_a_large_block_cancel(method):
    corr = np.where(np.eye(5), 1, 0.3)
    corr[0, 1] = corr[1, 0] = 1
    inputs = named([stats.t(5)] * 5, sc.StudentCopula(corr, 5))
    with pytest.raises(sc.InputError, match="does not vary"):
        sc.analyze(lambda x: x[:, 0] - x[:, 1], inputs, method=method, budget=2**14)
    beta = np.array([1, 0, 1, 0.5, 0])
    result = sc.analyze(lambda x: x @ beta, inputs, method=method, budget=2**17)
    assert_within_intervals(result, sc.linear_gaussian(beta, corr).shapley, 0.03)


def test_pairs_under_different_copulas_add_up():
    """Each pair's sum is a reference case of its own, and the variances of independent sums add."""
    copulas = {
        ("x1", "x2"): sc.ClaytonCopula(2),
        ("x5", "x3"): sc.GumbelCopula(2),
        ("x4", "x6"): sc.FrankCopula(-5),
    }
    parts = [sc.analyze("2*x1 + x2", named([NORMAL] * 2, copula)).variance for copula in copulas.values()]
    firsts = np.array([0.592599, 0.595223, 0.857410])
    expected = np.empty(6)
    expected[[0, 4, 3]], expected[[1, 2, 5]] = firsts * parts, (1 - firsts) * parts
    result = sc.analyze(lambda x: x @ [2, 1, 1, 2, 2, 1], named([NORMAL] * 6, copulas))
    assert_allclose(result.shapley, expected / sum(parts), atol=1e-5)


@pytest.mark.parametrize("corr", [chain(8, 0.6), chain(8, -0.5), np.where(np.eye(8), 1, 0.3)], ids=range(3))
def test_eight_inputs_under_a_student_copula(corr):
    """Student inputs have linear conditional means, so the Gaussian formula holds."""
    beta = np.array([2, 1, -1, 0.5, 0, 0, 1, 0.2])
    result = sc.analyze(lambda x: x @ beta, named([stats.t(6)] * 8, sc.StudentCopula(corr, 6)))
    for kind in KINDS:
        assert_allclose(getattr(result, kind), getattr(sc.linear_gaussian(beta, corr), kind), atol=0.012)


def test_seven_inputs_under_a_clayton_copula():
    """x_j = (1 + E_j / V)^(−1/θ) with V gamma, so e^(−t_j) has conditional means in closed form.

    With t_j = x_j^−θ − 1 and k inputs known, V is gamma again, with shape 1/θ + k and rate 1 + Σ t.
    """
    theta, size, weights = 2.0, 7, np.array([3, 2, 1, 1, 0.5, 0, 0])
    inputs = named([UNIFORM] * size, sc.ClaytonCopula(theta))
    t = inputs.sample(40_000, rng=1).to_numpy() ** -theta - 1

    def value(u):
        shape = 1 / theta + len(u)
        nodes, masses = roots_genlaguerre(40, shape - 1)
        frailty = nodes / (1 + t[:, u].sum(axis=1))[:, None]
        unknown = frailty / (frailty + 1) @ masses / gamma(shape)
        return np.var(np.exp(-t[:, u]) @ weights[u] + unknown * (weights.sum() - weights[u].sum()))

    result = sc.analyze(lambda x: np.exp(1 - x**-theta) @ weights, inputs)
    assert_allclose(result.shapley, shapley_by_definition(value, size), atol=0.008)


@pytest.mark.parametrize(("size", "budget"), [(3, 2**18), (5, 2**20), (9, 2**19)])
def test_no_budget_means_the_documented_one(size, budget):
    inputs = named([NORMAL] * size, sc.ClaytonCopula(1))
    first, second = (sc.analyze(lambda x: x.max(axis=1), inputs, budget=one) for one in (None, budget))
    assert_array_equal(first.to_frame(), second.to_frame())


@pytest.mark.parametrize("budget", [None, 200])
def test_constants_change_nothing(budget):
    laws, copula = dict.fromkeys("abcd", NORMAL), {("a", "b"): sc.GumbelCopula(2)}
    plain = sc.analyze("max(a + b*c, 1) + d/2", sc.Inputs(laws, copula), budget=budget)
    result = sc.analyze(
        "max(a + b*c, k) + d/m", sc.Inputs({"k": 1.0, **laws, "m": 2.0}, copula), budget=budget
    )
    assert_array_equal(result.to_frame().loc[list("abcd")], plain.to_frame())
    assert not result.to_frame().loc[["k", "m"]].to_numpy().any()
    assert result.closed(["a", "k", "c"]) == plain.closed(["a", "c"])
    assert list(result.plot().layout.yaxis.ticktext or result.plot().layout.xaxis.ticktext) == list("abcd")


def test_a_model_that_fails_only_far_out_is_still_answered():
    def model(x):
        return np.where(np.abs(x).max(axis=1) > 5.6, np.nan, x @ [1, 1, 1, 1])

    assert_allclose(sc.analyze(model, named([UNIFORM] * 3 + [NORMAL])).shapley[3], 0.8, atol=0.005)
