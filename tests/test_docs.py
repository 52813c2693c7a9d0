import re

import pytest

from shapley_core import cli
from shapley_core.hosting.host import Host
from shapley_core.hosting.library import Library
from shapley_core.studies.files import read_study, read_study_or_draft
from tests.driving import (
    ROOT,
    charts,
    control,
    messages,
    nodes,
    open_address,
    open_app,
)

DOCS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(doc.read_text("utf-8") for doc in DOCS if doc.stem not in ("benchmarks", "development"))
LINKS = sorted(set(re.findall(r"(?:\(http://localhost:8501|[`'])(/[\w?-][^\s)`']*|/(?=\)))", MANUAL)))


@pytest.mark.parametrize("link", LINKS)
def test_every_address_in_the_manual_opens(link):
    app = open_address(link)
    assert charts(app) or app.path in ("reference", "lesson")
    assert not messages(app, "error")
    assert not any("cannot be used here" in remark for remark in messages(app, "remark"))


@pytest.mark.parametrize("key", ["f", "marginal", "copula", "among", "view", "step", "effort"])
def test_every_value_in_the_table_of_keys_is_on_offer(key):
    (row,) = re.findall(rf"^\| `{key}`.*?\| (.*)", (ROOT / "docs/explorer.md").read_text("utf-8"), re.M)
    app = open_address("?f=flood&view=cloud" if key == "among" else "?view=why")
    offered = {id_ for id_, _ in control(app, key)["options"]}
    offered |= {button["changes"].get(key) for button in nodes(app, "button")}
    assert set() < set(re.findall(r"`([a-z-]+)`", row)) <= offered


def test_every_flag_in_the_manual_is_taken_by_its_command(capsys):
    text = (ROOT / "docs/command-line.md").read_text("utf-8")
    sections = dict(re.findall(r"^## `?(\w+)(.*?)(?=^## |\Z)", text, re.M | re.S))
    for command in ("run", "table", "design", "results", "export", "teach", "homework"):
        shared = sections["Output"] if command in ("run", "table", "results") else ""
        with pytest.raises(SystemExit):
            cli.main([command, "--help"])
        taken = set(re.findall(r"--[a-z]+", capsys.readouterr().out))
        assert set() < set(re.findall(r"--[a-z]+", sections[command] + shared)) <= taken


def test_the_notebook_examples_run():
    namespace = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/notebooks.md").read_text("utf-8"), re.S):
        exec(example, namespace)
    assert namespace["table"]["shapley"].sum() == pytest.approx(5)


def test_the_study_files_in_the_manual_open():
    study, draft = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/study-files.md").read_text("utf-8"), re.S)
    assert read_study(study.encode()).run().shapley.sum() == pytest.approx(1)
    assert read_study_or_draft(draft.encode())["load.sd"] == "-1"


def test_the_lesson_in_the_manual_has_no_mistake_and_gives_homework(tmp_path):
    (text,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.S)
    (file := tmp_path / "lesson.toml").write_text(text)
    step = open_app("lesson", Host(lessons=Library(file)), lesson="taught", slide=1)
    assert not messages(step, "error") and "severity has the largest share" in messages(step, "sentence")[0]
    assert cli.main(["homework", str(file), "--students", "2", "--to", str(tmp_path)]) == 0


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_between_pages_lead_somewhere(doc):
    targets = re.findall(r"\]\((?!http)([^)#\s]+\.\w+)", doc.read_text("utf-8"))
    assert [target for target in targets if not (doc.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["README.md", "docs/library.md", "docs/methods.md", "docs/own-data.md"])
def test_the_python_examples_run(name):
    namespace = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.S):
        exec(example, namespace)
    assert namespace["result"].shapley.sum() + namespace["result"].unexplained == pytest.approx(1)
