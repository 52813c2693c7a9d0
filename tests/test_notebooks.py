"""`explore`, `sweep` and `load_study`, and the example notebook."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from tests.driving import ROOT, View, charts, control, lengths, messages, nodes

PAIR = sc.Inputs({"a": stats.norm(), "b": stats.norm()}, sc.GaussianCopula(0.6))


def asking(widget):
    """As the browser asks a widget."""
    replies = []
    widget.send = replies.append

    def ask(**question):
        widget._handle_custom_msg({"frame": "f", "id": 1, **question}, [])
        return replies[-1]["text"]

    return ask


def shown(widget, address=""):
    ask = asking(widget)
    text = ask(kind="view", address=address)
    while not text or json.loads(text)["progress"]:
        text = ask(kind="more", address=address)
    return View("", {}, None, json.loads(text), {})


def shapley(view):
    return lengths(charts(view)["shares"]["data"][0])


@pytest.mark.parametrize(
    ("model", "inputs"),
    [
        ("a + k*b", PAIR),
        ("k = 1\nY = a + k*b", PAIR),
        (lambda x, k=1: x[:, 0] + k * x[:, 1], PAIR),
        (lambda x: x[:, 1] + x[:, 0] * x[:, 2], sc.Inputs({"k": 1, "a": stats.norm(), "b": stats.norm()})),
    ],
)
def test_every_kind_of_parameter_moves_the_answer(model, inputs):
    widget = sc.explore(model, inputs, sliders={"k": (0, 2)})
    view = shown(widget, "?view=numbers")
    assert [control(view, "set-k")[part] for part in ("low", "value", "high")] == [0, 1, 2]
    assert_allclose(shapley(view), [0.5, 0.5], atol=1e-4)
    assert_allclose(shapley(shown(widget, "?view=numbers&set-k=0&rho=0.8")), [0.68, 0.32], atol=1e-4)


def test_a_python_function_has_every_view_and_every_download():
    widget = sc.explore(lambda x: x[:, 0] + x[:, 1] ** 2, PAIR)
    first = shown(widget, "?view=numbers")
    views = [
        *dict(control(first, "view")["options"]),
        *(one["changes"]["view"] for one in nodes(first, "button")),
    ]
    assert {"why", "rho", "copulas", "freezing", "subsets", "event"} <= set(views)
    for view in set(views) - {"numbers", "beta", "convergence"}:
        seen = shown(widget, f"?view={view}")
        assert len(charts(seen)) > 1 and not messages(seen, "error"), view
    for label in ("CSV", "Markdown", "LaTeX", "HTML report"):
        file = json.loads(asking(widget)(kind="file", address="?view=numbers", label=label))
        assert "A Python function" in file["content"]


def test_two_functions_never_share_an_answer_and_a_failure_is_shown():
    found = [shapley(shown(sc.explore(lambda x, j=j: x[:, j], PAIR), "?view=numbers")) for j in (0, 1)]
    assert_allclose(found, [[0.82, 0.18], [0.18, 0.82]], atol=1e-4)
    assert "IndexError" in messages(shown(sc.explore(lambda x: x[:, 5], PAIR), "?view=numbers"), "error")[0]


@pytest.mark.parametrize(
    ("model", "inputs", "sliders", "cause"),
    [
        ("a + c", PAIR, None, "c"),
        ("a + b", {"a": stats.norm()}, None, "must be an Inputs"),
        ("a + b", PAIR, {"k": (0, 1)}, "names no constant"),
        ("a + k", PAIR, {"k": 3}, "two ends"),
        (lambda x: x[:, 0], PAIR, {"k": (0, 1)}, "no keyword"),
    ],
)
def test_explore_refuses_at_once(model, inputs, sliders, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.explore(model, inputs, sliders=sliders)


def test_a_sweep_has_a_row_for_each_value_and_input_and_a_gap_at_a_refusal():
    swept = sc.sweep(lambda rho: sc.analyze("a", sc.Inputs(PAIR, sc.GaussianCopula(rho))), [0.6, 2, 0])
    frame = swept.to_frame()
    assert_allclose(frame["shapley"].unstack()["b"], [0, 0.18, np.nan], atol=1e-12)
    assert frame.loc[(0.6, "a"), "precision"] == "exact" and frame.loc[(2, "a"), "warnings"]
    assert [note.text for note in swept.plot(kinds="shapley").layout.annotations] == ["<b>Shapley</b>, exact"]


def test_a_study_loads_from_its_file_or_its_key():
    by_file, by_key = sc.load_study(ROOT / "docs/examples/flood.toml"), sc.load_study("flood")
    first, second = (sc.analyze(one.model, one.inputs).shapley for one in (by_file, by_key))
    assert_allclose(first, second, atol=2e-3)
    with pytest.raises(sc.InputError, match="flood"):
        sc.load_study("flod")


def test_the_example_notebook_gives_the_published_curves():
    found = {}
    for cell in json.loads((ROOT / "docs/examples/published-curves.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), found)
    rho = found["rhos"]
    # Owen and Prieur (2017), for the exponential of a linear model.
    for b in (8, 4, 2):
        explained = np.exp((b + rho) ** 2) - np.exp((1 + b * rho) ** 2)
        assert_allclose(
            found["talk"][f"β = ({b}, 1)"],
            0.5 + 0.5 * explained / np.expm1(b**2 + 2 * b * rho + 1),
            atol=1e-9,
        )
    # Iooss and Prieur (2019), for three Gaussian inputs.
    expected = np.array([np.ones(len(rho)), 1 + 2 * rho + 1.5 * rho**2, 4 + 2 * rho - 1.5 * rho**2]) / (
        6 + 4 * rho
    )
    assert_allclose(found["paper"].to_frame()["shapley"].unstack(), expected.T, atol=1e-9)
