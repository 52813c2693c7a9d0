"""The Own model page, run in memory."""

from pathlib import Path

import pytest

from shapley_core import InputError
from shapley_core.hosting.host import SHARED_LIMITS, Host
from shapley_core.hosting.uploads import Upload
from shapley_core.inputs.laws import NAMED_LAWS
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.models.formulas import parse_number
from shapley_core.studies.fields import typed
from shapley_core.studies.files import read_study, read_study_or_draft
from shapley_core.studies.starts import catalogue_study
from tests.driving import (
    TAB,
    change,
    charts,
    control,
    downloaded,
    messages,
    nodes,
    open_app,
    press,
    prose,
)

FROZEN = (Path(__file__).parents[1] / "studies/stored/format-1.toml").read_text("utf-8")
SECOND = (Path(__file__).parents[1] / "studies/stored/format-2.toml").read_text("utf-8")
# x₁ + x₂ + x₃ with sd 1, 1, 2 and ρ₂₃ = 0.9, which has the shares below.
SUM = {"formula": "a + b + c", "c.sd": 2}
PAIR = {"pair1-1a": "b", "pair1-1b": "c", "pair1-1": 0.9}
SHARES = [0.104167, 0.418229, 0.477604]
IMPOSSIBLE = PAIR | {"pair1-2a": "a", "pair1-2b": "b", "pair1-2": 0.9}
IMPOSSIBLE |= {"pair1-3a": "a", "pair1-3b": "c", "pair1-3": -0.9}


def open_page(fields, host=None):
    return open_app("own-model", host, **{"start": "blank", **fields})


def bars(app, name="Shapley"):
    return next(trace["y"] for trace in charts(app)["shares"]["data"] if trace["name"] == name)


def typed_in(app, key):
    return app.values.get(key, control(app, key)["default"])


def saved(app):
    return read_study(downloaded(app, "Save").encode())


def test_it_opens_on_an_answer_that_dependence_changes():
    app = open_app("own-model")
    assert not messages(app, "error")
    assert sum(bars(app)) == pytest.approx(1, abs=1e-5)
    assert bars(app, "First-order")[0] < 0.1 < 0.5 < bars(app, "Total")[0]


@pytest.mark.parametrize(
    "dependence",
    [
        PAIR,
        {"by1": "matrix", "matrix1": "1\n0 1\n0 0.9 1"},
        {"by1": "value", "among1": "c,b", "value1": "9/10"},
        PAIR | {"measure1": "kendall", "pair1-1": "2/pi*asin(0.9)"},
        PAIR | {"measure1": "spearman", "pair1-1": "6/pi*asin(0.45)"},
    ],
    ids=["pairs", "matrix", "one value", "kendall", "spearman"],
)
def test_every_way_to_state_dependence_gives_the_same_shares(dependence):
    app = open_page(SUM | dependence)
    assert bars(app) == pytest.approx(SHARES, abs=1e-4)
    assert bars(change(app, "compare", "independent"), "If independent") == pytest.approx(
        [1 / 6, 1 / 6, 4 / 6], abs=1e-4
    )


def test_another_copula_shows_its_parameter():
    pair = {"pair1-1a": "a", "pair1-1b": "b", "pair1-1": 0.5}
    app = open_page({"formula": "2*a + b", "copula1": "clayton", "measure1": "kendall", **pair})
    assert bars(app) == pytest.approx([0.592599, 0.407401], abs=1e-4)
    assert "The copula parameter is θ = 2." in messages(app, "remark")


def test_an_input_that_the_formula_does_not_use_gets_half_of_rho_squared():
    app = open_page({"formula": "b", "unused": "c", **PAIR})
    assert bars(app) == pytest.approx([1 - 0.81 / 2, 0.81 / 2], abs=1e-4)


def test_a_group_is_one_player_and_its_name_stays_text():
    app = open_page(SUM | PAIR | {"members1": "b,c", "name1": "<b>![a](b)</b>"})
    assert bars(app) == pytest.approx([SHARES[0], 1 - SHARES[0]], abs=1e-4)
    assert charts(app)["shares"]["layout"]["xaxis"]["ticktext"][1] == "&lt;b&gt;![a](b)&lt;/b&gt;"
    assert "![a]" not in prose(app)


