import numpy as np
import pytest

from shapley_core import InputError, games
from shapley_core.teaching.shapley_value import axioms, coalitions
from shapley_core.teaching.shared.arrivals import arrivals


def random_game(players):
    return np.append(0, np.random.default_rng(players).normal(size=2**players - 1))


def test_the_game_of_the_talk():
    orders, gains = arrivals(coalitions.talk_game())
    assert gains[orders.tolist().index([2, 0, 1])].tolist() == [10 - 4, 15 - 10, 4]
    assert gains.mean(axis=0) == pytest.approx([4.5, 5, 5.5])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_mean_over_orders_is_the_weighted_sum_over_subsets(players):
    values = random_game(players)
    assert arrivals(values)[1].mean(axis=0) == pytest.approx(games.shapley(values))


def test_cells_are_read_in_any_order_with_either_minus_sign():
    assert coalitions.read_game({"AB": " 1e1 ", "B": "−2.5", "A": "-1"}).tolist() == [0, -1, -2.5, 10]


@pytest.mark.parametrize("written", ["", " ", "four", "4,5", "nan", "inf", "1e7", "1e999"])
def test_every_unusable_cell_is_named(written):
    with pytest.raises(InputError, match=r"^A and AB each need a number"):
        coalitions.read_game({"A": written, "B": "1", "AB": written})


def broken_axioms(rule, players):
    values = random_game(players)
    twins = rule(axioms.with_twins(values, 0b101))
    kept = {
        "efficiency": axioms.agree(rule(values).sum(), values[-1]),
        "dummy": axioms.agree(rule(axioms.with_dummy(values))[-1], 0),
        "symmetry": axioms.agree(twins[0], twins[2]),
        "additivity": axioms.agree(
            *axioms.apart_and_together(rule, values, axioms.bonus_game(players, 0b11, 6))
        ),
    }
    return [axiom for axiom, is_kept in kept.items() if not is_kept]


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize(
    ("rule", "broken"),
    [
        (games.shapley, []),
        (axioms.banzhaf, ["efficiency"]),
        (axioms.equal_split, ["dummy"]),
        (axioms.first_come, ["symmetry"]),
        (axioms.split_among_contributors, ["additivity"]),
    ],
)
def test_each_rival_breaks_one_axiom_and_shapley_none(rule, broken, players):
    assert broken_axioms(rule, players) == broken


def test_a_game_worth_nothing_pays_nothing():
    assert not axioms.split_among_contributors(np.zeros(8)).any()
