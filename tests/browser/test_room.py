"""A workshop's room answers, and the presenter sees the count."""

import pytest
from playwright.sync_api import expect

from tests.driving import PHONE, serving, settle, visit

MARKUP = "<b>Which</b> **wins**? $x$ :red[y]"


@pytest.fixture(scope="module")
def room(browser):
    with serving("--workshop") as server:
        yield server.url


def test_each_browser_s_answer_to_a_prediction_counts_once(new_page, room):
    presenter, student = new_page(), new_page(viewport=PHONE)
    visit(presenter, f"{room}turtles?present=1")
    count = presenter.locator(".se-poll")
    expect(count).to_contain_text("0 answered")
    # Another host name has storage of its own, as another phone would.
    for url, choice in ((room, 0), (room, 1), (room.replace("127.0.0.1", "room.test"), 1)):
        visit(student, f"{url}turtles")
        student.locator("[class*=st-key-prediction]").get_by_role("radio").nth(choice).click()
        settle(student)
    expect(student.locator(".se-poll")).to_be_empty()
    presenter.bring_to_front()
    expect(count).to_contain_text("2 answered", timeout=30_000)
    assert count.locator("b").all_inner_texts()[:2] == ["1", "1"]
    expect(presenter.get_by_text("The answer is")).to_have_count(0)


def test_a_typed_question_travels_in_the_link_and_hides_the_result_until_it_is_answered(new_page, room):
    presenter, student = new_page(), new_page(viewport=PHONE)
    visit(presenter, f"{room}?present=1")
    presenter.get_by_role("button", name="Share").click()
    presenter.get_by_text("Ask the room a question").click()
    for label, typed in (("Question", MARKUP), ("Choices, one to a line", "x1\n<i>x3</i>")):
        presenter.get_by_role("textbox", name=label).fill(typed)
        presenter.get_by_role("textbox", name=label).blur()
        settle(presenter)
    link = presenter.locator("[data-testid=stCode] code")
    expect(link).to_contain_text("choices=")
    visit(student, link.inner_text().strip())
    expect(student.get_by_text(MARKUP)).to_be_visible()
    expect(student.locator('[data-chart="shares"]')).to_be_hidden()
    expect(student.locator(".se-sentence").first).to_be_hidden()
    student.get_by_role("button", name="<i>x3</i>").click()
    expect(student.locator('[data-chart="shares"]')).to_be_visible(timeout=30_000)
    presenter.bring_to_front()
    expect(presenter.locator(".se-poll")).to_contain_text("<i>x3</i>: 1", timeout=30_000)
    expect(presenter.locator('[data-chart="shares"]')).to_be_hidden()
    presenter.keyboard.press("Escape")
    presenter.keyboard.press("PageDown")
    expect(presenter.locator('[data-chart="shares"]')).to_be_visible(timeout=30_000)
