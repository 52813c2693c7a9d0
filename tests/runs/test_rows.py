"""A DataFrame as the inputs' law."""

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc

RANDOM = np.random.default_rng(5)
MIXED = pd.DataFrame(
    {
        "size": RANDOM.normal(size=1500),
        "kind": pd.Categorical(RANDOM.choice(["p", "q"], 1500), ["q", "p", "unseen"]),
        7: RANDOM.integers(0, 3, 1500),
    },
    index=[f"row {number}" for number in range(1500)],
)


def mixed_model(rows):
    """Each of its terms has variance 1, and column 7 has no part."""
    return rows["size"] + 2 * (rows["kind"] == "p")


def test_curved_dependence_survives_300_runs():
    a, e, c = np.random.default_rng(11).standard_normal((3, 20_000))
    posterior = pd.DataFrame({"a": a, "b": a**2 + e / 2, "c": c})
    x = sc.design(posterior, 300)
    assert len(x.merge(posterior)) == len(x.drop_duplicates()) == 300
    assert x.head(120).equals(sc.design(posterior, 120))
    result, truth = sc.analyze_runs(x, x["b"] + x["c"], posterior), np.array([4, 5, 4]) / 13
    np.testing.assert_allclose(result.shapley, truth, atol=0.02)
    low, high = result.shapley_interval.T
    assert ((low <= truth) & (truth <= high)).all()
    assert (result.evaluations, result.warnings) == (300, ())


@pytest.mark.parametrize(("budget", "method"), [(None, "flexible"), (60, "emulator")])
def test_the_model_meets_only_the_given_rows_with_their_types(budget, method):
    seen = []
    result = sc.analyze(lambda rows: seen.append(rows) or mixed_model(rows), MIXED, budget=budget)
    met = pd.concat(seen)
    pd.testing.assert_frame_equal(met, MIXED.loc[met.index])
    assert (len(met), met.index.is_unique, result.method) == (budget or 1500, True, method)
    assert result.names == ("size", "kind", "7")
    np.testing.assert_allclose(result.shapley, [0.5, 0.5, 0], atol=0.04)


def test_the_rows_order_and_rows_with_gaps_change_nothing():
    gaps = MIXED.head(3).assign(size=np.nan)
    untidy = pd.concat([MIXED, gaps]).sample(frac=1, random_state=0)
    result = sc.analyze(mixed_model, untidy, method="linear")
    assert result.shapley.tolist() == sc.analyze(mixed_model, MIXED, method="linear").shapley.tolist()
    assert any("3 of 1,503 rows left out" in note for note in result.notes)


def test_a_grid_is_exact_for_a_formula_with_several_outputs_and_a_group():
    grid = pd.MultiIndex.from_product([[0, 1], [1, 2, 3], [0, 1]], names=list("abc")).to_frame(index=False)
    results = sc.analyze("y = a + b\nz = b + c + a", grid, outputs=["y", "z"], groups={"ac": ["a", "c"]})
    assert results["y"].precision == "exact"
    np.testing.assert_allclose([one.shapley for one in results.values()], [[3 / 11, 8 / 11], [3 / 7, 4 / 7]])


@pytest.mark.parametrize(
    ("model", "rows", "options", "cause"),
    [
        ("size + kind", MIXED[["size", "kind"]], {}, "holds categories"),
        (object(), MIXED, {}, "such as pipeline.predict"),
        (mixed_model, MIXED.reset_index(), {}, "'index' holds 1,500 different texts"),
        (mixed_model, MIXED, {"method": "hermite"}, "no method 'hermite'"),
        (mixed_model, MIXED, {"budget": 5}, "The least that would do is 20"),
        (lambda rows: np.sqrt(rows["size"]), MIXED, {}, "not finite in"),
        (lambda rows: np.ones(len(rows)), MIXED, {}, "does not vary"),
    ],
)
def test_refusals(model, rows, options, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.analyze(model, rows, **options)
