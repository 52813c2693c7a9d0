"""Find clipped or overlapping text, and what axe finds: python -m tests.audit [--axe FILE] [ADDRESS...]

With no address it looks at every test function, view and lesson part, on a projector and on a phone.
"""

import argparse
import sys
from pathlib import Path

from tests.driving import PHONE, PROJECTOR, chromium, open_page, parts_of, serving, turn_to

FAULTS = (Path(__file__).parent / "audit.js").read_text("utf-8")
_AXE = """async () => (await axe.run({resultTypes: ['violations']})).violations
  .filter((one) => ['serious', 'critical'].includes(one.impact))
  .map((one) => `${one.id}, ${one.nodes.length} times, as in ${one.nodes[0].html.slice(0, 160)}`)"""
_VIEWS = "why why&step=orders rho copulas beta freezing cloud subsets groups pairs proportional event"
_VIEWS += " convergence numbers"


def every_address():
    from pages.addresses import TITLES
    from shapley_core.models.catalogue import CATALOGUE

    found = [f"?f={function}&view={view}" for function in CATALOGUE for view in ("rho", "why")]
    found += [f"?f={function}&view={view}" for function in ("linear", "wing") for view in _VIEWS.split()]
    found += [f"own-model?view={view}" for view in ("numbers", "why", "rho", "copulas", "beta")]
    found += [f"lesson?lesson=drug-level&slide={number}" for number in (1, 2, 3)] + ["lesson?lesson=lecture"]
    for page in filter(None, TITLES):
        found += [f"{page}?part={part}" for part in parts_of(page)] or [page]
    return list(dict.fromkeys(found))


def faults(page, url, *, presented=False):
    turn_to(page, url + ("&" if "?" in url else "?") + "present=1" if presented else url)
    is_form = any(name in url for name in ("own-", "my-", "reference", "view=numbers"))
    return page.evaluate(FAULTS, presented and not is_form)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("addresses", nargs="*")
    parser.add_argument("--axe", type=Path, help="axe.min.js, from the npm package axe-core")
    arguments = parser.parse_args()
    looks = {"projector": {"viewport": PROJECTOR}, "phone": {"viewport": PHONE, "has_touch": True}}
    addresses, count = arguments.addresses or every_address(), 0
    with serving() as server, chromium() as browser:
        for name, look in looks.items():
            page = open_page(browser, **look)
            page.on("pageerror", print)
            for address in addresses:
                found = faults(page, server.url + address.lstrip("/"), presented=name == "projector")
                if arguments.axe and name == "phone":
                    page.evaluate(arguments.axe.read_text("utf-8") + ";0")
                    found += page.evaluate(_AXE)
                count += len(found)
                for fault in found:
                    print(f"{name}, {address}: {fault}", flush=True)
            page.close()
    print(f"{count} faults at {len(addresses)} addresses")
    sys.exit(bool(count))
