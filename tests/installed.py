"""Check an installed `shapley-explorer` from an empty folder: python -m tests.installed COMMAND"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from numpy.testing import assert_allclose

from benchmarks.references import FLOOD_SHAPLEY
from tests.driving import ROOT, chromium, serving, shapley_bars, visit

if __name__ == "__main__":
    command = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        study = [command, "run", ROOT / "docs/examples/flood.toml", "--format", "json"]
        assert_allclose(
            json.loads(subprocess.check_output(study, cwd=folder))["shapley"], FLOOD_SHAPLEY, atol=0.002
        )
        subprocess.check_call([command, "export", "/turtles", "--to", "view.html"], cwd=folder)
        with serving(command=[command], cwd=folder) as server, chromium() as browser:
            page = browser.new_page()
            visit(page, f"{server.url}?f=flood&view=numbers")
            assert_allclose(shapley_bars(page), FLOOD_SHAPLEY, atol=0.002)
            # The packaged settings are in force: Streamlit's own would show this button.
            assert not page.get_by_role("button", name="Deploy").count()
            visit(page, f"{server.url}turtles")
            assert page.locator(".se-chart").count()
            page.goto(Path(folder, "view.html").as_uri())
            page.locator(".se-chart svg").first.wait_for()
    print("The installed command works.")
