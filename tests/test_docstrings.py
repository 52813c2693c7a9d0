"""Each public name explains its arguments and its result, with an example that is run here."""

import doctest
import inspect
from collections.abc import Mapping
from operator import attrgetter

import pandas as pd
import pytest
from scipy import stats

import shapley_core as sc

PUBLIC = {name: getattr(sc, name) for name in sc.__all__}
# Users are handed these, and do not make them.
HANDED = {"Indices", "OutputIndices", "InputError"}
INTERNAL = {
    "complete",
    "exchangeable",
    "matrix",
    "noise_of",
    "parts",
    "redrawing",
    *dir(Mapping),
    *dir(Exception),
}
CALLABLE = [name for name in PUBLIC if name not in HANDED and callable(PUBLIC[name])] + [
    f"{name}.{member}"
    for name, found in PUBLIC.items()
    if inspect.isclass(found)
    for member, _ in inspect.getmembers(found, callable)
    if member[0] != "_" and member not in INTERNAL
]


@pytest.mark.parametrize("name", [*CALLABLE, "Indices", "OutputIndices"])
def test_a_docstring_is_complete_and_its_example_holds(name):
    documented = attrgetter(name)(sc)
    text = inspect.getdoc(documented)
    if name in CALLABLE:
        for parameter in set(inspect.signature(documented).parameters) - {"self"}:
            assert f"\n{parameter} : " in text.partition("Parameters")[2]
    assert inspect.isclass(documented) or "Returns\n-------" in text
    example = doctest.DocTestParser().get_doctest(text, PUBLIC | {"stats": stats, "pd": pd}, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed
