"""From a table on Own data to a study on Own model, and the views for a decision."""

import re
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import shapley_core as sc
from shapley_core import cli
from shapley_core.hosting.host import Host
from shapley_core.hosting.uploads import Upload
from shapley_core.results.indices import half_widths
from shapley_core.studies.files import read_study
from tests.driving import TAB, change, charts, control, downloaded, lengths, messages, open_app, press

USE = "Use these rows as my inputs"
ROWS = sc.Inputs(
    {"load": stats.norm(0, 2), "Wind (m/s)": stats.gamma(3), "max": stats.norm()},
    {("load", "Wind (m/s)"): sc.ClaytonCopula(2)},
).sample(200)
FORMULA = "load + Wind_m_s"


def fitted(frame, formula=None):
    host = Host()
    table = host.uploads.add(Upload("rows.csv", frame.to_csv(index=False).encode(), "table", TAB))
    app = press(open_app("own-data", host, table=table), USE)
    return change(app, "formula", formula) if formula else app


@pytest.fixture(scope="module")
def app():
    return fitted(ROWS.assign(site="north", id=range(200)), FORMULA)


def bars(app, name="Shapley"):
    return next(trace for trace in charts(app)["shares"]["data"] if trace["name"] == name)


def margins(app):
    return bars(app)["error_y"]["array"]


def test_own_data_draws_each_pair_of_columns():
    clouds = charts(open_app("own-data"))["pairs-of-columns"]["data"]
    assert [len(cloud["x"]) for cloud in clouds] == [150] * 6


def test_the_columns_arrive_fitted_and_checked_before_there_is_a_formula():
    app = fitted(ROWS)
    assert "load, Wind_m_s and x_max" in " ".join(messages(app, "remark"))
    assert [control(app, key)["value"] for key in ("load.law", "copula1")] == ["normal", "clayton"]
    assert {"columns", "measured-and-fitted"} <= set(charts(app))
    assert any("Each column, as bars, follows its law" in text for text in messages(app, "sentence"))


def test_the_page_gives_the_library_s_answer_with_the_rows_beside_it(app):
    frame = ROWS.iloc[:, :2].set_axis(["load", "Wind_m_s"], axis="columns")
    result = sc.analyze(FORMULA, sc.Inputs.fit(frame))
    assert lengths(bars(app)) == pytest.approx(result.shapley, abs=1e-4)
    assert margins(app) == pytest.approx(half_widths(result, "shapley"), abs=1e-3)
    assert lengths(bars(app, "The rows as the law")) == pytest.approx(
        sc.analyze(FORMULA, frame).shapley, abs=1e-4
    )
    assert re.search(r"load leads in (\d|more than \d+) cases of \d+", messages(app, "sentence")[0])
    assert not messages(app, "warning") and not messages(app, "error")
    assert "not all numbers: site and id." in " ".join(messages(app, "remark"))


def test_a_saved_study_is_as_unsure_when_it_is_opened_anywhere(app, tmp_path, capsys):
    (path := tmp_path / "study.toml").write_text(text := downloaded(app, "Save"), "utf-8")
    host = Host()
    reopened = open_app(
        "own-model", host, open=host.uploads.add(Upload("study.toml", text.encode(), "open", TAB))
    )
    assert margins(reopened) == margins(app) and "columns" in charts(reopened)
    assert downloaded(reopened, "Save") == text
    study = sc.load_study(path)
    assert half_widths(sc.analyze(study.model, study.inputs), "shapley") == pytest.approx(
        margins(app), abs=1e-5
    )
    assert cli.main(["run", str(path)]) == 0 and "law fitted to 200 rows" in capsys.readouterr().out


def test_a_link_keeps_the_intervals_and_carries_no_row(app):
    elsewhere = open_app("own-model", Host(), **app.values)
    assert margins(elsewhere) == margins(app) and "columns" not in charts(elsewhere)
    assert "[fit.columns]" not in downloaded(elsewhere, "Save")
    lesson = press(app, "Add to my lesson")
    assert "[fit]" in lesson.values["model"] and "columns" not in lesson.values["model"]
    assert f"{ROWS.iloc[0, 0]:.4f}"[:5] not in urlencode(app.values)


