"""Answers under a fitted law allow for the fit.

For a + b with independent standard normals, the share of a is (s²_a + cov) / Var Y. Its error from n rows
has a variance of 1 / 4n, to which the covariance adds nothing, as it goes to both alike.
"""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import shapley_core as sc
from shapley_core.results.indices import half_widths

PAIR = sc.Inputs({"a": stats.norm(), "b": stats.norm()})


def in_standard_errors(result, rows):
    return half_widths(result, "shapley")[0] * np.sqrt(4 * rows)


@pytest.fixture(scope="module")
def law():
    return sc.Inputs.fit(PAIR.sample(200))


@pytest.mark.parametrize("rows", [50, 200, 4000])
def test_the_interval_is_a_few_standard_errors_wide(rows):
    result = sc.analyze("a + b", sc.Inputs.fit(PAIR.sample(rows)))
    assert result.precision == "estimated" and not result.warnings
    assert 1.96 < in_standard_errors(result, rows) < 4
    assert 1.96 < np.ptp(result.closed_interval("a")) / 2 * np.sqrt(2 * rows) < 4


@pytest.mark.parametrize("budget", [None, 50, 2**18])
def test_a_function_gets_the_same_interval_within_its_budget(law, budget):
    runs = []
    result = sc.analyze(lambda x: runs.append(len(x)) or x.sum(axis=1), law, budget=budget)
    assert 1.96 < in_standard_errors(result, 200) < 4
    assert sum(runs) == result.evaluations <= (budget or np.inf)


def test_so_do_finished_runs_and_the_marginals_alone(law):
    x = sc.design(law, 40)
    assert 1.96 < in_standard_errors(sc.analyze_runs(x, x["a"] + x["b"], law), 200) < 4
    assert 1.96 < in_standard_errors(sc.analyze("a + b", law.independent()), 200) < 4


def test_a_freezing_cost_and_a_probability_allow_for_the_fit(law):
    costs = sc.freezing_cost("a + b", law)
    assert (costs["cost_low"] < 0.5).all() and (costs["cost_high"] > 0.5).all()
    assert (costs["cost_high"] - costs["cost"] > 1.96 / np.sqrt(4 * 200)).all()
    # P(a + b > 0) moves by the density at 0 times the error of the mean.
    low, high = sc.analyze("a + b > 0", law).probability_interval
    assert 1.96 < (high - low) / 2 / (stats.norm.pdf(0) / np.sqrt(200)) < 4


@pytest.mark.parametrize("copula", ["independent", "Independent "])
def test_laws_that_were_given_add_no_doubt(copula):
    known = {"laws": dict.fromkeys("ab", stats.norm()), "copula": copula}
    result = sc.analyze("a + 2*b", sc.Inputs.fit(PAIR.sample(200), **known))
    np.testing.assert_allclose(result.shapley_interval, [[0.2, 0.2], [0.8, 0.8]], atol=1e-9)


def test_dependence_too_weak_to_be_seen_is_allowed_for():
    truth = sc.Inputs({"a": stats.norm(), "b": stats.norm()}, sc.GaussianCopula(0.12))
    inputs = sc.Inputs.fit(truth.sample(100))
    assert "copula on" not in repr(inputs)
    # The model ignores b, whose first-order index is ρ².
    assert sc.analyze("a", inputs).first_order_interval[1, 1] > 0.12**2


def test_a_skewed_column_gets_no_tail_that_its_rows_do_not_have():
    # The share of b is v / (v + 1) at v = 1. A sample's v is off by √((kurtosis − 1) / n).
    skewed = stats.gamma(0.22, scale=0.22**-0.5)
    error = np.sqrt((2 + 6 / 0.22) / 200) / 4
    for seed in range(3):
        inputs = sc.Inputs.fit(sc.Inputs({"a": stats.norm(), "b": skewed}).sample(200, seed))
        assert half_widths(sc.analyze("a + b", inputs), "shapley")[1] < 3 * error


def test_rows_that_repeat_their_neighbours_count_for_fewer():
    rows = PAIR.sample(100)
    repeated = rows.loc[rows.index.repeat(8)] + 0.01 * PAIR.sample(800, 1).to_numpy()
    assert in_standard_errors(sc.analyze("a + b", sc.Inputs.fit(repeated)), 100) > 1.96


@pytest.mark.parametrize("rows", [200, 1000])
def test_a_curve_that_no_copula_has_draws_a_warning_and_intervals_that_hold(rows):
    a, noise, c = np.random.default_rng(0).standard_normal((3, rows))
    result = sc.analyze("b + c", sc.Inputs.fit(pd.DataFrame({"a": a, "b": a**2 + noise / 2, "c": c})))
    assert "With the rows themselves as the law, the shares differ" in result.warnings[0]
    truth = np.array([4, 5, 4]) / 13
    assert (np.abs(result.shapley - truth) < half_widths(result, "shapley")).all()
