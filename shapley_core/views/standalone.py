"""Pages that carry the app's own renderer, and so need no server. browser/boot.js unpacks them."""

import gzip
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import cache
from html import escape

import orjson

from ..errors import InputError
from ..lessons.lesson import MAX_STEPS
from .assets import ASSETS, compressed
from .controls import Address
from .slides import Allowance, Build, slide

#: Classic scripts, each of which is unpacked when it is first needed.
LIBRARIES = ("plotly", "pdf")
_NOT_MODULES = ("live.js", "server.js", "widget.js", "boot.js", *(f"{name}.js" for name in LIBRARIES))
# Packed. Base 64 adds a third, and scripts and fonts take 3.2 MB: a view stays within 6 MB, a deck within 15.
_VIEW_BYTES, _DECK_BYTES = 1_800_000, 8_000_000
_POLICY = "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data: blob:"


def packed(value: object) -> bytes:
    return gzip.compress(orjson.dumps(value), mtime=0)


@cache
def scripts() -> dict[str, bytes]:
    """Packed, by name."""
    # A module in a data URL has no folder, so each gets a name by which the others import it.
    modules = {
        f"se/{name}": re.sub(r'(from |import )"\./', r'\1"se/', path.read_text("utf-8"))
        for name, path in ASSETS.items()
        if name.endswith(".js") and name not in _NOT_MODULES
    }
    return {"modules": packed(modules)} | {name: compressed(f"{name}.js") for name in LIBRARIES}


def style(font_url: Callable[[str], str]) -> str:
    sheets = "".join(ASSETS[name].read_text("utf-8") for name in ("katex.css", "saved.css", "style.css"))
    return re.sub(r"url\((\S+?\.woff2)\)", lambda found: f"url({font_url(found[1])})", sheets)


def html_page(module: str, title: str, sources: str, head: str, body: str) -> str:
    """It runs ``module``. ``sources`` says from where else than itself it may load, as a browser reads it."""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="default-src {sources}; {_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{escape(title or "Shapley Explorer")}</title><link rel="icon" href="data:,">{head}</head>'
        f"<body><noscript>This page needs JavaScript.</noscript>{body}"
        f'<script data-module="se/{module}">{ASSETS["boot.js"].read_text("utf-8")}</script></body></html>'
    )


def _inline(kind: str, content: bytes) -> str:
    return f'<script type="text/plain" class="{kind}">{b64encode(content).decode()}</script>'


@cache
def _head() -> str:
    sheet = style(lambda name: f"data:font/woff2;base64,{b64encode(ASSETS[name].read_bytes()).decode()}")
    return f"<style>{sheet}</style>{''.join(_inline(*script) for script in scripts().items())}"


def page_that_runs(module: str, body: str = "", title: str = "") -> str:
    """It holds the whole renderer, and may fetch nothing."""
    return html_page(module, title, "'none'; font-src data:", _head(), body)


def deck(build: Build, addresses: Sequence[Address], seconds_a_view: float, title: str = "") -> str:
    if len(addresses) > MAX_STEPS:
        raise InputError(f"A file holds at most {MAX_STEPS} views, not {len(addresses)}.")
    slides: list[bytes] = []
    for address in addresses:
        # Most views are small, so one may take several times its share of what is left.
        room = (_DECK_BYTES - sum(map(len, slides))) * 3 // (len(addresses) - len(slides) + 2)
        slides.append(
            packed(slide(build, address, Allowance(min(max(room, 1), _VIEW_BYTES), seconds_a_view)))
        )
    return page_that_runs("saved.js", "".join(_inline("slide", one) for one in slides), title)
