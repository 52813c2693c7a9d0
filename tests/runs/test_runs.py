"""`design` and `analyze_runs`, on whatever comes back from a cluster."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import shapley_core as sc

RHO = 0.5
PAIR = sc.Inputs(dict.fromkeys("ab", stats.norm()), sc.GaussianCopula(RHO))
X = sc.design(PAIR, 80)
Y = X["a"] + 2 * X["b"]


def share_of_a(t, rho=RHO):
    """For a + bt."""
    return (1 + ((1 + rho * t) ** 2 - (rho + t) ** 2) / (1 + t**2 + 2 * rho * t)) / 2


@pytest.fixture(scope="module")
def clean():
    return sc.analyze_runs(X, Y, PAIR)


def test_a_design_is_extended_without_losing_a_run():
    inputs = sc.Inputs(
        {"a": stats.gamma(2), "b": stats.poisson(3), "c": 1.5}, {("a", "b"): sc.GumbelCopula(2)}
    )
    long = sc.design(inputs, 700, rng=3)
    assert (long.index.name, list(long.index)) == ("run", list(range(700)))
    assert all(long.head(size).equals(sc.design(inputs, size, rng=3)) for size in (1, 37, 300))
    assert not long.equals(sc.design(inputs, 700, rng=4))


@pytest.mark.parametrize("runs", [0, 2.5, True, "300", 10**9])
def test_an_impossible_number_of_runs_is_refused(runs):
    with pytest.raises(sc.InputError, match="whole number from 1 to 16,384"):
        sc.design(PAIR, runs)


def test_clean_runs_give_the_formula_s_shares(clean):
    low, high = clean.shapley_interval[0]
    assert low <= share_of_a(2) <= high < low + 0.004
    assert (clean.method, clean.precision, clean.evaluations) == ("emulator", "estimated", 80)
    assert clean.variance == pytest.approx(7, rel=0.01)
    assert not clean.warnings


SAVED = X.assign(y=Y, host="node").sample(frac=1, random_state=0).reset_index()
SAME = {
    "shuffled": (X.sample(frac=1, random_state=1)[["b", "a"]], Y.sample(frac=1, random_state=2)),
    "arrays": (X.to_numpy(), list(Y)),
    "one table": (SAVED, SAVED["y"]),
    "a saved design": (SAVED, Y),
    "labels as text": (X, {f"{run:03}": value for run, value in Y.items()}),
    "made again": (X, pd.concat([Y.mask(Y.index == 5), Y[[5]]])),
}


@pytest.mark.parametrize(("x", "y"), SAME.values(), ids=SAME)
def test_the_form_in_which_runs_come_back_changes_nothing(clean, x, y):
    assert sc.analyze_runs(x, y, PAIR).shapley.tolist() == clean.shapley.tolist()


def test_outputs_over_time_with_failed_runs():
    y = pd.DataFrame({t: X["a"] + t * X["b"] for t in (0.5, 3)}).assign(fixed=1.0).drop([3, 40])
    y.loc[7, 3] = np.nan
    results = sc.analyze_runs(X, y.join(X).reset_index(), PAIR)
    assert list(results) == [0.5, 3, "fixed"]
    for t in (0.5, 3):
        assert results[t].shapley[0] == pytest.approx(share_of_a(t), abs=0.002)
    assert results[3].notes[0].startswith("3 of 80 runs failed")
    assert not results[3].warnings
    assert np.isnan(results["fixed"].shapley).all()


def test_failures_that_cluster_are_located():
    (warning,) = (w for w in sc.analyze_runs(X, Y[X["b"] < 1.5], PAIR).warnings if "cluster" in w)
    assert f"b ≥ {X['b'][X['b'] >= 1.5].min():.4g}:" in warning


@pytest.mark.parametrize("code", [-9999, 1e30])
def test_a_code_for_failure_is_pointed_out(code):
    result = sc.analyze_runs(X, Y.mask(Y.index.isin([4, 50]), code), PAIR)
    assert f"exactly {code:.9g} in 2 of the runs" in result.warnings[0]


def test_runs_from_another_design_are_weighted_to_the_law():
    x = pd.DataFrame(np.random.default_rng(0).uniform(-4, 4, (100, 2)), columns=["a", "b"])
    result = sc.analyze_runs(x, x["a"] + 2 * x["b"], PAIR)
    assert result.shapley[0] == pytest.approx(share_of_a(2), abs=0.002)
    assert not result.warnings


@pytest.mark.parametrize(
    ("x", "where"),
    [
        (X / 4, "outside"),
        (pd.concat([X.assign(a=0), X.assign(b=0)], ignore_index=True), "moves a and b together"),
        (sc.design(sc.Inputs(dict.fromkeys("ab", stats.norm()), sc.GaussianCopula(-0.98)), 80), "a and b"),
    ],
)
def test_runs_that_miss_the_law_draw_a_warning(x, where):
    warnings = sc.analyze_runs(x, np.sin(x["a"]) + x["b"], PAIR).warnings
    assert any("do not cover" in warning and where in warning for warning in warnings)


def test_results_put_with_the_wrong_runs_draw_a_warning():
    warnings = sc.analyze_runs(X, np.random.default_rng(0).permutation(Y), PAIR).warnings
    assert any("belongs to its run" in warning for warning in warnings)


def test_repeated_points_show_a_random_model_s_noise():
    x = pd.concat([X, X], ignore_index=True)
    result = sc.analyze_runs(x, x["a"] + 2 * x["b"] + np.random.default_rng(0).normal(size=160), PAIR)
    assert result.unexplained == pytest.approx(1 / 8, abs=0.05)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (X, Y.set_axis(Y.index + 1), "perhaps from 1"),
        (X, Y.rename("job-{}".format), "80 of 80 results match no run, such as 'job-0'"),
        (X, pd.concat([Y, Y[[5]] + 1]), "Run 5 has several different results"),
        (X, Y.to_numpy()[:-1], "There are 80 runs"),
        (X.rename(columns={"a": "A"}), Y, "no column for the input 'a'. Is it the column 'A'"),
        (X.mask(X > -1), Y, "have a result, but no value for"),
        (X, Y[:10], "need at least 18"),
        (X, Y * np.nan, "no number"),
        (X, Y * 0 + 192.53, "does not vary"),
    ],
)
def test_refusals_name_the_cause(x, y, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.analyze_runs(x, y, PAIR)


def test_an_output_that_the_inputs_do_not_move_at_all_keeps_its_variance():
    result = sc.analyze_runs(pd.concat([X] * 3, ignore_index=True), np.repeat([0.0, 1, 2], len(X)), PAIR)
    assert (result.variance, result.unexplained) == pytest.approx((2 / 3, 1), rel=0.02)
