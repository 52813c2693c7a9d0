"""The commute, and three copulas with one correlation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from shapley_core.teaching.start.commute import RAIN, Commute
from shapley_core.teaching.start.figures import order_slices
from shapley_core.teaching.start.same_correlation import matched, pattern


@pytest.mark.parametrize("rho", [0, 0.3, 0.8, 1])
def test_two_orders_average_to_the_shapley_effects_of_all_six(rho):
    commute, told = Commute(rho=rho), 0.8 * rho**2
    assert_allclose(commute.gains(), [[0.8, 0.2, 0], [0.8 - told, 0.2, told]], atol=1e-12)
    assert_allclose(commute.indices().shapley, [0.8 - told / 2, 0.2, told / 2], atol=1e-12)


def test_slices_lie_in_their_order_of_arrival():
    starts = [trace["base"] for trace in order_slices(Commute(), height=300)["data"]]
    assert_allclose(starts, [[0, 0.512, 0], [0.8, 0.8, 0.8], [0.8, 0, 0.544]], atol=1e-9)


def test_knowing_the_rain_leaves_the_days_with_that_rain():
    traffic, wait, other = np.random.default_rng(0).standard_normal((3, 500_000))
    trips = (30 + 2 * traffic + wait)[np.abs(0.8 * traffic + 0.6 * other - 1) < 0.05]
    given = Commute().given(RAIN, 1)
    assert_allclose([given.mean, given.variance], [trips.mean(), trips.var()], atol=0.1)
    assert_allclose(given.usual_range(), np.quantile(trips, [0.025, 0.975]), atol=0.15)


@pytest.mark.parametrize("family", ["gaussian", "clayton", "gumbel"])
@pytest.mark.parametrize("rho", [0.3, 0.8, 0.95])
def test_each_copula_has_the_correlation_asked_for(family, rho):
    draws = sc.Inputs({"a": stats.norm(), "b": stats.norm()}, matched(family, rho)).sample(2**16, rng=0)
    assert draws["a"].corr(draws["b"]) == pytest.approx(rho, abs=0.01 * (1 - rho**2) + 5e-4)


@pytest.mark.parametrize("rho", [0.1, 0.8, 0.95])
def test_the_corner_holds_what_the_distribution_function_says(rho):
    u, clayton, gumbel = 0.95, matched("clayton", rho).theta, matched("gumbel", rho).theta
    below = {
        "gaussian": stats.multivariate_normal(cov=[[1, rho], [rho, 1]]).cdf([stats.norm.ppf(u)] * 2),
        "clayton": (2 * u**-clayton - 1) ** (-1 / clayton),
        "gumbel": u ** (2 ** (1 / gumbel)),
    }
    for family, both in below.items():
        assert pattern(family, rho).both_bad == pytest.approx((1 - 2 * u + both) / (1 - u), abs=1e-3)
