from threadpoolctl import threadpool_info

from shapley_core.hosting import workers


def test_a_worker_holds_blas_to_one_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    with workers.working() as run:
        assert {pool["num_threads"] for pool in run(threadpool_info) if pool["user_api"] == "blas"} == {1}
