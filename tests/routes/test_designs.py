import numpy as np
from numpy.testing import assert_allclose
from scipy.special import ndtr
from scipy.stats import qmc

from shapley_core.routes.designs import Design


def test_a_remembered_scramble_gives_scipy_s_points_and_leaves_the_generator_as_scipy_does():
    for seed in (3, 4, 3):
        ours, theirs = np.random.default_rng(seed), np.random.default_rng(seed)
        for dimension in (2, 5, 2):
            design, engines = Design(dimension, 3, ours), [qmc.Sobol(dimension, rng=theirs) for _ in range(3)]
            for size in (8, 8, 16):
                expected = np.stack([engine.random(size).T for engine in engines], axis=1)
                assert_allclose(ndtr(design.draw(size)), expected, atol=1e-9)
        assert ours.spawn(1)[0].random() == theirs.spawn(1)[0].random()


def test_a_design_goes_on_from_remembered_points_and_a_caller_may_write_into_them():
    Design(3, 2, np.random.default_rng(91)).draw(8)[:] = 0
    design, theirs = Design(3, 2, np.random.default_rng(91)), np.random.default_rng(91)
    expected = np.stack([qmc.Sobol(3, rng=theirs).random(16).T for _ in range(2)], axis=1)
    assert_allclose(ndtr(np.concatenate([design.draw(8), design.draw(8)], axis=-1)), expected, atol=1e-9)
