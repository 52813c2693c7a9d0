"""Saved views and decks, opened from disk."""

import gzip
import json
import re
from base64 import b64decode
from itertools import count
from unittest import mock
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from pages.addresses import parsed
from pages.navigation import finished_view
from shapley_core import InputError, cli
from shapley_core.views.controls import address_of
from shapley_core.views.standalone import deck
from tests.audit import FAULTS
from tests.driving import (
    PHONE,
    charts,
    grab_slider,
    lengths,
    on_screen,
    open_app,
    place_of,
    settle,
    shapley_bars,
    turn_to,
)
from tests.lecture import LECTURE, compare

MARKUP = "<img src=x onerror=alert(1)> **b** $c$ </template></script>"
ASKED = urlencode({"ask": MARKUP, "choices": f"one\n{MARKUP}"})


def saved(addresses, stops):
    """Each stop is taken to cost a second, so that the file is the same on any machine."""
    with mock.patch("shapley_core.views.stops.monotonic", count().__next__):
        return deck(finished_view, [*map(parsed, addresses)], stops)


@pytest.fixture(scope="module")
def slides(tmp_path_factory):
    target = tmp_path_factory.mktemp("saved") / "deck.html"
    addresses = ["/?d=2&b2=0&view=cloud", "/sobol-indices?present=1", f"/start?{ASKED}"]
    target.write_text(saved(addresses, 40), "utf-8")
    return target


def open_file(page, path, view=""):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.bring_to_front()
    page.goto(path.as_uri() + view)
    page.locator("[data-chart]").first.wait_for(state="attached", timeout=60_000)
    return asked


def test_the_file_shows_the_app_s_numbers_wherever_a_slider_is_and_asks_for_nothing(page, slides):
    asked = open_file(page, slides)
    expect(page.locator("[data-name=saved]")).to_contain_text("one at a time")
    drag = grab_slider(page, "rho")
    for fraction, near in ((0.757, 0.5), (0.1, -0.8)):
        drag(fraction)
        rho = float(page.get_by_role("slider", name="Correlation ρ").input_value())
        assert rho == pytest.approx(near, abs=0.11) and dict(on_screen(page)["sliders"])["rho"] == f"{rho:g}"
        in_app = charts(open_app(d=2, b2=0, view="cloud", rho=rho))["shares"]["data"][0]
        assert shapley_bars(page) == pytest.approx(lengths(in_app), abs=1e-5)
        assert shapley_bars(page) == pytest.approx([1 - rho**2 / 2, rho**2 / 2], abs=1e-5)
    page.mouse.up()
    grab_slider(page, "b1")(0.9)
    assert dict(on_screen(page)["sliders"])["rho"] == "0.8"
    assert [url for url in asked if not url.startswith(("data:", "blob:"))] == [slides.as_uri()]


def test_play_moves_the_chart_inside_an_iframe(page, slides):
    outer = slides.with_name("course.html")
    outer.write_text(f'<iframe src="{slides.name}" width="1200" height="680"></iframe>')
    page.goto(outer.as_uri())
    inner = page.frame_locator("iframe")
    inner.locator('[data-slider="rho"]').get_by_role("button").first.click()
    expect(inner.get_by_label("Correlation ρ, typed")).to_have_value(re.compile("^-0"))
    expect(inner.locator(".se-sentence:visible").first).to_contain_text("has the largest share")


def test_a_clicker_reveals_and_then_turns_and_typed_words_stay_text(page, slides):
    open_file(page, slides, "#2")
    verdict = page.locator(".se-verdict")
    expect(verdict).to_be_hidden()
    expect(page.locator(".se-question .katex")).to_be_visible()
    assert not page.evaluate(FAULTS, True)
    page.keyboard.press("PageDown")
    expect(verdict).to_contain_text("The answer is")
    page.keyboard.press("PageDown")
    expect(page.locator("nav output")).to_have_text("3 / 3")
    expect(page.locator("[data-chart]").first).to_be_hidden()
    page.get_by_role("button", name=MARKUP).click()
    expect(page.locator("[data-chart]").first).to_be_visible()
    assert page.locator("img[src=x]").count() == 0


def test_save_this_view_gives_a_small_file_that_fits_a_phone_and_heeds_a_clicker(
    tab, new_page, url, tmp_path
):
    page = new_page(viewport=PHONE)
    turn_to(tab, f"{url}linear-gaussian?part=unused&rho=0.6")
    tab.get_by_role("button", name="Share").click()
    with tab.expect_download(timeout=120_000) as download:
        tab.get_by_role("link", name="Save this view").click()
    download.value.save_as(saved := tmp_path / "view.html")
    assert saved.stat().st_size < 6e6
    open_file(page, saved)
    expect(page.locator('[data-slider="rho"] [type=range]')).to_have_value("0.6")
    page.locator("[data-chart] .main-svg").first.wait_for()
    assert not page.evaluate(FAULTS, False)
    page.keyboard.press("PageDown")
    expect(page.locator(".se-verdict")).to_contain_text("The answer is No")


def test_the_lecture_is_the_app_at_every_stop(page, tmp_path):
    """With fewer stops than `export` has time for. `python -m tests.lecture` checks a whole one."""
    (file := tmp_path / "lecture.html").write_text(
        saved([f"/{address_of(*address)}" for address in LECTURE], 8), "utf-8"
    )
    assert sum(len(stops) for sliders in compare(page, file) for stops in sliders.values()) > 50


@pytest.mark.parametrize(
    ("address", "key", "needed"),
    [("/turtles", "p1", {0, 0.01}), ("/what-breaks?law=gaussian", "rho", {-1, -0.99, 0, 0.99, 1})],
)
def test_a_slider_stops_on_both_sides_of_each_change_of_story(address, key, needed):
    (packed,) = re.findall(r'class="slide">([^<]*)', saved([address], 100))
    stops = json.loads(gzip.decompress(b64decode(packed)))["stops"][key]
    assert needed <= {value for value, _ in stops}


@pytest.mark.parametrize(
    ("address", "path"),
    [
        ("https://hub.example/user/me/proxy/8501?f=flood", ""),
        ("https://uni.example/shapley?f=flood", ""),
        ("https://uni.example/shapley/?f=flood", ""),
        ("https://uni.example/shapley/turtles?f=flood", "turtles"),
    ],
)
def test_export_takes_a_link_from_under_a_sub_path(address, path):
    assert parsed(address) == (path, {"f": "flood"})


@pytest.mark.parametrize("address", ["/nowhere", "http://localhost:8501/turtle"])
def test_export_refuses_a_page_that_does_not_exist(address):
    with pytest.raises(InputError, match="no page"):
        parsed(address)


def test_export_refuses_what_it_cannot_save_and_writes_nothing(tmp_path, capfd):
    assert cli.main(["export", "/own-data", "--to", str(tmp_path / "a.html")]) == cli.REFUSED
    assert "nothing to drag" in capfd.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_marker_of_a_typed_formula_moves_in_its_saved_file(page, tmp_path):
    target = tmp_path / "view.html"
    address = "/own-model?" + urlencode({"start": "blank", "formula": "k = 2\nY = k*a + b", "view": "beta"})
    target.write_text(saved([address + "&present=1"], 30), "utf-8")
    open_file(page, target)
    page.mouse.click(*place_of(page, "sweep", 1))
    settle(page)
    assert shapley_bars(page) == pytest.approx([0.5, 0.5], abs=1e-5)
