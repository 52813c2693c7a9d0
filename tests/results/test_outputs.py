import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from benchmarks import cases
from benchmarks.references import named
from shapley_core.routes.choice import ROUTES
from tests.routes.checks import assert_within_intervals

RHO, TIMES = 0.6, np.array([0, 0.5, 1, 3])
PAIR = sc.Inputs({"a": stats.norm(), "b": stats.norm()}, sc.GaussianCopula(RHO))
VARIANCES = 1 + TIMES**2 + 2 * RHO * TIMES
OF_A = (1 + ((1 + RHO * TIMES) ** 2 - (RHO + TIMES) ** 2) / VARIANCES) / 2


def line(x):
    return x[:, :1] + x[:, 1:] * TIMES


@pytest.mark.parametrize("method", ["auto", *(name for name in ROUTES if name != "rare event")])
def test_every_route_serves_all_outputs_from_one_set_of_runs(method):
    counted, budget = [], 60 if method == "emulator" else 2**15
    results = sc.analyze(
        lambda x: counted.append(len(x)) or line(x), PAIR, outputs=TIMES, method=method, budget=budget
    )
    assert list(results) == TIMES.tolist()
    for result, share, variance in zip(results.values(), OF_A, VARIANCES, strict=True):
        assert result.evaluations == sum(counted) <= budget
        assert_within_intervals(result, [share, 1 - share], 0.03)
        assert result.variance == pytest.approx(variance, rel=0.05)
    whole = OF_A @ VARIANCES / VARIANCES.sum()
    assert_within_intervals(results.aggregate(), [whole, 1 - whole], 0.03)


def test_two_rare_events():
    first, second = (cases.event(np.array(w), np.eye(4), 3.5) for w in ([2.0, 1, 0, 0], [0, -1.0, 1, 1]))
    results = sc.analyze(
        lambda x: np.column_stack([first.model(x), second.model(x)]), first.inputs, outputs=["one", "two"]
    )
    for result, case in zip(results.values(), (first, second), strict=True):
        assert_within_intervals(result, case.shapley, 0.03)


def test_outputs_of_very_different_sizes():
    results = sc.analyze(lambda x: line(x) * [1e-90, 1, 1e90, 1] + [0, 1e7, 0, 0], PAIR, outputs=TIMES)
    assert_allclose([result.shapley[0] for result in results.values()], OF_A, atol=1e-4)


@pytest.mark.parametrize("method", ["quadrature", "hermite", "sampling", "orderings", "emulator"])
def test_a_series_that_starts_from_a_constant(method):
    budget = 60 if method == "emulator" else 2**14
    results = sc.analyze(lambda x: 5 + x[:, :1] * [0, 1], PAIR, outputs=[0, 1], method=method, budget=budget)
    assert np.isnan(results[0].shapley).all() and "does not vary" in results[0].notes[0]
    assert_allclose(results.aggregate().shapley, [1 - RHO**2 / 2, RHO**2 / 2], atol=0.02)
    assert results.plot().to_json()


def test_the_frame_and_the_plots():
    results = sc.analyze(line, PAIR, outputs=TIMES)
    assert_allclose(results.to_frame().shapley.unstack()["a"], OF_A, atol=1e-4)
    curves = {trace.name: trace.y for trace in results.plot().data}
    assert_allclose([curves["a"], curves["Variance"]], [OF_A, VARIANCES], rtol=1e-3)
    dated = sc.analyze(line, PAIR, outputs=pd.date_range("2030-01-01", periods=4))
    assert dated.plot().data[0].type == "scatter"
    (cells,) = sc.analyze(line, PAIR, outputs=["<b>", "x", "y", "z"]).plot().data
    assert_allclose(np.array(cells.z)[:, 0], OF_A, atol=1e-4)


def test_the_aggregate_carries_each_kind_of_warning_once():
    inputs = named([stats.norm()] * 4 + [stats.t(2)])
    results = sc.analyze(lambda x: x[:, [0, 4, 4]], inputs, outputs=list("abc"), method="sampling")
    assert not results["a"].warnings
    assert [warning[:20] for warning in results.aggregate().warnings] == ["Output b and 1 more:"]


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (None, "name them in outputs="),
        ([1, 2], "a column for each of the outputs"),
        ([1, 2, 3, 1], "listed twice"),
        ("abcd", "as a list"),
        ([], "as a list"),
        (range(5000), "the limit is 1,000"),
    ],
)
def test_bad_outputs_are_refused(outputs, message):
    with pytest.raises(sc.InputError, match=message):
        sc.analyze(line, PAIR, outputs=outputs)
