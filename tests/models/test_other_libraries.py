"""Models, laws and groups in the forms that other libraries give them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import LinearRegression

import shapley_core as sc

INPUTS = sc.Inputs(dict.fromkeys("abc", stats.norm()))
ROWS = INPUTS.sample(4000)
FITTED = LinearRegression().fit(ROWS[["c", "a"]], ROWS["a"] + 2 * ROWS["c"])


@pytest.mark.parametrize("inputs", [INPUTS, ROWS], ids=["law", "rows"])
def test_a_fitted_model_s_columns_are_matched_by_name(inputs):
    assert_allclose(sc.analyze(FITTED.predict, inputs).shapley, [0.2, 0, 0.8], atol=0.02)
    assert_allclose(sc.freezing_cost(FITTED.predict, inputs)["cost"], [0.2, 0, 0.8], atol=0.02)


def test_columns_that_match_in_part_are_refused_and_with_none_in_common_the_order_counts():
    with pytest.raises(sc.InputError, match="fitted to a column 'c'"):
        sc.analyze(FITTED.predict, sc.Inputs(dict.fromkeys("ab", stats.norm())))
    result = sc.analyze(FITTED.predict, sc.Inputs(dict.fromkeys("uv", stats.norm())))
    assert_allclose(result.shapley, [0.8, 0.2], atol=1e-4)


@pytest.mark.parametrize("form", [dict, pd.DataFrame])
def test_outputs_are_matched_by_name(form):
    results = sc.analyze(lambda x: form({"z": x[:, 2], "y": x[:, 0]}), INPUTS, outputs=["y", "z"])
    assert_allclose([results["y"].shapley, results["z"].shapley], [[1, 0, 0], [0, 0, 1]], atol=1e-4)


@pytest.mark.parametrize(
    ("outputs", "cause"), [(None, "dictionary.*outputs="), (["w"], "no output 'w'. It has 'y'")]
)
def test_a_dictionary_without_the_outputs_asked_for_is_refused(outputs, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.analyze(lambda x: {"y": x[:, 0]}, INPUTS, outputs=outputs)


@pytest.mark.parametrize("form", [list, np.array])
def test_salib_s_list_of_groups(form):
    result = sc.analyze("a + b + 2*c", INPUTS, groups=form(["ends", "middle", "ends"]))
    assert result.names == ("ends", "middle")
    assert_allclose(result.shapley, [5 / 6, 1 / 6])
    with pytest.raises(sc.InputError, match="a group for each input"):
        sc.analyze("a + b", INPUTS, groups=form(["ends", "middle"]))


@pytest.mark.parametrize("method", ["ppf", "icdf", "computeQuantile"])
def test_another_library_s_law_is_refused_by_name(method):
    foreign = type("Foreign", (), {method: lambda self, chance: chance})()
    with pytest.raises(sc.InputError, match=r"Input 'a'.*not a Foreign.*SciPy's"):
        sc.Inputs({"a": foreign})
