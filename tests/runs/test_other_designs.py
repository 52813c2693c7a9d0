"""Runs that we did not design, of models that are random or have narrow features. Every interval holds."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import shapley_core as sc
from benchmarks.references import named
from benchmarks.separable import Separable
from benchmarks.user_designs import grid, morris, saltelli
from shapley_core.results.indices import KINDS
from tests.routes.checks import assert_covered

NORMAL, UNIFORM, LINE = stats.norm(), stats.uniform(), np.positive


def sum_of(laws, *curves):
    return Separable(laws, [(1, {at: curve}) for at, curve in enumerate(curves)])


def assert_all_covered(result, truth, widest):
    for kind, row in zip(KINDS, truth, strict=True):
        assert_covered(result, row, widest, kind)


def uniform_runs(count, inputs, seed=0):
    return np.random.default_rng(seed).random((count, inputs))


STEEP = sum_of([UNIFORM] * 4, LINE, LINE, lambda c: special.expit(30 * (c - 0.5)), lambda d: np.exp(-6 * d))
GRID = grid(4, np.linspace(0, 1, 4))
WITH_TWINS = {
    "three levels": (grid(4, np.linspace(0, 1, 3)), 1),
    "four levels": (GRID, 0.7),
    "jittered": (GRID * 0.999 + uniform_runs(256, 4) / 1000, 0.7),
    "midpoints": (grid(4, (np.arange(5) + 0.5) / 5), 0.7),
    "Morris": (morris(4, 150, np.random.default_rng(0)), 0.7),
    "Saltelli": (saltelli(4, 100, np.random.default_rng(0)), 0.02),
}


@pytest.mark.parametrize(("x", "widest"), WITH_TWINS.values(), ids=WITH_TWINS)
def test_a_design_whose_runs_share_their_levels(x, widest):
    assert_all_covered(sc.analyze_runs(x, STEEP(x), STEEP.inputs), STEEP.indices(), widest)


def test_a_grid_s_fit_is_near_the_truth_and_its_q2_is_not_flattered():
    result = sc.analyze_runs(GRID, STEEP(GRID), STEEP.inputs)
    assert result.shapley[2] == pytest.approx(0.494, abs=0.06) and result.q2 < 0.99


def test_a_fine_grid_of_a_smooth_model_is_precise():
    model, x = sum_of([UNIFORM] * 2, np.exp, np.square), grid(2, np.linspace(0, 1, 10))
    assert_all_covered(sc.analyze_runs(x, model(x), model.inputs), model.indices(), 0.002)


def test_two_levels_are_refused_unless_they_are_the_law():
    x = grid(5, [0.0, 1.0])
    with pytest.raises(sc.InputError, match=r"x1 is either 0 or 1.*Add runs"):
        sc.analyze_runs(x, x @ np.arange(5), named([UNIFORM] * 5))
    coins = sc.analyze_runs(x, x @ np.arange(5), named([stats.bernoulli(0.5)] * 5))
    assert_covered(coins, np.arange(5) ** 2 / 30, 0.01)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("repeats", [1, 2, 10])
def test_noise_is_left_unexplained(repeats, seed):
    model = sum_of([UNIFORM] * 2, lambda a: 2 * a, LINE)
    x = np.tile(uniform_runs(300 // repeats, 2, seed), (repeats, 1))
    result = sc.analyze_runs(x, model(x) + np.random.default_rng(9 + seed).normal(size=300), model.inputs)
    assert_covered(result, model.indices(noise=1)[0], 0.4 if repeats == 10 else 0.17)
    assert result.variance == pytest.approx(17 / 12, rel=0.25)
    assert "unexplained" in " ".join(result.notes)


def test_repeats_of_a_random_event_are_not_taken_for_copies():
    x = np.tile(uniform_runs(50, 2), (10, 1))
    happened = np.random.default_rng(1).random(500) < x[:, 0] ** 4
    result = sc.analyze_runs(x, happened, named([UNIFORM] * 2))
    assert_covered(result, [(1 / 9 - 1 / 25) / 0.16, 0], 0.3)


def test_detail_too_fine_for_the_runs_is_not_ruled_out():
    def wave(x):
        return np.sin(70 * x)

    model, x = Separable([UNIFORM] * 3, [(1, {0: LINE}), (0.5, {1: wave, 2: wave})]), uniform_runs(120, 3)
    result = sc.analyze_runs(x, model(x), model.inputs)
    assert_all_covered(result, model.indices(), 0.9)


@pytest.mark.parametrize("copied", [60, 25])
def test_runs_listed_twice_change_nothing(copied):
    x = uniform_runs(60, 4)
    once, twice = (
        sc.analyze_runs(rows, STEEP(rows), STEEP.inputs) for rows in (x, np.vstack([x, x[:copied]]))
    )
    assert once.q2 == twice.q2 and once.to_frame().equals(twice.to_frame())


FEATURES = {
    "spike": (lambda c: 4 * np.exp(-(((c - 0.5) / 0.01) ** 2)), 400, 0.02),
    "resonance": (lambda c: 0.1 / np.hypot(1 - (0.5 + c) ** 2, 0.02 * (0.5 + c)), 400, 0.05),
    "step in the top 1%": (lambda c: 4.08 * (c > 0.99), 300, np.inf),
}


@pytest.mark.parametrize(("feature", "runs", "widest"), FEATURES.values(), ids=FEATURES)
def test_a_narrow_feature(feature, runs, widest):
    model, x = sum_of([UNIFORM] * 3, LINE, LINE, feature), uniform_runs(runs, 3, seed=2)
    for result in (sc.analyze(model, model.inputs, budget=runs), sc.analyze_runs(x, model(x), model.inputs)):
        assert_all_covered(result, model.indices(), widest)


def test_an_input_that_acts_beyond_the_box_of_the_runs():
    model, x = (
        sum_of([NORMAL] * 3, LINE, LINE, lambda c: 6.4 * np.maximum(c - 2, 0)),
        4 * uniform_runs(100, 3) - 2,
    )
    assert_all_covered(sc.analyze_runs(x, model(x), model.inputs), model.indices(), 0.2)


def test_runs_that_fail_where_the_result_is_high():
    model = sum_of([NORMAL] * 3, LINE, LINE, lambda c: c + 6 * np.maximum(c - 2, 0))
    x = sc.design(model.inputs, 200)
    result = sc.analyze_runs(x, np.where(model(x) > 5, np.nan, model(x)), model.inputs)
    assert any("failed runs cluster" in warning for warning in result.warnings)
    assert_all_covered(result, model.indices(), 0.5)


def test_a_declared_rare_value_must_be_run_and_our_design_runs_it():
    model = sum_of([NORMAL, NORMAL, stats.bernoulli(0.005)], LINE, LINE, lambda c: 14 * c)
    x = sc.design(model.inputs, 60)
    assert x.head(37).equals(sc.design(model.inputs, 37))
    assert_all_covered(sc.analyze_runs(x, model(x), model.inputs), model.indices(), 0.005)
    with pytest.raises(sc.InputError, match=r"No run has x3 = 1.*0\.005.*Add runs"):
        sc.analyze_runs(x.assign(x3=0), x["x1"] + x["x2"], model.inputs)


def test_two_rare_values_must_be_run_together():
    laws = [NORMAL, stats.bernoulli(0.001), stats.bernoulli(0.002)]
    model = Separable(laws, [(1, {0: LINE}), (700, {1: LINE, 2: LINE})])
    x = sc.design(model.inputs, 120)
    assert_all_covered(sc.analyze_runs(x, model(x), model.inputs), model.indices(), 0.02)
    apart = x[x["x2"] * x["x3"] == 0]
    with pytest.raises(sc.InputError, match=r"No run has both x2 and x3 at a rare value.*Add runs"):
        sc.analyze_runs(apart, model(apart), model.inputs)


def test_a_pair_that_acts_only_together_among_many_inputs():
    inputs = named([NORMAL] * 40)
    x = inputs.sample(200).to_numpy()
    result = sc.analyze_runs(x, x[:, 5] + x[:, 17] * x[:, 31] + 0.05 * x[:, :3].sum(axis=1), inputs)
    truth = np.bincount([5, 17, 31, 0, 1, 2], [1, 0.5, 0.5, *[0.0025] * 3], 40) / 2.0075
    assert_allclose(result.shapley, truth, atol=0.002)
    assert_covered(result, truth, 0.2)


def test_outputs_in_a_dictionary_or_a_list_of_them():
    inputs = named([NORMAL] * 2)
    x = sc.design(inputs, 40)
    y = {"sum": (x["x1"] + 2 * x["x2"]).to_numpy(), "first": x["x1"].sample(frac=1, random_state=0)}
    for given in (y, pd.DataFrame({"sum": y["sum"], "first": x["x1"]}).to_dict("records")):
        results = sc.analyze_runs(x, given, inputs)
        assert_allclose([results["sum"].shapley, results["first"].shapley], [[0.2, 0.8], [1, 0]], atol=1e-3)
