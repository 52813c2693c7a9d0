import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.tables import AGAINST_NEIGHBOURS, AWKWARD, accuracy
from shapley_core import analyze_table


@pytest.mark.parametrize("case", AGAINST_NEIGHBOURS, ids=lambda case: case.name)
def test_beats_nearest_neighbours_with_intervals_that_cover(case):
    rmse, _, covered = accuracy(case, 2_000, tables=20)
    assert rmse <= 0.85 * case.neighbours[2_000]
    assert covered >= 0.85


@pytest.mark.parametrize("case", AWKWARD, ids=lambda case: case.name)
def test_interactions_and_steps(case):
    assert_allclose(analyze_table(case.table(10_000, seed=0), "y").shapley, case.shapley, atol=0.03)


def test_a_slope_that_depends_on_a_category():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=3000), "kind": random.choice(["up", "down"], 3000)})
    frame["y"] = frame.x.where(frame.kind == "up", -frame.x) + random.normal(size=3000)
    result = analyze_table(frame, "y")
    assert_allclose([*result.shapley, result.unexplained], [0.25, 0.25, 0.5], atol=0.03)
    assert_allclose(result.first_order, 0, atol=0.01)


def test_noise_columns_get_nothing_and_noise_stays_unexplained():
    results = []
    for seed in range(20):
        random = np.random.default_rng(seed)
        x, noise = random.normal(size=(2, 500))
        idle = {
            "number": random.lognormal(size=500),
            "text": [f"k{k}" for k in random.integers(40, size=500)],
        }
        results.append(analyze_table(pd.DataFrame({"x": x, **idle, "y": x + 2 * noise}), "y"))
    assert_allclose(np.mean([result.shapley for result in results], axis=0), [0.2, 0, 0], atol=0.015)
    assert np.mean([result.unexplained for result in results]) == pytest.approx(0.8, abs=0.02)
    assert results[0].shapley.sum() + results[0].unexplained == pytest.approx(1)


def test_weights_undo_a_biased_sample():
    # Rows with a = 1 are a fifth of the sample and half of the population, where Var a = Var b = 1/4.
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.random(4000) < 0.2, "b": random.normal(0, 0.5, 4000)})
    frame = frame.assign(y=frame.a + frame.b, w=np.where(frame.a, 4, 1))
    assert_allclose(analyze_table(frame, "y", weights="w").shapley, 0.5, atol=0.025)


def test_twins_share_equally_and_a_constant_gets_nothing():
    x = np.random.default_rng(0).normal(size=500)
    result = analyze_table(pd.DataFrame({"a": x, "b": 1e6 * x, "k": 3.0, "y": x**2}), "y")
    assert_allclose(result.shapley, [0.5, 0.5, 0], atol=0.002)


def test_the_seasons_of_many_years():
    days = np.arange(30 * 365, step=3)
    noise, idle = np.random.default_rng(0).normal(size=(2, len(days)))
    frame = pd.DataFrame(
        {"day": days, "idle": idle, "y": np.sqrt(2) * np.sin(2 * np.pi * days / 365) + noise}
    )
    assert_allclose(analyze_table(frame, "y").shapley, [0.5, 0], atol=0.04)


def test_a_pattern_too_fine_to_fit_is_admitted():
    x = np.random.default_rng(0).random((3000, 2))
    result = analyze_table(pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": np.sin(2000 * x[:, 0])}), "y")
    assert "misses a pattern" in result.warnings[0]
    assert result.shapley_interval[0, 1] > result.shapley[0] + 0.2


def test_a_few_rows_that_carry_the_variance_are_pointed_out():
    x = np.random.default_rng(0).normal(size=(1000, 2))
    frame = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": np.exp(x @ [8, 1])})
    for shift in (0, 1):
        (warning,) = (w for w in analyze_table(frame.assign(y=frame.y - shift), "y").warnings if "just" in w)
        assert f"they are {frame.y.idxmax() + 1} ({frame.y.max():.6g})" in warning
        assert ("logarithm" in warning) == (not shift)


def test_many_columns_go_by_orderings():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (1500, 14)))
    result = analyze_table(frame.assign(y=np.sqrt(3) * frame[0] * frame[1] + frame[2]), "y")
    assert_allclose(result.shapley, [0.25, 0.25, 0.5, *[0] * 11], atol=0.04)
    assert any("random orderings" in note for note in result.notes)
