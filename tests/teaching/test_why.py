from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from shapley_core import ClaytonCopula, GaussianCopula, Inputs
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.results.indices import value_table
from shapley_core.teaching.explorer.setting import COPULAS, Setting
from shapley_core.teaching.why.knowing import density, knowing, summary, usual_values
from shapley_core.teaching.why.orders import orders_of

HOME = Setting.initial("linear").study()


def test_an_input_that_the_model_ignores_narrows_the_output():
    found = knowing(HOME.model(), HOME.inputs(), {2: 1.0})
    assert found.y_after.mean() == pytest.approx(2 * 0.8, abs=0.005)
    assert found.left == pytest.approx((4 * (1 - 0.8**2) + 1) / 5, abs=0.005)
    assert "never reads x₃" in summary(found, ("x1", "x2", "x3"), 0.512, HOME.ignored())


def test_the_mean_shrinkage_is_the_value_of_the_subset():
    inputs = Inputs({"a": stats.uniform(), "b": stats.uniform()}, ClaytonCopula(2))
    middles = (np.arange(40) + 0.5) / 40
    left = np.mean([knowing(lambda x: x[:, 0], inputs, {1: value}).left for value in middles])
    # E[a | b] from the copula's conditional distribution, ∂C/∂b, on a grid.
    a, b = np.meshgrid((np.arange(4000) + 0.5) / 4000, middles)
    means = 1 - (b**-3 * (a**-2 + b**-2 - 1) ** -1.5).mean(axis=1)
    assert 1 - left == pytest.approx(12 * means.var(), abs=0.005)


def test_a_discrete_input_tells_only_its_value():
    inputs = Inputs({"coin": stats.bernoulli(0.5), "z": stats.norm()}, GaussianCopula(0.9))
    found = knowing(lambda x: x[:, 1], inputs, {0: 0.8})
    assert found.known == {0: 1}
    assert found.left == pytest.approx(1 - 0.81 * 2 / np.pi, abs=0.03)


@pytest.mark.parametrize("function", CATALOGUE)
def test_every_function_can_be_known_under_every_copula(function):
    for copula in COPULAS:
        study = replace(Setting.initial(function), copula=copula, structure="pair", rho=0.3).study()
        inputs = study.inputs()
        values = {at: usual_values(inputs, at)[2] for at in range(len(inputs))}
        assert knowing(study.model(), inputs, values).left == pytest.approx(0, abs=1e-12)
        found = knowing(study.model(), inputs, {1: values[1]})
        assert_allclose(found.after[1], values[1], rtol=1e-4)
        places, heights = density(found.y_after, found.span())
        assert 0.5 < np.trapezoid(heights, places) < 1.02


def test_slices_change_with_the_order_and_average_to_the_shapley_effects():
    found = orders_of(value_table(HOME.run()).values, [2])
    assert found.orders[0].tolist() == [2, 0, 1] and len(found.orders) == 6
    assert_allclose(found.slices[0], [0.8 * 0.36, 0.2, 0.8 * 0.64])
    assert_allclose(found.seen(1).sum(axis=0), [0, 0, 0.512])
    for step in (found.last_step - 1, found.last_step):
        assert_allclose(found.mean(step), [0.544, 0.2, 0.256])
