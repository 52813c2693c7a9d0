from math import pi, sin

import pytest
from numpy.testing import assert_allclose

from shapley_core.studies import variations
from shapley_core.studies.dependence import Dependence
from shapley_core.studies.study import Study
from tests.studies.curves import whole_curve

NORMAL = {"law": "normal", "mean": 0.0, "sd": 1.0}


def study(formula="a", *dependence):
    return Study(formula, dict.fromkeys("abc", NORMAL), dependence)


@pytest.mark.parametrize(
    ("family", "measure", "value", "tau"),
    [
        ("clayton", "parameter", 2, 0.5),
        ("gumbel", "parameter", 4, 0.75),
        ("fgm", "parameter", -0.9, -0.2),
        ("fgm", "spearman", 0.3, 0.2),
        ("frank", "kendall", -0.4, -0.4),
    ],
)
def test_any_stated_dependence_has_the_rho_of_its_tau(family, measure, value, tau):
    block = Dependence.of_matrix(family, measure, "bc", value)
    assert variations.strongest_pair(study("a", block)) == (
        "b",
        "c",
        pytest.approx(sin(pi / 2 * tau), abs=1e-5),
    )


def test_independent_inputs_are_swept_by_their_first_pair():
    sweep = whole_curve(variations.correlation(study()))
    assert_allclose(sweep.shares[:, 0, 1], sweep.values**2 / 2, atol=1e-9)


def test_weaker_pairs_keep_their_ratio():
    block = Dependence("gaussian", "parameter", ("a", "b", "c"), (("a", "b", 0.2), ("a", "c", -0.4)))
    (varied,) = variations.correlation(study("a", block)).vary(0.8).dependence
    assert varied.pairs == (("a", "b", -0.4), ("a", "c", 0.8))


def test_a_copula_that_cannot_give_the_dependence_is_named():
    matched, unable = variations.under_every_copula(
        study("a", Dependence.of_matrix("clayton", "kendall", "ab", 0.5))
    )
    assert unable == ["FGM"]
    assert matched["Gaussian"].run().shapley[1] == pytest.approx(sin(pi / 4) ** 2 / 2)


def test_a_parameter_or_a_number_of_a_law_is_swept():
    for name, variance in (("k", lambda x: x**2), ("a.sd", lambda x: 4 * x**2)):
        sweep = whole_curve(variations.number(study("k = 2\nY = k*a + b"), name, 2, (0, 4)))
        assert_allclose(sweep.shares[1:, 0, 1], 1 / (1 + variance(sweep.values[1:])), atol=1e-9)
