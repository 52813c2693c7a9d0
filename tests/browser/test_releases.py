"""A student's sliders move the page with no run of Streamlit, and everything else stays in step."""

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.driving import choose, serving, settle, shapley_bars, visit
from tests.hurry import hurry


@pytest.fixture(scope="module")
def room(server_log):
    with server_log.open("a") as log, serving("--workshop", stderr=log) as server:
        yield server.url


@pytest.fixture
def student(page, room):
    """At Y = 2 x₁ of two inputs. ``requests`` has what the page has sent to Streamlit since."""
    page.requests = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda sent: page.requests.append(sent)))
    visit(page, f"{room}?d=2&b2=0")
    page.requests.clear()
    return page


def type_in(page, label, value):
    page.get_by_label(f"{label}, typed").fill(str(value))
    page.keyboard.press("Enter")


def set_rho(page, rho):
    type_in(page, "Correlation ρ", rho)
    settle(page)


def assert_shows(page, rho):
    assert_allclose(shapley_bars(page), [1 - rho**2 / 2, rho**2 / 2], atol=1e-6)
    sentence = page.locator(".se-sentence:visible").first
    assert f"{rho**2 / 2:.2f}" in sentence.inner_text() and "Exact" in sentence.inner_text()
    assert page.get_by_label("Correlation ρ, typed").input_value() == str(rho)


def test_releases_need_no_run_and_back_goes_through_them(student):
    for rho in (0.6, -0.4):
        set_rho(student, rho)
        assert_shows(student, rho)
        assert student.url.endswith(f"rho={rho}")
    type_in(student, "β₁", 3)
    settle(student)
    assert student.locator(".katex-display:visible").first.inner_text().count("3")
    assert not student.requests
    for rho in (-0.4, 0.6, 0.8):
        student.go_back()
        settle(student)
        assert_shows(student, rho)
    assert not student.locator(".se-stand-in").count()


def test_a_menu_a_pin_a_link_and_a_new_theme_all_know_of_the_release(student):
    set_rho(student, 0.6)
    student.emulate_media(color_scheme="dark")
    settle(student)
    assert_shows(student, 0.6)
    choose(student, "Inputs", "3")
    assert "rho=0.6" in student.url and not student.locator(".se-stand-in").count()
    set_rho(student, 0.3)
    student.get_by_text("About, and accuracy").click()
    settle(student)
    assert "=0.3" in student.get_by_role("link", name="Edit it as your own model").get_attribute("href")
    student.get_by_text("About, and accuracy").click()
    settle(student)
    type_in(student, "Correlation ρ", 0.2)
    student.get_by_role("button", name="Pin this result").click()
    expect(student.get_by_text("Pinned:")).to_contain_text("ρ = 0.2 ")


def test_a_release_that_gets_no_answer_is_given_a_run(student):
    type_in(student, "β₁", 0)
    expect(student.locator(".se-error").first).to_contain_text("does not vary")
    settle(student)
    student.route("**/release?*", lambda route: route.abort())
    type_in(student, "β₁", 1)
    settle(student)
    set_rho(student, 0.6)
    assert_shows(student, 0.6)


def test_a_release_that_is_late_is_overtaken_and_not_lost(student):
    held = []
    student.route("**/release?*", lambda route: held.append(route))
    type_in(student, "Correlation ρ", 0.6)
    choose(student, "Marginals", "Uniform")
    assert held and "rho=0.6" in student.url and "marginal=uniform" in student.url


def test_more_digits_than_the_address_holds_come_to_rest(student):
    set_rho(student, "0.60000000000004")
    assert_shows(student, 0.6)


def test_a_student_in_a_hurry(new_page, room):
    done, _ = hurry(new_page(), new_page(), room, actions=40, seed=0, as_student=True)
    assert done["drag"]
