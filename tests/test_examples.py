"""The manual's worked examples, run as they are written."""

import importlib.util
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import shapley_core as sc
from shapley_core import cli

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


def run_python(page):
    namespace = {}
    for block in blocks(page, "python"):
        exec(block, namespace)
    return namespace


@pytest.fixture
def epidemic(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "examples/epidemic", tmp_path / "epidemic"))


def test_the_epidemic_from_the_command_line(epidemic, capsys):
    for line in blocks("simulators.md", "sh")[0].splitlines():
        program, *words = shlex.split(line)
        if program == "python":
            subprocess.run([sys.executable, *words], check=True)
        else:
            assert cli.main(words) == 0
    shown = capsys.readouterr().out
    days = [[float(word) for word in line.split()[1:13:3]] for line in shown.splitlines()[1:31]]
    assert days[0][3] > 0.95
    assert np.argmax(days[13]) == 0
    assert "3 of 300 runs failed" in shown
    assert "Warning" not in shown
    assert '"name":"Variance"' in Path("epidemic.html").read_text("utf-8")


def test_the_epidemic_from_python_agrees_with_sampling_the_model_itself(epidemic):
    example = run_python("simulators.md")
    spec = importlib.util.spec_from_file_location("simulate", "simulate.py")
    spec.loader.exec_module(simulate := importlib.util.module_from_spec(spec))
    direct = sc.analyze(
        lambda x: simulate.infectious(*x.T)[19], example["inputs"], method="sampling", budget=2**17
    )
    np.testing.assert_allclose(example["shares"][20].shapley, direct.shapley, atol=0.005)


def test_the_pipeline_and_the_posterior():
    pytest.importorskip("sklearn")
    example = run_python("samples.md")
    # Area has 3,600 of a variance of 4,500, and district 900. Rooms is area / 20, blurred and rounded.
    told = 0.8 * 0.75**2 / (0.75**2 + 0.4**2 + 1 / 12)
    np.testing.assert_allclose(example["result"].shapley, [0.8 - told / 2, 0.2, told / 2], atol=0.015)
    np.testing.assert_allclose(example["costs"]["cost"], [0.8, 0.4, 0], atol=0.02)
    np.testing.assert_allclose(example["shares"].shapley, np.array([4, 5, 4]) / 13, atol=0.02)


def test_the_restaurant_bills():
    example = run_python("measurements.md")
    result, rows = example["result"], example["rows"]
    assert not result.warnings and example["chances"].loc["total_bill", 1] > 0.8
    np.testing.assert_allclose(result.shapley, example["on_rows"].shapley, atol=0.06)
    # Given the bill and the size, what is left is the tip's scatter about a line, divided among the guests.
    scatter = rows["tip"] - np.polyval(np.polyfit(rows["total_bill"], rows["tip"], 1), rows["total_bill"])
    assert example["left"] == pytest.approx((scatter / rows["size"]).std(), rel=0.2)
    printed = re.search(r"\| Under the fitted law \|(.*)\|", (DOCS / "measurements.md").read_text("utf-8"))[1]
    assert [cell.split()[0] for cell in printed.split("|")] == [f"{share:.2f}" for share in result.shapley]
