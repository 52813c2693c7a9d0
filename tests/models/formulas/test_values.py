"""Formulas mean what a person means by them."""

import math
import pickle

import numpy as np
import pytest

from shapley_core import InputError
from shapley_core.models.formulas import parse_formula, parse_number
from shapley_core.models.formulas.operations import FUNCTIONS

POINTS = np.random.default_rng(0).uniform(0.1, 0.9, (40, 3))
NAMES = ["x1", "x2", "x3"]
MEANINGS = {
    "x1^2 + 3*x2": lambda a, b, c: a * a + 3 * b,
    "−x1 × x2": lambda a, b, c: -a * b,
    "y = x1 + x2": lambda a, b, c: a + b,
    "f(x1, x2) = x1 ÷ x2": lambda a, b, c: a / b,
    "=x1 · x3": lambda a, b, c: a * c,
    "-x1^2": lambda a, b, c: -(a * a),
    "2^-x1*3": lambda a, b, c: 3 / 2**a,
    "x1^x2^x3": lambda a, b, c: a ** (b**c),
    "x1**x2": lambda a, b, c: a**b,
    "(-x1)^3 + (-x2)^4": lambda a, b, c: b**4 - a**3,
    "x1 - x2 - x3": lambda a, b, c: a - (b + c),
    "x1 / x2 * x3": lambda a, b, c: a * c / b,
    "x₁² + x₂⁻¹ + √x₃": lambda a, b, c: a * a + 1 / b + math.sqrt(c),
    "|x1 - |x2 - 1||": lambda a, b, c: abs(a + b - 1),
    "1.5e−3*x1\n + .5": lambda a, b, c: 0.0015 * a + 0.5,
    "π*x1 + pi + e": lambda a, b, c: math.pi * (a + 1) + math.e,
    "0.3 < x1 ≤ x2": lambda a, b, c: 0.3 < a <= b,
    "x1 > 0.5 or x2 > 0.5 and not x3 > 0.5": lambda a, b, c: a > 0.5 or (b > 0.5 and c <= 0.5),
    "(x1 == x1) + 2*(x1 != x2) + 4*(x1 >= 2)": lambda a, b, c: 3,
    "if(x1 > x2, sqrt(x1 - x2), x3)": lambda a, b, c: math.sqrt(a - b) if a > b else c,
    "max(x1, x2, x3) - MIN(x1, x2)": lambda a, b, c: max(a, b, c) - min(a, b),
    "ln(x1) + 2*log(x2)": lambda a, b, c: math.log(a * b * b),
    "atan2(x1, x2) + mod(x1, 0.25) + pow(x2, x3)": lambda a, b, c: math.atan(a / b) + a % 0.25 + b**c,
    "abs(x1 - 1) + sign(-x2) + round(2.5) - round(-0.5) + round(x3)": lambda a, b, c: 4 - a + (c > 0.5),
    "7": lambda a, b, c: 7,
}


@pytest.mark.parametrize("text", MEANINGS)
def test_a_formula_has_its_usual_meaning(text):
    found = parse_formula(text, NAMES)(POINTS)
    assert found.shape == (len(POINTS),)
    np.testing.assert_allclose(found, [MEANINGS[text](*row) for row in POINTS], rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("name", [n for n, f in FUNCTIONS.items() if f.takes(1) and hasattr(math, n)])
def test_functions_agree_with_the_standard_library(name):
    expected = [getattr(math, name)(value) for value in POINTS[:, 0]]
    np.testing.assert_allclose(parse_formula(f"{name}(x)")(POINTS[:, :1]), expected, rtol=1e-12)


def test_an_input_wins_over_a_constant_a_function_or_a_python_word():
    formula = parse_formula(
        "lambda + 10*E + 100*e + 1000*pi + max(max, 0)", ["lambda", "E", "e", "pi", "max"]
    )
    assert formula([[1, 2, 3, 4, 50_000]]).tolist() == [54_321]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("b*a + b", ("b", "a")),
        ("lambda*E + e", ("lambda", "E", "e")),
        ("d^2 + e^2", ("d", "e")),
        ("e^x + e^(-x/2) + pi", ("x",)),
        ("gamma*gamma(x)", ("gamma", "x")),
        ("y = x1 + x₁", ("x1",)),
    ],
)
def test_inputs_are_found_in_order_of_first_use(text, names):
    assert parse_formula(text).names == names


def test_columns_follow_the_given_names_even_if_some_are_unused():
    formula = parse_formula("a - b", ["unused", "b", "a"])
    assert formula([[100, 1, 3]]).tolist() == [2]
    assert formula.used == ("a", "b")


@pytest.mark.parametrize("text", ["sqrt(x) > 1", "if(sqrt(x) > 1, 1, 0)", "not ln(x)", "max(sqrt(x), 0)"])
def test_an_undefined_value_is_never_turned_into_a_number(text):
    assert np.isnan(parse_formula(text)([[-1], [4]])).tolist() == [True, False]


def test_a_guard_keeps_a_test_defined():
    points = [[-1], [1], [9]]
    assert parse_formula("x > 0 and ln(x) > 1")(points).tolist() == [0, 0, 1]
    assert parse_formula("x < 0 or ln(x) > 1")(points).tolist() == [1, 0, 1]


def test_the_output_never_shares_memory_with_the_argument():
    assert not np.shares_memory(parse_formula("x1", NAMES)(POINTS), POINTS)


def test_a_wrong_shape_is_refused():
    with pytest.raises(InputError, match=r"shape \(n, 2\)"):
        parse_formula("a + b")(POINTS)


def test_a_formula_survives_pickling():
    formula = parse_formula("if(x1 > x2, e^x3, max(x1, x3))", NAMES)
    assert pickle.loads(pickle.dumps(formula))(POINTS).tolist() == formula(POINTS).tolist()


def test_a_long_sum_is_not_too_deep():
    assert parse_formula("+".join(["x"] * 4000))([[0.5]]).tolist() == [2000]


def test_a_number_may_be_arithmetic():
    assert parse_number("−pi/2", "low") == -math.pi / 2
    with pytest.raises(InputError, match=r"low must be a finite number, not '1,5'.*point"):
        parse_number("1,5", "low")
    with pytest.raises(InputError, match="low is empty"):
        parse_number(" ", "low")


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("((x1))^2 + 3*x2", r"x_{1}^{2} + 3 \, x_{2}"),
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("a + -b*c", r"a + \left(-b \, c\right)"),
        ("(-a)^2", r"\left(-a\right)^{2}"),
        ("(a^b)^c", r"\left(a^{b}\right)^{c}"),
        ("a/(b + c)*2", r"\frac{a \cdot 2}{b + c}"),
        ("2e3^x", r"\left(2 \times 10^{3}\right)^{x}"),
        ("lambda*Ks*x_max", r"{\lambda} \cdot \mathit{Ks} \cdot x_{\mathit{max}}"),
        ("(1 + 2)*x^(1/3)", r"\left(1 + 2\right) \, x^{\frac{1}{3}}"),
        ("e^x", r"\mathrm{e}^{x}"),
        ("if(a <= b, 1, 0)", r"\begin{cases} 1 & \text{if } a \le b \\ 0 & \text{otherwise} \end{cases}"),
    ],
)
def test_typesetting_keeps_the_meaning(text, latex):
    assert parse_formula(text).latex() == latex
