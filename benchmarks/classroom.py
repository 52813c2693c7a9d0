"""`make classroom`: frame times and redraw times in Chromium, then a room on one server."""

import argparse
import asyncio
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from shapley_core.studies.fields import as_address
from shapley_core.studies.files import read_study
from shapley_core.teaching.explorer.setting import Setting
from shapley_core.views.controls import address_of

from .load import room
from .scoring import print_header, print_row

# The tests' helpers start the server and the browser. They have no annotations, so mypy is kept out.
driving: Any = import_module("tests.driving")

_PORTFOLIO = Setting.initial("portfolio").study_to_edit()
_LAYER = Path(__file__).parent.parent / "docs/examples/deductible.toml"
#: Long addresses, by the names that the table gives them.
TYPED = {
    "own-model (the portfolio, typed)": address_of("own-model", as_address(_PORTFOLIO) | {"view": "rho"}),
    "own-model (deductible.toml)": address_of("own-model", as_address(read_study(_LAYER.read_bytes()))),
}
#: An address, and the key of the slider that is dragged.
DRAGGED = [
    ("", "rho"),
    ("", "b1"),
    ("start", "cost"),
    ("anova?part=pieces", "a"),
    ("sobol-indices", "b1"),
    ("sobol-indices?part=dependent", "rho"),
    ("what-breaks?law=gaussian", "rho"),
    ("what-breaks?part=stone-hooker", "theta"),
    ("dependent-inputs?part=transform", "rho"),
    ("linear-gaussian", "rho"),
    ("turtles", "p1"),
    ("two-inputs", "rho"),
    ("which-number", "rho"),
    ("?f=ishigami&copula=clayton", "rho"),
    ("?f=portfolio", "rho"),
    ("own-model (the portfolio, typed)", "rho"),
    ("?f=portfolio", "b1"),
    ("own-model (the portfolio, typed)", "set-b1"),
    ("?f=maximum&d=4&copula=gumbel&view=numbers", "b1"),
    ("own-model (deductible.toml)", "set-deductible"),
    ("?f=flood", "rho"),
    ("?f=borehole", "rho"),
    ("?f=borehole&copula=clayton", "rho"),
]
CHANGED = ["", "?f=ishigami", "?f=ishigami&among=all", "?f=product", "?f=sobol-g&d=3"]
COPULAS = ["student", "clayton", "gumbel", "frank", "gaussian"]
# One step of the slider a frame. A view counts when its own value is written beside the slider.
DRAG = """async (key) => {
  const [box, track] = document.querySelectorAll(`[data-slider=${key}] input`), times = [], shown = new Set();
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  for (let step = 0; step <= 120; step++) {
    const started = performance.now();
    track.value = +track.min + (track.max - track.min) * step / 120;
    track.dispatchEvent(new Event('input'));
    await frame();
    times.push(performance.now() - started);
    shown.add(box.value);
  }
  track.dispatchEvent(new Event('change'));
  return [times, shown.size - 1];
}"""
# From the change to the frame that shows other bars.
_WATCH_THE_BARS = """() => {
  window.redrawn = new Promise((done) => ['keydown', 'change'].forEach((type) => {
    addEventListener(type, ({ timeStamp }) => {
      const report = () => requestAnimationFrame(() => done(performance.now() - timeStamp));
      const moves = new MutationObserver(() => (moves.disconnect(), report()));
      moves.observe(document.querySelector('[data-chart=shares]'), {subtree: true, attributeFilter: ['d']});
    }, {once: true, capture: true});
  }));
}"""


def _spread(times: list[float]) -> list[str]:
    return [f"{value:.0f}" for value in np.percentile(times, [50, 95])]


def _time_to_bars(page: Any, act: Callable[[], object]) -> float:
    page.evaluate(_WATCH_THE_BARS)
    act()
    milliseconds = page.evaluate("window.redrawn")
    driving.settle(page)
    return float(milliseconds)


def change_times(page: Any) -> list[str]:
    """β and the copula change in turn, so that no setting comes from the cache."""
    by_beta, by_copula = [], []
    menu = page.get_by_role("combobox", name="Copula")
    for step, copula in enumerate(COPULAS * 2):
        page.get_by_label("β₁").first.fill(f"{3 + step / 10:g}")
        by_beta.append(_time_to_bars(page, partial(page.keyboard.press, "Enter")))
        by_copula.append(_time_to_bars(page, partial(menu.select_option, copula)))
    return [*_spread(by_beta), *_spread(by_copula)]


def drag_times(page: Any, key: str) -> list[str]:
    times, views = page.evaluate(DRAG, key)
    return [*_spread(times), f"{np.mean(times):.0f}", f"{1000 * views / sum(times):.0f}"]


def browser_times() -> None:
    with driving.serving() as server, driving.chromium() as browser:
        page = driving.open_page(browser)
        columns = ["Address", "Slider", "Median", "95th percentile", "Mean", "Views a second"]
        print_header("Milliseconds a frame during a drag", columns)
        for address, key in DRAGGED:
            driving.visit(page, server.url + TYPED.get(address, address))
            print_row([f"/{address}", key, *drag_times(page, key)])
        columns = ["Address", "β: median", "95th percentile", "Copula: median", "95th percentile"]
        print_header("Milliseconds from a change to the new bars", columns)
        for address in CHANGED:
            driving.visit(page, server.url + address)
            print_row([f"/{address}", *change_times(page)])


def _files_of(url: str) -> list[str]:
    """What Chromium fetches for a first visit."""
    with driving.chromium() as browser:
        page, asked = driving.open_page(browser), []
        page.on("request", lambda request: asked.append(request.url))
        driving.visit(page, url)
    return [one for one in dict.fromkeys(asked) if one.startswith("http") and "/view?" not in one]


def load(students: int, seconds: float, *, with_heavy: bool) -> None:
    with driving.serving("--workshop") as server:
        files = _files_of(server.url)
        family = [process := psutil.Process(server.pid), *process.children()]
        while not all(one.cpu_percent(0.5) < 5 for one in family * 2):  # It is still warming up.
            time.sleep(1)
        record = asyncio.run(room(server.url, files, server.pid, students, seconds, with_heavy=with_heavy))
    waits = np.array(record.waits)
    found = {
        "Changes": len(waits),
        "Processor ms a change": f"{1000 * record.processor_seconds / len(waits):.0f}",
        "Whole before the next": f"{record.finished / len(waits):.0%}",
        "Within 1 s": f"{np.mean(waits <= 1):.1%}",
        "Median, 95th percentile (ms)": ", ".join(_spread(list(1000 * waits))),
        "Joining (s)": f"{np.median(record.joins):.1f}, at most {max(record.joins):.1f}",
        "Errors": len(record.errors),
        "Memory by minute (MB)": record.megabytes,
    }
    print_header(f"{students} students for {seconds:g} seconds", list(found))
    print_row(list(found.values()))
    for error in list(dict.fromkeys(record.errors))[:5]:
        print(error)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["browser", "load"])
    parser.add_argument("--students", type=int, nargs="+", default=[30])
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--heavy", action="store_true", help="one more student asks only for heavy jobs")
    given = parser.parse_args()
    if given.only != "load":
        browser_times()
    for count in given.students if given.only != "browser" else ():
        load(count, given.seconds, with_heavy=given.heavy)
