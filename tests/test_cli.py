"""The command line, driven through `main`."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from shapley_core import __version__, cli

COINS = """format = 1
title = "<b>Two</b> dice"
formula = "a + b"
[inputs]
a = { law = "discrete", values = [0, 1] }
b = { law = "discrete", values = [1, 2, 3] }
"""
NORMAL = '{ law = "normal", mean = 0, sd = 1 }'
FOUR = 'format = 1\nformula = "max(a, b, c, d)"\n[inputs]\n' + "".join(
    f"{name} = {NORMAL}\n" for name in "abcd"
)
IMPOSSIBLE = """[[dependence]]
copula = "gaussian"
measure = "spearman"
pairs = [["a", "b", 0.9], ["a", "c", 0.9], ["b", "c", -0.9]]
"""
TURTLES = "male,eggs,kg,p\n0,0,0,0.5\n1,0,4,0.3\n0,1,1,0.2\n"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder of small files, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    files = {
        "coins.toml": COINS,
        "four.toml": FOUR,
        "impossible.toml": FOUR + IMPOSSIBLE,
        "constant.toml": COINS.replace("a + b", "192.53"),
        "undefined.toml": FOUR.replace("max(a, b, c, d)", "sqrt(a - b) > 1"),
        "heavy.toml": FOUR.replace("max(a, b, c, d)", "exp(8*a + b) + abs(c)"),
        "turtles.csv": TURTLES,
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    return lambda line: (cli.main(line.split()), *capsys.readouterr())


def test_run_prints_a_table_and_nothing_else(command):
    status, out, err = command("run coins.toml")
    assert (status, err) == (0, "")
    assert [line.split()[:2] for line in out.splitlines()[:3]] == [
        ["Input", "Shapley"],
        ["a", f"{3 / 11:.4f}"],
        ["b", f"{8 / 11:.4f}"],
    ]


def test_json_and_csv_carry_the_full_numbers(command):
    members = json.loads(command("run coins.toml --format json")[1])
    assert members["names"] == ["a", "b"]
    assert members["shapley"] == pytest.approx([3 / 11, 8 / 11])
    assert members["variance"] == pytest.approx(11 / 12)
    frame = pd.read_csv(io.StringIO(command("run coins.toml --format csv")[1]), index_col=0)
    assert frame["shapley"].to_dict() == pytest.approx({"a": 3 / 11, "b": 8 / 11})


@pytest.mark.parametrize(("format", "row"), [("markdown", "| a | 0.2727"), ("latex", "a & 0.2727")])
def test_formats_for_a_paper(command, format, row):
    assert row in command(f"run coins.toml --format {format}")[1]


def test_a_warning_is_not_lost_with_csv(command):
    _, out, err = command("run heavy.toml --format csv --budget 20000")
    assert "Warning" in err
    assert "Warning" not in out


def test_seed_and_budget_override_the_study(command):
    first, again, other = (
        json.loads(command(f"run four.toml --format json --budget 9000 --seed {seed}")[1])
        for seed in (1, 1, 2)
    )
    assert first == again
    assert first["shapley"] != other["shapley"]
    assert first["evaluations"] <= 9000


def test_a_report_holds_the_study_as_text(command):
    assert command("run coins.toml --report out.html")[0] == 0
    report = Path("out.html").read_text(encoding="utf-8")
    assert "<h1>&lt;b&gt;Two&lt;/b&gt; dice</h1>" in report
    assert "discrete (values 1 2 3)" in report


def test_table_gives_the_three_point_formula(command):
    members = json.loads(command("table turtles.csv --output kg --weights p --method exact --format json")[1])
    variance = 0.3 * 16 + 0.2 - 1.4**2
    share = (1 + 0.5 / variance * (0.3 * 0.7 * 16 - 0.2 * 0.8) / (0.7 * 0.8)) / 2
    assert members["shapley"] == pytest.approx([share, 1 - share])


def test_table_takes_a_sheet_and_a_decimal_mark(command):
    grid = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 2, 3]})
    with pd.ExcelWriter("book.xlsx") as book:
        grid.assign(y=grid.b).to_excel(book, sheet_name="First", index=False)
        grid.to_excel(book, sheet_name="Second", index=False)
    Path("marks.csv").write_text('a,b,y\n0,0,0\n0,1,"0,500"\n1,0,1\n1,1,"1,500"\n', encoding="utf-8")
    for source in ("book.xlsx --sheet Second", "marks.csv --decimal ,"):
        members = json.loads(command(f"table {source} --output y --method exact --format json")[1])
        assert members["shapley"] == pytest.approx([0.8, 0.2])


def test_table_takes_inputs_groups_and_a_report(command):
    line = (
        "table turtles.csv --output kg --method exact --format json --inputs male eggs --group both male eggs"
    )
    members = json.loads(command(f"{line} --report out.html")[1])
    assert (members["names"], members["shapley"]) == (["both"], pytest.approx([1]))
    assert "<h1>kg in turtles.csv</h1>" in Path("out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run missing.toml", "Cannot read missing.toml"),
        ("run .", "Cannot read ."),
        ("run turtles.csv", "not valid TOML"),
        ("run impossible.toml", "Spearman correlations are impossible together"),
        ("run constant.toml", "does not vary"),
        ("run undefined.toml", "not finite"),
        ("run four.toml --budget 3", "too small"),
        ("run four.toml --seed -1", "The seed"),
        ("run coins.toml --format yaml", "invalid choice"),
        ("run coins.toml --report coins.toml", "ends in .html"),
        ("run coins.toml --report nowhere/out.html", "no folder nowhere"),
        ("table turtles.csv", "--output"),
        ("table turtles.csv --output mass", "mass"),
        ("table missing.csv --output kg", "missing.csv"),
        ("table turtles.csv --output kg --group g male --group g eggs", "same name"),
        ("coins.toml", "invalid choice"),
    ],
)
def test_a_refusal_is_one_line_with_status_2(command, line, message):
    status, out, err = command(line)
    assert (status, out) == (2, "")
    assert len(err.splitlines()) == 1
    assert message in err


def test_progress_shows_on_a_terminal_and_is_wiped(command, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, out, err = command("run coins.toml")
    assert err.endswith("\rWorking 100%\r            \r")
    assert "Working" not in out


@pytest.mark.parametrize(
    ("line", "flags", "workshop"),
    [
        ("", [], False),
        ("--server.port 8600", ["--server.port", "8600"], False),
        ("--server.port=8600 --workshop", ["--server.port=8600"], True),
    ],
)
def test_with_no_command_it_opens_the_app(command, monkeypatch, line, flags, workshop):
    calls = []
    monkeypatch.setattr(cli, "launch", lambda flags, *, workshop: calls.append((flags, workshop)) or 7)
    assert command(line)[0] == 7
    assert calls == [(flags, workshop)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--version", __version__),
        ("--help", "--workshop"),
        ("run -h", "STUDY.toml"),
        ("table -h", "--weights"),
    ],
)
def test_help_and_version(command, capsys, line, expected):
    with pytest.raises(SystemExit) as ending:
        command(line)
    assert ending.value.code == 0
    assert expected in capsys.readouterr().out


def test_a_study_runs_without_streamlit_and_prints_utf_8_to_any_pipe(tmp_path, monkeypatch):
    (tmp_path / "study.toml").write_text(COINS.replace("a + b", "a + λ").replace("\nb =", '\n"λ" ='), "utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    script = (
        "import sys; sys.modules['streamlit'] = None; from shapley_core.cli import main; sys.exit(main())"
    )
    line = [sys.executable, "-c", script, "run", tmp_path / "study.toml"]
    finished = subprocess.run(line, capture_output=True, cwd=Path(__file__).parents[1], check=True)
    assert "λ" in finished.stdout.decode()
