from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import shapley_core as sc
from benchmarks.references import FLOOD_SHAPLEY, REFERENCES
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.teaching.explorer.presets import PRESETS
from shapley_core.teaching.explorer.setting import COPULAS, Setting
from shapley_core.teaching.explorer.snippet import python_snippet
from shapley_core.teaching.explorer.variations import rho_sweep


def solved(function, **changes):
    return replace(Setting.initial(function), **changes).study().run()


@pytest.mark.parametrize("function", CATALOGUE)
def test_every_entry_opens_without_doubt_and_its_snippet_reproduces_it(function):
    setting, printed = Setting.initial(function), []
    result = setting.study().run()
    assert result.shapley.sum() == pytest.approx(1) and not result.warnings
    namespace = {"print": printed.append}
    exec(python_snippet(setting), namespace)
    assert_allclose(printed[0], result.to_frame(), atol=1e-6)
    assert Setting.from_text(setting.to_text()) == setting


@pytest.mark.parametrize("copula", COPULAS)
def test_the_snippet_of_every_copula(copula):
    setting, namespace = replace(Setting.initial("product"), copula=copula, rho=-0.3), {"print": id}
    exec(python_snippet(setting), namespace)
    assert_allclose(namespace["result"].shapley, setting.study().run().shapley, atol=1e-12)


def test_published_values():
    assert_allclose(solved("flood").shapley, FLOOD_SHAPLEY, atol=0.002)
    portfolio = solved("portfolio")
    assert_allclose(portfolio.shapley, [0.500333, 0.349087, 0.096918, 0.053662], atol=1e-6)
    assert_allclose(portfolio.total_order, [0.491957, 0.299974, 0.191983, 0.107991], atol=1e-6)
    assert_allclose(solved("sobol-g", rho=0).shapley[:4], [0.751519, 0.210477, 0.028880, 0.008772], atol=0.01)
    assert REFERENCES["Ishigami, 0.5"].error(solved("ishigami")) < 1e-4
    assert REFERENCES["maximum"].error(solved("maximum", rho=0)) < 1e-3


@pytest.mark.parametrize("seed", range(5))
def test_the_flood_from_500_runs(seed):
    result = replace(Setting.initial("flood").study(), budget=500, seed=seed).run()
    assert result.evaluations <= 500
    assert_allclose(result.shapley, FLOOD_SHAPLEY, atol=0.005)


def test_the_physical_formulas_at_one_point():
    rw, r, tu, hu, tl, hl, length, kw = point = [0.1, 2000, 90_000, 1050, 90, 760, 1400, 11_000]
    g = np.log(r / rw)
    flow = 2 * np.pi * tu * (hu - hl) / (g * (1 + 2 * length * tu / (g * rw**2 * kw) + tu / tl))
    assert Setting.initial("borehole").study().model()([point]) == pytest.approx(flow)
    sw, wfw, a, sweep, q, taper, tc, nz, wdg, wp = point = [175, 260, 8, 5, 30, 0.7, 0.1, 4, 2000, 0.05]
    cos = np.cos(np.radians(sweep))
    factors = np.array([sw, wfw, a / cos**2, q, taper, 100 * tc / cos, nz * wdg])
    weight = 0.036 * np.prod(factors ** [0.758, 0.0035, 0.6, 0.006, 0.04, -0.3, 0.49]) + sw * wp
    assert Setting.initial("wing").study().model()([point]) == pytest.approx(weight)
    fx, fy, e, w, t, length = point = [550, 450, 2e11, 0.06, 0.1, 4]
    tip = 4 * length**3 / (e * w * t) * np.hypot(fx / w**2, fy / t**2)
    assert Setting.initial("cantilever").study().model()([point]) == pytest.approx(tip)


@pytest.mark.parametrize("function", ["linear", "portfolio", "cantilever"])
@pytest.mark.parametrize("copula", COPULAS)
def test_both_ends_of_rho_work_in_every_structure(function, copula):
    setting = replace(Setting.initial(function), copula=copula)
    for structure in setting.structures():
        shaped = replace(setting, structure=structure)
        for rho in shaped.rho_range()[:2]:
            result = replace(replace(shaped, rho=rho).study(), budget=4096).run()
            assert result.shapley.sum() == pytest.approx(1)


def test_a_sweep_follows_the_formula_and_leaves_a_gap_where_the_output_is_constant():
    unused = rho_sweep(PRESETS["An unused input gets credit"])
    assert_allclose(unused.shares[:, 0, 1], np.linspace(-1, 1, 41) ** 2 / 2, atol=1e-12)
    equal = rho_sweep(PRESETS["First-order above total"])
    assert np.isnan(equal.shares[0]).all() and np.isfinite(equal.shares[1:]).all()


def test_a_sweep_by_quadrature_has_no_jitter():
    curve = rho_sweep(Setting.initial("ishigami")).shares[5:-5, 0]
    assert np.abs(np.diff(curve, 6, axis=0)).max() < 1e-3


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{",
        '{"function":"x"}',
        '{"function":"linear","size":999}',
        '{"function":"linear","rho":"a"}',
    ],
)
def test_a_damaged_pin_is_refused(text):
    with pytest.raises(sc.InputError, match="cannot be read"):
        Setting.from_text(text)
