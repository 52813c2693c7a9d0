import re
from base64 import b64decode

import pandas as pd
import pytest

from shapley_core import cli
from shapley_core.studies.files import read_study
from tests.lessons.files import SUM, share_of_a

SHARE = '{ text = "With k = {k}, what does a get?", answer = "shapley.a" }'
LEADER = '{ text = "Who <b>leads</b>?", answer = "leader" }'
STEP = '[[step]]\nask = { text = "Who?", choices = ["a", "b"], answer = "a", why = "A secret" }\n'


def write(folder, students, vary="k = [0.5, 3], rho = [0, 0.9]", ask=f"{SHARE}, {LEADER}", *flags, model=SUM):
    folder.parent.mkdir(exist_ok=True)
    file = folder.parent / "lesson.toml"
    file.write_text(f"{model}{STEP}[homework]\nvary = {{ {vary} }}\nask = [{ask}]")
    return cli.main(["homework", str(file), "--students", str(students), "--to", str(folder), *flags])


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir()}


def test_each_student_has_numbers_of_their_own_and_the_key_has_their_answers(tmp_path):
    folder = tmp_path / "sheets"
    assert write(folder, 30, ask=f'{SHARE}, {LEADER}, {{ text = "?", answer = "sd" }}') == 0
    key = pd.read_csv(folder / "key.csv")
    assert list(key) == [
        "student",
        "k",
        "rho",
        "shapley.a",
        "shapley.a tolerance",
        "leader",
        "sd",
        "sd tolerance",
    ]
    assert list(key["student"]) == [*range(1, 31)] and not key.duplicated(["k", "rho"]).any()
    assert key["k"].between(0.5, 3).all() and key["rho"].between(0, 0.9).all()
    truth = share_of_a(key["k"], key["rho"])
    assert list(key["shapley.a"]) == pytest.approx(list(truth), abs=1e-4)
    assert ((truth.round(2) - key["shapley.a"]).abs() <= key["shapley.a tolerance"]).all()
    assert list(key["sd"]) == pytest.approx(
        list((key["k"] ** 2 + 1 + 2 * key["k"] * key["rho"]) ** 0.5), rel=1e-4
    )
    assert list(key["leader"]) == ["a" if share > 0.5 else "b" for share in truth]
    assert ((truth - 0.5).abs() >= 0.01).all()


def test_a_sheet_has_its_student_s_study_and_no_answer(tmp_path):
    write(folder := tmp_path / "sheets", 3)
    for row in pd.read_csv(folder / "key.csv").to_dict("records"):
        sheet = contents(folder)[f"student-00{row['student']}.html"]
        study = b64decode(re.search('base64,([^"]*)', sheet)[1])
        assert read_study(study).run().shapley[0] == pytest.approx(row["shapley.a"], abs=1e-4)
        assert f"With k = {row['k']:g}, what" in sheet and "Who &lt;b&gt;leads" in sheet
        for secret in ("A secret", "shapley.a", f"{row['shapley.a']:.3f}"):
            assert secret not in sheet + study.decode()


def test_a_seed_gives_the_same_sheets_and_one_more_student_changes_no_other(tmp_path):
    write(tmp_path / "five", 5)
    write(tmp_path / "six", 6)
    five, six = contents(tmp_path / "five"), contents(tmp_path / "six")
    assert all(six[name].startswith(text) for name, text in five.items())
    assert write(tmp_path / "five", 6) == 0 and contents(tmp_path / "five") == six


def test_sheets_that_may_have_been_handed_out_are_not_replaced(tmp_path, capsys):
    write(folder := tmp_path / "sheets", 4)
    before = contents(folder)
    assert (
        write(folder, 4, "k = [0.5, 3], rho = [0, 0.9]", f"{SHARE}, {LEADER}", "--seed", "1") == cli.REFUSED
    )
    assert write(folder, 3) == cli.REFUSED
    assert contents(folder) == before and "Choose another folder" in capsys.readouterr().err


def test_a_variant_with_no_answer_is_drawn_again(tmp_path):
    folder = tmp_path / "sheets"
    assert write(folder, 20, "a.sd = [-1, 1]", SHARE) == 0
    key = pd.read_csv(folder / "key.csv")
    assert (key["a.sd"] >= 0).all()
    assert list(key["shapley.a"]) == pytest.approx(list(share_of_a(2, 0.5, key["a.sd"])), abs=1e-4)


@pytest.mark.parametrize(
    ("vary", "ask", "words"),
    [
        ("k = [0.999, 1.001]", LEADER, "too close to call"),
        ("kk = [1, 2]", SHARE, "Did you mean 'k'?"),
        ("k = [1, 2, 3]", SHARE, "its two ends"),
        ("k = [2, 1]", SHARE, "low end"),
        (
            "k = [1, 2]",
            '{ text = "?", answer = "shapley.c" }',
            "question 1: the answer cannot be 'shapley.c'",
        ),
        ("k = [1, 2]", '{ text = "Is it {shapley.a}?", answer = "leader" }', "an answer on the sheet"),
        ("", SHARE, "numbers to vary"),
    ],
)
def test_homework_that_cannot_be_set_is_refused_and_nothing_is_written(tmp_path, capsys, vary, ask, words):
    assert write(tmp_path / "sheets", 2, vary, ask) == cli.REFUSED
    assert words in capsys.readouterr().err and not (tmp_path / "sheets").exists()


def test_a_spreadsheet_runs_no_name_in_the_key(tmp_path):
    write(tmp_path / "sheets", 1, "k = [2, 3]", LEADER, model=SUM + '[groups]\n"=1+1" = ["a"]\n')
    assert pd.read_csv(tmp_path / "sheets" / "key.csv")["leader"][0] == "'=1+1"
