"""The frames of a drag take few runs, and fewer still where the model is smooth."""

from math import exp

import numpy as np
import pytest
from numpy.testing import assert_allclose

from shapley_core.studies.answers import curve_point, draft
from shapley_core.studies.study import Study

LAWS = {name: {"law": "normal", "mean": 0.0, "sd": 1.0} for name in "abcd"}
SMOOTH, ROUGH = "sin(a) + b*c + exp(d/2)", "abs(a) + (b > 0) + c*d"


def test_a_smooth_model_s_draft_is_good_to_two_decimals():
    variances = np.array([(1 - exp(-2)) / 2, 0.5, 0.5, exp(0.5) - exp(0.25)])
    assert_allclose(draft(Study(SMOOTH, LAWS)).shapley, variances / variances.sum(), atol=0.005)


@pytest.mark.parametrize(("formula", "is_spared"), [(SMOOTH, True), (ROUGH, False)])
def test_only_a_smooth_model_is_spared_runs(formula, is_spared):
    rough, full = (curve_point(Study(formula, LAWS), "hermite", is_rough=flag) for flag in (True, False))
    assert (rough.evaluations < full.evaluations) == is_spared
