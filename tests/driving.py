"""Drive the app, either in memory or as a real server with a real browser."""

import html
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

ROOT = Path(__file__).parent.parent
PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
_SETTLED = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
  && document.querySelector('h1') && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
  && [...document.querySelectorAll('[class*=st-key-chart-]')]
    .every((box) => !box.clientWidth
      || (box.querySelector('.main-svg') && !box.querySelector('.se-chart').isQueued))"""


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


def rerun(app_or_widget):
    main = sys.modules["__main__"]
    try:
        app = app_or_widget.run()
    finally:
        sys.modules["__main__"] = main  # AppTest leaves its script there, and a spawned process would run it.
    assert not app.exception, [(error.message, error.stack_trace) for error in app.exception]
    for figure in charts(app).values():
        go.Figure(figure)
    return app


def components(app, role):
    payloads = (json.loads(element.proto.json) for element in app.get("bidi_component"))
    return {payload["name"]: payload for payload in payloads if payload["role"] == role}


def charts(app):
    """Each chart's figure, by key."""
    return {name: payload["figure"] for name, payload in components(app, "chart").items()}


def messages(app, kind):
    """The plain texts of one kind: "sentence", "remark", "warning" or "error"."""
    bodies = (element.proto.body for element in app.get("html"))
    return [html.unescape(re.sub("<[^>]*>", "", body)) for body in bodies if f'<p class="se-{kind}"' in body]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(
    *flags, port=None, base="", command=(sys.executable, "-m", "streamlit", "run", "app.py"), cwd=ROOT
):
    """A real server on 127.0.0.1. Yields its process, whose ``url`` ends in a slash."""
    port = port or free_port()
    options = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true", *flags]
    options += [f"--server.baseUrlPath={base}"] * bool(base)
    process = subprocess.Popen([*command, *options], cwd=cwd, stdout=subprocess.DEVNULL)
    process.url = f"http://127.0.0.1:{port}/{base}{'/' * bool(base)}"
    try:
        wait_for(f"{process.url}_stcore/health", process)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def wait_for(url, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert process.poll() is None, "the server stopped"
        try:
            return direct.open(url, timeout=5).close()
        except OSError:
            time.sleep(0.1)
    raise TimeoutError(url)


def chromium_path():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=["--no-proxy-server"])
        yield browser
        browser.close()


def settle(page):
    """Wait until the page has stayed computed and drawn for a moment."""
    for _ in range(2):
        page.wait_for_timeout(250)
        page.wait_for_function(_SETTLED, timeout=120_000)


def visit(page, url):
    page.goto(url)
    settle(page)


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
    return next(trace["y"] for trace in traces(page, chart) if trace["name"] == "Shapley")


def grab_slider(page):
    """Hold the live slider, once its frames are in. Returns a function that drags it to a fraction."""
    page.wait_for_selector('.se-slider[data-ready="true"]', timeout=120_000)
    box = page.locator(".se-slider input").first.bounding_box()
    thumb = 22

    def drag_to(fraction):
        page.mouse.move(
            box["x"] + thumb / 2 + fraction * (box["width"] - thumb), box["y"] + box["height"] / 2
        )
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    drag_to(0.4)
    page.mouse.down()
    return drag_to
