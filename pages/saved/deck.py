"""The file around the views: scripts, styles and fonts, all inside it."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import cache
from math import inf
from urllib.parse import parse_qsl, urlsplit

from shapley_core import InputError
from shapley_core.notation import listing

from ..frames import MODULES
from ..parts.server import BROWSER_FILES, SCRIPTS, STREAMLIT_FILES, compressed
from .view import template

MAX_VIEWS = 100
# For frames. The scripts and fonts take 2.9 MB, so a view stays within 6 MB and a deck within 15.
_VIEW_BYTES, _DECK_BYTES = 2_500_000, 11_000_000
_LIVE_ONLY = ("address.js", "component.js", "menu.js", "releases.js", "plotly.js")
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
    "img-src data: blob:; font-src data:"
)
_START = """
window.unpack = (packed) => {
  const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).text();
};
const textContent = await unpack(document.querySelector("#plotly").textContent);
document.head.append(Object.assign(document.createElement("script"), { textContent }));
await import("se/saved.js");
"""
_NAV = (
    '<button value="-1" aria-label="Back">‹</button> <output></output> '
    '<button value="1" aria-label="On">›</button>'
)


def _as_url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _font(name: str) -> str:
    return f"url({_as_url((STREAMLIT_FILES / 'media' / name).read_bytes(), 'font/woff2')})"


@cache
def _head() -> str:
    modules = {
        f"se/{name}": _as_url(
            re.sub(rb'(from |import |import\()"\./(?=\w+\.js")', rb'\1"se/', path.read_bytes()),
            "text/javascript",
        )
        for name, path in SCRIPTS.items()
        if name not in _LIVE_ONLY
    }
    katex = next(STREAMLIT_FILES.glob("css/index.*.css")).read_text("utf-8")
    katex = re.sub(r"url\(\.\./media/([^)]+)\)", lambda found: _font(found[1]), katex)
    sans = _font(next(STREAMLIT_FILES.glob("media/SourceSansVF-Upright*")).name)
    *usual, presenter = (
        (BROWSER_FILES / f"{name}.css").read_text("utf-8")
        for name in ("saved", "style", "unanswered", "presenter")
    )
    return (
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Shapley Explorer</title>'
        '<link rel="icon" href="data:,">'
        f'<style>@font-face{{font-family:"Source Sans";font-weight:200 900;src:{sans}}}</style>'
        f"<style>{katex}{''.join(usual)}</style>"
        f'<style id="presenter">{presenter}</style>'
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>'
        f'<script type="text/plain" id="plotly">{b64encode(compressed("plotly.js")).decode()}</script>'
    )


def parsed(address: str) -> tuple[str, dict[str, str]]:
    """The page and the values of a link from the app, with or without its host."""
    try:
        parts = urlsplit(address)
    except ValueError:
        raise InputError(f"{address[:80]!r} is not an address.") from None
    page = parts.path.rstrip("/").rpartition("/")[2]
    # Behind a proxy, the home page is a path of the host's choosing.
    page = "" if page not in MODULES and parts.netloc and parts.path.endswith("/") else page
    if page == "own-data":
        raise InputError("Own data has nothing to drag, and no address holds its table. Save its report.")
    if page not in MODULES:
        known = listing([f"/{path}" for path in MODULES if path != "own-data"])
        raise InputError(f"There is no page {page[:80]!r}. The pages are {known}.")
    return page, dict(parse_qsl(parts.query, keep_blank_values=True))


def deck(
    addresses: Sequence[str], seconds_a_view: float = inf, check: Callable[[], None] = lambda: None
) -> str:
    if len(addresses) > MAX_VIEWS:
        raise InputError(f"A file holds at most {MAX_VIEWS} views, not {len(addresses)}.")
    views: list[str] = []
    for page, params in [*map(parsed, addresses)]:
        # Most views are small, so one may take several times its share of what is left.
        room = (_DECK_BYTES - sum(map(len, views))) * 3 // (len(addresses) - len(views) + 2)
        views.append(template(page, params, min(room, _VIEW_BYTES), seconds_a_view, check))
    return (
        f'<!doctype html><html lang="en"><head>{_head()}</head><body>'
        '<main class="stMain"><div class="stMainBlockContainer">This file needs JavaScript.</div></main>'
        f"<nav{' hidden' * (len(views) == 1)}>{_NAV}</nav>{''.join(views)}"
        f'<script type="module">{_START}</script></body></html>'
    )
