"""The Own model page, typed into as a person would."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from shapley_core import cli
from tests.driving import (
    PHONE,
    PROJECTOR,
    choose,
    settle,
    shapley_bars,
    turn_to,
    visit,
)

FLOOD_FILE = Path(__file__).parents[2] / "docs/examples/flood.toml"
FLOOD = "Zv + (Q / (Ks * B * sqrt((Zm - Zv) / L)))^0.6"
LAWS = {
    "Zv": ("Triangular", {"low": 49, "mode": 50, "high": 51}),
    "Q": ("Gumbel", {"location": 1013, "scale": 558, "min": 500, "max": 3000}),
    "Ks": ("Normal", {"mean": 30, "sd": 7, "min": 15, "max": 55}),
    "B": ("Triangular", {"low": 295, "mode": 300, "high": 305}),
    "Zm": ("Triangular", {"low": 54, "mode": 55, "high": 56}),
    "L": ("Triangular", {"low": 4990, "mode": 5000, "high": 5010}),
}
CORRELATIONS = [("Q", "Ks", 0.5), ("Zv", "Zm", 0.3), ("L", "B", 0.3)]
PUBLISHED = {"Q": 0.4980, "Ks": 0.0927, "Zv": 0.3994, "Zm": 0.0097, "L": 0.0, "B": 0.0002}
BOXES = "textarea, [data-name=laws] input"
# The published shares are good to ±0.001, and the page's own interval is about as wide.
TOLERANCE = 0.003


def enter(box, text):
    box.fill(str(text))
    box.blur()


def bars(page):
    page.locator('[data-chart="shares"] .bars').first.wait_for()
    settle(page)
    return shapley_bars(page)


def test_the_flood_model_from_scratch_gives_the_published_shares(page, url, tmp_path, capsys):
    visit(page, f"{url}own-model")
    page.get_by_role("button", name="Start from").click()
    page.get_by_role("button", name="A blank page").click()
    formula = page.get_by_role("textbox", name="Formula", exact=True)
    expect(formula).to_be_empty(timeout=60_000)
    enter(formula, FLOOD)
    for name, (law, parameters) in LAWS.items():
        row = page.locator(f"[data-name=law-{name}]")
        choose(page, name, law)
        for parameter, value in parameters.items():
            enter(row.get_by_label(parameter, exact=True), value)
    page.get_by_role("tab", name="Dependence").click()
    for number, (first, second, value) in enumerate(CORRELATIONS, 1):
        row = page.locator("[data-name=fields]", has=page.locator(f"[data-name=pair1-{number}]"))
        row.get_by_role("combobox").first.select_option(first)
        row.get_by_role("combobox").last.select_option(second)
        enter(row.get_by_role("textbox"), value)
    expect(page.get_by_text("(L, B) 0.3")).to_be_attached(timeout=60_000)
    shares = bars(page)
    assert dict(zip(LAWS, shares, strict=True)) == pytest.approx(PUBLISHED, abs=TOLERANCE)

    page.reload()
    assert bars(page) == shares
    expect(formula).to_have_value(FLOOD)

    with page.expect_download() as download:
        page.get_by_role("button", name="Save", exact=True).click()
    download.value.save_as(tmp_path / "study.toml")
    assert cli.main(["run", str(tmp_path / "study.toml"), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["shapley"] == pytest.approx(shares, abs=1e-6)

    typed = page.eval_on_selector_all(BOXES, "(boxes) => boxes.map((box) => box.value)")
    page.get_by_role("button", name="Start from").click()
    page.get_by_role("button", name="A blank page").click()
    expect(formula).to_be_empty(timeout=60_000)
    page.get_by_role("button", name="Open").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "study.toml")
    expect(formula).to_have_value(FLOOD, timeout=60_000)
    assert bars(page) == shares
    assert page.eval_on_selector_all(BOXES, "(boxes) => boxes.map((box) => box.value)") == typed


def test_a_file_opens_and_a_faulty_one_changes_nothing(tab, url):
    def open_file(content):
        tab.get_by_role("button", name="Open").click()
        upload = {"name": "![a](b).toml", "mimeType": "text/plain", "buffer": content}
        tab.locator("input[type=file]").set_input_files(upload)

    turn_to(tab, f"{url}own-model")
    formula = tab.get_by_role("textbox", name="Formula", exact=True)
    open_file(FLOOD_FILE.read_bytes())
    expect(formula).to_have_value(FLOOD, timeout=60_000)
    settle(tab)
    assert bars(tab) == pytest.approx(list(PUBLISHED.values()), abs=TOLERANCE)
    open_file(b"format = 4")
    expect(tab.get_by_role("alert")).to_contain_text("![a](b).toml was not opened", timeout=60_000)
    expect(tab.get_by_role("alert")).to_contain_text("in format 4")
    expect(formula).to_have_value(FLOOD)


def test_formula_and_answer_share_the_first_screen_and_fit_a_phone(tab, url):
    turn_to(tab, f"{url}own-model?start=flood")
    bars(tab)
    for selector in ("textarea", ".katex-display", '[data-chart="shares"]', ".se-sentence"):
        box = tab.locator(selector).first.bounding_box()
        assert box["y"] + box["height"] <= PROJECTOR["height"], selector
    tab.set_viewport_size(PHONE)
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    settle(tab)
    assert tab.locator(".se-app").evaluate("main => main.scrollWidth") <= PHONE["width"]


def test_every_kind_of_term_is_typeset(tab, url):
    turn_to(tab, f"{url}own-model?start=blank")
    names = "x_max_2 + λ^2^x1 + größe² + 高さ + Omega*cbrt(x1) + 1e-3*pi*e^x1"
    functions = "if(0 < x1 <= 1 and not λ != 2, |x1|, floor(λ)) + ceil(λ)/log10(2) + gamma(3)*atan(x1)"
    enter(tab.get_by_role("textbox", name="Formula", exact=True), f"{names} + {functions}")
    expect(tab.locator("[data-name=typeset] .katex-html")).to_contain_text("otherwise", timeout=60_000)
    expect(tab.locator(".katex-error")).to_have_count(0)