def test_a_law_from_the_menu_is_fitted_and_a_poor_one_is_named(app):
    uniform = change(app, "load.law", "uniform")
    assert float(control(uniform, "load.low")["value"]) == pytest.approx(ROWS["load"].min(), abs=0.1)
    assert any("do not follow the law, as a line, for load" in text for text in messages(uniform, "sentence"))
    assert float(control(change(app, "Wind_m_s.law", "normal"), "Wind_m_s.mean")["value"]) == pytest.approx(
        3, abs=0.3
    )
    assert "cannot take the values of load" in messages(change(app, "load.law", "gamma"), "error")[0]
    assert control(press(uniform, "Fit again"), "load.law")["value"] == "normal"


def test_a_law_that_was_not_fitted_does_not_pass_for_one(app):
    assert "Triangular law is not fitted" in messages(change(app, "load.law", "triangular"), "warning")[0]
    assert "It is no column of the rows" in messages(change(app, "formula", "load + gust"), "warning")[0]


def test_a_draft_keeps_the_rows():
    text, host = downloaded(fitted(ROWS), "Save"), Host()
    draft = open_app("own-model", host, open=host.uploads.add(Upload("d.toml", text.encode(), "open", TAB)))
    again, first = change(draft, "formula", FORMULA), fitted(ROWS, FORMULA)
    assert downloaded(again, "Save") == downloaded(first, "Save")


def test_after_a_reload_the_rows_can_be_brought_back_to_an_edited_study(app):
    host, edited = Host(), change(app, "copula1", "frank")
    table = host.uploads.add(Upload("rows.csv", ROWS.to_csv(index=False).encode(), "take", TAB))
    back = open_app("own-model", host, **edited.values, take=table)
    assert downloaded(back, "Save") == downloaded(edited, "Save")


def test_edits_outlive_a_change_of_formula(app):
    edited = change(change(app, "copula1", "frank"), "load.sd", "3")
    back = change(change(change(edited, "formula", "laod + Wind_m_s"), "formula", "t"), "formula", FORMULA)
    assert [control(back, key)["value"] for key in ("copula1", "load.sd")] == ["frank", "3"]


def test_a_column_that_leaves_the_formula_takes_its_dependence_along(app):
    without = change(app, "formula", "load + x_max")
    assert (
        not messages(without, "warning") and not read_study(downloaded(without, "Save").encode()).dependence
    )
    assert control(change(without, "formula", FORMULA), "copula1")["value"] == "clayton"


def test_a_drag_of_rho_is_a_what_if_that_the_rows_do_not_overrule(app):
    moved = change(app, "rho", "-0.5")
    assert not messages(moved, "warning") and "no longer the fitted one" in " ".join(
        messages(moved, "remark")
    )
    assert min(margins(moved)) > 0.02


def test_laws_can_be_taken_as_known(app):
    assert max(margins(press(app, "Take the laws as known"))) < 0.005


def test_the_rows_lead_where_the_law_puts_a_minimum_above_its_maximum():
    rng = np.random.default_rng(0)
    low = rng.normal(8, 5, 200)
    frame = pd.DataFrame({"tmin": low, "tmax": low + rng.exponential(6, 200)})
    app = fitted(frame, "sqrt(tmax - tmin)")
    assert "In no row is tmin above tmax" in messages(app, "warning")[0] and not messages(app, "error")
    assert lengths(bars(app)) == pytest.approx(sc.analyze("sqrt(tmax - tmin)", frame).shapley, abs=1e-4)
    assert "which a step does not carry" in messages(press(app, "Add to my lesson"), "error")[0]
    for view in ("numbers", "measure", "subsets", "check"):
        assert not messages(open_app(app.path, app.host, **app.values, view=view), "error")


def test_the_rows_lead_where_the_two_answers_differ():
    a, noise, c = np.random.default_rng(0).standard_normal((3, 1000))
    app = fitted(pd.DataFrame({"a": a, "b": a**2 + noise / 2, "c": c}), "0*a + b + c")
    assert "because the fitted law misses something in them" in messages(app, "warning")[0]
    assert lengths(bars(app)) == pytest.approx(np.array([4, 5, 4]) / 13, abs=0.05)
    assert lengths(bars(app, "The fitted law"))[0] < 0.05


