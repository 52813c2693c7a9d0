"""Save screenshots of pages: python -m tests.screenshots FOLDER [--as light dark phone tall] ADDRESS..."""

import argparse
import re
from pathlib import Path

from tests.driving import PHONE, PROJECTOR, chromium, open_page, serving, visit

LOOKS = {
    "light": {"viewport": PROJECTOR},
    "dark": {"viewport": PROJECTOR, "color_scheme": "dark"},
    "tall": {"viewport": {**PROJECTOR, "height": 1800}},
    "phone": {"viewport": {**PHONE, "height": 1800}, "has_touch": True},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("addresses", nargs="+", help="such as / or /turtles or '/?f=flood'")
    parser.add_argument("--as", dest="looks", nargs="+", choices=LOOKS, default=["light"])
    arguments = parser.parse_args()
    with serving() as server, chromium() as browser:
        for look in arguments.looks:
            page = open_page(browser, **LOOKS[look])
            page.on("pageerror", print)
            for address in arguments.addresses:
                visit(page, server.url + address.lstrip("/"))
                name = re.sub(r"\W+", "-", address).strip("-")[:80] or "home"
                page.screenshot(path=arguments.folder / f"{name}-{look}.png")
                print(arguments.folder / f"{name}-{look}.png")
            page.close()
