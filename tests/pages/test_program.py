"""Own model's views of several outputs, of freezing costs and of a program's runs, in memory."""

import numpy as np
import pytest

import shapley_core as sc
from shapley_core.hosting.host import Host
from shapley_core.hosting.uploads import Upload
from shapley_core.studies.fields import as_address
from shapley_core.studies.study import Study
from tests.driving import (
    TAB,
    charts,
    control,
    lengths,
    messages,
    open_app,
)

HOST = Host()
LINES = "s = a + b\ntwice = 2 * s + c\nlone = b"
VIEWS = "fit outputs numbers why rho copulas beta freezing cloud subsets pairs proportional event"
STUDY = Study("", {name: {"law": "normal", "mean": 0.0, "sd": 1.0} for name in "abc"})


def shapley(app):
    return lengths(charts(app)["shares"]["data"][0])


@pytest.fixture(scope="module")
def address():
    x = sc.design(STUDY.inputs(), 60)
    y = x.assign(day1=0.0, day2=x.a + 0.05 * x.c, day3=2 * x.a + x.b + 0.05 * x.c).drop(columns=list("abc"))
    files = (Upload("runs.csv", part.to_csv().encode(), "results", TAB) for part in (x, y))
    return as_address(STUDY) | {"results": ",".join(map(HOST.uploads.add, files))}


@pytest.mark.parametrize(
    ("output", "shares"), [(None, [0, 1, 0]), ("twice", [4 / 9, 4 / 9, 1 / 9]), ("s", [0.5, 0.5, 0])]
)
def test_any_line_of_a_formula_can_be_the_output(output, shares):
    app = open_app("own-model", start="blank", formula=LINES, **{"output": output} if output else {})
    assert shapley(app) == pytest.approx(shares, abs=1e-3)
    assert np.array(charts(app)["outputs"]["data"][0]["z"]).size == 6


def test_the_explorer_says_what_can_be_fixed_and_what_only_seems_so():
    assert "You can fix x₃" in messages(open_app(view="freezing"), "sentence")[-1]
    app = open_app(view="freezing", b3=2, rho=0.99)
    assert lengths(charts(app)["freezing"]["data"][0]) == pytest.approx(np.array([4, 1, 4]) / 16.92, abs=1e-5)
    assert "Do not fix" in messages(app, "sentence")[-1]


@pytest.mark.parametrize("view", VIEWS.split())
def test_every_view_works_on_the_emulator(address, view):
    app = open_app("own-model", HOST, **address, view=view, rho=0.3)
    assert not messages(app, "error")
    # For 2a + b with ρ = 0.3, Var Y = 6.2, and a's effect is the mean of 2.3² and 4 × 0.91.
    assert shapley(app)[0] == pytest.approx((2.3**2 + 4 * 0.91) / 2 / 6.2, abs=0.005)
    assert view == "numbers" or len(charts(app)) > 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"inputs": "a, b, z"}, "no column for the input 'z'"), ({"output": "day1"}, "day1")],
)
def test_runs_that_cannot_answer_say_why(address, changes, cause):
    open_app("own-model", HOST, **address)
    assert cause in messages(open_app("own-model", HOST, **address | changes), "error")[0]


def test_a_program_begins_with_the_inputs_of_the_formula_it_replaces():
    app = open_app("own-model", start="flood", model="program")
    assert set(control(app, "inputs")["value"].split(", ")) == {"Q", "Ks", "Zv", "Zm", "B", "L"}
    assert not charts(app)


def test_results_of_which_a_file_is_gone_are_not_analysed_in_part():
    x = sc.design(STUDY.inputs(), 60)
    kept = HOST.uploads.add(Upload("first.csv", x.assign(y=x.a).to_csv().encode(), "results", TAB))
    app = open_app("own-model", HOST, **as_address(STUDY), results=f"{kept},upload-gone")
    assert "no longer holds" in messages(app, "warning")[0] and not charts(app)
