import shutil
import subprocess
from urllib.parse import parse_qsl, urlsplit

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from pages.frames import parts_of
from tests.audit import faults
from tests.driving import (
    PHONE,
    PROJECTOR,
    choose,
    free_port,
    grab_slider,
    nginx,
    nginx_recipes,
    serving,
    settle,
    shapley_bars,
    traces,
    turn_to,
    visit,
)
from tests.hurry import PATHS


def test_every_page_fits_a_phone_and_labels_its_controls(new_page, url):
    too_wide = """[...document.querySelectorAll('[data-testid=stMain], .katex-display')]
        .filter((box) => box.scrollWidth > box.clientWidth + 2).map((box) => box.innerText.slice(0, 60))"""
    unlabelled = """[...document.querySelectorAll('input:not([type=hidden], [type=file]), textarea')]
        .filter((box) => !box.labels.length && !box.ariaLabel && !box.hasAttribute('aria-labelledby'))
        .length"""
    page, titles = new_page(viewport=PHONE, has_touch=True), set()
    for path in PATHS:
        turn_to(page, url + path)
        titles.add(page.locator("h1").inner_text())
        assert not page.locator('[data-testid="stException"], .se-error, .katex-error').count(), path
        page.wait_for_function(f"!{too_wide}.length")
        assert page.evaluate(unlabelled) == 0, path
    assert len(titles) == len(PATHS)


def test_lessons_follow_the_drag(tab, url):
    paths = [
        "linear-gaussian",
        "two-inputs",
        "what-breaks?part=stone-hooker",
        "dependent-inputs?part=bracket",
    ]
    for path in paths:
        turn_to(tab, url + path)
        drag_to = grab_slider(tab)
        names = tab.eval_on_selector_all(".se-chart", "(all) => all.map((chart) => chart.dataset.chart)")
        drag_to(0.3)
        before = [traces(tab, name) for name in names]
        drag_to(0.9)
        assert [traces(tab, name) for name in names] != before, path
        assert tab.url == url + path
        tab.mouse.up()
        settle(tab)


def test_a_clicker_reveals_steps_through_parts_and_turns_the_page_and_escape_leaves(page, url):
    visit(page, url + "linear-gaussian")
    page.get_by_role("button", name="Present").click()
    page.wait_for_url("**present=1")
    settle(page)
    assert not page.get_by_role("link", name="Own model").is_visible()
    parts, reveals = {"": None}, 0
    while "linear-gaussian" in page.url:
        query = dict(parse_qsl(urlsplit(page.url).query))
        parts[query.get("part", "")] = None
        assert ("reveal" in query) == bool(page.get_by_text("The answer is").count())
        reveals += "reveal" in query
        page.get_by_role("slider").first.focus()
        page.keyboard.press("PageDown")
        settle(page)
    assert list(parts)[1:] == parts_of("linear-gaussian")[1:] and reveals
    page.keyboard.press("Escape")
    page.wait_for_url("**/turtles")
    page.get_by_role("link", name="Own model").wait_for()


def test_the_fullest_views_are_whole_on_a_projector_and_a_phone(new_page, url):
    for viewport in (PROJECTOR, PHONE):
        page = new_page(viewport=viewport)
        for address in ("?f=wing", "?view=copulas", "?view=why&step=orders"):
            assert faults(page, url + address, presented=viewport is PROJECTOR) == [], address


def test_share_shows_the_link_its_code_and_a_warning(tab, url):
    turn_to(tab, f"{url}?f=ishigami&present=1")
    tab.get_by_role("button", name="Share").click()
    tab.get_by_role("img", name="QR code").wait_for()
    assert tab.locator("code").inner_text() == f"{url.rstrip('/')}?f=ishigami"
    assert "Only this machine" in tab.locator(".se-warning").inner_text()


def test_share_copies_its_link_over_plain_http(page, url):
    room = url.replace("127.0.0.1", "room.test")
    visit(page, f"{room}shapley-value?BC=14")
    assert not page.evaluate("isSecureContext")
    page.get_by_role("button", name="Share").click()
    page.locator("code").hover()
    page.get_by_role("button", name="Copy to clipboard").click()
    cell = page.get_by_role("textbox", name="A", exact=True)
    cell.clear()
    cell.press("ControlOrMeta+v")
    assert cell.input_value() == f"{room}shapley-value?BC=14"


def test_the_view_comes_back_after_a_restart_of_the_workshop(page):
    port = free_port()
    with serving("--workshop", port=port) as server:
        visit(page, server.url + "?d=2&b2=0&effort=light")
        choose(page, "Marginals", "Uniform")
        bars = shapley_bars(page)
    with serving(port=port):
        page.wait_for_selector('[data-test-connection-state="CONNECTED"]', timeout=90_000)
        settle(page)
        assert shapley_bars(page) == bars
        grab_slider(page)(1)
        page.mouse.up()
        page.wait_for_url("**rho=1*")
        page.reload()
        settle(page)
        assert "marginal=uniform" in page.url
        assert_allclose(shapley_bars(page), 0.5, atol=1e-4)


@pytest.mark.skipif(
    not shutil.which("nginx") or not shutil.which("openssl"), reason="needs nginx and openssl"
)
def test_the_documented_nginx_settings_serve_it_over_https_under_a_sub_path(page, tmp_path):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run(
        ["openssl", *request, "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    inner, outer = free_port(), free_port()
    settings = f"listen 127.0.0.1:{outer} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};"
    settings += nginx_recipes()[0].replace("8501", str(inner))
    with serving(port=inner, base="shapley"), nginx(tmp_path, outer, f"server {{ {settings} }}"):
        root = f"https://127.0.0.1:{outer}/shapley"
        visit(page, f"{root}?d=2&copula=independent")  # With no slash, the app answers with a redirect.
        choose(page, "Inputs", "4")
        page.get_by_role("link", name="Own model", exact=True).click()
        page.wait_for_url(f"{root}/own-model")
        page.go_back()
        page.reload()
        settle(page)
        assert page.url == f"{root}/?d=4&copula=independent" and len(shapley_bars(page)) == 4


def test_a_phone_s_menu_closes_when_a_page_is_chosen(new_page, url):
    page = new_page(viewport=PHONE)
    visit(page, f"{url}turtles")
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Own model", exact=True).click()
    page.wait_for_url("**/own-model")
    expect(page.get_by_test_id("stExpandSidebarButton")).to_be_visible()
