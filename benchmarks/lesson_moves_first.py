"""The computation behind one move in each of lessons 1 to 5, with nothing cached."""

from collections.abc import Callable

import numpy as np

from shapley_core import games
from shapley_core.lessons import anova, coalitions, correlated_sum, lmg, pick_freeze
from shapley_core.lessons.product_model import ProductModel
from shapley_core.lessons.surfaces import SURFACES


def _surface(name: str) -> object:
    surface = SURFACES[name]
    terms = anova.decompose(surface, surface.default)
    error = anova.quadrature_error(terms, surface, surface.default)
    return terms.inner_products(), error, anova.tangents(surface, surface.default)


def _subset() -> object:
    model = ProductModel((2, 1.5, 1, 0.1))
    return model.closed(0b11), model.total(0b11), model.freezing_error(0b11, 1), model.frozen_draws(0b11, 1)


def _estimators() -> object:
    outputs = pick_freeze.sample(pick_freeze.MODELS["ishigami"], 0b100, 2000, 0)
    return outputs.estimates(), outputs.margins()


def _game() -> object:
    values = coalitions.read_game({name: str(worth) for name, worth in coalitions.WORTHS.items()})
    return coalitions.arrivals(values), games.shapley(values)


def _flow() -> object:
    model = ProductModel((2, 1, 0.8))
    return model.portions(), model.indices()


MOVES: dict[str, Callable[[], object]] = {
    "1. ANOVA of the simulator": lambda: _surface("simulator"),
    "1. ANOVA of the fitted model": lambda: _surface("fitted"),
    "2. Indices of a subset, and freezing it": _subset,
    "3. Both estimators, 2,000 pairs": _estimators,
    "3. Error against n": lambda: pick_freeze.errors_by_size(pick_freeze.MODELS["ishigami"], 0b100, 0),
    "3. Hybrid and conditional draws": lambda: correlated_sum.indices_of_second(np.array([0.8])),
    "4. A game of four players": _game,
    "5. Equal parts": _flow,
    "5. LMG of the model": lambda: games.shapley(lmg.population_r_squared(0.6)),
    "5. LMG of the irises": lmg.iris.__wrapped__,
}
