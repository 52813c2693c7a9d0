"""A link from one page to another opens the case that it was clicked from."""

from dataclasses import replace
from urllib.parse import parse_qsl

import pytest

from pages.addresses import LESSONS
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.teaching.explorer.setting import COPULAS, Setting
from shapley_core.teaching.shared import correlated_sum
from shapley_core.teaching.shared.product_model import ProductModel
from tests.driving import (
    ROOT,
    charts,
    lengths,
    messages,
    nodes,
    open_address,
)


def shapley(app):
    figures = (figure for name, figure in charts(app).items() if name in ("shares", "units"))
    return next(lengths(bars) for bars in next(figures)["data"] if bars["name"].startswith("Shapley"))


def follow(app, label):
    (link,) = (link for link in nodes(app, "link") if label in link["label"])
    opened = open_address(link["to"])
    assert not messages(opened, "error") + messages(opened, "warning")
    assert not any("cannot be used" in remark for remark in messages(opened, "remark"))
    return opened


# With None, the lesson draws the Shapley effects. Otherwise these are the ones behind what it draws.
LESSON_LINKS = {
    "sobol-indices?b1=0.5&b4=3": ProductModel((0.5, 1.5, 1, 3)).indices().shapley,
    "sobol-indices?part=dependent&rho=-0.37": correlated_sum.exact(-0.37).shapley,
    "pick-freeze?part=dependent&rho=0.33": correlated_sum.exact(0.33).shapley,
    "independent-inputs?b2=4": ProductModel((2, 4, 0.8)).indices().shapley,
    "independent-inputs?part=bracket&b3=2.5": None,
    "independent-inputs?part=units&unit=mile&sd=12": None,
    "dependent-inputs?part=bracket": None,
    "linear-gaussian?b1=3&rho=-0.45": None,
    "linear-gaussian?part=unused": None,
    "two-inputs?part=exponential&b2=-1": None,
    "two-inputs?part=fgm": None,
    "two-inputs?part=fgm&marginal=exponential&theta=-1&b2=1.7": None,
}


@pytest.mark.parametrize("address", LESSON_LINKS)
def test_a_lesson_opens_its_own_case_in_the_explorer(address):
    lesson = open_address(address)
    expected = shapley(lesson) if LESSON_LINKS[address] is None else LESSON_LINKS[address]
    assert shapley(follow(lesson, "in the Explorer")) == pytest.approx(expected, abs=1e-5)


def test_no_lesson_has_a_link_that_is_not_tried_above():
    sources = {
        path: (ROOT / f"pages/lessons/{path.replace('-', '_')}.py").read_text("utf-8") for path in LESSONS
    }
    parts = {
        (address.split("?")[0], dict(parse_qsl(address.split("?")[1])).get("part"))
        for address in LESSON_LINKS
    }
    assert sum(source.count("open_in_explorer(") for source in sources.values()) == len(parts)


def test_the_explorer_shows_the_theta_of_the_fgm_lesson():
    explorer = follow(open_address("two-inputs?part=fgm"), "in the Explorer")
    assert any("θ = 0.80" in remark for remark in messages(explorer, "remark"))


@pytest.mark.parametrize(
    "query",
    [
        "d=2&b1=-1.5&copula=clayton&rho=-0.6&marginal=uniform",
        "d=5&b3=2&among=chain&copula=student&df=7&seed=3",
        "f=ishigami&b1=3&copula=gumbel&among=all&rho=0.3",
        "d=2&copula=student&rho=0",
        "f=flood&copula=frank&b2=0.7",
        "f=maximum&copula=independent",
    ],
)
def test_the_explorer_opens_its_own_case_as_your_own_model(query):
    explorer = open_address(f"?{query}&view=pairs")
    assert shapley(follow(explorer, "your own model")) == pytest.approx(shapley(explorer), abs=1e-5)


@pytest.mark.parametrize("function", CATALOGUE)
def test_a_study_rounded_for_editing_keeps_its_law(function):
    for copula in COPULAS:
        usual = replace(Setting.initial(function), copula=copula, rho=0.25, df=6)
        for structure in usual.structures():
            setting = replace(usual, structure=structure)
            studies = setting.study(), setting.study_to_edit().varying()
            ours, theirs = (study.inputs().sample(8).to_numpy() for study in studies)
            assert (abs(theirs - ours) <= 1e-4 * ours.std(axis=0)).all()
