from math import pi, sin

import pytest
from numpy.testing import assert_allclose

from benchmarks.references import FLOOD_SHAPLEY
from shapley_core.inputs.families import FAMILIES
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.teaching.explorer.setting import COPULAS
from tests.driving import (
    change,
    charts,
    control,
    lengths,
    messages,
    open_address,
    open_app,
    press,
)

VIEW_CHARTS = {
    "why": {"narrowing", "narrowed-cloud"},
    "rho": {"sweep"},
    "beta": {"sweep"},
    "copulas": {"copulas"},
    "cloud": {"large-cloud"},
    "subsets": {"subsets", "gains"},
    "groups": {"groups"},
    "pairs": {"interactions"},
    "proportional": {"proportional"},
    "event": {"event"},
    "convergence": {"convergence"},
    "numbers": set(),
}


def shapley(app, chart="shares"):
    return lengths(charts(app)[chart]["data"][0])


def test_it_opens_on_an_unused_input_that_gets_credit():
    app = open_app()
    assert_allclose(shapley(app), [0.8 - 0.4 * 0.64, 0.2, 0.4 * 0.64])
    assert "Exact" in messages(app, "sentence")[0] and "no test for dropping" in messages(app, "sentence")[0]


@pytest.mark.parametrize("view", VIEW_CHARTS)
def test_only_the_open_view_is_drawn(view):
    app = open_app(view=view)
    assert set(charts(app)) == {"shares", "cloud"} | VIEW_CHARTS[view]
    assert not messages(app, "error")


@pytest.mark.parametrize("function", CATALOGUE)
def test_every_function_opens(function):
    app = open_app(f=function, copula="independent", view="subsets")
    assert sum(shapley(app)) == pytest.approx(1, abs=1e-4)
    assert not messages(app, "error") + messages(app, "warning")


@pytest.mark.parametrize("copula", COPULAS)
@pytest.mark.parametrize("rho", [-1, 1])
def test_both_ends_of_rho(copula, rho):
    app = open_app(d=2, b2=0, copula=copula, rho=rho)
    if copula in FAMILIES and (tau := FAMILIES[copula].strongest_tau) < 1:
        assert f"{sin(pi / 2 * tau):.3f}" in messages(app, "warning")[0]
    else:
        assert_allclose(shapley(app), [1, 0] if copula == "independent" else [0.5, 0.5], atol=1e-4)


def test_controls_go_into_the_address_and_come_back():
    app = change(open_app(b1=3, view="numbers"), "f", "flood")
    assert app.values == {"f": "flood", "view": "numbers"}
    assert_allclose(shapley(app), FLOOD_SHAPLEY, atol=0.002)
    app = change(app, "copula", "independent")
    assert shapley(open_app(**app.values)) == shapley(app) != pytest.approx(FLOOD_SHAPLEY, abs=0.01)


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("An unused input gets credit", "ignores x₂, yet it gets 0.32"),
        ("First-order above total", "first-order (0.90) is above total (0.10)"),
        ("Shapley above both Sobol' indices", "x₃, 0.29, is above both"),
        (
            "Equal inputs share equally",
            "0.40 each. x₁ and x₃ tell the same about Y",
        ),
        ("Independent: Shapley lies between", "Every Shapley effect lies between"),
    ],
)
def test_presets_show_what_they_promise(title, words):
    assert words in messages(press(open_app(f="wing", view="cloud", copula="frank"), title), "sentence")[0]


@pytest.mark.parametrize("value", ["", "nan", "1e308", "-7.5e3", "![a](b)", "9" * 5000])
def test_a_hand_edited_address_falls_back_and_says_so(value):
    keys = [
        "f",
        "d",
        "b1",
        "marginal",
        "copula",
        "among",
        "pair",
        "rho",
        "view",
        "seed",
        "effort",
        "pin",
        "present",
    ]
    app = open_app(**dict.fromkeys(keys, value))
    assert shapley(app) == shapley(open_app())
    assert sum("cannot be used here" in remark for remark in messages(app, "remark")) == 11


