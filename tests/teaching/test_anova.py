from math import pi

import numpy as np
import plotly.data
import pytest
from scipy.integrate import solve_ivp

from shapley_core.teaching.anova.decomposition import decompose, quadrature_error, tangents
from shapley_core.teaching.anova.surfaces import GRAVITY, SURFACES, life_expectancy, throw_distance

ENDS = [(name, setting) for name, surface in SURFACES.items() for setting in surface.setting_range]


@pytest.mark.parametrize("slant", [0, 0.6, 1])
def test_wave_matches_its_formula(slant):
    anova = decompose(SURFACES["wave"], slant)
    first = np.sinc(slant) ** 2 / 2
    assert anova.mean == pytest.approx(2 / 3)
    assert anova.variances == pytest.approx([first, 16 / 45, 1 / 2 - first], abs=1e-12)
    x1, x2 = anova.nodes
    assert anova.conditional_mean(0) == pytest.approx(2 / 3 + np.sinc(slant) * np.sin(pi * (2 * x1 + slant)))
    assert anova.conditional_mean(1) == pytest.approx(2 * x2**2, abs=1e-12)


@pytest.mark.parametrize("zero", [0, 0.3, 0.5])
def test_product_matches_its_formula(zero):
    main = 12 * (0.5 - zero) ** 2
    assert decompose(SURFACES["product"], zero).variances == pytest.approx([main, main, 1], abs=1e-12)


@pytest.mark.parametrize(("name", "setting"), ENDS)
def test_terms_are_centred_orthogonal_and_add_up(name, setting):
    surface = SURFACES[name]
    anova = decompose(surface, setting)
    assert anova.values == pytest.approx(surface.function(*np.meshgrid(*anova.nodes, indexing="ij"), setting))
    assert np.abs(anova.weights @ anova.terms[[1, 3]]).max() < 1e-11
    assert np.abs(anova.terms[[2, 3]] @ anova.weights).max() < 1e-11
    assert np.abs(np.triu(anova.inner_products(), 1)).max() < 1e-10
    assert anova.variances.sum() == pytest.approx(anova.variance, rel=1e-12)
    assert quadrature_error(anova, surface, setting) < 1e-6


def test_the_parts_of_a_product_cancel():
    # f₁f₂ = 36 (x₁ − ½)(x₂ − ½), and the kink in its positive part limits the quadrature.
    _, above, below = decompose(SURFACES["product"], 0).product(1, 2)
    assert above == pytest.approx(36 / 32, rel=5e-3)
    assert below == pytest.approx(-above)


def test_tangents_are_derivatives_times_ranges():
    surface = SURFACES["simulator"]
    slow, fast = surface.ranges[0]
    speed, centre = (slow + fast) / 2, tangents(surface, 0)
    assert centre.height == pytest.approx(speed**2 / GRAVITY)
    assert centre.rises == pytest.approx([2 * speed / GRAVITY * (fast - slow), 0], abs=1e-6)
    assert centre.shares == pytest.approx([1, 0])


@pytest.mark.parametrize(("speed", "degrees", "drag"), [(30, 80, 3), (30, 10, 3), (16, 45, 1), (25, 30, 0)])
def test_throw_agrees_with_an_adaptive_solver(speed, degrees, drag):
    def motion(time, state):
        velocity = state[2:]
        return [*velocity, *(-drag / 100 * np.hypot(*velocity) * velocity - [0, GRAVITY])]

    def height(time, state):
        return state[1]

    height.terminal, height.direction = True, -1
    start = [0, 0, speed * np.cos(np.radians(degrees)), speed * np.sin(np.radians(degrees))]
    landing = solve_ivp(motion, (0, 10), start, events=height, rtol=1e-10, atol=1e-10).y_events[0][0, 0]
    assert throw_distance(np.array([speed]), np.array([degrees]), drag) == pytest.approx(landing, rel=1e-3)


def test_the_fitted_model_beats_a_straight_line_on_its_countries():
    rows = plotly.data.gapminder(year=2007)
    income, people = np.log10(rows[["gdpPercap", "pop"]].to_numpy()).T
    explained = 1 - np.var(rows["lifeExp"] - life_expectancy(income, people, 4)) / np.var(rows["lifeExp"])
    assert explained > np.corrcoef(income, rows["lifeExp"])[0, 1] ** 2
