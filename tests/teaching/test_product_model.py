import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermegauss

from shapley_core import InputError
from shapley_core.games import members
from shapley_core.teaching.shared.product_model import ProductModel

BETA = (2, 1.5, 1, 0.1)
MODEL = ProductModel(BETA)
# ±1, equally likely, integrates any polynomial of degree three in a standard normal exactly.
NODES = hermegauss(2)[0]
GRID = np.stack(np.meshgrid(*[NODES] * 4, indexing="ij"), axis=-1)
OUTPUTS = (1 + GRID * BETA).prod(axis=-1)


@pytest.mark.parametrize("subset", range(16))
def test_sums_over_the_lattice_are_the_conditional_variances(subset):
    inside, outside = tuple(members(subset)), tuple(members(15 ^ subset))
    assert MODEL.closed(subset) == pytest.approx(OUTPUTS.mean(axis=outside).var(), abs=1e-12)
    assert MODEL.total(subset) == pytest.approx(OUTPUTS.var(axis=inside).mean(), abs=1e-12)
    assert MODEL.closed(subset) + MODEL.total(MODEL.complement(subset)) == pytest.approx(OUTPUTS.var())
    assert MODEL.inside(subset).sum() == 2 ** len(inside) - 1
    assert MODEL.touching(subset).sum() == 16 - 2 ** len(outside)


@pytest.mark.parametrize("subset", [0, 0b0100, 0b1011, 0b1111])
@pytest.mark.parametrize("at", [-2, 0, 0.7])
def test_freezing_error_is_the_mean_squared_change(subset, at):
    held = GRID.copy()
    held[..., members(subset)] = at
    expected = ((OUTPUTS - (1 + held * BETA).prod(axis=-1)) ** 2).mean()
    assert MODEL.freezing_error(subset, at) == pytest.approx(expected)


def test_freezing_at_random_costs_twice_the_total_index():
    assert np.mean([MODEL.freezing_error(0b0100, at) for at in NODES]) == pytest.approx(
        2 * MODEL.total(0b0100)
    )


def test_frozen_draws_change_only_the_frozen_factor():
    free, frozen = MODEL.frozen_draws(0b0100, 0.5)
    assert frozen == pytest.approx(1.5 * ProductModel((2, 1.5, 0, 0.1)).frozen_draws(0, 0)[0])
    assert free == pytest.approx(MODEL.frozen_draws(0, 0)[1])


def test_equal_parts_are_the_shapley_effects_and_lie_in_the_bracket():
    result = MODEL.indices()
    assert MODEL.portions().sum(axis=0) / MODEL.variance == pytest.approx(result.shapley)
    assert MODEL.portions().sum(axis=1) == pytest.approx(MODEL.variances)
    assert (result.first_order < result.shapley).all()
    assert (result.shapley < (result.first_order + result.total_order) / 2).all()


def test_a_constant_output_is_explained():
    with pytest.raises(InputError, match="constant"):
        ProductModel((0, 0, 0))
