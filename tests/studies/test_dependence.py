"""A stated measure of dependence is the one that the copula has."""

import numpy as np
import pytest
from scipy import stats

from shapley_core import InputError, Inputs
from shapley_core.inputs.families import FAMILIES, copula_with_tau
from shapley_core.inputs.nearest import nearest_correlation
from shapley_core.studies.dependence import ImpossibleCorrelations, dependence_from

NAMES = ["a", "b", "c"]
DISTRIBUTION_FUNCTIONS = {
    "clayton": lambda u, v, t: (u**-t + v**-t - 1) ** (-1 / t),
    "gumbel": lambda u, v, t: np.exp(-(((-np.log(u)) ** t + (-np.log(v)) ** t) ** (1 / t))),
    "frank": lambda u, v, t: -np.log1p(np.expm1(-t * u) * np.expm1(-t * v) / np.expm1(-t)) / t,
    "fgm": lambda u, v, t: u * v * (1 + t * (1 - u) * (1 - v)),
}


def block(family, measure, **rest):
    spec = {"copula": family, "measure": measure} | ({"df": 3} if family == "student" else {})
    return dependence_from(spec | rest, NAMES)


def triple(family, measure, ab, ac, bc):
    return block(family, measure, pairs=[["a", "b", ab], ["a", "c", ac], ["b", "c", bc]])


@pytest.mark.parametrize(
    ("family", "rho"),
    [
        *((family, rho) for family in ("clayton", "gumbel", "frank") for rho in (0.05, 0.5, 0.9)),
        ("fgm", -0.3),
    ],
)
def test_spearman_agrees_with_the_integral_of_the_distribution_function(family, rho):
    theta = block(family, "spearman", inputs=["a", "b"], value=rho).copula().theta
    nodes, weights = np.polynomial.legendre.leggauss(200)
    u = (nodes + 1) / 2
    integral = weights @ DISTRIBUTION_FUNCTIONS[family](u[:, None], u, theta) @ weights / 4
    assert 12 * integral - 3 == pytest.approx(rho, abs=1e-5)


def test_student_spearman_agrees_with_the_formula_for_normal_mixtures():
    parameter = block("student", "spearman", inputs=["a", "b"], value=0.6).copula().corr
    shared, first, second = 1 / stats.chi2(3).ppf(stats.qmc.Sobol(3, rng=0).random(2**14)).T
    angles = np.arcsin(parameter * shared / np.sqrt((shared + first) * (shared + second)))
    assert 6 / np.pi * angles.mean() == pytest.approx(0.6, abs=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("measure", "statistic"), [("spearman", stats.spearmanr), ("kendall", stats.kendalltau)]
)
def test_draws_have_the_stated_negative_rank_correlation(family, measure, statistic):
    copula = block(family, measure, inputs=["a", "b"], value=-0.2).copula()
    draws = Inputs({"a": stats.norm(), "b": stats.norm()}, copula).sample(40_000)
    assert statistic(draws["a"], draws["b"]).statistic == pytest.approx(-0.2, abs=0.015)


@pytest.mark.parametrize("measure", ["spearman", "kendall", "parameter"])
def test_twins_stay_twins(measure):
    assert block("gaussian", measure, pairs=[["a", "b", -1]]).copula().corr == -1


def test_pairs_a_matrix_and_one_value_are_the_same_block():
    by_matrix = block("gaussian", "kendall", inputs=NAMES, matrix=(0.5 + 0.5 * np.eye(3)).tolist())
    assert by_matrix == block("gaussian", "kendall", inputs=NAMES, value=0.5)
    assert by_matrix == triple("gaussian", "kendall", 0.5, 0.5, 0.5)


def test_the_nearest_matrix_is_that_of_highams_example():
    nearest = nearest_correlation(np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]]))
    # By symmetry it has the entries (p, 2p² − 1, p), and the distance is least where 4p³ − p − 1 = 0.
    p = max(np.roots([4, 0, -1, -1]).real)
    np.testing.assert_allclose(nearest[np.triu_indices(3, 1)], [p, 2 * p * p - 1, p], atol=1e-8)


def test_impossible_correlations_are_refused_with_the_nearest_ones():
    impossible = triple("gaussian", "parameter", 0.9, 0.9, -0.9)
    with pytest.raises(
        ImpossibleCorrelations, match=r"copula parameters are impossible together.*\(b, c\) -0.5"
    ):
        impossible.copula()
    changes = impossible.changes_to(impossible.nearest())
    assert changes == [("a", "b", 0.9, 0.5), ("a", "c", 0.9, 0.5), ("b", "c", -0.9, -0.5)]


