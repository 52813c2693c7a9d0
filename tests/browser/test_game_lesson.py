from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.driving import (
    PHONE,
    grab_slider,
    traces,
    turn_to,
    visit,
)


def cell(page, coalition):
    return page.get_by_role("textbox", name=coalition, exact=True)


def enter(page, coalition, written):
    cell(page, coalition).fill(written)
    cell(page, coalition).press("Enter")


def expect_split(page, split):
    expect(page.locator(".se-sentence")).to_contain_text(f"{split[0]} to A, {split[1]} to B", timeout=60_000)
    assert [bars["x"][0] for bars in traces(page, "orders")[1::2]] == pytest.approx(split)


def test_a_game_edited_on_a_phone_survives_a_bad_cell_and_a_reload(new_page, url):
    page = new_page(viewport=PHONE)
    visit(page, f"{url}shapley-value")
    enter(page, "BC", "14")
    expect_split(page, [3.5, 5.5, 6])
    enter(page, "A", "")
    expect(page.locator(".se-warning")).to_contain_text("A needs a number", timeout=60_000)
    page.wait_for_url(lambda address: "A=" in address)
    assert dict(parse_qsl(urlsplit(page.url).query, keep_blank_values=True)) == {"A": "", "BC": "14"}
    visit(page, page.url)
    expect(cell(page, "A")).to_have_value("")
    expect(cell(page, "BC")).to_have_value("14")
    enter(page, "A", "7")
    expect_split(page, [4.5, 5, 5.5])
    overflows = page.eval_on_selector_all(
        ".se-app, .se-latex", "(all) => all.map((one) => one.scrollWidth - one.clientWidth)"
    )
    assert max(overflows) <= 2


def test_a_second_job_follows_its_slider_before_release(tab, url):
    turn_to(tab, f"{url}shapley-value?part=additivity")
    grab_slider(tab, "bonus")(1)
    # A has 4.5 from the first game, and half of the job.
    expect(tab.get_by_text("worth 30, needs just A and B. Shapley pays A 19.5")).to_be_visible()
    assert "bonus" not in tab.url
    tab.mouse.up()
    tab.wait_for_url(lambda address: "bonus=30" in address)
