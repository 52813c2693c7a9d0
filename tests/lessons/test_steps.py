"""A lesson file, as its steps show it."""

import html
import re

import pytest

from shapley_core import cli, load_study
from shapley_core.hosting.host import Host
from shapley_core.hosting.library import EXAMPLES, Library
from shapley_core.hosting.polls import Polls
from shapley_core.hosting.uploads import Upload
from tests.driving import (
    TAB,
    change,
    charts,
    downloaded,
    lengths,
    messages,
    nodes,
    open_address,
    open_app,
    press,
)
from tests.lessons.files import SUM, share_of_a

ASKED = 'ask = { text = "Who gains?", choices = ["a", "b"], answer = "B", why = "It has {shapley.b}." }'


def opened(text, host=None):
    host = host or Host()
    id_ = host.uploads.add(
        Upload("mine.toml", text if isinstance(text, bytes) else text.encode(), "open", TAB)
    )
    return open_app("lesson", host, open=id_)


def first_step(text, host=None):
    contents = opened(text, host)
    assert not messages(contents, "error")
    return press(contents, next(one["label"] for one in nodes(contents, "link") if "slide=1" in one["to"]))


def markup(view):
    return next(node["html"] for node in nodes(view, "markdown") if node.get("name") == "said")


def said(view):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup(view))).split())


def sliders(view):
    return [node["name"] for node in nodes(view, "slider")]


def test_a_step_has_its_title_values_sliders_and_live_numbers():
    step = first_step(
        SUM + '[[step]]\ntitle = "One"\nset = { k = 1.5, rho = 0.2 }\nsliders = ["k"]\n'
        'text = "At {k} and {rho}, {leader} takes {shapley.a} of {variance}."'
    )
    assert messages(step, "title") == ["One"] and sliders(step) == ["set-k"]
    assert said(step) == f"At 1.5 and 0.2, a takes {share_of_a(1.5, 0.2):.2f} of 3.85. Exact"
    moved = change(step, "set-k", "0.25")
    assert said(moved).startswith(f"At 0.25 and 0.2, b takes {share_of_a(0.25, 0.2):.2f}")
    assert lengths(charts(moved)["shares"]["data"][0])[0] == pytest.approx(share_of_a(0.25, 0.2), abs=1e-5)


def test_a_number_of_a_law_can_be_set_and_dragged_and_its_curve_is_the_one_drawn():
    step = first_step(
        SUM + '[[step]]\nview = "beta"\nset = { a.sd = 3 }\nsliders = ["a.sd"]\ntext = "{shapley.a}"'
    )
    assert said(step).startswith(f"{share_of_a(2, 0.5, sd=3):.2f}")
    assert said(change(step, "set-a.sd", "0.1")).startswith(f"{share_of_a(2, 0.5, sd=0.1):.2f}")
    assert nodes(step, "chart")[-1]["across"] == "set-a.sd"


def test_where_there_are_no_shares_the_words_say_so():
    step = first_step(SUM + '[[step]]\nset = { k = 1, rho = -1 }\ntext = "It is {shapley.a}."')
    assert said(step) == "It is undefined." and messages(step, "error")


def test_a_question_has_its_answer_and_a_count_of_its_own_in_each_step():
    step = first_step(SUM + f"[[step]]\n{ASKED}\n[[step]]\ntitle = 'Next'\n{ASKED}", Host(polls=Polls()))
    (first,), (second,) = nodes(step, "question"), nodes(press(step, "Next →"), "question")
    assert dict(first["options"])[first["right"]] == "b"
    assert f"{1 - share_of_a(2, 0.5):.2f}" in first["reason"]
    assert first["poll"] != second["poll"]


def test_any_address_is_a_step_and_the_clicker_keeps_to_the_lesson():
    text = (
        'format = 3\n[[step]]\naddress = "http://localhost:8501/?d=2&b2=0&rho=0.6&present=1"\n'
        'text = "{shapley.x₂} at {rho}"\n[[step]]\naddress = "/anova"\n[[step]]\naddress = "/turtles"'
    )
    step = first_step(text)
    assert said(step) == "0.18 at 0.6 Exact" and not step.tree["isPresenting"]
    second = open_address(press(step, "Present").tree["steps"]["on"]["to"] + "&present=1", step.host)
    assert second.path == "anova" and second.tree["steps"]["on"]["to"].startswith("turtles?")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("<img src=x onerror=alert(1)> & <b>", "<img src=x onerror=alert(1)> & <b>"),
        ("![a](http://x.test/a.png) [b](http://x.test) <http://x.test>", None),
        ("From $500 to $900, or $1-$2", None),
        ("From 5$ to 6$", None),
        ("The set {a, b}, {{a}} and `{k}`", "The set {a, b}, {a} and {k}"),
        ("2 * 3 * 4 and snake_case_name", None),
    ],
)
def test_words_stay_words(typed, shown):
    step = first_step(SUM + f"[[step]]\ntext = '{typed}'")
    assert said(step) == (shown or typed)
    assert set(re.findall(r"<(\w+)", markup(step))) <= {"p", "code"}


