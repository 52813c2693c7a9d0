import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.references import FLOOD_SHAPLEY, REFERENCES
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.teaching.explorer.setting import Setting


def solved(function, **changes):
    return replace(Setting.initial(function), **changes).study().run()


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


@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
def test_every_coefficient_has_a_track_and_shows_in_the_formula(entry):
    for size in entry.sizes or [None]:
        beta = entry.default_beta(size)
        for value, (low, high) in zip(beta, entry.beta_reaches(size), strict=True):
            assert entry.beta_range[0] <= low <= value <= high <= entry.beta_range[1]
        latex = entry.equation_at(tuple(j + 0.1234 for j in range(1, len(beta) + 1)))
        handles = dict(re.findall(r"handle=b(\d+)}{(.*?)}", latex))
        assert handles == {str(j): f"{j}.12" if j < 10 else "10.1" for j in range(1, len(beta) + 1)}
        assert latex.count(r"\\") <= 2
        assert latex.count("{") == latex.count("}")
        assert latex.removeprefix(r"\begin{gathered} ").startswith("Y = ")


def test_coefficients_are_written_with_their_signs():
    latex = CATALOGUE["linear"].equation_at((-2, -0.5, -0.0, 2e-7)).removeprefix("Y = ")
    plain = re.sub(r"\\htmlData{.*?}|\\,|[{} ]", "", latex)
    assert plain == r"-2x_1-0.5x_2+0x_3+2\cdot10^-7x_4"


@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
def test_a_physical_model_explains_and_draws_every_input(entry):
    assert list(entry.titles) == list(entry.laws or ())
    assert bool(entry.stake) == bool(entry.drawing) == bool(entry.laws)
    if entry.drawing:
        lettering = {text.text for text in ElementTree.fromstring(entry.drawing).findall(".//{*}text")}
        assert lettering >= {title.rpartition(", ")[2] for title in entry.titles.values()}
        assert not re.search("script|href", entry.drawing)


def test_titles_carry_a_unit_only_where_there_is_one():
    assert CATALOGUE["flood"].titles["Ks"] == "Friction, Ks"
    assert CATALOGUE["flood"].titles_with_units["Q"] == "Flow, Q (m³/s)"
    assert CATALOGUE["wing"].titles_with_units["taper"] == "Taper, λ"
