"""Every part of every lesson, run as a slider's frames are: with no Streamlit."""

from urllib.parse import parse_qsl

import pytest

from pages import frames
from pages.lessons import LESSONS

PARTS = {path: frames.parts_of(path) for path in ("start", *LESSONS)}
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


def rehearsed(address, care="quick", **moved):
    path, _, query = address.partition("?")
    return frames.rehearse(path, dict(parse_qsl(query)) | moved, care)


def nodes(scene, *roles):
    return [node for node in scene.leaves() if node["role"] in roles]


def ranges(scene):
    """Of the axes that the browser does not hold still by itself."""
    layouts = {chart["name"]: chart["figure"]["layout"] for chart in nodes(scene, "chart")}
    return {
        name: [
            axis.get("range")
            for key, axis in layout.items()
            if "axis" in key and key not in layout.get("meta", {}).get("holds", ())
        ]
        for name, layout in layouts.items()
    }


@pytest.mark.parametrize("address", ADDRESSES)
def test_a_slider_moves_the_page_but_not_its_axes_and_leaves_no_words_stale(address):
    before = rehearsed(address)
    for slider in nodes(before, "slider"):
        value = slider["low"] + slider["step"] * round(
            0.62 * (slider["high"] - slider["low"]) / slider["step"]
        )
        value += slider["step"] * (abs(value - slider["value"]) < slider["step"] / 2)
        after = rehearsed(address, **{slider["name"]: f"{value:g}"})
        assert frames.shown_in(after).keys() == frames.shown_in(before).keys()
        assert frames.shown_in(after) != frames.shown_in(before), slider["name"]
        assert nodes(after, "markdown", "caption") == nodes(before, "markdown", "caption")
        rescaled = {name for name, spans in ranges(after).items() if spans != ranges(before)[name]}
        assert rescaled <= RESCALED.get(address, set()), slider["name"]


@pytest.mark.parametrize("path", PARTS)
def test_each_prediction_belongs_to_one_part(path):
    asked = [nodes(rehearsed(f"{path}?part={part}", "exact"), "prediction") for part in PARTS[path]]
    questions = [prediction["question"] for part in asked for prediction in part]
    assert max(map(len, asked)) == 1
    assert len(set(questions)) == len(questions)
    assert all(0 <= prediction["right"] < len(prediction["choices"]) for part in asked for prediction in part)
