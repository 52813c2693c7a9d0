"""The widget, and the whole app, in a real JupyterLab."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from secrets import token_hex

import pytest
from numpy.testing import assert_allclose

from tests.driving import ROOT, free_port, place_of, settle, shapley_bars, visit, wait_for

CELL = """
import shapley_core as sc
from scipy import stats

def model(x, k=0.0):
    return x[:, 0] + k * x[:, 1]

inputs = sc.Inputs({"a": stats.norm(), "b": stats.norm()}, sc.GaussianCopula(0.6))
sc.explore(model, inputs, sliders={"k": (0, 1)})
"""


@pytest.fixture
def lab(tmp_path):
    cell = {
        "cell_type": "code",
        "id": "a",
        "metadata": {},
        "source": CELL,
        "outputs": [],
        "execution_count": None,
    }
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": [cell], "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    (tmp_path / "try.ipynb").write_text(json.dumps(notebook))
    with jupyter(tmp_path) as (root, token):
        yield f"{root}/doc/tree/try.ipynb?token={token}"


@contextmanager
def jupyter(folder, *flags):
    port, token = free_port(), token_hex(8)
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(homes, str(folder / "home")) | {"PYTHONPATH": str(ROOT)}
    options = ["--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}", "--no-browser"]
    options += ["--allow-root", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", *flags]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(port, server)
            yield f"http://127.0.0.1:{port}", token
        finally:
            server.terminate()


def test_the_documented_recipe_serves_the_app_under_a_hub_s_path(page, tmp_path):
    (recipe,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)
    in_a_clone = f'{sys.executable!r}, "-m", "shapley_core"'
    (tmp_path / "home").mkdir()
    (tmp_path / "home/jupyter_server_config.py").write_text(recipe.replace('"shapley-explorer"', in_a_clone))
    with jupyter(tmp_path, "--ServerApp.base_url=/user/me/") as (root, token):
        page.goto(f"{root}/user/me/login?token={token}&next=/user/me/api/status")
        visit(page, f"{root}/user/me/shapley/?d=2&b2=0")
        assert_allclose(shapley_bars(page), [0.68, 0.32])
        page.get_by_role("link", name="Own model", exact=True).click()
        page.reload()
        settle(page)
        assert page.url == f"{root}/user/me/shapley/own-model" and shapley_bars(page)


def test_a_python_function_follows_the_hand_in_jupyterlab(new_page, lab):
    page = new_page(viewport={"width": 1280, "height": 1200})
    page.set_default_timeout(90_000)
    page.goto(lab)
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    page.locator(".jp-Cell .cm-content").first.click()
    page.keyboard.press("Control+Enter")
    page.frame_locator(".jp-OutputArea iframe").locator("[data-chart=sweep]").wait_for()
    element = page.locator(".jp-OutputArea iframe").element_handle()
    frame = element.content_frame()
    settle(frame)
    assert_allclose(shapley_bars(frame), [0.82, 0.18], atol=1e-4)  # ρ²/2
    x, y = place_of(frame, "sweep", -0.8)
    corner = element.bounding_box()
    page.mouse.click(corner["x"] + x, corner["y"] + y)
    settle(frame)
    assert_allclose(shapley_bars(frame), [0.68, 0.32], atol=1e-4)
    frame.get_by_role("slider", name="k").press("End")
    settle(frame)
    assert_allclose(shapley_bars(frame), [0.5, 0.5], atol=1e-4)
    frame.get_by_role("radio", name="Numbers").click()
    with page.expect_download() as download:
        frame.get_by_role("button", name="CSV").click()
    assert "The Python function model; k = 1" in download.value.path().read_text("utf-8")
    assert frame.evaluate("document.querySelector('.se-app').scrollHeight <= innerHeight")
