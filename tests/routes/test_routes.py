"""Each route against known answers, and against the others."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from benchmarks import cases
from benchmarks.references import REFERENCES, ishigami, named
from tests.routes.checks import assert_within_intervals

ESTIMATORS = ["hermite", "sampling", "orderings"]


@pytest.mark.parametrize("name", REFERENCES)
def test_reference_values_by_default(name):
    case = REFERENCES[name]
    result = sc.analyze(case.model, case.inputs)
    assert not result.warnings
    # The references have six decimals.
    assert case.error(result) < min(case.tolerance, np.ptp(result.shapley_interval[0]) / 2 + 1e-6)


@pytest.mark.parametrize("method", ["sampling", "orderings"])
def test_samplers_agree_with_the_references_and_their_intervals_hold(method):
    covered = []
    for name, case in REFERENCES.items():
        for seed in () if name.startswith("exponential") else range(3):  # Those two are too heavy-tailed.
            result = sc.analyze(case.model, case.inputs, method=method, budget=2**16, rng=seed)
            assert np.abs(result.shapley - case.shapley).max() < 0.03, name
            low, high = result.shapley_interval.T
            covered += list((low - 1e-6 <= case.shapley) & (case.shapley <= high + 1e-6))
            assert (high - low).max() < 0.1, name
    assert np.mean(covered) >= 0.9


@pytest.mark.parametrize(("name", "rmse"), [("exp, 6 inputs", 4e-4), ("sin + cos, 8 inputs", 1e-3)])
def test_smooth_models_need_few_runs(name, rmse):
    case = cases.CASES[name]()
    result = sc.analyze(case.model, case.inputs, budget=8192)
    assert_within_intervals(result, case.shapley, 3 * rmse)
    assert np.sqrt(np.mean((result.shapley - case.shapley) ** 2)) < rmse


def test_the_benchmark_formulas_give_the_published_values():
    assert_allclose(cases.CASES["exp, 6 inputs"]().shapley[[0, 5]], [0.296348, 0.009207], atol=1e-6)
    assert_allclose(cases.CASES["sin + cos, 8 inputs"]().shapley[:2], [0.220828, 0.032853], atol=1e-6)
    assert_allclose(cases.CASES["Sobol' g, 8 inputs"]().shapley[:2], [0.751519, 0.210477], atol=1e-6)
    exact = sc.linear_gaussian(1 + np.cos(np.arange(9)), cases.chain(9, 0.5))
    assert_allclose(cases.long_chain(9, 0.5).shapley, exact.shapley, atol=1e-12)


def test_the_hermite_route_is_exact_for_a_polynomial():
    case = cases.quadratic(np.array([1.0, 0, -1, 2]), np.ones((4, 4)) / 3, cases.chain(4, -0.8))
    assert_allclose(
        sc.analyze(case.model, case.inputs, method="hermite", budget=500).shapley, case.shapley, atol=1e-8
    )


@pytest.mark.parametrize("method", ["quadrature", "hermite"])
def test_a_route_forced_on_a_rough_model_warns(method):
    case = cases.steps(np.array([2, 1.5, 1]))
    result = sc.analyze(case.model, case.inputs, method=method)
    assert "rough" in result.warnings[0]
    assert_within_intervals(result, case.shapley, 0.2)


def test_orderings_keep_a_table_that_agrees_with_their_indices():
    corr, beta = cases.chain(7, 0.6), np.arange(7.0)
    result = sc.analyze(
        lambda x: x @ beta, named([stats.norm()] * 7, sc.GaussianCopula(corr)), method="orderings"
    )
    assert_allclose(np.diag(result.interactions()), result.shapley, atol=1e-12)
    assert (result.closed("x2"), result.total("x5")) == pytest.approx(
        (result.first_order[1], result.total_order[4])
    )
    assert_allclose(result.interactions(), sc.linear_gaussian(beta, corr).interactions(), atol=0.02)


def test_twenty_inputs():
    case = cases.long_chain(20, 0.5)
    result = sc.analyze(case.model, case.inputs)
    assert_within_intervals(result, case.shapley, 0.03)
    exact = sc.linear_gaussian(1 + np.cos(np.arange(20)), case.corr)
    assert_allclose(
        [result.first_order, result.total_order], [exact.first_order, exact.total_order], atol=0.1
    )
    assert result.total("x3") == pytest.approx(result.total_order[2])
    with pytest.raises(sc.InputError, match="sampled orderings"):
        result.interactions()


@pytest.mark.parametrize("method", ESTIMATORS)
def test_groups_across_blocks(method):
    copula = {
        ("x4", "x1"): sc.GaussianCopula(0.7),
        ("x2", "x3", "x5"): sc.GaussianCopula(cases.chain(3, -0.6)),
    }
    inputs, groups = named([stats.norm()] * 5, copula), {"g": ["x1", "x3"], "h": ["x2", "x5"]}
    exact = sc.analyze("x1 + 2*x2 - x3 + x4 + x5/2", inputs, groups=groups)
    result = sc.analyze(lambda x: x @ [1, 2, -1, 1, 0.5], inputs, groups=groups, method=method, budget=2**15)
    assert result.names == exact.names == ("g", "h", "x4")
    assert_within_intervals(result, exact.shapley, 0.03)


@pytest.mark.parametrize("method", ["sampling", "orderings"])
def test_a_dependent_discrete_input_reveals_only_its_value(method):
    """E[x | sign of a score correlated ρ with x] has variance 2ρ²/π, where the score itself would give ρ²."""
    inputs = sc.Inputs({"x": stats.norm(), "coin": stats.bernoulli(0.5)}, sc.GaussianCopula(0.9))
    result = sc.analyze("x", inputs, method=method, budget=2**16)
    assert result.first_order[1] == pytest.approx(2 * 0.81 / np.pi, abs=0.03)
    assert result.shapley[1] == pytest.approx(0.81 / np.pi, abs=0.015)


@pytest.mark.parametrize("copula", [sc.ClaytonCopula(3), sc.StudentCopula(0.7, 3)], ids=repr)
def test_several_dependent_discrete_inputs_match_cell_means(copula):
    inputs = named([stats.bernoulli(0.3), stats.binom(2, 0.5), stats.norm()], copula)
    rows = inputs.sample(200_000, rng=1)
    expected = rows.groupby(["x1", "x2"]).x3.transform("mean").var() / rows.x3.var()
    assert sc.analyze("x3", inputs, budget=2**16).closed(["x1", "x2"]) == pytest.approx(expected, abs=0.025)


def test_orderings_walk_a_copula_that_is_not_exchangeable():
    inputs = named(
        [stats.expon(), stats.norm(), stats.uniform()], {("x1", "x2"): sc.GumbelCopula(2).reflected()}
    )
    model = "x1 + x2**2 + 3*x3"
    walked = sc.analyze(model, inputs, method="orderings", budget=2**17)
    assert_within_intervals(walked, sc.analyze(model, inputs, method="quadrature").shapley, 0.03)


@settings(max_examples=10)
@given(st.floats(-0.95, 0.95), st.permutations(range(3)))
def test_transforming_and_reordering_inputs_changes_nothing(rho, order):
    copula = {("x1", "x3"): sc.GaussianCopula(rho)}
    plain = sc.analyze(ishigami, named([stats.uniform(-np.pi, 2 * np.pi)] * 3, copula))
    laws = {f"x{j + 1}": stats.expon() for j in order}
    changed = sc.analyze(
        lambda x: ishigami(np.pi * (1 - 2 * np.exp(-x[:, np.argsort(order)]))), sc.Inputs(laws, copula)
    )
    assert_allclose(changed.shapley, plain.shapley[order], atol=1e-4)
    assert changed.shapley.sum() == pytest.approx(1) and changed.shapley.min() >= 0


@pytest.mark.parametrize("method", ["auto", "quadrature", *ESTIMATORS])
@pytest.mark.parametrize("size", [1, 2, 3, 6, 13])
def test_the_least_budget_named_works_and_no_budget_is_overspent(method, size):
    inputs, counted = named([stats.norm()] * size, sc.GaussianCopula(0.3)), []

    def model(x):
        counted.append(len(x))
        return np.abs(x).sum(axis=1)

    with pytest.raises(sc.InputError) as refusal:
        sc.analyze(model, inputs, method=method, budget=10)
    if "too small" not in str(refusal.value):
        assert (method, size) in [("quadrature", 6), ("quadrature", 13), ("hermite", 13)]
        return
    least = int(str(refusal.value).split()[-1].rstrip(".").replace(",", ""))
    for budget in (
        [least] if least > 50_000 else [least, least + 1, int(1.7 * least), 3 * least - 1, 20 * least]
    ):
        counted.clear()
        result = sc.analyze(model, inputs, method=method, budget=budget)
        assert result.evaluations == sum(counted) <= budget
        assert result.shapley.sum() == pytest.approx(1)
