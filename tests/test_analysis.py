"""Models and inputs that break tools of this kind."""

import dataclasses

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.special import polygamma

import shapley_core as sc
from benchmarks.references import named
from shapley_core.models.event import Event
from shapley_core.routes import choice

N, U = stats.norm(), stats.uniform()
ROUTES = dict.fromkeys(choice.ROUTES, 1e-2) | {"quadrature": 1e-4, "hermite": 1e-4, "sampling": 3e-3}
del ROUTES["rare event"]  # It takes only events: see routes/test_rare_events.py.
every_route = pytest.mark.parametrize("method", ROUTES)


@every_route
@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e-12), (0, 1e200), (0, 1e-200)])
def test_offset_and_scale_cost_no_accuracy(method, offset, scale):
    plain = sc.analyze(lambda x: x @ [1, 2], named([N, N]), method=method)
    result = sc.analyze(lambda x: offset + scale * (x @ [1, 2]), named([N, N]), method=method)
    assert_allclose(result.shapley, [0.2, 0.8], atol=ROUTES[method])
    assert_allclose(result.shapley, plain.shapley, atol=1e-7)


@pytest.mark.parametrize("method", ["auto", *ROUTES])
@pytest.mark.parametrize(
    "formula",
    ["192.53", "(x1 + 192.53) - x1", "sin(x1)^2 + cos(x1)^2 - 1", "(x1 + x2) - x1 - x2", "x1 > 100"],
)
def test_a_constant_output_is_refused(method, formula):
    with pytest.raises(sc.InputError, match="does not vary"):
        sc.analyze(formula, named([N, N]), method=method, budget=8192)


@every_route
def test_runs_that_are_not_finite_are_refused_with_a_count_and_a_point(method):
    with pytest.raises(sc.InputError, match=r"not finite in [\d,]+ of [\d,]+ runs.* x1 = .*, x2 = "):
        sc.analyze(lambda x: np.sqrt(x[:, 0] - x[:, 1]), named([U, U]), method=method)


@every_route
@pytest.mark.parametrize("rho", [-1, 1])
def test_twins_share_equally_and_a_constant_gets_nothing(method, rho):
    inputs = named(
        [N, N, N, 7.0], {("x1", "x2", "x4"): sc.GaussianCopula([[1, rho, 0], [rho, 1, 0], [0, 0, 1]])}
    )
    result = sc.analyze(lambda x: 2 * x[:, 0] + x[:, 2] + x[:, 3], inputs, method=method)
    assert_allclose(result.shapley, [0.4, 0.4, 0.2, 0], atol=ROUTES[method])


@pytest.mark.parametrize(
    "copula", [sc.GaussianCopula(0.8), sc.ClaytonCopula(3), sc.StudentCopula(1, 4)], ids=repr
)
def test_a_constant_inside_a_copula_reveals_nothing(copula):
    with_constant = sc.analyze("x1 + x3^2", named([N, 1.0, N], copula))
    without = sc.analyze("x1 + x2^2", named([N, N], copula))
    assert_allclose(with_constant.shapley, np.insert(without.shapley, 1, 0), atol=1e-6)


@pytest.mark.parametrize("method", ["auto", *ROUTES])
def test_the_million_to_one_example(method):
    inputs = named([stats.norm(0, 1e6), N], sc.GaussianCopula(1))
    assert_allclose(sc.analyze("10^6*x1 + x2", inputs, method=method).shapley, 0.5, atol=1e-3)


@every_route
def test_a_change_of_units(method):
    copula = sc.GaussianCopula(0.5)
    small = sc.analyze("1e9*x1*x2 + x2", named([stats.expon(scale=1e-9), N], copula), method=method)
    assert_allclose(
        small.shapley,
        sc.analyze("x1*x2 + x2", named([stats.expon(), N], copula), method=method).shapley,
        atol=1e-5 if method == "emulator" else 1e-7,  # Its search for a kernel magnifies rounding.
    )


@pytest.mark.parametrize("method", ["auto", *ROUTES])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("model", "first"), [(lambda x: np.exp(x @ [8, 1]), N), (lambda x: x.sum(axis=1), stats.cauchy())]
)
def test_heavy_tails_get_a_warning(method, seed, model, first):
    result = sc.analyze(model, named([first, N]), method=method, rng=seed)
    assert any("few runs carry" in warning for warning in result.warnings)


def test_a_rare_event_gets_a_warning_and_a_common_one_none():
    inputs = named([N] * 4)
    rare, common = (
        sc.analyze(Event(lambda x: x.sum(axis=1), level), inputs, method="sampling", budget=2**16)
        for level in (6.5, 2)
    )
    assert "events were seen" in rare.warnings[0] and not common.warnings


def test_an_estimate_below_zero_is_kept_and_explained():
    results = (
        sc.analyze("x1*x2 + x3", named([N] * 3), method="sampling", budget=2048, rng=s) for s in range(9)
    )
    result = next(result for result in results if result.first_order.min() < -1e-3)
    assert "not distinguishable from 0" in result.notes[0]


