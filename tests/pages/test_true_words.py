"""Sentences that once claimed more than their numbers, and their relatives."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from shapley_core.models.formulas import parse_formula
from shapley_core.routes.choice import ROUTES
from shapley_core.teaching.explorer.setting import Setting
from tests.driving import (
    charts,
    downloaded,
    messages,
    nodes,
    open_address,
    open_app,
    prose,
)


def words(app):
    return " ".join([*messages(app, "sentence"), prose(app)])


@pytest.mark.parametrize(
    ("address", "said", "unsaid"),
    [
        ("?f=flood&among=all&compare=independent&view=pairs", "L would get next to nothing", "ignores"),
        ("?f=ishigami&b2=0&rho=0.9&view=pairs", "The model ignores x₃", None),
        (
            "own-model?start=blank&formula=a%2B1e-9*b&by1=value&among1=a,b&value1=.8&compare=independent",
            "next to nothing",
            "ignores",
        ),
        ("?d=2", "x₁ changes between", "changes most"),
        ("?f=product&d=3&b2=1&b3=1&copula=independent&view=pairs", "One of the strongest pairs", None),
        # In a + b + c the variance is 4.98, of which a's total has 1 − 0.99² and freezing a costs 1.
        ("reference", "is 0.004, yet freezing it costs 20%", None),
        ("linear-gaussian?part=unused&rho=0.99", "x₁ costs 100%, though its total index is 0.020", None),
        ("linear-gaussian?part=unused&rho=0", "Move ρ towards ±1", "small total"),
        ("linear-gaussian?input=1", "as much after {x₂, x₃}", None),
        ("?among=all&rho=1&view=pairs", "x₁, x₂ and x₃ tell the same", None),
        ("?b1=0.3&b2=2&rho=0.99&view=pairs", "Exact", "tell the same"),
        ("what-breaks?part=stone-hooker&law=fgm&theta=1&beta=-3.2&gamma=0", "negative share", None),
        ("what-breaks?part=stone-hooker&law=fgm&theta=1&beta=-2.9&gamma=0", "a larger |β|", "larger |θ|"),
        ("?view=proportional", "no licence to freeze", "what to drop"),
        ("anova?part=pieces&f=product&a=0", "tie for the largest piece, 43% each", None),
        ("independent-inputs?part=units&sd=7.5", "area and distance tie", None),
        ("what-breaks?part=stone-hooker&law=fgm", "signs of β and θ are opposite", "of opposite signs"),
        ("what-breaks?part=stone-hooker&law=fgm&beta=2", "takes β and θ of opposite signs", None),
        ("shapley-value?part=symmetry", "breaks the axiom", "happens"),
        ("shapley-value?part=symmetry&AB=8", "happens to obey", "breaks"),
        ("shapley-value?part=additivity", "breaks the axiom", "happens"),
        ("shapley-value?part=additivity&players=2", "happens to obey", "breaks"),
        ("shapley-value?part=dummy&ABC=0", "happens to obey", "breaks"),
    ],
)
def test_a_sentence_fits_its_numbers(address, said, unsaid):
    text = words(open_address(address))
    assert said in text
    assert unsaid is None or unsaid not in text


@pytest.mark.parametrize(
    ("formula", "ignored"),
    [
        ("a + 0*b", "bc"),
        ("a + b*(1 - 1)/c", "bc"),
        ("a + (b + c)^0", "bc"),
        ("a + 1e-300*b + 0^c", ""),
        ("if(a > 9, b, 0) + 0 + c", ""),
    ],
)
def test_an_input_is_ignored_only_if_the_formula_cannot_read_it(formula, ignored):
    assert parse_formula(formula, "abc").ignored() == set(ignored)


@pytest.mark.parametrize("copula", ["gaussian", "student", "clayton"])
def test_an_output_that_does_not_vary_has_no_shares_but_keeps_its_curves(copula):
    app = open_app(d=2, b1=1, copula=copula, rho=-1)
    (error,) = messages(app, "error")
    assert "does not vary" in error
    assert set(charts(app)) == {"cloud", "sweep"} and "rho" in [
        slider["name"] for slider in nodes(app, "slider")
    ]
    shares = charts(app)["sweep"]["data"][0]["y"]
    assert shares[0] is None and shares[-1] == pytest.approx(0.5, abs=1e-4)


def test_settings_that_differ_never_have_the_same_caption():
    usual = replace(Setting.initial("linear"), copula="student")
    changes = {"pair": (0, 1), "structure": "all", "marginal": "uniform", "df": 5, "rho": 0.801, "seed": 1}
    changes |= {"effort": "more", "beta": (2.0000001, 1, 0), "copula": "gaussian"}
    captions = {replace(usual, **{name: value}).in_words() for name, value in changes.items()}
    assert len(captions | {usual.in_words()}) == len(changes) + 1


@pytest.mark.parametrize(
    ("address", "chart", "facts"),
    [
        ("?rho=0.3&b1=4", "sweep", ["4*x1", "ρ = 0.3 between x₁ and x₃", "Gaussian copula"]),
        ("?pin=f%3Dproduct", "pinned", ["Product", "ρ = 0.5"]),
        ("?f=exponential&marginal=exponential&view=pairs", "interactions", ["cannot be trusted"]),
        ("two-inputs?part=fgm&b1=3", "shares", ["Y = β₁x₁ + β₂x₂", "θ: 0.8", "β₁: 3", "Uniform"]),
        ("own-model?threshold=6000", "shares", ["(price - cost) * sales", "-0.7", "event Y > 6000"]),
        ("own-data", "shares", ["Output: petal_width"]),
    ],
)
def test_a_figure_carries_what_it_is_of(address, chart, facts):
    caption = next(node["caption"] for node in nodes(open_address(address), "chart") if node["name"] == chart)
    assert [fact for fact in facts if fact not in caption] == []


def offered_by(app):
    return {label: downloaded(app, label) for label in ("CSV", "Markdown", "LaTeX", "HTML report")}


def test_every_download_keeps_a_warning_in_sight():
    offered = offered_by(open_app(f="exponential", marginal="exponential", view="numbers"))
    table = pd.read_csv(io.StringIO(offered["CSV"]))
    assert table.warnings.str.contains("cannot be trusted").all() and "exp(2*x1" in table.notes[0]
    typeset = [line for line in offered["LaTeX"].splitlines() if not line.startswith("%")]
    for text in (offered["Markdown"], offered["HTML report"], "".join(typeset)):
        assert "cannot be trusted" in text


def test_every_download_of_an_event_names_it_and_its_probability():
    # One of the six equally likely points passes 3, so the variance is 1/6 × 5/6.
    dice = {"formula": "a + b", "a.law": "discrete", "b.law": "discrete", "b.values": "1 2 3"}
    offered = offered_by(open_app("own-model", start="blank", threshold=3, **dice))
    for label in ("CSV", "Markdown", "LaTeX", "HTML report"):
        text = offered[label].replace("\\", "").replace("&gt;", ">").replace("&#x27;", "'")
        assert "event Y > 3" in text and "probability is exactly 0.166667" in text
        assert "the event's variance = 0.138889" in text and "Var Y =" not in text


@pytest.mark.parametrize(
    ("method", "size"), [(method, 2 if method == "quadrature" else 4) for method in ROUTES]
)
def test_every_route_finds_an_event_s_probability(method, size):
    setting = replace(Setting.initial("linear"), size=size, beta=(1,) * size, pair=(0, 1), rho=0.0)
    # The sum has sd √size, and a normal is below −1 sd with probability 0.1587.
    result = replace(setting.study(), threshold=-(size**0.5), budget=2**15).run(method=method)
    assert result.probability == pytest.approx(0.8413, abs=0.02)
    low, high = result.probability_interval
    assert abs(result.probability - 0.8413) < high - low < 0.1
    assert f"as {result.probability:.3g} (" in result.notes[0]


def test_own_model_has_one_threshold():
    app = open_app("own-model", view="event", threshold=6000, above=4000)
    assert [box["value"] for box in nodes(app, "entry", "slider") if "above" in box["label"]] == ["6000"]
    assert charts(app)["event"]["data"][0]["y"] == pytest.approx(
        charts(app)["shares"]["data"][0]["y"], abs=0.01
    )
    assert charts(open_app("own-model", view="event", above=4000))["event"]["data"][0]["name"].endswith(
        "4000"
    )


def test_the_guide_s_warning_is_there_and_goes_as_beta_falls():
    assert "cannot be trusted" in messages(open_address("two-inputs?part=sampling&b1=8"), "warning")[0]
    assert not messages(open_address("two-inputs?part=sampling&b1=0.1"), "warning")


def test_against_rho_names_what_it_scales_and_ends_where_that_is_impossible():
    pairs = [("a", "b", 0.8), ("a", "c", -0.4), ("b", "c", -0.3)]
    fields = {}
    for row, (first, second, value) in enumerate(pairs, 1):
        fields |= {f"pair1-{row}a": first, f"pair1-{row}b": second, f"pair1-{row}": value}
    app = open_app("own-model", start="blank", formula="a + 2*b + c", view="rho", **fields)
    assert "every correlation is scaled" in charts(app)["sweep"]["layout"]["xaxis"]["title"]["text"]
    # The matrix is I + ρS, so it is singular where ρ is −1 over an eigenvalue of S.
    spectrum = np.linalg.eigvalsh(np.array([[0, 0.8, -0.4], [0.8, 0, -0.3], [-0.4, -0.3, 0]]) / 0.8)
    low, high = charts(app)["sweep"]["layout"]["meta"]["ends"]
    assert 0 <= low + 1 / spectrum[-1] < 0.01 and 0 <= -1 / spectrum[0] - high < 0.01


def test_a_constant_has_no_bar():
    app = open_app("own-model", start="blank", formula="a + 2*b + k", **{"k.law": "constant", "k.value": 3})
    assert list(charts(app)["shares"]["data"][0]["customdata"]) == ["a", "b"]


def test_copulas_are_compared_with_their_intervals():
    bars = charts(open_address("?f=portfolio&among=all&view=copulas"))["copulas"]["data"][0]
    assert 0 < max(bars["error_x"]["array"]) < 0.005
