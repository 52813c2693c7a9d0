"""The computation behind one move in each lesson, with nothing cached."""

from collections.abc import Callable

import numpy as np

from shapley_core import games, linear_gaussian
from shapley_core.inputs.clouds import cloud_of
from shapley_core.results.indices import value_table
from shapley_core.results.sweeps import sweep
from shapley_core.teaching.anova import decomposition
from shapley_core.teaching.anova.surfaces import SURFACES
from shapley_core.teaching.dependent_inputs import awkward_laws, bijections, broken_bracket, reexpression
from shapley_core.teaching.independent_inputs import lmg
from shapley_core.teaching.linear_gaussian import gains
from shapley_core.teaching.pick_freeze import estimators
from shapley_core.teaching.shapley_value import coalitions
from shapley_core.teaching.shared import correlated_sum
from shapley_core.teaching.shared.arrivals import arrivals
from shapley_core.teaching.shared.finite_laws import kind_probabilities
from shapley_core.teaching.shared.joint_laws import RHOS, normal_pair, pair_correlation
from shapley_core.teaching.shared.product_model import ProductModel
from shapley_core.teaching.start.same_correlation import pattern
from shapley_core.teaching.turtles import three_points
from shapley_core.teaching.two_inputs import bivariate, exponential_pair
from shapley_core.teaching.what_breaks import density_condition, stone_hooker, stray_hybrids
from shapley_core.teaching.what_breaks.inner_products import inner_products
from shapley_core.teaching.which_number.measures import LinearModel

_BETA, _CHAIN = np.array([1.0, -1, 1]), gains.chain_correlation(0.5)
_TURTLES = three_points.Turtles(kind_probabilities(0.3, 0.2), np.array([10.0, 14, 11]))
_PUZZLE = LinearModel(_BETA, _CHAIN)
_CHANGES = ("exp", "rank")


def _surface(name: str) -> object:
    surface = SURFACES[name]
    terms = decomposition.decompose(surface, surface.default)
    error = decomposition.quadrature_error(terms, surface, surface.default)
    return terms.inner_products(), error, decomposition.tangents(surface, surface.default)


def _subset() -> object:
    model = ProductModel((2, 1.5, 1, 0.1))
    return model.closed(0b11), model.total(0b11), model.freezing_error(0b11, 1), model.frozen_draws(0b11, 1)


def _estimators() -> object:
    outputs = estimators.sample(estimators.MODELS["ishigami"], 0b100, 2000, 0)
    return outputs.estimates(), outputs.margins()


def _game() -> object:
    values = coalitions.read_game({name: str(worth) for name, worth in coalitions.WORTHS.items()})
    return arrivals(values), games.shapley(values)


def _flow() -> object:
    model = ProductModel((2, 1, 0.8))
    return model.portions(), model.indices()


MOVES: dict[str, Callable[[], object]] = {
    "Start here. Three copulas": lambda: [pattern(key, 0.8) for key in ("gaussian", "clayton", "gumbel")],
    "1. ANOVA of the simulator": lambda: _surface("simulator"),
    "1. ANOVA of the fitted model": lambda: _surface("fitted"),
    "2. Indices of a subset, and freezing it": _subset,
    "3. Both estimators, 2,000 pairs": _estimators,
    "3. Error against n": lambda: estimators.errors_by_size(estimators.MODELS["ishigami"], 0b100, 0),
    "3. Hybrid and conditional draws": lambda: correlated_sum.indices_of_second(np.array([0.8])),
    "4. A game of four players": _game,
    "5. Equal parts": _flow,
    "5. LMG of the model": lambda: games.shapley(lmg.population_r_squared(0.6)),
    "5. LMG of the irises": lmg.iris.__wrapped__,
    "6. Hybrid points": stray_hybrids.on_triangle,
    "6. Orthogonality": lambda: [inner_products(rho, 1) for rho in (0.6, *RHOS)],
    "6. Stone–Hooker": lambda: (
        stone_hooker.decompose("frank", 8, -1.8, 0.5),
        stone_hooker.across_theta("frank", -1.8, 0.5),
    ),
    "6. Density condition": lambda: density_condition.copula_ratio("frank", 8),
    "7. Any law, on the simplex": lambda: (
        arrivals(value_table(awkward_laws.indices_on.__wrapped__("simplex", 0.5)).values),
        cloud_of(awkward_laws.law_named("simplex"), (0, 1)),
    ),
    "7. Tied inputs": lambda: (bijections.tied_indices("cube", 6), bijections.untied_indices("cube", 6)),
    "7. Transform an input": lambda: (
        reexpression.original_indices(0.7),
        reexpression.changed_indices(_CHANGES, 0.7),
        reexpression.changed_cloud(_CHANGES, 0.7),
    ),
    "7. The bracket": lambda: (
        sweep(broken_bracket.interaction_indices, RHOS),
        broken_bracket.stretches_outside.__wrapped__(2),
    ),
    "8. Term by term": lambda: (linear_gaussian(_BETA, _CHAIN), gains.terms_of(_BETA, _CHAIN, 1)),
    "8. An unused input": lambda: (
        sweep(lambda rho: linear_gaussian([1, 0], pair_correlation(rho)), RHOS),
        cloud_of(normal_pair(0.8), (0, 1)),
    ),
    "9. Turtles": lambda: (_TURTLES.indices(), three_points.share_map(_TURTLES.gaps)),
    "10. The identity": lambda: bivariate.normal_study("product", "frank", 0.8).run(),
    "10. exp(βᵀx)": lambda: (
        exponential_pair.exact_indices((2, 0.5), 0.5),
        [exponential_pair.share_curve(beta) for beta in ((2, 0.5), *exponential_pair.TALK_BETAS)],
    ),
    "10. Why sampling fails": lambda: exponential_pair.sampled_shares.__wrapped__((4, 1), 0.5, 2**14),
    "10. The FGM copula": lambda: [
        bivariate.fgm_curve(marginal, (2, 1)) for marginal in bivariate.FGM_MARGINALS
    ],
    "11. Six numbers, and SHAP": lambda: (_PUZZLE.measures(), _PUZZLE.conditional_shap(_PUZZLE.draws())),
}
