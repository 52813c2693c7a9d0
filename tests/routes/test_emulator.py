"""The emulator, on cases whose answers come from formulas or from integrating a density."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from benchmarks import cases
from benchmarks.references import REFERENCES, chain, named
from tests.routes.checks import assert_within_intervals

NORMAL = stats.norm()


def test_a_few_runs_under_a_clayton_copula():
    case = REFERENCES["Ishigami, Clayton"]
    result = sc.analyze(case.model, case.inputs, budget=200)
    assert (result.precision, result.warnings) == ("estimated", ())
    assert result.evaluations <= 200 and result.q2 > 0.999 and "Q²" in result.notes[0]
    assert_allclose(result.shapley, case.shapley, atol=0.003)
    assert_within_intervals(result, case.shapley, 0.01)


def test_a_product_of_eight_from_500_runs():
    a = np.linspace(0, 5, 8)
    case = cases.product(lambda x: 1 + (2 * x - 1) / (1 + a), 1 / 3 / (1 + a) ** 2)
    result = sc.analyze(case.model, case.inputs, budget=500)
    assert result.first_order[0] == pytest.approx(1 / 3 / (np.prod(1 + 1 / 3 / (1 + a) ** 2) - 1), abs=0.002)
    assert_within_intervals(result, case.shapley, 0.005)


def test_thirty_inputs():
    case = cases.long_chain(30, 0.5)
    result = sc.analyze(case.model, case.inputs, budget=150)
    assert not result.warnings
    assert_within_intervals(result, case.shapley, 0.01)


def test_groups_constants_and_a_dependent_discrete_input():
    """E[x | sign of a score correlated ρ with x] has variance 2ρ²/π."""
    laws = {"x": NORMAL, "k": 2.0, "coin": stats.bernoulli(0.5), "a": NORMAL, "b": stats.poisson(1)}
    inputs = sc.Inputs(laws, {("x", "coin"): sc.GaussianCopula(0.9)})
    result = sc.analyze("k*x + a + b", inputs, groups={"rest": ["a", "b"]}, method="emulator", budget=120)
    coin = 0.81 / np.pi
    assert_within_intervals(result, np.array([4 * (1 - coin), 0, 4 * coin, 2]) / 6, 0.02)


def test_inputs_that_are_functions_of_each_other():
    inputs = sc.Inputs.dirichlet({"a": 2, "b": 2, "c": 2})
    # Each of the others tells a quarter of Var a, and both tell all of it.
    assert_within_intervals(sc.analyze("a", inputs, budget=80), [7 / 12, 5 / 24, 5 / 24], 0.02)


def test_a_step_draws_a_warning():
    case = cases.event(np.ones(4), chain(4, 0.3), 0.5)
    result = sc.analyze(case.model, case.inputs, method="emulator", budget=200)
    assert result.q2 < 0.95 and any("Q² = " in warning for warning in result.warnings)
    assert_within_intervals(result, case.shapley, 0.4)


def test_too_few_runs_draw_a_warning():
    case = cases.CASES["Sobol' g, 8 inputs"]()
    result = sc.analyze(case.model, case.inputs, budget=32)
    assert result.q2 < 0.95 and "too many inputs that matter, for 30 runs" in result.warnings[-1]


def test_noise_lowers_q2_and_is_named():
    fresh = np.random.default_rng(1)
    result = sc.analyze(lambda x: x[:, 0] + fresh.normal(size=len(x)), named([NORMAL] * 2), budget=300)
    assert result.q2 == pytest.approx(0.5, abs=0.12) and "is random" in result.notes[0]
    assert_within_intervals(result, [0.5, 0], 0.2)


@pytest.mark.parametrize("budget", [1000, 5000])
@pytest.mark.parametrize(("method", "seeds"), [("auto", 4), ("hermite", 40)])
def test_intervals_hold_beside_a_jump(method, seeds, budget):
    case, covered = cases.step_and_kink(0.3), []
    for seed in range(seeds):
        low, high = sc.analyze(
            case.model, case.inputs, method=method, budget=budget, rng=seed
        ).shapley_interval.T
        covered += list((low <= case.shapley) & (case.shapley <= high))
        assert (high - low).max() < 0.2
    assert np.mean(covered) > 0.85
