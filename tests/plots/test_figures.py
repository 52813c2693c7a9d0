"""The bars, the sweeps and the copulas' comparison, on Y = βᵀx with x₁ and x₃ correlated."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from shapley_core.estimates import Estimate
from shapley_core.inputs.clouds import cloud_of
from shapley_core.plots.clouds import copula_comparison, point_cloud
from shapley_core.plots.curves import nudged_apart, sweep_panels
from shapley_core.plots.shares import compared_bars, share_bars
from shapley_core.results.indices import build_indices
from shapley_core.results.sweeps import sweep
from shapley_core.teaching.explorer.setting import Setting

MOVABLE = {"x", "y", "base", "customdata", "texttemplate", "error_x", "error_y"}
CLOUD = cloud_of(Setting.initial("linear").study().inputs(), (0, 2))


def linear(rho, size=3, weight=0.8):
    """x₁ brings ``weight`` of the variance, x₃ none, and the others share the rest."""
    shares = np.full((3, size), (1 - weight) / (size - 2))
    shares[:, 0] = weight * np.array([1 - rho**2 / 2, 1, 1 - rho**2])
    shares[:, 2] = weight * np.array([rho**2 / 2, rho**2, 0])
    names = tuple(f"x{j + 1}" for j in range(size))
    return build_indices(names, Estimate("formula", "exact", shares, np.zeros_like(shares), 1.0))


def bars(size=3, weight=0.8, **options):
    return share_bars(linear(0.8, size, weight), linear(0, size, weight), **options)


def curves(size=3, weight=0.8, **options):
    found = sweep(lambda rho: linear(rho, size, weight), np.linspace(-1, 1, 5))
    return sweep_panels(found, "ρ", 0.5, **options)


def copulas(size=3, weight=0.8, **options):
    results = {"Independent": linear(0, size, weight), "Gaussian": linear(0.8, size, weight)}
    return copula_comparison(results, dict.fromkeys(results, CLOUD), **options)


def named(figure, name):
    return [trace for trace in figure["data"] if trace.get("name") == name]


@pytest.mark.parametrize("size", [3, 10])
@pytest.mark.parametrize("draw", [bars, curves, copulas])
def test_other_shares_change_only_what_a_drag_can_move(draw, size):
    def still(figure):
        layout = figure["layout"]
        held = {key: layout[key] | {"range": None} for key in layout["meta"].get("holds", [])}
        traces = [
            {key: len(value) if key in MOVABLE else value for key, value in trace.items()}
            for trace in figure["data"]
        ]
        return traces, layout | held

    assert still(draw(size, 0.8)) == still(draw(size, 0.001))


@pytest.mark.parametrize("size", [3, 10])
@pytest.mark.parametrize("draw", [bars, curves, copulas])
def test_titles_are_shown_as_text_and_a_phones_layout_is_valid(draw, size):
    figure = draw(size, titles={"x1": "<i>Flow %{x}"})
    assert "&lt;i&gt;Flow %&#123;x}" in str(figure)
    assert "<i>" not in str(figure)
    assert figure.plotly().update_layout(figure["layout"]["meta"].get("narrow", {}))


def test_a_cloud_takes_titles():
    layout = point_cloud(CLOUD, titles={"x1": "Flow, Q (m³/s)"})["layout"]
    assert [layout[key]["title"]["text"] for key in ("xaxis", "yaxis")] == ["Flow, Q (m³/s)", "x₃"]


@pytest.mark.parametrize(("size", "weight", "key"), [(3, 0.5, "yaxis"), (3, 1, "yaxis"), (10, 0.3, "xaxis3")])
def test_the_axis_holds_any_share_whatever_the_bars_are(size, weight, key):
    layout = bars(size, weight)["layout"]
    assert layout[key]["range"][0] < 0 and 1 < layout[key]["range"][1] < 1.25


def test_an_empty_or_missing_bar_has_no_number():
    figure = compared_bars(["a", "b", "c", "d"], {"Some": np.array([0.5, 0.004, np.nan, -0.3])})
    (numbers,) = named(figure, "Some values")
    assert [text.strip() for text in numbers["texttemplate"]] == [
        "%{customdata:.2f}" * is_written for is_written in (True, False, False, True)
    ]
    assert figure["layout"]["yaxis"]["range"][0] < -0.3


@pytest.mark.parametrize("size", [3, 10])
def test_the_strips_for_independence_lie_clear_of_the_numbers(size):
    figure = bars(size)
    (numbers,), strip = named(figure, "Total values"), named(figure, "If independent")[2]
    assert numbers["offset"] + numbers["width"] < strip["offset"]
    assert_allclose(strip["y" if size == 3 else "x"][:3], [0.8, 0.2 / (size - 2), 0])


def test_many_inputs_get_rows_and_the_height_for_them():
    assert "orientation" not in bars(3)["data"][0]
    assert "orientation" not in bars(10, horizontal=False)["data"][0]
    assert bars(3, horizontal=True)["data"][0]["orientation"] == "h"
    assert bars(10, height=250)["layout"]["height"] == 250
    assert bars(30, height=250)["layout"]["height"] > 30 * 18


def test_kinds_keep_their_looks_when_some_are_left_out():
    some = share_bars(linear(0.8), kinds=["total_order"])
    assert [trace["name"] for trace in some["data"]] == ["Total", "Total values"]
    assert some["data"][0]["marker"] == named(bars(), "Total")[0]["marker"]
    assert_allclose(some["data"][0]["y"], [0.8 * (1 - 0.8**2), 0.2, 0])


def test_names_are_nudged_no_further_than_they_need():
    assert_allclose(nudged_apart(np.array([0.9, 0.5, 0.5]), 0.1), [0.9, 0.45, 0.55])
    assert_allclose(nudged_apart(np.array([1.0, 1.0]), 0.1), [0.9, 1])
    assert not nudged_apart(np.array([]), 0.1).size


def test_ten_curves_are_named_apart_unless_they_stay_at_zero():
    shapley, _, total = (trace for trace in curves(10)["data"] if trace["mode"] == "text")
    assert np.diff(np.sort(shapley["y"])).min() > 0.09
    assert 0 <= shapley["y"].min() < shapley["y"].max() <= 1
    assert [trace["texttemplate"][2].strip() for trace in (shapley, total)] == ["x₃", ""]


def test_each_copulas_effects_fill_its_bar():
    (last,) = named(copulas(), "x₃")
    assert_allclose(last["x"], [0, 0.8 * 0.8**2 / 2])
    assert_allclose(last["base"] + last["x"], 1)
