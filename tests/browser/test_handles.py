"""The picture is the control: by mouse, by keyboard and by finger."""

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.driving import PHONE, choose, on_screen, place_of, settle, shapley_bars, swipe, tap, turn_to, visit

TYPED = "own-model?start=blank&formula=k+%3D+2%0AY+%3D+k*a+%2B+b+%2B+c&c.law=constant&c.value=5&view=beta"


def slider(page, key):
    return float(page.locator(f'[data-slider="{key}"] [type=text]').input_value())


def drag(page, *places):
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*place, steps=4)
    settle(page, waits_for_plotly=False)
    held = on_screen(page)
    page.mouse.up()
    settle(page)
    assert on_screen(page) == held


def centre(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def faded(page, chart):
    """The inputs whose marks are faded."""
    # Found and read in one go: a mark that a redraw has taken away would have no opacity.
    read = """(chart) => [...document.querySelectorAll(`[data-chart="${chart}"] [data-input]`)]
      .filter((mark) => getComputedStyle(mark).opacity < 0.5).map((mark) => mark.dataset.input)"""
    return set(page.evaluate(read, chart))


@pytest.mark.parametrize(
    ("address", "chart", "key", "value"),
    [
        ("", "sweep", "rho", -0.5),
        ("?view=beta&beta=2&curves=shapley,total_order", "sweep", "b2", -1.5),
        ("?view=why", "narrowed-cloud", "at3", -1),
        ("linear-gaussian?part=unused", "sweep", "rho", 0.2),
        ("two-inputs?part=fgm", "sweep", "theta", -0.4),
        ("sobol-indices?part=freeze", "freezing-error", "at", 1),
        ("independent-inputs?part=cost", "cost", "d", 12),
        (TYPED, "sweep", "set-k", 1),
    ],
)
def test_a_click_on_a_curve_sets_its_slider_in_one_step(tab, url, address, chart, key, value):
    turn_to(tab, url + address)
    before = slider(tab, key)
    tab.mouse.click(*place_of(tab, chart, value))
    settle(tab)
    assert slider(tab, key) == pytest.approx(value, abs=0.02)
    tab.go_back()
    settle(tab)
    assert slider(tab, key) == before


def test_the_marker_follows_a_drag_and_stops_at_the_end_of_the_curve(tab, url):
    turn_to(tab, url + "?d=2&b1=1&b2=0")
    drag(tab, place_of(tab, "sweep", 0.8), place_of(tab, "sweep", -0.6))
    assert_allclose(shapley_bars(tab), [1 - 0.18, 0.18], atol=1e-5)  # ρ²/2
    drag(tab, place_of(tab, "sweep", -0.6), (1270, 10))
    assert slider(tab, "rho") == 1
    tab.keyboard.press("ArrowLeft")
    tab.keyboard.press("Shift+ArrowLeft")
    settle(tab)
    assert slider(tab, "rho") == 0.89


def test_a_coefficient_and_the_cloud_can_be_dragged(tab, url):
    turn_to(tab, url)
    x, y = centre(tab.locator("[data-handle=b3]"))
    drag(tab, (x, y), (x + 60, y))
    assert slider(tab, "b3") == 2 and tab.locator("[data-handle=b3]").inner_text().strip() == "2"
    tab.keyboard.press("ArrowRight")
    settle(tab)
    assert slider(tab, "b3") == 2.1
    x, y = place_of(tab, "cloud", 0)
    drag(tab, (x, y), (x - 120, y))
    assert slider(tab, "rho") == -0.2


def test_two_known_inputs_follow_one_drag(tab, url):
    turn_to(tab, url + "?view=why&known=1,2")
    drag(tab, place_of(tab, "narrowed-cloud", 0, 0), place_of(tab, "narrowed-cloud", -1, 2))
    assert (slider(tab, "at1"), slider(tab, "at2")) == pytest.approx((-1, 2), abs=0.11)


def test_an_input_lights_up_everywhere_and_its_bar_opens_its_gains(tab, url):
    turn_to(tab, url)
    tab.locator(".se-latex [data-input=x2]").hover()
    assert faded(tab, "shares") == faded(tab, "sweep") == {"x1", "x3"}
    tab.mouse.move(*place_of(tab, "shares", 2))
    assert faded(tab, "sweep") == {"x1", "x2"} and faded(tab, "cloud") == {"x1"}
    tab.mouse.move(5, 700)
    assert not faded(tab, "shares")
    tab.mouse.click(*place_of(tab, "shares", 1))
    settle(tab)
    assert tab.url.endswith("?view=subsets&input=2")
    tab.mouse.move(5, 700)
    tab.locator("[data-chart=shares]").focus()
    for key in ("ArrowRight", "ArrowLeft", "Enter"):
        tab.keyboard.press(key)
    settle(tab)
    assert tab.url.endswith("input=3") and faded(tab, "shares") == {"x1", "x2"}


def test_typing_in_the_explorers_formula_carries_on_with_that_model_and_view(tab, url):
    turn_to(tab, url + "?d=2&b1=3&b2=0&rho=0.6&view=why&at2=0.5")
    tab.get_by_role("button", name="Edit the formula").click()
    tab.keyboard.type(" + 9")
    expect(tab.get_by_role("textbox", name="Formula")).to_have_value("b1*x1 + b2*x2 + 9")
    tab.keyboard.press("Escape")
    assert "own-model" not in tab.url
    tab.locator(".se-latex [data-input=x1]").click()
    tab.keyboard.type(" + 3*z")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading")).to_contain_text("your own model")
    settle(tab)
    assert_allclose(shapley_bars(tab), [0.41, 0.09, 0.5], atol=1e-5)
    assert [slider(tab, key) for key in ("set-b1", "rho", "at2")] == [3, 0.6, 0.5]


def test_a_parameters_drag_is_written_into_the_formula_and_keeps_its_range(tab, url):
    turn_to(tab, url + TYPED)
    x, y = centre(tab.locator("[data-handle=set-k]"))
    drag(tab, (x, y), (x + 60, y))
    assert (
        tab.get_by_label("Formula", exact=True).input_value().startswith("k = 3\n") and "set-" not in tab.url
    )
    assert_allclose(shapley_bars(tab), [0.9, 0.1], atol=1e-5)
    assert tab.get_by_label("k, to").input_value() == "4"
    tab.get_by_label("k, to").fill("30")
    tab.keyboard.press("Enter")
    settle(tab)
    assert tab.locator('[data-slider="set-k"] [type=range]').get_attribute("max") == "30"
    choose(tab, "Number", "sd of a")
    tab.mouse.click(*place_of(tab, "sweep", 0.5))
    settle(tab)
    assert "a.sd=0.5" in tab.url


def test_the_brush_paints_rubs_out_and_lives_in_the_address(tab, url):
    turn_to(tab, url + "draw?formula=x1&cells=" + "0" * 121)
    cells = tab.locator(".se-canvas button")
    drag(tab, centre(cells.nth(0)), centre(cells.nth(10)))
    assert f"cells={'1' * 11}{'0' * 110}" in tab.url
    assert_allclose(shapley_bars(tab), [1, 0], atol=1e-5)
    drag(tab, centre(cells.nth(1)), centre(cells.nth(10)))
    cells.first.focus()
    for key in ("ArrowDown", "ArrowRight", "Space"):
        tab.keyboard.press(key)
    settle(tab)
    assert f"cells=1{'0' * 11}1{'0' * 108}" in tab.url
    assert_allclose(shapley_bars(tab), [0.5, 0.5], atol=1e-5)


def test_a_finger_does_all_of_it_and_can_still_scroll(new_page, url):
    page = new_page(viewport=PHONE, has_touch=True)
    visit(page, url)
    swipe(page, place_of(page, "sweep", 0.8), place_of(page, "sweep", -0.5))
    assert slider(page, "rho") == pytest.approx(-0.5, abs=0.02)
    address, (x, y) = page.url, place_of(page, "sweep", 0.5)
    top = page.locator(".se-app > main").bounding_box()["y"]
    swipe(page, (x, y), (x, y + 150))
    assert page.url == address and page.locator(".se-app > main").bounding_box()["y"] > top + 100
    tap(page, page.locator(".se-latex [data-input=x1]").first)
    assert faded(page, "shares") == {"x2", "x3"}
    (handle := page.locator("[data-handle=b3]")).scroll_into_view_if_needed()
    x, y = centre(handle)
    swipe(page, (x, y), (x + 60, y))
    assert slider(page, "b3") == 2
    swipe(page, place_of(page, "shares", 1))
    assert "view=subsets&input=2" in page.url and faded(page, "shares") == {"x1", "x3"}
    turn_to(page, url + "draw?cells=" + "0" * 121)
    cells = page.locator(".se-canvas button")
    cells.last.scroll_into_view_if_needed()
    swipe(page, centre(cells.nth(0)), centre(cells.nth(110)))
    assert f"cells={('1' + '0' * 10) * 11}" in page.url


def scroll_by(page, pixels):
    return page.evaluate("(pixels) => (document.querySelector('.se-app').scrollTop += pixels)", pixels)


def test_the_navigation_bar_never_hides_what_the_keyboard_is_on(tab, url):
    tab.set_viewport_size(PHONE)
    turn_to(tab, url)
    track = tab.get_by_role("slider", name="β₂")
    track.focus()
    tab.keyboard.press("Tab")
    scroll_by(tab, track.bounding_box()["y"] - 10)
    tab.keyboard.press("Shift+Tab")
    expect(track).to_be_focused()
    bar = tab.locator(".se-navigation").bounding_box()
    assert track.bounding_box()["y"] >= bar["y"] + bar["height"]


def test_the_navigation_bar_takes_the_focus_without_moving_the_page(tab, url):
    tab.set_viewport_size(PHONE)
    turn_to(tab, url)
    scroll_by(tab, 400)
    top = tab.locator(".se-app > main").bounding_box()["y"]
    tab.mouse.click(*centre(tab.get_by_role("button", name="Lessons")))
    for key in ("Tab", "Escape", "Shift+Tab"):
        tab.keyboard.press(key)
    expect(tab.get_by_role("link", name="Own data", exact=True)).to_be_focused()
    assert top < -300 and tab.locator(".se-app > main").bounding_box()["y"] == top
