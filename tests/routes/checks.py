import numpy as np

from shapley_core.results.indices import half_widths


def assert_within_intervals(result, truth, widest, kind="shapley"):
    """Twice the half-width, so that a seeded test is not at the mercy of one interval in twenty."""
    errors, margins = np.abs(getattr(result, kind) - truth), half_widths(result, kind)
    assert (errors <= 2 * margins + 1e-6).all(), (errors, margins)
    assert margins.max() < widest, margins


def assert_covered(result, truth, widest, kind="shapley"):
    """The interval itself holds the truth, whatever the warnings."""
    errors, margins = np.abs(getattr(result, kind) - truth), half_widths(result, kind)
    assert (errors <= margins + 1e-4).all(), (errors, margins)
    assert margins.max() < widest, margins
