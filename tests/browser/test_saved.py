"""Saved views and decks, opened from disk."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from pages.saved.__main__ import LECTURE
from shapley_core import cli
from tests.audit import FAULTS
from tests.driving import PHONE, ROOT, charts, grab_slider, lengths, open_app, shapley_bars, visit

MARKUP = "<img src=x onerror=alert(1)> **b** $c$ </template></script>"
ASKED = urlencode({"ask": MARKUP, "choices": f"one\n{MARKUP}"})


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    target = tmp_path_factory.mktemp("saved") / "deck.html"
    addresses = ["/?d=2&b2=0&view=cloud", "/sobol-indices?present=1", f"/start?{ASKED}"]
    assert cli.main(["export", *addresses, "--to", str(target)]) == 0
    return target


def open_file(page, path, view=""):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.bring_to_front()
    page.goto(path.as_uri() + view)
    page.locator("[data-chart]").first.wait_for(state="attached", timeout=60_000)
    return asked


def test_the_file_shows_the_app_s_numbers_wherever_a_slider_is_and_asks_for_nothing(page, deck):
    asked = open_file(page, deck)
    expect(page.locator("footer")).to_contain_text("one at a time")
    drag = grab_slider(page, "rho")
    for fraction, rho in ((0.75, 0.5), (0.1, -0.8)):
        drag(fraction)
        in_app = charts(open_app(d=2, b2=0, view="cloud", rho=rho))["shares"]["data"][0]
        assert shapley_bars(page) == pytest.approx(lengths(in_app), abs=1e-5)
        assert shapley_bars(page) == pytest.approx([1 - rho**2 / 2, rho**2 / 2], abs=1e-5)
    page.mouse.up()
    expect(page.locator(".se-sentence:visible").first).to_contain_text("0.32")
    assert [url for url in asked if not url.startswith(("data:", "blob:"))] == [deck.as_uri()]


def test_play_moves_the_chart_inside_an_iframe(page, deck):
    outer = deck.with_name("course.html")
    outer.write_text(f'<iframe src="{deck.name}" width="1200" height="680"></iframe>')
    page.goto(outer.as_uri())
    inner = page.frame_locator("iframe")
    inner.locator('[data-slider="rho"]').get_by_role("button").first.click()
    expect(inner.locator(".se-sentence:visible").first).to_contain_text("0.50 each", timeout=30_000)


def test_a_clicker_reveals_and_then_turns_and_typed_words_stay_text(page, deck):
    open_file(page, deck, "#2")
    verdict = page.locator(".se-verdict")
    expect(verdict).to_be_hidden()
    expect(page.locator(".se-choices .katex")).to_be_visible()
    assert not page.evaluate(FAULTS, True)
    page.keyboard.press("PageDown")
    expect(verdict).to_contain_text("The answer is")
    page.keyboard.press("PageDown")
    expect(page.locator("nav output")).to_have_text("3 / 3")
    expect(page.locator("[data-chart]").first).to_be_hidden()
    page.get_by_role("button", name=MARKUP).click()
    expect(page.locator("[data-chart]").first).to_be_visible()
    assert page.locator("img[src=x]").count() == 0


def test_save_this_view_gives_a_small_file_that_fits_a_phone(new_page, url, tmp_path):
    page = new_page(viewport=PHONE)
    visit(page, f"{url}linear-gaussian?part=unused&rho=0.6")
    page.get_by_role("button", name="Share").click()
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("link", name="Save this view").click()
    download.value.save_as(saved := tmp_path / "view.html")
    assert saved.stat().st_size < 6e6
    open_file(page, saved)
    expect(page.locator('[data-slider="rho"] [type=range]')).to_have_value("0.6")
    page.locator("[data-chart] .main-svg").first.wait_for()
    assert not page.evaluate(FAULTS, False)


def test_the_lecture_is_that_of_the_teacher_s_guide():
    guide = (ROOT / "docs/teaching.md").read_text("utf-8")
    table = guide.partition("## A 50-minute lecture")[2].partition("\n## ")[0]
    assert re.findall(r"\(http://localhost:8501(.*?)\)", table) == LECTURE


@pytest.mark.parametrize(("address", "cause"), [("/nowhere", "no page"), ("/own-data", "nothing to drag")])
def test_export_refuses_what_it_cannot_save_and_writes_nothing(address, cause, tmp_path, capfd):
    assert cli.main(["export", address, "--to", str(tmp_path / "a.html")]) == cli.REFUSED
    assert cause in capfd.readouterr().err
    assert not list(tmp_path.iterdir())