def test_a_threshold_turns_the_shares_into_those_of_the_event():
    dice = {"formula": "a + b", "a.law": "discrete", "b.law": "discrete", "b.values": "1 2 3"}
    assert bars(open_page(dice)) == pytest.approx([3 / 11, 8 / 11], abs=1e-5)
    # Only (1, 3) passes 3: val(a) = 1/36 and val(b) = 2/36, of a variance of 5/36.
    assert bars(open_page(dice | {"threshold": 3})) == pytest.approx([0.4, 0.6], abs=1e-5)


def test_e_is_an_input_unless_one_says_otherwise():
    assert bars(open_page({"formula": "x + 2*e"})) == pytest.approx([0.2, 0.8], abs=1e-4)
    assert bars(open_page({"formula": "x + 2*e", "e": "constant"})) == pytest.approx([1])


def test_every_law_starts_with_valid_parameters_and_a_preview():
    laws = {f"x{number}.law": law for number, law in enumerate(NAMED_LAWS)}
    app = open_page(
        {"formula": " + ".join(f"x{number}" for number in range(len(NAMED_LAWS))), "seed": "?", **laws}
    )
    assert messages(app, "error") == ["The seed must be a finite number, not '?'."]
    assert len(nodes(app, "drawing")) == len(NAMED_LAWS)


@pytest.mark.parametrize(
    ("key", "written", "message"),
    [
        ("formula", "a + 2b + c", "write 2*b"),
        ("formula", "192.53", "does not vary"),
        ("formula", "sqrt(a - b) + c", "not finite"),
        ("c.sd", "-1", "Input 'c' (normal): sd must be positive"),
        ("c.sd", "2,5", "decimals with a point"),
        ("pair1-1", "90", "must be from −1 to 1"),
        ("unused", "<b>", "cannot be an input's name"),
        ("threshold", "high", "The threshold must be a finite number"),
        ("budget", "1e12", "The budget must be a whole number"),
        ("seed", "1.5", "The seed must be a whole number"),
    ],
)
def test_a_fault_gets_a_message_and_loses_nothing(key, written, message):
    app = open_page(SUM | PAIR)
    before = typed_in(app, key)
    app = change(app, key, written)
    (error,) = messages(app, "error")
    assert message in error
    assert typed_in(app, key) == written
    assert "shares" not in charts(app)
    assert bars(change(app, key, before)) == pytest.approx(SHARES, abs=1e-4)


def test_impossible_correlations_get_the_nearest_ones_on_request():
    app = open_page(SUM | IMPOSSIBLE)
    assert "impossible together" in messages(app, "error")[0]
    assert nodes(app, "table")[0]["rows"] == [
        ["b and c", "0.9", "0.5"],
        ["b and a", "0.9", "0.5"],
        ["c and a", "-0.9", "-0.5"],
    ]
    app = press(app, "Use the nearest valid values")
    assert [typed_in(app, f"pair1-{row}") for row in (1, 2, 3)] == ["0.5", "0.5", "-0.5"]
    assert sum(bars(app)) == pytest.approx(1, abs=1e-5)


def test_an_input_cannot_be_in_two_blocks():
    app = open_page(SUM | PAIR | {"copula3": "frank", "by3": "value", "among3": "a,b", "value3": 2})
    assert "b is in dependence blocks 1 and 3" in messages(app, "error")[0]


def test_a_pair_that_loses_an_input_is_not_dropped_in_silence():
    app = open_page(SUM | PAIR | {"formula": "a + b + d"})
    assert messages(app, "warning") == ["The dependence of b and c is left out: there is no c."]
    app = press(app, "Remove")
    assert not messages(app, "warning")


@pytest.mark.parametrize(
    ("fields", "warning"),
    [
        ({"by1": "value", "among1": "a,b,cost", "value1": 0.5}, "Dependence block 1 goes without cost"),
        ({"members1": "a,cost"}, "A group goes without cost"),
        ({"members1": "cost"}, "A group goes without cost"),
        ({"cost.sd": 2}, "The law given for cost is not used"),
    ],
)
def test_a_misspelt_name_gets_a_warning(fields, warning):
    assert not messages(open_page({"formula": "a + b + cost", **fields}), "warning")
    (found,) = messages(open_page({"formula": "a + b + cosst", **fields}), "warning")
    assert warning in found


def test_a_matrix_does_not_suggest_the_formula_s_typo():
    (error,) = messages(
        open_page({"formula": "a + cosst", "by1": "matrix", "matrix1": "a cost\n1\n.5 1"}), "error"
    )
    assert "Did you mean" not in error and "The formula has 'cosst'" in error


