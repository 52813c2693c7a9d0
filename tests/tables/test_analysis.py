import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from shapley_core import InputError, analyze_table

METHODS = ["exact", "linear", "flexible"]


@pytest.fixture
def frame():
    """Rounded, so that it is full of ties."""
    random = np.random.default_rng(0)
    a, b, noise = random.normal(size=(3, 400))
    kind = random.choice(["p", "q", "r"], 400)
    y = np.sin(2 * a) + b * (kind == "p") + noise
    return pd.DataFrame({"a": a.round(1), "b": b.round(2), "kind": kind, "y": y.round(1)})


def numbers(frame, **options):
    return analyze_table(frame, "y", **options).to_frame().to_numpy()


@pytest.mark.parametrize("method", METHODS)
def test_row_order_units_and_a_second_copy_change_nothing(frame, method):
    expected = numbers(frame, method=method)
    for reordered in (frame.sample(frac=1, random_state=1), frame.sort_values("y")):
        assert_array_equal(numbers(reordered, method=method), expected)
    for same in (
        frame.assign(a=frame.a * 1000, b=frame.b * 1e-200),
        frame.assign(y=frame.y * 1e-12),
        frame.assign(y=frame.y + 1e9, a=frame.a + 1e6),
        pd.concat([frame, frame]),
    ):
        assert_allclose(numbers(same, method=method), expected, atol=1e-5)


def test_a_row_does_not_predict_its_own_copies(frame):
    frame["y"] = np.random.default_rng(1).normal(size=400)
    copied = frame.loc[frame.index.repeat(np.random.default_rng(2).integers(1, 8, 400))]
    result = analyze_table(copied, "y")
    assert result.unexplained == pytest.approx(1, abs=0.04)
    assert any("copies" in note for note in result.notes)


def test_rows_that_repeat_by_chance_all_count():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(2, size=(2000, 3)), columns=list("abc"))
    frame["y"] = random.random(2000) < 0.25 + 0.5 * frame.a
    result = analyze_table(frame, "y", method="flexible")
    assert_allclose(result.shapley, [0.25, 0, 0], atol=0.04)
    assert np.ptp(result.shapley_interval[0]) < 0.1
    assert analyze_table(frame, "y").method == "means"


def test_the_seed_decides_the_folds(frame):
    assert_array_equal(numbers(frame, rng=5), numbers(frame, rng=5))
    assert not np.array_equal(numbers(frame, rng=5), numbers(frame, rng=6))


def test_ids_are_left_out_visibly_and_explain_nothing_when_forced_in(frame):
    frame = frame.sort_values("y").assign(
        n=range(1, 401), who=[f"p{row}" for row in range(400)], customer_id=np.arange(400) ** 2, blank=np.nan
    )
    for table in (frame, pd.concat([frame, frame.head(50)])):
        result = analyze_table(table, "y")
        assert result.names == ("a", "b", "kind")
        left_out = "n (a row number), who (a name or an id), customer_id (an id), blank (empty)"
        assert f"Columns left out: {left_out}." in result.notes
    assert analyze_table(frame, "y", inputs=["a", "who"]).shapley[1] == 0
    with pytest.raises(InputError, match="Leave out 'who'"):
        analyze_table(frame, "y", inputs=["a", "who"], method="linear")


def test_years_and_dates_are_inputs():
    frame = pd.DataFrame({"year": range(1990, 2020), "day": pd.date_range("2024-01-01", periods=30)})
    result = analyze_table(frame.assign(y=frame.year * 2.0), "y")
    assert_allclose(result.shapley, [0.5, 0.5], atol=1e-8)


def test_missing_cells_are_counted_by_column_and_the_frame_is_untouched(frame):
    frame.loc[:2, "a"], frame.loc[2:3, "kind"], frame.loc[4, "y"] = np.nan, "NA", np.inf
    before = frame.copy()
    result = analyze_table(frame, "y")
    assert (
        "5 of 400 rows left out for a missing or infinite cell. By column: y 1, a 3, kind 2." in result.notes
    )
    assert_array_equal(result.shapley, analyze_table(frame[5:], "y").shapley)
    pd.testing.assert_frame_equal(frame, before)


def test_two_categories_can_be_the_output(frame):
    as_text = numbers(frame.assign(y=np.where(frame.y > 0, "yes", "no")))
    assert_array_equal(as_text, numbers(frame.assign(y=frame.y > 0)))


def test_categories_that_differ_only_in_case_are_pointed_out(frame):
    frame.loc[0, "kind"] = "P"
    assert "In kind, 'P' and 'p' count as different categories." in analyze_table(frame, "y").warnings[0]


@pytest.mark.parametrize("method", METHODS)
def test_progress_rises_to_one_and_can_stop_the_work(frame, method):
    seen = []
    analyze_table(frame, "y", method=method, progress=seen.append)
    assert (seen[0], seen[-1]) == (0, 1)
    assert np.diff(seen).min() > -1e-12
    with pytest.raises(ZeroDivisionError):
        analyze_table(frame, "y", method=method, progress=lambda done: 1 / bool(done < 0.5))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"y": 192.53}, {}, "does not vary"),
        ({"y": [0.3, 0.1 + 0.2] * 200}, {}, "does not vary"),
        ({"y": list("uvwx") * 100}, {}, "holds text"),
        ({"a": [*np.arange(399) / 7, "12 cm"]}, {}, "row 400 under the header has '12 cm'"),
        ({"a": np.nan}, {"inputs": ["a"]}, "Missing cells by column: a 400"),
        ({}, {"inputs": ["kinds"]}, "Did you mean 'kind'"),
        ({}, {"inputs": ["a", "y"]}, "cannot be an input"),
        ({}, {"inputs": []}, "at least one input"),
        ({}, {"weights": "a"}, "0 or more"),
        ({}, {"weights": "kind"}, "0 or more"),
        ({}, {"weights": np.ones(400)}, "name of a column"),
        ({"w": 0}, {"weights": "w"}, "weight above 0"),
        ({}, {"groups": {"g": ["z"]}}, "not an input"),
        ({}, {"method": "forest"}, "no method"),
    ],
)
def test_refusals(frame, change, options, message):
    with pytest.raises(InputError, match=message):
        analyze_table(frame.assign(**change), "y", **options)


def test_limits():
    with pytest.raises(InputError, match="limit of 100"):
        analyze_table(pd.DataFrame(np.eye(102) / 2), 0)
    with pytest.raises(InputError, match="1,000,000 rows"):
        analyze_table(pd.DataFrame(np.zeros((1_000_001, 2))), 0)


@settings(max_examples=60)
@given(
    pools=st.lists(
        st.lists(st.floats(), min_size=1, max_size=6) | st.lists(st.text(max_size=2), min_size=1, max_size=4),
        min_size=2,
        max_size=4,
    ),
    rows=st.sampled_from([2, 3, 7, 60, 150]),
    method=st.sampled_from(["auto", *METHODS]),
)
@pytest.mark.filterwarnings("error")
def test_any_table_gives_shares_that_add_up_or_a_refusal(pools, rows, method):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({at: random.choice(pool, rows) for at, pool in enumerate(pools)})
    try:
        result = analyze_table(frame, 0, method=method)
    except InputError:
        return
    assert np.isfinite(result.to_frame()).all(axis=None)
    assert result.shapley.sum() + result.unexplained == pytest.approx(1)
