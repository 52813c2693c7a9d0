"""`make classroom`: frame times and redraw times in Chromium, then thirty students on one server."""

import argparse
import asyncio
import time
from importlib import import_module
from typing import Any

import numpy as np

from .load import room
from .scoring import print_header, print_row

# The tests' helpers start the server and the browser. They have no annotations, so mypy is kept out.
driving: Any = import_module("tests.driving")

_DRAGGED = [
    "",
    "?f=ishigami&copula=clayton",
    "?f=product",
    "?f=flood",
    "linear-gaussian",
    "two-inputs",
    "what-breaks?law=gaussian",
    "what-breaks?part=stone-hooker",
    "dependent-inputs?part=transform",
    "sobol-indices?part=dependent",
]
_RELEASED = ["", "?f=ishigami", "?f=ishigami&among=all", "?f=product", "?f=sobol-g&d=3"]
_COPULAS = ["Student", "Clayton", "Gumbel", "Frank", "Gaussian"]
_WARM_UP_SECONDS = 20
_FRAME_TIMES = """async () => {
  const slider = document.querySelector('.se-slider[data-ready=true] input[type=range]'), times = [];
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  for (let step = 0; step <= 60; step++) {
    const started = performance.now();
    slider.value = +slider.min + (slider.max - slider.min) * step / 60;
    slider.dispatchEvent(new Event('input'));
    await frame();
    times.push(performance.now() - started);
  }
  return times;
}"""
_WATCH_REDRAW = """() => {
  window.redrawn = new Promise((done) => addEventListener('keydown', (key) => {
    const chart = document.querySelector('[data-chart=shares]');
    const report = () => done(performance.now() - key.timeStamp);
    chart.once('plotly_afterplot', () => requestAnimationFrame(report));
  }, {once: true, capture: true}));
}"""


def _spread(times: list[float]) -> list[str]:
    return [f"{value:.0f}" for value in np.percentile(times, [50, 95])]


def _time_to_bars(page: Any) -> float:
    page.evaluate(_WATCH_REDRAW)
    page.keyboard.press("Enter")
    milliseconds = page.evaluate("window.redrawn")
    driving.settle(page)
    return float(milliseconds)


def _release_times(page: Any) -> list[str]:
    """β and the copula change in turn, so that no setting comes from the cache."""
    by_beta, by_copula = [], []
    for step, copula in enumerate(_COPULAS * 2):
        page.get_by_label("β₁").first.fill(f"{3 + step / 10:g}")
        by_beta.append(_time_to_bars(page))
        page.get_by_role("combobox", name="Copula").click()
        page.keyboard.type(copula)
        page.get_by_role("option", name=copula).hover()
        by_copula.append(_time_to_bars(page))
    return [*_spread(by_beta), *_spread(by_copula)]


def browser_times() -> None:
    with driving.serving() as server, driving.chromium() as browser:
        page = driving.open_page(browser)
        print_header("Milliseconds a frame during a drag", ["Address", "Median", "95th percentile"])
        for address in _DRAGGED:
            driving.visit(page, server.url + address)
            page.wait_for_selector('.se-slider[data-ready="true"]')
            print_row([f"/{address}", *_spread(page.evaluate(_FRAME_TIMES))])
        columns = ["Address", "β: median", "95th percentile", "Copula: median", "95th percentile"]
        print_header("Milliseconds from a change to the new bars", columns)
        for address in _RELEASED:
            driving.visit(page, server.url + address)
            print_row([f"/{address}", *_release_times(page)])


def load(students: int, seconds: float) -> None:
    with driving.serving("--workshop") as server:
        time.sleep(_WARM_UP_SECONDS)
        record = asyncio.run(room(server.url, server.pid, students, seconds))
    waits = np.array(record.waits)
    columns = [
        "Changes",
        "Within 1 s",
        "Median (ms)",
        "95th percentile (ms)",
        "Errors",
        "Memory by minute (MB)",
    ]
    print_header(f"{students} students for {seconds:g} seconds", columns)
    print_row(
        [
            len(waits),
            f"{np.mean(waits <= 1):.1%}",
            *_spread(list(1000 * waits)),
            len(record.errors),
            record.megabytes,
        ]
    )
    for error in dict.fromkeys(record.errors):
        print(error)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["browser", "load"])
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=600)
    arguments = parser.parse_args()
    if arguments.only != "load":
        browser_times()
    if arguments.only != "browser":
        load(arguments.students, arguments.seconds)
