import re
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.references import FLOOD_SHAPLEY
from tests.driving import PHONE, choose, grab_slider, settle, shapley_bars, traces, turn_to, visit

UNUSED_INPUT = "?d=2&b2=0"


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def marker(page):
    return page.eval_on_selector('[data-chart="sweep"]', "(root) => root.shown.layout.shapes[0].x0")


def cloud_correlation(page):
    points = traces(page, "cloud")[0]
    return np.corrcoef(points["x"], points["y"])[0, 1]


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


def test_charts_follow_the_drag_and_release_gives_the_computed_value(tab, url):
    turn_to(tab, url + UNUSED_INPUT)
    drag_to = grab_slider(tab)
    for rho in (-0.9, -0.33, 0.62):
        drag_to((rho + 1) / 2)
        assert marker(tab) == pytest.approx(rho, abs=0.011)
        assert shapley_bars(tab)[1] == pytest.approx(marker(tab) ** 2 / 2, abs=1e-3)
        assert cloud_correlation(tab) == pytest.approx(rho, abs=0.03)
    assert "rho" not in query(tab)
    tab.mouse.up()
    settle(tab)
    assert shapley_bars(tab)[1] == pytest.approx(float(query(tab)["rho"]) ** 2 / 2, abs=1e-6)
    assert not tab.locator("body.se-moving").count()