@pytest.mark.parametrize("view", ["rows", "why", "rho", "copulas", "freezing", "measure", "groups", "event"])
def test_a_fitted_study_has_the_usual_views(app, view):
    shown = open_app(app.path, app.host, **app.values, view=view)
    assert len(charts(shown)) > 1 and not messages(shown, "error")
    is_known = any("takes the fitted law as known" in text for text in messages(shown, "remark"))
    assert is_known == (view in ("why", "rho", "copulas"))


def test_too_few_rows_are_refused_with_the_cause():
    assert "at least 20 rows" in messages(fitted(ROWS.head(12)), "error")[0]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("rows = 2", "rows must be a whole number from 5"),
        ('rows = 50\ninputs = ["z"]', "'z', which is not among its inputs"),
        ("rows = 50\ncolumns = { x = [1, 2] }", "columns of one length, from 20"),
    ],
)
def test_a_faulty_fit_in_a_file_is_refused(table, message):
    head = 'format = 3\nformula = "x"\ninputs = { x = { law = "normal", mean = 0, sd = 1 } }\n[fit]\n'
    with pytest.raises(sc.InputError, match=message):
        read_study((head + table).encode())


def test_what_to_measure_is_in_the_output_s_units():
    # Y = 2x₁ + x₂ with x₃ unused and correlated with x₁: Var Y is 5, and x₁ leaves 1.
    app = open_app("", view="measure")
    assert lengths(charts(app)["measure"]["data"][0]) == pytest.approx([5**0.5, 1, 0, 0], abs=1e-5)
    assert (
        "The best two, x₁ and x₂, leave 0.00. The two that tell most one by one, x₁ and x₃"
        in messages(app, "sentence")[1]
    )


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a + b + c", "to 1.41, and b does about as well. Of two, a and b leave 1.00, and a and c about as"),
        ("3*a + b + c", "to 1.41. Of two, a and b leave 1.00, and a and c about as much."),
        ("3*a + 2*b + c", "to 2.24. The best two, a and b, leave 1.00."),
    ],
)
def test_what_to_measure_says_when_another_choice_does_as_well(formula, expected):
    app = open_app("own-model", start="blank", formula=formula, view="measure")
    assert expected in messages(app, "sentence")[1]


def test_who_leads_says_where_the_lead_changes():
    # x₁ gets 4(1 − ρ²/2) of 4 + 1.8², so x₂ leads once ρ² > 2(4 − 3.24)/4.
    fields = {
        "start": "blank",
        "formula": "0*c + 2*a + 1.8*b",
        "pair1-1a": "a",
        "pair1-1b": "c",
        "pair1-1": 0.3,
    }
    words = messages(open_app("own-model", **fields, view="leaders"), "sentence")[1]
    found = re.search(
        r"Under the Gaussian copula, the lead passes from b to a near ρ = −(\S+), and to b near ρ = (\S+)\.",
        words,
    )
    assert [float(rho) for rho in found.groups()] == pytest.approx([0.38**0.5] * 2, abs=0.01)
    safe = messages(
        open_app("own-model", **fields | {"formula": "0*c + 2*a + 3*b"}, view="leaders"), "sentence"
    )[1]
    assert safe.endswith(
        "b keeps the lead over the whole range of ρ and under every copula that can give it."
    )


def test_in_the_lesson_the_ranking_settles_as_rows_are_added():
    few, many = (open_app("linear-gaussian", part="rows", n=rows) for rows in (40, 1000))
    first_ranks = [charts(app)["ranks"]["data"][0]["y"][0] for app in (few, many)]
    assert first_ranks[0] < 0.5 and first_ranks[1] > 0.95
    widths = [charts(app)["shares"]["data"][0]["error_y"]["array"][0] for app in (few, many)]
    assert widths[0] / widths[1] == pytest.approx(25**0.5, rel=0.35)
