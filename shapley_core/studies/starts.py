"""Studies to start from."""

import re

from ..catalogue.entry import Entry
from .study import FORMAT, Study, study_from

# The catalogue writes out every coefficient, where a person would leave out a 1.
_UNIT_FACTOR = re.compile(r"(^|\(|\+ )1\*(?!\*)")


def catalogue_study(entry: Entry) -> Study:
    """A test function with its published correlations, or else the one that the Explorer opens on."""
    laws = entry.marginal_specs()
    first, second = (list(laws)[position] for position in entry.pair)
    pairs = [[*pair, rho] for pair, rho in (entry.published or {(first, second): entry.rho}).items()]
    return study_from(
        {
            "format": FORMAT,
            "title": entry.title,
            "formula": _UNIT_FACTOR.sub(r"\1", entry.formula()),
            "inputs": laws,
            "dependence": [{"copula": "gaussian", "measure": "parameter", "pairs": pairs}],
        }
    )


def profit_study() -> Study:
    """A high price lowers sales, so knowing the price alone says almost nothing about the profit."""
    return study_from(
        {
            "format": FORMAT,
            "formula": "profit = (price - cost) * sales",
            "inputs": {
                "price": {"law": "normal", "mean": 10, "sd": 1},
                "cost": {"law": "uniform", "low": 4.5, "high": 5.5},
                "sales": {"law": "lognormal", "mean": 1000, "sd": 250},
            },
            "dependence": [
                {"copula": "gaussian", "measure": "parameter", "pairs": [["price", "sales", -0.7]]}
            ],
        }
    )
