from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal
from scipy import stats

import shapley_core as sc
from benchmarks.references import REFERENCES, ishigami, named
from shapley_core.routes.choice import ROUTES
from tests.routes.checks import assert_within_intervals


@pytest.fixture(scope="module", params=["process pool", "Dask"])
def executor(request):
    if request.param == "process pool":
        with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
            yield pool
        return
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        yield client.get_executor()


@pytest.mark.parametrize("method", [name for name in ROUTES if name != "rare event"])
def test_a_parallel_run_gives_the_same_numbers(executor, method):
    inputs = REFERENCES["Ishigami"].inputs
    serial, parallel = (
        sc.analyze(ishigami, inputs, method=method, budget=12_000, executor=e) for e in (None, executor)
    )
    assert_array_equal(parallel.to_frame(), serial.to_frame())


def test_a_formula_runs_in_parallel(executor):
    result = sc.analyze("x1*x2", named([stats.norm()] * 2), budget=4000, executor=executor)
    assert result.shapley == pytest.approx([0.5, 0.5])


def with_fresh_noise(x):
    return x.sum(axis=1) + np.random.default_rng().normal(size=len(x))


class WithOwnGenerator:
    def __init__(self):
        self.random = np.random.default_rng(0)

    def __call__(self, x):
        return x.sum(axis=1) + self.random.normal(size=len(x))


@pytest.mark.parametrize("budget", [200, 40_000])
def test_a_generator_that_is_copied_to_each_task_still_gives_fresh_noise(executor, budget):
    result = sc.analyze(WithOwnGenerator(), named([stats.norm()] * 2), budget=budget, executor=executor)
    assert_within_intervals(result, [1 / 3, 1 / 3], 0.2)
    assert result.unexplained > 0.15


def test_two_tasks_at_one_point_are_both_run(executor):
    """Unseeded by need, so only what holds for any noise is checked."""
    result = sc.analyze(with_fresh_noise, named([stats.norm()] * 2), budget=200, executor=executor)
    assert result.unexplained > 0 and "is random" in result.notes[0]


def test_a_model_s_exception_arrives_with_its_cause(executor):
    with pytest.raises(IndexError, match="index 2 is out of bounds"):
        sc.analyze(ishigami, named([stats.norm()] * 2), executor=executor)


def test_progress_rises_to_one_and_can_stop_the_work():
    seen, inputs = [], REFERENCES["Ishigami"].inputs
    sc.analyze(ishigami, inputs, progress=seen.append)
    assert seen == sorted(seen) and len(seen) > 5 and seen[-1] == 1

    def stop(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sc.analyze(ishigami, inputs, progress=stop)
