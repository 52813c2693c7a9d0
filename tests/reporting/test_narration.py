import re

import pytest
from scipy import stats

from shapley_core import GaussianCopula, Inputs, analyze
from shapley_core.reporting.narration import headline
from shapley_core.reporting.report import html_report


def normal(formula, size, copula=None):
    return analyze(formula, Inputs({f"x{j + 1}": stats.norm() for j in range(size)}, copula))


def pair(rho):
    """Y = 2x₁ + x₂, and x₃ follows x₁: it gets 0.8 ρ²/2."""
    return normal("2*x1 + x2", 3, {("x1", "x3"): GaussianCopula(rho)})


def test_the_leader_comes_first_and_the_surprise_after():
    said = headline(pair(0.8), ignored=["x3"], titles={"x1": "Flow, Q"})
    assert said.startswith("Flow, Q has the largest share of the variance: its Shapley effect is 0.54. ")
    assert "The model ignores x₃, yet it gets 0.26." in said


@pytest.mark.parametrize(
    ("formula", "size", "start"),
    [
        ("x1 + 1.001*x2", 2, "x₁ and x₂ share the lead, with a Shapley effect of 0.50 each."),
        # An eighth is 0.13 on the bars.
        (
            " + ".join(f"x{j}" for j in range(1, 9)),
            8,
            "x₇ and x₈ share the lead, with a Shapley effect of 0.13",
        ),
    ],
)
def test_shares_that_are_written_alike_tie(formula, size, start):
    assert start in headline(normal(formula, size))


def test_only_the_numbers_change_as_rho_moves():
    said = {re.sub(r"\d\.\d\d", "", headline(pair(rho), ignored=["x3"])) for rho in (0.3, 0.6, 0.9)}
    assert len(said) == 1


def test_a_reports_titles_stay_text():
    page = html_report(pair(0.8), title="", facts={}, seed=0, titles={"x1": "<u>Flow"})
    assert "<p>&lt;u&gt;Flow has the largest" in page
    assert "<u>Flow" not in page
