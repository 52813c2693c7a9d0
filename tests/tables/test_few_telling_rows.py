"""Tables in which a handful of rows tell most. What the fit cannot learn from them is not called noise."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import shapley_core as sc
from benchmarks.separable import Separable
from shapley_core.results.indices import KINDS
from tests.routes.checks import assert_covered


def assert_table_covers(model, x):
    result = sc.analyze_table(pd.DataFrame(x).assign(y=model(x)), "y")
    for kind, truth in zip(KINDS, model.indices(), strict=True):
        assert_covered(result, truth, np.inf, kind)


@pytest.mark.parametrize("seed", range(3))
def test_a_corner_that_few_rows_lie_in(seed):
    corner = dict.fromkeys(range(3), lambda x: x > 0.8)
    model = Separable([stats.uniform()] * 3, [(1, {0: np.positive}), (4, corner)])
    assert_table_covers(model, np.random.default_rng(seed).random((1500, 3)))


def test_a_flag_that_one_row_has_where_three_were_due():
    line = np.positive
    model = Separable([stats.norm(), stats.bernoulli(0.004)], [(1, {0: line}), (10, {1: line})])
    assert_table_covers(model, np.transpose([np.random.default_rng(0).normal(size=800), np.arange(800) == 5]))
