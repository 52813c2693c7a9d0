"""The commands `design` and `results`, and the files that programs write."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

from shapley_core import cli

STUDY = """format = 2
[inputs]
a = { law = "normal", mean = 0, sd = 1 }
b = { law = "discrete", values = [-1, 1] }
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("s.toml").write_text(STUDY)
    return lambda line: (cli.main(line.split()), *capsys.readouterr())


@pytest.fixture
def runs(command):
    """The design, which is also in d.csv, with y = a + 2b."""
    Path("d.csv").write_text(command("design s.toml --runs 40")[1])
    return pd.read_csv("d.csv", index_col="run").eval("y = a + 2 * b")


def test_a_design_is_csv_that_a_longer_one_begins_with(command):
    status, short, err = command("design s.toml --runs 20")
    assert (status, err, short.splitlines()[0]) == (0, "", "run,a,b")
    assert {line.rpartition(",")[2] for line in short.splitlines()[1:]} == {"-1", "1"}
    assert command("design s.toml --runs 50")[1].startswith(short)
    assert command("design s.toml --runs 20 --seed 1")[1] != short


def with_a_word(runs):
    return runs["y"].map(lambda y: str(y).replace(".", ",")).mask(runs.index == 3, "FAILED").to_csv(sep=";")


WRITTEN = {
    "plain": lambda runs: runs["y"].drop(3).to_csv(),
    "a word among decimal commas": with_a_word,
    "a row of units": lambda runs: runs["y"].drop(3).to_csv().replace("y\n", "y\n,kg\n"),
    "joined with headers": lambda runs: runs["y"][20:].to_csv() + runs["y"][:20].drop(3).to_csv(),
    "fortran": lambda runs: (
        "Run y\n" + "".join(f"{run:4d}  {y:.12E}\n".replace("E", "D") for run, y in runs["y"].drop(3).items())
    ),
    "echoed inputs": lambda runs: (
        runs.drop(3).round({"a": 3}).assign(host="n1").rename_axis("run_id").to_csv()
    ),
}


@pytest.mark.parametrize("write", WRITTEN.values(), ids=WRITTEN)
def test_results_as_programs_write_them(command, runs, write):
    Path("r.txt").write_text(write(runs))
    status, out, err = command("results s.toml r.txt --design d.csv --format json")
    assert (status, err) == (0, "")
    found = json.loads(out)
    assert found["shapley"] == pytest.approx([0.2, 0.8], abs=1e-3)
    assert (found["evaluations"], found["warnings"]) == (39, [])
    assert found["notes"][0].startswith("1 of 40 runs failed")


def test_results_with_their_inputs_need_no_design_and_give_a_report(command, runs):
    runs.rename(columns=str.upper).to_csv("r.csv", index=False)
    status, out, _ = command("results s.toml r.csv --output Y --report r.html")
    assert (status, out.splitlines()[1].split()[:2]) == (0, ["a", "0.2000"])
    assert "Fix none: even the cheapest, a, costs 20% of Var Y." in Path("r.html").read_text("utf-8")


def test_several_outputs_in_every_format(command, runs):
    runs.assign(**{"=<b>": runs["a"], "flat": 1}).to_csv("r.csv")
    said = {
        form: command(f"results s.toml r.csv --format {form} --report r.html")[1]
        for form in ("text", "csv", "json", "markdown", "latex")
    }
    assert [line.split()[:2] for line in said["text"].splitlines()[:4]] == [
        ["Output", "a"],
        ["y", "0.2000"],
        ["=<b>", "1.0000"],
        ["flat", "constant"],
    ]
    table = pd.read_csv(io.StringIO(said["csv"]), index_col=["output", "input"])
    assert table.loc[("'=<b>", "a"), "shapley"] == pytest.approx(1, abs=1e-3)
    outputs = json.loads(said["json"], parse_constant=pytest.fail)["outputs"]
    assert [(one["output"], one["shapley"] is None) for one in outputs][1:] == [
        ("=<b>", False),
        ("flat", True),
    ]
    assert r"| \=\<b\> | 1.0000" in said["markdown"]
    assert r"=\textless{}b\textgreater{} & 1.0000" in said["latex"]
    assert "=<b>" not in Path("r.html").read_text("utf-8").partition("<table>")[2]


@pytest.mark.parametrize(
    ("write", "flags", "cause"),
    [
        (lambda runs: runs["y"].to_csv(), "", "Give the design with --design"),
        (lambda runs: runs["y"].rename_axis("thing").to_csv(), "--design d.csv", "no column named run"),
        (lambda runs: runs.assign(a=-runs["a"]).to_csv(), "--design d.csv", "Use the design that they were"),
        (lambda runs: runs["y"].set_axis(runs.index + 1).to_csv(), "--design d.csv", "perhaps from 1"),
        (lambda runs: runs.to_csv(), "--output a", "is an input"),
        (lambda runs: runs.to_csv(), "--output Y1", "no column 'Y1'"),
        (lambda runs: runs.assign(y="3 kg").to_csv(), "--output y", "it has '3 kg'"),
        (lambda runs: runs[["a", "b"]].to_csv(), "", "no column of numbers"),
    ],
)
def test_refusals_are_one_line(command, runs, write, flags, cause):
    Path("r.csv").write_text(write(runs))
    status, out, err = command(f"results s.toml r.csv {flags}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_run_sends_a_program_to_the_other_commands(command):
    assert "use the commands design and results" in command("run s.toml")[2]


def test_run_gives_each_output_of_a_formula_or_those_named(command):
    Path("f.toml").write_text('formula = "s = 2*b\\ny = a + s\\nz = a + b"\n' + STUDY)
    outputs = json.loads(command("run f.toml --format json")[1])["outputs"]
    assert {one["output"]: round(one["shapley"][0], 4) for one in outputs} == {"y": 0.2, "z": 0.5}
    assert json.loads(command("run f.toml --output s --format json")[1])["shapley"] == pytest.approx([0, 1])
    assert "no line named 'w'" in command("run f.toml --output y w")[2]
