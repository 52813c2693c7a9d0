"""A server's visitors each have a thread, and may all ask for their first cut law in the same moment."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from scipy import stats

from shapley_core.inputs.marginals import Cut

# A family is prepared once for each process, so these are ones that no other test cuts.
LAWS = [stats.laplace(), stats.rayleigh(), stats.maxwell(), stats.halfnorm(), stats.hypsecant()]


@pytest.fixture
def threads_that_give_way():
    """While Python 3.11 parses, only a garbage collection lets another thread run."""
    usual = gc.get_threshold()
    gc.set_threshold(700, 10**6)
    gc.callbacks.append(lambda phase, info: time.sleep(0.0005))
    with ThreadPoolExecutor(len(LAWS)) as threads:
        yield threads
    gc.callbacks.pop()
    gc.set_threshold(*usual)


def mean_after_cut(law, depth):
    """Threads trip each other up only from different depths of the stack."""
    return mean_after_cut(law, depth - 1) if depth else Cut(law, 0.5, 2).mean


def test_laws_that_are_cut_in_several_threads_at_once_have_their_means(threads_that_give_way):
    means = list(threads_that_give_way.map(mean_after_cut, LAWS, range(len(LAWS))))
    assert means == pytest.approx([law.expect(lb=0.5, ub=2, conditional=True) for law in LAWS])
