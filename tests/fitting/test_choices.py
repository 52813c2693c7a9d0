"""What `Inputs.fit` chooses for rows from a law that is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import shapley_core as sc

NORMAL = stats.norm()


def fitted(columns, **overruled):
    return sc.Inputs.fit(pd.DataFrame(columns), **overruled)


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("normal", stats.norm(-3, 2)),
        ("normal", stats.norm(1e9, 1)),
        ("lognormal", stats.lognorm(0.8, scale=1e-9)),
        ("gamma", stats.gamma(3, scale=4)),
        ("weibull", stats.weibull_min(2.5, scale=7)),
        ("gumbel", stats.gumbel_r(-5, 2)),
        ("exponential", stats.expon(scale=1e6)),
        ("uniform", stats.uniform(-2, 7)),
        ("beta", stats.beta(0.7, 2)),
        ("poisson", stats.poisson(3)),
    ],
)
def test_a_named_law_is_found_with_its_quantiles(name, law):
    inputs = fitted({"x": law.rvs(3000, random_state=1)})
    assert f"x: {name} (" in repr(inputs)
    chances = [0.1, 0.5, 0.9]
    found = inputs.sample(50_000)["x"].quantile(chances)
    np.testing.assert_allclose(found, law.ppf(chances), atol=0.15 * law.std())


def test_rounding_does_not_hide_a_named_law():
    assert "normal (" in repr(fitted({"x": stats.norm(20, 3).rvs(3000, random_state=0).round(0) / 2}))


def test_counts_stay_whole_and_flags_stay_flags():
    rng = np.random.default_rng(0)
    drawn = fitted({"count": rng.negative_binomial(2, 0.2, 400), "flag": rng.random(400) < 0.3}).sample(9000)
    assert (drawn["count"] % 1 == 0).all() and drawn["count"].var() == pytest.approx(40, rel=0.3)
    assert set(drawn["flag"]) == {0, 1} and drawn["flag"].mean() == pytest.approx(0.3, abs=0.06)


def test_positive_values_and_fractions_keep_their_bounds():
    rng = np.random.default_rng(0)
    drawn = fitted({"size": rng.normal(10, 3, 100), "part": rng.beta(8, 1.5, 100)}).sample(200_000)
    assert drawn.min().min() >= 0 and drawn["part"].max() <= 1


def test_two_humps_keep_the_gap_between_them():
    rng = np.random.default_rng(0)
    inputs = fitted({"x": rng.normal(size=400) + 10 * (rng.random(400) < 0.3)})
    drawn = inputs.sample(20_000)["x"]
    assert "its own distribution" in repr(inputs)
    assert drawn.between(4, 6).mean() < 0.01 and (drawn > 5).mean() == pytest.approx(0.3, abs=0.06)


def test_dry_days_stay_dry_and_do_not_weaken_the_copula():
    scores = sc.Inputs({"a": NORMAL, "b": NORMAL}, sc.GaussianCopula(0.7)).sample(2000)
    rain = np.where(scores["b"] > 0.25, stats.expon.ppf((NORMAL.cdf(scores["b"]) - 0.6) / 0.4), 0).clip(0)
    drawn = fitted({"cloud": scores["a"], "rain": np.nan_to_num(rain)}).sample(50_000)
    is_dry = drawn["rain"] == 0
    assert is_dry.mean() == pytest.approx(0.6, abs=0.03)
    # E[a | b < c] = −ρ φ(c) / Φ(c).
    assert drawn["cloud"][is_dry].mean() == pytest.approx(-0.7 * NORMAL.pdf(0.25) / 0.6, abs=0.05)


@pytest.mark.parametrize(
    ("title", "copula"),
    [
        ("Gaussian", sc.GaussianCopula(-0.6)),
        ("Student", sc.StudentCopula(0.5, 3)),
        ("Clayton", sc.ClaytonCopula(2)),
        ("Gumbel", sc.GumbelCopula(2)),
        ("Frank", sc.FrankCopula(-7)),
    ],
)
def test_the_dependent_pair_gets_its_copula_and_the_third_column_none(title, copula):
    rows = sc.Inputs({"a": NORMAL, "c": NORMAL, "b": stats.expon()}, {("a", "b"): copula}).sample(1000, 1)
    notes = repr(sc.Inputs.fit(rows)).splitlines()[1]
    assert f"; {title} copula" in notes and notes.endswith(" on a, b.")


@pytest.mark.parametrize("signs", [[1, -1], [-1, 1]])
def test_a_reflected_copula_keeps_its_tight_corner(signs):
    rows = sc.Inputs({"a": NORMAL, "b": NORMAL}, sc.ClaytonCopula(3)).sample(500) * signs
    drawn = sc.Inputs.fit(rows).sample(50_000) * signs
    # Clayton's C(u, u) / u at u = 0.05 and θ = 3.
    together = (drawn.rank(pct=True) < 0.05).all(axis=1).mean() / 0.05
    assert together == pytest.approx((2 - 0.05**3) ** (-1 / 3), abs=0.07)


def test_unequal_pairs_do_not_get_a_family_that_makes_them_equal():
    corr = [[1, 0.6, 0.3], [0.6, 1, 0.5], [0.3, 0.5, 1]]
    law = sc.Inputs(dict.fromkeys("abc", NORMAL), sc.GaussianCopula(corr))
    assert all(
        "Gaussian copula on a, b, c" in repr(sc.Inputs.fit(law.sample(400, seed))) for seed in range(4)
    )


def test_a_repeated_column_and_a_constant_are_what_they_seem():
    x = NORMAL.rvs(60, random_state=0)
    drawn = fitted({"a": x, "b": -x, "k": 3.0}).sample(100)
    np.testing.assert_allclose(drawn["a"], -drawn["b"], atol=1e-6)
    assert set(drawn["k"]) == {3}


ROWS = sc.Inputs({"a": NORMAL, "b": stats.expon(), "c": NORMAL}, {("a", "b"): sc.ClaytonCopula(2)}).sample(
    200
)


def test_every_choice_can_be_overruled():
    inputs = sc.Inputs.fit(ROWS, laws={"a": "uniform", "c": stats.uniform(5, 1)}, copula="Frank")
    assert "a: uniform" in repr(inputs) and "Frank copula on a, b" in repr(inputs)
    assert inputs.sample(1000)["c"].between(5, 6).all()
    known = sc.Inputs.fit(ROWS, copula={("a", "c"): sc.GaussianCopula(-0.9)}).sample(9000).corr("spearman")
    assert known.loc["a", "c"] < -0.85 and abs(known.loc["a", "b"]) < 0.05
    assert abs(sc.Inputs.fit(ROWS, copula="independent").sample(9000).corr().loc["a", "b"]) < 0.05


def test_rows_with_a_gap_are_left_out_and_counted():
    assert "fitted to 190 rows" in (text := repr(sc.Inputs.fit(ROWS.assign(c=ROWS["c"].shift(10)))))
    assert "10 of 200 rows left out" in text


@pytest.mark.parametrize(
    ("frame", "overruled", "message"),
    [
        (ROWS.to_numpy(), {}, "must be a pandas DataFrame"),
        (ROWS.head(19), {}, "at least 20 rows"),
        (ROWS.assign(site="north"), {}, "'site' does not hold numbers"),
        (ROWS.assign(day=pd.date_range("2020", periods=200)), {}, "'day' does not hold numbers"),
        (pd.DataFrame(np.ones((70, 21))), {}, "20 columns, and this has 21"),
        (ROWS, {"laws": {"a": "gamma"}}, "Gamma law cannot take the values of a"),
        (ROWS, {"laws": {"a": "cauchy"}}, "Choose from normal"),
        (ROWS, {"laws": {"z": "normal"}}, "'z', which is not among the columns"),
        (ROWS, {"copula": "joe"}, "Choose from gaussian"),
        (ROWS.assign(c=-ROWS["a"]), {"copula": "gumbel"}, "Gumbel copula cannot give the dependence"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_the_cause(frame, overruled, message):
    with pytest.raises(sc.InputError, match=message):
        sc.Inputs.fit(frame, **overruled)
