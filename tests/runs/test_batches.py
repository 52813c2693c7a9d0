"""Several designs, keys, flags and long files, through the commands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from shapley_core import cli

STUDY = """format = 3
[inputs]
a = {{ law = "uniform", low = 0, high = 1 }}
b = {{ law = "uniform", low = 0, high = {} }}
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("s.toml").write_text(STUDY.format(1))
    Path("wide.toml").write_text(STUDY.format(2))
    return lambda line: (cli.main(line.split()), *capsys.readouterr())


@pytest.fixture
def answer(command):
    def answer(line):
        status, out, err = command(f"results {line} --format json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return answer


def made(command, study, runs, to):
    """The design's table, with y = a + 2b."""
    assert command(f"design {study} --runs {runs} --to {to}") == (0, "", "")
    return pd.read_csv(to, index_col="run").eval("y = a + 2 * b")


@pytest.fixture
def runs(command):
    return made(command, "s.toml", 40, "d.csv")


@pytest.mark.parametrize(("size", "first"), [(60, 40), (60, 0), (40, 0)])
def test_each_result_stays_with_its_own_design(command, answer, runs, size, first):
    runs.y.to_csv("r.csv")
    made(command, "wide.toml", size, "d2.csv").y[first:].to_csv("r2.csv")
    found = answer("wide.toml r.csv r2.csv --design d.csv --design d2.csv")
    assert found["shapley"] == pytest.approx([1 / 17, 16 / 17], abs=1e-3)
    assert found["evaluations"] == 40 + size - first
    assert "failed" not in " ".join(found["notes"])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ("joined.csv --design d.csv --design d2.csv", "no file of results is from d.csv alone"),
        ("early.csv r2.csv --design d.csv --design d2.csv", "follows the points of d2.csv far better"),
        ("early.csv r.csv --design d.csv --design d3.csv", "follows the points of d3.csv far better"),
        ("shifted.csv --design d.csv", "seems to number its runs from 1"),
        ("r.csv --design d.csv --design d2.csv", "r.csv could be from either"),
    ],
)
def test_results_whose_design_is_in_doubt_are_refused(command, runs, files, cause):
    early, later = made(command, "wide.toml", 40, "d3.csv").y, made(command, "wide.toml", 60, "d2.csv").y[40:]
    written = {"r": runs.y, "early": early, "r2": later, "joined": pd.concat([runs.y, later])}
    for name, results in (written | {"shifted": runs.y.rename(lambda run: run + 1)[:-1]}).items():
        results.to_csv(f"{name}.csv")
    assert cause in command(f"results wide.toml {files}")[2]


def test_a_design_replaces_only_one_that_it_extends(command, runs):
    made(command, "s.toml", 50, "d.csv")
    before = Path("d.csv").read_text()
    assert "holds other runs" in command("design wide.toml --runs 60 --to d.csv")[2]
    assert Path("d.csv").read_text() == before


@pytest.mark.parametrize("key", ["run_id", "id", "Sample ID", None])
def test_keys(answer, runs, key):
    runs[["a", "b"]].rename_axis(None).to_csv("in.csv")
    runs.y.sample(frac=0.9, random_state=0).rename_axis(key).to_csv("out.csv")
    assert answer("s.toml out.csv --design in.csv")["shapley"] == pytest.approx([0.2, 0.8], abs=1e-3)


def test_an_index_that_was_counted_afresh_is_no_key(command, runs):
    runs.y.drop(3).reset_index(drop=True).to_csv("r.csv")
    assert "a lost run would shift all that follow" in command("results s.toml r.csv --design d.csv")[2]


def test_the_library_joins_by_such_a_key_too(runs):
    inputs = sc.Inputs.from_salib({"names": ["a", "b"], "bounds": [[0, 1], [0, 1]]})
    results = runs.y[::-1].rename_axis("run_id").reset_index()
    assert sc.analyze_runs(runs[["a", "b"]], results, inputs)["y"].shapley == pytest.approx(
        [0.2, 0.8], abs=1e-3
    )