def test_a_matrix_without_names_keeps_to_its_inputs_when_the_formula_is_reordered():
    app = open_page(SUM | {"by1": "matrix"})
    app = change(app, "matrix1", "1\n0 1\n0 0.9 1")
    app = change(app, "formula", "c + a + b")
    assert bars(app) == pytest.approx([SHARES[2], *SHARES[:2]], abs=1e-4)


def test_impossible_correlations_are_saved_as_a_study():
    app = open_page(SUM | IMPOSSIBLE)
    assert sorted(value for *_, value in saved(app).dependence[0].pairs) == [-0.9, 0.9, 0.9]


@pytest.mark.parametrize(
    "unfinished",
    [
        {"formula": "a + (b"},
        {"c.sd": "-1"},
        {"by1": "matrix", "matrix1": "1\n0.5"},
        {"pair1-1": ""},
        {"name1": "n"},
    ],
    ids=str,
)
def test_unfinished_work_is_saved_as_typed(unfinished):
    draft = downloaded(open_page(SUM | PAIR | unfinished), "Save")
    assert read_study_or_draft(draft.encode()) == {k: str(v) for k, v in (SUM | PAIR | unfinished).items()}
    with pytest.raises(InputError, match="unfinished"):
        read_study(draft.encode())


def test_a_workshop_allows_fewer_runs():
    assert (
        "The budget must be" in messages(open_page(SUM | {"budget": "2^23"}, Host(SHARED_LIMITS)), "error")[0]
    )


@pytest.mark.parametrize("key", ["linear", "ishigami", "cantilever"])
def test_a_catalogue_model_opens_as_itself(key):
    app = open_app("own-model", start=key)
    assert not messages(app, "error")
    assert saved(app) == catalogue_study(CATALOGUE[key])
    assert len(bars(app)) == len(CATALOGUE[key].marginal_specs())


@pytest.mark.parametrize(
    "text",
    [
        FROZEN,
        SECOND,
        FROZEN.replace("\ne = {", "\nz = {").replace('"e"', '"z"').replace("m*n", "m*n*e"),
        FROZEN.replace("0.3, 0], [0.3, 1, 0.2], [0, 0.2, 1]", "0.3, 0], [0.3, 1, 0], [0, 0, 1]"),
    ],
    ids=["format 1", "format 2", "e as a constant", "an uncorrelated input in a Student block"],
)
def test_an_opened_study_is_saved_unchanged(text):
    study, host = read_study(text.encode()), Host()
    app = open_app("own-model", host, open=host.uploads.add(Upload("study.toml", text.encode(), "open", TAB)))
    assert saved(app) == study
    assert list(saved(app).laws) == list(study.laws)


@pytest.mark.parametrize(
    ("value", "text"), [(2e11, "2e11"), (4990.0, "4990"), (0.1 + 0.2, None), (-1e-9, None)]
)
def test_a_number_is_shown_briefly_and_exactly(value, text):
    assert parse_number(typed(value), "") == value
    assert text in (None, typed(value))


@pytest.mark.parametrize(
    ("view", "chart"),
    [
        ("cloud", "large-cloud"),
        ("subsets", "gains"),
        ("pairs", "interactions"),
        ("proportional", "proportional"),
        ("event", "event"),
        ("convergence", "convergence"),
    ],
)
def test_the_explorers_views_are_there(view, chart):
    assert chart in charts(open_app("own-model", view=view))


def test_a_damaged_address_still_gives_a_page():
    app = open_app(
        "own-model", **{"start": "gone", "price.law": "?", "copula1": "?", "by1": "?", "order": "<"}
    )
    assert any("does not exist" in remark for remark in messages(app, "remark"))
    assert bars(app) == bars(open_app("own-model"))


@pytest.mark.parametrize(
    ("formula", "names"), [("a * (b + 1e-3", "a b c"), ("s = exp(a)\ny = s + 2b", "a b c"), ("+", "c")]
)
def test_a_faulty_formula_keeps_a_row_for_each_of_its_names_and_for_each_law_given(formula, names):
    rows = nodes(open_page({"formula": formula, "c.sd": 2}), "choice")
    assert sorted(row["label"] for row in rows if row["name"].endswith(".law")) == names.split()
