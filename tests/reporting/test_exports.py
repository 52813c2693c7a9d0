import io
import json
import subprocess
import sys

import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy import stats

import shapley_core as sc
from shapley_core.reporting.exports import table_text
from shapley_core.reporting.report import html_report

NAMES = ["<b>x</b>", "$x$", "![a](b)", "=1+1", "10"]


@pytest.fixture(scope="module")
def result():
    return sc.analyze(lambda x: x.sum(axis=1), sc.Inputs(dict.fromkeys(NAMES, stats.norm())), rng=7)


def test_csv_keeps_the_numbers_and_defuses_formulas(result):
    frame = pd.read_csv(io.StringIO(table_text(result, "csv")))
    assert list(frame.input) == ["<b>x</b>", "$x$", "![a](b)", "'=1+1", "10"]
    assert list(frame.shapley) == pytest.approx([0.2] * 5)
    assert set(frame.precision) == {result.precision}


def test_json_has_the_members_of_the_result(result):
    members = json.loads(table_text(result, "json"))
    assert all(hasattr(result, key) for key in members)
    assert members["names"] == NAMES and members["variance"] == pytest.approx(5)


def test_markdown_and_latex_escape_names(result):
    assert r"| \!\[a\]\(b\) | 0.2000" in table_text(result, "markdown")
    assert r"\$x\$ & 0.2000 $\pm$" in table_text(result, "latex")


def test_the_plot_is_valid_and_shows_names_as_text(result):
    ticks = go.Figure(result.plot().to_dict()).layout.yaxis.ticktext
    assert ticks[0] == "&lt;b&gt;x&lt;/b&gt;" and "$" not in ticks[1] and ticks[4] == "10"


def test_the_report_is_self_contained_and_states_its_method(result):
    report = html_report(result, title="<i>t</i>", facts={"Model": "a < b"}, seed=7)
    assert "<b>x</b>" not in report and "<i>t</i>" not in report and "<script src" not in report
    for expected in (
        "a &lt; b",
        "seed 7",
        f"{result.evaluations:,} model runs",
        sc.__version__,
        "Owen and Prieur",
    ):
        assert expected in report


def test_the_core_imports_no_streamlit():
    check = (
        "import importlib, pkgutil, sys, shapley_core as sc\n"
        "for module in pkgutil.walk_packages(sc.__path__, 'shapley_core.'):\n"
        "    importlib.import_module(module.name)\n"
        "sys.exit('streamlit' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
