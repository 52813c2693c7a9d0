"""Lessons 6 to 10 as pages: as they open, at their extremes, and from broken addresses."""

import re

import pytest

from tests.driving import (
    change,
    charts,
    messages,
    nodes,
    open_address,
    right_predictions,
)


def words(app):
    return " ".join([*messages(app, "sentence"), *messages(app, "latex")])


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("what-breaks?guess-hybrids=same", "16.7% of hybrids"),
        ("what-breaks?law=gaussian&rho=-1&guess-hybrids=same", "100.0% of hybrids land off the line"),
        ("what-breaks?part=orthogonality&rho=0&guess-additive=no", "are orthogonal"),
        ("what-breaks?part=stone-hooker&law=fgm&beta=-5&gamma=0&guess-negative=yes", "variance, −0.0217"),
        ("what-breaks?part=density&law=fgm&guess-density=frank", "never falls below 0.1."),
        ("dependent-inputs?guess-equal=same", "x₁ gets 87.5%"),
        ("dependent-inputs?part=bijection&guess-square=second", "Tied, it gets 50.0%"),
        ("dependent-inputs?part=transform&guess-rewrite=no", "it is 0.5981"),
        ("dependent-inputs?part=bracket&guess-bracket=above", "x₃ is above both"),
        ("linear-gaussian?guess-chain=nothing", "= 0.175"),
        ("linear-gaussian?part=values&guess-together=yes", "explains 50.0% of σ² = 1.5"),
        ("linear-gaussian?part=unused&guess-unused=no", "x₂ gets 32.0%"),
        ("turtles?guess-rare=second&guess-no-plain=same", "Sex gets 97.0%"),
        ("two-inputs?copula=student&rho=0.5&guess-alone=0.25", "to 64.4%"),
        ("two-inputs?part=exponential&b2=1&rho=-0.5&guess-huge=0.7", "x₁ gets 72.2%"),
        ("two-inputs?part=sampling&guess-runs=no", "exact share is 0.736"),
        ("two-inputs?part=fgm&theta=1&guess-marginals=exponential", "x₁ gets 71.1%"),
    ],
)
def test_a_part_shows_its_numbers_and_confirms_the_right_prediction(address, expected):
    app = open_address(address)
    assert expected in words(app)
    assert right_predictions(app) == address.count("guess")
    assert not messages(app, "error") and bool(messages(app, "warning")) == ("sampling" in address)


