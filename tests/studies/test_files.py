"""Study files: the promise of each format, clear refusals, and no crash on any text."""

import tomllib
from contextlib import suppress
from dataclasses import replace
from math import pi, sin
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import shapley_core as sc
from shapley_core.studies.document import study_from
from shapley_core.studies.files import read_study, study_text

FROZEN = (Path(__file__).parent / "stored/format-1.toml").read_bytes()
SECOND = (Path(__file__).parent / "stored/format-2.toml").read_bytes()
FLOOD = (Path(__file__).parents[2] / "docs/examples/flood.toml").read_bytes()
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=200)
SMALL = """format = 1
formula = "a + b"
[inputs]
a = { law = "discrete", values = [0, 1] }
b = { law = "discrete", values = [1, 2, 3] }
"""


def test_format_1_keeps_its_meaning():
    study = read_study(FROZEN)
    assert study.title == "Everything in format 1"
    assert "".join(study.laws) == "abcdefghijkmnλ"
    assert study.laws["a"] == {"law": "normal", "mean": 1, "sd": 2, "min": -3, "max": 6.5}
    assert (study.threshold, study.budget, study.seed) == (15, 30_000, 7)
    gaussian, student, clayton = (block.copula() for block in study.dependence)
    ab, bc = 2 * sin(pi / 12), -2 * sin(pi / 24)
    np.testing.assert_allclose(gaussian.corr, [[1, ab, 0], [ab, 1, bc], [0, bc, 1]], atol=1e-15)
    assert (student.corr.tolist(), student.df) == ([[1, 0.3, 0], [0.3, 1, 0.2], [0, 0.2, 1]], 4)
    assert clayton.theta == 2
    result = study.run()
    assert result.names == ("first three", "d", "rest", "λ")
    assert result.evaluations <= 30_000
    assert result.variance <= 0.26  # An event's variance is at most 1/4.


def test_the_flood_example_gives_the_published_shares():
    result = read_study(FLOOD).run()
    assert result.names == ("Q", "Ks", "Zv", "Zm", "L", "B")
    np.testing.assert_allclose(result.shapley, [0.4980, 0.0927, 0.3994, 0.0097, 0, 0.0002], atol=0.003)


def test_discrete_inputs_share_by_their_variances():
    assert read_study(SMALL.encode()).run().shapley == pytest.approx([3 / 11, 8 / 11])


def test_an_event_is_analysed_as_true_or_false():
    # a + b > 3 only at (1, 3). With chances p = 1/2 and q = 1/3, val(a) = q²p(1 − p) and val(b) = p²q(1 − q).
    result = read_study(f"{SMALL}[event]\nthreshold = 3".encode()).run()
    assert result.variance == pytest.approx(5 / 36)
    assert result.shapley == pytest.approx([0.4, 0.6])


def test_the_seed_and_budget_reach_the_analysis():
    laws = {name: {"law": "normal", "mean": 0, "sd": 1} for name in "abcd"}
    study = study_from({"format": 1, "formula": "max(a, b, c, d)", "inputs": laws})
    inputs = sc.Inputs({name: stats.norm() for name in "abcd"})
    direct = sc.analyze("max(a, b, c, d)", inputs, budget=9000, rng=5)
    assert replace(study, budget=9000, seed=5).run().shapley.tolist() == direct.shapley.tolist()


@pytest.mark.parametrize(
    "content", [FROZEN, SECOND, FLOOD, SMALL.encode()], ids=["format 1", "format 2", "flood", "small"]
)
def test_a_saved_study_loads_as_itself(content):
    study = read_study(content)
    again = read_study(study_text(study).encode())
    assert again == study
    assert list(again.laws) == list(study.laws)


def test_a_saved_study_is_as_short_as_one_written_by_hand():
    by_hand = [line.split("#")[0].strip() for line in FLOOD.decode().splitlines()[2:]]
    saved = [line.strip() for line in study_text(read_study(FLOOD)).splitlines()]
    by_hand = [line.replace("{ ", "{").replace(" }", "}") for line in by_hand]
    assert saved == [*by_hand, "", "[run]", "seed = 0"]


