import numpy as np
import pytest

from shapley_core.studies.law_specs import build_law
from shapley_core.studies.preview import preview


def test_a_density_peaks_at_its_mode_and_a_lognormal_shows_its_mean():
    triangle = preview(build_law("x", {"law": "triangular", "low": 0, "mode": 1, "high": 4}))
    assert triangle.x[triangle.y.argmax()] == pytest.approx(0.25, abs=0.03)
    assert preview(build_law("x", {"law": "lognormal", "log_mean": 5, "log_sd": 0.4})).mean == pytest.approx(
        np.exp(5.08)
    )


def test_atoms_are_spikes_as_tall_as_their_chances():
    coin = preview(build_law("x", {"law": "discrete", "values": [2, 4], "probabilities": [0.8, 0.2]}))
    assert (coin.mean, coin.sd) == pytest.approx((2.4, 0.8))
    assert coin.y == pytest.approx([0, 1, 0, 0, 0.25, 0])
