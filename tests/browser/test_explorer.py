from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.references import FLOOD_SHAPLEY
from tests.driving import PHONE, choose, grab_slider, on_screen, settle, shapley_bars, traces, turn_to, visit

UNUSED_INPUT = "?d=2&b2=0"


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def marker(page):
    return page.eval_on_selector('[data-chart="sweep"]', "(root) => root.shown.layout.shapes[0].x0")


def test_the_flood_model_from_first_click_to_shared_link(page, new_page, url):
    visit(page, url)
    choose(page, "Test function", "Flood")
    assert_allclose(shapley_bars(page), FLOOD_SHAPLEY, atol=0.002)

    grab_slider(page)(0.95)
    page.mouse.up()
    settle(page)
    assert float(query(page)["rho"]) == marker(page) == pytest.approx(0.9, abs=0.011)
    assert shapley_bars(page)[2] > FLOOD_SHAPLEY[2] + 0.1

    before = [traces(page, chart) for chart in ("shares", "sweep", "cloud")]
    choose(page, "Copula", "Clayton")
    after = [traces(page, chart) for chart in ("shares", "sweep", "cloud")]
    assert all(old != new for old, new in zip(before, after, strict=True))

    other = new_page()
    visit(other, page.url)
    assert [traces(other, chart) for chart in ("shares", "sweep", "cloud")] == after


def test_a_value_can_be_typed_beyond_the_track_but_not_beyond_its_bounds(tab, url):
    turn_to(tab, f"{url}?d=2&copula=independent")
    box = tab.get_by_label("β₁, typed")
    for typed in ("−7,25", "11"):
        box.fill(typed)
        box.press("Enter")
        settle(tab)
        assert query(tab)["b1"] == "-7.25"
    assert "from -10 to 10" in box.evaluate("(box) => box.validationMessage")


def test_the_inputs_arrive_step_by_step_in_a_view_from_the_menu(tab, url):
    turn_to(tab, f"{url}?view=why&step=orders&arrived=0")
    tab.get_by_role("button", name="Step on").click()
    tab.wait_for_url("**arrived=1*")
    settle(tab)
    assert "x₃ arrives and takes 0.51" in tab.locator(".se-sentence").last.inner_text()
    tab.get_by_role("button", name="More").click()
    tab.get_by_role("button", name="Pairs").click()
    tab.locator('[data-chart="interactions"]').wait_for()


def test_a_phone_has_rho_and_the_bars_on_its_first_screen_and_brings_them_to_beta(tab, url):
    def is_in_view(selector):
        box = tab.locator(selector).bounding_box()
        return box["y"] >= 0 and box["y"] + box["height"] <= PHONE["height"]

    tab.set_viewport_size(PHONE)
    turn_to(tab, url)
    assert is_in_view('[data-slider="rho"]') and is_in_view('[data-chart="shares"]')
    tab.locator('[data-slider="b1"]').evaluate("(slider) => slider.scrollIntoView({block: 'center'})")
    assert not is_in_view('[data-chart="shares"]')
    grab_slider(tab, "b1")(0.9)
    assert is_in_view('[data-slider="b1"]') and is_in_view('[data-chart="shares"]')


def test_arrow_keys_and_the_back_button(tab, url):
    turn_to(tab, f"{url}{UNUSED_INPUT}&embed=true")
    tab.get_by_role("slider", name="Correlation ρ", exact=True).focus()
    for _ in range(3):
        tab.keyboard.press("ArrowLeft")
    tab.wait_for_url("**rho=0.77*")
    settle(tab)
    assert shapley_bars(tab)[1] == pytest.approx(0.77**2 / 2, abs=1e-6)
    tab.go_back()
    settle(tab)
    assert shapley_bars(tab)[1] == pytest.approx(float(query(tab).get("rho", 0.8)) ** 2 / 2, abs=1e-6)
    assert marker(tab) != 0.77 and query(tab)["embed"] == "true"


