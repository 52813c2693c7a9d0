"""Studies to start from."""

import re

from ..models.catalogue.entry import Entry, normal, uniform
from .document import FORMAT, study_from
from .study import Study


def without_unit_factors(formula: str) -> str:
    """The catalogue writes out every coefficient, where a person would leave out a 1."""
    return re.sub(r"(^|\(|\+ )1\*(?!\*)", r"\1", formula)


def catalogue_study(entry: Entry) -> Study:
    """A test function with its published correlations, or else the one that the Explorer opens on."""
    laws = entry.marginal_specs()
    first, second = (list(laws)[position] for position in entry.pair)
    pairs = [[*pair, rho] for pair, rho in (entry.published or {(first, second): entry.rho}).items()]
    return _gaussian_study(without_unit_factors(entry.formula()), laws, pairs, entry.title)


def profit_study() -> Study:
    """A high price lowers sales, so knowing the price alone says almost nothing about the profit."""
    laws = {
        "price": normal(10, 1),
        "cost": uniform(4.5, 5.5),
        "sales": {"law": "lognormal", "mean": 1000, "sd": 250},
    }
    return _gaussian_study("profit = (price - cost) * sales", laws, [["price", "sales", -0.7]])


def _gaussian_study(formula: str, laws: object, pairs: object, title: str = "") -> Study:
    blocks = [{"copula": "gaussian", "measure": "parameter", "pairs": pairs}]
    return study_from(
        {"format": FORMAT, "title": title, "formula": formula, "inputs": laws, "dependence": blocks}
    )