def test_in_a_formula_only_a_share_is_a_live_number():
    step = first_step(SUM + r"[[step]]" + "\n" + r"text = '$\frac{k}{2} < {shapley.a}$ $$\text{i.e.}$$'")
    assert rf"\frac{{k}}{{2}} &lt; {{{share_of_a(2, 0.5):.2f}}}" in markup(step)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('text = "{shapley.c}"', "{shapley.c} is no live number"),
        ('text = "{shaply.a}"', "Did you mean 'shapley.a'?"),
        ("text = '${shaply.a}$'", "Did you mean 'shapley.a'?"),
        ('text = "{shapley.__class__}"', "no live number"),
        ('text = "{__import__(1)}"', "no live number"),
        ('veiw = "why"', "Did you mean 'view'?"),
        ('view = "wy"', "Did you mean 'why'?"),
        ("set = { kk = 1 }", "'kk', which is no number"),
        ("set = { a = 1 }", "such as 'a.mean'"),
        ("set = { a.sd = -1 }", "sd"),
        ("set = { rho = 2 }", "ρ can be from -1 to 1"),
        ('set = { k = "3" }', "no quotes"),
        ('sliders = ["roh"]', "Did you mean 'rho'?"),
        ('view = "why"\noptions = { step = "order" }', "'step' cannot be 'order'"),
        ('options = { stp = "orders" }', "Did you mean 'step'?"),
        ('ask = { text = "?", choices = ["a", "b"], answer = "c" }', "'c' is not among the choices"),
        ('ask = { text = "?", choices = ["a"] }', "2 to 6 choices"),
        ('ask = { text = "?", choices = ["a", "a"] }', "twice"),
        ('ask = { text = "?", choices = ["{shapley.a}", "b"] }', "plain text"),
        ('ask = { text = "?", choices = [1, 2], answer = 2, why = "{total.a}" }', "no live number"),
        ('address = "/turtle"', "no page 'turtle'"),
        ('address = "/?f=flod"', "'f' cannot be 'flod'"),
        ('address = "/own-data"', "no address holds its table"),
        ('address = "/anova"\ntext = "{shapley.x1}"', "This view has no shares"),
        ('address = "/"\nview = "why"', "take out 'view'"),
        (f'text = "{"a" * 3001}"', "3,000 letters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_refused_by_step_and_name(line, words):
    (error,) = messages(opened(SUM + f'[[step]]\n[[step]]\ntitle = "Second"\n{line}'), "error")
    assert "Step 2, 'Second'" in error and words in error


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SUM + '[step]\ntitle = "A"', "double brackets"),
        (SUM + '[[steps]]\ntitle = "A"', "Did you mean 'step'?"),
        (SUM + '[[step]]\n[[step]]\ntext = "$\\sigma$"', "in step 2, is"),
        (SUM + '[[step]]\ntext = "$\\sigma$"', "single quotes"),
        (SUM + '[[step]]\ntext = "$\\frac{1}{2} \\beta$"', "single quotes"),
        (SUM + '[[step]]\ntext = "At $\\rho = 0$"', "single quotes"),
        (SUM + '[groups]\none = ["a"]\n[[step]]\nview = "groups"', "groups of its own"),
        (SUM + "[[step]]\n" * 101, "at most 100 steps"),
        ('format = 3\n[[step]]\ntitle = "A"', "no formula and inputs"),
        ("format = 3", "no steps"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_file_of_the_wrong_shape_is_refused_with_the_cause(text, words):
    assert words in messages(opened(text), "error")[0]


def test_a_file_as_windows_saves_it_is_the_same_lesson():
    text = SUM + '[[step]]\ntext = """One\n\n{shapley.a}"""'
    assert markup(first_step(text.replace("\n", "\r\n").encode("utf-8-sig"))) == markup(first_step(text))


def test_a_lesson_is_still_a_study_and_a_study_is_a_lesson_of_one_step(tmp_path):
    (file := tmp_path / "sum.toml").write_text(SUM + "[[step]]\n[homework]\n")
    assert load_study(file).inputs.names == ("a", "b")
    assert sliders(first_step(SUM)) == ["set-k", "rho"]
    assert downloaded(opened(file.read_text()), "Save the file") == file.read_text()


def test_a_link_comes_back_to_life_when_its_file_is_opened_again():
    step, restarted = first_step(SUM), Host()
    assert "no longer on the server" in messages(open_app("lesson", restarted, **step.values), "error")[0]
    opened(SUM, restarted)
    assert charts(open_app("lesson", restarted, **step.values))


def test_a_taught_file_is_offered_at_home_and_follows_its_author_s_edits(tmp_path):
    (file := tmp_path / "sum.toml").write_text(SUM + '[[step]]\ntitle = "Before"')
    contents = press(open_app("", host := Host(lessons=Library(file))), "Today's lesson: A sum →")
    step = press(contents, "1. Before")
    file.write_text(SUM + '[[step]]\ntitle = "After"')
    assert messages(open_app("lesson", host, **step.values), "title") == ["After"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_lessons_that_come_with_the_app_have_no_mistake(name):
    assert not messages(opened(EXAMPLES[name].read_bytes()), "error")


def test_the_answers_of_the_drug_lesson_are_right():
    late = open_app("lesson", lesson="drug-level", slide=1, **{"set-hours": 24})
    assert "clearance has the largest share" in messages(late, "sentence")[0]
    assert "clearance gets 0.00" in said(open_app("lesson", lesson="drug-level", slide=3, rho=0))


@pytest.mark.parametrize("command", [["teach"], ["export", "--to", "a.html"], ["export", "--site", "a"]])
def test_a_command_refuses_a_mistake_before_it_starts(command, tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sum.toml").write_text(SUM + '[[step]]\ntext = "{shapley.c}"')
    assert cli.main([command[0], "sum.toml", *command[1:]]) == cli.REFUSED
    assert "Step 1: {shapley.c}" in capfd.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["sum.toml"]