def test_an_empty_input_costs_one_run(answer, runs):
    runs.assign(a=runs.a.drop(7)).to_csv("r.csv")
    found = answer("s.toml r.csv")
    assert (found["evaluations"], found["shapley"]) == (39, pytest.approx([0.2, 0.8], abs=1e-3))


@pytest.mark.parametrize(
    ("name", "well", "badly", "flags"),
    [
        ("exit_code", 0, 137, ""),
        ("error_code", None, 1, ""),
        ("exit_code", "0", "TIMEOUT", ""),
        ("converged", True, False, ""),
        ("status", "COMPLETED", "OUT_OF_MEMORY", ""),
        ("status", "TERMINATED", "ERROR", ""),
        ("exitflag", 1, -2, ""),
        ("failed", "F", "T", ""),
        ("error", None, "mesh tangled", ""),
        ("bad_mesh", 0, 1, "--failed bad_mesh"),
    ],
)
def test_flagged_runs_are_left_out_and_timings_are_no_output(answer, runs, name, well, badly, flags):
    fails = runs.index % 10 == 3
    logged = {name: [badly if one else well for one in fails], "seconds": 50 + runs.a}
    runs.assign(y=runs.y.mask(fails, 0), **logged).to_csv("r.csv")
    found = answer(f"s.toml r.csv {flags}")
    assert (found["evaluations"], found["shapley"]) == (36, pytest.approx([0.2, 0.8], abs=1e-3))
    assert found["variance"] == pytest.approx(5 / 12, rel=1e-2)


def test_failure_can_itself_be_the_output(answer, runs):
    runs.assign(failed=(runs.b > 0.5).astype(int)).to_csv("r.csv")
    assert answer("s.toml r.csv --output failed")["evaluations"] == 40
    assert answer("s.toml r.csv --output y --failed none")["evaluations"] == 40


@pytest.mark.parametrize("axis", ["time", "altitude"])
@pytest.mark.parametrize("kept", [["run"], ["a", "b"], ["run", "a", "b"]])
def test_a_row_for_each_run_and_time(answer, runs, kept, axis):
    long = runs.reset_index().merge(pd.DataFrame({"time": [0.5, 1, 3]}), how="cross")
    long.eval("level = a + time * b")[[*kept, "time", "level"]].rename(columns={"time": axis}).sample(
        frac=1, random_state=0
    ).to_csv("r.csv")
    found = answer("s.toml r.csv" if "a" in kept else "s.toml r.csv --design d.csv")["outputs"]
    assert {one["output"]: one["shapley"][1] for one in found} == pytest.approx(
        {t: t**2 / (1 + t**2) for t in (0.5, 1, 3)}, abs=1e-3
    )


@pytest.mark.parametrize("counter", ["rep", "i"])
def test_replicates_are_no_times(answer, runs, counter):
    long = runs.merge(pd.DataFrame({counter: range(4)}), how="cross")
    noise, timings = np.random.default_rng(0).normal(size=(2, 160))
    long.assign(y=long.y + noise * (5 / 12) ** 0.5, time=9 + timings).to_csv("r.csv", index=False)
    assert answer("s.toml r.csv --output y")["unexplained"] == pytest.approx(0.5, abs=0.1)


def test_to_writes_utf8_in_the_format_of_its_ending_and_spares_what_is_read(command, runs):
    runs.rename(columns={"y": "ρ"}).assign(σ=runs.a).to_csv("r.csv")
    assert command("results s.toml r.csv --to shares.csv")[:2] == (0, "")
    assert list(pd.read_csv("shares.csv", encoding="utf-8")["output"]) == ["ρ", "ρ", "σ", "σ"]
    assert "would be lost" in command("results s.toml r.csv --to ./r.csv")[2]
