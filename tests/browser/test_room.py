"""A workshop's room answers, and the presenter sees the count."""

import os
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from shapley_core.hosting.launch import WORKSHOP_VARIABLE
from shapley_core.views.assets import FOLDER
from tests.driving import (
    PHONE,
    serving,
    turn_to,
    visit,
)

MARKUP = "<b>Which</b> **wins**? $x$ :red[y]"
ROOMS = ["http://192.168.1.20:8501/", "http://[fd00::7]:8501/"]


@pytest.fixture(scope="module")
def room(browser):
    """A workshop that believes that it is on a network."""
    command = [sys.executable, "-m", "streamlit", "run", "app.py"]
    hosts = ["--server.allowedHosts=127.0.0.1", "--server.allowedHosts=*.test"]
    with serving(*hosts, command=command, env=os.environ | {WORKSHOP_VARIABLE: " ".join(ROOMS)}) as server:
        yield server.url


def shared_link(presenter, room):
    link = presenter.locator("code").inner_text()
    assert link.startswith(ROOMS[0])
    return link.replace(ROOMS[0], room)


def test_a_room_answers_a_prediction_and_two_typed_questions(new_page, room):
    presenter, student = new_page(), new_page(viewport=PHONE)
    visit(presenter, f"{room}turtles?present=1&p1=0.4")
    count = presenter.locator(".se-poll")
    expect(count).to_contain_text("0 answered")

    # The lecturer's own guess is neither counted nor shared.
    presenter.get_by_role("button", name="Neither").click()
    presenter.get_by_role("button", name="Share").click()
    link = shared_link(presenter, room)
    assert link == f"{room}turtles?p1=0.4"
    presenter.get_by_role("combobox", name="try another address").select_option(label=ROOMS[1])
    expect(presenter.locator("code")).to_have_text(f"{ROOMS[1]}turtles?p1=0.4")
    presenter.get_by_role("combobox", name="try another address").select_option(label=ROOMS[0])

    # Another host name has storage of its own, as another phone would. Its first request fails.
    visit(student, link.replace("127.0.0.1", "room.test"))
    student.route("**/poll?*", lambda route: route.abort(), times=1)
    with student.expect_response("**/poll?*"):
        student.get_by_role("button", name="Eggs, x₂").click()
    expect(student.get_by_text("Right.")).to_be_visible()
    visit(student, link)
    for choice in ("Sex, x₁", "Eggs, x₂"):
        turn_to(student, link)
        student.get_by_role("button", name=choice).click()
        expect(student.locator(".se-verdict")).to_be_visible()
    expect(student.locator(".se-poll")).to_have_count(0)
    presenter.bring_to_front()
    expect(count).to_contain_text("2 answered", timeout=30_000)
    assert count.locator("b").all_inner_texts() == ["1", "1", "0"]

    turn_to(presenter, f"{room}?present=1")
    for question in (MARKUP, "And now?"):
        presenter.get_by_role("button", name="Share").click()
        presenter.locator("summary", has_text="Ask the room").evaluate(
            "(one) => (one.parentNode.open = true)"
        )
        for label, typed in (("Question", question), ("Choices, one to a line", "x1\n<i>x3</i>")):
            presenter.get_by_role("textbox", name=label).fill(typed)
            presenter.get_by_role("textbox", name=label).blur()
        turn_to(student, shared_link(presenter, room))
        expect(student.get_by_text(question)).to_be_visible()
        expect(student.locator('[data-chart="shares"]')).to_be_hidden()
        expect(student.locator(".se-sentence").first).to_be_hidden()
        student.get_by_role("button", name="<i>x3</i>").click()
        expect(student.locator('[data-chart="shares"]')).to_be_visible(timeout=30_000)
        presenter.bring_to_front()
        expect(count).to_contain_text("<i>x3</i>: 1", timeout=30_000)
        expect(presenter.locator('[data-chart="shares"]')).to_be_hidden()
        presenter.keyboard.press("Escape")
        presenter.keyboard.press("PageDown")
        expect(presenter.locator('[data-chart="shares"]')).to_be_visible(timeout=30_000)


def test_its_routes_answer_only_to_allowed_hosts_and_tabs_and_keep_to_the_limit(room):
    def status(route, host="room.test", body=b"", **headers):
        request = Request(f"{room}{FOLDER}/{route}", body, {"Host": host, **headers})
        try:
            return urlopen(request).status
        except HTTPError as refusal:
            return refusal.code

    tab = {"X-Tab": "one"}
    assert [status("view", **tab), status("upload", **tab), status("poll")] == [200] * 3
    assert [status(route, "evil.example", **tab) for route in ("view", "file", "upload", "poll")] == [400] * 4
    assert status("view") == status("upload") == 400
    assert status("upload", body=bytes(5 * 2**20 + 1), **tab) == 413
