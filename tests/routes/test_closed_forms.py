import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from benchmarks import cases
from benchmarks.references import named

seeds = st.integers(0, 2**16)


def random_problem(seed, rank=4):
    rng = np.random.default_rng(seed)
    factor = rng.standard_normal((4, rank))
    return rng.standard_normal(4), factor @ factor.T


@given(seeds, st.integers(1, 6))
def test_linear_gaussian_matches_the_pseudo_inverse_formula(seed, rank):
    beta, cov = random_problem(seed, rank)
    c = cov @ beta
    expected = cases.shapley_by_definition(
        lambda u: c[u] @ np.linalg.pinv(cov[np.ix_(u, u)], rcond=1e-12) @ c[u], 4
    )
    result = sc.linear_gaussian(beta, cov)
    assert_allclose(result.shapley, expected, atol=1e-10 if rank > 4 else 1e-7)
    assert result.variance == pytest.approx(beta @ c)
    assert result.precision == "exact" and not np.ptp(result.shapley_interval, axis=1).any()


@given(seeds)
def test_units_and_order_change_nothing(seed):
    beta, cov = random_problem(seed, 6)
    units, order = np.array([1e-9, 1, 1e9, -3]), [2, 0, 3, 1]
    changed = sc.linear_gaussian((beta / units)[order], (cov * units * units[:, None])[np.ix_(order, order)])
    assert_allclose(changed.shapley, sc.linear_gaussian(beta, cov).shapley[order], atol=1e-10)


@pytest.mark.parametrize("beta", [(8, 1), (4, 1), (2, 1), (0.1, 1)])
@pytest.mark.parametrize("rho", [-1, -0.9, -0.5, 0, 0.5, 1])
def test_exponential_gaussian_matches_the_two_input_formula(beta, rho):
    a, b = beta
    gap = (np.exp((a + rho * b) ** 2) - np.exp((b + rho * a) ** 2)) / np.expm1(
        a * a + b * b + 2 * rho * a * b
    )
    result = sc.exponential_gaussian(beta, [[1, rho], [rho, 1]])
    assert result.shapley[0] == pytest.approx((1 + gap) / 2, abs=1e-10)


def test_exponential_gaussian_does_not_overflow():
    assert sc.exponential_gaussian([100, 1], np.eye(2)).shapley[0] == pytest.approx((1 + np.exp(-1)) / 2)


@pytest.mark.parametrize(("law", "r", "k"), [(stats.uniform(), 1 / 3, 1 / 9), (stats.expon(), 1 / 4, 1 / 12)])
@pytest.mark.parametrize("theta", [-1, 0.4, 1])
def test_fgm_matches_its_formula(law, r, k, theta):
    result = sc.analyze("2*x1 + x2", named([law, law], sc.FGMCopula(theta)))
    assert result.method == "closed form"
    assert result.shapley[0] == pytest.approx(
        (1 + (1 - k * theta**2) * 3 / (5 + 4 * r * theta)) / 2, abs=1e-10
    )


@pytest.mark.parametrize(
    ("formula", "inputs"),
    [
        ("3 - (x1 - 2*x2)/4", named([stats.norm(1, 2), stats.expon()], sc.FGMCopula(0.7))),
        (
            "exp(1 + x1/2 - x2*x3^0)",
            named([stats.norm(1, 2), stats.Normal(), 2.0], {("x1", "x2"): sc.GaussianCopula(0.3)}),
        ),
        ("exp(1 + x1/2 - x2 + x3)", named([stats.norm(1, 2), stats.Normal(), 2.0], sc.GaussianCopula(0.3))),
        ("x1 + x2*sqrt(2) - x3", named([stats.uniform(), stats.expon(), stats.norm()])),
    ],
)
def test_formulas_agree_with_quadrature(formula, inputs):
    exact, integrated = (sc.analyze(formula, inputs, method=method) for method in ("auto", "quadrature"))
    assert (exact.method == "closed form") == ("^" not in formula)
    assert_allclose(
        exact.to_frame().filter(regex="y$|r$"), integrated.to_frame().filter(regex="y$|r$"), atol=1e-4
    )
    assert exact.variance == pytest.approx(integrated.variance, rel=1e-3)


def test_what_else_the_table_gives():
    inputs = named([stats.norm(), stats.norm(), stats.norm(0, 2)], {("x2", "x3"): sc.GaussianCopula(0.9)})
    result = sc.analyze("x1 + x2 + x3", inputs)
    assert_allclose(result.proportional_effects(), [0.104167, 0.179167, 0.716667], atol=1e-6)
    assert result.interactions().loc["x2", "x3"] == pytest.approx(-0.796875)
    assert result.closed(["x2", "x3"]) == pytest.approx(8.6 / 9.6)
    assert result.total("x3") == pytest.approx(4 * 0.19 / 9.6)
    grouped = sc.analyze("x1 + x2 + x3", inputs, groups={"pair": ["x3", "x2"]})
    assert dict(zip(grouped.names, grouped.shapley, strict=True)) == pytest.approx(
        {"x1": 1 / 9.6, "pair": 8.6 / 9.6}
    )


def test_proportional_effects_give_an_unused_input_nothing():
    assert_allclose(
        sc.linear_gaussian([1, 1, 0], cases.chain(3, 0.9)).proportional_effects()[2], 0, atol=1e-12
    )
    assert_allclose(sc.linear_gaussian([1, 2], np.ones((2, 2))).proportional_effects(), [0.5, 0.5])


@pytest.mark.parametrize(
    ("beta", "cov", "message"),
    [
        ([1, 1], [[1, -1], [-1, 1]], "does not vary"),
        ([0, 0], np.eye(2), "does not vary"),
        ([1, 1], np.eye(3), "2 × 2"),
        ([1, np.nan], np.eye(2), "finite"),
        ([1, 1], [[1, 0], [0, -1]], "x2 a negative variance"),
        ([1, 1], [[1, 0.5], [0.2, 1]], "symmetric"),
        (np.ones(40), np.eye(40), "1 to 22"),
    ],
)
def test_refusals(beta, cov, message):
    with pytest.raises(sc.InputError, match=message):
        sc.linear_gaussian(beta, cov)
