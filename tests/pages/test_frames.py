"""A slider's frames are the page itself, at other values."""

import asyncio
import json
from itertools import count
from threading import Event
from urllib.parse import urlencode

import pytest
from numpy.testing import assert_allclose
from starlette.requests import Request

from pages import frames
from shapley_core.hosting.launch import WORKSHOP_VARIABLE
from tests.driving import charts, components, lengths, messages, open_app


def unfolded(made):
    """Each value's charts and texts, as frames.js puts them together."""
    first, found = {}, {}
    for frame in json.loads(json.dumps(list(made))):
        for name, changes in frame["changes"].items():
            holder = {name: json.loads(json.dumps(first.get(name)))}
            for path, now in changes:
                *steps, last = [name, *path]
                inner = holder
                for step in steps:
                    inner = inner[step]
                inner[last] = now
            first.setdefault(name, holder[name])
            found.setdefault(frame["value"], {}).update(holder)
    return found


def test_frames_hold_the_bars_and_the_sentence_over_the_whole_range():
    found = unfolded(frames.frames("", {"d": "2", "b2": "0"}, "rho", frames.values_of(-1, 1, 0.01)))
    assert len(found) == 41
    for rho, shown in found.items():
        assert_allclose(lengths(shown["shares"]["data"][0]), [1 - rho**2 / 2, rho**2 / 2], atol=1e-6)
    assert "0.18" in found[0.6]["sentence|cloud|1"]


@pytest.mark.parametrize(
    ("params", "key", "value"),
    [
        ({"f": "ishigami", "view": "proportional"}, "b1", 3.0),
        ({"f": "flood", "view": "cloud"}, "b2", 0.7),
        ({"copula": "student", "view": "pairs"}, "df", 2.0),
        ({"view": "event"}, "above", 1.0),
        ({"view": "why", "copula": "clayton"}, "at3", -1.0),
    ],
)
def test_a_frame_shows_what_the_page_does_at_that_value(params, key, value):
    shown = unfolded(frames.frames("", params, key, [value]))[value]
    app = open_app(**params, **{key: value})
    assert set(charts(app)) <= set(shown)
    for name, figure in charts(app).items():
        if figure["data"][0]["type"] == "bar":
            assert_allclose(lengths(shown[name]["data"][0]), lengths(figure["data"][0]), atol=0.02)
    assert sum(name.startswith("sentence") for name in shown) == len(messages(app, "sentence"))


@pytest.mark.parametrize(("present", "points"), [("0", 9), ("1", 41)])
def test_a_student_s_curves_have_fewer_points_than_the_presenter_s(present, points, monkeypatch):
    monkeypatch.setenv(WORKSHOP_VARIABLE, "")
    params = {"f": "product", "copula": "independent", "view": "beta", "seed": "71", "present": present}
    curves = frames.shown_in(frames.rehearse("", params, "exact"))["sweep"]["data"]
    assert len(next(trace for trace in curves if "name" in trace)["x"]) == points


@pytest.mark.parametrize(("present", "has_curves"), [("0", False), ("1", True)])
def test_a_student_s_drag_moves_the_bars_and_leaves_slow_views(present, has_curves, monkeypatch):
    monkeypatch.setenv(WORKSHOP_VARIABLE, "")
    monkeypatch.setattr(frames, "monotonic", lambda: 0.0)
    asked = {"page": "", "key": "b2", "query": f"d=2&copula=independent&view=beta&seed=72&present={present}"}
    found = unfolded(map(json.loads, frames._lines(asked, [1.5, 2.5], Event())))
    assert list(found) == [1.5, 2.5]
    for beta, shown in found.items():
        assert lengths(shown["shares"]["data"][0])[1] == pytest.approx(beta**2 / (4 + beta**2), abs=1e-6)
        assert ("sweep" in shown) == has_curves


def test_the_first_values_cover_the_track_and_all_are_on_its_steps():
    values = frames.values_of(-0.34, 0.34, 0.01)
    assert values[:3] == [-0.34, 0.34, 0] and len(values) == len(set(values)) <= 42
    assert all(round(value, 2) == value for value in values)


@pytest.mark.parametrize(
    "fault", [{"page": "os"}, {"low": "nan"}, {"step": "0"}, {"high": "-2"}, {"step": "1e-320"}, {"low": ""}]
)
def test_a_slider_that_cannot_be_is_refused(fault):
    query = urlencode({"page": "", "key": "rho", "query": "", "low": -1, "high": 1, "step": 0.1} | fault)
    request = Request({"type": "http", "query_string": query.encode()})
    assert asyncio.run(frames._send(request)).status_code == 400


def option(**asked):
    query = urlencode(
        {"page": "", "key": "copula", "query": "d=2&b2=0&rho=0.5", "option": "gaussian"} | asked
    )
    return frames._send_option(Request({"type": "http", "query_string": query.encode()}))


def test_an_option_s_frame_is_the_headline_that_the_page_will_show(monkeypatch):
    monkeypatch.setattr(frames, "thread_time", lambda: 0.0)
    assert lengths(json.loads(option().body)["shares"]["data"][0]) == pytest.approx([7 / 8, 1 / 8])
    shown = json.loads(option(option="clayton").body)
    on_page = charts(open_app(d=2, b2=0, rho=0.5, copula="clayton"))
    assert (
        shown["shares"] == on_page["shares"] and shown["cloud"] == on_page["cloud"] and "sweep" not in shown
    )


def test_a_slow_option_is_left_to_the_page_and_an_unknown_page_is_refused(monkeypatch):
    monkeypatch.setattr(frames, "thread_time", count().__next__)
    assert json.loads(option(query="effort=most&seed=73", option="frank").body) == {}
    assert option(page="os").status_code == 400


@pytest.mark.parametrize(("present", "looks_ahead"), [("0", False), ("1", True)])
def test_in_a_workshop_only_the_presenter_s_menu_looks_ahead(present, looks_ahead, monkeypatch):
    monkeypatch.setenv(WORKSHOP_VARIABLE, "")
    assert bool(components(open_app(present=present), "menu")) == looks_ahead
