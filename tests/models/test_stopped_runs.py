"""A costly analysis that is stopped makes no more runs, and hands back those that finished."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import shapley_core as sc
from shapley_core.models import logbook

INPUTS = sc.Inputs({"a": stats.norm(), "k": 2.0, "b": stats.norm()})


def failing_at(last, error, made):
    def model(x):
        outputs = []
        for a, k, b in np.asarray(x):
            made.append(a)
            if len(made) == last and error:
                raise error
            outputs.append(np.nan if len(made) == last else a + k * b)
        return outputs

    return model


@pytest.mark.parametrize("inputs", [INPUTS, INPUTS.sample(3000)], ids=["law", "rows"])
@pytest.mark.parametrize("error", [None, ZeroDivisionError, KeyboardInterrupt])
def test_what_finished_is_ready_for_analyze_runs(error, inputs):
    made = []
    with pytest.raises(error or sc.InputError) as caught:
        sc.analyze(failing_at(101, error, made), inputs, budget=300)
    x, y = caught.value.finished
    assert len(made) == 101 and y.count() == 100 and list(x.columns) == ["a", "k", "b"]
    assert "analyze_runs(*error.finished, inputs)" in caught.value.__notes__[0]
    assert_allclose(y.dropna(), (x["a"] + x["k"] * x["b"])[:100])
    assert_allclose(sc.analyze_runs(x, y, inputs).shapley, [0.2, 0, 0.8], atol=0.03)


def test_with_an_executor_every_run_that_was_made_comes_back():
    made = []
    with ThreadPoolExecutor(3) as pool, pytest.raises(ZeroDivisionError) as caught:
        sc.analyze(failing_at(50, ZeroDivisionError, made), INPUTS, budget=300, executor=pool)
    assert len(caught.value.finished[1]) == len(made) - 1


def test_several_outputs_come_back_by_name_when_the_fit_is_stopped():
    calls = count()

    def stop_after_the_runs(done):
        if next(calls) > 60:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        sc.analyze(lambda x: x[:, ::2], INPUTS, outputs=["y", "z"], budget=60, progress=stop_after_the_runs)
    assert_allclose(sc.analyze_runs(*caught.value.finished, INPUTS)["z"].shapley, [0, 0, 1], atol=1e-3)


def test_runs_that_took_long_are_saved_too(monkeypatch, tmp_path):
    monkeypatch.setattr(logbook, "monotonic", count(step=60).__next__)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(ZeroDivisionError) as caught:
        sc.analyze(failing_at(41, ZeroDivisionError, []), INPUTS, budget=100)
    saved = pd.read_csv(re.search(r"saved in (.*)\.$", caught.value.__notes__[0])[1])
    assert_allclose(sc.analyze_runs(saved, saved["result"], INPUTS).shapley, [0.2, 0, 0.8], atol=0.01)
