from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal
from scipy import stats

import shapley_core as sc
from benchmarks.references import REFERENCES, ishigami, named
from shapley_core.routes.choice import ROUTES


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
