"""The gains of a linear Gaussian model."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import shapley_core as sc
from shapley_core.results.indices import value_table
from shapley_core.teaching.linear_gaussian.gains import chain_correlation, output_covariances, terms_of


@pytest.mark.parametrize("rho", [-1, -0.99, 0, 0.5, 1])
@pytest.mark.parametrize("beta", [(1, -1, 1), (2, 1, 0), (0, 0, 10)])
def test_each_product_is_a_difference_of_values(beta, rho):
    beta, cov = np.array(beta, dtype=float), chain_correlation(rho)
    result = sc.linear_gaussian(beta, cov)
    values = value_table(result).values
    for player in range(3):
        terms = terms_of(beta, cov, player)
        for term in terms:
            assert term.left == pytest.approx(1 - values[term.known], abs=1e-9)
            assert term.gain == pytest.approx(values[term.known | 1 << player] - values[term.known], abs=1e-9)
        assert sum(term.weight * term.gain for term in terms) == pytest.approx(
            result.shapley[player], abs=1e-9
        )
    assert_allclose(output_covariances(beta, cov) ** 2 / result.variance, result.first_order, atol=1e-12)


def test_the_unused_input_explains_rho_squared_and_then_nothing():
    first, second = terms_of(np.array([1.0, 0]), chain_correlation(0.8, 2), 1)
    assert (first.weight, first.left, first.explained) == pytest.approx((0.5, 1, 0.64))
    assert second.is_nothing_left
    assert second.explained is None
