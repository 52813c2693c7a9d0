import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from shapley_core.teaching.draw.drawings import CELLS, SHAPES, correlation_of, law_of
from shapley_core.teaching.draw.gaussian_twin import gaussian_twin
from tests.driving import charts, lengths, messages, open_app


def shapley(app, chart="shares"):
    return lengths(charts(app)[chart]["data"][0])


def test_a_cross_has_no_correlation_and_an_unused_input_gets_half():
    app = open_app("draw", cells=SHAPES["cross"])
    assert_allclose([shapley(app), shapley(app, "twin")], [[0.5, 0.5], [1, 0]], atol=1e-9)
    assert "A correlation of 0 is not independence" in messages(app, "sentence")[0]


def test_three_points_follow_the_formula_of_owen_and_prieur():
    # With p = 1/3 each and outputs 0, 2 and 1: 1/2 + p₀/(2σ²) · (2/9)(4 − 1)/(4/9), where σ² = 2/3.
    app = open_app("draw", cells=SHAPES["three points"], formula="2*x1 + x2")
    assert_allclose(shapley(app), [0.875, 0.125], atol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_the_twin_has_the_drawings_marginals_and_correlation(seed):
    random = np.random.default_rng(seed)
    painted = random.permutation(121) < [2, 3, 8, 40][seed % 4]
    law = painted / painted.sum()
    twin = gaussian_twin(law)
    for axis in (0, 1):
        assert_allclose(twin.reshape(11, 11).sum(axis), law.reshape(11, 11).sum(axis), atol=1e-11)
    assert correlation_of(twin) == pytest.approx(correlation_of(law), abs=1e-9)


def test_the_twin_is_a_gaussian_copula():
    law = law_of(SHAPES["triangle"])
    twin = gaussian_twin(law)
    corners = [(-0.5, -0.5), (0.1, -0.7), (-0.9, 0.3)]
    found = []
    for corner in corners:
        scores = stats.norm.ppf(law @ (corner > CELLS))
        chance = twin @ (corner > CELLS).all(axis=1)
        rhos = np.linspace(-0.7, -0.4, 31)
        found.append(
            np.interp(
                chance, [stats.multivariate_normal(cov=[[1, r], [r, 1]]).cdf(scores) for r in rhos], rhos
            )
        )
    assert np.ptp(found) < 1e-3 and -0.7 < found[0] < -0.4


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"cells": "0" * 121}, "Paint two cells"),
        ({"formula": "x1 + z"}, "z"),
        ({"formula": "1/x1"}, "no usable value"),
        ({"formula": "sin(x1)^2 + cos(x1)^2"}, "does not vary"),
        ({"formula": "1/(x1^2 + x2^2)"}, "The Gaussian copula gives no shares"),
    ],
)
def test_where_there_are_no_shares_the_page_says_why(values, cause):
    assert cause in messages(open_app("draw", **values), "warning")[0]
