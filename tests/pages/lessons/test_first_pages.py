"""Start here, lessons 1 to 5 and 11, and the reference page, run in memory."""

import re

import pytest

from tests.driving import (
    change,
    charts,
    messages,
    nodes,
    open_address,
    open_app,
    press,
    prose,
    right_predictions,
)

PARTS = {
    "start": {"spread": "cost", "know": "known today", "copula": "rho", "orders": "rho", "puzzle": "rho"},
    "which-number": {"all": "measure rho b1", "shap": "b2 x1 x3", "bridge": "input rho"},
    "anova": {"box": "box setting", "pieces": "f a", "orthogonal": "f a pair"},
    "sobol-indices": {"lattice": "u b1", "complement": "u b4", "freeze": "frozen at b2", "dependent": "rho"},
    "pick-freeze": {
        "hybrid": "keep draw",
        "estimators": "f u n seed",
        "error": "f u seed",
        "dependent": "rho",
    },
    "shapley-value": {
        "orders": "players who",
        "efficiency": "players",
        "dummy": "players",
        "symmetry": "pair",
        "additivity": "pair bonus",
    },
    "independent-inputs": {
        "flow": "b1 input",
        "bracket": "b3 input",
        "units": "unit sd",
        "lmg": "data rho",
        "cost": "d each",
    },
}
EVERY_PART = [(path, part) for path, parts in PARTS.items() for part in parts]

# Each address, with words that its sentence must hold. The core's tests have the formulas for the numbers.
EXTREMES = {
    "start?": "take 26 to 34 minutes",
    "start?cost=3": "share is 90%",
    "start?cost=0": "share is 0%",
    "start?part=know&today=-2.5": "take 23 to 27 minutes. The variance falls from 5 to 1, or by 80%",
    "start?part=know&known=Rain": "from 5 to 2.44, or by 51%",
    "start?part=copula&rho=0": "5%, 5% and 5%",
    "start?part=copula&rho=0.95": "three different risks",
    "start?part=orders&rho=1": "80% of the variance if it comes before traffic, and 0% if",
    "start?part=puzzle": "it gets 25.6%",
    "start?part=puzzle&rho=0": "gets nothing",
    "which-number?": "x₁ gets 0.54 and x₃ gets 0.26",
    "which-number?measure=permutation": "x₁ gets 1.60 and x₃ gets 0.00",
    "which-number?measure=freezing&b1=3&b2=0&b3=3&rho=-0.99": "x₁ gets 50.00",
    "which-number?part=shap": "x₃ 0.00, and conditional SHAP gives it 1.20",
    "which-number?part=shap&b1=0&b2=0": "prediction, 0.00",
    "which-number?part=bridge&input=1": "SAGE, 0.80. That of conditional SHAP is the Shapley effect, 0.54",
    "anova?setting=0": "angle causes 0%",
    "anova?setting=3": "angle causes",
    "anova?box=fitted&setting=1": "income explains",
    "anova?box=fitted&setting=8": "income explains",
    "anova?part=pieces&a=0": "no interaction",
    "anova?part=pieces&a=1": "58%, belongs to neither",
    "anova?part=pieces&f=product": "100%, belongs to neither",
    "anova?part=pieces&f=product&a=0": "Another 14.3%",
    "anova?part=pieces&f=fitted": "main effect of income",
    "anova?part=orthogonal&a=1": "0 everywhere",
    "anova?part=orthogonal&f=product&pair=12-12": "Its mean, 1,",
    "anova?part=orthogonal&f=simulator&a=3&pair=0-12": "the mean and f₁₂",
    "sobol-indices?b1=1&b2=1&b3=1&b4=1": "20.0% of the variance (3 terms). Knowing all the rest leaves 80.0%",
    "sobol-indices?u=": "nothing explains 0.0%",
    "sobol-indices?u=1,2,3,4&b1=5&b2=5&b3=5&b4=5": "100.0% of the variance (15 terms)",
    "sobol-indices?part=complement&u=": "The other 100.0%",
    "sobol-indices?part=complement&u=1,2,3,4": "0.0% is the total index of nothing",
    "sobol-indices?part=freeze&frozen=&at=2": "error of 0.0%",
    "sobol-indices?part=freeze&frozen=1,2,3,4": "error of 100.0%",
    "sobol-indices?part=freeze&frozen=1&at=-2&b2=0&b3=0&b4=0": "error of 500.0%",
    "sobol-indices?part=dependent&rho=-1": "index 1.000 and total 0.000. First-order is above",
    "sobol-indices?part=dependent&rho=0": "index 0.200 and total 0.200. First-order is not",
    "sobol-indices?part=dependent&rho=1": "index 1.000 and total 0.000",
    "pick-freeze?keep=": "0 of its coordinates from x and 6",
    "pick-freeze?keep=1,2,3,4,5,6&draw=999": "6 of its coordinates from x and 0",
    "pick-freeze?part=estimators&u=&n=20": "closed is 0.000 ± 0.000",
    "pick-freeze?part=estimators&u=1,2,3&n=2000&f=jump&seed=999": "(exactly 1.000)",
    "pick-freeze?part=error&u=1,2,3&f=jump": "At n = 4,096",
    "pick-freeze?part=dependent&rho=-1": "is 1.00. Hybrid points give −1.00",
    "pick-freeze?part=dependent&rho=1": "is 1.00. Hybrid points give 0.33",
    "shapley-value?": "4.5 to A, 5 to B and 5.5 to C",
    "shapley-value?players=2&A=-1000000&B=1000000&AB=0": "−1000000 to A and 1000000 to B",
    "shapley-value?players=2&A=0&B=0&AB=0": "0 to A and 0 to B",
    "shapley-value?players=4&who=D": "all 24 orders",
    "shapley-value?part=efficiency": "15.75, which does not fit",
    "shapley-value?part=efficiency&players=2": "happens to fit",
    "shapley-value?part=dummy&players=4": "hands 4 to Z",
    "shapley-value?part=symmetry&pair=BC": "5.25 to B and 5.25 to C",
    "shapley-value?part=additivity&bonus=30": "pays 20 job by job and 15 for both",
    "shapley-value?part=additivity&players=2&A=0&B=0&AB=0&bonus=0": "pays 0 job by job",
    "independent-inputs?b1=1&b2=1&b3=1": "33.3% of the variance: 14.3% from its main effect",
    "independent-inputs?b2=0&b3=0": "x₃ gets 0.0%",
    "independent-inputs?part=bracket&b1=5&b2=5&b3=5": "Shapley effects sum to 1.00",
    "independent-inputs?part=units&unit=m&sd=12": "area has the largest coefficient. In any unit, distance",
    "independent-inputs?part=units&unit=mile&sd=0": "area has the largest Shapley effect, 90%",
    "independent-inputs?part=lmg&rho=-1": "0.333 to R² when it comes first and 0.000",
    "independent-inputs?part=lmg&rho=1": "0.818 to R² when it comes first and 0.000",
    "independent-inputs?part=lmg&data=iris": "SL adds",
    "independent-inputs?part=cost&d=1&each=ms": "take 1 millisecond.",
    "independent-inputs?part=cost&d=50&each=min": "years",
}
UNDEFINED = {
    "which-number?b1=0&b2=0": "does not vary",
    "which-number?part=bridge&b1=0&b2=0": "does not vary",
    "sobol-indices?b1=0&b2=0&b3=0&b4=0": "constant",
    "sobol-indices?part=complement&b1=0&b2=0&b3=0&b4=1e-200": "constant",
    "sobol-indices?part=freeze&b1=0&b2=0&b3=0&b4=0": "constant",
    "pick-freeze?part=error&u=": "log axis",
    "shapley-value?part=dummy&AC=![x](y)": "AC needs a number",
    "independent-inputs?b1=0&b2=0&b3=0": "constant",
    "independent-inputs?part=bracket&b1=0&b2=0&b3=0": "constant",
}


