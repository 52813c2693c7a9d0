"""Named parameters give the law that the textbooks give."""

from math import e, erfc, exp, gamma, log, pi, sqrt

import numpy as np
import pytest
from scipy.special import ndtr

from shapley_core import InputError
from shapley_core.inputs.laws import NAMED_LAWS
from shapley_core.studies.law_specs import build_law, checked_spec, describe_law

SCORES = np.linspace(-8, 8, 16_000)
WEIGHTS = np.exp(-(SCORES**2) / 2)
TAIL_MEAN = exp(-50) / sqrt(2 * pi) / (erfc(10 / sqrt(2)) / 2)


@pytest.mark.parametrize(
    ("spec", "mean", "variance"),
    [
        ({"law": "normal", "mean": 3, "sd": 2}, 3, 4),
        ({"law": "uniform", "low": 2, "high": 8}, 5, 3),
        ({"law": "lognormal", "mean": 5, "sd": 0.4}, 5, 0.16),
        ({"law": "lognormal", "log_mean": 5, "log_sd": 0.4}, exp(5.08), (exp(0.16) - 1) * exp(10.16)),
        ({"law": "Log-uniform", "low": 1, "high": e}, e - 1, (e * e - 1) / 2 - (e - 1) ** 2),
        ({"law": "triangular", "low": 1, "mode": 2, "high": 6}, 3, 21 / 18),
        ({"law": "exponential", "rate": 4}, 1 / 4, 1 / 16),
        ({"law": "gamma", "shape": 3, "scale": 2}, 6, 12),
        ({"law": "beta", "alpha": 2, "beta": 3}, 0.4, 0.04),
        ({"law": "beta", "alpha": 2, "beta": 3, "low": 1, "high": 11}, 5, 4),
        ({"law": "beta", "alpha": 0.5, "beta": 2}, 0.2, 8 / 175),
        ({"law": "pert", "low": 1, "mode": 2, "high": 9}, 3, (3 - 1) * (9 - 3) / 7),
        ({"law": "gamma", "mean": 6, "sd": 2}, 6, 4),
        ({"law": "beta", "mean": 0.3, "sd": 0.1}, 0.3, 0.01),
        ({"law": "beta", "mean": 5, "sd": 2, "low": 1, "high": 11}, 5, 4),
        ({"law": "weibull", "shape": 2, "scale": 3}, 3 * gamma(1.5), 9 * (1 - pi / 4)),
        ({"law": "gumbel", "location": 1, "scale": 2}, 1 + 2 * np.euler_gamma, 4 * pi**2 / 6),
        ({"law": "normal", "mean": 0, "sd": 1, "min": 0}, sqrt(2 / pi), 1 - 2 / pi),
        ({"law": "normal", "mean": 0, "sd": 1, "min": 10}, TAIL_MEAN, 1 + 10 * TAIL_MEAN - TAIL_MEAN**2),
        ({"law": "normal", "mean": 0, "sd": 1, "max": -10}, -TAIL_MEAN, 1 + 10 * TAIL_MEAN - TAIL_MEAN**2),
        ({"law": "exponential", "rate": 2, "min": 3}, 3.5, 0.25),
        ({"law": "exponential", "rate": 1, "max": log(2)}, 1 - log(2), 1 - 2 * log(2) ** 2),
        ({"law": "uniform", "low": 0, "high": 9, "min": 3, "max": 20}, 6, 3),
    ],
)
@pytest.mark.filterwarnings("error")
def test_moments(spec, mean, variance):
    law = build_law("x", spec)
    values = law.values(SCORES)
    assert np.average(values, weights=WEIGHTS) == pytest.approx(mean, rel=1e-6)
    assert np.average((values - mean) ** 2, weights=WEIGHTS) == pytest.approx(variance, rel=1e-6)
    assert (law.mean, law.sd**2) == pytest.approx((mean, variance), rel=1e-5)


def test_a_cut_gumbel_has_the_quantiles_of_its_formula():
    law = build_law("Q", {"law": "gumbel", "location": 1013, "scale": 558, "min": 500, "max": 3000})
    low, high = (exp(-exp(-(end - 1013) / 558)) for end in (500, 3000))
    np.testing.assert_allclose(
        law.values(SCORES), 1013 - 558 * np.log(-np.log(low + ndtr(SCORES) * (high - low)))
    )


