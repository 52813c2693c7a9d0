"""Whatever is on the screen during a drag was computed for the value that the slider shows."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.driving import (
    ON_SCREEN,
    PHONE,
    charts,
    grab_slider,
    lengths,
    messages,
    on_screen,
    open_address,
    settle,
    shapley_bars,
    swipe,
    traces,
    turn_to,
    visit,
)


def hold_at(tab, key, value):
    track = tab.locator(f'[data-slider="{key}"] [type=range]')
    low, high = (float(track.get_attribute(end)) for end in ("min", "max"))
    grab_slider(tab, key)((value - low) / (high - low))
    return float(tab.locator(f'[data-slider="{key}"] [type=text]').input_value())


@pytest.mark.parametrize(
    ("address", "key", "value"),
    [
        ("?f=borehole&copula=student&rho=0.6&view=cloud", "b1", 0.1),
        ("?f=sobol-g&copula=student&view=cloud", "rho", -0.5),
        ("?d=2&b1=1&b2=0&rho=0.8", "b2", -0.9),
        ("?view=why", "at3", -1.2),
        ("?view=event", "above", 1.5),
        ("start", "cost", 0.5),
        ("sobol-indices", "b1", 4),
        ("what-breaks?law=gaussian", "rho", 0.98),
        ("dependent-inputs", "beta", -2.1),
        ("which-number?part=shap", "rho", -0.7),
        ("linear-gaussian", "rho", -0.4),
        ("turtles", "p1", 0.01),
        ("two-inputs?part=sampling", "b1", 1),
    ],
)
def test_a_held_slider_shows_what_its_release_and_its_address_show(tab, url, address, key, value):
    turn_to(tab, url + address, waits_for_plotly=False)
    shown_value = hold_at(tab, key, value)
    held = on_screen(tab)
    assert shown_value == pytest.approx(value, abs=0.11) and tab.url == url + address
    tab.mouse.up()
    settle(tab)
    assert f"{key}={shown_value:g}" in tab.url and on_screen(tab) == held
    afresh = open_address(tab.url.removeprefix(url))
    assert set(messages(afresh, "sentence") + messages(afresh, "latex")) <= set(held["words"])


def test_every_frame_of_a_quick_drag_has_the_numbers_of_the_value_beside_the_slider(tab, url):
    turn_to(tab, f"{url}?d=2&b2=0")
    frames = tab.evaluate(f"""async () => {{
      const track = document.querySelector('[data-slider=rho] [type=range]'), seen = [];
      for (let rho = -0.97; rho < 1; rho += 0.04) {{
        track.value = rho;
        track.dispatchEvent(new Event('input'));
        await new Promise(requestAnimationFrame);
        seen.push(({ON_SCREEN})());
      }}
      track.dispatchEvent(new Event('change'));
      return seen;
    }}""")
    for frame in frames:
        rho = float(dict(frame["sliders"])["rho"])
        lead = re.search(r"Shapley effect is (\S+)\.", " ".join(frame["words"]))[1]
        assert lead == frame["labels"][0] and float(lead) == pytest.approx(1 - rho**2 / 2, abs=0.00501)
    assert len({str(frame["sliders"]) for frame in frames}) > 1


def test_while_the_finger_is_ahead_the_last_view_stays_with_its_value_marked(tab, url):
    turn_to(tab, f"{url}?d=2&b2=0")
    drag_to = grab_slider(tab, "rho")
    drag_to(0.75)
    before, held_back = on_screen(tab), []
    tab.route("**/view?*", lambda route: held_back.append(route))
    drag_to(0.1, waits=False)
    tab.locator('[aria-busy="true"] [data-slider="rho"] .se-shown').wait_for()
    track, mark = (tab.locator(f'[data-slider="rho"] {part}') for part in ("[type=range]", ".se-shown"))
    assert track.input_value() == "-0.8" and on_screen(tab) == before
    place = (mark.bounding_box()["x"] - track.bounding_box()["x"]) / track.bounding_box()["width"]
    assert place == pytest.approx(0.75, abs=0.04)
    held_back[0].continue_()
    settle(tab)
    assert_allclose(shapley_bars(tab), [0.68, 0.32])
    assert not mark.is_visible()


@pytest.mark.parametrize("address", ["", "?f=flood&view=cloud"])
def test_marks_moved_during_a_drag_stand_where_plotly_then_draws_them(tab, url, address):
    marks = ".se-chart:not([data-chart$=cloud]) :is(.point, .bartext, .errorbar, .js-line, .shapelayer path)"
    places = f"""() => [...document.querySelectorAll('{marks}')].map((mark) => mark.getBoundingClientRect())
        .map((box) => box.width + box.height < 12 ? [0, 0, 0] : [box.left, box.top, box.bottom])"""
    # In one task, so that Plotly cannot have drawn in between.
    dragged = f"""async () => {{
      const track = document.querySelector('[data-slider=rho] [type=range]');
      track.value = 0.2;
      track.dispatchEvent(new Event('input'));
      while (document.querySelector('[data-slider=rho] [type=text]').value !== '0.2')
        await new Promise(requestAnimationFrame);
      const dots = [...document.querySelectorAll('[data-chart=cloud] .se-dots path')];
      const seen = [({places})(), dots.map((path) => path.getAttribute('d')).join(' ')];
      track.dispatchEvent(new Event('change'));
      return seen;
    }}"""

    def sorted_places(written):
        return np.sort(np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", written), float), axis=0)

    turn_to(tab, url + address)
    at_first = tab.evaluate(places)
    during, dots = tab.evaluate(dragged)
    settle(tab)
    points = tab.locator("[data-chart=cloud] .point").evaluate_all(
        "(all) => all.map((one) => one.getAttribute('transform')).join(' ')"
    )
    after = np.array(tab.evaluate(places))
    is_seen = after.any(axis=1) & np.any(during, axis=1)
    assert_allclose(np.array(during)[is_seen], after[is_seen], atol=1.5)
    assert np.abs(after - at_first).max() > 5
    assert_allclose(sorted_places(dots), sorted_places(points), atol=1.5)


def test_the_cloud_and_the_marker_follow_and_play_ends_on_its_last_value(tab, url):
    turn_to(tab, f"{url}?d=2&b2=0")
    rho = hold_at(tab, "rho", -0.33)
    cloud = traces(tab, "cloud")[0]
    assert np.corrcoef(cloud["x"], cloud["y"])[0, 1] == pytest.approx(rho, abs=0.03)
    assert tab.eval_on_selector('[data-chart="sweep"]', "(root) => root.layout.shapes[0].x0") == rho
    tab.mouse.up()
    turn_to(tab, f"{url}?view=why&step=orders&d=2&arrived=0")
    tab.get_by_role("button", name="Play: sweep Step").click()
    tab.wait_for_url(lambda address: "arrived" not in address)
    settle(tab)
    whole = charts(open_address("?view=why&step=orders&d=2"))["slices"]["data"][1]
    assert lengths(traces(tab, "slices")[1]) == pytest.approx(lengths(whole))


def test_a_refused_number_gives_way_to_a_drag(tab, url):
    turn_to(tab, url)
    tab.get_by_label("Correlation ρ, typed").fill("5")
    tab.keyboard.press("Enter")
    assert "from -1 to 1" in tab.get_by_role("alert").inner_text()
    assert hold_at(tab, "rho", -0.4) == pytest.approx(-0.4, abs=0.011)


@pytest.mark.parametrize(("across", "up", "changes"), [(0, 120, False), (40, 0, True)])
def test_a_finger_that_scrolls_over_a_slider_leaves_it_alone(new_page, url, across, up, changes):
    page = new_page(viewport=PHONE, has_touch=True)
    visit(page, url)
    (track := page.get_by_role("slider", name="β₂")).scroll_into_view_if_needed()
    box = track.bounding_box()
    x, y = box["x"] + 15, box["y"] + 10
    swipe(page, (x, y), (x + across, y - up))
    assert ("b2=" in page.url) == changes == (track.input_value() != "1")
