import re
import shutil
import subprocess
import sys

import pytest
from numpy.testing import assert_allclose

from pages.lessons import LESSONS
from tests.driving import (
    PHONE,
    ROOT,
    choose,
    free_port,
    grab_slider,
    serving,
    settle,
    shapley_bars,
    traces,
    visit,
    wait_for,
)

PATHS = ["", *LESSONS, "reference", "own-model", "own-data"]
LAUNCHER = [sys.executable, "-c", "from shapley_core.cli import main; main()"]


@pytest.mark.parametrize("path", PATHS)
def test_every_page_fits_a_phone_and_labels_its_controls(new_page, url, path):
    page = new_page(viewport=PHONE, has_touch=True)
    visit(page, url + path)
    assert not page.locator('[data-testid="stException"], .se-error, .katex-error').count()
    too_wide = """[...document.querySelectorAll('[data-testid=stMain], .katex-display')]
        .filter((box) => box.scrollWidth > box.clientWidth + 2).map((box) => box.innerText.slice(0, 60))"""
    assert page.evaluate(too_wide) == []
    unlabelled = """[...document.querySelectorAll('input:not([type=hidden], [type=file]), textarea')]
        .filter((box) => !box.labels.length && !box.ariaLabel && !box.hasAttribute('aria-labelledby'))
        .length"""
    assert page.evaluate(unlabelled) == 0


@pytest.mark.parametrize(
    "path",
    ["linear-gaussian", "two-inputs", "what-breaks?part=stone-hooker", "dependent-inputs?part=bracket"],
)
def test_lessons_follow_the_drag(page, url, path):
    visit(page, url + path)
    drag_to = grab_slider(page)
    names = page.eval_on_selector_all(".se-chart", "(charts) => charts.map((chart) => chart.dataset.chart)")
    drag_to(0.3)
    before = [traces(page, name) for name in names]
    drag_to(0.9)
    assert [traces(page, name) for name in names] != before
    assert page.url == url + path


def test_a_clicker_moves_between_lessons_in_the_presenter_view(page, url):
    visit(page, url + "linear-gaussian")
    page.get_by_role("button", name="Present").click()
    page.wait_for_url("**present=1")
    settle(page)
    assert not page.get_by_role("link", name="Own model").is_visible()
    page.locator(".se-slider input").focus()
    page.keyboard.press("PageDown")
    page.wait_for_url("**/turtles?present=1")
    settle(page)
    page.keyboard.press("PageUp")
    page.wait_for_url("**/linear-gaussian?present=1")


def test_share_shows_the_link_its_code_and_a_warning(page, url):
    visit(page, f"{url}?f=ishigami&present=1")
    page.get_by_role("button", name="Share").click()
    page.get_by_role("img", name="QR code").wait_for()
    assert page.locator("code").inner_text() == f"{url.rstrip('/')}?f=ishigami"
    assert "Only this machine" in page.locator(".se-warning").inner_text()


def test_the_view_comes_back_after_a_restart_of_the_workshop(page):
    port = free_port()
    with serving("--workshop", port=port, command=LAUNCHER) as server:
        visit(page, server.url + "?d=2&b2=0")
        choose(page, "Marginals", "Uniform")
        bars = shapley_bars(page)
    with serving("--workshop", port=port, command=LAUNCHER):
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


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_the_documented_nginx_settings_serve_it_under_a_sub_path(page, tmp_path):
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)[1]
    inner, outer = free_port(), free_port()
    folders = "".join(
        f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {folders}"
        f"server {{ listen 127.0.0.1:{outer}; {location.replace('8501', str(inner))} }} }}"
    )
    with serving(port=inner, base="shapley"):
        nginx = subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"])
        try:
            wait_for(f"http://127.0.0.1:{outer}/shapley/_stcore/health", nginx)
            visit(page, f"http://127.0.0.1:{outer}/shapley/turtles")
            page.get_by_role("link", name="Explorer", exact=True).click()
            page.wait_for_selector('[data-chart="sweep"]')
            choose(page, "Inputs", "2")
            page.reload()
            settle(page)
            assert page.url.startswith(f"http://127.0.0.1:{outer}/shapley") and len(shapley_bars(page)) == 2
        finally:
            nginx.terminate()
            nginx.wait()
