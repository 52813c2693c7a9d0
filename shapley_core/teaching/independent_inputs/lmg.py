"""Games whose worths are the R² of linear regressions."""

from functools import cache

import numpy as np
import plotly.data

from ...arrays import Array
from ...results.indices import Indices
from ...routes.closed_forms import explained_variances
from ...tables.analysis import analyze_table

BETA = np.array([2.0, 1.0, 1.0])
_IRIS_PREDICTORS = ("sepal_length", "sepal_width", "petal_length")


def population_r_squared(rho: float) -> Array:
    """R² by subset for Y = 2x₁ + x₂ + x₃ + ε. All four have variance 1, and only x₁ and x₂ are correlated."""
    corr = np.array([[1, rho, 0], [rho, 1, 0], [0, 0, 1]], dtype=float)
    return np.asarray(explained_variances(corr, corr @ BETA) / (BETA @ corr @ BETA + 1))


@cache
def iris() -> Indices:
    """Petal width regressed on the three other measurements of 150 irises."""
    return analyze_table(plotly.data.iris(), "petal_width", inputs=_IRIS_PREDICTORS, method="linear")