def test_marks_moved_during_a_drag_stand_where_plotly_then_draws_them(tab, url):
    marks = ".se-chart:not([data-chart=cloud]) :is(.point, .bartext, .shapelayer path)"
    places = f"""() => [...document.querySelectorAll('{marks}')]
        .map((mark) => mark.getBoundingClientRect()).map((box) => [box.left, box.top, box.bottom])"""

    def dots(selector, attribute):
        written = tab.eval_on_selector_all(
            selector, f"(all) => all.map((one) => one.getAttribute('{attribute}'))"
        )
        return np.sort(np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", " ".join(written)), float), axis=0)

    labels = tab.locator('[data-chart="shares"] .bartext')
    turn_to(tab, url)
    at_first = tab.evaluate(places)
    grab_slider(tab, "rho")(0.25)
    during, written = tab.evaluate(places), labels.all_text_contents()
    cloud = dots(".se-dots path", "d")
    tab.mouse.up()
    tab.wait_for_url("**rho=-0.5*")
    settle(tab)
    assert_allclose(during, tab.evaluate(places), atol=1.5)
    assert_allclose(cloud, dots("[data-chart=cloud] .point", "transform"), atol=1.5)
    assert written == labels.all_text_contents() and np.abs(np.subtract(during, at_first)).max() > 50


def words(page):
    return " ".join(page.locator(".se-sentence:visible, .katex-html:visible").all_text_contents())


def test_a_coefficient_moves_the_bars_the_formula_the_sentence_and_the_view(tab, url):
    turn_to(tab, f"{url}?d=2&copula=independent&view=proportional")
    grab_slider(tab, "b2")(0.9)
    beta = float(tab.get_by_label("β₂, typed").input_value())
    share = beta**2 / (4 + beta**2)
    assert beta > 3 and "b2" not in query(tab)
    assert shapley_bars(tab)[1] == pytest.approx(share, abs=2e-3)
    assert traces(tab, "proportional")[1]["y"][1] == pytest.approx(share, abs=2e-3)
    assert f"{beta:g}" in words(tab) and f"{share:.1f}"[:2] in words(tab) and "Interpolated" in words(tab)
    formula = tab.locator(".st-key-formula .base:visible").first.bounding_box()
    tab.mouse.up()
    settle(tab)
    assert tab.locator(".st-key-formula .base:visible").first.bounding_box() == pytest.approx(formula, abs=2)
    assert f"{share:.2f}" in words(tab) and "Interpolated" not in words(tab)


def test_between_frames_a_sentence_s_numbers_move_even_if_its_neighbour_changes(tab, url):
    turn_to(tab, url)
    written = tab.evaluate("""async () => {
      const folder = document.querySelector('script[src$="plotly.js"]').src;
      const { blended } = await import(new URL("texts.js", folder));
      return [0.25, 0.75].map((t) => blended("It is −0.20. The end.", "Here is news. It is 0.20. Done.", t));
    }""")
    assert written == ["It is −0.10. The end.", "Here is news. It is 0.10. Done."]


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
    assert "x₃ arrives and takes 0.51" in words(tab)
    tab.get_by_role("button", name="More").click()
    tab.get_by_role("menuitem", name="Pairs").click()
    tab.locator('[data-chart="interactions"]').wait_for()


def test_a_phone_has_rho_and_the_bars_on_its_first_screen_and_brings_them_to_beta(new_page, url):
    def is_in_view(selector):
        box = page.locator(selector).bounding_box()
        return box["y"] >= 0 and box["y"] + box["height"] <= PHONE["height"]

    page = new_page(viewport=PHONE)
    visit(page, url)
    assert is_in_view('[data-slider="rho"]') and is_in_view('[data-chart="shares"]')
    page.locator('[data-slider="b1"]').evaluate("(slider) => slider.scrollIntoView({block: 'center'})")
    assert not is_in_view('[data-chart="shares"]')
    grab_slider(page, "b1")(0.9)
    assert is_in_view('[data-slider="b1"]') and is_in_view('[data-chart="shares"]')


def test_arrow_keys_and_the_back_button(page, url):
    visit(page, f"{url}{UNUSED_INPUT}&embed=true")
    page.get_by_role("slider", name="Correlation ρ", exact=True).focus()
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    page.wait_for_url("**rho=0.77*")
    settle(page)
    assert shapley_bars(page)[1] == pytest.approx(0.77**2 / 2, abs=1e-6)
    page.go_back()
    settle(page)
    assert shapley_bars(page)[1] == pytest.approx(float(query(page).get("rho", 0.8)) ** 2 / 2, abs=1e-6)
    assert marker(page) != 0.77 and query(page)["embed"] == "true"


def test_play_sweeps_the_range_and_commits_its_end(tab, url):
    turn_to(tab, url + UNUSED_INPUT)
    tab.get_by_role("button", name="Play").click()
    tab.wait_for_function("document.querySelector('[data-chart=sweep]').shown.layout.shapes[0].x0 < 0.5")
    tab.wait_for_url("**rho=1*")
    settle(tab)
    assert_allclose(shapley_bars(tab), 0.5)


def test_another_control_redraws_in_place_and_moves_nothing(tab, url):
    turn_to(tab, url)
    boxes = "[...document.querySelectorAll('.se-chart')].map((chart) => chart.getBoundingClientRect().top)"
    tops = tab.evaluate(f"(window.kept = [...document.querySelectorAll('.se-chart')], {boxes})")
    choose(tab, "Copula", "Frank")
    choose(tab, "Test function", "Ishigami")
    assert tab.evaluate("kept.every((chart) => chart.isConnected)")
    assert tab.evaluate(boxes) == tops


def highlight_copula(page, title):
    page.get_by_role("combobox", name="Copula").click()
    with page.expect_response(f"**/option?*option={title.lower()}") as fetched:
        page.get_by_role("option", name=title).hover()
    fetched.value.finished()


def test_a_chosen_copula_s_bars_come_before_the_page_answers_and_an_abandoned_one_s_never(page, url):
    held = []

    def relay(browser_side):
        server_side = browser_side.connect_to_server()
        browser_side.on_message(lambda sent: (held.append if held else server_side.send)(sent))
        relay.send = server_side.send

    page.route_web_socket("**/stream", relay)
    visit(page, url + UNUSED_INPUT)
    ways_out = {
        "Independent": lambda: page.keyboard.press("Escape"),
        "Clayton": lambda: page.mouse.click(900, 90),
    }
    for title, leave in ways_out.items():
        highlight_copula(page, title)
        page.keyboard.type(title)
        leave()
        page.wait_for_timeout(200)
        assert_allclose(shapley_bars(page), [0.68, 0.32])
    held.append(None)
    page.get_by_role("combobox", name="Copula").click()
    page.get_by_role("option", name="Independent").click()
    page.locator('.se-behind[data-chart="sweep"]').wait_for()
    page.wait_for_function("document.querySelector('[data-chart=shares]').shown.data[0].y[0] === 1")
    assert "copula" not in query(page)
    for sent in held[1:]:
        relay.send(sent)
    held.clear()
    page.wait_for_url("**copula=independent*")
    settle(page)
    assert_allclose(shapley_bars(page), [1, 0], atol=1e-9)
    assert not page.locator(".se-behind, .se-stand-in").count()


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


def test_charts_follow_the_theme(new_page, url):
    inks = []
    for scheme in ("light", "dark"):
        page = new_page(color_scheme=scheme)
        visit(page, url)
        ink = page.eval_on_selector('[data-chart="shares"] .bartext', "(text) => getComputedStyle(text).fill")
        assert ink == page.eval_on_selector("h1", "(title) => getComputedStyle(title).color")
        inks.append(ink)
    assert inks[0] != inks[1]
