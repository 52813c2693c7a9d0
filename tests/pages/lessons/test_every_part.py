"""Every part of every lesson, with each of its sliders moved."""

import pytest

from pages.addresses import LESSONS
from tests.driving import change, charts, nodes, open_address, parts_of

PARTS = {path: parts_of(path) for path in ("start", *LESSONS)}
ADDRESSES = [f"{path}?part={part}" for path, parts in PARTS.items() for part in parts]
ADDRESSES += ["what-breaks?law=gaussian", "dependent-inputs?law=gaussian"]
#: Charts whose scale has to follow a slider, since what they show changes by orders of magnitude.
RESCALED = {
    "sobol-indices?part=freeze": {"frozen", "freezing-error"},
    "shapley-value?part=additivity": {"shapley", "rival"},
    "what-breaks?part=stone-hooker": {"terms"},
    "dependent-inputs?part=bijection": {"cloud"},
    "two-inputs?part=sampling": {"tail", "estimates"},
}


def ranges(view):
    return {
        name: [axis.get("range") for key, axis in figure["layout"].items() if "axis" in key]
        for name, figure in charts(view).items()
    }


@pytest.mark.parametrize("address", ADDRESSES)
def test_a_slider_moves_the_page_but_not_its_axes(address):
    before = open_address(address)
    for slider in nodes(before, "slider"):
        steps = round(0.62 * (slider["high"] - slider["low"]) / slider["step"])
        value = slider["low"] + slider["step"] * steps
        value += slider["step"] * (abs(value - slider["value"]) < slider["step"] / 2)
        after = change(before, slider["name"], f"{value:g}")
        assert charts(after).keys() == charts(before).keys()
        assert charts(after) != charts(before), slider["name"]
        rescaled = {name for name, spans in ranges(after).items() if spans != ranges(before)[name]}
        assert rescaled <= RESCALED.get(address, set()), slider["name"]


@pytest.mark.parametrize("path", PARTS)
def test_each_prediction_belongs_to_one_part(path):
    asked = [nodes(open_address(f"{path}?part={part}"), "question") for part in PARTS[path] or [""]]
    predictions = [prediction for part in asked for prediction in part]
    assert max(map(len, asked)) == 1
    assert len({prediction["html"] for prediction in predictions}) == len(predictions)
    assert all(prediction["right"] in dict(prediction["options"]) for prediction in predictions)


def test_a_phone_keeps_the_six_questions():
    layout = charts(open_address("which-number"))["measures"]["layout"]
    assert [row[-1] for row in layout["meta"]["narrow"]["yaxis"]["ticktext"]] == ["?"] * 6
