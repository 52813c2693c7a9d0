"""Drive the app, either in memory or as a real server with a real browser."""

import html
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

ROOT = Path(__file__).parent.parent
PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}
_UNDER_WAY = """() => [
  document.querySelector('[data-testid=stApp]')?.dataset.testScriptState !== 'notRunning' && 'a run',
  !document.querySelector('h1') && 'the title',
  ...['[data-stale=true]', '[data-testid=stSkeleton]', 'body[aria-busy]', '.se-moving']
    .filter((selector) => document.querySelector(selector)),
  ...[...document.querySelectorAll('.se-slider')].filter((one) => one.isMoving || one.sent !== null)
    .map(({ source, sent, isMoving }) => [source.control, source.value, sent, isMoving].join()),
  ...[...document.querySelectorAll('[class*=st-key-chart-]')].map((box) => {
    const chart = box.querySelector('.se-chart');
    const isDrawn = box.querySelector('.main-svg') && !chart.isQueued && !chart.isPreview;
    return box.clientWidth && !isDrawn && `${box.className}, between frames: ${chart?.isPreview}`;
  }),
].filter(Boolean)"""
# Playwright's own polling calls eval, which a saved file forbids.
_CATCH_UP = """async () => {
  const frame = () => new Promise(requestAnimationFrame), deadline = performance.now() + 30000;
  await frame();
  do {
    if (performance.now() > deadline) throw new Error('The charts never caught up with the slider.');
    await frame();
  } while ([...document.querySelectorAll('.se-chart, .se-slider')].some((one) => one.pause || one.textTimer));
}"""
# Ten looks in a row take longer than any control waits before it sends.
_SETTLED = f"() => (window.looks = ({_UNDER_WAY})().length ? 0 : (window.looks % 10 || 0) + 1) === 10"


def _app():
    from pages.navigation import main

    main()


def open_app(path="", **params):
    """Run a page in memory at this address. Fails on an exception or on a figure that Plotly rejects."""
    app = AppTest.from_function(_app, default_timeout=120)
    app.query_params.update({key: str(value) for key, value in params.items()})
    if path:
        app._page_hash = calc_hash(path)  # AppTest.switch_page knows only pages that are files.
    return rerun(app)


def open_address(address):
    """Such as "turtles?p1=0"."""
    path, _, query = address.partition("?")
    return open_app(path, **dict(parse_qsl(query, keep_blank_values=True)))


def rerun(app_or_widget):
    main = sys.modules["__main__"]
    try:
        app = app_or_widget.run()
    finally:
        sys.modules["__main__"] = main  # AppTest leaves its script there, and a spawned process would run it.
    assert not app.exception, [(error.message, error.stack_trace) for error in app.exception]
    assert app.title, "nothing was drawn"
    for figure in charts(app).values():
        go.Figure(figure)
    return app


def control(app, kind, name):
    """The widget "page.key", whose own key has a suffix once the page has replaced it."""
    (found,) = (widget for widget in getattr(app, kind) if (widget.key or "").partition("~")[0] == name)
    return found


def components(app, role):
    payloads = (json.loads(element.proto.json) for element in app.get("bidi_component"))
    return {payload["name"]: payload for payload in payloads if payload["role"] == role}


def charts(app):
    """Each chart's figure, by key."""
    return {name: json.loads(payload["figure"]) for name, payload in components(app, "chart").items()}


def lengths(bars):
    return bars["x" if bars.get("orientation") == "h" else "y"]