def test_discrete_values_are_sorted_merged_and_cut():
    law = build_law(
        "x", {"law": "discrete", "values": [3, 1, 9, 1], "probabilities": [0.2, 0.1, 0.2, 0.5], "max": 3}
    )
    assert law.atoms.tolist() == [1, 3]
    assert law.probabilities == pytest.approx([0.75, 0.25])
    assert build_law("x", {"law": "discrete", "values": [1, 2, 3]}).probabilities == pytest.approx(
        [1 / 3] * 3
    )
    assert build_law("x", {"law": "constant", "value": 4}).values(SCORES[:2]).tolist() == [4, 4]


def test_poisson_has_the_chances_of_its_formula():
    law = build_law("n", {"law": "poisson", "mean": 2})
    assert law.probabilities[:4] == pytest.approx(exp(-2) * np.array([1, 2, 2, 4 / 3]))
    cut = build_law("n", {"law": "poisson", "mean": 2, "min": 1, "max": 3})
    assert cut.probabilities == pytest.approx([3 / 8, 3 / 8, 1 / 4])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"law": "beta", "mean": 0.5, "sd": 0.5}, "sd must be below 0.5"),
        ({"law": "beta", "mean": 2, "sd": 0.1}, "mean = 2 must be below high = 1"),
        ({"law": "gamma", "mean": 1, "sd": 1e-9}, "Raise sd"),
        ({"law": "gamma", "mean": 1, "shape": 2}, "either shape and scale, or mean and sd"),
        ({"law": "pert", "low": 0, "mode": 2, "high": 1}, "mode = 2 must lie"),
        ({"law": "poisson", "mean": 0}, "mean must be positive"),
        ({"law": "poisson", "mean": 1e9}, "at most a million"),
    ],
)
def test_impossible_moments_are_refused(spec, message):
    with pytest.raises(InputError, match=message):
        build_law("x", spec)


def test_only_an_uncut_law_keeps_its_family():
    normal = {"law": "normal", "mean": 0, "sd": 1}
    assert build_law("x", normal).family == "normal"
    assert build_law("x", {"law": "uniform", "low": 0, "high": 1}).family == "uniform"
    assert build_law("x", {"law": "exponential", "rate": 1, "min": 0}).family == "exponential"
    assert build_law("x", normal | {"min": 0}).family is None


def test_equal_specs_share_one_marginal():
    first = build_law("a", {"law": "gamma", "shape": 2, "scale": 1})
    assert build_law("b", {"scale": 1.0, "shape": 2.0, "law": "gamma"}) is first


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"law": "uniform", "low": 2, "high": 0.16}, "low = 2 must be below high = 0.16"),
        ({"law": "uniform", "min": 0, "max": 1}, "called low and high"),
        ({"law": "normal", "mean": 0, "sd": -1}, "sd must be positive, not -1"),
        ({"law": "normal", "mean": 0, "sd": 0}, "constant"),
        ({"law": "normal", "mean": 0}, "needs a value for 'sd'"),
        ({"law": "normal", "mean": 0, "std": 1}, "unknown key, 'std'. Did you mean 'sd'?"),
        ({"law": "normal", "mean": "0", "sd": 1}, "mean must be a finite number"),
        ({"law": "normal", "mean": True, "sd": 1}, "mean must be a finite number, not true"),
        ({"law": "normal", "mean": float("nan"), "sd": 1}, "mean must be a finite number"),
        ({"law": "normal", "mean": 1e30, "sd": 1}, "lost to rounding"),
        ({"law": "normal", "mean": 0, "sd": 1, "min": 2, "max": 1}, "min = 2 must be below max = 1"),
        ({"law": "normal", "mean": 0, "sd": 1e-200}, "change units"),
        ({"law": "nromal"}, "Did you mean 'normal'?"),
        ({"mean": 0, "sd": 1}, "needs a value for 'law'"),
        ({"law": "loguniform", "low": -1, "high": 1}, "low must be positive, not -1"),
        ({"law": "lognormal", "mean": 5, "log_sd": 0.4}, "either mean and sd, or log_mean and log_sd"),
        ({"law": "lognormal", "mean": -5, "sd": 0.4}, "mean must be positive"),
        ({"law": "lognormal", "log_mean": 2e11, "log_sd": 1}, "beyond a computer's range"),
        ({"law": "triangular", "low": 0, "mode": 3, "high": 2}, "mode = 3 must lie"),
        ({"law": "exponential", "rate": 1, "max": -1}, "no probability from min to max"),
        ({"law": "beta", "alpha": 0, "beta": 1}, "alpha must be from"),
        ({"law": "discrete", "values": []}, "from 1 to 1,000 values"),
        ({"law": "discrete", "values": [1, 2], "probabilities": [1]}, "2 values but 1 probabilities"),
        ({"law": "discrete", "values": [1, 2], "probabilities": [0.5, 0.4]}, "sum to 1, not 0.9"),
        ({"law": "discrete", "values": [1, 2], "probabilities": [1.5, -0.5]}, "cannot be negative"),
        ({"law": "constant", "value": 1, "min": 2}, "none of its values"),
    ],
)
def test_a_refusal_names_the_input_and_the_parameter(spec, message):
    with pytest.raises(InputError, match=r"^Input 'flow'") as refusal:
        build_law("flow", spec)
    assert message in str(refusal.value)


