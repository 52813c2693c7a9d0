"""The formulas for two inputs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import shapley_core as sc
from shapley_core.teaching.two_inputs import bivariate, exponential_pair


def test_both_forms_of_the_identity():
    result = bivariate.normal_study("product", "student", 0.5).run()
    explained, left = bivariate.explained_and_left(result)
    assert_allclose([explained, left], [[0.596892, 0.309485], [0.403108, 0.690515]], atol=1e-4)
    assert_allclose([1 + explained[0] - explained[1], 1 + left[1] - left[0]], 2 * 0.643703, atol=1e-4)


@pytest.mark.parametrize(("marginal", "reference"), [("uniform", 0.710526), ("exponential", 0.729167)])
def test_fgm_formula_as_typeset_matches_quadrature(marginal, reference):
    law = bivariate.FGM_MARGINALS[marginal]
    assert bivariate.fgm_curve(marginal, (2, 1))[-1] == pytest.approx(reference, abs=1e-6)
    for theta in (-1, 0.4):
        a1, a2 = law.scaled((1, -3))
        formula = (1 + law.k(theta) * (a1**2 - a2**2) / (a1**2 + a2**2 + 2 * law.r(theta) * a1 * a2)) / 2
        integrated = sc.analyze("x1 - 3*x2", bivariate.fgm_inputs(marginal, theta), method="quadrature")
        assert formula == pytest.approx(integrated.shapley[0], abs=1e-5)
        assert formula == pytest.approx(bivariate.fgm_indices(marginal, (1, -3), theta).shapley[0])


@pytest.mark.parametrize("theta", [-1, 0.5, 1])
def test_fgm_rho_has_the_same_kendall_tau(theta):
    assert bivariate.fgm_rho(theta) == pytest.approx(np.sin(np.pi * theta / 9), abs=0.005)


@pytest.mark.parametrize(
    ("beta", "shares"),
    [
        ((8, 1), [0.913477, 0.736183, 0.683940, 0.736183, 0.913477]),
        ((4, 1), [0.889584, 0.736181, 0.683940, 0.736180, 0.889562]),
        ((2, 1), [0.738447, 0.722360, 0.675968, 0.711483, 0.679679]),
    ],
)
def test_the_talks_curves(beta, shares):
    rhos = np.array([-1, -0.9, -0.5, 0, 0.5, 0.9, 1])
    assert_allclose(exponential_pair.share_curve(beta, rhos), [0.5, *shares, 0.5], atol=1e-6)


@pytest.mark.parametrize("beta", [(10, -9.9), (0.1, 1), (0, 0.1), (-3, 2)])
def test_curve_exponents_and_closed_form_agree(beta):
    rhos = np.array([-1, -0.5, 0.3, 0.99])
    for rho, share in zip(rhos, exponential_pair.share_curve(beta, rhos), strict=True):
        one, two, both = exponential_pair.exponents(beta, rho)
        assert share == pytest.approx((1 + (np.exp(one) - np.exp(two)) / np.expm1(both)) / 2, abs=1e-9)
        assert share == pytest.approx(exponential_pair.exact_indices(beta, rho).shapley[0], abs=1e-9)


def test_curve_has_a_gap_where_the_output_is_constant():
    assert np.isnan(exponential_pair.share_curve((1, 1))).nonzero()[0].tolist() == [0]


def test_tail_matches_a_direct_integral():
    tail = exponential_pair.tail_of((1, 1), 0, 1024)

    def mean_square_beyond(t):
        return integrate.quad(lambda t: np.exp(2 * np.sqrt(2) * t) * stats.norm.pdf(t), t, 20)[0]

    assert stats.norm.cdf(tail.reach) ** 1024 == pytest.approx(0.5)
    assert tail.unseen == pytest.approx(mean_square_beyond(tail.reach) / mean_square_beyond(-20))
    assert 10**tail.log10_runs_needed == pytest.approx(1 / stats.norm.sf(2 * np.sqrt(2)))


def test_sampling_finds_a_small_beta_and_not_a_large_one():
    def error(beta):
        shares, *_ = exponential_pair.sampled_shares(beta, 0.5, 4096)
        return np.abs(shares - exponential_pair.exact_indices(beta, 0.5).shapley[0]).max()

    assert error((0.4, 0.1)) < 0.02
    assert error((8, 1)) > 0.15