@pytest.mark.parametrize(
    ("params", "kind", "words"),
    [
        ({"d": 2, "b1": 1, "rho": -1}, "error", "does not vary"),
        ({"b1": 0, "b2": 0}, "error", "does not vary"),
        ({"view": "event", "above": "many"}, "remark", "cannot be used here"),
        ({"view": "event", "above": "1e9"}, "error", "rare event"),
        ({"view": "groups", "group2": "1"}, "error", "Keep it in one"),
        ({"among": "all", "rho": -0.9}, "warning", "impossible together"),
        ({"among": "chain", "copula": "fgm", "rho": 0.1}, "warning", "shown as a pair"),
        ({"f": "exponential", "marginal": "exponential"}, "warning", "few runs carry"),
    ],
)
def test_trouble_is_explained_and_the_controls_stay(params, kind, words):
    app = open_app(**params)
    assert any(words in message for message in messages(app, kind))
    assert control(app, "rho")


def test_a_pinned_result_stands_beside_the_current_one_on_one_scale():
    moved = change(press(open_app(b1=1), "Pin this result"), "b1", 4)
    assert_allclose(shapley(moved, "pinned"), [0.5 - 0.25 * 0.64, 0.5, 0.25 * 0.64])
    assert shapley(moved)[1] == pytest.approx(1 / 17, abs=1e-6)
    before, after = (charts(moved)[name]["layout"] for name in ("pinned", "shares"))
    assert (before["yaxis"]["range"], before["height"]) == (after["yaxis"]["range"], after["height"])
    assert "pinned" not in charts(press(moved, "Unpin"))


@pytest.mark.parametrize(
    "pin",
    [
        "f=linear&d=4&b1=1&b2=0&b3=0&b4=0&pair=1-4&rho=0.6",
        '{"function":"linear","size":4,"beta":[1.0,0.0,0.0,0.0],"pair":[0,3],"rho":0.6}',
    ],
)
def test_a_pin_in_a_link_opens(pin):
    assert_allclose(shapley(open_app(pin=pin), "pinned"), [0.82, 0, 0, 0.18], atol=1e-9)


@pytest.mark.parametrize(
    "pin",
    ["[]", "{", "f=x", "f=linear&d=999", '{"function":"linear","rho":"a"}', '{"beta":3}', '{"pair":"a"}'],
)
def test_a_damaged_pin_is_refused(pin):
    app = open_app(pin=pin)
    assert "cannot be read" in messages(app, "warning")[0] and "pinned" not in charts(app)


def test_the_snippet_says_how_to_get_the_library():
    assert "pip install ." in messages(open_app(view="numbers"), "code")[0].splitlines()[0]


@pytest.mark.parametrize(
    ("address", "asked", "shown"),
    [("f=flood&at1=5000", 5000, 3000), ("f=flood&at1=-1", -1, 500), ("known=1&at1=40", 40, 6)],
)
def test_why_says_when_an_input_cannot_take_the_value_asked_for(address, asked, shown):
    app = open_address(f"?view=why&{address}")
    assert control(app, "at1")["value"] == pytest.approx(shown, abs=0.01)
    assert f"does not take the value {asked}. Showing the nearest, {shown}." in messages(app, "warning")[0]


@pytest.mark.parametrize(("known", "low", "high"), [("", 0, 2), ("a", 0.25, 1.25)])
def test_why_draws_no_density_beyond_a_bounded_output(known, low, high):
    laws = {"a.law": "uniform", "b.law": "uniform"}
    app = open_app(
        "own-model", start="blank", formula="a + b", view="why", known="1" * len(known), at1=0.25, **laws
    )
    now = charts(app)["narrowing"]["data"][1]
    assert low <= min(now["x"]) < low + 0.05 and high - 0.05 < max(now["x"]) <= high
    assert not known or "that share is called val(a)" in messages(app, "sentence")[-1]
