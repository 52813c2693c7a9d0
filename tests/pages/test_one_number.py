"""Whatever a view shows was computed for its own address. A curve's points are what the bars would show."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pages.navigation import build
from shapley_core.hosting.host import Host
from shapley_core.hosting.jobs import TURNS, AbandonedError, Job
from shapley_core.notation import signed
from shapley_core.plots.shares import compared_bars
from shapley_core.views.tree import every_node
from tests.driving import charts, lengths, messages, open_address


def bars(figures):
    """(3, d): Shapley, first-order and total."""
    return np.array([lengths(trace) for trace in figures["shares"]["data"][:3]])


def curves(figures):
    """By value of the parameter, as `bars`."""
    lines = [trace for trace in figures["sweep"]["data"] if "hovertemplate" in trace]
    heights = np.array([line["y"] for line in lines], float).reshape(3, len(lines) // 3, -1)
    return {round(value, 6): heights[..., at] for at, value in enumerate(lines[0]["x"])}


@pytest.mark.parametrize(
    ("address", "key", "marked", "other"),
    [
        ("?f=flood&copula=clayton", "rho", 0.5, -0.3),
        ("?f=maximum&copula=frank", "rho", 0.43, 0.9),
        ("?d=4&among=chain", "rho", 0.55, -0.7),
        ("?f=ishigami&view=beta", "b1", 6.3, 7),
        ("own-model?start=blank&formula=a*exp(b/2)&pair1-1a=a&pair1-1b=b&view=rho", "pair1-1", 0.37, -0.5),
    ],
)
def test_a_curve_passes_through_the_bars_at_its_marker_and_elsewhere(address, key, marked, other):
    address += "&curves=shapley,first_order,total_order"
    here, there = (charts(open_address(f"{address}&{key}={value}")) for value in (marked, other))
    assert here["sweep"]["layout"]["shapes"][0]["x0"] == marked
    assert_allclose(curves(here)[marked], bars(here), atol=1e-6)
    assert_allclose(curves(here)[other], bars(there), atol=1e-6)


def test_the_copulas_view_has_the_bars_of_each_copula():
    compared = charts(open_address("?f=ishigami&view=copulas"))["copulas"]
    row = compared["layout"]["yaxis"]["ticktext"].index("Gumbel")
    shares = [trace["x"][row] for trace in compared["data"] if trace["type"] == "bar"]
    assert_allclose(shares, bars(charts(open_address("?f=ishigami&copula=gumbel&view=cloud")))[0], atol=1e-6)


def test_a_slow_curve_comes_after_its_bars_and_its_points_never_change():
    sent = []
    with Job(send=sent.append) as job:
        sent.append(build("", {"f": "flood", "seed": "77"}, Host(), job).view())
    *unfinished, whole = views = [json.loads(view) for view in sent]
    figures = [
        {n["name"]: n["figure"] for n in every_node(v["nodes"]) if n["role"] == "chart"} for v in views
    ]
    assert unfinished and all(view["progress"] for view in unfinished) and not whole["progress"]
    assert len(curves(figures[0])) < len(curves(figures[-1])) == 21
    for view, shown in zip(unfinished, figures, strict=False):
        assert_allclose(bars(shown), bars(figures[-1]))
        assert "changes most" not in str(view["nodes"])
        for value, shares in curves(shown).items():
            assert_allclose(shares, curves(figures[-1])[value], atol=1e-6)


def test_a_job_past_its_deadline_is_stopped_with_a_message_and_keeps_what_it_has():
    with Job(seconds=-1) as job:
        nodes = list(every_node(build("", {"f": "flood", "seed": "78"}, Host(), job).nodes))
    assert "that one job may take" in next(node["text"] for node in nodes if node["role"] == "error")
    assert "shares" in [node.get("name") for node in nodes]


def test_slow_jobs_take_turns_and_one_that_nobody_waits_for_leaves_the_line():
    def slow_step(job):
        job.step(bytes, patience=0)

    running = [Job() for _ in range(TURNS)]
    for job in running:
        job.take_turn()
    # It is abandoned just as it finds no turn free.
    with Job(send=lambda view: waiting.abandoned.set()) as waiting, pytest.raises(AbandonedError):
        slow_step(waiting)
    for job in running:
        job.__exit__()
    with Job(send=lambda view: following.abandoned.set()) as following:
        slow_step(following)


@pytest.mark.parametrize("value", [0.125, 0.125 - 1e-14, 1.485, 1.4849996, 0.285, -0.125])
def test_a_bar_s_label_and_a_sentence_round_alike(value):
    (written,) = compared_bars(["a"], {"Share": np.array([value])})["data"][1]["customdata"]
    assert f"{written:.2f}".replace("-", "−") == signed(value)
    assert signed(value) == {1.4849996: "1.48", 1.485: "1.49", 0.285: "0.29", -0.125: "−0.13"}.get(
        value, "0.13"
    )


def test_two_sentences_round_one_sum_alike():
    # The first-order indices of x₁ + x₂ sum to 1 + ρ, which here is a tie.
    assert "sum to 0.99," in messages(open_address("?d=2&b1=1&rho=-0.015"), "sentence")[0]
