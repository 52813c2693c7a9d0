"""Ranks, and what to measure."""

import numpy as np
import pytest
from scipy import stats

import shapley_core as sc
from shapley_core.estimates import Estimate, ValueTable
from shapley_core.results.indices import build_indices
from shapley_core.results.measuring import plan_of


def test_exact_shares_have_sure_ranks_and_equal_ones_split_theirs():
    ranks = sc.linear_gaussian([1, 3, 1, 0], np.eye(4)).ranks()
    assert ranks.to_numpy().tolist() == [[0, 0.5, 0.5, 0], [1, 0, 0, 0], [0, 0.5, 0.5, 0], [0, 0, 0, 1]]
    assert list(ranks.columns) == [1, 2, 3, 4] and ranks.index[0] == "x1"


@pytest.mark.parametrize("has_table", [True, False])
def test_the_chance_of_leading_follows_from_the_interval(has_table):
    table = ValueTable(np.array([0, 0.55, 0.45, 1]), np.array([[0, 0.098, -0.098, 0]]))
    estimate = Estimate.from_table("sampling", "estimated", table, 1.0)
    if not has_table:
        estimate = Estimate("orderings", "estimated", estimate.shares, estimate.margins, 1.0)
    # 0.55 is one standard error above a half.
    ranks = build_indices(["a", "b"], estimate).ranks()
    assert ranks.loc["a", 1] == pytest.approx(stats.norm.cdf(1), abs=0.02)
    np.testing.assert_allclose([*ranks.sum(), *ranks.sum(axis=1)], 1)


def test_the_best_two_are_not_the_two_best():
    corr = [[1, 0.9, 0], [0.9, 1, 0], [0, 0, 1]]
    plan = plan_of(sc.linear_gaussian([2, 1, 1.5], corr))
    assert [choice.players for choice in plan.best] == [(), (0,), (0, 2), (0, 1, 2)]
    assert plan.alone[2].players == (0, 1) and plan.is_better == [False, False, True, False]
    # Once x₁ is known, x₂ has a variance of 1 − 0.9².
    left = np.sqrt([4 + 1 + 3.6 + 2.25, 0.19 + 2.25, 0.19, 0])
    np.testing.assert_allclose([choice.left for choice in plan.best], left, atol=1e-6)
    assert plan.alone[2].left == pytest.approx(1.5)
