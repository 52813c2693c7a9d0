from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from shapley_core import InputError, analyze_table, read_table, shapley_values

DATA = Path(__file__).parents[4] / "shared" / "data"
TURTLES = pd.DataFrame({"male": [0, 1, 0], "eggs": [0, 0, 1], "kg": [10.0, 14.0, 11.0]})


def public_table(name):
    if not (DATA / name).exists():
        pytest.skip(f"{name} is not beside the project")
    return read_table(DATA / name)


def three_point_share(p, delta):
    variance = p[1] * delta[0] ** 2 + p[2] * delta[1] ** 2 - (p[1] * delta[0] + p[2] * delta[1]) ** 2
    contrast = p[1] * (1 - p[1]) * delta[0] ** 2 - p[2] * (1 - p[2]) * delta[1] ** 2
    return (1 + p[0] / variance * contrast / ((1 - p[1]) * (1 - p[2]))) / 2


def by_definition(names, value):
    subsets = (subset for size in range(len(names)) for subset in combinations(names, size + 1))
    return shapley_values({subset: value(list(subset)) for subset in subsets}).to_numpy()


def mixed_table(rows, seed=0):
    random = np.random.default_rng(seed)
    a, kind = random.normal(size=rows), random.choice(list("pqr"), rows)
    b = a + (kind == "p") + random.normal(size=rows)
    y = a + 2 * b - (kind == "q") + random.normal(size=rows)
    return pd.DataFrame({"a": a, "b": b, "kind": kind, "y": y, "w": random.uniform(0.2, 2, rows)})


@pytest.mark.parametrize("method", ["auto", "exact", "linear"])
def test_turtles_as_rows_or_as_weights(method):
    share = three_point_share([0.5, 0.3, 0.2], [4, 1])
    listed = analyze_table(TURTLES.loc[np.repeat([0, 1, 2], [500, 300, 200])], "kg", method=method)
    weighted = analyze_table(TURTLES.assign(p=[0.5, 0.3, 0.2]), "kg", weights="p", method=method)
    for result in (listed, weighted):
        assert_allclose(result.shapley, [share, 1 - share], atol=1e-9)
        assert result.variance == pytest.approx(0.3 * 16 + 0.2 - 1.4**2)
        assert result.unexplained == 0
    # Counts of rows may be a sample's. A list of weights is not.
    assert (listed.method, weighted.method) == (("means", "exact") if method == "auto" else (method, method))
    assert listed.evaluations == 1000


def test_a_full_grid_is_a_population():
    grid = pd.DataFrame(product([0, 1], [1, 2, 3]), columns=["coin", "die"])
    result = analyze_table(grid.assign(y=grid.coin + grid.die), "y")
    assert_allclose(result.shapley, [3 / 11, 8 / 11])
    assert result.precision == "exact"
    assert not np.ptp(result.shapley_interval, axis=1).any()


def test_exact_matches_group_means():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.integers(3, size=(300, 4)), columns=list("abcd"))
    frame["y"] = frame.a * frame.b + frame.c + random.normal(size=300)

    def value(subset):
        return frame.groupby(subset).y.transform("mean").var() / frame.y.var()

    result = analyze_table(frame, "y", method="exact")
    assert_allclose(result.shapley, by_definition("abcd", value), atol=1e-12)
    assert result.unexplained == pytest.approx(1 - value(list("abcd")))


def test_exact_warns_when_rows_explain_themselves():
    assert "alone in their combination" in analyze_table(mixed_table(50), "y", method="exact").warnings[0]


