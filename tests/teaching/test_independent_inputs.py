import numpy as np
import plotly.data
import pytest

from shapley_core.games import members
from shapley_core.results.indices import value_table
from shapley_core.teaching.independent_inputs import cost, lmg, units


@pytest.mark.parametrize("unit", units.KILOMETRES_IN)
@pytest.mark.parametrize("spread", [0, 4, 12])
def test_linear_effects_do_not_depend_on_the_unit(unit, spread):
    model = units.PriceModel.with_distance(unit, spread)
    expected = np.array([2 * 30, 8 * spread, 20]) ** 2
    assert model.effects == pytest.approx(expected)
    assert model.indices().shapley == pytest.approx(expected / expected.sum())
    assert (10 * model.standard_beta()) ** 2 == pytest.approx(expected)


def test_coefficients_do():
    largest = [units.PriceModel.with_distance(unit).coefficient_shares.argmax() for unit in ("m", "km")]
    assert largest == [0, 1]


@pytest.mark.parametrize("rho", [-1, -0.5, 0, 0.6, 1])
def test_population_r_squared_matches_its_formula(rho):
    pair = np.array([0, (2 + rho) ** 2, (1 + 2 * rho) ** 2, 5 + 4 * rho])
    assert lmg.population_r_squared(rho) == pytest.approx(np.append(pair, pair + 1) / (7 + 4 * rho))


def test_iris_worths_are_least_squares_fits():
    rows, result = plotly.data.iris(), lmg.iris()
    assert result.names == ("sepal_length", "sepal_width", "petal_length")
    for subset, r_squared in enumerate(value_table(result).values):
        design = np.column_stack([np.ones(len(rows)), *(rows[result.names[j]] for j in members(subset))])
        residual = np.linalg.lstsq(design, rows["petal_width"])[1][0] / len(rows)
        assert r_squared == pytest.approx(1 - residual / np.var(rows["petal_width"]), abs=1e-8)


@pytest.mark.parametrize("inputs", range(1, 7))
def test_counts_are_those_of_the_subsets_needed(inputs):
    sizes = [subset.bit_count() for subset in range(1, 2**inputs)]
    assert cost.subset_count(inputs) == len(sizes)
    assert cost.sobol_count(inputs) == sum(size in (1, inputs - 1, inputs) for size in sizes)


def test_durations_use_the_largest_unit_that_they_fill():
    written = [cost.duration(seconds) for seconds in (0.001, 59, 60, 5400, 2**30)]
    assert written == ["1 millisecond", "59 seconds", "1 minute", "1.5 hours", "34 years"]