# SciPy's newer random variables have discrete ones from 1.16.
COIN = stats.Binomial(n=1, p=0.5) if hasattr(stats, "Binomial") else stats.binom(1, 0.5)


@pytest.mark.parametrize(
    "laws",
    [
        [stats.bernoulli(0.5), stats.randint(1, 4)],
        [COIN, stats.rv_discrete(values=([0.5, 1.5, 2.5], [1 / 3] * 3))(loc=2)],
    ],
)
def test_discrete_inputs_are_summed_exactly(laws):
    result = sc.analyze(lambda x: x.sum(axis=1), named(laws), budget=500)
    assert_allclose(result.shapley, [3 / 11, 8 / 11], atol=1e-12)
    # There are six cases, and eight pairs of runs check that the model is not random.
    assert (result.precision, result.evaluations) == ("exact", 6 + 16)


def test_unbounded_discrete_and_newer_scipy_laws():
    laws = [
        stats.poisson(3),
        stats.truncate(stats.Normal(), lb=0),
        stats.Mixture([stats.Normal(mu=-1), stats.Normal(mu=1)]),
    ]
    variances = np.array([3, 1 - 2 / np.pi, 2])
    assert_allclose(sc.analyze("x1 + x2 + x3", named(laws)).shapley, variances / variances.sum(), atol=1e-4)


@pytest.mark.parametrize("method", ["hermite", "sampling", "orderings"])
def test_seeds(method):
    first, again, other = (
        sc.analyze("exp(x1)*x2", named([U, U]), method=method, budget=4096, rng=s) for s in (0, 0, 1)
    )
    assert_array_equal(first.to_frame(), again.to_frame())
    assert (first.shapley != other.shapley).all()


def overwriting(x):
    x[:, 1] *= 2
    total = x.sum(axis=1)
    x[:] = np.nan
    return total


@every_route
@pytest.mark.parametrize("model", [overwriting, lambda x: x @ [[1], [2]], lambda x: list(x @ [1, 2])])
def test_awkward_models(method, model):
    corr = np.eye(2)
    corr.flags.writeable = False
    result = sc.analyze(model, named([N, N], sc.GaussianCopula(corr)), method=method)
    assert_allclose(result.shapley, [0.2, 0.8], atol=ROUTES[method])


@pytest.mark.parametrize("method", ["auto", *ROUTES])
def test_one_input_gets_everything(method):
    result = sc.analyze("x1^3", named([U]), method=method)
    assert_allclose([result.shapley, result.first_order, result.total_order], 1)


def test_a_result_is_frozen():
    result = sc.linear_gaussian([1, 2], np.eye(2))
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.variance = 0
    with pytest.raises(ValueError, match="read-only"):
        result.shapley[0] = 0


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda: sc.GaussianCopula([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]]), "impossible together"),
        (lambda: named([N] * 3, sc.GaussianCopula(-0.9)), "lowest possible is -0.5"),
        (lambda: named([N] * 3, sc.GaussianCopula(np.eye(2))), "2 × 2.* 3 inputs"),
        (lambda: named([N] * 3, sc.FGMCopula(0.5)), "two inputs"),
        (lambda: named([N] * 3, sc.FrankCopula(-2)), "two inputs only"),
        (lambda: named([N] * 2, {("x1", "z"): sc.ClaytonCopula(1)}), "'z'"),
        (
            lambda: named([N] * 3, {("x1", "x2"): sc.FGMCopula(1), ("x2", "x3"): sc.FGMCopula(1)}),
            "'x2'.* twice",
        ),
        (lambda: sc.GumbelCopula(0.5), "Gumbel copula's theta"),
        (lambda: sc.StudentCopula(0.5, 0), "df"),
        (lambda: sc.GaussianCopula(float("nan")), "-1 to 1"),
        (lambda: named([N, stats.norm(0, -1)]), "'x2'.*standard deviation.*-1"),
        (lambda: named([stats.loguniform(-1, 2)]), "'x1'.*a = -1"),
        (lambda: named([stats.Uniform(a=2, b=0.16)]), "'x1'.*a must be below b"),
        (lambda: named([stats.gamma]), "'x1' needs values"),
        (lambda: named(["normal"]), "'x1' must be a number or"),
        (lambda: named([N] * 101), "limit is 100"),
        (lambda: sc.Inputs.dirichlet({"a": 1, "b": 0}), "weight of 'b'"),
        (lambda: sc.analyze(lambda x: x, named([N, N])), r"Expected shape \(\d+,\)"),
        (lambda: sc.analyze(lambda x: x[:, 0] * 1j, named([N])), "real numbers"),
        (lambda: sc.analyze("x1", named([1.0, 2.0])), "does not vary"),
        (lambda: sc.analyze("x1", named([N]), method="magic"), "no method 'magic'"),
        (lambda: sc.analyze("x1", named([N]), budget=1.5), "whole number"),
        (lambda: sc.analyze("x1", named([N]), rng=-1), "seed"),
        (lambda: sc.analyze("x1", named([N]), groups={"g": ["y"]}), "'y'"),
        (lambda: sc.analyze("x1", named([N])).closed("y"), "no input 'y'"),
    ],
)
def test_refusals_name_the_cause(request_, message):
    with pytest.raises(sc.InputError, match=message):
        request_()


