"""Use the app at random and with no pauses: python -m tests.hurry [--help]

After every burst of actions the page must show the same view as its address opened afresh.
"""

import argparse
import random
import tempfile
from collections import Counter
from contextlib import contextmanager
from itertools import zip_longest
from urllib.parse import urlsplit

from pages.addresses import LESSONS
from tests.driving import PROJECTOR, chromium, serving, settle, visit

PATHS = ["", "start", *LESSONS, "reference", "own-model", "own-data"]
_BURST = 20
_WORDS = ["0", "1", "2.5", "-0.5", "0.9", "", "a + b*c", "x1 +", "price*sale", "1e9", "<b>", "1\n.5 1"]
_TARGETS = {
    "click": "main :is(button, summary, a):not(nav *, .se-slider *, [data-name=title] > button, .modebar *)",
    # The menu that asks for millions of runs is left alone, as it would only test the tester's patience.
    "menu": "select:not([id$=effort])",
    "page": "nav > a",
    "lessons": "nav button",
    "lesson": "nav .se-menu-panel a",
    "drag": ".se-slider [type=range]",
    "play": ".se-slider button",
    "type": "[type=text], textarea",
    "present": "[data-name=title] > button",
}
_WEIGHTS = {"click": 24, "menu": 12, "page": 4, "lessons": 10, "drag": 12, "play": 5, "type": 12}
_WEIGHTS |= {"present": 4, "clicker": 7, "back": 9, "forward": 3, "wait": 6}
_PICK = """([selector, chance]) => {
  const all = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const one = all[Math.floor(chance * all.length)];
  one?.scrollIntoView({block: 'nearest'});
  const box = one?.getBoundingClientRect();
  return one && [box.x, box.y + box.height / 2, box.width, one.ariaLabel ?? one.textContent.slice(0, 30)];
}"""
_CHOOSE = """([selector, chance, luck]) => {
  const all = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const menu = all[Math.floor(chance * all.length)];
  if (!menu) return null;
  menu.focus();
  menu.selectedIndex = Math.floor(luck * menu.length);
  const chosen = `${menu.id} ${menu.value}`;
  if (!menu.selectedOptions[0].hidden) menu.dispatchEvent(new Event('change', {bubbles: true}));
  return chosen;
}"""
_VIEW = """() => {
  const all = (selector, read) => [...document.querySelectorAll(`main :is(${selector})`)].map(read);
  return {
    address: [location.href],
    hasMenu: [Boolean(document.querySelector('nav'))],
    words: all('h1, p[class^=se-], annotation, .se-verdict', (one) => one.textContent),
    labels: all('.bartext, .textpoint', (one) => one.textContent),
    boxes: all('input:not([type=file]), textarea, select',
      (one) => one.validity.customError ? 'refused' : `${one.ariaLabel ?? one.id}: ${one.value}`),
    chosen: all('[aria-checked=true], [aria-pressed=true], .se-chosen > button', (one) => one.textContent),
    charts: all('.se-chart', (one) => one.dataset.chart + JSON.stringify(one.shown.data)),
  };
}"""


