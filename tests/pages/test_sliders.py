"""Sliders on a typed formula. For Y = k·a + b with independent standard normals, a gets k²/(k² + 1)."""

import gzip
import json
import re
import tomllib
from base64 import b64decode

import pytest
from numpy.testing import assert_allclose

from shapley_core import InputError
from shapley_core.hosting.host import Host, Limits
from shapley_core.studies.fields import as_address
from shapley_core.studies.files import read_study
from tests.driving import change, charts, control, downloaded, lengths, messages, nodes, open_app

BY_LINE = {"start": "blank", "formula": "k = 2\nY = k*a + b"}
BY_CONSTANT = {"start": "blank", "formula": "k*a + b", "k.law": "constant", "k.value": "2"}
FILE = """format = 3
title = "Two <b>parts</b>"
formula = "k = 2\\nY = k*a + b"
[inputs]
a = { law = "normal", mean = 0, sd = 1 }
b = { law = "normal", mean = 0, sd = 1 }
[sliders]
"""


def shapley(app):
    return lengths(charts(app)["shares"]["data"][0])


@pytest.mark.parametrize("fields", [BY_LINE, BY_CONSTANT])
def test_a_parameter_has_a_slider_and_a_curve_but_no_row(fields):
    app = open_app("own-model", **fields)
    assert [row[0] for row in nodes(app, "table")[0]["rows"]] == ["a", "b"]
    assert [control(app, "set-k")[part] for part in ("label", "value", "low", "high")] == ["k", 2, 0, 4]
    moved = change(change(app, "set-k", 3), "view", "beta")
    assert_allclose(shapley(moved), [0.9, 0.1], atol=1e-6)
    assert control(moved, "set-k")["high"] == 4 and "set-k" not in moved.values
    curve = charts(moved)["sweep"]["data"][0]
    assert_allclose(curve["y"], [k**2 / (k**2 + 1) for k in curve["x"]], atol=1e-6)
    assert_allclose(read_study(downloaded(moved, "Save").encode()).run().to_frame()["shapley"]["a"], 0.9)


def test_ranges_are_saved_and_come_back():
    app = change(change(open_app("own-model", **BY_LINE), "high-k", "10*2"), "low-rho", "0")
    saved = downloaded(app, "Save")
    assert tomllib.loads(saved)["sliders"] == {"k": {"low": 0, "high": 20}, "rho": {"low": 0, "high": 1}}
    again = open_app("own-model", **as_address(read_study(saved.encode())))
    assert control(again, "set-k")["high"] == 20 and control(again, "rho")["low"] == 0


@pytest.mark.parametrize(("key", "typed"), [("high-k", "-1"), ("low-k", "ten"), ("high-rho", "2")])
def test_a_faulty_range_says_why_and_keeps_the_answer_and_the_text(key, typed):
    app = change(open_app("own-model", **BY_LINE, **{key: typed}), "set-k", 3)
    assert key.partition("-")[2] in messages(app, "error")[0] and app.values[key] == typed
    assert_allclose(shapley(app), [0.9, 0.1], atol=1e-6)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("kk = { low = 0, high = 1 }", "names no constant input"),
        ("k = { low = 1, high = 1 }", "low end below"),
        ("k = { low = 0 }", "high"),
        ("rho = { low = 0, high = 2 }", "within ±1"),
    ],
)
def test_a_faulty_table_of_sliders_is_refused(table, cause):
    with pytest.raises(InputError, match=cause):
        read_study((FILE + table).encode())


@pytest.mark.parametrize("formula", ["k = 2\nY = a/k + b", "k = 2\nY = k*(a + b)", "k = 2\nY = a + b + 1/k"])
def test_a_slider_outlasts_a_value_at_which_there_are_no_shares(formula):
    stuck = change(open_app("own-model", start="blank", formula=formula), "set-k", 0)
    assert messages(stuck, "error") and "shares" not in charts(stuck)
    assert_allclose(shapley(change(stuck, "set-k", 1)), [0.5, 0.5], atol=1e-6)


def test_the_slider_of_a_law_stops_where_there_is_no_law():
    app = open_app("own-model", **BY_LINE, view="beta", beta=3)
    assert_allclose(shapley(change(app, "set-a.sd", 0.5)), [0.5, 0.5], atol=1e-6)
    stopped = change(app, "set-a.sd", -1)
    assert "The slider stops here" in messages(stopped, "warning")[0]
    assert_allclose(shapley(stopped), [0.8, 0.2], atol=1e-6)


def test_rho_joins_independent_inputs_and_a_pattern_outlasts_zero():
    joined = change(open_app("own-model", start="blank", formula="a + 0*b"), "rho", 0.6)
    assert_allclose(shapley(joined), [0.82, 0.18], atol=1e-6)
    pairs = {
        "pair1-1a": "a",
        "pair1-1b": "b",
        "pair1-1": 0.6,
        "pair1-2a": "a",
        "pair1-2b": "c",
        "pair1-2": 0.3,
    }
    at_zero = change(open_app("own-model", start="blank", formula="a + b + c", **pairs), "rho", 0)
    assert_allclose(shapley(at_zero), [1 / 3] * 3, atol=1e-6)
    assert change(at_zero, "rho", 0.4).values["pair1-2"] == "0.2"


def test_the_presenter_view_has_the_title_and_the_sliders_and_so_has_its_file():
    fields = as_address(read_study((FILE + "k = { low = 1, high = 3 }").encode()))
    app = open_app("own-model", Host(Limits(saving_seconds=60)), present=1, **fields)
    assert messages(app, "title") == ["Two <b>parts</b>"] and not nodes(app, "tabs")
    assert [slider["name"] for slider in nodes(app, "slider")] == ["set-k", "rho"]
    packed = re.search('class="slide">(.*?)<', downloaded(app, "Save this view"))[1]
    stops = json.loads(gzip.decompress(b64decode(packed)))["stops"]
    assert {key: (held[0][0], held[-1][0]) for key, held in stops.items()} == {
        "set-k": (1, 3),
        "rho": (-1, 1),
    }


def test_turns_in_why_leave_the_order_of_the_inputs_alone():
    app = open_app("own-model", view="why", step="orders")
    assert not [remark for remark in messages(app, "remark") if "cannot be used" in remark]
    assert shapley(change(app, "arrival", "3,1")) == shapley(app)
