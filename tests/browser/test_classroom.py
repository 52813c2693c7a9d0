import shutil
import subprocess
from urllib.parse import parse_qsl, urlsplit

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.audit import faults
from tests.driving import (
    PHONE,
    PROJECTOR,
    choose,
    free_port,
    nginx,
    nginx_recipes,
    parts_of,
    serving,
    settle,
    shapley_bars,
    turn_to,
    visit,
)
from tests.hurry import PATHS


def test_every_page_fits_a_phone_and_labels_its_controls(tab, url):
    too_wide = """[...document.querySelectorAll('.se-app, .se-latex')]
        .filter((box) => box.scrollWidth > box.clientWidth + 2).map((box) => box.innerText.slice(0, 60))"""
    unlabelled = """[...document.querySelectorAll('input:not([type=hidden], [type=file]), textarea')]
        .filter((box) => !box.labels.length && !box.ariaLabel && !box.hasAttribute('aria-labelledby'))
        .length"""
    tab.set_viewport_size(PHONE)
    titles = set()
    for path in PATHS:
        turn_to(tab, url + path, waits_for_plotly=False)
        titles.add(tab.locator("h1").inner_text())
        assert not tab.locator(".se-error, .katex-error").count(), path
        assert tab.evaluate(too_wide) == [], path
        assert tab.evaluate(unlabelled) == 0, path
    assert len(titles) == len(PATHS)


def test_a_clicker_reveals_steps_through_parts_and_turns_the_page_and_escape_leaves(tab, url):
    turn_to(tab, url + "linear-gaussian")
    tab.get_by_role("button", name="Present").click()
    tab.wait_for_url("**present=1")
    settle(tab)
    assert not tab.get_by_role("link", name="Own model").is_visible()
    parts, reveals = {"": None}, 0
    while "linear-gaussian" in tab.url:
        query = dict(parse_qsl(urlsplit(tab.url).query))
        parts[query.get("part", "")] = None
        assert ("reveal" in query) == bool(tab.get_by_text("The answer is").count())
        reveals += "reveal" in query
        tab.get_by_role("slider").first.focus()
        tab.keyboard.press("PageDown")
        settle(tab)
    assert list(parts)[1:] == parts_of("linear-gaussian")[1:] and reveals
    tab.keyboard.press("Escape")
    tab.wait_for_url("**/turtles")
    tab.get_by_role("link", name="Own model").wait_for()


def test_the_fullest_views_are_whole_on_a_projector_and_a_phone(tab, url):
    for viewport in (PROJECTOR, PHONE):
        tab.set_viewport_size(viewport)
        for address in ("?f=wing", "?view=copulas", "?view=why&step=orders"):
            assert faults(tab, url + address, presented=viewport is PROJECTOR) == [], address


def test_share_shows_the_link_its_code_and_a_warning(tab, url):
    turn_to(tab, f"{url}?f=ishigami&present=1")
    tab.get_by_role("button", name="Share").click()
    tab.get_by_role("img", name="QR code").wait_for()
    assert tab.locator("code").inner_text() == f"{url}?f=ishigami"
    assert "Only this machine" in tab.locator(".se-warning").inner_text()


def test_share_copies_its_link_over_plain_http(page, url):
    room = url.replace("127.0.0.1", "room.test")
    visit(page, f"{room}shapley-value?BC=14")
    assert not page.evaluate("isSecureContext")
    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Copy to clipboard").click()
    page.keyboard.press("Escape")
    cell = page.get_by_role("textbox", name="A", exact=True)
    cell.clear()
    cell.press("ControlOrMeta+v")
    assert cell.input_value() == f"{room}shapley-value?BC=14"


def test_the_clicker_opens_a_lesson_at_its_first_part_and_goes_back_to_one_as_it_was_left(tab, url):
    turn_to(tab, f"{url}anova?part=orthogonal&present=1")
    turn_to(tab, f"{url}?f=ishigami&view=cloud&present=1")
    tab.keyboard.press("PageDown")
    tab.wait_for_url(f"{url}anova?present=1")
    tab.keyboard.press("PageUp")
    tab.wait_for_url(f"{url}?f=ishigami&view=cloud&present=1")


def test_escape_closes_a_menu_before_it_leaves_the_presenter_view(tab, url):
    turn_to(tab, f"{url}?present=1")
    for menu in (tab.get_by_role("button", name="More"), tab.get_by_role("combobox", name="Copula")):
        menu.click()
        tab.keyboard.press("Escape")
        settle(tab)
        assert tab.url == f"{url}?present=1" and not tab.locator(".se-menu-panel, select:open").count()
    tab.keyboard.press("Escape")
    tab.wait_for_url(url)


@pytest.mark.parametrize("function", ["linear", "wing"])
def test_the_presenter_view_keeps_the_numbers_legible(tab, url, function):
    turn_to(tab, f"{url}?f={function}&view=numbers&present=1")
    assert tab.locator("td").first.evaluate("(cell) => parseFloat(getComputedStyle(cell).fontSize)") >= 13


@pytest.mark.skipif(
    not shutil.which("nginx") or not shutil.which("openssl"), reason="needs nginx and openssl"
)
def test_behind_the_documented_proxy_links_keep_the_sub_path_and_a_view_outlives_a_restart(page, tmp_path):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run(
        ["openssl", *request, "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    inner, outer = free_port(), free_port()
    settings = f"listen 127.0.0.1:{outer} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};"
    settings += nginx_recipes()[0].replace("8501", str(inner))
    root = f"https://127.0.0.1:{outer}/shapley"
    with nginx(tmp_path, outer, f"server {{ {settings} }}"):
        with serving(port=inner, base="shapley"):
            visit(page, f"{root}?d=2&copula=independent")  # With no slash, the app answers with a redirect.
            page.get_by_text("More settings").click()
            choose(page, "Inputs", "4")
            page.get_by_role("button", name="Share").click()
            assert page.locator("code").inner_text() == page.url == f"{root}/?d=4&copula=independent"
            page.get_by_role("link", name="Own model", exact=True).click()
            settle(page)
        page.get_by_role("textbox", name="Formula", exact=True).fill("a + 2*b")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("alert")).to_contain_text("Trying again")
        with serving(port=inner, base="shapley"):
            settle(page)
            assert_allclose(shapley_bars(page), [0.2, 0.8])
            assert not page.get_by_role("alert").count()
            assert page.url == f"{root}/own-model?formula=a+%2B+2*b"


def test_a_late_run_of_streamlit_leaves_the_address_and_the_history_alone(page, url):
    held = []

    def relay(browser_side):
        server_side = browser_side.connect_to_server()
        server_side.on_message(lambda sent: (held.append if held else browser_side.send)(sent))
        relay.send = browser_side.send

    page.route_web_socket("**/stream", relay)
    visit(page, f"{url}turtles")
    for title in ("Own model", "Own data"):
        page.get_by_role("link", name=title, exact=True).click()
    held.append(None)
    page.go_back()
    while len(held) < 2:  # Streamlit has answered for Own model.
        page.wait_for_timeout(20)
    page.go_back()
    for sent in held[1:]:
        relay.send(sent)
    held.clear()
    page.wait_for_timeout(200)
    assert page.url == f"{url}turtles"
    page.go_forward()
    assert page.url == f"{url}own-model"