def test_the_refusal_says_when_it_is_the_conversion_that_fails():
    # Three equal correlations can go down to −1/2, and the Spearman value −0.49 is the parameter −0.5075.
    stated = triple("gaussian", "spearman", -0.49, -0.49, -0.49)
    with pytest.raises(
        ImpossibleCorrelations, match="Spearman correlations form a valid matrix, but turned into"
    ):
        stated.copula()
    assert stated.nearest().common_value == pytest.approx(6 / np.pi * np.arcsin(-0.25), abs=1e-3)


@pytest.mark.parametrize("family", ["gaussian", "student"])
@pytest.mark.parametrize("measure", ["spearman", "kendall", "parameter"])
def test_the_offer_is_always_valid(family, measure):
    names = [f"x{index}" for index in range(12)]
    upper = np.triu(np.random.default_rng(1).uniform(-1, 1, (12, 12)), 1)
    spec = {"copula": family, "measure": measure, "inputs": names} | (
        {"df": 3} if family == "student" else {}
    )
    offer = dependence_from(spec | {"matrix": (upper + upper.T + np.eye(12)).tolist()}, names).nearest()
    assert -1e-9 < np.linalg.eigvalsh(offer.copula().corr)[0] < 0.01


@pytest.mark.parametrize(
    ("family", "measure", "rest", "message"),
    [
        ("gaussian", "pearson", {"pairs": [["a", "b", 0.5]]}, "depends on the marginals"),
        ("gaussian", None, {"pairs": [["a", "b", 0.5]]}, "must say what its numbers are"),
        ("gausian", "kendall", {"pairs": [["a", "b", 0.5]]}, "Did you mean 'gaussian'"),
        ("gaussian", "kendall", {"pairs": [["a", "b", 1.5]]}, "Kendall correlation of a and b must be from"),
        ("gaussian", "kendall", {"pairs": [["a", "a", 0.5]]}, "with itself"),
        ("gaussian", "kendall", {"pairs": [["a", "b", 0.5], ["b", "a", 0.1]]}, "twice"),
        ("gaussian", "kendall", {"pairs": ["a", "b", 0.5]}, "two names and a number"),
        ("gaussian", "kendall", {"pairs": [["a", "z", 0.5]]}, "names 'z'"),
        ("gaussian", "kendall", {"value": 0.5}, "must name its inputs"),
        ("gaussian", "kendall", {"inputs": ["a"], "value": 0.5}, "two or more"),
        ("gaussian", "kendall", {"inputs": NAMES, "value": 0.5, "df": 4}, "and no other"),
        ("gaussian", "kendall", {"inputs": NAMES, "matrix": [[1, 0], [0, 1]]}, "3 rows of 3"),
        ("gaussian", "kendall", {"inputs": ["a", "b"], "matrix": [[4, 0], [0, 1]]}, "not covariances"),
        ("gaussian", "kendall", {"inputs": ["a", "b"], "matrix": [[1, 0.2], [0.3, 1]]}, "both 0.2 and 0.3"),
        ("clayton", "kendall", {"pairs": [["a", "b", 0.5], ["b", "c", 0.5]]}, "one value for all its pairs"),
        ("clayton", "kendall", {"inputs": NAMES, "value": -0.2}, "two inputs only"),
        ("gumbel", "parameter", {"inputs": NAMES, "value": 0.5}, "theta must be a number from 1"),
        ("fgm", "spearman", {"inputs": ["a", "b"], "value": 0.5}, "−1/3 to 1/3"),
        ("fgm", "parameter", {"inputs": NAMES, "value": 0.5}, "two inputs, not 3"),
    ],
)
def test_a_faulty_block_is_refused(family, measure, rest, message):
    with pytest.raises(InputError, match=message):
        block(family, measure, **rest).copula()


@pytest.mark.parametrize(("family", "theta"), [("clayton", 2 * 0.995 / 0.005), ("gumbel", 1 / 0.005)])
def test_nearly_perfect_dependence_keeps_its_family(family, theta):
    assert copula_with_tau(family, 0.995).theta == pytest.approx(theta)


def test_a_tau_that_the_family_cannot_compute_is_refused():
    with pytest.raises(InputError, match=r"Frank copula cannot be computed between \|τ\| = 0.992 and 1"):
        copula_with_tau("frank", 0.995)