def test_linear_matches_weighted_least_squares_with_text_and_groups():
    frame = mixed_table(80)
    root = np.sqrt(frame.w.to_numpy())

    def r_squared(subset):
        design = pd.get_dummies(frame[subset]).assign(one=1).to_numpy(float) * root[:, None]
        left = frame.y * root - design @ np.linalg.lstsq(design, frame.y * root)[0]
        return 1 - (left**2).sum() / (frame.w * (frame.y - np.average(frame.y, weights=frame.w)) ** 2).sum()

    result = analyze_table(frame, "y", weights="w", method="linear")
    assert_allclose(result.shapley, by_definition(["a", "b", "kind"], r_squared), atol=1e-9)
    grouped = analyze_table(frame, "y", weights="w", method="linear", groups={"ab": ["a", "b"]})
    assert grouped.names == ("ab", "kind")
    assert_allclose(grouped.first_order, [r_squared(["a", "b"]), r_squared(["kind"])], atol=1e-9)


def test_linear_intervals_cover_the_population_value():
    covered = []
    for seed in range(100):
        x = np.random.default_rng(seed).normal(size=(200, 3))
        frame = pd.DataFrame({"a": x[:, 0], "b": 0.8 * x[:, 0] + 0.6 * x[:, 1], "y": x[:, 0] + x[:, 2]})
        low, high = analyze_table(frame, "y", method="linear").shapley_interval.T
        covered.append((low < [0.34, 0.16]) & (high > [0.34, 0.16]))
    assert 0.89 <= np.mean(covered) <= 0.99


def test_sampled_orderings_agree_with_the_blocks_that_make_up_the_table():
    # Blocks of columns that are orthogonal in the sample play separate games, each small enough to solve.
    random = np.random.default_rng(2)
    raw = random.normal(size=(200, 18))
    basis = np.linalg.qr(raw - raw.mean(axis=0))[0].reshape(200, 6, 3)
    frame = pd.DataFrame((basis @ random.normal(size=(3, 3))).reshape(200, 18))
    frame["y"] = frame.to_numpy() @ random.normal(size=18)
    blocks = [analyze_table(frame, "y", inputs=range(at, at + 3), method="linear") for at in range(0, 18, 3)]
    result = analyze_table(frame, "y", method="linear")
    assert any("random orderings" in note for note in result.notes)
    for kind, tolerance in (("shapley", 0.01), ("first_order", 1e-8), ("total_order", 1e-8)):
        expected = np.concatenate([getattr(block, kind) for block in blocks])
        assert_allclose(getattr(result, kind), expected, atol=tolerance)
    assert result.shapley.sum() == pytest.approx(1)


def test_few_collinear_rows_suit_only_the_linear_method():
    random = np.random.default_rng(3)
    frame = pd.DataFrame(np.linspace(0, 1, 16)[:, None] + 0.02 * random.normal(size=(16, 7)))
    result = analyze_table(frame, 0)
    assert result.method == "linear"
    assert "too few" in result.notes[0]
    assert_allclose(result.shapley, 1 / 6, atol=0.005)
    with pytest.raises(InputError, match="too few for the flexible"):
        analyze_table(frame, 0, method="flexible")
    with pytest.raises(InputError, match="any output would fit"):
        analyze_table(frame.head(7), 0, method="linear")


def test_penguins():
    frame = public_table("penguins.csv")
    result = analyze_table(frame.drop(columns="year"), "body_mass_g", method="linear")
    assert_allclose(result.shapley, [0.246652, 0.105629, 0.098779, 0.078572, 0.247565, 0.098028], atol=1e-6)
    assert (result.evaluations, 1 - result.unexplained) == (333, pytest.approx(0.875223, abs=1e-6))
    by_sex = analyze_table(frame, "body_mass_g", inputs=["sex"], method="exact")
    assert by_sex.shapley == pytest.approx([0.180614], abs=1e-6)


def test_longley():
    result = analyze_table(public_table("longley.csv"), "TOTEMP")
    assert result.names == ("GNPDEFL", "GNP", "UNEMP", "ARMED", "POP", "YEAR")
    assert_allclose(result.shapley, [0.213818, 0.230219, 0.069603, 0.050804, 0.211607, 0.219428], atol=1e-6)
