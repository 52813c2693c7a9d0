"""Compare an exported lecture with the app at every stop: python -m tests.lecture FILE.html"""

import gzip
import json
import re
import sys
from base64 import b64decode
from pathlib import Path

from pages.navigation import finished_view
from pages.own_lesson.contents import presented
from shapley_core.hosting.library import Library
from shapley_core.views.tree import every_node
from tests.driving import chromium, open_page, settle

LECTURE = presented("lecture", Library().get("lecture"))
# An arrow key goes from stop to stop.
_WALK = """async (key) => {
  const [box, track] = document.querySelectorAll(`[data-slider=${key}] input`), seen = [];
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  const go = async (move) => {
    track.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
    move();
    track.dispatchEvent(new Event('input'));
    track.dispatchEvent(new PointerEvent('pointerdown'));
    track.dispatchEvent(new Event('change'));
    while (document.querySelector('[aria-busy=true]')) await new Promise((done) => setTimeout(done));
  };
  await go(() => (track.value = track.min));
  while (box.value !== seen.at(-1)?.value) {
    seen.push({
      value: box.value,
      words: all('.se-sentence, .se-warning, .se-error, .se-latex annotation', (one) => one.textContent),
      figures: JSON.stringify(all('.se-chart', (one) => one.shown)),
    });
    await go(() => track.stepUp());
  }
  return seen;
}"""


def _in_the_app(path, values):
    nodes = list(every_node(json.loads(finished_view(path, values))["nodes"]))
    said = (node for node in nodes if node["role"] in ("sentence", "warning", "error", "latex"))
    words = [" ".join(filter(None, [node.get("badge"), node["text"]])) for node in said]
    return words, [node["figure"] for node in nodes if node["role"] == "chart"]


def compare(page, file):
    """Returns the values at which each slide's sliders stop."""
    slides = re.findall(r'class="slide">([^<]*)', file.read_text("utf-8"))
    found = []
    for number, (address, packed) in enumerate(zip(LECTURE, slides, strict=True), 1):
        path, values = address
        page.goto(f"{file.as_uri()}#{number}")
        page.get_by_text(f"{number} / {len(slides)}").wait_for()
        settle(page, waits_for_plotly=False)
        found.append({})
        for key, stops in json.loads(gzip.decompress(b64decode(packed)))["stops"].items():
            seen = page.evaluate(_WALK, key)
            found[-1][key] = [float(shown["value"]) for shown in seen]
            assert found[-1][key] == [value for value, _ in stops], (address, key)
            for shown in seen:
                words, figures = _in_the_app(path, values | {key: shown["value"]})
                # The same formula, though a coefficient with no stops is no handle.
                said = [one.replace("{fixed=", "{handle=") for one in shown["words"]]
                assert said == words, (address, key, shown["value"])
                assert json.loads(shown["figures"]) == figures, (address, key, shown["value"])
    return found


if __name__ == "__main__":
    with chromium() as browser:
        every = compare(open_page(browser), Path(sys.argv[1]).resolve())
    for address, sliders in zip(LECTURE, every, strict=True):
        print(address[1]["slide"], {key: len(stops) for key, stops in sliders.items()})
    print(f"All {sum(len(stops) for sliders in every for stops in sliders.values())} stops agree.")
