"""The law on three points."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import shapley_core as sc
from shapley_core import analyze_table
from shapley_core.teaching.shared.finite_laws import finite_indices, kind_probabilities
from shapley_core.teaching.turtles.three_points import Turtles, first_share, share_map


def test_finite_law_matches_the_table_route():
    rng = np.random.default_rng(0)
    points, outputs, mass = rng.integers(3, size=(30, 3)), rng.normal(size=30), rng.dirichlet(np.ones(30))
    rows = pd.DataFrame(points, columns=list("abc")).assign(y=outputs, p=mass)
    expected = analyze_table(rows, "y", inputs=list("abc"), weights="p", method="exact")
    assert_allclose(finite_indices(points, mass, outputs).shapley, expected.shapley)


def _turtles(p1, p2, gap1, gap2):
    return Turtles(kind_probabilities(p1, p2), 10 + np.array([0.0, gap1, gap2]))


def test_three_points_reference_case():
    assert_allclose(_turtles(0.3, 0.2, 4, 1).indices().shapley, [0.969925, 0.030075], atol=1e-6)


@given(st.integers(0, 100), st.integers(0, 100), st.integers(-10, 10), st.integers(-10, 10))
def test_three_point_formula_holds_wherever_the_weight_varies(percent1, percent2, gap1, gap2):
    turtles = _turtles(percent1 / 100, percent2 / 100, gap1, gap2)
    assert turtles.probabilities.sum() == pytest.approx(1)
    if len(set(turtles.weights[turtles.probabilities > 0])) == 1:
        with pytest.raises(sc.InputError, match="same weight"):
            turtles.indices()
    else:
        formula = first_share(*turtles.probabilities[1:], turtles.gaps)
        assert formula == pytest.approx(turtles.indices().shapley[0], abs=1e-9)


def test_three_special_cases():
    assert _turtles(0.7, 0.3, 8, 1).probabilities[0] == 0
    assert_allclose(_turtles(0.7, 0.3, 8, 1).indices().shapley, 0.5)
    assert _turtles(0.2, 0.2, -3, 2).indices().shapley[0] > 0.5
    assert _turtles(0.2, 0.7, 3, 3).indices().shapley[0] < 0.5


@pytest.mark.parametrize("gaps", [(4, 1), (3, 3), (0, 2)])
def test_share_map_has_p1_across_and_no_gaps(gaps):
    nodes, shares = share_map(np.array(gaps))
    assert ((shares > -1e-6) & (shares < 1 + 1e-6)).all()
    assert shares[10, 25] == pytest.approx(_turtles(nodes[25], nodes[10], *gaps).indices().shapley[0])
