"""A student's release of a slider is answered with no run, or not at all."""

import asyncio
import json
from itertools import count
from threading import Event

import pytest
from starlette.requests import Request

from pages import frames, releases
from shapley_core.hosting.launch import WORKSHOP_VARIABLE
from tests.driving import charts, components, lengths, open_app, rerun


@pytest.fixture(autouse=True)
def workshop(monkeypatch):
    monkeypatch.setenv(WORKSHOP_VARIABLE, "")
    monkeypatch.setattr(frames, "thread_time", lambda: 0.0)


def lines_for(app, key, value, **heard):
    page, slider = components(app, "page")["page"], components(app, "slider").get(key, {})
    asked = {name: str(page[name]) for name in ("edition", "changes", "visit")} | {"key": key} | heard
    return releases._lines(asked, f"{value:g}", value == slider.get("default"), Event())


def release(app, key, value, **heard):
    return [json.loads(line) for line in lines_for(app, key, value, **heard)]


def query_after_a_run(app):
    return components(rerun(app), "page")["page"]["query"]


def test_the_answer_has_the_exact_shares_and_the_next_run_keeps_its_value_and_its_control():
    app = open_app(d=2, b2=0)
    before = components(app, "slider")["rho"]
    (answer,) = release(app, "rho", 0.6)
    assert lengths(answer["components"]["chart/shares"]["figure"]["data"][0]) == pytest.approx([0.82, 0.18])
    assert "0.18" in answer["texts"]["sentence|cloud|1"]
    assert answer["page"]["query"] == query_after_a_run(app) == "d=2&b2=0&rho=0.6"
    after = components(app, "slider")["rho"]
    assert (after["value"], after["control"]) == (0.6, before["control"])
    assert after["edition"] == answer["page"]["edition"] != before["edition"]


@pytest.mark.parametrize(
    "view", ["rho", "beta", "copulas", "why", "cloud", "groups", "pairs", "proportional"]
)
def test_every_chart_is_the_one_that_a_run_draws(view):
    params = {"f": "ishigami", "copula": "clayton", "view": view}
    answer = release(open_app(**params), "b1", 6.5)[-1]
    assert "page" in answer
    for name, figure in charts(open_app(**params, b1=6.5)).items():
        assert answer["components"][f"chart/{name}"]["figure"] == figure


def test_the_bars_come_before_a_slow_view_and_only_the_whole_page_changes_the_address():
    app = open_app(f="product", copula="frank", seed=41)
    lines = lines_for(app, "b1", 0.37)
    first = json.loads(next(lines))
    assert "chart/shares" in first["components"] and not {"chart/sweep", "page"} & {
        *first,
        *first["components"],
    }
    assert "b1" not in query_after_a_run(app)
    assert "chart/sweep" in json.loads(next(lines))["components"]
    assert "b1=0.37" in query_after_a_run(app)


def test_a_default_leaves_the_address():
    app = open_app(rho=0.1)
    assert release(app, "rho", components(app, "slider")["rho"]["default"])[-1]["page"]["query"] == ""


@pytest.mark.parametrize(
    ("params", "key", "value"),
    [
        ({"d": 2, "b2": 0}, "b1", 0),  # The output stops varying, so an error replaces the bars.
        ({"view": "numbers"}, "rho", 0.3),
        ({"copula": "fgm", "rho": 0.1}, "rho", 0.9),
        ({}, "rho", 7),
        ({}, "seed", 3),
        ({}, "nothing", 3),
    ],
)
def test_what_the_browser_cannot_show_is_left_to_a_run(params, key, value):
    app = open_app(**params)
    before = components(app, "page")["page"]["query"]
    assert release(app, key, value) == []
    assert query_after_a_run(app) == before


@pytest.mark.parametrize("heard", [{"edition": "guessed"}, {"edition": ""}, {"changes": "5"}, {"visit": "5"}])
def test_a_browser_that_is_behind_changes_nothing(heard):
    app = open_app()
    assert release(app, "rho", 0.2, **heard) == []
    assert query_after_a_run(app) == ""


def test_a_release_that_a_menu_overtakes_changes_nothing():
    app = open_app(f="product", copula="frank", seed=42)
    lines = lines_for(app, "b1", 0.41)
    next(lines)
    rerun(app.selectbox(key=".copula").select("gumbel"))
    assert list(lines) == [] and "b1" not in query_after_a_run(app)


def test_a_slow_release_is_left_to_a_run(monkeypatch):
    app = open_app(f="ishigami", seed=43)
    monkeypatch.setattr(frames, "thread_time", count().__next__)
    assert release(app, "rho", 0.123) == []


@pytest.mark.parametrize("query", [b"", b"value=nan&default=0", b"value=a&default=0", b"value=1"])
def test_a_value_that_is_no_number_is_refused(query):
    assert asyncio.run(releases._send(Request({"type": "http", "query_string": query}))).status_code == 400


@pytest.mark.parametrize(
    ("path", "params", "in_place"),
    [
        ("", {}, True),
        ("", {"present": 1}, False),
        ("", {"view": "numbers"}, False),
        ("", {"effort": "live"}, False),
        ("two-inputs", {}, False),
    ],
)
def test_only_a_student_s_light_explorer_asks_for_it(path, params, in_place):
    assert {slider["inPlace"] for slider in components(open_app(path, **params), "slider").values()} == {
        in_place
    }
