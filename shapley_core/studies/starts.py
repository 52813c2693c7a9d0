"""Studies to start from."""

import re

from ..models.catalogue.entry import Entry
from .study import FORMAT, Study, study_from


def without_unit_factors(formula: str) -> str:
    """The catalogue writes out every coefficient, where a person would leave out a 1."""
    return re.sub(r"(^|\(|\+ )1\*(?!\*)", r"\1", formula)


def catalogue_study(entry: Entry) -> Study:
    """A test function with its published correlations, or else the one that the Explorer opens on."""
    laws = entry.marginal_specs()
    first, second = (list(laws)[position] for position in entry.pair)
    pairs = [[*pair, rho] for pair, rho in (entry.published or {(first, second): entry.rho}).items()]
    return study_from(
        {
            "format": FORMAT,
            "title": entry.title,
            "formula": without_unit_factors(entry.formula()),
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
