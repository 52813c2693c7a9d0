"""My lesson, in memory. The browser's part, which stores the draft, is in tests/browser/test_lessons.py."""

import tomllib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapley_core.hosting.host import Host
from shapley_core.hosting.library import EXAMPLES
from shapley_core.hosting.uploads import Upload
from shapley_core.lessons.files import read_lesson
from shapley_core.studies.fields import as_address
from shapley_core.studies.files import read_study
from shapley_core.views.controls import split_address
from tests.driving import TAB, change, downloaded, messages, nodes, open_app, press
from tests.lessons.files import LAYER, SUM


def added(view, editor=None):
    (link, *_) = (node for node in nodes(view, "link") if node["label"] == "Add to my lesson")
    kept = editor.values if editor else {}
    return open_app("my-lesson", view.host, **kept | split_address(link["to"])[1])


def own_model(text):
    return open_app("own-model", **as_address(read_study(text.encode())))


def opened(content, editor=None):
    host = editor.host if editor else Host()
    id_ = host.uploads.add(Upload("mine.toml", content, "open", TAB))
    return open_app("my-lesson", host, **editor.values if editor else {}, open=id_)


def saved(editor):
    return tomllib.loads(downloaded(editor, "Save the file"))


def test_views_of_one_model_become_its_steps_and_any_other_view_an_address():
    model = own_model(LAYER)
    editor = added(model)
    dragged = change(change(change(model, "set-deductible", "300"), "rho", "0.7"), "view", "why")
    editor = added(change(dragged, "step", "orders"), editor)
    editor = added(open_app("turtles", p1=0.4, q1="male"), editor)
    editor = added(own_model(SUM), editor)
    file = saved(editor)
    assert file["title"] == "Excess of loss" and file["inputs"]["deductible"]["value"] == 450
    first, second, third, fourth = file["step"]
    assert first == {} and third == {"address": "/turtles?p1=0.4"}
    assert second == {"view": "why", "set": {"deductible": 300, "rho": 0.7}, "options": {"step": "orders"}}
    assert fourth["address"].startswith("/own-model?")


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_file_goes_through_the_editor_whole(name):
    before = read_lesson(EXAMPLES[name].read_bytes())
    after = read_lesson(downloaded(opened(before.source.encode()), "Save the file").encode())
    assert replace(after, source="") == replace(before, source="")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.text(st.sampled_from("a\"'\\\n\r\t{}$[]#=é\x01. "), min_size=1, max_size=30))
def test_whatever_is_typed_is_saved(typed):
    editor = open_app("my-lesson", steps=1, **{"s1-address": "/reference", "s1-text": typed, "title": typed})
    assert saved(editor)["step"][0]["text"] == saved(editor)["title"] == typed


def test_steps_are_reordered_and_removed_and_a_removal_or_an_opening_can_be_undone():
    editor = opened((SUM + "".join(f'[[step]]\ntitle = "{title}"\n' for title in "ABC")).encode())

    def titles(view):
        return "".join(step["title"] for step in saved(view)["step"])

    moved = press(press(editor, "3. C"), "Move up")
    assert titles(moved) == "ACB" and titles(removed := press(moved, "Remove")) == "AB"
    assert titles(press(removed, "Undo")) == "ACB"
    assert titles(press(opened(SUM.encode(), opened(LAYER.encode(), moved)), "Undo")) == "ACB"
    assert titles(press(press(moved, "Start afresh"), "Undo")) == "ACB"


def test_a_mistake_is_named_and_loses_nothing():
    editor = opened((SUM + '[[step]]\n[[step]]\ntitle = "B"\ntext = "{shapley.c}"').encode())
    assert messages(editor, "error")[0].startswith("Step 2, 'B': {shapley.c}")
    assert saved(editor)["step"][1]["text"] == "{shapley.c}"
    refused = opened(b"not a lesson", editor)
    assert "mine.toml was not opened" in messages(refused, "error")[0] and saved(refused) == saved(editor)
    broken = change(editor, "model", "formula = ")
    assert "TOML" in messages(broken, "error")[0] and broken.values["s2-text"] == "{shapley.c}"


def test_own_model_says_that_it_would_not_save_a_lesson_s_steps():
    id_ = (host := Host()).uploads.add(Upload("mine.toml", f"{SUM}[[step]]".encode(), "open", TAB))
    assert "keeps only its model" in messages(open_app("own-model", host, open=id_), "warning")[0]