def messages(app, kind):
    """The plain texts of one kind: "sentence", "remark", "warning" or "error"."""
    bodies = (element.proto.body for element in app.get("html"))
    return [html.unescape(re.sub("<[^>]*>", "", body)) for body in bodies if f'<p class="se-{kind}"' in body]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*flags, port=None, base="", command=(sys.executable, "-m", "shapley_core"), cwd=ROOT, **streams):
    """A real server on 127.0.0.1. Yields its process, whose ``url`` ends in a slash."""
    port = port or free_port()
    options = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true", *flags]
    options += [f"--server.baseUrlPath={base}"] * bool(base)
    process = subprocess.Popen([*command, *options], cwd=cwd, **{"stdout": subprocess.DEVNULL, **streams})
    process.url = f"http://127.0.0.1:{port}/{base}{'/' * bool(base)}"
    try:
        wait_for(port, process)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def wait_for(port, process):
    for _ in range(1200):
        assert process.poll() is None, "the server stopped"
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except OSError:
            time.sleep(0.05)
    raise TimeoutError(port)


def nginx_recipes():
    return re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)


@contextmanager
def nginx(folder, port, settings):
    """``settings`` go in the http block, and must listen on 127.0.0.1 at ``port``."""
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log off; {folders} {settings} }}"
    )
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for(port, process)
            yield
        finally:
            process.terminate()


def chromium_path():
    # The headless shell is Chromium with less to start.
    names = [os.environ.get("CHROMIUM", "chromium-headless-shell"), "chromium", "chromium-browser"]
    names.append("google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    """A browser whose pages share its cache of compiled scripts. Each still has a session of its own.

    No name resolves but room.test, which is this machine as a phone sees it: over plain HTTP.
    """
    from playwright.sync_api import sync_playwright

    hosts = "--host-resolver-rules=MAP room.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with tempfile.TemporaryDirectory() as profile, sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=chromium_path(),
            args=["--no-proxy-server", "--disable-gpu", hosts],
            ignore_https_errors=True,
        )
        yield browser
        browser.close()


def open_page(browser, viewport=PROJECTOR, has_touch=False, color_scheme="light"):
    page = browser.new_page()
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme=color_scheme)
    if has_touch:
        page.touch = browser.new_cdp_session(page)
        page.touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    return page


def tap(page, target):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    for kind, points in (("touchStart", [point]), ("touchEnd", [])):
        page.touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def settle(page):
    """Wait until the page has stayed computed and drawn for a moment."""
    try:
        page.wait_for_function(_SETTLED, polling=25, timeout=120_000)
    except Exception as error:
        error.add_note(f"Under way at {page.url}: {page.evaluate(_UNDER_WAY)}")
        raise


def visit(page, url):
    page.bring_to_front()  # A tab behind another is given few frames.
    page.goto(url)
    settle(page)


def turn_to(page, url):
    """Like `visit`, but as Back does it if the app is open, which spares loading it all again."""
    if not page.url.startswith("http"):
        return visit(page, url)
    page.bring_to_front()
    page.evaluate(
        "(url) => [url, url].forEach((one) => History.prototype.pushState.call(history, 0, '', one))", url
    )
    page.go_back()
    return settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=re.compile(rf"(^|\. ){re.escape(label)}$")).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def traces(page, chart):
    """What a chart is showing now."""
    return page.eval_on_selector(
        f'[data-chart="{chart}"]', "(root) => JSON.parse(JSON.stringify(root.shown.data))"
    )


def shapley_bars(page, chart="shares"):
    return next(lengths(trace) for trace in traces(page, chart) if trace["name"] == "Shapley")


def grab_slider(page, key=None):
    """Hold a slider, once its frames are in. Returns a function that drags it to a fraction."""
    slider = page.locator(f'[data-slider="{key}"]' if key else ".se-slider").first
    slider.locator("[type=range]").hover()
    slider.and_(page.locator('[data-ready="true"]')).wait_for(timeout=120_000)
    box = slider.locator("[type=range]").bounding_box()
    thumb = 16 if slider.get_attribute("data-small") == "true" else 22

    def drag_to(fraction):
        page.mouse.move(
            box["x"] + thumb / 2 + fraction * (box["width"] - thumb), box["y"] + box["height"] / 2
        )
        page.evaluate(_CATCH_UP)

    drag_to(0.4)
    page.mouse.down()
    return drag_to
