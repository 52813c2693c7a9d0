"""What is not a formula is refused, at its place and with a mend."""

import pytest

from shapley_core.models.formulas import FormulaError, parse_formula


@pytest.mark.parametrize(
    ("text", "position", "mend"),
    [
        ("2x1", 1, "write 2*x1"),
        ("x1 x2", 3, "write x1*x2"),
        ("2(x1 + 1)", 1, "write 2*(…)"),
        ("x1(x2 + 1)", 0, "write x1*(…)"),
        ("x1 +", 4, "Add a number or a name"),
        ("x1 * * x2", 5, "missing before *"),
        ("x1 + X2", 5, "X2 is not an input. Did you mean x2?"),
        ("x1 + speed", 5, "The inputs are x1, x2."),
        ("sqr(x1)", 0, "Did you mean sqrt?"),
        ("sin x1", 0, "write sin(…)"),
        ("max(x1)", 0, "Write max(a, b, …)"),
        ("log(x1, 2)", 0, "Write log(x)"),
        ("3*(x1 + x2", 2, "Add a )"),
        ("x1 + x2)", 7, "no ( to match"),
        ("1,5*x1", 1, "with a point"),
        ("1 000*x1", 2, "no spaces"),
        ("if(x1 = 0, 1, 2)", 6, "write =="),
        ("x1 if x2 else 0", 3, "if(x > 0, a, b)"),
        ("x1 = x1 + x2", 3, "both sides"),
        ("x1 + 9**9**9", 5, "9**9**9 is infinite"),
        ("x1*1e999", 3, "too large"),
        ("x1 + sqrt(-1)", 5, "sqrt(-1) is not defined"),
        ("x1.real", 2, "'.' cannot be used"),
        ("x1[0]", 2, "round brackets"),
        ("import os", 0, "import is not an input"),
        ("__import__('os')", 0, "starts with a letter"),
        ("eval(x1)", 0, "no function eval"),
        ("lambda: 1", 6, "cannot be used"),
        (" ", 0, "empty"),
        pytest.param("(" * 100_000, 0, "the limit is 10,000", id="100,000 brackets"),
    ],
)
def test_a_refusal_points_and_mends(text, position, mend):
    with pytest.raises(FormulaError) as refusal:
        parse_formula(text, ["x1", "x2"])
    assert refusal.value.position == position
    assert mend in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 4000 + "x" + ")" * 4000,
        "-" * 9000 + "x",
        "x^" * 4000 + "x",
        "(" * 59 + "x" + "²^2*2+1<2 or x)" * 59,
    ],
    ids=["brackets", "signs", "powers", "every rank"],
)
def test_depth_is_limited(text):
    with pytest.raises(FormulaError, match="more than 60 levels"):
        parse_formula(text)


def test_typed_python_is_not_run(tmp_path):
    witness = tmp_path / "witness"
    with pytest.raises(FormulaError):
        parse_formula(f"open({str(witness)!r}, 'w')")
    assert not witness.exists()
