"""Which columns and rows of a table are analysed by default."""

import numpy as np
import pandas as pd
import pytest

from shapley_core import analyze_table

ROWS = 600


@pytest.fixture
def random():
    return np.random.default_rng(4)


@pytest.fixture
def plain(random):
    """y = a + 2b, and a column of noise to make others from."""
    a, b, noise = random.normal(size=(3, ROWS))
    return pd.DataFrame({"a": a, "b": b, "y": a + 2 * b}), noise


@pytest.mark.parametrize("kinds", [2, 3, 5])
def test_a_setting_of_one_kind_of_model_keeps_the_other_kinds(random, kinds):
    kind = np.arange(ROWS) % kinds
    depth = np.where(kind == 0, random.uniform(-1, 1, ROWS), np.nan)
    y = np.where(kind == 0, 3 + depth, 0)
    result = analyze_table(pd.DataFrame({"model": [f"m{k}" for k in kind], "depth": depth, "y": y}), "y")
    # The model tells all but the setting's variance of 1/3. The setting, by being empty, tells everything.
    between = 9 * (1 - 1 / kinds) / kinds
    assert result.evaluations == ROWS
    assert result.first_order == pytest.approx([between / (between + 1 / (3 * kinds)), 1], abs=0.02)
    assert "depth does not apply for some values of model" in " ".join(result.notes)


def test_cells_missing_at_random_still_cost_their_rows(plain, random):
    table = plain[0].assign(kind=random.choice(list("pqr"), ROWS))
    table.loc[::7, "a"] = np.nan
    assert analyze_table(table, "y").evaluations == ROWS - 86


def test_rows_that_hold_most_of_the_variance_are_not_dropped(plain):
    table = plain[0]
    table.loc[table.b.abs() > 0.8, "a"] = np.nan
    result = analyze_table(table, "y")
    assert (result.evaluations, result.first_order[1]) == (ROWS, pytest.approx(0.8, abs=0.04))


def test_an_input_that_only_varies_where_the_output_is_missing_gets_a_warning(plain):
    table = plain[0].assign(solver=["old", "new"] * (ROWS // 2))
    table.loc[table.solver == "new", "y"] = np.nan
    assert "solver has one value in the rows that can be used" in analyze_table(table, "y").warnings[0]


def test_a_column_that_is_filled_for_one_outcome_alone_stays_out(plain):
    table = plain[0].assign(y=plain[0].y > 1)
    assert analyze_table(table.assign(payout=plain[0].a.where(table.y)), "y").names == ("a", "b")


@pytest.mark.parametrize(
    "name", ["lp__", "energy__", "split3_test_score", "fold_2_auc", "mean_fit_time", "elapsed_s", "Wall time"]
)
def test_bookkeeping_takes_no_credit(plain, name):
    table, noise = plain
    result = analyze_table(table.assign(**{name: table.y + noise / 10}), "y")
    assert result.shapley == pytest.approx([0.2, 0.8], abs=0.05)
    assert f"Columns left out: {name} (" in " ".join(result.notes)
    assert name in analyze_table(table.assign(**{name: noise}), "y", inputs=["a", name]).names


def test_only_the_settings_of_a_search_are_inputs(plain):
    table, noise = plain
    starts = pd.Timestamp("2026-03-01") + pd.to_timedelta(noise.argsort(), unit="min")
    trials = table.rename(columns={"a": "params_a", "b": "params_b", "y": "value"})
    trials = trials.assign(
        datetime_start=starts, duration=noise**2, state="COMPLETE", user_attrs_loss=-table.y
    )
    assert analyze_table(trials, "value").names == ("params_a", "params_b")


def test_measurements_with_such_names_are_inputs(plain):
    table, noise = plain
    extra = {
        "duration": noise,
        "param_c": noise**2,
        "seconds": np.arange(ROWS) % 4,
        "state": ["OK", "TX"] * 300,
    }
    assert set(analyze_table(table.assign(**extra), "y").names) == {"a", "b", *extra}


def test_a_formula_of_all_the_columns_is_explained_by_them(plain):
    table = plain[0][["a", "b"]].assign(date=pd.date_range("2026-01-01", periods=ROWS))
    result = analyze_table(table, "a + 2*b")
    assert (result.names, result.shapley) == (("a", "b"), pytest.approx([0.2, 0.8], abs=0.05))


def test_a_one_at_a_time_sweep_is_named_and_indicators_are_not():
    steps, base = np.linspace(0, 1, 15), np.full(15, 0.5)
    sweep = pd.DataFrame({"a": [*steps, *base], "b": [*base, *steps]}).eval("y = a * b")
    assert "one-at-a-time sweep" in " ".join(analyze_table(sweep, "y").warnings)
    indicators = pd.get_dummies(pd.Series(list("pqr") * 20), dtype=int).eval("y = p + 3 * q")
    assert "one-at-a-time" not in " ".join(analyze_table(indicators, "y").warnings)


def test_the_stand_in_for_a_failed_run_is_no_result(plain):
    table = plain[0].assign(exit_code=np.arange(ROWS) % 3 // 2)
    result = analyze_table(table.assign(y=table.y.mask(table.exit_code == 1, -99)), "y")
    assert (result.evaluations, result.shapley) == (400, pytest.approx([0.2, 0.8], abs=0.05))


def test_a_setting_of_none_is_a_value(plain):
    table, noise = plain
    table = table.assign(param_weights=pd.Series("balanced", table.index).where(noise > 0.3))
    result = analyze_table(table, "y")
    assert (result.evaluations, result.names) == (ROWS, ("a", "b", "param_weights"))