def test_another_control_redraws_in_place_and_moves_nothing(tab, url):
    turn_to(tab, url)
    boxes = "[...document.querySelectorAll('.se-chart')].map((chart) => chart.getBoundingClientRect().top)"
    tops = tab.evaluate(f"(window.kept = [...document.querySelectorAll('.se-chart')], {boxes})")
    choose(tab, "Copula", "Frank")
    choose(tab, "Test function", "Ishigami")
    assert tab.evaluate("kept.every((chart) => chart.isConnected)")
    assert tab.evaluate(boxes) == tops


def test_hiding_a_series_hides_its_numbers(tab, url):
    turn_to(tab, url)
    assert "0.51" in on_screen(tab)["labels"]
    tab.locator('[data-chart="shares"] .legendtoggle').nth(1).click()
    expect(tab.locator('[data-chart="shares"] .bartext', has_text="0.51")).to_have_count(0)
    assert "0.54" in on_screen(tab)["labels"]


def test_on_a_phone_the_live_bars_come_before_the_pinned_ones_and_more_can_be_reached(tab, url):
    tab.set_viewport_size(PHONE)
    turn_to(tab, f"{url}?pin=f%3Dlinear&rho=0.2&view=numbers")
    live, pinned = (tab.locator(f'[data-chart="{name}"]').bounding_box() for name in ("shares", "pinned"))
    assert live["y"] + live["height"] <= min(PHONE["height"], pinned["y"])
    tab.get_by_role("table").click()
    tab.get_by_role("button", name="More").click()
    tab.get_by_role("button", name="Pairs").click()
    tab.locator('[data-chart="interactions"]').wait_for()


def test_a_preset_sets_everything(tab, url):
    turn_to(tab, f"{url}?f=ishigami&copula=independent")
    tab.get_by_role("button", name="Show me").click()
    tab.get_by_role("button", name="An unused input gets credit").click()
    settle(tab)
    assert_allclose(shapley_bars(tab), [0.68, 0.32])


def test_a_saved_figure_says_what_it_shows(tab, url):
    def save(name, form):
        chart = tab.locator(f'[data-chart="{name}"]')
        chart.hover()
        with tab.expect_download() as download:
            chart.get_by_label(f"Save as {form}").click()
        return download.value.path().read_bytes()

    def words(name):
        return " ".join(ElementTree.fromstring(save(name, "SVG")).itertext())

    turn_to(tab, f"{url}?d=2&b1=3&rho=0.3&view=copulas")
    assert save("shares", "PNG").startswith(b"\x89PNG")
    caption = words("shares")
    assert all(fact in caption for fact in ("β = (3, 1)", "ρ = 0.3", "Gaussian", "Exact: closed form"))
    assert {"Independent", "Gaussian", "Student", "Clayton", "Gumbel", "FGM"} <= set(words("copulas").split())


def test_the_table_and_the_report_download_and_the_report_draws_off_line(page, url, tmp_path):
    visit(page, f"{url}?view=numbers")
    with page.expect_download() as table:
        page.get_by_role("button", name="CSV").last.click()
    assert table.value.path().read_text().splitlines()[2].startswith("x2,0.2")
    with page.expect_download() as report:
        page.get_by_role("button", name="HTML report").click()
    report.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("#shares .bartext").first.text_content() == "0.54"


def test_charts_follow_the_theme(page, url):
    def ink(selector, property):
        return page.eval_on_selector(selector, f"(text) => getComputedStyle(text).{property}")

    visit(page, url)
    light = ink("h1", "color")
    assert ink('[data-chart="shares"] .bartext', "fill") == light
    page.emulate_media(color_scheme="dark")
    expect(page.locator("h1")).not_to_have_css("color", light)
    expect(page.locator('[data-chart="shares"] .bartext').first).to_have_css("fill", ink("h1", "color"))
