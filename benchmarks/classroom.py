"""`make classroom`: frame times and redraw times in Chromium, then a room on one server.

With `--against COMMIT`, that commit takes turns with this tree, as a host's speed drifts. Any package that
only it needs is installed.
"""

import argparse
import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from .load import room
from .scoring import print_header, print_row

# The tests' helpers start the server and the browser. They have no annotations, so mypy is kept out.
driving: Any = import_module("tests.driving")

# Starts any release from its own folder, which `python -m shapley_core` does not.
_COMMAND = (sys.executable, "-c", "from shapley_core.cli import main; main()")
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
# Marks that a script moves count as well as a redraw by Plotly, unless they may be interpolated.
_WATCH_REDRAW = """(mayBeInterpolated) => {
  window.redrawn = new Promise((done) => addEventListener('keydown', (key) => {
    const chart = document.querySelector('[data-chart=shares]');
    const report = () => requestAnimationFrame(() => done(performance.now() - key.timeStamp));
    chart.once('plotly_afterplot', report);
    const moves = new MutationObserver(() => (moves.disconnect(), report()));
    const bars = chart.querySelector('.barlayer');
    if (!mayBeInterpolated) moves.observe(bars, {subtree: true, attributeFilter: ['d']});
  }, {once: true, capture: true}));
}"""


def _spread(times: list[float]) -> list[str]:
    return [f"{value:.0f}" for value in np.percentile(times, [50, 95])]


def _time_to_bars(page: Any, *, may_be_interpolated: bool = False) -> float:
    page.evaluate(_WATCH_REDRAW, may_be_interpolated)
    page.keyboard.press("Enter")
    milliseconds = page.evaluate("window.redrawn")
    driving.settle(page)
    return float(milliseconds)


def _release_times(page: Any) -> list[str]:
    """β and the copula change in turn, so that no setting comes from the cache."""
    by_beta, by_copula = [], []
    for step, copula in enumerate(_COPULAS * 2):
        page.get_by_label("β₁").first.fill(f"{3 + step / 10:g}")
        by_beta.append(_time_to_bars(page, may_be_interpolated=True))
        page.get_by_role("combobox", name="Copula").click()
        page.keyboard.type(copula)
        page.get_by_role("option", name=copula).hover()
        by_copula.append(_time_to_bars(page))
    return [*_spread(by_beta), *_spread(by_copula)]


def browser_times(tree: Path) -> None:
    with driving.serving(command=_COMMAND, cwd=tree) as server, driving.chromium() as browser:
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


def _files_of(url: str) -> list[str]:
    """What Chromium fetches for a first visit."""
    with driving.chromium() as browser:
        page, asked = driving.open_page(browser), []
        page.on("request", lambda request: asked.append(request.url))
        driving.visit(page, url)
        page.locator(".se-slider").first.hover()
        page.wait_for_timeout(500)
    return [one for one in dict.fromkeys(asked) if one.startswith("http") and "frames?" not in one]


def load(tree: Path, students: int, seconds: float, *, with_heavy: bool) -> None:
    with driving.serving("--workshop", command=_COMMAND, cwd=tree) as server:
        files = _files_of(server.url)
        family = [process := psutil.Process(server.pid), *process.children()]
        while not all(one.cpu_percent(0.5) < 5 for one in family * 2):  # It is still warming up.
            time.sleep(1)
        record = asyncio.run(room(server.url, files, server.pid, students, seconds, with_heavy=with_heavy))
    waits = np.array(record.waits)
    found = {
        "Changes": len(waits),
        "Processor ms a change": f"{1000 * record.processor_seconds / len(waits):.0f}",
        "With no run": f"{record.in_place / len(waits):.0%}",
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


def _measure(trees: dict[str, Path], arguments: argparse.Namespace) -> None:
    parts: list[Callable[[Path], None]] = [] if arguments.only == "load" else [browser_times]
    for students in arguments.students if arguments.only != "browser" else ():
        parts.append(partial(load, students=students, seconds=arguments.seconds, with_heavy=arguments.heavy))
    for part, (name, tree) in product(parts, trees.items()):
        print(f"\n## {name}")
        part(tree)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["browser", "load"])
    parser.add_argument("--students", type=int, nargs="+", default=[100])
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--heavy", action="store_true", help="one more student asks only for heavy jobs")
    parser.add_argument("--against", metavar="COMMIT")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.against:
            archive = subprocess.check_output(["git", "archive", given.against], cwd=driving.ROOT)
            subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
            install = [sys.executable, "-m", "pip", "install", "--quiet", "-r", "requirements.txt"]
            subprocess.run(install, cwd=folder, check=True)
        earlier = {given.against: Path(folder)} if given.against else {}
        _measure(earlier | {"This tree": driving.ROOT}, given)
