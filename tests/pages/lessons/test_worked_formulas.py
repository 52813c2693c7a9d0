"""A student who checks a worked formula with a calculator gets the number that it ends on."""

import math
import random
import re
from decimal import Decimal, localcontext
from itertools import pairwise

import numpy as np
import pytest

from tests.driving import (
    messages,
    open_app,
)

BETAS = {"b1": (0.1, 5, 0.1), "b2": (0.1, 5, 0.1), "b3": (0.1, 5, 0.1)}
WIDE_BETAS = {"b1": (-10, 10, 0.1), "b2": (-10, 10, 0.1), "b3": (-10, 10, 0.1)}
RHO = {"rho": (-0.99, 0.99, 0.01)}
TURTLES = {"p1": (0.01, 0.99, 0.01), "p2": (0.01, 0.99, 0.01), "y1": (0, 9.5, 0.5), "y2": (0, 20, 0.5)}
SLIDERS = {
    "start?": {"cost": (0, 4, 0.1)},
    "which-number?part=shap": {"b1": (-3, 3, 0.1), "b3": (-3, 3, 0.1), "x1": (-2, 2, 0.1)} | RHO,
    "anova?": {"setting": (0, 3, 0.05)},
    "anova?box=fitted": {"setting": (1, 8, 0.05)},
    "anova?part=pieces&f=simulator": {"a": (0, 3, 0.05)},
    "sobol-indices?part=complement": BETAS,
    "sobol-indices?part=dependent": RHO,
    "shapley-value?players=4": {"AB": (0, 20, 0.1), "D": (0, 9, 0.1)},
    "independent-inputs?": BETAS,
    "independent-inputs?part=units&unit=mile": {"sd": (0.5, 12, 0.5)},
    "independent-inputs?part=lmg": RHO,
    "what-breaks?law=turtles": {"p1": (0, 0.5, 0.01), "p2": (0, 0.5, 0.01)},
    "what-breaks?part=stone-hooker": {"beta": (-6, 6, 0.1), "gamma": (-2, 2, 0.1)},
    "linear-gaussian?": WIDE_BETAS | RHO,
    "linear-gaussian?part=values&u=1,2,3": WIDE_BETAS | {"rho": (0.9, 0.99, 0.01)},
    "linear-gaussian?part=unused": RHO,
    "turtles?": TURTLES,
    "two-inputs?": RHO,
    "two-inputs?part=exponential": WIDE_BETAS | RHO,
    "two-inputs?part=exponential&b1=10": RHO,
}
_SPACING = r"^\{\}|\\Big[lr]|\\[,!]"


def calculated(latex):
    """The value of an expression in numbers alone, or None if it has a symbol."""
    if matrices := re.findall(r"begin\{pmatrix\}(.*?)\\end", latex):
        c, cov, _ = (np.array([row.split("&") for row in one.split(r"\\")], float) for one in matrices)
        return (c.T @ np.linalg.pinv(cov) @ c).item()
    text = re.sub(r"\\t?frac(\d)(\d)", r"(\1/\2)", re.sub(r"e\^\{(.*?)\}", r"exp(\1)", latex))
    text = re.sub(r"\\t?frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", text)
    text = re.sub(r"\)\s*\(", ")*(", re.sub(r"\\cdot|\\times", "*", text)).replace("^", "**").strip()
    if not re.fullmatch(r"(exp|[-+*/().\d\s])+", text) or text.count("(") != text.count(")"):
        return None
    with localcontext(prec=40):
        exact = re.sub(r"[\d.]+", lambda number: f"Decimal('{number[0]}')", text)
        return float(eval(exact, {"Decimal": Decimal, "exp": Decimal.exp}))


def steps(app):
    """Each two sides of an equals sign that are both in numbers."""
    pieces = (re.sub(_SPACING, "", piece).replace("−", "-").strip() for piece in messages(app, "latex"))
    continuing = ("=", "+", r"\times", r"\begin")
    whole = "".join(f" {piece}" if piece.startswith(continuing) else f";{piece}" for piece in pieces)
    for chain in re.split(r";|,?\s*\\quad", whole):
        for left, right in pairwise(chain.split("=")):
            if None not in (values := (calculated(left), calculated(right))):
                yield chain, *values


@pytest.mark.parametrize("address", SLIDERS)
def test_the_numbers_shown_give_the_result_shown(address):
    rng, (path, query) = random.Random(0), address.split("?")
    fixed = dict(pair.split("=") for pair in query.split("&") if pair)
    for _ in range(4):
        moved = {
            key: round(low + step * rng.randint(0, round((high - low) / step)), 2)
            for key, (low, high, step) in SLIDERS[address].items()
        }
        found = list(steps(open_app(path, **fixed, **moved)))
        assert found, moved
        for chain, left, right in found:
            # Up to four terms are each rounded to three decimals, and a long number to six digits.
            assert math.isclose(left, right, abs_tol=0.002, rel_tol=2e-5), chain