def test_a_smooth_random_field_keeps_its_law():
    places = np.linspace(0, 1, 50)
    corr = np.exp(-(np.subtract.outer(places, places) ** 2) / 0.08)
    assert_allclose(named([N] * 50, sc.GaussianCopula(corr)).sample(20_000).cov(), corr, atol=0.05)
    assert "all but singular" in sc.linear_gaussian(np.ones(14), corr[:14, :14]).warnings[0]


def test_a_fractional_loc_loses_no_atom():
    result = sc.analyze("x1 + x2", named([stats.randint(0, 5, loc=0.7), stats.bernoulli(0.5)]))
    assert result.shapley[0] == pytest.approx(8 / 9)


def test_reflecting_a_negative_frank_copula():
    one, other = (named([N, N], copula) for copula in (sc.FrankCopula(-5).reflected(), sc.FrankCopula(5)))
    assert_array_equal(one.sample(10), other.sample(10))


@pytest.mark.parametrize("seed", range(10))
def test_a_barely_seen_event_is_refused_or_warned_of(seed):
    try:
        result = sc.analyze(lambda x: x.sum(axis=1) > 9.5, named([N] * 10), budget=3000, rng=seed)
    except sc.InputError as refusal:
        assert "more runs" in str(refusal)
    else:
        assert result.warnings and result.shapley.sum() == pytest.approx(1)


def test_a_window_between_the_nodes_gets_a_warning():
    result = sc.analyze("x1 + 10*(abs(x2 - 0.3) < 0.005)", named([N, U]))
    assert result.warnings or result.shapley[1] == pytest.approx(0.99 / 1.99, abs=0.05)


def test_a_sum_cut_off_where_the_variance_lies_is_not_called_exact():
    result = sc.analyze("exp(x1) + 1e14*x2", named([stats.poisson(10), stats.bernoulli(0.5)]))
    assert result.precision != "exact" and result.warnings


def test_tiny_dirichlet_shares_keep_their_law():
    logs = np.log(sc.Inputs.dirichlet(dict.fromkeys("abcd", 0.1)).sample(20_000))
    assert_allclose(logs.var(), polygamma(1, 0.1) - polygamma(1, 0.4), rtol=0.1)


@pytest.mark.parametrize("budget", [7200, 8192])
def test_two_pilots_do_not_overspend(budget):
    assert sc.analyze("max(x1, x2, x3)", named([N] * 3), budget=budget).evaluations <= budget


def test_proportional_effects_from_orderings_give_unused_inputs_nothing():
    result = sc.analyze("x1 + 2*x2", named([U] * 8, sc.ClaytonCopula(3)), method="orderings", budget=2**16)
    with pytest.warns(UserWarning, match="good only to"):
        assert_allclose(result.proportional_effects()[2:], 0, atol=1e-9)


def test_too_few_orderings_get_a_warning():
    result = sc.analyze(
        lambda x: x.sum(axis=1), named([N] * 40, sc.GaussianCopula(0.9)), method="orderings", budget=6000
    )
    assert "few orderings" in result.warnings[-1]


@pytest.mark.parametrize(
    ("model", "law", "copula"),
    [
        ("a + b", stats.norm(), sc.StudentCopula(-1, 4)),
        (lambda x: x[:, 0] + x[:, 1], stats.logistic(), sc.StudentCopula(-1, 4)),
        (lambda x: x[:, 0] + x[:, 1], stats.triang(0.5), sc.GaussianCopula(-1)),
        ("a * b", stats.lognorm(1), sc.GaussianCopula(-1)),
        ("a + b + c", stats.t(4), sc.StudentCopula(-0.5, 4)),
    ],
)
def test_inputs_that_cancel_leave_no_rounding_to_share_out(model, law, copula):
    inputs = sc.Inputs(dict.fromkeys("abc" if model == "a + b + c" else "ab", law), copula)
    with pytest.raises(sc.InputError, match="does not vary"):
        sc.analyze(model, inputs)


def test_a_small_term_beside_inputs_that_cancel_is_still_seen():
    inputs = sc.Inputs(dict.fromkeys("abc", stats.norm()), {("a", "b"): sc.StudentCopula(-1, 4)})
    assert sc.analyze("a + b + 1e-5*c", inputs).shapley == pytest.approx([0, 0, 1], abs=1e-4)
