from math import pi, sin

import pytest
from numpy.testing import assert_allclose

from benchmarks.references import FLOOD_SHAPLEY
from shapley_core.inputs.families import FAMILIES
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.teaching.explorer.presets import PRESETS
from shapley_core.teaching.explorer.setting import COPULAS, Setting
from tests.driving import charts, components, control, lengths, messages, open_app, rerun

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


def address(app):
    return {key: value[-1] if isinstance(value, list) else value for key, value in app.query_params.items()}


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
    app = rerun(open_app(b1=3, view="numbers").selectbox(key=".f").select("flood"))
    assert address(app) == {"f": "flood", "view": "numbers"}
    assert_allclose(shapley(app), FLOOD_SHAPLEY, atol=0.002)
    app = rerun(control(app, "selectbox", ".copula").select("independent"))
    assert shapley(open_app(**address(app))) == shapley(app) != pytest.approx(FLOOD_SHAPLEY, abs=0.01)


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
    assert words in messages(open_app(**PRESETS[title].address()), "sentence")[0]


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
    assert "rho" in components(app, "slider")


def test_a_pinned_result_stands_beside_the_current_one():
    app = rerun(next(button for button in open_app().button if button.label == "Pin this result").click())
    assert Setting.from_text(address(app)["pin"]) == Setting.initial("linear")
    moved = open_app(**address(app), rho=0)
    assert shapley(moved, "pinned") == shapley(open_app())
    assert_allclose(shapley(moved), [0.8, 0.2, 0], atol=1e-12)


def test_a_late_message_from_a_control_that_was_reset_changes_nothing():
    app = open_app(d=2, copula="independent")
    control(app, "selectbox", ".d").select("4")
    app = rerun(control(app, "selectbox", ".f").select("ishigami"))
    assert address(app) == {"copula": "independent", "f": "ishigami"}


def test_the_snippet_says_how_to_get_the_library():
    assert "pip install ." in open_app(view="numbers").code[0].value.splitlines()[0]