class Hand:
    def __init__(self, page, seed):
        self.page, self.rng, self.log, self.done = page, random.Random(seed), [], Counter()

    def _aim(self, kind):
        """Moves to any one target of this kind, without waiting for it to be ready."""
        found = self.page.evaluate(_PICK, [_TARGETS[kind], self.rng.random()])
        if found:
            x, y, width, label = found
            self.page.mouse.move(x + width * self.rng.uniform(0.2, 0.6), y)
            self.log.append(f"{kind} {label}")
        return found

    def _click(self, kind):
        if found := self._aim(kind):
            for count in range(1, 2 + (self.rng.random() < 0.1)):
                self.page.mouse.down(click_count=count)
                self.page.mouse.up(click_count=count)
        return found

    def _leave(self, how):
        self.log.append(how)
        if how == "clicker":
            self.page.keyboard.press(self.rng.choice(["PageDown", "PageDown", "PageUp"]))
        else:
            self.page.evaluate(f"history.{how}()")

    def act(self):
        """One action. If the page offers none of the kind that is drawn, another is drawn."""
        while True:
            (kind,) = self.rng.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
            if self._try(kind):
                self.done[kind] += 1
                return

    def _try(self, kind):
        if kind == "wait":
            self.log.append(kind)
            self.page.wait_for_timeout(400 * self.rng.random())
            return True
        if kind in ("clicker", "back", "forward"):
            self._leave(kind)
            return True
        if kind == "menu":
            chosen = self.page.evaluate(_CHOOSE, [_TARGETS[kind], self.rng.random(), self.rng.random()])
            self.log.append(f"menu {chosen}")
            return chosen
        found = (self._aim if kind == "drag" else self._click)(kind)
        if found and kind == "lessons":
            self._click("lesson")
        elif found and kind == "type":
            self.page.keyboard.press("Control+a")
            self.page.keyboard.type(word := self.rng.choice(_WORDS))
            self.page.keyboard.press(end := self.rng.choice(["Enter", "Tab", "Shift"]))
            self.log.append(f"{word!r} {end}")
        elif found and kind == "drag":
            x, y, width, _ = found
            self.page.mouse.down()
            self.page.mouse.move(x + width * self.rng.random(), y, steps=2)
            if self.rng.random() < 0.25:
                self._leave(self.rng.choice(["back", "clicker"]))
            self.page.mouse.up()
        return found

    def let_go(self):
        self.page.evaluate("document.querySelector('.se-slider [aria-pressed=true]')?.click()")
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.press("Escape")
        settle(self.page)


def _contrast(here, there):
    """Two long texts, from shortly before they part."""
    here, there = str(here), str(there)
    start = max([one == other for one, other in zip_longest(here, there)].index(False) - 60, 0)
    return f"{here[:20]}… {here[start : start + 200]}\nAfresh: {there[start : start + 200]}"


def _compare(page, other):
    shown = page.evaluate(_VIEW)
    visit(other, *shown["address"])
    afresh = other.evaluate(_VIEW)
    for part in shown:
        for here, there in zip_longest(shown[part], afresh[part]):
            # A number out of range stays in its box, marked, and never reaches the address.
            assert here in (there, "refused"), f"At {shown['address']}, in {part}:\n{_contrast(here, there)}"


def hurry(page, other, url, *, actions, seed):
    """``other`` is a second page, which opens each address afresh. Returns what was done, and where."""
    hand, paths = Hand(page, seed), Counter()
    # In place of the blank page, so that Back cannot leave the app.
    with page.expect_navigation():
        page.evaluate("(address) => location.replace(address)", url + hand.rng.choice(PATHS))
    settle(page)
    for done in range(1, actions + 1):
        page.bring_to_front()
        hand.act()
        paths[urlsplit(page.url).path] += 1
        if done % _BURST and done < actions:
            continue
        try:
            hand.let_go()
            _compare(page, other)
        except Exception as error:
            error.add_note(f"After action {done} of seed {seed}: {'; '.join(hand.log[-2 * _BURST :])}")
            raise
    return hand.done, paths


@contextmanager
def _firefox(path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # This channel drives a stock Firefox. Its panel of downloads would take the focus and keep it.
        settings = {"browser.download.alwaysOpenPanel": False, "browser.download.panel.shown": True}
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=path, firefox_user_prefs=settings
        )
        yield browser.new_context(viewport=PROJECTOR)
        browser.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--firefox", metavar="PATH")
    parser.add_argument("--workshop", action="store_true")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryFile("w+") as log,
        serving(*["--workshop"] * arguments.workshop, stderr=log) as server,
        _firefox(arguments.firefox) if arguments.firefox else chromium() as browser,
    ):
        faults = []
        browser.on("weberror", lambda failure: faults.append(failure.error.stack))
        try:
            pages = browser.new_page(), browser.new_page()
            how = {"actions": arguments.actions, "seed": arguments.seed}
            print(*hurry(*pages, server.url, **how), sep="\n")
        finally:
            log.seek(0)
            print(logged := log.read(), *faults, sep="\n")
        assert not faults and "Traceback" not in logged
