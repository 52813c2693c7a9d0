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
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import plotly.graph_objects as go

from pages.navigation import build
from shapley_core.hosting.host import Host
from shapley_core.hosting.jobs import Job
from shapley_core.views.controls import is_among
from shapley_core.views.tree import every_node

ROOT = Path(__file__).parent.parent
PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}
TAB = "a tab's secret"
# Playwright's own polling calls eval, which a saved file forbids.
_SETTLE = """async (waitsForPlotly) => {
  const isBusy = () => !document.querySelector('.se-app h1') || document.querySelector('[aria-busy=true]')
    || (waitsForPlotly && document.querySelector('.se-sketched'));
  const deadline = performance.now() + 120000;
  do {
    if (performance.now() > deadline) throw new Error(`${location} never settled.`);
    await new Promise((done) => setTimeout(done, 10));
  } while (isBusy());
}"""


#: The numbers and words of a view, as they are written on the page.
ON_SCREEN = """() => {
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  return {
    words: all('h1, .se-sentence, .se-warning, .se-error, annotation', (one) => one.textContent),
    labels: all('.bartext, .textpoint', (one) => one.textContent.replace(/[\\s\\u200b]/g, ''))
      .filter(Boolean),
    sliders: all('.se-slider', (one) => [one.dataset.slider, one.querySelector('[type=text]').value]),
  };
}"""


@dataclass
class View:
    """What an address shows."""

    path: str
    values: dict
    host: Host
    tree: dict
    files: dict


_valid = set()


def _validate(figure):
    """Plotly's check is slow, so each figure passes it once for all of its numbers."""
    if (form := re.sub(r"[-\d.e,]*\d", "", json.dumps(figure, separators=(",", ":")))) not in _valid:
        go.Figure(figure)
        _valid.add(form)


def open_app(path="", host=None, **values):
    """Build a page in memory at this address. Fails on an exception or on a figure that Plotly rejects."""
    with Job() as job:
        page = build(path, {key: str(value) for key, value in values.items()}, host or Host(), job, TAB)
    view = View(path, page.values, page.host, json.loads(page.view()), page.files)
    for figure in charts(view).values():
        _validate(figure)
    return view


def open_address(address, host=None):
    """Such as "turtles?p1=0"."""
    path, _, query = address.lstrip("/").partition("?")
    return open_app(path, host, **dict(parse_qsl(query, keep_blank_values=True)))


def nodes(view, *roles):
    return [node for node in every_node(view.tree["nodes"]) if node["role"] in roles]


def control(view, key):
    (found,) = (node for node in nodes(view, "choice", "choices", "entry", "slider") if node["name"] == key)
    return found


def _changed(view, changes, node):
    """As the browser changes an address."""
    kept = ("present", "lesson", "slide")
    stale = [key for key in view.values if is_among(key, node.get("resets", ()))]
    stale += [key for key in view.values if node.get("clears") and key not in kept]
    values = view.values | dict.fromkeys(stale) | changes
    return open_app(
        view.path, view.host, **{key: value for key, value in values.items() if value is not None}
    )


def change(view, key, value):
    node = control(view, key)
    return _changed(view, {key: None if value == node.get("default") else value}, node)


def press(view, label):
    """The view after the first button or link with this label."""
    node = next(node for node in nodes(view, "button", "link") if node["label"] == label)
    return open_address(node["to"], view.host) if "to" in node else _changed(view, node["changes"], node)


def downloaded(view, label):
    return view.files[label].make()


def charts(view):
    """Each chart's figure, by name."""
    return {node["name"]: node["figure"] for node in nodes(view, "chart")}


def lengths(bars):
    return bars["x" if bars.get("orientation") == "h" else "y"]


def messages(view, role):
    """The texts of one role, such as "sentence", "remark", "warning", "error" or "latex"."""
    return [" ".join(filter(None, [node.get("badge"), node["text"]])) for node in nodes(view, role)]


def prose(view):
    return html.unescape(re.sub("<[^>]*>", "", " ".join(node["html"] for node in nodes(view, "markdown"))))


def right_predictions(app):
    return sum(app.values.get(asked["name"]) == asked["right"] for asked in nodes(app, "question"))


def parts_of(path):
    """The ids of a lesson's parts."""
    choices = (node for node in nodes(open_app(path), "choice") if node["name"] == "part")
    return next(([part for part, _ in node["options"]] for node in choices), [])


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


def swipe(page, *places):
    """One place is a tap."""

    def touch(kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        page.touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    touch("touchStart", places[0])
    for start, stop in pairwise(places):
        for place in np.linspace(start, stop, 7)[1:].tolist():
            touch("touchMove", place)
    if len(places) > 1:
        page.wait_for_timeout(150)  # A finger that lifts while it moves leaves the page coasting.
    touch("touchEnd")
    page.evaluate("new Promise(requestAnimationFrame)")
    settle(page)


def place_of(page, chart, x, y=None):
    """Where these values are on the screen. With no ``y``, half-way up the first panel."""
    return page.eval_on_selector(
        f'[data-chart="{chart}"]',
        """(root, [x, y]) => {
          root.scrollIntoView({block: 'nearest'});
          const {left, top} = root.getBoundingClientRect(), {xaxis, yaxis} = root._fullLayout;
          const down = y === null ? yaxis._length / 2 : yaxis.c2p(y);
          return [left + xaxis._offset + xaxis.c2p(x), top + yaxis._offset + down];
        }""",
        [x, y],
    )


def settle(page, waits_for_plotly=True):
    """Wait until the page shows the finished view of its address."""
    page.evaluate(_SETTLE, waits_for_plotly)


def visit(page, url):
    page.bring_to_front()  # A tab behind another is given few frames.
    page.goto(url)
    settle(page)


def turn_to(page, url, waits_for_plotly=True):
    """Like `visit`, but as Back does it if the app is open, which spares loading it all again."""
    if not page.url.startswith("http"):
        return visit(page, url)
    page.bring_to_front()
    page.evaluate(
        """(url) => {
          history.pushState(0, '', location.href);
          history.replaceState(0, '', url);
          dispatchEvent(new PopStateEvent('popstate'));
        }""",
        url,
    )
    return settle(page, waits_for_plotly)


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
    settle(page)


def traces(page, chart):
    """What a chart is showing now."""
    return page.eval_on_selector(f'[data-chart="{chart}"]', "(root) => JSON.parse(JSON.stringify(root.data))")


def shapley_bars(page, chart="shares"):
    return next(lengths(trace) for trace in traces(page, chart) if trace["name"] == "Shapley")


def on_screen(page):
    return page.evaluate(ON_SCREEN)


def grab_slider(page, key=None):
    """Hold a slider. Returns a function that drags it to a fraction of its track, and waits for the view."""
    slider = page.locator(f'[data-slider="{key}"]' if key else ".se-slider").first
    slider.locator("[type=range]").hover()
    box = slider.locator("[type=range]").bounding_box()
    thumb = 16 if "se-small" in slider.get_attribute("class") else 22

    def drag_to(fraction, waits=True):
        page.mouse.move(
            box["x"] + thumb / 2 + fraction * (box["width"] - thumb), box["y"] + box["height"] / 2
        )
        if waits:
            page.evaluate("new Promise(requestAnimationFrame)")
            settle(page, waits_for_plotly=False)

    drag_to(0.4)
    page.mouse.down()
    return drag_to
