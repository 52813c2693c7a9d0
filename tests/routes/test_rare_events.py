import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from benchmarks import cases
from benchmarks.references import chain, named
from benchmarks.separable import Separable
from shapley_core.studies.answers import for_subsets
from shapley_core.studies.study import Study
from tests.routes.checks import assert_covered, assert_within_intervals

NORMAL = stats.norm()


def assert_probability(result, chance):
    low, high = result.probability_interval
    assert abs(result.probability - chance) < high - low < chance / 2
    assert f"{result.probability:.3g}" in result.notes[0] and "95% interval" in result.notes[0]


@pytest.mark.parametrize("chance", [1e-3, 1e-4, 1e-6])
def test_a_half_space_of_dependent_inputs(chance):
    case = cases.event(1 / np.arange(1.0, 7), chain(6, 0.5), NORMAL.isf(chance))
    result = sc.analyze(case.model, case.inputs, budget=100_000)
    assert not result.warnings
    assert_within_intervals(result, case.shapley, 0.03)
    assert_probability(result, chance)


def test_two_regions_of_failure():
    """For A or B, independent, val({A}) = Var A × P(not B)²."""
    a, b = NORMAL.sf([3.7, 4.0])
    result = sc.analyze("max(x1 - 3.7, -x2 - 4) > 0", named([NORMAL] * 4), budget=100_000)
    chance = a + b - a * b
    first = np.array([a * (1 - a) * (1 - b) ** 2, b * (1 - b) * (1 - a) ** 2]) / (chance * (1 - chance))
    assert_within_intervals(result, [*(first + (1 - first.sum()) / 2), 0, 0], 0.03)
    assert_probability(result, chance)


def test_an_event_that_nearly_always_happens_has_the_shares_of_its_opposite():
    case = cases.event(np.array([2.0, 1, 1, 0]), np.eye(4), 3.7)
    result = sc.analyze(lambda x: 1 - case.model(x), case.inputs, budget=50_000)
    assert_within_intervals(result, case.shapley, 0.04)
    assert 1 - result.probability == pytest.approx(NORMAL.sf(3.7), rel=0.1)


def test_a_study_whose_plain_runs_would_meet_no_event():
    laws = {name: {"law": "normal", "mean": 0, "sd": 1} for name in "abcdfghk"}
    result = Study("+".join(laws), laws, threshold=10.5, seed=3).run()
    assert_allclose(result.shapley, 0.125, atol=0.015)
    assert_probability(result, NORMAL.sf(10.5 / np.sqrt(8)))
    assert for_subsets(result) is None


def test_a_discrete_input_and_a_copula():
    """The event needs the switch and the tail together, which are independent of the pair."""
    laws = {"switch": stats.bernoulli(0.01), "x": stats.expon(), "u": NORMAL, "v": NORMAL}
    inputs = sc.Inputs(laws, {("u", "v"): sc.ClaytonCopula(2)})
    result = sc.analyze("switch * x > log(100)", inputs, budget=100_000)
    assert_within_intervals(result, [0.5, 0.5, 0, 0], 0.03)
    assert_probability(result, 1e-4)


def test_an_event_that_never_happens_is_refused():
    with pytest.raises(sc.InputError, match="does not vary"):
        sc.analyze("x1 + x2 + x3 + x4 > 5", named([stats.uniform()] * 4))


@pytest.mark.parametrize("method", ["sampling", "orderings"])
@pytest.mark.parametrize("seed", range(4))
def test_other_routes_never_pass_off_a_few_events(method, seed):
    try:
        result = sc.analyze(
            "x1 + x2 + x3 + x4 > 7", named([NORMAL] * 4), method=method, budget=9000, rng=seed
        )
    except sc.InputError as refusal:
        assert "more runs" in str(refusal)
    else:
        assert result.warnings


def test_an_output_that_is_no_event_is_refused():
    with pytest.raises(sc.InputError, match="true or false"):
        sc.analyze("x1 + x2^2", named([NORMAL] * 2), method="rare event")


def one_part_or_five(laws, first, redundant):
    five = dict.fromkeys(range(1, 6), redundant)
    return Separable(laws, [(1, {0: first}), (1, five), (-1, {0: first} | five)])


@pytest.mark.parametrize("seed", range(4))
def test_one_part_fails_or_five_redundant_ones_do(seed):
    single, each = NORMAL.isf([1e-5, 0.1])
    system = one_part_or_five([NORMAL] * 6, lambda x: x > single, lambda x: x > each)
    result = sc.analyze(system, system.inputs, rng=seed)
    assert_covered(result, system.indices()[0], 0.1)
    assert_probability(result, 2e-5)


def test_a_system_of_switches_is_summed_exactly():
    system = one_part_or_five([stats.bernoulli(1e-5), *[stats.bernoulli(0.1)] * 5], np.positive, np.positive)
    result = sc.analyze(system, system.inputs)
    assert result.precision == "exact"
    assert_allclose(result.shapley, system.indices()[0], atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_a_very_rare_event_beside_a_common_one(seed):
    results = sc.analyze(
        lambda x: np.transpose([x.sum(axis=1) > 3, (x > 4.75).any(axis=1)]),
        named([NORMAL] * 2),
        outputs=["common", "rare"],
        rng=seed,
    )
    for result in results.values():
        assert_within_intervals(result, [0.5, 0.5], 0.04)
    assert_probability(results["rare"], 2 * NORMAL.sf(4.75))


def test_two_regions_among_sixty_inputs():
    result = sc.analyze(lambda x: (x[:, :2] > 3.9).any(axis=1), named([NORMAL] * 60), budget=60_000)
    assert_within_intervals(result, [0.5, 0.5, *[0] * 58], 0.15)
