"""A sample is never passed off as more than it is."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shapley_core import InputError, OutputIndices, analyze_table
from tests.routes.checks import assert_within_intervals


@pytest.fixture
def random():
    return np.random.default_rng(0)


def replicated(random, points, repeats):
    frame = pd.DataFrame(random.random((points, 3)).repeat(repeats, axis=0), columns=list("abc"))
    return frame.assign(y=frame.a + 0.02 * random.normal(size=len(frame)))


@pytest.mark.parametrize(("points", "repeats"), [(10, 50), (20, 10), (40, 5), (300, 2)])
def test_replicates_are_one_piece_of_evidence(random, points, repeats):
    frame = replicated(random, points, repeats)
    result = analyze_table(frame, "y")
    assert result.precision == "estimated" and result.shapley[0] > 0.75
    assert_within_intervals(result, [1 / 1.0048, 0, 0], 10 / points)
    assert any(f"{points} sets that share all their inputs" in note for note in result.notes)
    assert_array_equal(analyze_table(frame.sample(frac=1, random_state=0), "y").to_frame(), result.to_frame())


@pytest.mark.parametrize("name", ["seed", "Replicate", "batch"])
def test_a_column_that_numbers_the_replicates_does_not_hide_them(random, name):
    result = analyze_table(replicated(random, 40, 5).assign(**{name: np.tile(range(5), 40)}), "y")
    assert (name in result.names) == (name == "batch")
    assert_allclose(result.shapley[:3], [1, 0, 0], atol=0.1)


def test_replicates_show_that_a_fit_leaves_more_than_noise(random):
    frame = replicated(random, 30, 5)
    result = analyze_table(frame.assign(y=frame.y + np.sin(900 * frame.b) / 2), "y")
    assert any("the replicates differ by only 0%" in warning for warning in result.warnings)


def test_a_subject_s_own_effect_goes_to_no_column(random):
    """Its one measured trait tells the subjects apart, and says nothing of a new one."""
    trait, own = random.normal(size=(2, 40)).repeat(25, axis=1)
    frame = pd.DataFrame({"subject": np.arange(40).repeat(25), "trait": trait, "t": random.normal(size=1000)})
    result = analyze_table(frame.assign(y=frame.t + own), "y")
    assert result.names == ("trait", "t") and result.shapley[0] < 0.1
    assert_within_intervals(result, [0, 0.5], 0.25)


def test_nested_categories_and_doses_are_no_replicates(random):
    town = random.integers(20, size=2000)
    places = pd.DataFrame({"town": town.astype(str), "land": (town // 5).astype(str)}).map("p{}".format)
    for frame in (places, pd.DataFrame({"dose": 10.0 ** (town % 6)})):
        assert analyze_table(frame.assign(y=town + random.normal(size=2000)), "y").method == "means"


@pytest.mark.parametrize("noise", [0, 0.7])
def test_a_sample_of_discrete_inputs_has_sampling_error(random, noise):
    frame = pd.DataFrame(random.integers(2, size=(500, 2)), columns=["a", "b"])
    frame["y"] = 2 * frame.a + frame.b + noise * random.normal(size=500)
    result = analyze_table(frame, "y")
    assert (result.method, result.precision) == ("means", "estimated")
    assert_within_intervals(result, np.array([1, 0.25]) / (1.25 + noise**2), 0.06)
    assert analyze_table(frame, "y", method="exact").precision == "exact"


def test_the_means_of_noise_explain_nothing_on_average():
    shares = []
    for random in map(np.random.default_rng, range(30)):
        frame = pd.DataFrame(random.integers(5, size=(200, 2))).assign(y=random.normal(size=200))
        shares.append(analyze_table(frame, "y", method="means").shapley)
    assert_allclose(np.mean(shares, axis=0), 0, atol=0.015)  # Left in, the noise would give 0.06.


def test_a_weighted_survey_is_a_sample(random):
    frame = pd.DataFrame(random.integers(2, size=(400, 3)), columns=["a", "b", "y"])
    assert analyze_table(frame.assign(w=random.random(400)), "y", weights="w").precision == "estimated"


def test_a_few_rows_on_a_clear_curve(random):
    frame = pd.DataFrame(random.uniform(-1, 1, (35, 2)), columns=["a", "b"])
    result = analyze_table(frame.assign(y=1.5 * frame.a**2 + frame.b), "y")
    assert result.method == "flexible"
    assert_within_intervals(result, [0.375, 0.625], 0.3)


def test_a_few_noisy_rows_at_one_end_are_no_curve():
    """y = x + x·noise for lognormal x: the line is all that there is to find."""
    errors = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        x, other = random.lognormal(0, 0.5, 240), random.integers(0, 2, 240)
        y = x * (1 + 0.5 * random.normal(size=240))
        found = analyze_table(pd.DataFrame({"x": x, "other": other, "y": y}), "y", method="flexible")
        errors.append(1 - found.unexplained - np.corrcoef(x, y)[0, 1] ** 2)
    assert np.mean(errors) < 0.015


def test_a_few_rows_on_a_clear_interaction(random):
    frame = pd.DataFrame(random.uniform(-1, 1, (30, 2)), columns=["a", "b"])
    result = analyze_table(frame.assign(y=frame.a * frame.b), "y")
    assert result.method == "flexible"
    assert result.shapley == pytest.approx([0.5, 0.5], abs=0.2)


def trips(random, seconds):
    start = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.uniform(0, 1095, 2000), unit="D")
    took, z = random.normal(size=(2, 2000))
    end = start + pd.to_timedelta(seconds * (5 + took), unit="s")
    return pd.DataFrame({"start": start, "end": end, "z": z, "y": took + z})


@pytest.mark.parametrize("seconds", [600, 3600, 86_400])
def test_a_small_difference_between_two_large_columns(random, seconds):
    assert_allclose(analyze_table(trips(random, seconds), "y").shapley, [0.25, 0.25, 0.5], atol=0.04)


@pytest.mark.parametrize("method", ["linear", "flexible"])
def test_a_difference_too_small_to_resolve_gets_a_warning(random, method):
    result = analyze_table(trips(random, 2), "y", method=method)
    assert any("a column of its own" in warning for warning in result.warnings)


@pytest.mark.parametrize("formula", ["20000 * q - c", "1e6 * q / c", "9000 * b * q - c"])
def test_other_results_among_the_inputs_are_named(random, formula):
    frame = pd.DataFrame(random.uniform(1, 2, (400, 4)), columns=["a", "b", "d", "f"])
    frame["q"], frame["c"] = frame.a * np.sqrt(frame.d), 9000 * frame.f**2 + 500 * frame.a
    frame["y"] = frame.eval(formula).round(4)
    assert any("q and c, or could be" in warning for warning in analyze_table(frame, "y").warnings)
    assert not analyze_table(frame, "y", inputs=["a", "b", "d", "f"]).warnings


def test_a_formula_of_columns_as_the_output(random):
    frame = pd.DataFrame(random.uniform(1, 2, (200, 3)), columns=["a", "floor area (m²)", "b"])
    frame["price"] = frame["floor area (m²)"] * np.exp(frame.a + 2 * frame.b)
    result = analyze_table(frame, "log(price / `floor area (m²)`)", method="linear")
    assert result.names == ("a", "b")
    assert_within_intervals(result, [0.2, 0.8], 0.1)
    for text, message in [
        ("log(a - 1.5)", "not finite in"),
        ("prise / a", "price"),
        ("`area` / a", "no column 'area'"),
        ("__import__('os')", "neither a column nor a formula"),
        ("1 + 1", "does not vary"),
    ]:
        with pytest.raises(InputError, match=message):
            analyze_table(frame, text)


def test_several_outputs(random):
    frame = pd.DataFrame(random.normal(size=(300, 2)), columns=["a", "b"])
    frame = frame.assign(u=frame.a, flat=1.0, v=frame.a + 2 * frame.b)
    results = analyze_table(frame, ["u", "flat", "v"])
    assert isinstance(results, OutputIndices) and np.isnan(results["flat"].shapley).all()
    assert_array_equal(results["v"].to_frame(), analyze_table(frame, "v", inputs=["a", "b"]).to_frame())
    assert_within_intervals(results.aggregate(), [1 / 3, 2 / 3], 0.1)


def test_the_note_on_an_estimate_below_zero_names_the_index(random):
    frame = pd.DataFrame(random.normal(size=(60, 4)), columns=list("abcy"))
    result = analyze_table(frame, "y")
    below = ", ".join(name for name, share in zip("abc", result.first_order, strict=True) if share < -5e-4)
    assert below and f"the first-order index of {below}" in result.notes[-1]


@pytest.mark.parametrize(
    ("odd", "twins"), [("ZÜRICH", 2), ("Zu\u0308rich", 1), ("Zurich", 2), ("Zürich\u200b", 2)]
)
def test_a_category_spelt_once_in_another_way(random, odd, twins):
    towns = [odd, "bern", *random.choice(["Zürich", "Bern"], 98)]
    result = analyze_table(pd.DataFrame({"town": towns, "y": random.normal(size=100)}), "y")
    assert sum("count as different categories" in warning for warning in result.warnings) == twins
