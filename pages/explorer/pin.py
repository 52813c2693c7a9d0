"""Keep a result, change something, and see before and after side by side."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from shapley_core import Indices, InputError
from shapley_core.plots.shares import on_one_scale, share_bars
from shapley_core.reporting import narration
from shapley_core.results.indices import half_widths
from shapley_core.teaching.explorer.setting import Setting
from shapley_core.views import model_views
from shapley_core.views.controls import is_among
from shapley_core.views.page import Page
from shapley_core.views.result_views import BARS, HEIGHT, to_origins

from . import controls

#: Its value is the part of an address that makes up a setting.
KEY = "pin"
_KEYS_IN_JSON = {"function": "f", "size": "d", "structure": "among"}


def button(page: Page, setting: Setting) -> None:
    if page.get(KEY):
        page.button("Unpin", {KEY: None})
        return
    usable = {key: value for key, value in page.values.items() if key not in page.unusable}
    kept = {key: value for key, value in usable.items() if is_among(key, controls.KEYS)}
    page.button("Pin this result", {KEY: urlencode({"f": setting.function} | kept)})


def _values_in(pinned: str) -> dict[str, str]:
    if not pinned.startswith("{"):
        return dict(parse_qsl(pinned, strict_parsing=True))
    # Links that people have shared hold it as JSON.
    fields: dict[str, Any] = json.loads(pinned)
    fields |= {f"b{j}": value for j, value in enumerate(fields.pop("beta", ()), 1)}
    if "pair" in fields:
        fields["pair"] = "-".join(str(position + 1) for position in fields["pair"])
    return {_KEYS_IN_JSON.get(name, name): str(value) for name, value in fields.items()}


def _setting(page: Page) -> Setting:
    """It is read by the controls themselves, on a page that nobody sees."""
    refusal = InputError("The pinned setting in this address cannot be read.")
    try:
        values = _values_in(page.get(KEY))
    except (ValueError, TypeError, RecursionError):
        raise refusal from None
    setting, _ = controls.show(unseen := Page(page.path, values, page.host, page.job))
    if unseen.unusable or "f" not in values:
        raise refusal
    return setting


def pinned(page: Page) -> tuple[Setting, Indices] | None:
    if not page.get(KEY):
        return None
    try:
        setting = _setting(page)
        return setting, model_views.solve(page, setting.study())
    except InputError as error:
        page.warning(error)
        return None


def compare(
    page: Page, setting: Setting, earlier: Indices, result: Indices, titles: Mapping[str, str]
) -> None:
    """``setting`` and ``earlier`` are the pinned ones."""
    figures = [
        share_bars(earlier, titles=setting.entry.titles, height=HEIGHT),
        share_bars(result, titles=titles, height=HEIGHT),
    ]
    on_one_scale(figures)
    before, after = page.columns([1, 1], "pinned")
    caption, page.caption = page.caption, [setting.in_words()]
    with before:
        page.chart("pinned", figures[0], BARS)
        page.verdict(f"Pinned: {setting.in_words()}", earlier)
    page.caption = caption
    change = narration.headline(result)
    if earlier.names == result.names:
        change = narration.largest_change(earlier, result.shapley, half_widths(result, "shapley"))
    with after:
        page.chart("shares", figures[1], BARS, opens=to_origins(result))
        page.verdict(f"Now. {change}", result)