def test_a_file_from_notepad_reads_the_same():
    assert read_study(b"\xef\xbb\xbf" + FROZEN.replace(b"\n", b"\r\n")) == read_study(FROZEN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1\n", "format = 4\nnovelty = 1\n", "in format 4, and this release reads up to format 3"),
        ("format = 1\n", "", "starts with the line: format = 3"),
        ("formula =", "formual =", "unknown key, 'formual'. Did you mean 'formula'?"),
        ("budget =", "budjet =", "[run] has an unknown key, 'budjet'. Did you mean 'budget'?"),
        ("threshold =", "treshold =", "Did you mean 'threshold'?"),
        ("pairs =", "pair =", "Dependence block 1 has an unknown key, 'pair'"),
        ("rate = 2", "rate = -2", "Input 'g' (exponential): rate must be positive"),
        ("rate = 2", "rate = 2,5", "digit before the point"),
        ('"gaussian"', "“gaussian”", "straight quotes"),
        ("rate = 2", "rate =\N{NO-BREAK SPACE}2", "no-break space"),
        ("seed = 7", 'seed = "7"', "with no quotes"),
        ("m*n", "m*q", "q is not an input"),
        ("\nn = {", '\n"n 2" = {', "'n 2' cannot be an input's name"),
        ('["g", "h", "i"]', '["g", "h", "a"]', "a is in dependence blocks 1 and 3"),
        ('["a", "b", "c"]', '["a", "b", "e"]', "'e' is in both"),
        ('["a", "b", "c"]', '["a", "B"]', "Did you mean 'b'?"),
        ("seed = 7", "seed = -7", "The seed must be a whole number"),
        ("30_000", "1e30", "The budget must be a whole number"),
    ],
)
def test_a_fault_is_named(old, new, message):
    assert old in FROZEN.decode()
    with pytest.raises(sc.InputError) as refusal:
        read_study(FROZEN.decode().replace(old, new).encode())
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SMALL.encode("utf-16"), "Save it again as UTF-8"),
        (b"#" * 1_000_001, "the limit is 1 MB"),
        (b"a = " + b"[" * 100_000, "nested too deeply"),
        (b"a." * 100_000 + b"a = 1", "nested too deeply"),
        (b"a = {" + b"a." * 100_000 + b"a = 1}", "nested too deeply"),
        (b"format = " + b"9" * 5000, "not valid TOML"),
        (f"{SMALL}[dependence]".encode(), "double brackets"),
    ],
    ids=["utf-16", "large", "brackets", "dots", "inline dots", "digits", "single brackets"],
)
def test_what_is_no_study_is_refused(content, message):
    with pytest.raises(sc.InputError, match=message):
        read_study(content)


def assert_study_or_refusal(read):
    try:
        study = read()
    except sc.InputError as refusal:
        assert len(str(refusal).splitlines()) == 1
    else:
        assert read_study(study_text(study).encode()) == study
        with suppress(sc.InputError):
            assert study.inputs().names == tuple(study.laws)


@SEEDED
@given(st.integers(0, len(FROZEN)), st.integers(0, 12), st.binary(max_size=4) | st.text().map(str.encode))
def test_any_edit_of_the_text_gives_a_study_or_a_refusal(start, length, inserted):
    assert_study_or_refusal(lambda: read_study(FROZEN[:start] + inserted + FROZEN[start + length :]))


def places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    return [place for key, child in children for place in [(*path, key), *places(child, (*path, key))]]


WORDS = st.sampled_from(["a", "b", "frank", "fgm", "gumbel", "kendall", "law", "value", "normal"]) | st.text()
VALUES = st.recursive(
    st.floats() | st.integers() | st.booleans() | st.dates() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(SEEDED, max_examples=400)
@given(st.sampled_from(places(tomllib.loads(FROZEN.decode()))), st.floats() | VALUES)
def test_any_value_in_any_place_gives_a_study_or_a_refusal(place, value):
    document = parent = tomllib.loads(FROZEN.decode())
    for key in place[:-1]:
        parent = parent[key]
    parent[place[-1]] = value
    assert_study_or_refusal(lambda: study_from(document))


def test_format_2_keeps_its_meaning():
    study = read_study(SECOND)
    assert (study.title, study.output, list(study.parsed().lines)) == (
        "What format 2 adds",
        "cost",
        ["work", "cost", "spare"],
    )
    # The four inputs are independent, so each has its term's variance. PERT(0, 1, 5) has (1.5 × 3.5) / 7.
    variances = np.array([0.75, 3, 2**2 * 0.5**2, 10**2 * 0.1**2])
    assert study.run().shapley == pytest.approx(variances / variances.sum(), abs=1e-3)


def test_a_study_is_written_in_the_latest_format():
    assert study_text(read_study(FROZEN)).startswith("format = 3\n")
