"""Hybrid points, inner products, Stone–Hooker and its density condition."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from shapley_core.teaching.shared.joint_laws import normal_pair, triangle
from shapley_core.teaching.what_breaks import density_condition, stray_hybrids
from shapley_core.teaching.what_breaks.inner_products import inner_products
from shapley_core.teaching.what_breaks.stone_hooker import across_theta, decompose
from shapley_core.teaching.what_breaks.stone_hooker_figures import INDEX_SPAN

DRAWS = 200_000
TURTLES = np.array([0.5, 0.3, 0.2])


def test_a_sixth_of_the_hybrids_leave_the_triangle():
    hybrids = stray_hybrids.on_triangle()
    assert hybrids.chance == pytest.approx(1 / 6, abs=1e-12)
    assert (hybrids.x.sum(axis=0) <= 1).all()
    assert (hybrids.is_stray == (hybrids.points.sum(axis=0) > 1)).all()
    assert hybrids.is_stray.mean() == pytest.approx(1 / 6, abs=0.05)


@pytest.mark.parametrize("rho", [-0.9, 0, 0.5, 0.99])
def test_gaussian_hybrids_outside_the_ellipse_match_a_count(rho):
    precision, radius = np.linalg.inv([[1, rho], [rho, 1]]), stats.chi2(2).ppf(0.99)

    def distance(points):
        return np.einsum("in,ij,jn->n", points, precision, points)

    hybrids = stray_hybrids.on_gaussian(rho)
    counted = (distance(np.random.default_rng(0).standard_normal((2, DRAWS))) > radius).mean()
    assert hybrids.chance == pytest.approx(counted, abs=4 * np.sqrt(counted / DRAWS))
    assert_allclose(distance(hybrids.outline), radius)
    assert (hybrids.is_stray == (distance(hybrids.points) > radius)).all()


@pytest.mark.parametrize("rho", [-1, 1])
def test_every_hybrid_leaves_a_line(rho):
    hybrids = stray_hybrids.on_gaussian(rho)
    assert hybrids.chance == 1
    assert hybrids.is_stray.all()


def test_only_hybrid_turtles_are_male_with_eggs():
    hybrids = stray_hybrids.on_turtles(TURTLES)
    assert hybrids.chance == pytest.approx(0.06)
    assert_allclose(hybrids.x.round().mean(axis=1), TURTLES[1:], atol=0.01)
    assert not hybrids.x.round().all(axis=0).any()
    assert (hybrids.is_stray == hybrids.points.round().all(axis=0)).all()


def test_independent_terms_are_orthogonal():
    assert_allclose(inner_products(0, 3).matrix, np.diag([4, 1, 9]) / 14, atol=1e-11)


@pytest.mark.parametrize("rho", [-1, -0.3, 0.6, 1])
@pytest.mark.parametrize("gamma", [0, -2])
def test_inner_products_match_hermite_algebra(rho, gamma):
    # f_j = c_j x_j + γρ(x_j² − 1), and ⟨f_j, Y⟩ = Var f_j.
    c1, c2, curve = 2 + rho, 1 + 2 * rho, 2 * (gamma * rho) ** 2
    variance = 5 + 4 * rho + gamma**2 * (1 + rho**2)
    found = inner_products(rho, gamma)
    overlap = (c1 * c2 * rho + curve * rho**2) / variance
    assert_allclose(found.variances[:2], np.array([c1**2 + curve, c2**2 + curve]) / variance, atol=1e-11)
    assert_allclose(found.crossed, [overlap, -overlap, -overlap], atol=1e-11)
    assert found.matrix.sum() == pytest.approx(1)


def test_stone_hooker_reference_case():
    found = decompose("fgm", 0.9, -5, 0)
    assert_allclose(found.indices, [-1 / 46, 47 / 46, 0], atol=1e-11)
    assert_allclose(found.shapley, [0.025217, 0.974783], atol=1e-6)
    assert_allclose([found.first, found.second], np.outer([1, -5], found.nodes), atol=1e-9)


def test_stone_hooker_is_the_anova_for_independent_inputs():
    variances = np.array([1 / 3, 4 / 3, 1.5**2 / 9])
    assert_allclose(decompose("frank", 0, 2, 1.5).indices, variances / variances.sum(), atol=1e-11)


@pytest.mark.parametrize(("family", "theta"), [("frank", 10), ("frank", -10), ("fgm", -1)])
def test_stone_hooker_terms_are_hierarchically_orthogonal(family, theta):
    found = decompose(family, theta, -1.8, 2)
    joint = found.probabilities
    assert_allclose([(joint * found.interaction).sum(axis=axis) for axis in (0, 1)], 0, atol=1e-14)
    assert_allclose([joint.sum(axis=1) @ found.first, joint.sum(axis=0) @ found.second], 0, atol=1e-13)
    assert_allclose(found.indices[:2], found.main_variances + found.main_covariance, atol=1e-11)
    assert found.indices.sum() == pytest.approx(1)


def test_stone_hooker_matches_an_additive_regression_on_draws():
    inputs = sc.Inputs(dict.fromkeys(["x1", "x2"], stats.uniform(-1, 2)), sc.FrankCopula(10))
    x1, x2 = inputs.sample(DRAWS).to_numpy().T
    y = x1 - 1.8 * x2 + 2 * x1 * x2
    bases = [np.polynomial.legendre.legvander(x, 6)[:, 1:] for x in (x1, x2)]
    slopes = np.split(np.linalg.lstsq(np.hstack(bases), y - y.mean())[0], 2)
    sampled = [np.cov(basis @ slope, y)[0, 1] / y.var() for basis, slope in zip(bases, slopes, strict=True)]
    found = decompose("frank", 10, -1.8, 2)
    assert_allclose(found.indices[:2], sampled, atol=0.01)
    assert_allclose(found.shapley, sc.analyze("x1 - 1.8*x2 + 2*x1*x2", inputs).shapley, atol=1e-5)


@pytest.mark.parametrize("beta", [-6, -1.7, -0.6, 0, 1.7])
@pytest.mark.parametrize("gamma", [0, 2])
def test_stone_hooker_stays_on_its_axis_and_shapley_above_zero(beta, gamma):
    for found in across_theta("frank", beta, gamma)[1]:
        assert INDEX_SPAN[0] < found.indices.min() <= found.indices.max() < INDEX_SPAN[1]
        assert found.shapley.min() > -1e-12


@pytest.mark.parametrize(
    ("family", "theta", "floor"),
    [
        ("fgm", 0.9, 0.1),
        ("fgm", -0.4, 0.6),
        ("fgm", 1, 0),
        ("frank", 0, 1),
        ("frank", 10, 10 / np.expm1(10)),
        ("frank", -3, 3 / np.expm1(3)),
    ],
)
def test_floor_of_a_bounded_copula(family, theta, floor):
    ratio = density_condition.copula_ratio(family, theta)
    assert ratio.floor == pytest.approx(floor)
    assert ratio.grid.min() == pytest.approx(floor)


@pytest.mark.parametrize("rho", [-0.7, 0.01, 0.4])
def test_gaussian_ratio_has_no_floor(rho):
    ratio = density_condition.gaussian_ratio(rho)
    joint = stats.multivariate_normal(cov=[[1, rho], [rho, 1]]).pdf(ratio.diagonal.T)
    assert_allclose(ratio.along, joint / stats.norm.pdf(ratio.diagonal).prod(axis=0))
    assert (np.diff(ratio.along[len(ratio.along) // 2 :]) < 0).all()
    assert ratio.floor == 0
    assert density_condition.gaussian_ratio(0).floor == 1


def test_laws_with_a_hole_have_no_floor():
    on_triangle, on_turtles = density_condition.triangle_ratio(), density_condition.turtle_ratio(TURTLES)
    assert on_triangle.floor == on_turtles.floor == 0
    assert on_triangle.grid[0, 0] == 2 / stats.beta(1, 2).pdf(0) ** 2
    assert on_turtles.grid[0, -1] == pytest.approx(0.3 / (0.3 * 0.8))


@pytest.mark.parametrize(("inputs", "correlation"), [(triangle(), -0.5), (normal_pair(0.3), 0.3)])
def test_correlation_of_the_laws(inputs, correlation):
    assert inputs.sample(DRAWS).corr().iloc[0, 1] == pytest.approx(correlation, abs=0.01)
