"""The closed forms of each measure, against Monte Carlo from its definition."""

from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from shapley_core.teaching.shared.linear_model import puzzle_correlation
from shapley_core.teaching.which_number.measures import LinearModel

BETA, COV = np.array([2, 1, -0.7]), puzzle_correlation(0.6)
MODEL = LinearModel(BETA, COV)
X, Z = np.random.default_rng(0).multivariate_normal(np.zeros(3), COV, (2, 100_000))
Y = X @ BETA


def mean_gains(worth):
    gains = [[], [], []]
    for order in permutations(range(3)):
        for place, j in enumerate(order):
            gains[j].append(worth(list(order[: place + 1])) - worth(list(order[:place])))
    return np.mean(gains, axis=1).T


def swapped(known, others):
    return np.where(np.isin(range(3), known), X, others) @ BETA


def marginal(known):
    """The model is linear, so its mean over independent draws is its value at their mean."""
    return swapped(known, Z.mean(axis=0))


def refitted(known):
    return X[:, known] @ np.linalg.lstsq(X[:, known], Y, rcond=None)[0]


def loss(predictions):
    return np.mean((Y - predictions) ** 2) / Y.var()


def without_each(predict):
    return [loss(predict([k for k in range(3) if k != j])) for j in range(3)]


DEFINITIONS = {
    "shapley": lambda: mean_gains(lambda known: -loss(refitted(known))),
    "shap": lambda: np.abs(mean_gains(marginal)).mean(axis=0) / Y.std(),
    "sage": lambda: mean_gains(lambda known: -loss(marginal(known))),
    "permutation": lambda: without_each(lambda known: swapped(known, Z)),
    "total": lambda: without_each(refitted),
    "freezing": lambda: without_each(lambda known: swapped(known, 0)),
}


@pytest.mark.parametrize("measure", MODEL.measures())
def test_a_measure_is_what_its_definition_gives(measure):
    assert_allclose(MODEL.measures()[measure], DEFINITIONS[measure](), rtol=0.015, atol=0.005)


def test_shap_values_are_mean_gains_in_the_prediction():
    assert_allclose(MODEL.marginal_shap(X[:50]), mean_gains(marginal)[:50], atol=0.03)
    assert_allclose(MODEL.conditional_shap(X[:50]), mean_gains(refitted)[:50], atol=0.03)


def test_conditional_shap_credits_an_unused_input():
    model = LinearModel(np.array([1.0, 0]), np.array([[1, 0.8], [0.8, 1]]))
    assert_allclose(model.conditional_shap(np.array([0.3, 2])), [0.3 - 0.8 * 2 / 2, 0.8 * 2 / 2])


def test_the_slopes_of_shap_on_the_output_are_sage_and_the_shapley_effects():
    points = MODEL.draws()
    for shap, measure in ((MODEL.marginal_shap, "sage"), (MODEL.conditional_shap, "shapley")):
        slopes = np.polyfit(MODEL.predict(points), shap(points), 1)[0]
        assert_allclose(slopes, MODEL.measures()[measure], atol=0.02)
