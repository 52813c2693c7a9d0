"""Freezing costs, against E (f(x) − f(x with some inputs fixed))² / Var Y worked out by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import shapley_core as sc
from shapley_core.reporting.freezing import advice_sentence
from shapley_core.studies.dependence import Dependence
from shapley_core.studies.freezing import advice
from shapley_core.studies.study import Study

TWINS = sc.Inputs(dict.fromkeys("abc", stats.norm()), {("a", "b"): sc.GaussianCopula(0.99)})
NORMALS = sc.Inputs(dict.fromkeys("ab", stats.norm()))


def assert_holds(costs, truth, width):
    assert (costs["cost_low"] <= np.add(truth, 1e-12)).all()
    assert (costs["cost_high"] >= np.subtract(truth, 1e-12)).all()
    assert (costs["cost_high"] - costs["cost_low"]).max() < width


def test_a_sum_with_near_twins_is_exact():
    single = sc.freezing_cost("1e9 + a + b + c", TWINS, at={"c": 2})
    assert_holds(single, np.array([1, 1, 5]) / 4.98, 1e-12)
    assert (set(single["precision"]), single.attrs["at"]) == ({"exact"}, {"a": 0, "b": 0, "c": 2})


def test_the_intervals_of_a_black_box_hold_the_truth():
    options, truth = {"at": {"c": 2}, "groups": {"twins": ["a", "b"]}}, np.array([3.98, 5]) / 4.98
    found = [
        sc.freezing_cost(lambda x: 1e9 + x.sum(axis=1), TWINS, rng=seed, **options) for seed in range(40)
    ]
    assert (list(found[0].index), set(found[0]["precision"])) == (["twins", "c"], {"estimated"})
    cost, low, high = np.array([costs.iloc[:, :3] for costs in found]).transpose(2, 0, 1)
    assert np.abs(cost - truth).max() < 0.003
    assert np.mean((low <= truth) & (truth <= high)) >= 0.9


def test_the_median_is_not_the_mean_and_an_unused_input_is_free():
    inputs = sc.Inputs({"a": stats.expon(), "b": stats.norm()})
    truth = [1 + (1 - np.log(2)) ** 2, 0]
    assert_holds(sc.freezing_cost("a", inputs), truth, 1e-12)
    tied = sc.Inputs({"a": stats.expon(), "b": stats.norm()}, sc.ClaytonCopula(3))
    assert_holds(sc.freezing_cost("a", tied), truth, 0.01)


def test_a_random_model_s_noise_is_no_cost():
    random = np.random.default_rng(0)
    costs = sc.freezing_cost(lambda x: x[:, 0] + random.normal(size=len(x)), NORMALS)
    assert_holds(costs, [0.5, 0], 0.1)


def test_the_budget_is_kept():
    sizes = []
    sc.freezing_cost(lambda x: sizes.append(len(x)) or x[:, 0], NORMALS, budget=1100)
    assert 500 < sum(sizes) <= 1100


def test_rows_are_fixed_at_values_of_their_own_types():
    random = np.random.default_rng(0)
    kinds = pd.Categorical(random.choice(["p", "q"], 3000, p=[0.2, 0.8]))
    rows = pd.DataFrame({"n": random.integers(0, 3, 3000), "kind": kinds})

    def model(frame):
        assert frame.dtypes.equals(rows.dtypes)
        return frame["n"] + (frame["kind"] == "p")

    costs, variance = sc.freezing_cost(model, rows), model(rows).var(ddof=0)
    assert costs.attrs["at"] == {"n": 1, "kind": "q"}
    changed = [np.mean(rows["n"] != 1), np.mean(kinds != "q")]
    np.testing.assert_allclose(costs["cost"] * variance, changed)
    elsewhere = sc.freezing_cost(model, rows, at={"kind": "p"})
    assert elsewhere["cost"]["kind"] * variance == pytest.approx(np.mean(kinds != "p"))
    with pytest.raises(sc.InputError, match="cannot be fixed at 'r'"):
        sc.freezing_cost(model, rows, at={"kind": "r"})


def test_a_value_at_which_the_model_fails_has_no_cost():
    inputs = sc.Inputs({"a": stats.uniform(1, 1), "b": stats.uniform(0.9, 1)}, sc.GaussianCopula(1))
    with pytest.warns(UserWarning, match="With [ab] fixed, the model was not finite"):
        assert sc.freezing_cost("a + sqrt(a - b)", inputs)["cost"].isna().all()


def test_heavy_tails_draw_a_warning():
    with pytest.warns(UserWarning, match="A few runs carry"):
        sc.freezing_cost("exp(8*a + b)", NORMALS)


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("a", {"at": {"z": 1}}, "'z', which is not among the inputs"),
        ("a", {"at": {"a": np.nan}}, "cannot be fixed at nan"),
        ("a", {"at": [0, 0]}, "as a mapping"),
        ("a * b", {"budget": 20}, "The least that would do is 128"),
        ("a - a", {}, "does not vary"),
        ("sqrt(a)", {}, "not finite"),
    ],
)
def test_refusals(model, options, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.freezing_cost(model, NORMALS, **options)


def test_the_advice_allows_for_costs_that_do_not_add_up():
    laws = {name: {"law": "normal", "mean": 0, "sd": 1} for name in "abc"}
    study = Study("0.06*a + 0.065*b + c", laws)
    assert advice_sentence(advice(study), study.run()) == (
        "You can fix a and b at their medians: together that costs 0.78% of Var Y."
    )
    tied = replace(study, dependence=(Dependence.of_matrix("gaussian", "parameter", "ab", 0.99),))
    assert advice(tied).spare == ("a",)
    trap = replace(tied, formula="a + b + c")
    assert advice_sentence(advice(trap), trap.run()).endswith(
        "its total index is only 0.004, yet that would cost 20%."
    )


@pytest.mark.parametrize("budget", [None, 4000])
@pytest.mark.parametrize(
    ("noise", "variance"),
    [
        (lambda b, rng: 3 * (rng.random(len(b)) < 0.05), 9 * 0.0475),
        (lambda b, rng: b * rng.normal(size=len(b)), 1),
    ],
    ids=["a random event", "noise that b scales"],
)
@pytest.mark.filterwarnings("ignore:A few runs carry the cost of b")
def test_rare_or_uneven_noise_is_no_cost(noise, variance, budget):
    rng, inputs = np.random.default_rng(0), sc.Inputs(dict.fromkeys("ab", stats.norm()))
    found = sc.freezing_cost(lambda x: x[:, 0] + noise(x[:, 1], rng), inputs, budget=budget)
    low, cost, high = found[["cost_low", "cost", "cost_high"]].to_numpy().T
    truth = np.array([1 / (1 + variance), 0])
    assert (low <= truth).all() and (truth <= high).all() and (low <= cost).all() and (cost <= high).all()
    assert (high - low).max() < (0.6 if budget else 0.1)


@pytest.mark.parametrize("budget", [None, 1000])
def test_the_cost_of_a_rare_switch(budget):
    inputs = sc.Inputs({"a": stats.norm(), "b": stats.bernoulli(0.001)})
    found = pd.concat(
        [sc.freezing_cost(lambda x: x @ [1, 30], inputs, budget=budget, rng=seed) for seed in range(20)]
    ).loc["b"]
    errors = (found["cost"] - 0.9 / 1.8991).abs()
    assert (errors <= found["cost_high"] - found["cost"]).mean() >= 0.9
    assert errors.max() < (0.1 if budget else 0.002)
