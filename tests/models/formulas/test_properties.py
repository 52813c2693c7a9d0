"""Whatever the text: a working formula or a one-line refusal."""

import ast

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from shapley_core.models.formulas import FormulaError, parse_formula

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=300)
PIECES = [
    *"xye12.,()+-*/^<>=|²₁√π−_ \n",
    "**",
    "1e9",
    "sin(",
    "max(",
    "if(",
    " and ",
    "not ",
    "gamma",
    "pow(",
]


@SEEDED
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=9).map("".join), st.sampled_from([None, "xy"]))
def test_any_text_gives_a_formula_or_a_refusal(text, names):
    try:
        formula = parse_formula(text, names)
    except FormulaError as refusal:
        assert 0 <= refusal.position <= len(text)
        assert len(str(refusal).splitlines()) == 1
    else:
        assert formula(np.ones((3, len(formula.names)))).shape == (3,)
        assert formula.equation().count("{") == formula.equation().count("}")


ARITHMETIC = st.recursive(
    st.sampled_from(["a", "b", "c"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "**"]), inner).map(" ".join)
        | inner.map("({})".format)
        | inner.map("-{}".format)
    ),
    max_leaves=8,
)
OPERATIONS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
}
COLUMNS = dict(zip("abc", np.random.default_rng(0).uniform(0.5, 2, (3, 8)), strict=True))


def by_pythons_grammar(node):
    if isinstance(node, ast.Name):
        return COLUMNS[node.id]
    if isinstance(node, ast.UnaryOp):
        return -by_pythons_grammar(node.operand)
    return OPERATIONS[type(node.op)](by_pythons_grammar(node.left), by_pythons_grammar(node.right))


@SEEDED
@given(ARITHMETIC)
def test_precedence_is_that_of_pythons_own_parser(text):
    with np.errstate(all="ignore"):
        expected = by_pythons_grammar(ast.parse(text, mode="eval").body)
    found = parse_formula(text.replace("**", "^"), list(COLUMNS))(np.column_stack(list(COLUMNS.values())))
    np.testing.assert_allclose(found, expected, rtol=1e-9)
