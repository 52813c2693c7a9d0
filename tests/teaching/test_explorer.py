"""The Explorer's settings, sweeps and snippets."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from shapley_core.inputs.laws import NAMED_LAWS
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.studies.law_specs import build_law
from shapley_core.teaching.explorer.setting import COPULAS, Setting
from shapley_core.teaching.explorer.snippet import python_snippet, scipy_source
from tests.studies.curves import whole_curve


@pytest.mark.parametrize("function", CATALOGUE)
def test_every_entry_opens_without_doubt_and_its_snippet_reproduces_it(function):
    setting, printed = Setting.initial(function), []
    result = setting.study().run()
    assert result.shapley.sum() == pytest.approx(1) and not result.warnings
    namespace = {"print": printed.append}
    exec(python_snippet(setting), namespace)
    assert_allclose(printed[0], result.to_frame(), atol=1e-6)


@pytest.mark.parametrize("copula", COPULAS)
def test_the_snippet_of_every_copula(copula):
    setting, namespace = replace(Setting.initial("product"), copula=copula, rho=-0.3), {"print": id}
    exec(python_snippet(setting), namespace)
    assert_allclose(namespace["result"].shapley, setting.study().run().shapley, atol=1e-12)


@pytest.mark.parametrize("function", ["linear", "portfolio", "cantilever"])
@pytest.mark.parametrize("copula", COPULAS)
def test_both_ends_of_rho_work_in_every_structure(function, copula):
    setting = replace(Setting.initial(function), copula=copula)
    for structure in setting.structures():
        shaped = replace(setting, structure=structure)
        for rho in shaped.rho_range()[:2]:
            result = replace(shaped, rho=rho).study().run()
            assert result.shapley.sum() == pytest.approx(1)


def test_a_curve_follows_the_formula_and_leaves_a_gap_where_the_output_is_constant():
    two = replace(Setting.initial("linear"), size=2, pair=(0, 1))
    unused = whole_curve(replace(two, beta=(1, 0)).correlation())
    assert_allclose(unused.shares[:, 0, 1], np.linspace(-1, 1, 41) ** 2 / 2, atol=1e-12)
    equal = whole_curve(replace(two, beta=(1, 1)).correlation())
    assert np.isnan(equal.shares[0]).all() and np.isfinite(equal.shares[1:]).all()


def test_a_curve_by_quadrature_has_no_jitter():
    curve = whole_curve(Setting.initial("ishigami").correlation()).shares[5:-5, 0]
    assert np.abs(np.diff(curve, 6, axis=0)).max() < 1e-3


@pytest.mark.parametrize("cut", [{}, {"min": 0.3}, {"min": 0.2, "max": 1.7}])
@pytest.mark.parametrize("name", [name for name in NAMED_LAWS if name != "histogram"])  # Only fits have one.
def test_the_snippet_of_every_named_law(name, cut):
    if name == "triangular" and cut:
        pytest.skip("SciPy 1.17 cannot cut its own triangular law")
    form = NAMED_LAWS[name]
    usual = {key: [0, 1] if key == "values" else float(typed) for key, typed in form.required.items()}
    marginal = build_law("x", {"law": form.law, **usual, **cut})
    rebuilt = eval(scipy_source(marginal), {"stats": stats})
    assert_allclose(sc.Inputs({"x": rebuilt}).sample(20), sc.Inputs({"x": marginal}).sample(20), rtol=1e-9)


@pytest.mark.parametrize("copula", ["clayton", "gumbel", "frank"])
def test_a_copula_at_zero_costs_and_gives_what_independence_does(copula):
    study = replace(Setting.initial("borehole"), copula=copula, rho=0.0).study()
    found, independent = study.run(), replace(study, dependence=()).run()
    assert found.evaluations == independent.evaluations
    assert_allclose(found.shapley, independent.shapley, atol=0.003)
