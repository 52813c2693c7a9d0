"""Rows of a slow chain tell less each, and rows that were only sorted do not."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import shapley_core as sc
from shapley_core.results.indices import half_widths


def chain(seed, memory=0.98, rows=4000):
    shocks = np.random.default_rng(seed).normal(size=(rows + 500, 3)) * np.sqrt(1 - memory**2)
    return pd.DataFrame(lfilter([1], [1, -memory], shocks, axis=0)[500:], columns=list("abc"))


def as_table(rows, **options):
    return sc.analyze_table(rows.assign(y=rows[list("abc")].sum(axis=1)), "y", **options)


WAYS = {
    "rows as the law": lambda rows: sc.analyze(lambda x: x.sum(axis=1), rows),
    "table": as_table,
    "linear": lambda rows: as_table(rows, method="linear"),
}


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_slow_chain_s_intervals_hold(way):
    results = [way(chain(seed)) for seed in range(10)]
    errors = np.array([np.abs(result.shapley - 1 / 3) for result in results])
    margins = np.array([half_widths(result, "shapley") for result in results])
    # For a variance these rows count as 4000 (1 − 0.98²) / (1 + 0.98²) = 81, and 2 / √81 is 0.22.
    assert np.mean(errors <= margins) > 0.92 and np.median(margins) < 0.22
    assert all("Markov chain" in " ".join(result.notes) for result in results)


def test_a_slow_chain_s_freezing_costs_hold():
    costs = pd.concat(
        [sc.freezing_cost("a + b + c", chain(seed), at=dict.fromkeys("abc", 0)) for seed in range(30)]
    )
    assert np.mean((costs["cost_low"] <= 1 / 3) & (costs["cost_high"] >= 1 / 3)) > 0.9


def test_a_time_column_does_not_pass_for_sorting():
    result = as_table(chain(0).assign(day=np.arange(4000.0)), inputs=["day", *"abc"])
    assert "Markov chain" in " ".join(result.notes)


@pytest.mark.parametrize(
    "keys", [["y"], ["a"], ["kind"], ["kind", "b"], ["level", "kind", "y"], ["other"]], ids=str
)
def test_sorted_rows_give_the_same_result(keys):
    rng = np.random.default_rng(0)
    rows = chain(1, memory=0).assign(kind=rng.choice(list("pqrstu"), 4000), level=rng.integers(4, size=4000))
    rows["y"] = np.sin(4 * rows["a"]) + rows["b"] + rows["kind"].isin(["q", "t"]) + rng.normal(size=4000)
    rows["other"] = rows["y"] + rows["c"]
    plain, ordered = (
        sc.analyze_table(one, "y", inputs=["a", "b", "kind", "level"])
        for one in (rows, rows.sort_values(keys))
    )
    assert ordered.to_frame().equals(plain.to_frame())
