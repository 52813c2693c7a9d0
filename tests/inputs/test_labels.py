"""A labelled matrix is matched to the inputs by name, or refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc

PLAIN = np.array([[1, 0.8, 0], [0.8, 1, 0.1], [0, 0.1, 1]])
CORR = pd.DataFrame(PLAIN, index=list("abc"), columns=list("abc"))
LAWS = dict.fromkeys("abc", stats.norm())
EXPECTED = sc.linear_gaussian([1, 0, 2], PLAIN).shapley


@pytest.mark.parametrize(("rows", "columns"), [("cab", "cab"), ("abc", "bca")])
def test_a_copula_is_matched_by_name(rows, columns):
    corr = CORR.loc[list(rows), list(columns)]
    for copula in (sc.GaussianCopula(corr), {("b", "a", "c"): sc.GaussianCopula(corr)}):
        assert_allclose(sc.analyze("a + 2*c", sc.Inputs(LAWS, copula)).shapley, EXPECTED)
    labelled, plain = (sc.Inputs(LAWS, sc.StudentCopula(one, 5)).sample(9) for one in (corr, PLAIN))
    assert_allclose(labelled, plain)


def test_labels_that_match_only_in_part_are_refused():
    with pytest.raises(sc.InputError, match="has nothing for 'b'"):
        sc.Inputs(LAWS, sc.GaussianCopula(CORR.rename(index={"b": "B"}, columns={"b": "B"})))
    with pytest.raises(sc.InputError, match="same labels"):
        sc.GaussianCopula(CORR.rename(index={"b": "B"}))


@pytest.mark.parametrize("formula", [sc.linear_gaussian, sc.exponential_gaussian])
def test_the_closed_forms_match_beta_to_cov(formula):
    beta = pd.Series([1, 0, 2], index=list("abc"))
    assert_allclose(
        formula(beta, CORR.loc[list("cab"), list("cab")]).shapley, formula([1, 0, 2], PLAIN).shapley
    )
