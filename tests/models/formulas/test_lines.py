"""Formulas of several lines."""

import pickle

import numpy as np
import pytest
from scipy import stats

import shapley_core as sc
from shapley_core.models.formulas import FormulaError, inputs_in, parse_formula

SHOP = "tax = 1/5\nrevenue = price * sales\nprofit = (1 - tax) * revenue\n  - rent\nmargin = revenue / rent"
NORMALS = sc.Inputs(dict.fromkeys("ab", stats.norm()))


def test_lines_that_no_other_uses_are_the_outputs():
    formula = parse_formula(SHOP)
    assert (formula.names, formula.outputs) == (("price", "sales", "rent"), ("profit", "margin"))
    both = pickle.loads(pickle.dumps(formula.giving(["profit", "margin"])))
    assert both([[2, 10, 4]]).tolist() == [[12, 5]]
    assert formula.giving(["revenue"]).ignored() == {"rent"}
    assert formula.equation().count("&=") == 4


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("y = a\n- b", -1),
        ("\n\ny\n=\na +\nb", 5),
        ("a +\nb == 5", 1),
        ("max(a,\r\nb)\n", 3),
        ("b = a\n*2", 4),
    ],
)
def test_a_formula_that_is_merely_broken_keeps_its_meaning(text, value):
    assert parse_formula(text, "ab")([[2, 3]]).tolist() == [value]


def test_a_line_that_is_used_twice_is_worked_out_once():
    text = "v0 = a\n" + "\n".join(f"v{n + 1} = v{n} + v{n}" for n in range(100))
    assert parse_formula(text, "ab")([[1, 0]]).tolist() == [2.0**100]
    assert sc.analyze(text, NORMALS).precision == "exact"


def test_a_line_may_take_the_name_of_a_former_input():
    assert inputs_in("a = 2*c\ny = a + b", known=["a", "b"]) == ("c", "b")


@pytest.mark.parametrize(
    ("text", "position", "mend"),
    [
        ("u = v + a\nv = b", 4, "further down"),
        ("u = a\nu = b", 6, "twice"),
        ("a = 1\ny = a + b", 0, "a is an input"),
        ("a + b\ny = a", 0, "needs a name"),
        ("u = a\nu * b", 6, "give it a name"),
        ("u = a +\ny = u", 7, "ends too soon"),
        ("u = (a\ny = u", 4, "never closed"),
    ],
)
def test_refusals(text, position, mend):
    with pytest.raises(FormulaError, match=mend) as refusal:
        parse_formula(text, "ab")
    assert refusal.value.position == position


def test_analyze_takes_the_outputs_that_are_named():
    text = "k = 2\ns = a + k*b\ny = s + a\nz = 3*s"
    results = sc.analyze(text, NORMALS, outputs=["z", "y"])
    np.testing.assert_allclose(
        [results["z"].shapley, results["y"].shapley], [[0.2, 0.8], [0.5, 0.5]], atol=1e-6
    )
    with pytest.raises(sc.InputError, match="several outputs"):
        sc.analyze(text, NORMALS)
    with pytest.raises(sc.InputError, match="no line named 'w'"):
        sc.analyze(text, NORMALS, outputs=["w"])
