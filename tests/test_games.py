from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import shapley_core as sc
from shapley_core import games


@st.composite
def tables(draw, players=None):
    size = 1 << (players or draw(st.integers(1, 5)))
    return np.array([0, *draw(st.lists(st.floats(-100, 100), min_size=size - 1, max_size=size - 1))])


def test_the_fifteen_million_game():
    game = {("A",): 4, ("B",): 4, "C": 4, ("B", "A"): 9, ("A", "C"): 10, ("B", "C"): 11, ("A", "B", "C"): 15}
    assert sc.shapley_values(game).to_dict() == pytest.approx({"A": 4.5, "B": 5, "C": 5.5})


@given(tables())
def test_it_is_the_mean_gain_over_orders(values):
    players = games.player_count(values)
    gains = []
    for order in permutations(range(players)):
        reached = values[np.cumsum([0, *(1 << player for player in order)])]
        gains.append(np.diff(reached)[np.argsort(order)])
    assert_allclose(games.shapley(values), np.mean(gains, axis=0), atol=1e-10)


@given(tables())
def test_efficiency(values):
    assert games.shapley(values).sum() == pytest.approx(values[-1], abs=1e-10)


@given(tables())
def test_a_dummy_gets_nothing_and_changes_nothing(values):
    assert_allclose(games.shapley(np.tile(values, 2)), [*games.shapley(values), 0], atol=1e-10)


@given(tables(4))
def test_symmetry(values):
    swapped = values[games.union_masks([[1], [0], [2], [3]])]
    first, second, *_ = games.shapley(values + swapped)
    assert first == pytest.approx(second, abs=1e-10)


@given(tables(3), tables(3))
def test_additivity(one, other):
    assert_allclose(games.shapley(one + other), games.shapley(one) + games.shapley(other), atol=1e-10)


@given(tables(4))
def test_an_interaction_is_the_mean_second_difference(values):
    differences = values[3::4] - values[1::4] - values[2::4] + values[::4]
    expected = differences @ [1 / 3, 1 / 6, 1 / 6, 1 / 3]
    assert games.owen_interactions(values)[0, 1] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ({}, "1 to 22 players"),
        ({("A",): 1, ("B",): 2}, r"no value for \('A', 'B'\)"),
        ({("A",): float("nan")}, "finite number"),
        ({("A",): "4"}, "finite number"),
        ({("A",): 1, ("B",): 1, ("A", "B"): 2, ("B", "A"): 3}, "twice"),
    ],
)
def test_a_faulty_game_is_refused(game, message):
    with pytest.raises(sc.InputError, match=message):
        sc.shapley_values(game)