def assert_answers(app):
    assert charts(app)
    assert not messages(app, "error") + messages(app, "warning")
    (sentence,) = messages(app, "sentence")
    assert sentence.startswith(("Exact", "Integrated", "Estimated"))
    assert not re.search(r"\b(nan|inf)\b", " ".join([sentence, *messages(app, "latex")]))
    return sentence


@pytest.mark.parametrize(("path", "part"), EVERY_PART)
def test_a_broken_address_still_answers_and_names_each_bad_value(path, part):
    keys = PARTS[path][part].split()
    broken = open_app(path, part=part, present=1, **dict.fromkeys(keys, "1e999"))
    assert_answers(broken)
    assert sum("cannot be used" in remark for remark in messages(broken, "remark")) == len(keys)


@pytest.mark.parametrize("address", EXTREMES)
def test_extremes(address):
    app = open_address(address)
    assert EXTREMES[address] in assert_answers(app)
    assert not any("cannot be used" in remark for remark in messages(app, "remark"))


@pytest.mark.parametrize("address", UNDEFINED)
def test_what_is_undefined_is_explained(address):
    app = open_address(address)
    (warning,) = messages(app, "warning")
    assert UNDEFINED[address] in warning
    assert not charts(app)


@pytest.mark.parametrize(
    ("path", "first", "second"),
    [
        ("anova", "0", "angle"),
        ("sobol-indices", "8", "much"),
        ("pick-freeze", "yes", "4"),
        ("shapley-value", "less", "1"),
        ("independent-inputs", "first", "stays"),
    ],
)
def test_right_predictions_are_confirmed(path, first, second):
    app = open_app(path, q1=first, q2=second)
    assert right_predictions(app) == 2


@pytest.mark.parametrize(
    "address",
    [
        "start?guess-rain=yes",
        "start?part=orders&guess-overtake=no",
        "which-number?guess-falls=total",
        "which-number?part=shap&guess-average=negative",
    ],
)
def test_the_right_prediction_of_a_part_is_confirmed(address):
    assert right_predictions(open_address(address)) == 1


def test_next_opens_the_following_part_on_its_own_case():
    app = open_address("start?part=orders&rho=0.2&guess-overtake=no")
    app = press(app, "Next: 5. The puzzle")
    assert "it gets 25.6%" in assert_answers(app)


def test_a_bad_cell_loses_no_other_and_reset_restores_the_game():
    def cells(app):
        return [cell["value"] for cell in nodes(app, "entry") if cell["name"].isupper()]

    app = open_app("shapley-value", BC=14)
    app = change(app, "A", "")
    assert messages(app, "warning")[0].startswith("A needs a number")
    app = change(app, "A", "7")
    assert "4.5 to A" in assert_answers(app)
    assert cells(app) == ["7", "4", "4", "9", "10", "14", "15"]
    app = press(app, "Reset the game")
    assert cells(app) == ["4", "4", "4", "9", "10", "11", "15"]


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("questions", "Total index"),
        ("glossary", "Copula"),
        ("notation", "hybrid"),
        ("sources", "Prieur"),
        ("x", "LMG"),
    ],
)
def test_the_reference_is_whole_in_the_presenter_view(part, words):
    assert words in prose(open_app("reference", part=part, present=1))
