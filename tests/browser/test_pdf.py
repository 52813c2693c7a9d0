"""A figure as a vector PDF."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.test_saved import open_file, saved
from tests.driving import turn_to


def save(page, button):
    chart = page.locator('[data-chart="shares"]')
    chart.hover()
    with page.expect_download() as download:
        chart.get_by_label(button).click()
    return download.value.path()


def test_it_is_as_wide_as_a_slide_s_text_and_its_caption_is_optional(tab, url):
    turn_to(tab, f"{url}?d=2&b2=0")
    bare, captioned = (PdfReader(save(tab, name)).pages[0] for name in ("for a slide", "with its caption"))
    assert float(bare.mediabox.width) / 72 * 25.4 == pytest.approx(108) and not bare.images
    assert all(words in bare.extract_text() for words in ("0.68", "x₂", "Exact"))
    assert "ρ = 0.8" in captioned.extract_text() and "ρ = 0.8" not in bare.extract_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_one_from_a_saved_file_goes_into_latex(page, tmp_path):
    (file := tmp_path / "view.html").write_text(saved(["/?d=2&b2=0"], 1), "utf-8")
    open_file(page, file)
    shutil.copy(save(page, "for a slide"), tmp_path / "shares.pdf")
    body = r"\begin{document}\includegraphics[width=\textwidth]{shares.pdf}\end{document}"
    (tmp_path / "talk.tex").write_text(r"\documentclass{article}\usepackage{graphicx}" + body)
    subprocess.run(["pdflatex", "-halt-on-error", "talk.tex"], cwd=tmp_path, capture_output=True, check=True)
    assert "0.68" in PdfReader(tmp_path / "talk.pdf").pages[0].extract_text()


def test_a_letter_that_its_font_lacks_is_refused_and_not_left_out(tab, url):
    turn_to(tab, f"{url}own-model?start=blank&formula=雨%2Bb")
    chart = tab.locator('[data-chart="shares"]')
    chart.hover()
    chart.get_by_label("for a slide").click()
    expect(tab.get_by_role("alert")).to_contain_text("has no “雨”")