def test_a_law_in_words():
    spec = checked_spec("Ks", {"min": 15, "sd": 7, "mean": 30, "law": "normal"})
    assert describe_law(spec) == "normal (mean 30, sd 7), cut to [15, ∞]"


@pytest.mark.parametrize("ends", [(0.01, 1), (0.7, 1), (0, 0.2), (0.1, 0.9)])
@pytest.mark.parametrize("name", sorted(set(NAMED_LAWS) - {"discrete", "constant", "poisson", "histogram"}))
def test_a_cut_law_has_a_stretch_of_the_whole_one_s_quantiles(name, ends):
    form = NAMED_LAWS[name]
    usual = {key: float(typed) for key, typed in form.required.items()}
    whole = form.make(**usual)
    cut = {key: float(whole.ppf(end)) for key, end in zip(("min", "max"), ends, strict=True) if 0 < end < 1}
    scores = np.linspace(-5, 5, 41)
    found = build_law("x", {"law": form.law, **usual, **cut}).values(scores)
    np.testing.assert_allclose(found, whole.ppf(ends[0] + np.ptp(ends) * ndtr(scores)), rtol=1e-6, atol=1e-9)


def test_a_narrow_cut_law_far_from_zero_keeps_its_moments():
    law = build_law("x", {"law": "normal", "mean": 1e9, "sd": 1, "min": 1e9})
    assert (law.mean - 1e9, law.sd**2) == pytest.approx((sqrt(2 / pi), 1 - 2 / pi), abs=1e-5)


def test_an_exponential_s_quantiles_keep_their_digits_in_both_tails():
    scores = np.array([-30.0, -8, -1, 0, 1, 8, 30])
    waits = build_law("x", {"law": "exponential", "rate": 4}).quantiles(scores)
    assert -np.expm1(-4 * waits) == pytest.approx(ndtr(scores), rel=1e-10, abs=0)
    assert np.exp(-4 * waits) == pytest.approx(ndtr(-scores), rel=1e-10, abs=0)


def test_a_mass_at_zero_and_a_histogram_have_the_moments_of_their_parts():
    rain = build_law("x", {"law": "exponential", "rate": 0.5, "zero": 0.6}).values(SCORES)
    assert np.average(rain == 0, weights=WEIGHTS) == pytest.approx(0.6, abs=1e-3)
    assert np.average(rain**2, weights=WEIGHTS) == pytest.approx(0.4 * 8, rel=1e-3)
    bins = build_law("x", {"law": "histogram", "edges": [0, 1, 5], "probabilities": [0.8, 0.2]}).values(
        SCORES
    )
    assert np.average(bins, weights=WEIGHTS) == pytest.approx(0.8 * 0.5 + 0.2 * 3, rel=1e-4)