@pytest.mark.parametrize(
    "address",
    [
        "what-breaks?law=gaussian&rho=1&pair=40",
        "what-breaks?law=gaussian&rho=-1&pair=1&present=1",
        "what-breaks?law=turtles&p1=0&p2=0",
        "what-breaks?law=turtles&p1=0.5&p2=0.5",
        "what-breaks?part=orthogonality&rho=-1&gamma=-3",
        "what-breaks?part=orthogonality&rho=1&gamma=3",
        "what-breaks?part=stone-hooker&theta=-10&beta=6&gamma=2",
        "what-breaks?part=stone-hooker&theta=10&beta=-6&gamma=-2",
        "what-breaks?part=stone-hooker&law=fgm&theta=0&beta=0&gamma=0",
        "what-breaks?part=density&rho=1",
        "what-breaks?part=density&law=fgm&theta=-1",
        "what-breaks?part=density&law=frank&theta=10",
        "what-breaks?part=density&law=triangle",
        "what-breaks?part=density&law=turtles",
        "dependent-inputs?law=triangle&beta=-3",
        "dependent-inputs?law=simplex&beta=3",
        "dependent-inputs?law=constant&beta=3",
        "dependent-inputs?law=gaussian&rho=-1&beta=3",
        "dependent-inputs?part=bijection&tie=square&k=0",
        "dependent-inputs?part=transform&g1=surprise&g2=exp&rho=-1",
        "dependent-inputs?part=transform&g1=units&g2=none&rho=1",
        "dependent-inputs?part=bracket&rho=1&input=1",
        "dependent-inputs?part=bracket&rho=-1&input=2",
        "linear-gaussian?rho=1&b1=10&b2=-10&b3=10",
        "linear-gaussian?rho=-1&b1=0&b2=0&b3=-10&input=1",
        "linear-gaussian?part=values&u=",
        "linear-gaussian?part=values&u=1,2,3&rho=-1",
        "linear-gaussian?part=unused&rho=-1",
        "turtles?p1=1&p2=1&y0=0&y1=20&y2=0",
        "turtles?p1=0&y0=20",
        "turtles?part=no-plain",
        "turtles?part=equal-p&p1=0.5",
        "turtles?part=equal-gap&y1=0",
        "two-inputs?model=square&copula=clayton&rho=-1",
        "two-inputs?model=linear&copula=frank&rho=1",
        "two-inputs?part=exponential&b1=10&b2=10&rho=1",
        "two-inputs?part=exponential&b1=-10&b2=0&rho=-1",
        "two-inputs?part=sampling&b1=10&b2=10&rho=1&runs=1024",
        "two-inputs?part=sampling&b1=0&b2=-10&rho=-1&runs=16384",
        "two-inputs?part=fgm&theta=-1&b1=10&b2=-10&marginal=exponential",
    ],
)
def test_extremes_have_an_answer(address):
    app = open_address(address)
    assert charts(app)
    assert messages(app, "sentence")
    assert not re.search(r"\b(nan|inf)\b|[-−]0\.0+\b", words(app))
    assert not messages(app, "error") and bool(messages(app, "warning")) == ("sampling" in address)
    assert not any("cannot be used" in remark for remark in messages(app, "remark"))


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("dependent-inputs?law=equal&beta=-1", "does not vary"),
        ("dependent-inputs?law=gaussian&beta=1&rho=-1", "does not vary"),
        ("linear-gaussian?b1=0&b2=0&b3=0", "does not vary"),
        ("linear-gaussian?part=values&b3=0&rho=1", "does not vary"),
        ("turtles?p1=0&p2=0", "same weight"),
        ("turtles?part=no-plain&p1=1", "same weight"),
        ("turtles?y1=10&y2=10", "same weight"),
        ("two-inputs?part=exponential&b1=1&b2=1&rho=-1", "does not vary"),
        ("two-inputs?part=sampling&b1=0&b2=0", "does not vary"),
        ("two-inputs?part=fgm&b1=0&b2=0", "does not vary"),
    ],
)
def test_an_undefined_share_is_explained_and_the_lesson_goes_on(address, reason):
    app = open_address(address)
    assert reason in messages(app, "warning")[0]
    assert nodes(app, "question")


@pytest.mark.parametrize(
    ("plain", "broken"),
    [
        ("what-breaks?", "part=nowhere&law=7&pair=0"),
        ("what-breaks?part=stone-hooker", "law=triangle&theta=11&beta=nan"),
        ("dependent-inputs?part=bijection", "tie=<b>&k=2.5"),
        ("linear-gaussian?part=values", "rho=2&b1=1e999&u=1,9"),
        ("turtles?", "p1=-1&y0=heavy&guess-rare=maybe"),
        ("two-inputs?part=sampling", "runs=999999999&b1=inf&rho=one"),
    ],
)
def test_a_broken_address_shows_the_defaults_and_says_so(plain, broken):
    app = open_address(f"{plain}&{broken}")
    assert sum("cannot be used" in remark for remark in messages(app, "remark")) == broken.count("=")
    assert charts(app) == charts(open_address(plain))


def test_changing_part_opens_it_on_its_own_case():
    app = open_address("what-breaks?law=gaussian&rho=0.1")
    app = change(app, "part", "stone-hooker")
    assert "negative share" in words(app)
    assert not any("cannot be used" in remark for remark in messages(app, "remark"))
