"""A second action before the first is answered."""

import json
import re
import tomllib
from urllib.parse import urlsplit

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.references import FLOOD_SHAPLEY
from tests.driving import (
    PHONE,
    grab_slider,
    open_app,
    settle,
    shapley_bars,
    tap,
    turn_to,
)
from tests.hurry import hurry


def address(page):
    settle(page)
    return "?".join(filter(None, urlsplit(page.url)[2:4]))


def back(page):
    page.go_back()
    return address(page)


def download(page, button, is_touch=False):
    with page.expect_download() as started:
        target = page.get_by_role("button", name=re.compile(f"{button}$"))
        tap(page, target) if is_touch else target.click()
    return started.value.path().read_text("utf-8")


def test_a_hurried_clicker_moves_one_step_a_press_and_back_retraces_it(tab, url):
    turn_to(tab, f"{url}?f=flood&copula=independent")
    alone = shapley_bars(tab)
    tab.get_by_role("button", name="Present").click()
    tab.wait_for_url("**present=1")
    for pause in (0, 200, 0):
        tab.keyboard.press("PageDown")
        tab.wait_for_timeout(pause)
    hurried = [address(tab), back(tab), back(tab), back(tab)]
    assert hurried[-1] == "/?f=flood&copula=independent&present=1" and len(set(hurried)) == 4
    assert hurried[-2] == "/anova?present=1"
    assert shapley_bars(tab) == alone
    assert back(tab) == "/?f=flood&copula=independent"
    expect(tab.get_by_role("link", name="Own model", exact=True)).to_be_visible()


def test_the_menu_returns_to_a_page_as_it_was_left_and_back_retraces_it(tab, url):
    turn_to(tab, f"{url}own-model")
    turn_to(tab, f"{url}?f=flood&view=numbers")
    tab.get_by_role("link", name="Own model", exact=True).click()
    tab.get_by_role("textbox", name="Formula", exact=True).fill("a+2*b")
    tab.get_by_role("link", name="Explorer", exact=True).click()
    assert address(tab) == "/?f=flood&view=numbers"
    assert_allclose(shapley_bars(tab), FLOOD_SHAPLEY, atol=0.002)
    assert back(tab) == "/own-model?formula=a%2B2*b"
    assert_allclose(shapley_bars(tab), [0.2, 0.8])


def test_a_move_of_the_slider_ends_with_the_view_that_it_began_in(tab, url):
    def play():
        tab.get_by_role("button", name="Play").first.click()
        tab.wait_for_function("document.querySelector('.se-slider [type=range]').value > -0.99")

    turn_to(tab, f"{url}turtles")
    turn_to(tab, f"{url}linear-gaussian?present=1")
    play()
    tab.get_by_role("radio", name="An unused input").click()
    assert address(tab) == "/linear-gaussian?present=1&part=unused"
    assert_allclose(shapley_bars(tab), [0.68, 0.32])
    grab_slider(tab)(0.1)
    assert back(tab) == "/linear-gaussian?present=1"
    tab.mouse.up()
    assert address(tab) == "/linear-gaussian?present=1"
    play()
    tab.keyboard.press("PageUp")
    assert not address(tab).startswith("/linear-gaussian")
    assert back(tab) == "/linear-gaussian?present=1"


@pytest.mark.parametrize("is_touch", [False, True])
def test_a_file_holds_what_is_still_being_typed(new_page, tab, url, is_touch):
    page = new_page(viewport=PHONE, has_touch=True) if is_touch else tab
    turn_to(page, f"{url}own-model?start=blank&formula=a%2Bb&by1=matrix")
    page.get_by_role("tab", name="Dependence").click()
    page.get_by_role("textbox", name="of each pair").fill("1\n0.5 1")
    (block,) = tomllib.loads(download(page, "Save", is_touch))["dependence"]
    assert (block["inputs"], block["value"]) == (["a", "b"], 0.5)
    page.get_by_role("textbox", name="Formula", exact=True).fill("b + 3*a")
    assert "<td>b + 3*a</td>" in download(page, "HTML report", is_touch)


def test_a_report_arrives_though_the_page_is_changed_at_once(tab, url):
    turn_to(tab, f"{url}?d=2&copula=independent&view=numbers")
    with tab.expect_download() as report:
        tab.get_by_role("button", name="HTML report").click()
        for value in "345":
            tab.get_by_label("β₁, typed").fill(value)
            tab.keyboard.press("Enter")
    assert "Shapley effects: Linear" in report.value.path().read_text("utf-8")


def test_an_unfinished_study_is_saved_and_reopened_as_typed(tab, url):
    turn_to(tab, f"{url}own-model")
    formula = tab.get_by_role("textbox", name="Formula", exact=True)
    formula.fill("price * (sales")
    saved = download(tab, "Save")
    turn_to(tab, f"{url}own-model?start=blank")
    tab.get_by_role("button", name="Open").click()
    file = {"name": "draft.toml", "mimeType": "text/plain", "buffer": saved.encode()}
    tab.locator("input[type=file]").set_input_files(file)
    expect(formula).to_have_value("price * (sales", timeout=60_000)
    expect(tab.locator("[data-name=law-sales]").get_by_label("sd", exact=True)).to_have_value("250")


def test_a_pin_and_a_link_take_the_coefficient_that_is_still_being_typed(tab, url):
    turn_to(tab, f"{url}?d=2&copula=independent")
    tab.get_by_label("β₁, typed").fill("3")
    tab.get_by_role("button", name="Pin this result").click()
    settle(tab)
    assert_allclose(shapley_bars(tab, "pinned"), [0.9, 0.1])
    tab.evaluate("document.querySelector('[data-name=more]').open = true")
    settle(tab)
    tab.get_by_label("β₂, typed").fill("4")
    tab.get_by_role("link", name="Edit it as your own model").click()
    assert address(tab).startswith("/own-model?")
    assert_allclose(shapley_bars(tab), [0.36, 0.64])


# The server's answer comes in two pieces, of which the first is given here.
WITH_A_FIRST_VIEW = """(first) => {
  const ask = fetch;
  window.fetch = async (url, options) => {
    const response = await ask(url, options);
    if (!`${url}`.includes('/view?')) return response;
    const pieces = [`data: ${JSON.stringify(first)}\\n\\n`, await response.text()];
    const pull = (stream) => {
      if (pieces.length) return stream.enqueue(new TextEncoder().encode(pieces.shift()));
      setTimeout(() => (window.isAnswered = true));
    };
    return new Response(new ReadableStream({pull}));
  };
}"""


def test_of_two_views_that_come_before_plotly_has_loaded_the_last_is_drawn(page, url):
    first = open_app("turtles").tree | {"progress": {"label": "Sampling", "done": 0.5}}
    page.add_init_script(f"({WITH_A_FIRST_VIEW})({json.dumps(first)})")
    held_back = []
    page.route("**/plotly.js", lambda route: held_back.append(route))
    page.goto(f"{url}own-model?formula=a%2B2*b")
    page.wait_for_function("window.isAnswered")
    held_back[0].continue_()
    settle(page)
    assert_allclose(shapley_bars(page), [0.2, 0.8])


def test_actions_at_random_leave_the_view_that_the_address_gives(new_page, url):
    done, _ = hurry(new_page(), new_page(), url, actions=40, seed=0)
    assert done.total() == 40
