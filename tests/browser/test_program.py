"""Own model with a program, from its design to a drag of ρ."""

from urllib.parse import urlencode

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.driving import (
    choose,
    grab_slider,
    settle,
    shapley_bars,
    visit,
)

STUDY = {"start": "blank", "model": "program", "inputs": "a, b, c", "runs": 80}
STUDY |= {"pair1-1a": "a", "pair1-1b": "c", "pair1-1": 0.8}


def shares(rho):
    """Of 2a + b, where c has correlation ρ with a."""
    return pytest.approx([0.8 - 0.4 * rho**2, 0.2, 0.4 * rho**2], abs=0.01)


def test_a_program_from_its_design_to_a_drag_of_rho(page, url, tmp_path):
    visit(page, f"{url}own-model?{urlencode(STUDY)}")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the design").click()
    download.value.save_as(design := tmp_path / "design.csv")
    x = pd.read_csv(design, index_col="run")
    y = pd.DataFrame({"<i>load</i>": x.b, "cost": 2 * x.a + x.b}).drop([3, 50]).iloc[::-1]
    y.to_csv(results := tmp_path / "results.csv")

    upload = page.locator("input[type=file][multiple]")
    upload.set_input_files(results)
    expect(page.get_by_role("alert")).to_contain_text("Add it to the upload", timeout=60_000)
    upload.set_input_files(design)
    expect(page.get_by_text("The results of 78 runs are in")).to_be_visible(timeout=60_000)
    settle(page)
    assert shapley_bars(page) == shares(0.8)
    expect(page.locator('[data-chart="fit"]')).to_be_visible()

    grab_slider(page, "rho")(0.8)
    assert shapley_bars(page) == shares(0.6)
    page.mouse.up()
    page.wait_for_url(lambda address: "pair1-1=0.6" in address and "rho" not in address)
    page.get_by_role("tab", name="Dependence").click()
    choose(page, "Copula", "None")
    assert shapley_bars(page) == shares(0)
    page.go_back()
    settle(page)
    visit(page, page.url.replace("pair1-1=0.6", "pair1-1=-0.95"))
    expect(page.get_by_text("The runs do not cover the inputs' law").first).to_be_visible()

    choose(page, "Output", "<i>load</i>")
    assert shapley_bars(page) == pytest.approx([0, 1, 0], abs=0.01)
    page.get_by_role("button", name="Remove", exact=False).first.click()
    settle(page)
    page.go_back()
    expect(page.get_by_text("no longer holds this link's results")).to_be_visible(timeout=30_000)
