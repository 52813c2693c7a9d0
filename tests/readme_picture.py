"""Record the README's picture again: python -m tests.readme_picture"""

from io import BytesIO

import numpy as np
from PIL import Image

from tests.driving import ROOT, chromium, open_page, place_of, serving, settle, visit

# A headless browser draws no pointer.
HAND = """<svg id="hand" viewBox="0 0 24 28" width="46"
  style="position: fixed; z-index: 1000000; translate: -18px -3px; pointer-events: none">
  <path d="M7.5 15V3.5a2 2 0 0 1 4 0V10a1.8 1.8 0 0 1 3.6 0v1a1.7 1.7 0 0 1 3.4 0v1.2a1.6 1.6
    0 0 1 3.2 0V19q0 4-2.7 7.5H10L2.5 16.5a1.8 1.8 0 0 1 2.8-2.2L7.5 17z"
    fill="white" stroke="#1f2430" stroke-width="1.3" stroke-linejoin="round"/></svg>"""

if __name__ == "__main__":
    frames = []
    with serving() as server, chromium() as browser:
        page = open_page(browser)
        visit(page, server.url + "?rho=0")
        page.evaluate("(hand) => document.body.insertAdjacentHTML('beforeend', hand)", HAND)
        page.mouse.move(*place_of(page, "sweep", 0, 0.97))
        page.mouse.down()
        for rho in np.linspace(0, 0.95, 20):
            x, y = place_of(page, "sweep", rho, 0.97)
            page.mouse.move(x, y)
            page.evaluate("([x, y]) => Object.assign(hand.style, {left: `${x}px`, top: `${y}px`})", [x, y])
            settle(page)
            frames.append(Image.open(BytesIO(page.screenshot())).convert("RGB"))
    palette = frames[-1].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    pauses = [900, *[130] * (len(rest) - 1), 2200]
    first.save(ROOT / "docs/explorer.gif", save_all=True, append_images=rest, duration=pauses, loop=0)
