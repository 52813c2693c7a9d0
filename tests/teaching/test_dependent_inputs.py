"""Shapley effects on awkward laws, tied and re-expressed inputs, and outside the bracket."""

from math import sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from shapley_core.estimates import three_indices
from shapley_core.results.indices import value_table
from shapley_core.teaching.dependent_inputs import bijections, reexpression
from shapley_core.teaching.dependent_inputs.awkward_laws import indices_on
from shapley_core.teaching.dependent_inputs.broken_bracket import (
    interaction_indices,
    standing,
    stretches_outside,
)
from shapley_core.teaching.shared.arrivals import arrivals


@pytest.mark.parametrize(
    ("law", "beta", "expected"),
    [
        ("triangle", 0, [[7 / 8, 1 / 8], [1, 1 / 4], [3 / 4, 0]]),
        ("simplex", 0, [[7 / 12, 5 / 24, 5 / 24], [1, 1 / 4, 1 / 4], [0, 0, 0]]),
        ("equal", 3, [[0.5, 0.5], [1, 1], [0, 0]]),
        ("constant", 3, [[1, 0], [1, 0], [1, 0]]),
        ("gaussian", 0, [[0.68, 0.32], [1, 0.64], [0.36, 0]]),
    ],
)
def test_reference_values(law, beta, expected):
    assert_allclose(three_indices(value_table(indices_on(law, beta, 0.8)).values), expected, atol=1e-6)


@pytest.mark.parametrize("law", ["triangle", "simplex", "gaussian"])
@pytest.mark.parametrize("beta", [-3, 0.5, 1])
def test_gains_are_not_negative_and_average_to_shapley(law, beta):
    result = indices_on(law, beta, -0.6)
    _, gains = arrivals(value_table(result).values)
    assert gains.min() > -1e-6
    assert_allclose(gains.sum(axis=1), 1)
    assert_allclose(gains.mean(axis=0), result.shapley, atol=1e-11)


def test_equal_inputs_that_cancel_are_refused():
    with pytest.raises(sc.InputError, match="does not vary"):
        indices_on("equal", -1)


@pytest.mark.parametrize("link", ["line", "cube"])
@pytest.mark.parametrize("power", [0, 6])
def test_bijections_share_equally(link, power):
    assert_allclose(bijections.tied_indices(link, power).shapley, 0.5)


def test_a_square_hides_the_sign():
    x = np.linspace(-1, 1, 41)
    seen = (x**2).var() / (x**2 + x).var()
    assert_allclose(bijections.tied_indices("square", 0).shapley, [seen / 2, 1 - seen / 2])


def test_untied_inputs_share_by_variance():
    assert_allclose(bijections.untied_indices("line", 1).shapley, np.array([10**4, 1]) / (10**4 + 1))


@pytest.mark.parametrize("change", reexpression.CHANGES)
@pytest.mark.parametrize("other", ["rank", "surprise"])
@pytest.mark.parametrize("rho", [-1, -0.4, 0.7, 1])
def test_reexpression_changes_nothing(change, other, rho):
    expected = (1 + 3 * (1 - rho**2) / (5 + 4 * rho)) / 2
    assert reexpression.changed_indices((change, other), rho).shapley[0] == pytest.approx(expected, abs=1e-5)
    assert reexpression.original_indices(rho).shapley[0] == pytest.approx(expected)


def test_a_model_that_is_not_rewritten_is_another_model():
    lognormal = 4 * np.e * (np.e - 1)
    found = reexpression.unrewritten_indices(("exp", "none"), 0).shapley[0]
    assert found == pytest.approx(lognormal / (lognormal + 1), abs=1e-4)


@pytest.mark.parametrize("rho", [-1, 0, 0.4, sqrt(0.5)])
def test_interaction_table_matches_quadrature(rho):
    inputs = sc.Inputs(
        dict.fromkeys(["x1", "x2", "x3"], stats.norm()), {("x1", "x3"): sc.GaussianCopula(rho)}
    )
    integrated = sc.analyze("x1 + x2*x3", inputs, method="quadrature")
    assert_allclose(value_table(interaction_indices(rho)).values, value_table(integrated).values, atol=1e-4)


def test_the_bracket_fails_between_two_roots():
    assert_allclose(interaction_indices(sqrt(0.5)).shapley, [5 / 12, 7 / 24, 7 / 24])
    assert [standing(interaction_indices(rho), 2) for rho in (0, 0.7, 0.9)] == ["inside", "above", "reversed"]
    # 1/4 + ρ²/12 meets (1 − ρ²)/2 at ρ² = 3/7, and ρ²/2 at 3/5.
    assert_allclose(stretches_outside(2)[1], np.sqrt([3 / 7, 3 / 5]), atol=0.01)
    assert stretches_outside(0) == stretches_outside(1) == ()
