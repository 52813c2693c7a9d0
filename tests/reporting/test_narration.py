import re

import numpy as np
import pytest
from scipy import stats

from shapley_core import GaussianCopula, Inputs, analyze
from shapley_core.estimates import Estimate
from shapley_core.reporting import table_narration
from shapley_core.reporting.narration import copula_summary, headline, largest_change, sweep_summary
from shapley_core.reporting.report import html_report
from shapley_core.results.indices import build_indices
from shapley_core.results.sweeps import sweep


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


def estimated(shapley, first, total, margin):
    shares = np.array([shapley, first, total])
    return build_indices(["a", "b", "c"], Estimate("sampling", "estimated", shares, margin + 0 * shares, 1.0))


SURPRISING = [0.5, 0.3, 0.2], [0.2, 0.3, 0.2], [0.3, 0.3, 0.2]


def test_wide_intervals_carry_no_ranking_and_no_cause():
    said = headline(estimated(*SURPRISING, 0.52), ignored=["c"])
    assert said.startswith(
        "These runs cannot tell which input has the largest share: a has 0.50 ± 0.52, and b"
    )
    assert "ependence" not in said


def test_narrow_intervals_carry_both():
    said = headline(estimated(*SURPRISING, 0.02))
    assert said.startswith("a has the largest share") and "Only dependence can cause that" in said


@pytest.mark.parametrize(
    ("margin", "copulas", "change"),
    [
        (0.006, "cannot tell any two copulas apart", "cannot tell whether any share differs"),
        (0.002, "a gets from 0.500 ± 0.002 (Gaussian) to 0.510 ± 0.002 (Frank)", "from 0.500 to 0.510"),
    ],
)
def test_a_difference_is_named_only_beyond_the_intervals(margin, copulas, change):
    before, after = (estimated([a, 0.8 - a, 0.2], *SURPRISING[1:], margin) for a in (0.5, 0.51))
    assert copulas in copula_summary({"Gaussian": before, "Frank": after}, 0.5)
    assert change in largest_change(before, after.shapley, np.full(3, margin))


def test_noise_along_a_curve_is_no_change():
    found = sweep(lambda a: estimated([a, 0.8 - a, 0.2], *SURPRISING[1:], 0.03), [0.5, 0.52, 0.54])
    assert "cannot tell whether any Shapley effect changes" in sweep_summary(found, "ρ")


def test_a_table_s_leader_must_stand_clear():
    assert "cannot tell which input" in table_narration.headline(estimated(*SURPRISING, 0.15), "y")
    assert "a has the largest" in table_narration.headline(estimated(*SURPRISING, 0.05), "y")
