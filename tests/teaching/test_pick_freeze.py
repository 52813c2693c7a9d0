import numpy as np
import pytest
from scipy import stats

from shapley_core import InputError
from shapley_core.teaching.pick_freeze import estimators
from shapley_core.teaching.pick_freeze.estimators import MODELS, SIZES
from shapley_core.teaching.shared import correlated_sum


def test_the_hybrid_point_of_the_talk():
    x, z = estimators.example_points(0)
    assert estimators.hybrid(x, z, 0b011011) == pytest.approx([0.1, 0.2, 0.7, 0.4, 0.5, 0.4])


def test_ishigami_has_its_published_indices():
    model = MODELS["ishigami"]
    shares = np.array([model.exact(1 << j) for j in range(3)]).T / model.variance
    assert shares[0] == pytest.approx([0.313905, 0.442411, 0], abs=1e-6)
    assert shares[1] == pytest.approx([0.557589, 0.442411, 0.243684], abs=1e-6)


def test_the_jump_has_the_conditional_variances_of_sums_of_uniforms():
    one, two = stats.uniform(), stats.triang(0.5, scale=2)
    expected = [
        known.expect(lambda total, rest=rest: (rest.sf(1.5 - total) - 0.5) ** 2)
        for known, rest in ((one, two), (two, one))
    ]
    assert MODELS["jump"].closed[[0b010, 0b101]] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("subset", range(8))
def test_both_estimators_find_the_exact_indices(name, subset):
    outputs = estimators.sample(MODELS[name], subset, 40_000, seed=1)
    assert (np.abs(outputs.estimates() - MODELS[name].exact(subset)) <= 2 * outputs.margins()).all()
    assert outputs.margins().max() < 0.03 * MODELS[name].variance


def test_intervals_cover_about_95_times_in_100():
    model = MODELS["ishigami"]
    samples = [estimators.sample(model, 0b001, 500, seed) for seed in range(400)]
    covered = [np.abs(each.estimates() - model.exact(0b001)) <= each.margins() for each in samples]
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.035)


def test_monte_carlo_has_the_error_of_a_mean_and_even_points_beat_it():
    model = MODELS["ishigami"]
    errors = estimators.errors_by_size(model, 0b100, 0)
    spread = estimators.sample(model, 0b100, 100_000, 1).terms().std(axis=1) / model.variance
    assert (errors[:, 0] * np.sqrt(SIZES)).mean(axis=1) == pytest.approx(spread, rel=0.25)
    assert (errors[:, 1, -1] < errors[:, 0, -1] / 3).all()


def test_rates_are_the_slopes_on_log_axes():
    assert estimators.rates(np.array([3 / np.sqrt(SIZES), 0.1 / SIZES])) == pytest.approx([-0.5, -1])


def test_the_empty_subset_has_no_error_to_draw():
    with pytest.raises(InputError, match="log axis"):
        estimators.errors_by_size(MODELS["jump"], 0, 0)


@pytest.mark.parametrize("rho", [-1, -0.5, 0, 0.8, 1])
def test_under_dependence_only_conditional_draws_are_right(rho):
    exact, plain, conditional = correlated_sum.indices_of_second(np.array([rho]))[0]
    variance = 5 + 4 * rho
    assert exact == pytest.approx(np.array([(1 + 2 * rho) ** 2, 1 - rho**2]) / variance)
    assert plain == pytest.approx(np.array([1 + 2 * rho, 1]) / variance, abs=5e-3)
    assert conditional == pytest.approx(exact, abs=5e-3)
