"""What a release promised still holds. The recordings are never edited: see record.py."""

import json
from functools import partial
from math import isclose
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.released import observing

HERE = Path(__file__).parent
# It compares the routes with each other, so it changes whenever one of them improves.
ABOUT_THE_ROUTES = "convergence"
# The release gave 0.68 here, having missed how a parabola ends. The right value has a test of its own.
CORRECTED = "table table.csv --output y --group both a b --method flexible"
# A few heavy weights leave this interval few degrees of freedom, which the release ignored. The trace at this
# position holds no result: it places the labels at the whiskers' ends.
WIDENED = {("own-data?weights=3", "shares"): 3}


def holds(now, released, matches):
    """Whether everything released is still there, in its order. More may have come between."""
    left = iter(now)
    return all(any(matches(item, wanted) for item in left) for wanted in released)


def recorded(name):
    return [
        pytest.param(file.parent, key, value, id=f"{file.parent.name} {key}"[:100])
        for file in sorted(HERE.glob(f"*/{name}.json"))
        for key, value in json.loads(file.read_text("utf-8")).items()
    ]


@pytest.mark.parametrize(("release", "name", "released"), recorded("signatures"))
def test_a_released_call_still_binds(release, name, released):
    now = observing.signature(name)
    assert (now is None) == (released is None)
    positional = [parameter for parameter in released or () if parameter[1] != "KEYWORD_ONLY"]
    assert (now or [])[: len(positional)] == positional
    assert all(parameter in now for parameter in released or ())
    assert all(default is not None for *_, default in (new for new in now or () if new not in released))


@pytest.mark.parametrize(("release", "flag", "released"), recorded("flags"))
def test_a_released_flag_is_parsed_as_it_was(release, flag, released):
    now = observing.flags()[flag]
    assert (now["nargs"], now["default"]) == (released["nargs"], released["default"])
    assert now["required"] <= released["required"]
    assert set(now["choices"]) >= set(released["choices"])


@pytest.mark.parametrize(("release", "line", "released"), recorded("outputs"))
def test_a_released_command_prints_what_it_did(release, line, released, monkeypatch):
    monkeypatch.chdir(release)
    now = observing.command_output(line.split())
    assert now["csv"][: len(released["csv"])] == released["csv"]
    before, after = released["json"], now["json"]
    assert {key: type(after[key]) for key in before} == {key: type(value) for key, value in before.items()}
    assert after["names"] == before["names"]
    for kind in () if line == CORRECTED else ("shapley", "first_order", "total_order"):
        widths = [np.ptp(result[f"{kind}_interval"], axis=1) for result in (before, after)]
        assert (np.abs(np.subtract(after[kind], before[kind])) <= sum(widths) / 2 + 1e-9).all()


def test_the_corrected_command_agrees_with_least_squares_on_the_true_terms(monkeypatch):
    monkeypatch.chdir(HERE / "4ecd7ca")
    table = pd.read_csv("table.csv")
    terms = np.column_stack([np.ones(len(table)), table.a, table.b**2])
    explained = 1 - np.linalg.lstsq(terms, table.y, rcond=None)[1][0] / len(table) / table.y.var(ddof=0)
    found = observing.command_output(CORRECTED.split())["json"]
    assert found["first_order"][0] == pytest.approx(explained, abs=0.02)


@pytest.mark.parametrize(("release", "address", "released"), recorded("addresses"))
def test_a_released_address_shows_what_it_did(release, address, released):
    now = observing.shown(address)
    for fact in ("predictions", "ignored"):
        assert now[fact] == released[fact], fact
    assert now["refused"] <= released["refused"]  # An answer in place of a refusal is no break.
    assert set(now["charts"]) >= set(released["charts"])
    for key in set(released["charts"]) - {ABOUT_THE_ROUTES}:
        # An estimate may move within its error when a route changes.
        tolerance = 0.02 if released["estimated"] else 1e-3
        close = partial(isclose, rel_tol=tolerance, abs_tol=tolerance)
        kept = [one for at, one in enumerate(released["charts"][key]) if at != WIDENED.get((address, key))]
        assert holds(now["charts"][key], kept, partial(holds, matches=close)), key
