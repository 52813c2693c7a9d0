"""Own model's views of several outputs, of freezing costs and of a program's runs, in memory."""

import io

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from shapley_core.hosting.host import Host
from shapley_core.hosting.uploads import Upload
from shapley_core.studies.fields import as_address
from shapley_core.studies.files import read_study
from shapley_core.studies.study import Study
from tests.driving import (
    TAB,
    change,
    charts,
    control,
    downloaded,
    lengths,
    messages,
    nodes,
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


def uploaded(view, **tables):
    files = (Upload(f"{name}.csv", table.to_csv().encode(), "results", TAB) for name, table in tables.items())
    ids = [*filter(None, [view.values.get("results")]), *map(HOST.uploads.add, files)]
    return open_app("own-model", HOST, **view.values | {"results": ",".join(ids)})


def design_of(view):
    return pd.read_csv(io.StringIO(downloaded(view, "Download the design")), index_col="run")


def results_of(x):
    return pd.DataFrame({"y": x.a + x.b, "z": x.c, "seconds": 60 + x.a})


def test_the_workflow_twice_over_with_a_changed_law():
    app = open_app("own-model", HOST, **as_address(STUDY), runs=40)
    first = design_of(app)
    app = change(uploaded(app, design=first, results=results_of(first)), "output", "y")
    assert shapley(app) == pytest.approx([0.5, 0.5, 0], abs=0.005)
    second = design_of(app := change(app, "b.sd", "3"))
    assert list(second.index) == list(range(40, 80))
    assert "match no run" in messages(uploaded(app, results=results_of(second)), "error")[0]
    app = uploaded(app, design=second, results=results_of(second))
    assert "The results of 80 runs are in." in messages(app, "remark")
    assert shapley(app) == pytest.approx([0.1, 0.9, 0], abs=0.005)
    assert design_of(change(app, "runs", "50"))[:40].equals(second)


@pytest.mark.parametrize("size", [40, 60])
def test_designs_that_number_their_runs_alike(size):
    app = open_app("own-model", HOST, **as_address(STUDY), runs=40, output="y")
    first, second = design_of(app), design_of(app := change(change(app, "b.sd", "3"), "runs", size))
    app = uploaded(app, d1=first, d2=second, r1=results_of(first), r2=results_of(second)[-20:])
    if size == 40:
        assert "could be from either" in messages(app, "error")[0]
        menu = next(node for node in nodes(app, "choice") if node["label"] == "Design of r1.csv")
        app = change(app, menu["name"], next(id_ for id_, name in menu["options"] if name == "d1.csv"))
    assert shapley(app) == pytest.approx([0.1, 0.9, 0], abs=0.005)


def test_the_outputs_and_the_flag_are_chosen_and_saved():
    app = open_app("own-model", HOST, **as_address(STUDY), runs=40)
    x = design_of(app)
    is_bad = x.index % 8 == 0
    app = uploaded(app, all=x.assign(**{"y, net": (x.a + x.b).mask(is_bad, 99)}, z=x.c, lost=is_bad))
    app = change(change(app, "failed", "lost"), "outputs", "y%2C net")
    assert shapley(app) == pytest.approx([0.5, 0.5, 0], abs=0.005)
    saved = read_study(downloaded(app, "Save").encode())
    again = uploaded(
        open_app("own-model", HOST, **as_address(saved)), all=x.assign(**{"y, net": x.c}, lost=is_bad)
    )
    assert control(again, "runs")["value"] == "40"
    assert "The results of 35 runs are in." in messages(again, "remark")


def test_a_drag_of_rho_fills_in_the_form(address):
    app = open_app("own-model", HOST, **address, rho=0.3)
    assert ("rho" not in app.values, control(app, "pair1-1")["value"]) == (True, "0.3")
    assert read_study(downloaded(app, "Save").encode()).dependence[0].pairs == (("a", "b", 0.3),)
    assert control(change(app, "pair1-1", "-0.5"), "rho")["value"] == -0.5
    assert shapley(change(app, "copula1", ""))[0] == pytest.approx(0.8, abs=0.005)


def test_an_event_is_saved_and_reported_with_its_output():
    app = open_app("own-model", start="blank", formula="u = a\nv = b - 1", threshold=0, view="numbers")
    assert read_study(downloaded(app, "Save").encode()).run().shapley == pytest.approx([0, 1], abs=0.01)
    assert "Event: v exceeds 0" in downloaded(app, "Markdown").replace("\\", "")


@pytest.mark.parametrize("label", ["CSV", "Markdown", "LaTeX", "HTML report"])
def test_downloads_of_all_outputs_have_the_warnings_and_the_problem(label):
    pair = {"pair1-1a": "a", "pair1-1b": "gone", "pair1-1": 0.5}
    text = downloaded(open_app("own-model", start="blank", formula=LINES, **pair), label).replace("\\", "")
    assert "there is no gone" in text and "twice = 2 * s + c" in text
