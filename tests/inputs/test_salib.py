"""SALib's problems. The means follow from what its bounds stand for."""

from math import e, exp, pi, sqrt

import pytest

import shapley_core as sc


@pytest.mark.parametrize(
    ("dist", "bounds", "mean"),
    [
        ("unif", [2, 6], 4),
        ("logunif", [1, e], e - 1),
        ("norm", [5, 2], 5),
        ("lognorm", [1, 0.5], exp(1.125)),
        ("truncnorm", [1, 100, 1, 2], 1 + 2 * sqrt(2 / pi)),
        ("triang", [1, 5, 0.25], 8 / 3),
        ("triang", [4, 0.25], 5 / 3),
        ("weibull", [2, 3, 1], 1 + 1.5 * sqrt(pi)),
    ],
)
def test_each_dist_reads_its_bounds(dist, bounds, mean):
    inputs = sc.Inputs.from_salib({"num_vars": 1, "names": ["x"], "bounds": [bounds], "dists": [dist]})
    assert inputs.sample(100_000)["x"].mean() == pytest.approx(mean, rel=0.005)


def test_inputs_are_uniform_by_default_and_take_a_copula():
    inputs = sc.Inputs.from_salib({"names": ["a", "b"], "bounds": [[0, 1], [0, 1]]}, sc.FGMCopula(1))
    assert sc.analyze("2*a + b", inputs).shapley[0] == pytest.approx(27 / 38)


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ({"names": ["a"]}, '"names" and "bounds"'),
        ({"names": ["a", "b"], "bounds": [[0, 1]]}, "each with its bounds"),
        ({"names": ["a"], "bounds": [[2, 0.16]]}, "'a' cannot have the bounds"),
        ({"names": ["a"], "bounds": [[0, 1]], "dists": ["beta"]}, "Choose from unif"),
    ],
)
def test_refusals(problem, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.Inputs.from_salib(problem)
