import shutil
import subprocess
from dataclasses import replace

import pytest

import shapley_core as sc
from shapley_core.reporting.exports import table_text

RANGES = [
    (0x20, 0x300),
    (0x384, 0x450),
    (0x1E00, 0x1F00),
    (0x2010, 0x20B0),
    (0x2190, 0x2270),
    (0x4E2D, 0x4E2F),
]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_table_compiles_with_no_package_whatever_its_names(tmp_path):
    letters = " ".join(chr(code) for start, stop in RANGES for code in range(start, stop))
    result = replace(sc.linear_gaussian([1, 2], [[1, 0], [0, 1]]), names=("ρ₁", "[σ]"), warnings=(letters,))
    table = table_text(result, "latex")
    assert r"\rho" in table and r"\geq" in table
    document = rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document, "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-no-shell-escape", "paper.tex"]
    status = subprocess.run(command, cwd=tmp_path, capture_output=True).returncode
    assert status == 0, (tmp_path / "paper.log").read_text(errors="replace")[-600:]
